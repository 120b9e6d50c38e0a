// Package sourceoptions holds the options that select what a Core plays and records.
package sourceoptions

// Demo is the source name of a program's own level.
const Demo = "demo"

// Options mirrors the public core.SourceOptions, which documents each field and converts to this type.
type Options struct {
	Source     string
	InputsFile string
	Seed       *uint64
	Level      string
	AsRecorded bool
	RecordFile string
	Overwrite  bool
	NoRecord   bool
	Reload     bool
	Paused     bool
	LastTick   uint64
}
