package capture

import (
	"os"

	"golang.org/x/sys/unix"
)

// enlargePipeBuffer lets a frame cross the pipe in a few writes instead of sixty. A failure only costs speed.
func enlargePipeBuffer(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
}
