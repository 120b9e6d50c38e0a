package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/supervisor"
	"github.com/sequa-engine/sequa/internal/build"
	"github.com/sequa-engine/sequa/internal/diagnostics"
	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/internal/process"
)

func (p *program) newDoctorCommand() *cli.Command {
	return &cli.Command{
		Name:  "doctor",
		Usage: "say what this computer can do, and how to get what it lacks",
		Description: p.formatDescription(
			"It tries ffmpeg, the software adapter, OpenGL, a window, gamepads and Godot.\n"+
				"It fails only if nothing can be drawn.", "doctor"),
		Action: func(*cli.Context) error { return runDoctor() },
	}
}

func runDoctor() error {
	platform := fmt.Sprintf("SEQUA %s on %s/%s", build.Version, runtime.GOOS, runtime.GOARCH)
	diagnostics.PrintResult("replay and verify", platform, nil)
	version, err := checkFFmpeg()
	diagnostics.PrintResult("write videos", version, err)
	renderer, err := supervisor.FindRenderer()
	diagnostics.PrintResult("start the renderer", renderer, err)
	if err == nil {
		cmd := exec.Command(renderer, "--doctor")
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		err = runToCompletion(cmd)
	}
	if err != nil {
		return errors.New("nothing can be drawn here")
	}
	return nil
}

func runToCompletion(cmd *exec.Cmd) error {
	started, err := process.Start(cmd, process.KillOnParentExit)
	if err != nil {
		return err
	}
	return started.Stop(2 * time.Minute)
}

func checkFFmpeg() (version string, err error) {
	installCommand := output.GetFFmpegInstallCommand()
	var combinedOutput bytes.Buffer
	cmd := exec.Command("ffmpeg", "-encoders")
	cmd.Stdout, cmd.Stderr = &combinedOutput, &combinedOutput
	if err := runToCompletion(cmd); err != nil {
		return "", fmt.Errorf("ffmpeg cannot be run from PATH; install it (%s)", installCommand)
	}
	for _, encoder := range []string{"libx264", "libvpx-vp9"} {
		if !strings.Contains(combinedOutput.String(), " "+encoder+" ") {
			return "", fmt.Errorf("this ffmpeg has no %s; install a full build (%s)", encoder, installCommand)
		}
	}
	version, _, _ = strings.Cut(combinedOutput.String(), " Copyright")
	return version, nil
}
