package process

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

func configureIsolation(cmd *exec.Cmd, policy ExitPolicy) {
	// The child starts suspended, so that it is in its job before it can start a descendant.
	flags := uint32(windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED)
	if policy == ExitOnStdinClose {
		flags |= getBreakawayFlag()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flags}
	cmd.Stdout, cmd.Stderr = pipeIfConsole(cmd.Stdout), pipeIfConsole(cmd.Stderr)
}

func configureDetachment(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | getBreakawayFlag()}
}

// pipeIfConsole makes os/exec copy the output through a pipe. The child has a hidden console of its own, and cannot
// write to a handle of this one.
func pipeIfConsole(writer io.Writer) io.Writer {
	if file, isFile := writer.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		return struct{ io.Writer }{file}
	}
	return writer
}

// getBreakawayFlag returns CREATE_BREAKAWAY_FROM_JOB if this process's job allows it; otherwise the flag is an error.
func getBreakawayFlag() uint32 {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)), nil)
	if err != nil || limits.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK == 0 {
		return 0
	}
	return windows.CREATE_BREAKAWAY_FROM_JOB
}

// tree is a child and its descendants in a job object. The system closes the job's only handle when this process exits.
type tree struct{ process, job windows.Handle }

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func attachTree(pid int, policy ExitPolicy) (t tree, err error) {
	const access = windows.SYNCHRONIZE | windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE |
		windows.PROCESS_SUSPEND_RESUME
	t.process, err = windows.OpenProcess(access, false, uint32(pid))
	if err == nil {
		t.job, err = createJob(policy)
	}
	if err == nil {
		err = windows.AssignProcessToJobObject(t.job, t.process)
	}
	if err == nil {
		status, _, _ := resumeProcess.Call(uintptr(t.process))
		if status != 0 {
			err = windows.NTStatus(status)
		}
	}
	if err != nil {
		t.release()
		return tree{}, err
	}
	return t, nil
}

func createJob(policy ExitPolicy) (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	if policy == KillOnParentExit {
		limits.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	}
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return job, err
}

func (t tree) waitForExit() { _, _ = windows.WaitForSingleObject(t.process, windows.INFINITE) }
func (t tree) kill()        { _ = windows.TerminateJobObject(t.job, 1) }

func (t tree) release() {
	_ = windows.CloseHandle(t.job)
	_ = windows.CloseHandle(t.process)
}
