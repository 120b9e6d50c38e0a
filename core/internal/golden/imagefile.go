package golden

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"

	"github.com/sequa-engine/sequa/internal/pngfile"
)

// maxImageSide bounds the memory that a corrupt header can request.
const maxImageSide = 8192

// lfsPointerPrefix starts the stub that a checkout without Git LFS has instead of a file.
const lfsPointerPrefix = "version https://git-lfs"

var errLFSPointer = errors.New("it is a Git LFS pointer; fetch the file with `git lfs pull`")

func checkImageSize(width, height int) error {
	if min(width, height) < 1 || max(width, height) > maxImageSide {
		return fmt.Errorf("the image is %dx%d, and a side must be from 1 to %d", width, height, maxImageSide)
	}
	return nil
}

func checkImage(source *image.RGBA) error {
	if source == nil {
		return errors.New("the frame has no image")
	}
	return checkImageSize(source.Rect.Dx(), source.Rect.Dy())
}

// encodeImage returns a PNG file, or nil for a nil source.
func encodeImage(source *image.RGBA) []byte {
	if source == nil {
		return nil
	}
	var file bytes.Buffer
	_ = pngfile.Encode(&file, source) // writes to a bytes.Buffer cannot fail
	return file.Bytes()
}

func readImageFile(path string) (*image.RGBA, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the golden image: %w", err)
	}
	defer file.Close()
	decoded, err := decodeImage(bufio.NewReaderSize(file, 64<<10))
	if err != nil {
		return nil, fmt.Errorf("cannot read the golden image %s: %w", path, err)
	}
	return decoded, nil
}

func decodeImage(reader *bufio.Reader) (*image.RGBA, error) {
	if prefix, _ := reader.Peek(len(lfsPointerPrefix)); string(prefix) == lfsPointerPrefix {
		return nil, errLFSPointer
	}
	var header bytes.Buffer
	config, err := png.DecodeConfig(io.TeeReader(io.LimitReader(reader, 1<<20), &header))
	if err == nil {
		err = checkImageSize(config.Width, config.Height)
	}
	var decoded image.Image
	if err == nil {
		decoded, err = png.Decode(io.MultiReader(&header, reader))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; replace it with --update", err)
	}
	converted, isRGBA := decoded.(*image.RGBA)
	if !isRGBA { // an optimizer may have given it a palette
		converted = image.NewRGBA(decoded.Bounds())
		draw.Draw(converted, converted.Rect, decoded, image.Point{}, draw.Src)
	}
	return converted, nil
}
