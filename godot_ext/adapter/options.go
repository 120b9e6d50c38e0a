package godot

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/godot_ext/internal/ipc"
	"github.com/sequa-engine/sequa/internal/srgb"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/adapteroptions"
)

type options struct {
	adapteroptions.Options
	Quality string `json:"quality"`
	Project string `json:"project"`
	Scene   string `json:"scene"`
	Timings bool   `json:"timings"`
}

// validate also normalizes Quality and Project.
func (o *options) validate() error {
	o.Quality = cmp.Or(strings.ToLower(o.Quality), ipc.MediumQuality)
	switch {
	case !slices.Contains([]string{ipc.LowQuality, ipc.MediumQuality, ipc.HighQuality}, o.Quality):
		return fmt.Errorf("quality: %.40q is not one of low, medium, high", o.Quality)
	case o.Project == "" && o.Scene != "":
		return fmt.Errorf("scene needs a project to find %.200q in", o.Scene)
	case o.Project == "":
		return nil
	case o.Unlit || o.Background != nil:
		return fmt.Errorf("unlit and background cannot go with the project %s, which has its own lighting", o.Project)
	}
	if filepath.Base(o.Project) == "project.godot" {
		o.Project = filepath.Dir(o.Project)
	}
	if _, err := os.Stat(filepath.Join(o.Project, "project.godot")); err != nil {
		return fmt.Errorf("project: there is no project.godot in %s", o.Project)
	}
	return nil
}

func (o *options) buildSetup(config adapter.Config, addonDirectory string) ipc.Setup {
	setup := ipc.Setup{
		Version: ipc.Version, ExtensionPath: filepath.Join(addonDirectory, "sequa.gdextension"),
		Width: config.Width, Height: config.Height, Headless: config.Headless,
		Quality: o.Quality, Unlit: o.Unlit, HasProject: o.Project != "", Scene: o.Scene,
	}
	if o.Background != nil || o.Unlit || o.Quality == ipc.LowQuality {
		linear := o.BackgroundColor()
		setup.Background = &[3]float32{srgb.Encode(linear[0]), srgb.Encode(linear[1]), srgb.Encode(linear[2])}
	}
	return setup
}
