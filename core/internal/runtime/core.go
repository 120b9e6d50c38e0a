// Package runtime assembles a session, its server and its supervisor into a running Core.
package runtime

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"os"
	"syscall"

	"github.com/sequa-engine/sequa/core/internal/server"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/internal/supervisor"
	"github.com/sequa-engine/sequa/internal/shutdown"
)

// ListenOptions is the address of a Core's server, and its certificate if any.
type ListenOptions struct {
	Address     string
	Certificate *tls.Certificate
}

// AnyPort listens on a free loopback port.
var AnyPort = ListenOptions{Address: "127.0.0.1:0"}

// wsaAddressInUse is the Windows equivalent of EADDRINUSE.
const wsaAddressInUse = syscall.Errno(10048)

// Core is a session being served.
type Core struct {
	Session    *session.Session
	Server     *server.Server
	Supervisor *supervisor.Supervisor
	// Context ends with the one given to Start, at Stop, or at Studio's core/stop.
	Context context.Context
	Stop    context.CancelFunc
}

// Start serves a new session. The caller advances its ticks.
func Start(ctx context.Context, listen ListenOptions, config session.Config, logger *log.Logger) (*Core, error) {
	return startWithPolicy(ctx, listen, config, supervisor.DefaultPolicy(), logger)
}

func startWithPolicy(
	ctx context.Context, listen ListenOptions, config session.Config, policy supervisor.Policy, logger *log.Logger,
) (*Core, error) {
	config.Notify = func(notice string) { logger.Print(notice) }
	newSession, err := session.New(config)
	if err != nil {
		return nil, err
	}
	core := &Core{Session: newSession}
	core.Context, core.Stop = context.WithCancel(ctx)
	core.Server, err = server.Listen(listen.Address, server.Config{
		Session: newSession, Certificate: listen.Certificate, Token: os.Getenv("SEQUA_TOKEN"), Stop: core.Stop,
	})
	if err != nil {
		core.Stop()
		_ = newSession.Close() // no tick has run, so there is no recording
		if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaAddressInUse) {
			err = fmt.Errorf("%s is already in use, perhaps by another Core; "+
				"stop that, or choose another address with --listen", listen.Address)
		}
		return nil, err
	}
	core.Supervisor = supervisor.New(core.Server, policy, logger)
	core.Server.Serve(core.Supervisor)
	return core, nil
}

// Close stops the renderer and the server, and finishes the recording. It returns the renderer's last error and the
// recording's.
func (c *Core) Close() error {
	defer shutdown.ExtendTimeout()()
	c.Stop()
	rendererErr := c.Supervisor.Close()
	c.Server.Close()
	return errors.Join(rendererErr, c.Session.Close())
}
