package capture

import "os"

// enlargePipeBuffer does nothing: on Windows a pipe's size is fixed at creation.
func enlargePipeBuffer(*os.File) {}
