package debuggl

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// SDL's environment variables: mappings, one on each line, and the path of a file of them. Steam sets the first.
const (
	mappingVariable     = "SDL_GAMECONTROLLERCONFIG"
	mappingFileVariable = "SDL_GAMECONTROLLERCONFIG_FILE"
)

// A GUID has 32 hexadecimal digits, in groups of 4: bus, checksum of the name, vendor, 0, product, 0, version, driver.
const guidLength = 32

// findUserMapping returns the mapping for guid from SDL's variables, or "". GLFW compares whole GUIDs, so the
// result has guid itself. As in SDL, the checksum is ignored, and the version if no mapping has it.
func findUserMapping(guid string) string {
	file, _ := os.ReadFile(os.Getenv(mappingFileVariable)) // as in SDL, an unreadable file has no mappings
	var exact, otherVersion string
	for line := range strings.Lines(string(file) + "\n" + os.Getenv(mappingVariable)) {
		fields := strings.SplitN(strings.TrimSpace(line), ",", 3)
		if len(fields) < 3 || len(fields[0]) != guidLength || len(guid) != guidLength {
			continue
		}
		candidate := strings.ToLower(fields[0])
		_, platform, hasPlatform := strings.Cut(strings.ToLower(fields[2]), "platform:")
		if hasPlatform && !strings.HasPrefix(platform, runtime.GOOS) ||
			candidate[:4] != guid[:4] || candidate[8:24] != guid[8:24] || candidate[28:] != guid[28:] {
			continue
		}
		if mapping := formatMapping(guid, fields[1], fields[2]); candidate[24:28] == guid[24:28] {
			exact = mapping
		} else {
			otherVersion = mapping
		}
	}
	return cmp.Or(exact, otherVersion)
}

// formatMapping returns a line that GLFW can parse. Its binding turns a malformed GUID or name into a panic.
func formatMapping(guid, name, bindings string) string {
	const maxNameBytes = 127
	name = strings.NewReplacer(",", " ", "\r", " ", "\n", " ", "\x00", " ").Replace(name)
	name = strings.ToValidUTF8(name[:min(len(name), maxNameBytes)], "")
	return guid + "," + name + "," + strings.NewReplacer("\r", "", "\x00", "").Replace(bindings)
}

// The codes of linux/input-event-codes.h.
const (
	firstButtonCode = 0x100 // BTN_MISC
	southCode       = 0x130
	northCode       = 0x133 // also BTN_X
	westCode        = 0x134 // also BTN_Y

	absX, absY, absZ, absRX, absRY, absRZ = 0, 1, 2, 3, 4, 5
	absGas, absBrake                      = 9, 10
	firstHatCode                          = 0x10
)

var standardButtonCodes = map[string]int{
	"a": southCode, "b": 0x131, "x": northCode, "y": westCode, "leftshoulder": 0x136, "rightshoulder": 0x137,
	"lefttrigger": 0x138, "righttrigger": 0x139, "back": 0x13a, "start": 0x13b, "guide": 0x13c,
	"leftstick": 0x13d, "rightstick": 0x13e, "dpup": 0x220, "dpdown": 0x221, "dpleft": 0x222, "dpright": 0x223,
}

// kernelDevice is one record of /proc/bus/input/devices.
type kernelDevice struct {
	name                          string
	bus, vendor, product, version uint16
	keys, axes                    big.Int // a bit for each code
}

func parseKernelDevice(record string) *kernelDevice {
	device := &kernelDevice{}
	for line := range strings.SplitSeq(record, "\n") {
		switch key, value, _ := strings.Cut(line, "="); key {
		case "I: Bus":
			_, _ = fmt.Sscanf(value, "%x Vendor=%x Product=%x Version=%x", // a field that is absent stays 0
				&device.bus, &device.vendor, &device.product, &device.version)
		case "N: Name":
			device.name = strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`)
		case "B: KEY":
			parseBitmap(&device.keys, value)
		case "B: ABS":
			parseBitmap(&device.axes, value)
		}
	}
	return device
}

// parseBitmap reads machine words in hexadecimal, the most significant first.
func parseBitmap(bitmap *big.Int, text string) {
	for field := range strings.FieldsSeq(text) {
		word, _ := strconv.ParseUint(field, 16, bits.UintSize) // the kernel writes only valid words
		bitmap.Lsh(bitmap, bits.UintSize).Or(bitmap, new(big.Int).SetUint64(word))
	}
}

// matchesGUID is true of any GUID for a device that lacks an ID, since GLFW then derives the GUID from the name.
func (d *kernelDevice) matchesGUID(guid string) bool {
	swap := bits.ReverseBytes16
	return d.vendor == 0 || d.product == 0 || d.version == 0 ||
		guid == fmt.Sprintf("%04x0000%04x0000%04x0000%04x0000",
			swap(d.bus), swap(d.vendor), swap(d.product), swap(d.version))
}

// deriveKernelMapping returns the mapping of a gamepad that follows the kernel's standard layout, or "". devices
// is the contents of /proc/bus/input/devices.
func deriveKernelMapping(devices, guid, name string) string {
	for record := range strings.SplitSeq(devices, "\n\n") {
		device := parseKernelDevice(record)
		if device.name != name || !device.matchesGUID(guid) || device.keys.Bit(southCode) == 0 {
			continue
		}
		bindings, text := device.listBindings(), ""
		for _, control := range slices.Sorted(maps.Keys(bindings)) {
			text += control + ":" + bindings[control] + ","
		}
		return formatMapping(guid, name, text)
	}
	return ""
}

// countBits returns how many of the codes from first up to end are set.
func countBits(bitmap *big.Int, first, end int) (count int) {
	for code := first; code < end; code++ {
		count += int(bitmap.Bit(code))
	}
	return count
}

// listBindings returns the input of each control. GLFW numbers a device's buttons and axes in order of code.
func (d *kernelDevice) listBindings() map[string]string {
	const sony, nintendo = 0x054c, 0x057e
	buttonCodes := maps.Clone(standardButtonCodes)
	if d.vendor == sony || d.vendor == nintendo { // their drivers report by position, and others by Xbox label
		buttonCodes["x"], buttonCodes["y"] = westCode, northCode
	}
	bindings := map[string]string{}
	for control, code := range buttonCodes {
		if d.keys.Bit(code) == 1 {
			bindings[control] = fmt.Sprint("b", countBits(&d.keys, firstButtonCode, code))
		}
	}
	axisCodes := map[string]int{
		"leftx": absX, "lefty": absY, "rightx": absZ, "righty": absRZ, "lefttrigger": absBrake, "righttrigger": absGas,
	}
	if d.axes.Bit(absRX) == 1 {
		maps.Copy(axisCodes, map[string]int{"rightx": absRX, "righty": absRY})
		if d.axes.Bit(absBrake) == 0 {
			maps.Copy(axisCodes, map[string]int{"lefttrigger": absZ, "righttrigger": absRZ})
		}
	}
	for control, code := range axisCodes {
		if d.axes.Bit(code) == 1 {
			bindings[control] = fmt.Sprint("a", countBits(&d.axes, 0, code))
		}
	}
	if d.axes.Bit(firstHatCode) == 1 && bindings["dpup"] == "" {
		maps.Copy(bindings, map[string]string{"dpup": "h0.1", "dpright": "h0.2", "dpdown": "h0.4", "dpleft": "h0.8"})
	}
	return bindings
}
