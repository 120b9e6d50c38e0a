package protocol

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/adapters"
)

// The messages of the render channel. Those from TypeDraw on need FeatureLockstep.
const (
	TypeDelta  = "scene/delta"
	TypeStop   = "render/stop"
	TypeReady  = "render/ready"
	TypeFrames = "render/frames"
	TypeFailed = "render/failed"
	TypeClosed = "render/closed"
	TypeInput  = "render/input"

	TypeDraw     = "render/draw"
	TypeDrawn    = "render/drawn"
	TypeFinish   = "render/finish"
	TypeFinished = "render/finished"
)

// The exit codes of a renderer.
const (
	ExitFailure      = 1
	ExitBadArguments = 2
	ExitLeaseExpired = 3
	ExitWindowClosed = 4
)

// The default size of an image, and the limit on each side.
const (
	DefaultWidth  = adapters.DefaultWidth
	DefaultHeight = adapters.DefaultHeight
	MaxImageSide  = adapters.MaxImageSide
)

// CheckSide returns an error unless pixels is a valid image width or height.
func CheckSide(name string, pixels int) error {
	if pixels < 1 || pixels > MaxImageSide {
		return fmt.Errorf("%s %d is not between 1 and %d", name, pixels, MaxImageSide)
	}
	return nil
}

// BufferNames lists the buffers that an adapter can have.
var BufferNames = []string{"color", "depth", "semantic", "instance"}

// Capabilities describes an adapter.
type Capabilities struct {
	EngineName    string   `json:"engineName"`
	EngineVersion string   `json:"engineVersion"`
	Buffers       []string `json:"buffers"`
	Windowed      bool     `json:"windowed"`
	Headless      bool     `json:"headless"`
	PlayerInput   bool     `json:"playerInput"`
	// Stateful means that an image depends on earlier ticks, so lockstep must pass the adapter every tick.
	Stateful bool `json:"stateful,omitzero"`
}

// Ready is the payload of render/ready.
type Ready struct {
	Capabilities *Capabilities `json:"capabilities"`
	Width        int           `json:"width"`
	Height       int           `json:"height"`
}

// Check validates the payload for Message.Decode.
func (r *Ready) Check() error {
	if err := requireFields("capabilities", r.Capabilities != nil); err != nil {
		return err
	}
	if r.Width < 1 || r.Height < 1 {
		return fmt.Errorf("width and height are required and must be positive, not %d and %d", r.Width, r.Height)
	}
	return nil
}

// Frames is the payload of render/frames. Frames counts from the launch; the rest covers the last second.
type Frames struct {
	Frames           int     `json:"frames"`
	LastWorldVersion Hex     `json:"lastWorldVersion"`
	CPUMsMedian      float64 `json:"cpuMsMedian"`
	CPUMsP95         float64 `json:"cpuMsP95"`
	LatencyUsMedian  float64 `json:"latencyUsMedian"`
	LatencyUsP95     float64 `json:"latencyUsP95"`
	ApplyUsMedian    float64 `json:"applyUsMedian"`
	ApplyUsP95       float64 `json:"applyUsP95"`
}

// Draw is the payload of render/draw, which asks for exactly one frame of the
// scene as the deltas before it left it.
type Draw struct {
	Tick Hex `json:"tick"`
	// Buffers are sent back, a binary frame each, ahead of render/drawn.
	Buffers []string `json:"buffers,omitempty"`
	// Input is to be shown on the image.
	Input *input.State `json:"input,omitzero"`
	// OtherInputs is that of players 1 and up, and Scheme names the actions. Both go with Input.
	OtherInputs []input.State `json:"otherInputs,omitempty"`
	Scheme      input.Scheme  `json:"scheme,omitzero"`
	// Skip only advances a stateful adapter to the tick: no buffer is read, and nothing is written to the output.
	Skip bool `json:"skip,omitzero"`
	// Golden marks a frame that is drawn for comparison with a golden image.
	Golden bool `json:"golden,omitzero"`
}

// Drawn is the payload of render/drawn.
type Drawn struct {
	Tick Hex `json:"tick"`
}
