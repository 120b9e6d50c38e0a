package cli

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/inputfile"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// ticksPerChecksumLine keeps the text form short, while a diff still shows roughly where two runs diverge.
const ticksPerChecksumLine = 10 * sim.TicksPerSecond

// jsonArray encodes a sequence as it is iterated, so that a long one is never held in memory.
type jsonArray iter.Seq[any]

func newJSONArray[T any](items iter.Seq[T], convert func(T) any) jsonArray {
	return func(yield func(any) bool) {
		for item := range items {
			if !yield(convert(item)) {
				return
			}
		}
	}
}

// MarshalJSONTo implements json.MarshalerTo.
func (a jsonArray) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for item := range a {
		if err := json.MarshalEncode(encoder, item); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndArray)
}

// contentInfo identifies unpacked content, so that it does not depend on the compressor's version.
type contentInfo struct {
	Bytes  int    `json:"bytes"`
	SHA256 string `json:"sha256"`
}

func describeContent(packed recording.Packed) (contentInfo, error) {
	content, err := packed.Unpack()
	return contentInfo{len(content), fmt.Sprintf("%x", sha256.Sum256(content))}, err
}

func (c contentInfo) String() string {
	return fmt.Sprintf("%d bytes, SHA-256 %.16s", c.Bytes, c.SHA256)
}

// partInfo describes a level, or the edits of a tick.
type partInfo struct {
	Tick uint64 `json:"tick"`
	Name string `json:"name,omitempty"`
	contentInfo
	Dependencies *contentInfo `json:"dependencies,omitzero"`
}

type journalInfo struct {
	Levels     []partInfo `json:"levels"`
	LevelFiles []partInfo `json:"levelFiles"`
	Edits      []partInfo `json:"edits"`
}

func describePart(part recording.LevelPart) (partInfo, error) {
	content, err := describeContent(part.Data)
	info := partInfo{Tick: part.Tick, Name: part.Name, contentInfo: content}
	if err == nil && len(part.Dependencies) > 0 {
		content, err = describeContent(part.Dependencies)
		info.Dependencies = &content
	}
	return info, err
}

func describeJournal(r *recording.Recording) (journal journalInfo, err error) {
	addPart := func(list *[]partInfo, part recording.LevelPart) {
		if err == nil {
			var info partInfo
			info, err = describePart(part)
			*list = append(*list, info)
		}
	}
	for _, part := range r.Levels {
		addPart(&journal.Levels, part)
	}
	for _, part := range r.LevelFiles {
		addPart(&journal.LevelFiles, part)
	}
	for _, part := range r.Edits {
		addPart(&journal.Edits, recording.LevelPart{Part: part})
	}
	return journal, err
}

// toInputsFileLine returns line in the form that an inputs file has.
func toInputsFileLine(line inputfile.Line) any {
	return struct {
		Tick   uint64 `json:"tick"`
		Player int    `json:"player"`
		input.State
	}{line.Tick, line.Player, line.Input}
}

func iterateChecksums(r *recording.Recording) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for tick := r.FirstTick; ; tick++ {
			checksum, isRecorded := r.ChecksumAt(tick)
			if !isRecorded || !yield(checksum) {
				return
			}
		}
	}
}

