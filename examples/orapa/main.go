// Command orapa serves a duel of deduction, to play in a browser and to watch in 3D.
package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/examples/orapa/server"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("orapa: ")
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	app := &cli.App{Name: "orapa", Usage: "serve a duel of deduction", HideHelpCommand: true, Action: runServer,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:8080", Usage: "serve at `ADDRESS`"},
			&cli.StringFlag{Name: "tls-cert", Usage: "serve HTTPS with the certificate in `FILE` (PEM)"},
			&cli.StringFlag{Name: "tls-key", Usage: "that certificate's key is in `FILE` (PEM)"},
		}}
	if err := app.RunContext(ctx, os.Args); err != nil {
		log.Fatal(err)
	}
}

func runServer(c *cli.Context) error {
	if c.NArg() > 0 {
		return fmt.Errorf("%q is not a flag; an address goes after --listen", c.Args().First())
	}
	listener, err := net.Listen("tcp", c.String("listen"))
	if err != nil {
		return err
	}
	scheme := "http"
	if c.IsSet("tls-cert") || c.IsSet("tls-key") {
		certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		scheme, listener = "https", tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	}
	gameServer := server.New(server.DefaultLimits())
	defer gameServer.Close()
	httpServer := &http.Server{Handler: gameServer, ReadTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	context.AfterFunc(c.Context, func() { _ = httpServer.Close() })
	fmt.Printf("play at %s://%s\n", scheme, listener.Addr())
	if err := httpServer.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
