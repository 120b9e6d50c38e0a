package process

import (
	"os/exec"
	"time"
)

// OpenDirectory shows an absolute path in the user's file manager, which outlives this program.
func OpenDirectory(path string) error {
	cmd := exec.Command("xdg-open", path)
	if err := StartDetached(cmd); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	select {
	case err := <-exited:
		return err
	case <-time.After(time.Second / 2): // on some desktops it runs as long as the file manager does
		return nil
	}
}
