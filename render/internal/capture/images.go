package capture

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/internal/pngfile"
	"github.com/sequa-engine/sequa/render/adapter"
)

// imageSink writes each frame as an image.
type imageSink struct{ target output.Target }

func (s imageSink) Write(image adapter.Image, tick uint64) error {
	if err := os.MkdirAll(filepath.Dir(s.target.Path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(s.target.FormatFramePath(tick), func(file io.Writer) error {
		if s.target.Format == output.NPY {
			return writeNPY(file, image)
		}
		return pngfile.Encode(file, convertToColor(image, nil).RGBA())
	})
}

func (imageSink) Close() error { return nil }

// writeNPY writes version 1.0 of NumPy's format, with the buffer's own values.
func writeNPY(file io.Writer, image adapter.Image) error {
	shape := fmt.Sprintf("%d, %d", image.Height, image.Width)
	if image.Buffer == adapter.Color {
		shape += ", 4"
	}
	element := [...]string{
		adapter.Color: "|u1", adapter.Depth: "<f4", adapter.Semantic: "<i4", adapter.Instance: "<u8",
	}[image.Buffer]
	const magic, headerBytes = "\x93NUMPY\x01\x00", 128
	description := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", element, shape)
	length := headerBytes - len(magic) - 2
	header := binary.LittleEndian.AppendUint16([]byte(magic), uint16(length))
	header = append(header, description+strings.Repeat(" ", length-len(description)-1)+"\n"...)
	if _, err := file.Write(header); err != nil {
		return err
	}
	_, err := file.Write(image.Data)
	return err
}
