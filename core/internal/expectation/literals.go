package expectation

import (
	"bytes"
	"os"
	"slices"
	"sync"

	"github.com/sequa-engine/sequa/core/level"
)

// readExecutable returns the running program, which holds every string literal of the game.
var readExecutable = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

// containsText reports whether a level of the run or the program contains text. A game can emit any other name only by
// computing it. It is true if the program cannot be read.
func (n *Names) containsText(text string) bool {
	isInLevel := func(played *level.Level) bool { return bytes.Contains(played.Text, []byte(text)) }
	if slices.ContainsFunc(n.levels, isInLevel) {
		return true
	}
	executable, err := readExecutable()
	return err != nil || bytes.Contains(executable, []byte(text))
}
