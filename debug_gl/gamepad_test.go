package debuggl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
)

// virtualJoystick is a gamepad once it has a mapping. It is absent while its GUID is empty.
type virtualJoystick struct {
	guid, name, mapping string
	state               glfw.GamepadState
}

func (j *virtualJoystick) Present() bool          { return j.guid != "" }
func (j *virtualJoystick) IsGamepad() bool        { return j.mapping != "" }
func (j *virtualJoystick) GetGUID() string        { return j.guid }
func (j *virtualJoystick) GetName() string        { return j.name }
func (j *virtualJoystick) GetGamepadName() string { return strings.Split(j.mapping, ",")[1] }

func (j *virtualJoystick) GetGamepadState() *glfw.GamepadState {
	if j.mapping == "" {
		return nil
	}
	return &j.state
}

// The first record is a motion sensor with the IDs and the name of the gamepad that follows it.
const kernelDevices = `I: Bus=0005 Vendor=045e Product=0b13 Version=0517
N: Name="Xbox Wireless Controller"
B: ABS=3f

I: Bus=0005 Vendor=045e Product=0b13 Version=0517
N: Name="Xbox Wireless Controller"
H: Handlers=kbd event20 js0
B: KEY=7fff000000000000 0 8000000000 0 0
B: ABS=30627

I: Bus=0003 Vendor=28de Product=1205 Version=0111
N: Name="Steam Deck"
B: KEY=f00000000 0 0 0 7fdb000400000006 0 0 0 0
B: ABS=3f001b

I: Bus=0003 Vendor=054c Product=0ce6 Version=8111
N: Name="Sony, DualSense"
B: KEY=7fdb000000000000 0 0 0 0
B: ABS=3003f

I: Bus=0003 Vendor=044f Product=b10a Version=0111
N: Name="Flight Stick"
B: KEY=ffff00000000 0 0 0 0
B: ABS=30063
`

const (
	xboxGUID = "050000005e040000130b000017050000"
	xboxName = "Xbox Wireless Controller"
)

func newVirtualReader(t *testing.T) (*gamepadReader, *[glfw.JoystickLast + 1]virtualJoystick) {
	t.Setenv(mappingVariable, "")
	t.Setenv(mappingFileVariable, "")
	var devices [glfw.JoystickLast + 1]virtualJoystick
	reader := &gamepadReader{readKernelDevices: func() string { return kernelDevices }}
	reader.addMapping = func(mapping string) bool {
		for slot := range devices {
			if devices[slot].Present() && strings.HasPrefix(mapping, devices[slot].guid+",") {
				devices[slot].mapping = mapping
			}
		}
		return true
	}
	for slot := range devices {
		reader.joysticks[slot] = &devices[slot]
	}
	return reader, &devices
}

func TestUnlistedGamepadWorksAndCanBeReconnectedWithItsStickDeflected(t *testing.T) {
	reader, devices := newVirtualReader(t)
	mapper := testkit.Must(inputmap.New(inputmap.Options{}))
	mapper.SetFocus(true)
	gamepad := virtualJoystick{guid: xboxGUID, name: xboxName}
	axes := &gamepad.state.Axes
	axes[glfw.AxisLeftY], axes[glfw.AxisLeftTrigger], axes[glfw.AxisRightTrigger] = -1, -1, -1
	gamepad.state.Buttons[glfw.ButtonA], gamepad.state.Buttons[glfw.ButtonDpadLeft] = glfw.Press, glfw.Press
	for _, slot := range []int{0, -1, 5} {
		clear(devices[:])
		var expected adapter.Input
		if slot >= 0 {
			devices[slot] = gamepad
			expected = adapter.Input{Buttons: input.Jump, MoveX: -input.MaxAxis, MoveY: input.MaxAxis}
		}
		reader.reportStates(mapper)
		if actual := mapper.Poll(time.Time{}); actual != expected {
			t.Errorf("input with the gamepad in slot %d = %+v, expected %+v", slot, actual, expected)
		}
	}
}

