package debuggl

// offscreenContext is a hidden window, since Windows creates a GL context only for a window.
type offscreenContext = window

func openOffscreenContext() (*offscreenContext, error) { return openHiddenWindow() }
