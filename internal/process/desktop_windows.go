package process

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

// OwnsConsole reports whether the console was opened for this process alone, as by a double click, and closes with it.
func OwnsConsole() bool {
	var firstPID uint32
	processCount, _, _ := kernel32.NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&firstPID)), 1)
	return processCount == 1 && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// IsDesktopLaunch reports whether this process has a display, but no terminal or debugger that would show its errors.
func IsDesktopLaunch() bool {
	isDebugged, _, _ := kernel32.NewProc("IsDebuggerPresent").Call()
	return isDebugged == 0 && OwnsConsole()
}

func isInModalWindowLoop(pid int) bool {
	const inMoveSize, inMenuMode = 0x2, 0x4 // GUI_INMOVESIZE and GUI_INMENUMODE
	var foreground windows.GUIThreadInfo
	foreground.Size = uint32(unsafe.Sizeof(foreground))
	if windows.GetGUIThreadInfo(0, &foreground) != nil || foreground.Flags&(inMoveSize|inMenuMode) == 0 {
		return false
	}
	var ownerPID uint32
	_, err := windows.GetWindowThreadProcessId(foreground.Active, &ownerPID)
	return err == nil && int(ownerPID) == pid
}
