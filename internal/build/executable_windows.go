package build

import "os"

// getExecutablePath can use the path, since Windows lets nothing overwrite a running program.
func getExecutablePath() string {
	path, _ := os.Executable()
	return path
}
