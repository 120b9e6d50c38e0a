// Package output parses the path of a capture's output.
package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

// Format is a file's extension, or Null.
type Format string

// The formats.
const (
	Null Format = "null"
	MP4  Format = ".mp4"
	WebM Format = ".webm"
	GIF  Format = ".gif"
	PNG  Format = ".png"
	NPY  Format = ".npy"
)

// IsVideo reports whether one file holds many frames.
func (f Format) IsVideo() bool { return f == MP4 || f == WebM || f == GIF }

// IsYUV reports whether the format stores YUV with subsampled color, which is then what its encoder reads.
func (f Format) IsYUV() bool { return f == MP4 || f == WebM }

// ComputeStoredSize returns the size of a frame in the file. Formats with subsampled color are padded to even sides.
func (f Format) ComputeStoredSize(width, height int) (storedWidth, storedHeight int) {
	if f.IsYUV() {
		return width + width%2, height + height%2
	}
	return width, height
}

// Target is the destination of frames.
type Target struct {
	Path   string
	Format Format
	// IsSequence means that each frame is written to its own numbered file.
	IsSequence bool
}

// IsSingleImage reports whether only the last frame is kept.
func (t Target) IsSingleImage() bool { return (t.Format == PNG || t.Format == NPY) && !t.IsSequence }

// placeholderPattern matches the frame number in a file name: %d, %5d or %05d.
var placeholderPattern = regexp.MustCompile(`%(0[1-9]|[1-9])?d`)

// Parse returns the target for a path.
func Parse(path string) (Target, error) {
	if path == string(Null) {
		return Target{Format: Null}, nil
	}
	target := Target{Path: path, Format: Format(strings.ToLower(filepath.Ext(path)))}
	switch {
	case target.Format == PNG || target.Format == NPY:
		target.IsSequence = placeholderPattern.MatchString(filepath.Base(path))
	case !target.Format.IsVideo():
		return Target{}, fmt.Errorf("%q must end in .mp4, .webm, .gif, .png or .npy, or be null", path)
	}
	return target, nil
}

// FormatFramePath returns the path of the file for a tick's frame.
func (t Target) FormatFramePath(tick uint64) string {
	if !t.IsSequence {
		return t.Path
	}
	directory, name := filepath.Split(t.Path)
	return directory + placeholderPattern.ReplaceAllStringFunc(name, func(verb string) string {
		return fmt.Sprintf("%0"+strings.TrimLeft(verb, "%0"), tick)
	})
}

// ListFrameFiles returns the existing files of a sequence: those that FormatFramePath gives for some tick.
func (t Target) ListFrameFiles() ([]string, error) {
	directory, name := filepath.Split(t.Path)
	entries, err := os.ReadDir(filepath.Clean(directory))
	if !t.IsSequence || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	literals := placeholderPattern.Split(name, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	namePattern, compileErr := regexp.Compile("^" + strings.Join(literals, `(\d+)`) + "$")
	if compileErr != nil {
		return nil, fmt.Errorf("%q is not valid UTF-8", name)
	}
	var paths []string
	for _, entry := range entries {
		match := namePattern.FindStringSubmatch(entry.Name())
		if match == nil || entry.IsDir() {
			continue
		}
		tick, _ := strconv.ParseUint(match[1], 10, 64)
		if path := directory + entry.Name(); path == t.FormatFramePath(tick) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// CheckDirectory returns an error if the target is a directory or its directory is missing. It changes nothing.
// The directory of a sequence may be missing, since it is created with the first frame.
func (t Target) CheckDirectory() error {
	if t.Format == Null {
		return nil
	}
	info, err := os.Stat(filepath.Dir(t.Path))
	willBeCreated := t.IsSequence && errors.Is(err, fs.ErrNotExist)
	if (err != nil || !info.IsDir()) && !willBeCreated {
		return fmt.Errorf("cannot write %s: there is no directory %s", t.Path, filepath.Dir(t.Path))
	}
	info, err = os.Stat(t.Path)
	if err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a directory", t.Path)
	}
	return nil
}

// AddNumberSuffix returns path for number 1, and name-N.ext for each higher number N.
func AddNumberSuffix(path string, number int) string {
	if number == 1 {
		return path
	}
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), number, extension)
}

// GetFFmpegInstallCommand returns the command that installs ffmpeg on this system.
func GetFFmpegInstallCommand() string {
	if runtime.GOOS == "windows" {
		return "winget install ffmpeg"
	}
	return "apt install ffmpeg"
}
