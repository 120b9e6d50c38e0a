package session

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/project"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// formatCorridor returns a level in which the player meets a coin, and then a goal after about 2 seconds.
func formatCorridor(goal, moreObjects string) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `{"sequaScene": 1, "objects": [
		{"primitive": "capsule", "position": [0, 1, 0], "player": true},
		{"primitive": "box", "size": [9, 1, 200], "position": [0, -0.5, 0]},
		{"primitive": "box", "position": [0, 1, -4], "pickup": true},
		{"name": "exit", "primitive": "box", "position": [0, 1, -9], "goal": %s}%s]}`, goal, moreObjects)}
}

// createCampaign returns levels that lead from one.json by a goal to world/two.json, by a script to three.json, and
// by a goal back to one.json.
func createCampaign() fstest.MapFS {
	return fstest.MapFS{
		"one.json": formatCorridor(`{"next": "world/two.json"}`, ""),
		"world/two.json": formatCorridor("true",
			`, {"mesh": "statue.glb", "position": [3, 1, -4], "script": "exit.star"}`),
		"world/statue.glb": {Data: glb.Encode(glb.NewBox("", [3]float32{1, 2, 1}))},
		"world/exit.star": {Data: []byte("def on_event(self, world, name, subject):\n" +
			"    if name == 'goal':\n        world.set_variable('key', True)\n" +
			"        world.load_level('../three.json')")},
		"three.json": formatCorridor(`{"next": "one.json"}`, `, {"primitive": "sphere", "position": [3, 1, -4]}`),
	}
}

func loadCampaign(files fstest.MapFS) sim.Setup {
	first := testkit.Must(level.Load("one.json", files["one.json"].Data, project.EmbeddedFiles{FS: files}))
	return sim.Setup{Game: &stage.Game{}, Level: first}
}

var walkForward = sim.Entry{Inputs: input.Players{{MoveY: input.MaxAxis}}}

// recordWalk records run up to lastTick, where it makes a mark. It returns the whole state's checksum by tick.
func recordWalk(run *sim.Sim, lastTick uint64) (*recording.Recording, map[uint64]uint64) {
	var file bytes.Buffer
	recorder := recording.NewRecorder(&file, recording.RecorderConfig{Game: &stage.Game{}}, run)
	checksums := map[uint64]uint64{run.Tick(): run.Checksum()}
	for run.Tick() < lastTick {
		testkit.Must(recorder.Step(walkForward))
		checksums[run.Tick()] = run.Checksum()
	}
	recorder.Mark()
	testkit.Check(recorder.Close())
	return testkit.Must(recording.Parse("run.sequa", file.Bytes())), checksums
}

func TestLevelsCarryStateAndSeekExactly(t *testing.T) {
	files := createCampaign()
	run := testkit.Must(sim.New(loadCampaign(files)))
	recorded, checksums := recordWalk(run, 700)
	assertEqual(t, "pickups", run.Scene().Variable("pickups"), scene.Number(6))
	assertEqual(t, "key", run.Scene().Variable("key"), scene.Bool(true))
	assertEqual(t, "level", run.Level().Path(), "three.json")
	today := replay.Config{Level: loadCampaign(files).Level}
	for _, config := range []replay.Config{today, {ArtFiles: project.EmbeddedFiles{FS: files}}} {
		config.Recording, config.Game, config.Seekable = recorded, &stage.Game{}, true
		player := testkit.Must(replay.New(config))
		for _, tick := range []uint64{650, 10, 600, 200, 700, 300, 0} {
			testkit.Check(player.Seek(t.Context(), tick))
			assertEqual(t, fmt.Sprint("checksum at tick ", tick), player.Run().Checksum(), checksums[tick])
		}
		testkit.Check(replay.SelfTest(t.Context(), config, replay.SelfTestOptions{}))
	}
	files["world/two.json"].Data = bytes.Replace(files["world/two.json"].Data, []byte("[3, 1"), []byte("[4, 1"), 1)
	changed := replay.Config{Recording: recorded, Game: &stage.Game{}, Level: loadCampaign(files).Level}
	assertEqual(t, "has the level changed", changed.HasLevelChanged(), true)
}

