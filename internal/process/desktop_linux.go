package process

import (
	"bytes"
	"os"

	"golang.org/x/term"
)

// IsDesktopLaunch reports whether this process has a display, but no terminal or debugger that would show its errors.
func IsDesktopLaunch() bool {
	hasTerminal := term.IsTerminal(int(os.Stdin.Fd())) || term.IsTerminal(int(os.Stderr.Fd()))
	status, _ := os.ReadFile("/proc/self/status")
	return os.Getenv("DISPLAY") != "" && !hasTerminal && bytes.Contains(status, []byte("TracerPid:\t0\n"))
}
