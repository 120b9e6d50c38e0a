package tests

import (
	"path/filepath"
	"testing"
)

func TestEveryShippedAdapterConforms(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"debug", "raycast", filepath.Join(bin, "libsequa_godot_adapter.so")} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			newUser(t).startCommand("sequa-render --conformance --adapter", name).
				expectExit(0, "ok    linear 0.5 is 188")
		})
	}
}

func TestTheConformanceSuiteFailsAnAdapterThatDrawsNothing(t *testing.T) {
	u := newUser(t)
	u.startCommand("sequa-render --conformance --adapter", u.compileProbeAdapter()).
		expectExit(1, "FAIL  linear 0.5", "FAIL  invalid options")
}

func (u *user) compileProbeAdapter() string {
	return u.compileC("probe_adapter.c", "libprobe.so", "-shared", "-fPIC")
}

func TestAHostInCDrawsThroughTheLibraries(t *testing.T) {
	u := newUser(t)
	host := u.compileC("host.c", "host", "-ldl")
	u.startProgram(host, filepath.Join(bin, "libsequa_debug_adapter.so")).expectExit(0, "debug_gl")
	u.startProgram(host, filepath.Join(bin, "libsequa_godot_adapter.so")).expectExit(0, "godot")
	u.startProgram(host, filepath.Join(bin, "libsequa_raycast_adapter.so")).expectExit(0, "raycast")
}

func TestTheHeaderCompilesAloneAsC99AndAsCPlusPlus(t *testing.T) {
	u := newUser(t)
	for _, compiler := range []string{"cc -std=c99 -x c", "c++ -std=c++11 -x c++"} {
		u.startCommand(compiler+" -Wall -Wextra -Werror -pedantic -fsyntax-only",
			filepath.Join(root, "include", "sequa_adapter.h")).
			expectExit(0)
	}
}

func TestAnAdapterThatCannotStartReportsTheCause(t *testing.T) {
	u := newUser(t)
	u.startCommand("sequa-render --adapter debug").expectExit(1, "no display", "--headless")
	u.startCommand("sequa-render --adapter raycast").expectExit(1, "cannot open a window")
	u.startCommand("sequa-render --headless --adapter nothing").expectExit(1, `no adapter "nothing"`)
	u.startCommand("sequa-render --headless --adapter ./missing.so").expectExit(1, "missing.so")
	u.startCommand(`sequa-render --headless --adapter-options {"unlite":true}`).
		expectExit(1, `did you mean "unlit"`)
	u.startCommand(`sequa-render --headless --adapter-options {"windowed":1} --adapter`, u.compileProbeAdapter()).
		expectExit(1, "cannot run headless")
	u.startCommand("sequa-core run --listen 127.0.0.1:0 --render debug").expectExit(1, "no display")
	u.env = append(u.env, "DISPLAY="+u.resolvePath("no-such-display:0"))
	u.startCommand("sequa-render").expectExit(1, "cannot open the display")
}

func TestAHostInCDrawsATexturedMeshThroughTheLibrary(t *testing.T) {
	u := newUser(t)
	host := u.compileC("asset_host.c", "host", "-ldl")
	u.startProgram(host, filepath.Join(bin, "libsequa_debug_adapter.so")).expectExit(0, "center 200 100 50")
}
