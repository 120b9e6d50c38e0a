package adapters

import (
	"encoding/json/jsontext"
	"fmt"
	"regexp"
)

// The default and maximum image size, in pixels.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
	MaxImageSide  = 8192
)

// Launch holds the parameters of a renderer process.
type Launch struct {
	Adapter            string
	AdapterOptions     string
	Width, Height, FPS int
	Headless           bool
	// Lockstep makes the renderer draw only the requested ticks, and write their Buffer to Output if that is set.
	Lockstep       bool
	Output, Buffer string
	// Interpolate makes it draw between ticks.
	Interpolate bool
	// KeepFootage is set on a restart, which must not replace an existing video.
	KeepFootage bool
	// Program is the renderer's executable. If it is empty, sequa-render is searched for.
	Program string
	// ExtraArguments are appended to the renderer's command line.
	ExtraArguments []string
	// InheritsStdout passes the renderer's stdout through, instead of discarding it.
	InheritsStdout bool
}

var namePattern = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]{0,63}$`)

// CheckName returns an error unless name is a plain name, which cannot traverse directories.
func CheckName(name string) error {
	if !namePattern.MatchString(name) {
		return fmt.Errorf("adapter %.80q is not a name such as \"debug\"; a path is not accepted", name)
	}
	return nil
}

// CheckOptions returns an error unless options is empty or a JSON object that fits on a command line.
func CheckOptions(options string) error {
	const maxBytes = 30_000
	value := jsontext.Value(options)
	switch {
	case len(options) > maxBytes:
		return fmt.Errorf("adapter options may take at most %d bytes, not %d", maxBytes, len(options))
	case options != "" && (value.Kind() != '{' || !value.IsValid()):
		return fmt.Errorf(`adapter options must be a JSON object such as {"unlit": true}, not %.80s`, options)
	}
	return nil
}
