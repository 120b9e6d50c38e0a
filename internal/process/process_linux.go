package process

import (
	"errors"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

func configureIsolation(cmd *exec.Cmd, policy ExitPolicy) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if policy == KillOnParentExit {
		cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	}
}

// tree is a child's process group.
type tree struct{ pid int }

func attachTree(pid int, _ ExitPolicy) (tree, error) { return tree{pid}, nil }

// waitForExit leaves the child unreaped, so that its PID still identifies its process group.
func (t tree) waitForExit() {
	var info unix.Siginfo
	for {
		err := unix.Waitid(unix.P_PID, t.pid, &info, unix.WEXITED|unix.WNOWAIT, nil)
		if !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func (t tree) kill()    { _ = unix.Kill(-t.pid, unix.SIGKILL) }
func (t tree) release() {}

func configureDetachment(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func isInModalWindowLoop(int) bool { return false }
