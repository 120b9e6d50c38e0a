package supervisor

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sequa-engine/sequa/internal/adapters"
)

func newRendererCommand(launch adapters.Launch, url, scratchDirectory string) *exec.Cmd {
	args := []string{
		"--core", url, "--adapter", launch.Adapter,
		"--width", strconv.Itoa(launch.Width), "--height", strconv.Itoa(launch.Height),
	}
	addIf := func(condition bool, extra ...string) {
		if condition {
			args = append(args, extra...)
		}
	}
	addIf(launch.AdapterOptions != "", "--adapter-options", launch.AdapterOptions)
	addIf(launch.FPS != 0, "--fps", strconv.Itoa(launch.FPS))
	addIf(launch.Headless, "--headless")
	addIf(launch.Interpolate, "--interpolate")
	addIf(launch.Lockstep, "--lockstep")
	addIf(launch.Output != "", "--output", launch.Output, "--buffer", launch.Buffer)
	addIf(launch.KeepFootage, "--keep-footage")
	cmd := exec.Command(launch.Program, append(args, launch.ExtraArguments...)...)
	if launch.InheritsStdout {
		cmd.Stdout = os.Stdout
	}
	cmd.Stderr = os.Stderr
	// The main token would grant the renderer more than its own does.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "SEQUA_TOKEN=")
	})
	cmd.Env = append(cmd.Env, "SEQUA_SUPERVISED=1", "SEQUA_SCRATCH="+scratchDirectory)
	return cmd
}

// FindRenderer returns the path of sequa-render: SEQUA_RENDER, or beside this program, or on PATH.
func FindRenderer() (string, error) {
	const name = "sequa-render"
	if configured := os.Getenv("SEQUA_RENDER"); configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("SEQUA_RENDER: %w", err)
		}
		return path, nil
	}
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	for _, candidate := range []string{filepath.Join(filepath.Dir(executable), name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not in %s or on PATH; build it with scripts/build, or set SEQUA_RENDER to it",
		name, filepath.Dir(executable))
}
