package debuggl

import (
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/text"
)

// redrawsAfterExposure is more than one because Mesa resizes its back buffer only at a swap.
const redrawsAfterExposure = 3

// window shows frames on a display.
type window struct {
	handle             *glfw.Window
	pendingRedrawCount int // frames to present even if nothing changes
	overlay            overlay
	title              string
	input              *inputListener
	// screenWidth is in screen coordinates, which on some systems are not pixels.
	screenWidth int
}

// createWindow takes glfw.True or glfw.False as visible.
func createWindow(width, height, visible int) (created *window, err error) {
	const advice = "; use --headless to draw without one"
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		return nil, errors.New("there is no display for a window (DISPLAY is not set)" + advice)
	}
	// If the display is unreachable, glfw.Init returns nil and the next call panics.
	defer func() {
		if recover() != nil {
			created, err = nil, fmt.Errorf("cannot open the display %q for a window%s", os.Getenv("DISPLAY"), advice)
		}
	}()
	if err := glfw.Init(); err != nil {
		return nil, err
	}
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	glfw.WindowHint(glfw.Visible, visible)
	handle, err := glfw.CreateWindow(width, height, "SEQUA", nil, nil)
	if err != nil {
		glfw.Terminate()
		return nil, fmt.Errorf(
			"cannot open a window with OpenGL 3.3 (%w); install your GPU's driver, or Mesa's software one", err)
	}
	handle.MakeContextCurrent()
	glfw.SwapInterval(0)
	created = &window{handle: handle, pendingRedrawCount: redrawsAfterExposure, screenWidth: width}
	return created, gl.InitWithProcAddrFunc(glfw.GetProcAddress)
}

func openHiddenWindow() (*window, error) { return createWindow(1, 1, glfw.False) }

func openWindow(width, height int, events adapter.EventHandler) (*window, error) {
	w, err := createWindow(width, height, glfw.True)
	if err != nil {
		return nil, err
	}
	w.handle.SetSizeLimits(1, 1, protocol.MaxImageSide, protocol.MaxImageSide)
	w.handle.SetRefreshCallback(func(*glfw.Window) { w.pendingRedrawCount = redrawsAfterExposure })
	w.handle.SetFramebufferSizeCallback(func(*glfw.Window, int, int) { w.pendingRedrawCount = redrawsAfterExposure })
	w.handle.SetSizeCallback(func(_ *glfw.Window, width, _ int) { w.screenWidth = width })
	w.input = startInputListener(w.handle, events)
	return w, nil
}

// handleEvents returns the size to draw at, which is 0 by 0 while the window is minimized.
func (w *window) handleEvents() (width, height int, err error) {
	glfw.PollEvents()
	if w.handle.ShouldClose() {
		return 0, 0, adapter.ErrClosed
	}
	width, height = w.handle.GetFramebufferSize()
	return min(width, protocol.MaxImageSide), min(height, protocol.MaxImageSide), nil
}

// getPointer returns the mouse position in an image of width by height pixels.
func (w *window) getPointer(width, height int) adapter.Pointer {
	scale := float32(width) / float32(max(w.screenWidth, 1))
	x, y := w.input.getPosition()
	return adapter.Pointer{X: scale * x, Y: scale * y, Width: float32(width), Height: float32(height)}
}

func (w *window) applyState(state adapter.Window) {
	if state.Title != "" && state.Title != w.title {
		w.title = state.Title
		w.handle.SetTitle(state.Title)
	}
	w.input.setPointerCapture(state.CapturesPointer)
}

// presentFrame puts the canvas's color buffer and the overlay on the screen, unless neither has changed.
func (w *window) presentFrame(source *canvas, isRedrawn bool, hud []text.Sprite, frame adapter.Frame) error {
	hasOverlayChanged := w.overlay.update(frame)
	if !hasOverlayChanged && !isRedrawn && w.pendingRedrawCount == 0 {
		return nil
	}
	w.pendingRedrawCount = max(w.pendingRedrawCount-1, 0)
	color := &source.targets[adapter.Color]
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
	color.blitColor(color.width, color.height, 0)
	err := w.overlay.draw(hud, color.height, &source.painter.programs)
	w.handle.SwapBuffers()
	return err
}

func (w *window) close() {
	w.handle.Destroy()
	glfw.Terminate()
}
