package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// newUserWithoutPrograms returns a user with none of this checkout's programs on PATH, and special characters in HOME.
func newUserWithoutPrograms(t *testing.T) *user {
	u := newUser(t)
	u.dir = u.resolvePath("Zoë's home")
	Check(os.Mkdir(u.dir, 0o777))
	u.env = append(u.env, "HOME="+u.dir, "PATH="+u.resolvePath(".local/bin")+":"+os.Getenv("PATH"))
	return u
}

// addGoEnvironment gives the user this computer's Go settings and caches.
func (u *user) addGoEnvironment() {
	for _, name := range []string{
		"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOFLAGS", "GOTOOLCHAIN", "CGO_CFLAGS",
	} {
		u.env = append(u.env, name+"="+strings.TrimSpace(runGo(u.T, "env", name)))
	}
}

func (u *user) startShell(script string, args ...string) *program {
	return u.startProgram("bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
}

func (u *user) checkDemoCapture() {
	u.Helper()
	u.startShell("sequa-core capture demo --record 'the run.sequa' -o demo.mp4" + small).expectExit(0)
	if actual := u.probeVideo("demo.mp4"); actual.frames != 600 {
		u.Errorf("video = %+v, expected 600 frames", actual)
	}
}

func TestThePackagesInstallAndOpenARecordingByADoubleClick(t *testing.T) {
	u := newUserWithoutPrograms(t)
	u.addGoEnvironment()
	// With -trimpath, as releases have, nothing in the build cache could be used.
	u.startShell(`DPKG_DEB_COMPRESSOR_LEVEL=1 ZIPOPT=-1 SEQUA_PACKAGE_FLAGS="$GOFLAGS" "$1/scripts/package" --linux out
		tar xf out/*.tar.gz
		sequa/install`, root).expectExit(0, "is linked into")
	u.checkDemoCapture()
	u.startShell("sequa-core doctor").
		expectExit(0, "yes  draw with no window", "yes  write videos", "yes  draw with Godot",
			"no   play in a window", "DISPLAY")
	u.startShell("PATH= .local/bin/sequa-core doctor").expectExit(0, "no   write videos", "apt install ffmpeg")
	u.startShell("cat sequa/NOTICES.txt").
		expectExit(0, "gorilla/websocket", "glfw/LICENSE", "godot-go", "The Go Authors")
	u.startShell("unzip -l out/sequa-addon-*.zip").
		expectExit(0, " addons/sequa/plugin.cfg", " addons/sequa/bin/libsequa_extension.so", " addons/sequa/LICENSE")
	u.startShell("dpkg-deb --field out/*.deb Depends").expectExit(0, "libc6 (>=", "libgl1", "libegl1", "ffmpeg")
	u.startShell(`dpkg-deb -x out/*.deb deb
		desktop-file-validate deb/usr/share/applications/*
		deb/usr/bin/sequa-core capture --render godot --ticks 1 -o null` + small).expectExit(0)

	u.startDisplay()
	u.createWindowManagerAtoms()
	desktop := u.startShell("gio open 'the run.sequa' && sleep 600")
	u.findWindow()
	u.startShell("sequa-core ctl session/transport").expectExit(0, `"lastTick":"0000000000000258"`)
	u.closeWindow()
	WaitUntil(t, "the Core has exited", func() bool {
		return len(Must(filepath.Glob(u.resolvePath(".cache/sequa/cores/*")))) == 0
	})
	_ = desktop.Stop(0)
}

func TestGoInstallFromACloneCapturesTheDemo(t *testing.T) {
	u := newUserWithoutPrograms(t)
	u.addGoEnvironment()
	u.startShell(`git init -q --bare origin
		git --git-dir origin --work-tree "$1" add -A
		git --git-dir origin --work-tree "$1" -c user.name=test -c user.email=test@localhost commit -qm all
		git clone -q "file://$PWD/origin" clone
		GOBIN=$HOME/.local/bin go install -C clone ./core/cmd/sequa-core ./render/cmd/sequa-render
		rm -rf clone origin`, root).expectExit(0)
	u.checkDemoCapture()
}

func TestEachProgramHasAVersionExamplesAndCompletion(t *testing.T) {
	u := newUser(t)
	for _, program := range []string{"sequa-core", "sequa-render"} {
		u.startCommand(program+" --version").expectExit(0, program+" version 0.")
		u.startCommand(program+" --help").expectExit(0, "Examples:")
		u.startCommand(program+" --completion fish").expectExit(0, "complete -c "+program)
	}
	listCompletions := func(line string) string {
		return u.startShell(`source <($1 --completion bash); COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
			_$1_complete || true; echo "${COMPREPLY[@]}"`, strings.Split(line, " ")...).expectExit(0)
	}
	for line, expected := range map[string]string{
		"sequa-core c": "capture check ctl", "sequa-core verify a --up": "--update", "sequa-render --hea": "--headless",
		"sequa-core run le": "",
	} {
		if actual := listCompletions(line); actual != expected+"\n" {
			t.Errorf("completions of %q = %q, expected %q", line, actual, expected)
		}
	}
	for command := range strings.FieldsSeq(listCompletions("sequa-core ")) {
		if command != "help" {
			u.startCommand("sequa-core "+command+" --help").expectExit(0, "Examples:")
		}
	}
}
