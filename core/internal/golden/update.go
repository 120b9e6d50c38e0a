package golden

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/sequa-engine/sequa/internal/atomicfile"
)

// Update holds the encoded files of one tick that are out of date.
type Update struct {
	Tick                 uint64
	imageFile, sceneFile []byte // nil if the stored file stays
}

// HasImage reports whether the update replaces or adds an image.
func (u Update) HasImage() bool { return u.imageFile != nil }

// PrepareUpdate encodes the files of a frame that are out of date, and writes nothing. An image that matches stays,
// so that the rounding of another driver does not appear in version control.
func (d Directory) PrepareUpdate(frame Frame) (Update, error) {
	update := Update{Tick: frame.Tick}
	if err := checkImage(frame.Image); err != nil {
		return update, fmt.Errorf("cannot write %s: %w", d.getPath(frame.Tick, imageExtension), err)
	}
	if d.compare(frame).fault != "" {
		update.imageFile = encodeImage(frame.Image)
	}
	changes, err := d.findSceneChanges(frame)
	if err == nil && len(changes) == 0 {
		return update, nil
	}
	if update.sceneFile, err = encodeScene(frame.Scene); err != nil {
		return update, fmt.Errorf("cannot write %s: %w", d.getPath(frame.Tick, sceneExtension), err)
	}
	return update, nil
}

// ConfirmUpdate returns an error unless redrawn, the same tick drawn again, would match the image of update.
func (d Directory) ConfirmUpdate(update Update, redrawn Frame) error {
	first, err := decodeImage(bufio.NewReader(bytes.NewReader(update.imageFile)))
	if err != nil {
		return err
	}
	if first.Rect.Size() != redrawn.Image.Rect.Size() {
		return fmt.Errorf("tick %d was drawn at %v and then at %v", update.Tick, first.Rect.Max, redrawn.Image.Rect.Max)
	}
	tolerance := channelTolerance
	if d.IsExact {
		tolerance = 0
	}
	if _, count := findChangedPixels(first, redrawn.Image, tolerance); count > 0 {
		return fmt.Errorf("tick %d gave two different images (%s), so a golden image would not match again; "+
			"look for a clock or an unseeded random generator in the adapter", update.Tick, formatPixelCount(count))
	}
	return nil
}

// ApplyUpdate writes the files of update, creating the directory if necessary.
func (d Directory) ApplyUpdate(update Update) error {
	if err := d.create(); err != nil {
		return err
	}
	// The image goes first: if the command is killed in between, the old scene only makes the comparison stricter.
	if err := writeUnlessNil(d.getPath(update.Tick, imageExtension), update.imageFile); err != nil {
		return err
	}
	return writeUnlessNil(d.getPath(update.Tick, sceneExtension), update.sceneFile)
}

func (d Directory) create() error {
	if err := os.MkdirAll(d.Path, 0o777); err != nil {
		return fmt.Errorf("cannot create the directory of golden images: %w", err)
	}
	return nil
}

func writeUnlessNil(path string, contents []byte) error {
	if contents == nil {
		return nil
	}
	return atomicfile.Write(path, func(out io.Writer) error {
		_, err := out.Write(contents)
		return err
	})
}
