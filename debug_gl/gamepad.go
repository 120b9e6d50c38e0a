package debuggl

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sequa-engine/sequa/render/adapter"
)

// joystick is the part of glfw.Joystick that gamepadReader uses.
type joystick interface {
	Present() bool
	IsGamepad() bool
	GetGUID() string
	GetName() string
	GetGamepadName() string
	GetGamepadState() *glfw.GamepadState
}

// gamepadReader reads gamepads, and supplies the mappings that GLFW's own table lacks.
type gamepadReader struct {
	joysticks         [glfw.JoystickLast + 1]joystick
	addMapping        func(mapping string) bool
	readKernelDevices func() string
	// examinedGUIDs has, by slot, the GUID of the device for which a mapping was last searched.
	examinedGUIDs [glfw.JoystickLast + 1]string
	lastEvents    [glfw.JoystickLast + 1]adapter.Event
}

func newGamepadReader() *gamepadReader {
	reader := &gamepadReader{addMapping: glfw.UpdateGamepadMappings}
	reader.readKernelDevices = func() string {
		contents, _ := os.ReadFile("/proc/bus/input/devices") // only Linux has it
		return string(contents)
	}
	for slot := range reader.joysticks {
		reader.joysticks[slot] = glfw.Joystick(slot)
	}
	return reader
}

// updateMapping searches a mapping for a newly connected device, and reports whether the slot has a device. The
// user's mapping overrides GLFW's, which overrides the kernel's standard layout.
func (r *gamepadReader) updateMapping(slot int) (isPresent bool) {
	device := r.joysticks[slot]
	if !device.Present() {
		r.examinedGUIDs[slot] = ""
		return false
	}
	if guid := device.GetGUID(); guid != r.examinedGUIDs[slot] {
		r.examinedGUIDs[slot] = guid
		if mapping := findUserMapping(guid); mapping != "" {
			r.addMapping(mapping)
		}
		if !device.IsGamepad() {
			r.addMapping(deriveKernelMapping(r.readKernelDevices(), guid, device.GetName()))
		}
	}
	return true
}

// reportStates reports each gamepad that was connected, changed or disconnected since the last call.
func (r *gamepadReader) reportStates(events adapter.EventHandler) {
	for slot, device := range r.joysticks {
		var state *glfw.GamepadState // nil for a device that has no mapping
		if r.updateMapping(slot) {
			state = device.GetGamepadState()
		}
		event := adapter.Event{Kind: adapter.PadRemovedEvent, ID: int32(slot)}
		if state != nil {
			event.Kind, event.Pad = adapter.PadEvent, convertPadState(state)
		}
		if event != r.lastEvents[slot] && (state != nil || r.lastEvents[slot].Kind == adapter.PadEvent) {
			r.lastEvents[slot] = event
			events.HandleEvent(event)
		}
	}
}

func convertPadState(state *glfw.GamepadState) (pad adapter.Pad) {
	for button, action := range state.Buttons { // in the order of adapter.PadButton
		if action == glfw.Press {
			pad.Buttons |= 1 << button
		}
	}
	axes := state.Axes
	pad.Left = adapter.Stick{X: axes[glfw.AxisLeftX], Y: -axes[glfw.AxisLeftY]}
	pad.Right = adapter.Stick{X: axes[glfw.AxisRightX], Y: -axes[glfw.AxisRightY]}
	pad.LeftTrigger, pad.RightTrigger = (axes[glfw.AxisLeftTrigger]+1)/2, (axes[glfw.AxisRightTrigger]+1)/2
	return pad
}

// listNames returns the names of the usable gamepads. If there are only devices without a mapping, it fails.
func (r *gamepadReader) listNames() (names []string, err error) {
	var unmapped []string
	for slot, device := range r.joysticks {
		switch {
		case !r.updateMapping(slot):
		case device.IsGamepad():
			names = append(names, device.GetGamepadName())
		default:
			unmapped = append(unmapped, fmt.Sprintf("%q (GUID %s)", device.GetName(), device.GetGUID()))
		}
	}
	if len(names) == 0 && len(unmapped) > 0 {
		return nil, fmt.Errorf("there is no mapping for %s; put one in %s",
			strings.Join(unmapped, ", "), mappingVariable)
	}
	return names, nil
}

// ListGamepads returns the names of the connected gamepads. Like a window, it needs a display.
func ListGamepads() ([]string, error) {
	hidden, err := openHiddenWindow()
	if err != nil {
		return nil, errors.New("they are read through a display, and there is none")
	}
	defer hidden.close()
	return newGamepadReader().listNames()
}
