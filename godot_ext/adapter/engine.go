package godot

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/godot_ext/internal/ipc"
	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/render/adapter"
)

// replyTimeout allows for shader compilation. In live play the Core's own timeout is shorter.
const replyTimeout = time.Minute

// ignoredOutputPattern matches the lines that every start on a software driver prints.
var ignoredOutputPattern = regexp.MustCompile(`^$|V-Sync mode|set_use_vsync|^OpenGL API |^Vulkan \d`)

// engine is a running Godot process.
type engine struct {
	process           *process.Process
	display           *display
	connection        net.Conn
	output            process.Tail
	userDataDirectory string
	exitGracePeriod   time.Duration
	sentAssetCount    int
	result            []byte // the part of the last reply
}

func startEngine(installed installation, o *options, config adapter.Config) (*engine, error) {
	e := &engine{}
	if err := e.start(installed, o, config); err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *engine) start(installed installation, o *options, config adapter.Config) (err error) {
	if config.Headless {
		e.display, err = startDisplay()
		if err != nil {
			return err
		}
	} else if os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display for a window (DISPLAY is not set); use --headless to draw without one")
	}
	directory := cmp.Or(os.Getenv("SEQUA_SCRATCH"), filepath.Join(os.TempDir(), "sequa-"+rand.Text()))
	if err := os.Mkdir(directory, 0o700); err != nil {
		return err
	}
	e.userDataDirectory = directory
	if err := e.launchProcess(installed, o, config); err != nil {
		return err
	}
	_, err = e.receiveReply()
	if o.Project == "" {
		_ = os.RemoveAll(directory) // the built-in project writes nothing more, so a kill then leaves no file
	} else {
		e.exitGracePeriod = time.Second
	}
	return err
}

func buildArguments(addonDirectory string, o *options, config adapter.Config) []string {
	arguments := []string{
		"--path", cmp.Or(o.Project, filepath.Join(addonDirectory, "host", "project")),
		"--script", filepath.Join(addonDirectory, "host", "host.gd"),
		"--no-header", "--windowed", "--render-thread", "safe",
	}
	if config.Headless {
		arguments = append(arguments, "--display-driver", "x11", "--rendering-method", "gl_compatibility",
			"--resolution", "64x64", "--fixed-fps", "60", "--disable-vsync")
	} else {
		arguments = append(arguments, "--resolution", fmt.Sprintf("%dx%d", config.Width, config.Height))
	}
	if config.Headless || o.Project == "" {
		arguments = append(arguments, "--audio-driver", "Dummy", "--accessibility", "disabled")
	}
	return arguments
}

func (e *engine) launchProcess(installed installation, o *options, config adapter.Config) error {
	setupJSON, err := json.Marshal(o.buildSetup(config, installed.addonDirectory))
	if err != nil {
		return err
	}
	parentSocket, childSocket, err := createSocketPair()
	if err != nil {
		return err
	}
	defer parentSocket.Close()
	defer childSocket.Close()
	e.connection, err = net.FileConn(parentSocket)
	if err != nil {
		return err
	}
	command := exec.Command(installed.executable, buildArguments(installed.addonDirectory, o, config)...)
	command.ExtraFiles = []*os.File{childSocket}
	command.Env = append(os.Environ(), ipc.SetupVariable+"="+string(setupJSON), "XDG_DATA_HOME="+e.userDataDirectory,
		// With the C library's per-thread cache, Godot's heap grows by tens of megabytes over a long run.
		"GLIBC_TUNABLES="+cmp.Or(os.Getenv("GLIBC_TUNABLES"), "glibc.malloc.tcache_count=0"))
	if e.display != nil {
		e.display.configureCommand(command)
	}
	reader, writer := io.Pipe()
	command.Stdout, command.Stderr = writer, writer
	e.process, err = process.Start(command, process.KillOnParentExit)
	if err != nil {
		return err
	}
	go func() { _ = writer.CloseWithError(e.process.Wait()) }()
	go e.forwardOutput(reader)
	return nil
}

// forwardOutput copies Godot's output to stderr, so that the user sees a project's errors.
func (e *engine) forwardOutput(reader io.Reader) {
	for scanner := bufio.NewScanner(reader); scanner.Scan(); {
		if !ignoredOutputPattern.Match(scanner.Bytes()) {
			fmt.Fprintln(&e.output, scanner.Text())
			fmt.Fprintln(os.Stderr, "godot:", scanner.Text())
		}
	}
	_, _ = io.Copy(io.Discard, reader)
}

// sendAssets sends the end of an append-only list, from the first asset that this process lacks.
func (e *engine) sendAssets(assets []asset.Asset) error {
	for _, unsent := range assets[e.sentAssetCount:] {
		if _, err := e.call(ipc.Request{Kind: ipc.LoadAsset}, unsent.AppendEncoding(nil), nil, nil); err != nil {
			return err
		}
		e.sentAssetCount++
	}
	return nil
}

func (e *engine) call(request ipc.Request, payload, overlay, badges []byte) (ipc.Reply, error) {
	_ = e.connection.SetWriteDeadline(time.Now().Add(replyTimeout))
	if err := ipc.Send(e.connection, request, payload, overlay, badges); err != nil {
		return ipc.Reply{}, e.diagnoseFailure(err)
	}
	return e.receiveReply()
}

func (e *engine) receiveReply() (reply ipc.Reply, err error) {
	_ = e.connection.SetReadDeadline(time.Now().Add(replyTimeout))
	if err := ipc.Receive(e.connection, &reply, &e.result); err != nil {
		return reply, e.diagnoseFailure(err)
	}
	if reply.Failed {
		return reply, errors.New(string(e.result))
	}
	return reply, nil
}

// diagnoseFailure stops the process, and returns the reason for an error of its connection.
func (e *engine) diagnoseFailure(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = e.process.Stop(0)
		return fmt.Errorf("there was no reply from Godot for %v", replyTimeout)
	}
	exitErr := e.process.Stop(time.Second)
	if exitErr == nil {
		exitErr = errors.New("exit status 0")
	}
	return fmt.Errorf("the Godot process ended (%w): %.400s", exitErr, &e.output)
}

func (e *engine) close() {
	if e.connection != nil {
		_ = e.connection.Close()
	}
	if e.process != nil {
		_ = e.process.Stop(e.exitGracePeriod)
	}
	if e.display != nil {
		e.display.close()
	}
	if e.userDataDirectory != "" {
		_ = os.RemoveAll(e.userDataDirectory)
	}
}