func writeInfoJSON(out io.Writer, path string, r *recording.Recording) error {
	journal, err := describeJournal(r)
	if err != nil {
		return err
	}
	type markInfo struct {
		Tick uint64 `json:"tick"`
		Note string `json:"note,omitempty"`
	}
	type eventInfo struct {
		Tick    uint64 `json:"tick"`
		Name    string `json:"name"`
		Subject string `json:"subject,omitempty"`
	}
	type variableInfo struct {
		Tick  uint64      `json:"tick"`
		Name  string      `json:"name"`
		Value scene.Value `json:"value"`
	}
	info := struct {
		Path          string `json:"path"`
		FormatVersion int    `json:"formatVersion"`
		recording.Header
		FirstTick    uint64            `json:"firstTick"`
		Ticks        uint64            `json:"ticks"`
		Cut          bool              `json:"cut"`
		Failure      recording.Failure `json:"failure,omitzero"`
		Marks        []markInfo        `json:"marks"`
		Expectations []string          `json:"expectations"`
		journalInfo
		SnapshotTicks jsonArray `json:"snapshotTicks"`
		ClipTicks     jsonArray `json:"clipTicks"`
		Inputs        jsonArray `json:"inputs"`
		Events        jsonArray `json:"events"`
		Variables     jsonArray `json:"variables"`
		Checksums     jsonArray `json:"checksums"`
	}{
		Path: path, FormatVersion: r.FormatVersion, Header: r.Header, FirstTick: r.FirstTick, Ticks: r.Ticks,
		Cut: r.Cut, Failure: r.Failure, journalInfo: journal,
		SnapshotTicks: newJSONArray(slices.Values(r.Snapshots), func(part recording.Part) any { return part.Tick }),
		ClipTicks:     newJSONArray(slices.Values(r.Clips), func(part recording.Part) any { return part.Tick }),
		Inputs:        newJSONArray(r.Inputs.All(), toInputsFileLine),
		Events: newJSONArray(r.Events.All(), func(event recording.Event) any {
			return eventInfo{event.Tick, event.Name, event.Subject}
		}),
		Variables: newJSONArray(r.Variables.All(), func(change recording.VariableChange) any {
			return variableInfo(change)
		}),
		Checksums: newJSONArray(iterateChecksums(r), func(checksum uint32) any {
			return fmt.Sprintf("%08x", checksum)
		}),
	}
	for _, tick := range r.Marks {
		info.Marks = append(info.Marks, markInfo{tick, r.MarkNotes[tick]})
	}
	for _, expectation := range r.Expectations {
		info.Expectations = append(info.Expectations, expectation.String())
	}
	return json.MarshalEncode(jsontext.NewEncoder(out, jsontext.AllowInvalidUTF8(true)), &info)
}

// writeInfoText writes one fact on each line. It omits the build, snapshots and clips, which change in every update.
func writeInfoText(out io.Writer, r *recording.Recording) error {
	journal, err := describeJournal(r)
	if err != nil {
		return err
	}
	writeInfoLine(out, "format %d", r.FormatVersion)
	writeInfoLine(out, "game %s", r.Game)
	writeInfoLine(out, "rules version %d", r.RulesVersion)
	writeInfoLine(out, "seed %d", r.Seed)
	writeInfoLine(out, "commit %q", r.Commit)
	writeInfoLine(out, "level path %q", r.LevelPath)
	writeInfoLine(out, "ticks %d to %d", r.FirstTick, r.Ticks)
	if r.Cut {
		writeInfoLine(out, "cut short")
	}
	if r.Failure.Kind != "" {
		writeInfoLine(out, "%s %q", r.Failure.Kind, r.Failure.Message)
	}
	for _, expectation := range r.Expectations {
		writeInfoLine(out, "expects %s", expectation.String())
	}
	for _, tick := range r.Marks {
		writeInfoLine(out, "mark %d %q", tick, r.MarkNotes[tick])
	}
	writePartLines(out, "level", journal.Levels)
	writePartLines(out, "level file", journal.LevelFiles)
	writePartLines(out, "edits", journal.Edits)
	for event := range r.Events.All() {
		writeInfoLine(out, "event %d %v", event.Tick, event.Event)
	}
	for change := range r.Variables.All() {
		writeInfoLine(out, "variable %d %s = %v", change.Tick, change.Name, change.Value)
	}
	for line := range r.Inputs.All() {
		encoded, err := json.Marshal(toInputsFileLine(line))
		if err != nil {
			return err
		}
		writeInfoLine(out, "input %s", encoded)
	}
	writeChecksumLines(out, r)
	return nil
}

func writePartLines(out io.Writer, label string, parts []partInfo) {
	for _, part := range parts {
		prefix := fmt.Sprint(label, " ", part.Tick)
		if part.Name != "" {
			prefix += fmt.Sprintf(" %q", part.Name)
		}
		writeInfoLine(out, "%s: %v", prefix, part.contentInfo)
		if part.Dependencies != nil {
			writeInfoLine(out, "%s dependencies: %v", prefix, part.Dependencies)
		}
	}
}

func writeChecksumLines(out io.Writer, r *recording.Recording) {
	firstTick := r.FirstTick
	for checksums := range slices.Chunk(slices.Collect(iterateChecksums(r)), ticksPerChecksumLine) {
		var encoded []byte
		for _, checksum := range checksums {
			encoded = binary.LittleEndian.AppendUint32(encoded, checksum)
		}
		lastTick := firstTick + uint64(len(checksums)) - 1
		writeInfoLine(out, "scene %d to %d: %.8x", firstTick, lastTick, sha256.Sum256(encoded))
		firstTick = lastTick + 1
	}
}
