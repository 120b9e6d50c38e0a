package asset

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format

	"github.com/zeebo/xxh3"
)

// MaxTextureSide is the limit on a texture's width and height, in pixels.
const MaxTextureSide = 8192

const textureTag = "TEXT"

// Texture is a PNG or JPEG image in sRGB. It stays compressed until a renderer needs its pixels.
type Texture struct {
	hash          Hash
	file          []byte
	width, height int
}

// NewTexture validates the header of a PNG or JPEG file and takes ownership of its bytes.
func NewTexture(file []byte) (*Texture, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the texture is not a valid PNG or JPEG image: %w", err)
	case format != "png" && format != "jpeg":
		return nil, fmt.Errorf("texture format %q is neither PNG nor JPEG", format)
	case min(config.Width, config.Height) < 1 || max(config.Width, config.Height) > MaxTextureSide:
		return nil, fmt.Errorf("texture size %dx%d is not between 1 and %d on each side",
			config.Width, config.Height, MaxTextureSide)
	}
	return &Texture{hash: xxh3.Hash128(file).Bytes(), file: file, width: config.Width, height: config.Height}, nil
}

func decodeTexture(file []byte) (Asset, error) {
	texture, err := NewTexture(bytes.Clone(file))
	if err != nil {
		return nil, err
	}
	return texture, nil
}

// Hash implements Asset.
func (t *Texture) Hash() Hash { return t.hash }

// AppendEncoding implements Asset.
func (t *Texture) AppendEncoding(out []byte) []byte {
	return append(append(out, textureTag...), t.file...)
}

// Size returns the texture's width and height in pixels.
func (t *Texture) Size() (width, height int) { return t.width, t.height }

// DecodeImage decompresses the texture: sRGB with straight alpha, top row first, rows packed.
func (t *Texture) DecodeImage() (*image.NRGBA, error) {
	decoded, _, err := image.Decode(bytes.NewReader(t.file))
	if err != nil {
		return nil, fmt.Errorf("cannot decode texture %v (%dx%d): %w", t.hash, t.width, t.height, err)
	}
	bounds := decoded.Bounds()
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		return decoded, nil
	case *image.YCbCr, *image.RGBA, *image.Gray: // these are opaque, and draw has fast paths only to RGBA
		opaque := image.NewRGBA(bounds)
		draw.Draw(opaque, bounds, decoded, bounds.Min, draw.Src)
		return (*image.NRGBA)(opaque), nil
	}
	converted := image.NewNRGBA(bounds)
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			converted.Set(x, y, decoded.At(x, y)) // unlike draw, this keeps the color of a transparent pixel
		}
	}
	return converted, nil
}
