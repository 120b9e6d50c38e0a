package godot

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/internal/process"
)

const (
	versionRequirement = "the godot adapter needs Godot 4.6 or a later 4.x"
	minMinorVersion    = 6
	versionTimeout     = 10 * time.Second
)

// versionPattern matches a line such as 4.6.3.stable.mono.double.official in a process.Tail.
var versionPattern = regexp.MustCompile(`(?:^|; )4\.(\d+)(\.[^;]*)`)

// installation holds the paths of a usable Godot and of SEQUA's addon.
type installation struct{ executable, addonDirectory string }

// findInstallation takes the directory of the program or library that holds this adapter.
func findInstallation(programDirectory string) (found installation, err error) {
	if errUnsupportedPlatform != nil {
		return found, errUnsupportedPlatform
	}
	found.executable, err = findExecutable(programDirectory)
	if err != nil {
		return found, err
	}
	found.addonDirectory, err = findAddon(programDirectory)
	return found, err
}

// findExecutable returns the Godot that SEQUA_GODOT names, or else the first candidate of a supported version.
func findExecutable(programDirectory string) (string, error) {
	candidates := []string{"godot", "godot4", filepath.Join(programDirectory, "..", "godot", "godot")}
	override := os.Getenv("SEQUA_GODOT")
	if override != "" {
		candidates = []string{override}
	}
	var rejections []string
	for _, candidate := range candidates {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		err = validateVersion(path)
		if err == nil {
			return filepath.Abs(path)
		}
		rejections = append(rejections, err.Error())
	}
	switch {
	case len(rejections) > 0:
		return "", fmt.Errorf("%s, and %s; name another in SEQUA_GODOT",
			versionRequirement, strings.Join(rejections, ", and "))
	case override != "":
		return "", fmt.Errorf("%s, and SEQUA_GODOT names %s, which cannot be run", versionRequirement, override)
	}
	return "", fmt.Errorf("%s. SEQUA_GODOT is not set, PATH has no godot or godot4, and there is no %s, "+
		"which scripts/get-godot makes", versionRequirement, candidates[2])
}

func validateVersion(executable string) error {
	var output process.Tail
	command := exec.Command(executable, "--version")
	command.Stdout, command.Stderr = &output, &output
	child, err := process.Start(command, process.KillOnParentExit)
	if err != nil {
		return fmt.Errorf("%s cannot be run: %w", executable, err)
	}
	_ = child.Stop(versionTimeout) // Godot 3 exits with 255 here
	match, minorVersion := versionPattern.FindStringSubmatch(output.String()), 0
	if match != nil {
		minorVersion, _ = strconv.Atoi(match[1])
	}
	switch {
	case minorVersion < minMinorVersion:
		return fmt.Errorf("%s gives its version as %.80q", executable, output.String())
	case strings.Contains(match[2]+".", ".double."):
		return fmt.Errorf("%s is a double-precision build (4.%s%s), which the extension does not support",
			executable, match[1], match[2])
	}
	return nil
}

func findAddon(programDirectory string) (string, error) {
	directory := cmp.Or(os.Getenv("SEQUA_ADDON"), filepath.Join(programDirectory, "..", "addons", "sequa"))
	directory, err := filepath.Abs(directory)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(directory, "host", "host.gd")); err != nil {
		return "", fmt.Errorf("the godot adapter needs SEQUA's addon, which is not in %s; "+
			"scripts/build makes it, and SEQUA_ADDON can name its directory", directory)
	}
	return directory, nil
}
