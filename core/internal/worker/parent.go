package worker

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/internal/process"
)

// defaultStopTimeout is how long an interrupted child has to stop its renderer and remove its temporary files.
const defaultStopTimeout = 3 * time.Second

// parent tracks the progress of a lane across its children.
type parent struct {
	lane        Lane
	handleSuite func(report.Suite)
	stopTimeout time.Duration
	errorOutput outputTail

	completedCount int
	runningTask    *string
	taskStart      time.Time
	final          *message
}

// Run runs the job's tasks in child processes, and calls handleSuite with the result of each.
func Run(ctx context.Context, job Job, handleSuite func(report.Suite)) error {
	if os.Getenv(InProcessVariable) != "1" {
		err := runLanes(ctx, job, handleSuite)
		if !errors.Is(err, syscall.ENOEXEC) { // which an emulator such as qemu-aarch64 gives
			return err
		}
	}
	p := &parent{handleSuite: handleSuite}
	runTasks(ctx, job, Lane{Count: 1}, 0, p.handleMessage)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case p.final.Error != "":
		return errors.New(p.final.Error)
	case p.final.HasTimedOut:
		return fmt.Errorf("stopped after a tick that did not end, since %s=1", InProcessVariable)
	}
	return nil
}

// runChildren runs the lane's tasks, and starts another child after each crash or timeout.
func (p *parent) runChildren(ctx context.Context) error {
	for {
		p.final = nil
		exitErr := p.runChild(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case p.final == nil && p.runningTask != nil:
			p.reportCrash(exitErr)
		case p.final == nil:
			return fmt.Errorf("the worker process ended between recordings: %w", exitErr)
		case p.final.Error != "":
			return errors.New(p.final.Error)
		case !p.final.HasTimedOut:
			return nil
		}
	}
}

func (p *parent) handleMessage(incoming message) {
	switch {
	case incoming.StartedTask != nil:
		p.runningTask, p.taskStart = incoming.StartedTask, time.Now()
	case incoming.Suite != nil:
		p.runningTask = nil
		p.completedCount++
		p.handleSuite(*incoming.Suite)
	default:
		p.final = &incoming
	}
}

func (p *parent) reportCrash(exitErr error) {
	fault := fmt.Sprintf("the process ended (%v) before the recording did; the game called os.Exit or log.Fatal, "+
		"overflowed its stack or ran out of memory", exitErr)
	if cause := p.errorOutput.findCause(); cause != "" {
		fault += "\n" + cause
	}
	p.handleMessage(message{Suite: &report.Suite{
		Name: *p.runningTask, Faults: []string{fault}, Seconds: time.Since(p.taskStart).Seconds(),
	}})
}

// runChild returns why the child ended or did not start. It never returns nil.
func (p *parent) runChild(ctx context.Context) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	marker := "\x1e" + rand.Text()
	output := &messageReader{marker: []byte(marker), handleMessage: p.handleMessage}
	p.errorOutput.reset()
	command := exec.Command(executable)
	command.Args, command.Dir = originalArguments, originalDirectory
	command.Env = append(command.Environ(),
		fmt.Sprintf("%s=%s %d %d %d", childVariable, marker, p.completedCount, p.lane.Index, p.lane.Count))
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, output, io.MultiWriter(&p.errorOutput, os.Stderr)
	child, err := process.Start(command, process.KillOnParentExit)
	if err != nil {
		return err
	}
	select {
	case <-child.Done():
	case <-ctx.Done():
		_ = command.Process.Signal(syscall.SIGTERM) // where there are no signals, Stop kills it
	}
	_ = child.Stop(p.stopTimeout) // ProcessState describes every outcome
	output.flush()
	return errors.New(command.ProcessState.String())
}

// messageReader is the child's standard output. It decodes the marked lines and forwards what the game prints.
type messageReader struct {
	marker        []byte
	handleMessage func(message)
	partialLine   []byte
}

func (r *messageReader) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		r.partialLine = append(r.partialLine, line...)
		if line[len(line)-1] == '\n' {
			r.flush()
		}
	}
	return len(data), nil
}

func (r *messageReader) flush() {
	text, encoded, isMessage := bytes.Cut(r.partialLine, r.marker)
	if len(text) > 0 {
		_, _ = os.Stdout.Write(text) // the verdict does not depend on it
	}
	var incoming message
	// A message is malformed only if the child died while writing it, which the missing final message reveals.
	if isMessage && json.Unmarshal(encoded, &incoming, jsontext.AllowInvalidUTF8(true)) == nil {
		r.handleMessage(incoming)
	}
	r.partialLine = r.partialLine[:0]
}

// outputTail keeps the end of the child's standard error.
type outputTail struct {
	mu   sync.Mutex
	data []byte
}

func (t *outputTail) Write(data []byte) (int, error) {
	const maxBytes = 256 << 10 // the traces of all goroutines follow the cause of a crash
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-maxBytes):]
	return len(data), nil
}

func (t *outputTail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = nil
}

// findCause returns the line with which the Go runtime announced a crash, or else the last line.
func (t *outputTail) findCause() (cause string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for line := range strings.Lines(strings.TrimSpace(string(t.data))) {
		cause = strings.TrimSpace(line)
		if strings.HasPrefix(line, "fatal error: ") || strings.HasPrefix(line, "panic: ") {
			break
		}
	}
	return cause
}