func TestRecordingThatStartsAtAnyTickNeedsNoFiles(t *testing.T) {
	setup := loadCampaign(createCampaign())
	whole, _ := recordWalk(testkit.Must(sim.New(setup)), 300)
	requestTick := whole.LevelFiles[1].Tick
	for _, firstTick := range []uint64{0, requestTick - 1, requestTick, requestTick + 1} {
		run := testkit.Must(sim.New(setup))
		recordWalk(run, firstTick)
		recorded, _ := recordWalk(run, 450)
		verdict := testkit.Must(replay.Verify(t.Context(), replay.Config{Recording: recorded, Game: &stage.Game{}}))
		assertEqual(t, "faults", verdict.ListFaults(), []string(nil))
		lacksStatue := strings.Contains(verdict.MissingArt, "statue.glb")
		assertEqual(t, "reports missing art", lacksStatue, firstTick <= requestTick)
	}
}

func TestClipsHaveTheAssetsOfLaterLevels(t *testing.T) {
	files := createCampaign()
	recorded, _ := recordWalk(testkit.Must(sim.New(loadCampaign(files))), 300)
	for _, artFiles := range []level.Files{project.EmbeddedFiles{FS: files}, nil} {
		player := testkit.Must(replay.AsRecorded(recorded, artFiles))
		testkit.Check(player.Seek(t.Context(), 200))
		statue := player.Run().Scene().Object(5)
		assertEqual(t, "has the mesh", player.Run().Level().Assets().Mesh(statue.Mesh) != nil, true)
		assertEqual(t, "reports missing art", player.DescribeMissingArt() != "", artFiles == nil)
	}
}

func TestSavedStatesCrossLevelsOnSeveralGoroutines(t *testing.T) {
	setup := loadCampaign(createCampaign())
	_, checksums := recordWalk(testkit.Must(sim.New(loadCampaign(createCampaign()))), 450)
	source, saved := testkit.Must(sim.New(setup)), new(sim.SavedState)
	recordWalk(source, 200)
	source.SaveState(saved)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			run := testkit.Must(sim.New(setup))
			for range 2 {
				run.LoadState(saved)
				if _, actual := recordWalk(run, 450); actual[450] != checksums[450] {
					t.Errorf("checksum = %x, expected %x", actual[450], checksums[450])
				}
			}
		})
	}
	group.Wait()
}

func TestReloadStaysOnTheLevelAndRestartReturnsToTheFirst(t *testing.T) {
	files := createCampaign()
	recorded, _ := recordWalk(testkit.Must(sim.New(loadCampaign(files))), 300)
	store, path := newNamedStore(t)
	player := testkit.Must(replay.New(replay.Config{Recording: recorded, Game: &stage.Game{}, Seekable: true}))
	s := testkit.Must(New(Config{Replay: player, RecordingStore: store}))
	testkit.Check(s.SkipTo(t.Context(), 200))
	testkit.Check(s.TakeOver())
	assertEqual(t, "level of a restart", s.config.Setup.Level.Path(), "")
	files["world/two.json"] = formatCorridor("true", "")
	testkit.Check(s.Reload(loadCampaign(files).Level))
	testkit.Check(s.Step(t.Context(), 5))
	assertEqual(t, "level after the reload", s.live.Level().Path(), "world/two.json")
	assertEqual(t, "object count", len(s.live.Level().Objects), 4)
	testkit.Check(s.Restart())
	assertEqual(t, "level after the restart", s.live.Level().Path(), "")
	testkit.Check(s.Close())
	recorded = testkit.Must(recording.Parse(path, testkit.Must(os.ReadFile(path))))
	verdict := testkit.Must(replay.Verify(t.Context(), replay.Config{Recording: recorded, Game: &stage.Game{}}))
	assertEqual(t, "ticks and faults", []any{recorded.Ticks, verdict.ListFaults()}, []any{uint64(205), []string(nil)})
}
