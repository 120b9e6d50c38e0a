// Package core turns a game into a program with all of SEQUA's commands.
//
//	func main() { core.Main(&Game{}) }
package core

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sequa-engine/sequa/core/internal/cli"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/sim"
)

// Content is what a game's program carries besides its rules.
type Content struct {
	// DemoScene and DemoInputs are the contents of a scene file and an inputs file, or nil.
	DemoScene, DemoInputs []byte
	// Files holds the meshes and scripts that DemoScene refers to, or is nil.
	Files fs.FS
}

// Option adds content to a game's program.
type Option func(*Content)

// WithDemo gives the contents of the scene file that is played when no SOURCE is named, and of an inputs file that
// plays it when there is no player. Either may be nil.
func WithDemo(sceneFile, inputsFile []byte) Option {
	return func(content *Content) { content.DemoScene, content.DemoInputs = sceneFile, inputsFile }
}

// WithFiles gives the files that the demo's scene refers to, such as an embed.FS. Paths in the scene are relative to
// the root of files.
func WithFiles(files fs.FS) Option {
	return func(content *Content) { content.Files = files }
}

// CollectContent returns the result of applying options in order.
func CollectContent(options ...Option) Content {
	var content Content
	for _, option := range options {
		option(&content)
	}
	return content
}

func newCatalog(game sim.Game, options []Option) source.Catalog {
	content := CollectContent(options...)
	return source.Catalog{
		Game: game, DemoScene: content.DemoScene, DemoInputs: content.DemoInputs, Files: content.Files,
	}
}

// Main runs the command line for game, and exits. With no arguments it plays in a window.
func Main(game sim.Game, options ...Option) {
	os.Exit(cli.Run(filepath.Base(os.Args[0]), newCatalog(game, options), os.Args))
}
