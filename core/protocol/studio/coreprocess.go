package studio

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/process"
)

// CoreProcess is a Core that runs as a child process.
type CoreProcess struct {
	// URL grants every channel.
	URL string

	process    *process.Process
	stderrTail process.Tail
}

// StartCore starts the run command of a game's program on a free port, and returns once it listens.
func StartCore(ctx context.Context, program string, arguments ...string) (*CoreProcess, error) {
	token := rand.Text()
	core := &CoreProcess{}
	cmd := exec.Command(program, append([]string{"run", "--listen", "127.0.0.1:0"}, arguments...)...)
	reader, writer := io.Pipe()
	cmd.Env, cmd.Stderr = append(os.Environ(), "SEQUA_TOKEN="+token), io.MultiWriter(&core.stderrTail, writer)
	var err error
	core.process, err = process.Start(cmd, process.KillOnParentExit)
	if err != nil {
		return nil, err
	}
	go func() { _ = writer.CloseWithError(core.process.Wait()) }()
	defer context.AfterFunc(ctx, func() { _ = core.process.Stop(0) })()
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, reader) }()
			core.URL = address + "/?token=" + token
			return core, nil
		}
	}
	_ = reader.Close()
	_ = core.process.Stop(time.Second)
	return nil, fmt.Errorf("%s did not start a Core: %s", program, &core.stderrTail)
}

// PID returns the process ID.
func (c *CoreProcess) PID() int { return c.process.PID() }

// Stop sends core/stop, because Windows has no SIGTERM, and kills a Core that does not exit. If the exit status is
// not 0, the error holds the end of the Core's stderr.
func (c *CoreProcess) Stop() error {
	gracePeriod := 5 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), gracePeriod)
	defer cancel()
	client, err := Dial(ctx, c.URL, "sequa-starter")
	if err == nil {
		_, _ = client.Request(ctx, protocol.TypeCoreStop, nil)
		client.Close()
	} else {
		gracePeriod = time.Second // it is probably exiting already
	}
	if err := c.process.Stop(gracePeriod); err != nil {
		return errors.New(cmp.Or(c.stderrTail.String(), err.Error()))
	}
	return nil
}
