// Package viewer is the user interface of any adapter's window: the overlay, notices, the free camera and the
// playback controls.
package viewer

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/statedir"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
)

const noticeDuration = 4 * time.Second

// GetParticipantName returns the default name beside this user's cursor. It is never the system's user name, because
// it is sent to every remote viewer.
func GetParticipantName() string { return os.Getenv("SEQUA_NAME") }

// Config holds a viewer's dependencies.
type Config struct {
	// AdapterOptions are read for the controls.
	AdapterOptions string
	// Game is that of the Core's welcome, or nil.
	Game *protocol.Game
	// Send sends a transport request. It is nil where the session cannot be controlled.
	Send func(requestType string, payload any)
	// Watching means that there is no player to move, so moving or looking frees the camera.
	Watching bool
	// OpenDirectory shows a directory in the file manager.
	OpenDirectory func(path string) error
}

// Viewer is not safe for concurrent use.
type Viewer struct {
	Config
	mapper       *inputmap.Mapper
	optionsErr   error
	hasEvents    bool // the adapter reports events, rather than mapping its own devices
	lookX, lookY inputmap.LookAxis
	game         protocol.Game
	window       adapter.Window
	prompt       notePrompt

	playback       *Playback
	heldInputs     input.Players
	lastInputTime  time.Time
	lastActiveTime time.Time
	lastDirection  adapter.Command

	gameCamera      scene.Camera
	freeCamera      *freeCamera
	isCameraChanged bool
	batch           scene.Batch

	isDetailed bool
	rates      string
	notice     string
	noticeEnd  time.Time
	panel      Panel
}

// New returns a viewer whose first notice names the key that shows the controls.
func New(config Config, now time.Time) *Viewer {
	v := &Viewer{Config: config, gameCamera: scene.DefaultCamera(), playback: NewPlayback(config.Send)}
	v.mapper, v.optionsErr = newMapper(config.AdapterOptions)
	if err := v.setGame(config.Game); err != nil {
		v.optionsErr = err
	}
	v.updateMode()
	v.showNotice(now, "%s shows the controls", v.findKey("overlay"))
	return v
}

func (v *Viewer) showNotice(now time.Time, format string, args ...any) {
	v.notice, v.noticeEnd = fmt.Sprintf(format, args...), now.Add(noticeDuration)
}

// HandleMessage processes a message from the Core that is not a delta.
func (v *Viewer) HandleMessage(message protocol.Message, now time.Time) {
	switch message.Type {
	case protocol.TypeTransport:
		var next protocol.Transport
		if message.Decode(&next) != nil {
			return
		}
		if next.Notices != v.playback.Transport.Notices && next.Notice != "" {
			v.showNotice(now, "%s", next.Notice)
		}
		v.playback.Transport = next
		_ = v.setGame(next.Game) // a later level need not have every action that the user has bound
		v.updateMode()
	case protocol.TypeError:
		var protocolError protocol.Error
		if message.Decode(&protocolError) == nil {
			v.showNotice(now, "%s", protocolError.Message)
			v.SaveNote() // a mark that failed needs no note
		}
	}
}

// SetRates sets the statistics of the last second.
func (v *Viewer) SetRates(frames int, latencyUs float64) {
	v.rates = fmt.Sprintf("%d fps   latency %.1f ms", frames, latencyUs/1000)
}

// FollowCamera sets the game's camera, after a delta has been applied.
func (v *Viewer) FollowCamera(camera scene.Camera) {
	v.gameCamera, v.isCameraChanged = camera, v.isCameraChanged || v.freeCamera != nil
}

// Camera returns the camera that the user looks through.
func (v *Viewer) Camera() scene.Camera {
	if v.freeCamera != nil {
		return v.freeCamera.Camera
	}
	return v.gameCamera
}

// TakeCameraChange returns what the adapter must apply before the next frame, if anything.
func (v *Viewer) TakeCameraChange() scene.Batch {
	v.batch = v.batch[:0]
	if v.isCameraChanged {
		v.batch.SetCamera(new(v.Camera()))
		v.isCameraChanged = false
	}
	return v.batch
}

// IsIdle reports whether the session is paused with no recent input, so that input can be polled less often.
func (v *Viewer) IsIdle(now time.Time) bool {
	return v.playback.IsPaused() && now.Sub(v.lastActiveTime) > 2*time.Second
}

// HandleInput processes the user's input, and returns the part that is for the game.
func (v *Viewer) HandleInput(polled adapter.Input, now time.Time) input.Players {
	polled, players := v.pollPlayers(polled, now)
	if polled.Held(input.Mark) || polled.Commands&adapter.Restart != 0 {
		v.SaveNote() // while its mark is still the latest
	}
	seconds := float32(min(now.Sub(v.lastInputTime), 100*time.Millisecond).Seconds())
	if polled.Held(input.Mark) && v.playback.IsReplay() {
		v.showNotice(now, "a replay cannot be marked; %s takes it over", v.findKey("takeOver"))
	}
	v.lastInputTime, v.heldInputs = now, players
	if polled != (adapter.Input{Pointer: polled.Pointer}) || v.prompt.isOpen {
		v.lastActiveTime = now
	}
	commands := polled.Commands | v.convertDirectionToCommand(polled.Input)
	if commands&adapter.ToggleOverlay != 0 {
		v.isDetailed = !v.isDetailed
	}
	isMoving := polled.MoveX != 0 || polled.MoveY != 0 || polled.LookX != 0 || polled.LookY != 0
	shouldFreeCamera := v.Watching && v.freeCamera == nil && isMoving
	if commands&adapter.ToggleFreeCamera != 0 || shouldFreeCamera {
		v.toggleFreeCamera()
	}
	if commands&adapter.OpenRecordings != 0 {
		v.openRecordings(now)
	}
	v.playback.Execute(commands)
	v.updateMode()
	if v.freeCamera != nil {
		v.isCameraChanged = v.freeCamera.applyInput(polled, seconds) || v.isCameraChanged
	}
	return players
}

func (v *Viewer) toggleFreeCamera() {
	v.isCameraChanged = true
	if v.freeCamera == nil {
		v.freeCamera = newFreeCamera(v.gameCamera)
	} else {
		v.freeCamera = nil
	}
}

// convertDirectionToCommand maps movement to playback in a replay, so that a gamepad needs no more buttons.
func (v *Viewer) convertDirectionToCommand(state input.State) (command adapter.Command) {
	const half = input.MaxAxis / 2
	switch {
	case state.MoveX > half:
		command = adapter.Step
	case state.MoveX < -half:
		command = adapter.StepBack
	case state.MoveY > half:
		command = adapter.Faster
	case state.MoveY < -half:
		command = adapter.Slower
	}
	wasNeutral := v.lastDirection == 0
	v.lastDirection = command
	if !wasNeutral || v.freeCamera != nil || !v.playback.IsReplay() {
		return 0
	}
	return command
}

func (v *Viewer) openRecordings(now time.Time) {
	directory, err := statedir.GetRecordingsDirectory()
	if file := v.playback.Transport.Recording; filepath.IsAbs(file) {
		directory, err = filepath.Dir(file), nil
	}
	// The path comes from the Core, and opening anything but a directory could execute it.
	info, statErr := os.Stat(directory)
	if err == nil && (statErr != nil || !info.IsDir()) {
		v.showNotice(now, "there are no recordings yet in %s", directory)
		return
	}
	if err == nil {
		err = v.OpenDirectory(directory)
	}
	if err != nil {
		v.showNotice(now, "recordings are in %s, which cannot be opened: %v", directory, err)
		return
	}
	v.showNotice(now, "opening %s", directory)
}
