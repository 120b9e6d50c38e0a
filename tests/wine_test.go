//go:build wine

package tests

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// scripts/test-windows makes the packages, then runs this.
func TestTheWindowsPackageUnderWine(t *testing.T) {
	u := newUser(t)
	u.startDisplay()
	u.env = append(u.env, "WINEPREFIX="+u.resolvePath("wine"), "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=")
	Check(os.Mkdir(u.resolvePath("wine"), 0o700))
	u.startShell("wineserver --foreground --persistent") // started here, so that it ends with the test
	t.Cleanup(func() { u.startCommand("wineserver --kill").expectExit(0) })
	WaitUntil(t, "wineserver runs", func() bool { return len(u.findWineProcesses("wineserver")) > 0 })
	u.startShell(`unzip -q "$1"/sequa-*-windows-*.zip; unzip -q "$1"/sequa-addon-*.zip
		wineboot --init; winecfg -v win10`,
		root+"/build/packages").expectExit(0)
	u.startShell(`x86_64-w64-mingw32-gcc -shared "$1"/tests/testdata/process_prng.c \
		-o wine/drive_c/windows/system32/bcryptprimitives.dll`, root).expectExit(0)
	const core, render = "wine sequa/bin/sequa-core.exe ", "wine sequa/bin/sequa-render.exe "

	t.Log("a recording made on Linux verifies, and one made on Windows does so on Linux")
	u.startShell(`mkdir -p tests/testdata; cp -R "$1"/tests/testdata/format1 tests/testdata
		mv tests/testdata/format1/run.sequa .`, root).expectExit(0)
	u.startCommand("sequa-core verify run.sequa --update").expectExit(0) // it has the rules of version 1
	u.startCommand(core+"verify run.sequa").expectExit(0, "3000 ticks on today's level")
	u.startCommand(core + "capture demo --ticks 100 -o windows.png --record windows.sequa" + small).expectExit(0)
	u.startCommand("sequa-core verify windows.sequa").expectExit(0, "100 ticks")

	t.Log("it draws in a hidden window what Linux draws, and loads an adapter's DLL")
	u.startCommand("sequa-core check windows.sequa --golden golden --update").expectExit(0)
	u.startCommand(core+"check windows.sequa --golden golden").expectExit(0, "matched")
	for _, adapter := range []string{"debug", "raycast"} {
		u.startCommand(render+"--conformance --adapter "+adapter).expectExit(0, "ok    linear 0.5 is 188")
	}
	u.startCommand(core+"doctor").
		expectExit(0, "windows/amd64", "yes  draw with no window", "yes  play in a window", "runs only on Linux")

	t.Log("stopping a child ends its descendants")
	u.addGoEnvironment()
	u.startShell(`GOOS=windows go test -C "$1" -c -o "$PWD/process.exe" ./internal/process`, root).expectExit(0)
	u.startCommand("wine process.exe -test.v -test.run Grandchild").expectExit(0, "--- PASS")

	t.Log("the Go libraries load in a C host")
	u.startShell(`x86_64-w64-mingw32-gcc -I sequa/include "$1"/tests/testdata/host.c -o host.exe`, root).expectExit(0)
	u.startCommand("wine host.exe sequa/bin/sequa_debug_adapter.dll").expectExit(0, "debug_gl")
	u.startCommand("x86_64-w64-mingw32-objdump -p addons/sequa/bin/sequa_extension.dll").
		expectExit(0, "sequa_extension_init")

	t.Log("the processes share a clock, and the renderer exits with the Core")
	running := u.startCommand(core + "run swarm:9 --listen 127.0.0.1:0 --render debug --no-record" +
		small).waitUntilListening()
	studio, latency := DialStudio(t, running.url), 0.0
	WaitUntil(t, "latency is reported", func() bool {
		latency, _ = studio.Request("render/status")["latencyUsP95"].(float64)
		return latency > 0
	})
	t.Logf("latency: %v µs", latency)
	if latency > 1e6 {
		t.Errorf("latency = %v µs, expected under a second from a shared clock", latency)
	}
	u.startCommand(core+"run --listen "+running.address).expectExit(1, "already in use")
	u.startCommand(core+"ctl session/status").expectExit(0, "running")
	renderer := u.findWineProcesses("sequa-render.exe")
	if len(renderer) != 1 {
		t.Fatalf("renderer processes = %v, expected one", renderer)
	}
	Check(syscall.Kill(renderer[0], syscall.SIGSTOP)) // so that the job object ends it, and not its lease
	running.sendSignal(syscall.SIGKILL)
	WaitUntil(t, "the renderer has exited", func() bool { return !slices.ContainsFunc(renderer, IsAlive) })

	t.Log("a double click opens a recording")
	u.startCommand(`wine cmd /c sequa\install.cmd`).expectExit(0)
	// Windows reads a user's classes, and Wine only the machine's
	for _, key := range []string{".sequa", "SEQUA.Recording"} {
		u.startCommand("wine reg copy", `HKCU\Software\Classes\`+key, `HKLM\Software\Classes\`+key, "/s", "/f").
			expectExit(0)
	}
	u.startCommand("wine start /wait run.sequa")
	u.findWindow()
	u.startCommand(core+"ctl session/transport").expectExit(0, `"lastTick":"0000000000000bb8"`)

	t.Log("after a failure, a message box is shown")
	u.startCommand("wine start /wait", u.writeFile("invalid.sequa", "SEQUA"))
	u.startCommand("xdotool search --sync --onlyvisible --name", "has stopped").expectExit(0)
}

// findWineProcesses returns the PIDs of a program under this user's Wine, where none is a child of its starter.
func (u *user) findWineProcesses(program string) (found []int) {
	for _, entry := range Must(os.ReadDir("/proc")) {
		command, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		environment, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if strings.Contains(string(command), program) && strings.Contains(string(environment), u.resolvePath("wine")) {
			found = append(found, Must(strconv.Atoi(entry.Name())))
		}
	}
	return found
}
