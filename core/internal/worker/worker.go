// Package worker runs a command's tasks in a child process. A game that calls os.Exit, overflows its stack, runs out
// of memory or never ends a tick then fails one recording, and the command goes on to the next.
//
// The child is the same program with the same arguments. It sends messages as marked lines on its standard output.
package worker

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
)

const (
	// InProcessVariable is the environment variable that, set to 1, runs the tasks without a child, for a debugger.
	InProcessVariable = "SEQUA_IN_PROCESS"
	// childVariable holds "MARKER FIRST_TASK_INDEX LANE_INDEX LANE_COUNT" in a child.
	childVariable = "SEQUA_WORKER"
)

// Task judges one recording. An error from Run ends the command, and becomes a fault of the returned suite.
type Task struct {
	Name string
	Run  func(context.Context) (report.Suite, error)
}

// Job is the tasks of a command.
type Job struct {
	// LaneCount is how many children run at once. 0 counts as 1.
	LaneCount int
	// ListTasks returns the tasks of one lane. It must give the same list in each process.
	ListTasks func(Lane) ([]Task, error)
	// Close, unless nil, is called after a process's last task, unless that task timed out.
	Close func() error
	// StopTimeout, unless 0, replaces the time that an interrupted child has to stop.
	StopTimeout time.Duration
}

// message is one line from the child. Exactly one of the first three fields is set.
type message struct {
	StartedTask *string       `json:",omitzero"`
	Suite       *report.Suite `json:",omitzero"`
	IsFinal     bool          `json:",omitzero"`
	Error       string        `json:",omitzero"` // with IsFinal
	HasTimedOut bool          `json:",omitzero"` // with IsFinal: a new child must run the remaining tasks
}

// These are read before the game's main function can change them.
var (
	childSetting        = os.Getenv(childVariable)
	originalArguments   = append([]string(nil), os.Args...)
	originalDirectory   = getWorkingDirectory()
	originalStandardOut = os.Stdout
)

func getWorkingDirectory() string {
	directory, _ := os.Getwd() // if it is empty, the child inherits the current one
	return directory
}

// IsChild reports whether this process must call Serve, as opposed to Run.
func IsChild() bool { return childSetting != "" }

// Serve runs the job's remaining tasks in a child, and sends the results to the parent.
func Serve(ctx context.Context, job Job) error {
	marker, numbers, _ := strings.Cut(childSetting, " ")
	var firstIndex int
	var lane Lane
	_, err := fmt.Sscan(numbers, &firstIndex, &lane.Index, &lane.Count)
	if err != nil || firstIndex < 0 || lane.Index < 0 || lane.Index >= lane.Count {
		return fmt.Errorf("%s=%q is reserved for child processes; unset it", childVariable, childSetting)
	}
	if err := os.Unsetenv(childVariable); err != nil {
		return err
	}
	var sendErr error
	runTasks(ctx, job, lane, firstIndex, func(outgoing message) {
		encoded, err := json.Marshal(outgoing, jsontext.AllowInvalidUTF8(true))
		if err == nil {
			_, err = fmt.Fprintf(originalStandardOut, "%s%s\n", marker, encoded)
		}
		sendErr = errors.Join(sendErr, err)
	})
	return sendErr
}

func runTasks(ctx context.Context, job Job, lane Lane, firstIndex int, send func(message)) {
	tasks, err := job.ListTasks(lane)
	for index := firstIndex; index < len(tasks) && err == nil && ctx.Err() == nil; index++ {
		send(message{StartedTask: &tasks[index].Name})
		var suite report.Suite
		suite, err = runTask(ctx, tasks[index])
		if ctx.Err() == nil {
			send(message{Suite: &suite})
		}
		if _, hasTimedOut := errors.AsType[*watchdog.TimeoutError](err); hasTimedOut {
			send(message{IsFinal: true, HasTimedOut: true}) // the tick still holds locks that Close needs
			return
		}
	}
	if job.Close != nil {
		if closeErr := job.Close(); err == nil {
			err = closeErr
		}
	}
	if err == nil {
		err = ctx.Err()
	}
	final := message{IsFinal: true}
	if err != nil {
		final.Error = err.Error()
	}
	send(final)
}

// RunTask runs one task in this process, under the watchdog. A timeout is a fault of the suite.
func RunTask(ctx context.Context, task Task) report.Suite {
	suite, _ := runTask(ctx, task)
	return suite
}

func runTask(ctx context.Context, task Task) (report.Suite, error) {
	start := time.Now()
	suites := make(chan report.Suite, 1) // after a timeout, the task may still send
	err := watchdog.Run(ctx, task.Name, func() error {
		suite, err := task.Run(ctx)
		suites <- suite
		return err
	})
	var suite report.Suite
	select {
	case suite = <-suites:
	default:
	}
	suite.Name, suite.Seconds = task.Name, time.Since(start).Seconds()
	if err != nil {
		suite.Faults = append(suite.Faults, strings.TrimPrefix(err.Error(), task.Name+": "))
	}
	return suite, err
}
