// Package failuremonitor shows a failure on screen when there is no terminal to print it to.
//
// A process cannot report its own os.Exit, fatal error or kill. So the program runs its command line again in a child
// process and monitors that. After a failure it starts itself a third time, detached, to show the message; a script
// that started it gets the exit code without waiting for the user.
package failuremonitor

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sequa-engine/sequa/internal/exitcode"
	"github.com/sequa-engine/sequa/internal/messagebox"
	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/shutdown"
	"github.com/sequa-engine/sequa/internal/statedir"
)

// The environment variables that select the role of a restarted program.
const (
	childVariable   = "SEQUA_MONITORED"
	messageVariable = "SEQUA_FAILURE_MESSAGE"
)

var isMonitored bool

// failure is the content of the message window.
type failure struct {
	Cause         string
	RecordingPath string
}

// Initialize must be called first by every program. In the process that shows a message, it does so and exits. In a
// monitored child, the returned context ends when the monitor asks it to stop. Call reportExit just before an orderly
// exit, with the error message or "".
func Initialize(ctx context.Context) (_ context.Context, reportExit func(message string)) {
	if encoded := os.Getenv(messageVariable); encoded != "" {
		_ = os.Unsetenv(messageVariable)
		os.Exit(showFailure(encoded))
	}
	isMonitored = os.Getenv(childVariable) != ""
	if !isMonitored {
		return ctx, func(string) {}
	}
	_ = os.Unsetenv(childVariable)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // closing stdin is the stop request, since Windows has no SIGTERM
		cancel()
	}()
	return ctx, func(message string) { fmt.Fprintln(os.Stderr, exitMarker+strconv.Quote(message)) }
}

// IsNeeded reports whether a command that opens a window should call Run instead of doing its work.
func IsNeeded() bool {
	// A child would not inherit a file descriptor that an argument names, such as /dev/stdin or /dev/fd/63.
	namesDescriptor := slices.ContainsFunc(os.Args, func(argument string) bool {
		return strings.Contains(argument, "/dev/stdin") || strings.Contains(argument, "/dev/fd/")
	})
	return !isMonitored && !namesDescriptor && process.IsDesktopLaunch()
}

// Run executes this program's command line in a child process, and returns the child's exit code as an error.
func Run(ctx context.Context, programName string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	scanner := &stderrScanner{output: os.Stderr, logPrefix: programName + ": "}
	cmd := exec.Command(executable)
	cmd.Args, cmd.Env = os.Args, append(os.Environ(), childVariable+"=1")
	cmd.Stdout, cmd.Stderr = os.Stdout, scanner
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	child, err := process.Start(cmd, process.KillOnParentExit)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = stdin.Close() })()
	releaseExtension := shutdown.ExtendTimeout() // the child enforces its own timeout
	_ = child.Wait()
	releaseExtension()

	code, cause := cmd.ProcessState.ExitCode(), scanner.exitMessage
	if !scanner.hasExitMarker {
		cause = fmt.Sprintf("the game ended unexpectedly (%v)", cmd.ProcessState)
		fmt.Fprintln(os.Stderr, scanner.logPrefix+cause)
		code, cause = max(code, exitcode.Failure), cause+"\n"+cmp.Or(scanner.fatalLine, scanner.lastGameLine)
	}
	if cause != "" && ctx.Err() == nil {
		err = startMessageProcess(executable, failure{cause, scanner.recordingPath})
	}
	return &exitcode.Error{Code: code, Err: err}
}

func startMessageProcess(executable string, content failure) error {
	const maxCauseLength = 1500
	content.Cause = fmt.Sprintf("%.*s", maxCauseLength, content.Cause)
	if content.RecordingPath != "" {
		content.RecordingPath, _ = filepath.Abs(content.RecordingPath)
	}
	encoded, err := json.Marshal(content, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	cmd := exec.Command(executable)
	cmd.Args, cmd.Env = os.Args, append(os.Environ(), messageVariable+"="+string(encoded))
	return process.StartDetached(cmd)
}

func showFailure(encoded string) (code int) {
	var content failure
	if json.Unmarshal([]byte(encoded), &content) != nil {
		return exitcode.Usage
	}
	directory, _ := statedir.GetRecordingsDirectory()
	recordingNote := "This run was not recorded."
	if content.RecordingPath != "" {
		directory = filepath.Dir(content.RecordingPath)
		recordingNote = "Send this recording to the developer: " + filepath.Base(content.RecordingPath) +
			"\nIt is in " + directory
	}
	err := messagebox.Show(messagebox.Message{
		Title:      "SEQUA: " + filepath.Base(os.Args[0]) + " has stopped",
		Highlight:  recordingNote,
		Details:    content.Cause,
		ActionName: "open the recordings directory",
		Action: func() error {
			if err := os.MkdirAll(directory, 0o700); err != nil {
				return err
			}
			return process.OpenDirectory(directory)
		},
	})
	code, _ = exitcode.Describe(err)
	return code
}
