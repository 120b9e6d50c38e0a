package build

// getExecutablePath names the running program even after a rebuild has replaced its file.
func getExecutablePath() string { return "/proc/self/exe" }
