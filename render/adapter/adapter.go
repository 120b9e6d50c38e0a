// Package adapter is the Go form of the contract in include/sequa_adapter.h,
// whose comments say what each part means.
package adapter

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
)

// Adapter draws a scene. All its calls come from one OS thread.
type Adapter interface {
	Capabilities() Capabilities
	Start(Config) error
	Apply(scene.Batch) error
	// Render returns ErrClosed once the user has closed the window.
	Render(Frame) error
	Poll() Input
	// Read returns a buffer of the last frame, valid until the next call.
	Read(Buffer) (Image, error)
	// Close releases everything, whether or not Start was called or succeeded.
	Close() error
}

// AssetLoader is an Adapter that draws meshes. It receives the whole scene, with hidden objects, variables, the HUD
// and orthographic cameras. Any other adapter receives the scene as scene.PrimitiveView converts it.
type AssetLoader interface {
	Adapter
	// LoadAsset is called once for each asset, after Start and before the first batch or mesh that refers to it.
	// A mesh object whose asset was never loaded is drawn as its bounding box.
	LoadAsset(asset.Asset) error
}

// Factory makes an adapter from its options, a JSON object or "".
type Factory func(options string) (Adapter, error)

// ErrClosed says that the user closed the window.
var ErrClosed = errors.New("the window was closed")

// Buffer is one of the images of a frame.
type Buffer uint32

// The buffers, in the order of protocol.BufferNames.
const (
	Color Buffer = iota
	Depth
	Semantic
	Instance
)

func (b Buffer) String() string {
	if b > Instance {
		return fmt.Sprintf("buffer %d", uint32(b))
	}
	return protocol.BufferNames[b]
}

// PixelBytes returns the size of one of the buffer's pixels.
func (b Buffer) PixelBytes() int { return protocol.PixelBytes(int(b)) }

// ParseBuffer returns the buffer with that name.
func ParseBuffer(name string) (Buffer, error) {
	index := slices.Index(protocol.BufferNames, name)
	if index < 0 {
		return 0, fmt.Errorf("%.40q is not one of %s", name, strings.Join(protocol.BufferNames, ", "))
	}
	return Buffer(index), nil
}

// Buffers is a set of buffers.
type Buffers uint32

// SetOf returns the set of those buffers.
func SetOf(buffers ...Buffer) (set Buffers) {
	for _, buffer := range buffers {
		set |= 1 << buffer
	}
	return set
}

// Has reports whether buffer is in the set.
func (s Buffers) Has(buffer Buffer) bool { return buffer <= Instance && s&(1<<buffer) != 0 }

// Names returns the names of the set's buffers.
func (s Buffers) Names() []string {
	names := []string{}
	for buffer := Color; buffer <= Instance; buffer++ {
		if s.Has(buffer) {
			names = append(names, buffer.String())
		}
	}
	return names
}

// Image is a buffer's pixels, little-endian, with the top row first.
type Image struct {
	Buffer        Buffer
	Width, Height int
	Data          []byte
}

// RGBA returns a color image as one of package image, sharing its memory.
func (i Image) RGBA() *image.RGBA {
	return &image.RGBA{Pix: i.Data, Stride: 4 * i.Width, Rect: image.Rect(0, 0, i.Width, i.Height)}
}

// Capabilities is what an adapter can do.
type Capabilities struct {
	EngineName, EngineVersion       string
	Buffers                         Buffers
	Windowed, Headless, PlayerInput bool
	// Stateful means that an image depends on earlier ticks, so a capture must pass the adapter every tick.
	Stateful bool
}

// Config is what an adapter starts with.
type Config struct {
	Width, Height         int
	Headless, KeepFootage bool
	// Events, unless nil, may be given the window's events during any call, beginning with a FocusEvent in Start. The
	// host then maps them to players, and uses only the Pointer of Poll. Otherwise Poll controls player 0.
	Events EventHandler
}

// Frame describes one frame to draw.
type Frame struct {
	Tick uint64
	// Buffers hints at what will be read.
	Buffers        Buffers
	Overlay        Image
	OverlayVersion uint32
	// Badges are other participants' cursors, shown like the overlay and in no buffer. The C contract has none.
	Badges []Badge
	Window Window
	// Skip only advances a stateful adapter to Tick; no buffer will be read.
	Skip bool
	// Golden marks a frame that is drawn for comparison with a golden image.
	Golden bool
}

// Badge is a small image and the position of its top left corner. An image's pixels never change.
type Badge struct {
	X, Y int
	Image
}

// Same reports whether two badges have the same position and share their pixel memory.
func (b Badge) Same(c Badge) bool { return b.X == c.X && b.Y == c.Y && &b.Data[0] == &c.Data[0] }

// Pointer is the mouse position in an image of Width by Height pixels.
type Pointer struct {
	X, Y, Width, Height float32
	// Camera is set if the image is drawn with a camera other than the renderer's.
	Camera scene.Camera
}

// Inside reports whether the mouse is over the image.
func (p Pointer) Inside() bool { return p.X >= 0 && p.Y >= 0 && p.X < p.Width && p.Y < p.Height }

// Input is the state of the user's controls.
type Input struct {
	input.Input
	Commands     Command
	LookX, LookY float32
	Pointer      Pointer
}

// Command is a bit set of user commands for the renderer, as opposed to the game's input.
type Command uint32

// The commands.
const (
	ToggleOverlay Command = 1 << iota
	ToggleFreeCamera
	OpenRecordings
	TogglePause
	Step
	StepBack
	Slower
	Faster
	SeekBack
	SeekForward
	PreviousMark
	NextMark
	Restart
	TakeOver
)

// Start starts an adapter, or returns an error if its capabilities do not support config.Headless.
func Start(a Adapter, config Config) error {
	switch capabilities := a.Capabilities(); {
	case config.Headless && !capabilities.Headless:
		return fmt.Errorf("%s cannot run headless", capabilities.EngineName)
	case !config.Headless && !capabilities.Windowed:
		return fmt.Errorf("%s cannot open a window; use --headless", capabilities.EngineName)
	}
	return a.Start(config)
}
