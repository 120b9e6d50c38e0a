package replay

import (
	"context"
	"errors"
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// Span is the ticks from First to Last.
type Span struct{ First, Last uint64 }

// clipGame is the game on which clips are played, as edits. Its levels have assets and no objects.
type clipGame struct {
	// placeholders holds, for each level, the collider mesh of each object whose art is missing.
	placeholders map[clipLevel]map[scene.ID]asset.Hash `sim:"-"`
	journal      *recording.Journal                    `sim:"-"`
}

// clipLevel identifies a recorded level by the level that holds its assets, and by its path.
type clipLevel struct {
	assets *level.Level
	path   string
}

func (*clipGame) Name() string           { return "as recorded" }
func (*clipGame) Start(*sim.World) error { return nil }

func (g *clipGame) Step(w *sim.World) {
	if len(g.placeholders) == 0 {
		return
	}
	for id, placeholder := range g.placeholders[clipLevel{w.Level(), g.journal.FindLevelPath(w.Tick())}] {
		object, exists := w.Get(id)
		if exists && object.Primitive == scene.Mesh && w.Level().Assets().Mesh(object.Mesh) == nil {
			object.Mesh = placeholder
			w.SetVisual(id, object.Visual)
		}
	}
}

// clipReader turns a recording's clips into entries. It holds one clip unpacked at a time.
type clipReader struct {
	recording *recording.Recording
	player    *Player
	clipIndex int
	frames    []recording.ClipFrame
}

// AsRecorded returns a player of the scene deltas kept before each mark. It needs no game, so it shows them as they
// were, whatever has changed since. artFiles, which may be nil, is where it looks for the meshes.
func AsRecorded(r *recording.Recording, artFiles level.Files) (*Player, error) {
	spans, err := listClipSpans(r)
	if err != nil {
		return nil, err
	}
	journalOnly := &recording.Recording{
		Game: r.Game, Marks: r.Marks, MarkNotes: r.MarkNotes, Ticks: r.Ticks, Inputs: r.Inputs, Levels: r.Levels,
		LevelFiles: r.LevelFiles,
	}
	game := &clipGame{placeholders: map[clipLevel]map[scene.ID]asset.Hash{}, journal: &r.Journal}
	p := &Player{
		Config: Config{Recording: journalOnly, Game: game, ArtFiles: artFiles, Seekable: true},
		levels: map[int]*level.Level{}, nextSnapshotTick: recording.SnapshotInterval(0), clipSpans: spans,
	}
	for index := range r.Levels {
		p.levels[index] = p.loadAssetsOnly(index, game)
	}
	p.readEntry = (&clipReader{recording: r, player: p, clipIndex: -1}).readEntry
	if err := p.rewind(); err != nil {
		return nil, err
	}
	return p, p.Seek(context.Background(), 0)
}

// loadAssetsOnly returns an empty level with the assets of Recording.Levels[index], and of the levels linked to it.
func (p *Player) loadAssetsOnly(index int, game *clipGame) *level.Level {
	result, paths := level.Empty(), []string{""}
	for _, linked := range p.Recording.ListLinkedLevels(index) {
		paths = append(paths, linked.Path)
	}
	if len(paths) == 1 && len(p.Recording.Levels[index].Dependencies) == 0 {
		return result
	}
	first, firstErr := p.loadLevel(index)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		restored, err := first, firstErr
		if err == nil {
			restored, err = first.Open(path)
		}
		if err != nil { // the clips do not depend on the level, so its meshes are shown as boxes
			p.missingArt = append(p.missingArt, "the whole level ("+err.Error()+")")
			continue
		}
		for _, loaded := range restored.Assets().All() {
			result.Assets().Add(loaded)
		}
		if len(restored.MissingArt()) > 0 {
			p.addMissingArt(restored)
			game.placeholders[clipLevel{result, path}] = indexMeshesByID(restored)
		}
	}
	return result
}

func indexMeshesByID(restored *level.Level) map[scene.ID]asset.Hash {
	meshesByID := map[scene.ID]asset.Hash{}
	for index := range restored.Objects {
		if object := &restored.Objects[index]; object.Primitive == scene.Mesh {
			meshesByID[object.ID] = object.Mesh
		}
	}
	return meshesByID
}

func listClipSpans(r *recording.Recording) (spans []Span, err error) {
	for index, clip := range r.Clips {
		frames, err := r.ClipFrames(index)
		if err != nil {
			return nil, err
		}
		if len(frames) == 0 {
			continue
		}
		if len(spans) == 0 || spans[len(spans)-1].Last+1 != clip.Tick {
			spans = append(spans, Span{First: clip.Tick})
		}
		spans[len(spans)-1].Last = clip.Tick + uint64(len(frames)) - 1
	}
	if len(spans) == 0 {
		return nil, errors.New("the recording has no mark, so it keeps no scene to show as it was")
	}
	return spans, nil
}

func (c *clipReader) readEntry(tick uint64) (entry sim.Entry, err error) {
	r := c.recording
	entry.Inputs = r.Inputs.HeldAt(tick)
	index, _ := recording.FindLatest(r.Clips, tick)
	if index < 0 {
		return entry, nil
	}
	if index != c.clipIndex {
		frames, err := r.ClipFrames(index)
		if err != nil {
			return entry, err
		}
		c.clipIndex, c.frames = index, frames
	}
	if offset := tick - r.Clips[index].Tick; offset < uint64(len(c.frames)) {
		entry.Edits = c.frames[offset].Commands
		if c.frames[offset].IsKeyframe {
			levelIndex, _ := recording.FindLatest(r.Levels, tick)
			entry.Level = c.player.levels[levelIndex]
		}
	}
	return entry, nil
}

// Simulates reports whether the player runs the game, as opposed to showing clips.
func (p *Player) Simulates() bool { return p.clipSpans == nil }

// Last returns the last tick that can be shown.
func (p *Player) Last() uint64 { return p.SpanAt(p.Recording.Ticks).Last }

// SpanAt returns the span of playable ticks that contains tick, or else the next span, or else the last.
func (p *Player) SpanAt(tick uint64) Span {
	span := Span{p.Recording.FirstTick, p.Recording.Ticks}
	for _, span = range p.clipSpans {
		if tick <= span.Last {
			break
		}
	}
	return span
}

func (p *Player) clampTick(tick uint64) uint64 {
	span := p.SpanAt(tick)
	return max(span.First, min(tick, span.Last))
}
