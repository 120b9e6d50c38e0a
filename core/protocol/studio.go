package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/adapters"
)

// Studio's requests. It shares TypeStop with the render channel.
const (
	TypeRenderStart     = "render/start"
	TypeRenderStatus    = "render/status"
	TypeSessionStatus   = "session/status"
	TypeSessionPause    = "session/pause"
	TypeSessionResume   = "session/resume"
	TypeSessionRestart  = "session/restart"
	TypeSessionStep     = "session/step"
	TypeSessionInput    = "session/input"
	TypeSessionSeek     = "session/seek"
	TypeSessionSpeed    = "session/speed"
	TypeSessionTakeOver = "session/takeover"
	TypeSessionMark     = "session/mark"
	TypeSessionNote     = "session/note"
	TypeSceneGet        = "scene/get"
	TypeSceneApply      = "scene/apply"
	TypeViewerURL       = "viewer/url"
	TypeCoreStop        = "core/stop"
)

// StudioRequests lists every request type.
var StudioRequests = []string{
	TypeSessionStatus, TypeSessionPause, TypeSessionResume, TypeSessionRestart, TypeSessionStep, TypeSessionInput,
	TypeSessionSeek, TypeSessionSpeed, TypeSessionTakeOver, TypeSessionMark, TypeSessionNote, TypeTransport,
	TypeSceneGet, TypeSceneApply, TypeRenderStart, TypeStop, TypeRenderStatus, TypeViewerURL, TypeCoreStop,
}

// The states of the renderer and of the session.
const (
	StateStopped    = "stopped"
	StateStarting   = "starting"
	StateRunning    = "running"
	StateRestarting = "restarting"
	StatePaused     = "paused"
)

// RenderState is the result of the render requests.
type RenderState struct {
	State        string        `json:"state"`
	Adapter      string        `json:"adapter,omitempty"`
	PID          int           `json:"pid,omitzero"`
	Restarts     int           `json:"restarts"`
	Capabilities *Capabilities `json:"capabilities,omitzero"`
	Frames       *int          `json:"frames,omitzero"`
	LatencyUsP95 *float64      `json:"latencyUsP95,omitzero"`
	Error        string        `json:"error,omitempty"`
}

// SessionState is the result of the session requests.
type SessionState struct {
	State        string                 `json:"state"`
	Tick         Hex                    `json:"tick"`
	WorldVersion Hex                    `json:"worldVersion"`
	Checksum     Hex                    `json:"checksum"`
	Input        input.State            `json:"input"`
	Variables    map[string]scene.Value `json:"variables,omitempty"`
}

// RenderStart is the payload of render/start.
type RenderStart struct {
	Adapter        string         `json:"adapter"`
	Width          *int           `json:"width,omitzero"`
	Height         *int           `json:"height,omitzero"`
	Headless       bool           `json:"headless"`
	AdapterOptions jsontext.Value `json:"adapterOptions,omitzero"`
}

// Check validates the payload for Message.Decode. It fills in the size, and
// unwraps options that were given as JSON in a string.
func (r *RenderStart) Check() error {
	if r.Width == nil {
		r.Width = new(DefaultWidth)
	}
	if r.Height == nil {
		r.Height = new(DefaultHeight)
	}
	var text string
	if json.Unmarshal(r.AdapterOptions, &text) == nil { // a string, or null
		r.AdapterOptions = jsontext.Value(text)
	}
	return errors.Join(adapters.CheckName(r.Adapter), CheckSide("width", *r.Width), CheckSide("height", *r.Height),
		adapters.CheckOptions(string(r.AdapterOptions)))
}

// MaxStepTicks is the most that one session/step runs.
const MaxStepTicks = 10_000_000

// Step is the payload of session/step. Set Ticks to its default of 1 before decoding.
type Step struct {
	Ticks int `json:"ticks"`
}

// Check validates the payload for Message.Decode.
func (s *Step) Check() error {
	if s.Ticks < 1 || s.Ticks > MaxStepTicks {
		return fmt.Errorf("ticks %d is not between 1 and %d", s.Ticks, MaxStepTicks)
	}
	return nil
}

// Scene is the result of scene/get.
type Scene struct {
	WorldVersion Hex      `json:"worldVersion"`
	Tick         Hex      `json:"tick"`
	Commands     Commands `json:"commands"`
}

// ViewerURL is the result of viewer/url.
type ViewerURL struct {
	URL string `json:"url"`
}

// Edit is the payload of scene/apply.
type Edit struct {
	Commands *Commands `json:"commands"`
}

// Check validates the payload for Message.Decode.
func (e *Edit) Check() error { return requireFields("commands", e.Commands != nil) }
