package findings

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/testlevel"
	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/browser"
)

func newEvent(name string, tick uint64) *Entry {
	return &Entry{
		Kind: explore.KindEvent, Name: name, Tick: &tick, Position: &[3]float32{1, 1, 0}, Contents: []byte(name),
	}
}

func newUnreached(name string) *Entry {
	return &Entry{Kind: explore.KindUnreached, Name: name, IsFailure: true}
}

func TestWriteRemovesOnlyItsOwnUnchangedFiles(t *testing.T) {
	directory := t.TempDir()
	Check(os.WriteFile(filepath.Join(directory, "event-new.sequa"), []byte("mine"), 0o666))
	Check((&Set{Entries: []*Entry{newEvent("stale", 1), newEvent("edited", 1)}}).Write(directory))
	Check(os.WriteFile(filepath.Join(directory, "event-edited.sequa"), []byte("mine"), 0o666))
	Check((&Set{Entries: []*Entry{newEvent("new", 1), newEvent("../NEW", 1)}}).Write(directory))

	actual := map[string]string{}
	for _, path := range Must(filepath.Glob(filepath.Join(directory, "*.sequa"))) {
		actual[filepath.Base(path)] = string(Must(os.ReadFile(path)))
	}
	if len(actual) != 4 || actual["event-new.sequa"] != "mine" || actual["event-edited.sequa"] != "mine" {
		t.Errorf("files = %q, expected the user's two and two new ones", actual)
	}
	for _, entry := range Must(Read(directory)).Entries {
		if !bytes.Equal(entry.Contents, []byte(entry.Name)) {
			t.Errorf("recording of %q = %q, expected its own", entry.Name, entry.Contents)
		}
	}
}

func TestReadRefusesARecordingOutsideTheDirectory(t *testing.T) {
	directory := t.TempDir()
	text := `[{"kind": "event", "name": "goal", "tick": 1, "recording": "../other.sequa"}]`
	Check(os.WriteFile(filepath.Join(directory, findingsFile), []byte(text), 0o666))
	if _, err := Read(directory); err == nil || !strings.Contains(err.Error(), `names "../other.sequa"`) {
		t.Errorf("error = %v, expected one that names the path", err)
	}
}

func TestMergeKeepsTheShortestRunAndWhatNoShardReached(t *testing.T) {
	first := &Set{Shards: []string{"1/2"}, Entries: []*Entry{
		newEvent("key", 9), newUnreached("goal"), newUnreached("gem"),
	}}
	second := &Set{Shards: []string{"2/2"}, Entries: []*Entry{
		newEvent("key", 5), newEvent("goal", 7), newUnreached("gem"),
	}}
	var actual []string
	for _, entry := range Must(Merge([]*Set{first, second})).Entries {
		tickText, _, _ := strings.Cut(entry.formatLocation(), " at ")
		actual = append(actual, entry.formatTitle()+" "+tickText)
	}
	expected := []string{"event key tick 5", "unreached gem ", "event goal tick 7"}
	if !slices.Equal(actual, expected) {
		t.Errorf("findings = %q, expected %q", actual, expected)
	}
	if _, err := Merge([]*Set{second}); err == nil || !strings.Contains(err.Error(), "shard 1/2 is missing") {
		t.Errorf("error = %v, expected the missing shard", err)
	}
}

func TestThePageInABrowser(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)></title>"'`
	const directoryName = `it's $HOME; a "dir"`
	set := &Set{Entries: []*Entry{newEvent(markup, 3)}, Coverage: [][3]int32{{0, 1, 0}, {0, 1, 1}, {0, 2, 1}}}
	baseline := &Set{Entries: []*Entry{newEvent("goal", 9)}}
	set.AddLosses(baseline)
	directory := t.TempDir()
	Check(set.Write(directory))
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	Must(Report{
		Set: set, Program: "echo", Source: markup, Directory: directoryName, Baseline: baseline,
		Setup: testlevel.GenerateCourse(1, 3).LoadSetup(),
	}.Write(interrupted, directory))
	ctx := browser.Open(t, (&url.URL{Scheme: "file", Path: filepath.Join(directory, "index.html")}).String(), 360, 700)
	readTexts := func(selector string) []string {
		return browser.Evaluate[[]string](ctx, `[...document.querySelectorAll("`+selector+`")].map(e => e.innerText)`)
	}

	for selector, expected := range map[string][]string{
		"h1": {"1 failure"}, ".name": {"goal", markup}, "#lost li": {"goal"}, "#gained li": {"event " + markup},
		"[onerror]": nil, "#image-note": {"Note: images are missing, since the command was interrupted"},
	} {
		if actual := readTexts(selector); !slices.Equal(actual, expected) {
			t.Errorf("%s = %q, expected %q", selector, actual, expected)
		}
	}
	output := string(Must(exec.Command("sh", "-c", readTexts(".command")[0]).Output()))
	if expected := "play " + directoryName + "/" + *set.Entries[1].Recording + "\n"; output != expected {
		t.Errorf("the command's arguments = %q, expected %q", output, expected)
	}
	if height := browser.Evaluate[float64](ctx, `document.querySelector(".covered").getBBox().height`); height != 2 {
		t.Errorf("height of the covered area = %v, expected 2", height)
	}
	target := browser.Evaluate[string](ctx, `{
		const box = document.querySelector("a.failure circle").getBoundingClientRect();
		document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).closest("a").getAttribute("href")
	}`)
	if target != "#finding-1" {
		t.Errorf("link of the top marker = %q, expected #finding-1", target)
	}
	if width := browser.Evaluate[int](ctx, `document.documentElement.scrollWidth`); width > 360 {
		t.Errorf("page width = %d, expected at most 360", width)
	}
}
