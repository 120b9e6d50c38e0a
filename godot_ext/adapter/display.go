package godot

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/internal/process"
)

// display is a private Xvfb. Godot's own --headless draws nothing.
type display struct {
	server *process.Process
	name   string
	// authority is an unlinked file, so that nothing stays on disk and no other user can connect.
	authority *os.File
}

func createAuthorityFile() (*os.File, error) {
	file, err := os.CreateTemp("", "sequa-display")
	if err != nil {
		return nil, err
	}
	// One Xauthority entry: any address, any display number, a scheme and its secret, each after its length.
	_, err = file.WriteString("\xff\xff\x00\x00\x00\x00\x00\x12MIT-MAGIC-COOKIE-1\x00\x10" + rand.Text()[:16])
	return file, errors.Join(err, os.Remove(file.Name()))
}

func startDisplay() (*display, error) {
	if _, err := exec.LookPath("Xvfb"); err != nil {
		return nil, errors.New("to draw with no window, the godot adapter needs Xvfb on PATH; " +
			"on Debian or Ubuntu, install the package xvfb")
	}
	authority, err := createAuthorityFile()
	if err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, authority.Close())
	}
	defer reader.Close()
	// Without its socket file Xvfb still listens on an abstract socket, which disappears with the process.
	command := exec.Command("Xvfb", "-displayfd", "1", "-auth", "/dev/fd/3", "-screen", "0", "128x128x24",
		"-nolisten", "tcp", "-nolisten", "unix", "-noreset")
	var output process.Tail
	command.Stdout, command.Stderr, command.ExtraFiles = writer, &output, []*os.File{authority}
	d := &display{authority: authority}
	d.server, err = process.Start(command, process.KillOnParentExit)
	_ = writer.Close()
	if err == nil {
		_ = reader.SetReadDeadline(time.Now().Add(replyTimeout))
		d.name, err = bufio.NewReader(reader).ReadString('\n')
	}
	if err != nil {
		d.close()
		return nil, fmt.Errorf("cannot start Xvfb: %w: %s", err, &output)
	}
	d.name = ":" + strings.TrimSpace(d.name)
	return d, nil
}

// configureCommand makes command use this display.
func (d *display) configureCommand(command *exec.Cmd) {
	command.ExtraFiles = append(command.ExtraFiles, d.authority)
	command.Env = append(command.Env, "DISPLAY="+d.name, fmt.Sprint("XAUTHORITY=/dev/fd/", 2+len(command.ExtraFiles)))
}

func (d *display) close() {
	if d.server != nil {
		_ = d.server.Stop(0)
	}
	_ = d.authority.Close()
}