func TestKernelLayoutGivesEachControlItsIndex(t *testing.T) {
	for _, test := range []struct{ guid, name, expected string }{
		{xboxGUID, xboxName, "a:b0 b:b1 x:b3 y:b4 leftshoulder:b6 back:b10 start:b11 rightstick:b14 " +
			"leftx:a0 lefty:a1 rightx:a2 righty:a3 righttrigger:a4 lefttrigger:a5 dpup:h0.1 dpleft:h0.8"},
		{"03000000de2800000512000011010000", "Steam Deck", "a:b3 b:b4 x:b5 y:b6 lefttrigger:b9 start:b12 " +
			"dpup:b16 dpright:b19 leftx:a0 rightx:a2 righty:a3"},
		{"030000004c050000e60c000011810000", "Sony, DualSense", "a:b0 b:b1 x:b3 y:b2 leftshoulder:b4 " +
			"lefttrigger:a2 rightx:a3 righty:a4 righttrigger:a5 dpdown:h0.4"},
	} {
		fields := strings.Split(deriveKernelMapping(kernelDevices, test.guid, test.name), ",")
		for binding := range strings.FieldsSeq(test.expected) {
			if fields[0] != test.guid || !slices.Contains(fields[2:], binding) {
				t.Errorf("mapping of %s = %q, expected its GUID and %s", test.name, fields, binding)
			}
		}
	}
}

func TestSDLVariablesOverrideOtherMappings(t *testing.T) {
	const checksummed, otherVersion = "0500ABCD5E040000130B000017050000", "050000005e040000130b000009050000"
	for _, test := range []struct{ variable, file, expectedName string }{
		{"", "", "Built-in"},
		{checksummed + ",Variable,a:b1,platform:Linux,", "", "Variable"},
		{"", "# comment\r\n" + xboxGUID + ",File,a:b1,\r\n" + otherVersion + ",Old,a:b1,\r\n", "File"},
		{xboxGUID + ",Variable,a:b1", xboxGUID + ",File,a:b1", "Variable"},
		{otherVersion + ",Old,a:b1", "", "Old"},
		{xboxGUID + ",Mac,a:b1,platform:Mac OS X,\nabc,malformed,\n" + xboxGUID, "", "Built-in"},
		{xboxGUID + "," + strings.Repeat("n", 300) + ",a:b1", "", strings.Repeat("n", 127)},
	} {
		reader, devices := newVirtualReader(t)
		path := filepath.Join(t.TempDir(), "gamecontrollerdb.txt")
		testkit.Check(os.WriteFile(path, []byte(test.file), 0o600))
		t.Setenv(mappingVariable, test.variable)
		t.Setenv(mappingFileVariable, path)
		devices[2] = virtualJoystick{guid: xboxGUID, name: xboxName, mapping: xboxGUID + ",Built-in,a:b0"}
		if names, err := reader.listNames(); !slices.Equal(names, []string{test.expectedName}) {
			t.Errorf("names for %+v = %q (error %v), expected %q", test, names, err, test.expectedName)
		}
	}
}

func TestGamepadListNamesDevicesWithAndWithoutMappings(t *testing.T) {
	reader, devices := newVirtualReader(t)
	devices[0] = virtualJoystick{guid: "030000004f0400000ab1000011010000", name: "Flight Stick"}
	if _, err := reader.listNames(); err == nil || !strings.Contains(err.Error(), `"Flight Stick"`) {
		t.Errorf("error = %v, expected it to name the flight stick", err)
	}
	devices[1] = virtualJoystick{guid: xboxGUID, name: xboxName}
	if names, err := reader.listNames(); !slices.Equal(names, []string{xboxName}) {
		t.Errorf("names = %q (error %v), expected %q", names, err, xboxName)
	}
}
