package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

var (
	fencedBlockPattern = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	// A command that opens a window runs until the user closes it.
	windowCommandPattern = regexp.MustCompile(`^sequa-render( |$)|^[^#]* (play|run .*--render debug)( |$)`)
)

// docsReader runs the commands of a page in a copy of the project, with a shell's variables and directory kept between
// lines.
type docsReader struct {
	*user
	preamble string
}

func (r *docsReader) runCodeBlocks(text string) {
	goFiles := []string{"main.go", "main_test.go"}
	for _, block := range fencedBlockPattern.FindAllStringSubmatch(text, -1) {
		if block[1] == "go" && strings.HasPrefix(block[2], "package main") {
			r.writeFile("game/"+goFiles[0], block[2])
			goFiles = goFiles[1:]
		}
		for line := range strings.Lines(block[2]) {
			if block[1] == "sh" {
				r.runLine(strings.TrimSpace(strings.ReplaceAll(line, "/path/to/clone", root)))
			}
		}
	}
}

func (r *docsReader) runLine(line string) {
	r.Log(line)
	switch script := r.preamble + line; {
	case regexp.MustCompile(`^(export |cd |\w+=\S*$)`).MatchString(line):
		r.preamble = script + "\n"
	case strings.HasPrefix(line, "scripts/"): // tested on their own, or by running this test
		Must(os.Stat(filepath.Join(root, strings.Fields(line)[0])))
	case strings.HasSuffix(line, "&"):
		r.startShell(strings.TrimSuffix(script, "&")).waitForCore()
	case windowCommandPattern.MatchString(line) && !strings.Contains(line, "--headless") &&
		!strings.Contains(line, "--conformance"):
		before := r.listWindows()
		program := r.startShell(script + "\n")
		var newWindow string
		WaitUntil(r, "a window opens", func() bool {
			for _, newWindow = range r.listWindows() {
				if !slices.Contains(before, newWindow) {
					return true
				}
			}
			return !IsAlive(program.PID())
		})
		_ = r.startProgram(r.resolvePath("close_window"), newWindow).Wait()
		err := program.Stop(DefaultTimeout)
		if err != nil && program.cmd.ProcessState.ExitCode() != 4 {
			r.Fatalf("%s: %v, expected exit code 0 or 4\n%s", line, err, program.readOutput())
		}
	default:
		r.startShell(script).expectExit(0)
	}
}

func (r *docsReader) listWindows() []string {
	search := r.startCommand("xdotool search --onlyvisible --name ^SEQUA")
	_ = search.Wait() // it fails if there is none
	return strings.Fields(search.readOutput())
}

func (p *program) waitForCore() {
	WaitUntil(p.u, "a Core can be found", func() bool {
		return p.u.startCommand("sequa-core ctl session/status").Wait() == nil
	})
}

// A block marked sh is run. One that needs another computer, or root, is marked shell.
func TestTheDocsCommandsWork(t *testing.T) {
	t.Parallel()
	for _, page := range append(Must(filepath.Glob(root+"/docs/*.md")), root+"/README.md") {
		text := string(Must(os.ReadFile(page)))
		if !strings.Contains(text, "```sh\n") {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			r := &docsReader{user: newUser(t)}
			r.startDisplay()
			r.createWindowManagerAtoms()
			r.addGoEnvironment()
			r.startShell(`cp -r "$1/examples" "$1/include" . && ln -s "$2/.." build &&
				mkdir bin && ln -s /usr/bin/python3 bin`, root, bin).expectExit(0)
			r.preamble = "PATH=$PWD/bin:$PATH\n"
			r.record("bug.sequa", r.writeFile("level.json", field), markedInputs)
			r.runCodeBlocks(text)
		})
	}
}

func TestEveryLinkInTheDocsHasATarget(t *testing.T) {
	t.Parallel()
	var pages []string
	for _, pattern := range []string{"/docs/*.md", "/examples/*/README.md", "/*.md"} {
		pages = append(pages, Must(filepath.Glob(root+pattern))...)
	}
	linkPattern := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	for _, page := range pages {
		for _, link := range linkPattern.FindAllStringSubmatch(string(Must(os.ReadFile(page))), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			text, _ := os.ReadFile(target)
			heading := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(link[2], "-", `\W+`) + `$`)
			if err != nil || link[2] != "" && !heading.Match(text) {
				t.Errorf("%s: the link %s has no target, expected an existing file and heading", page, link[0])
			}
		}
	}
}
