package debuggl

import (
	"fmt"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sequa-engine/sequa/render/adapter"
)

// pixelFormat is how GL stores a buffer and reads it back. Depth is a float's bits in an integer.
type pixelFormat struct{ internalFormat, components, componentType uint32 }

var pixelFormats = [...]pixelFormat{
	adapter.Color:    {gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE},
	adapter.Depth:    {gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT},
	adapter.Semantic: {gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT},
	adapter.Instance: {gl.RG32UI, gl.RG_INTEGER, gl.UNSIGNED_INT},
}

// renderTarget is an offscreen framebuffer, created when it is first bound.
type renderTarget struct {
	framebuffer   uint32
	renderbuffers [2]uint32 // color and depth
	width, height int
	pixels        []byte
}

func (t *renderTarget) bind(buffer adapter.Buffer, width, height int) error {
	if t.framebuffer == 0 {
		gl.GenFramebuffers(1, &t.framebuffer)
		gl.GenRenderbuffers(2, &t.renderbuffers[0])
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, t.framebuffer)
	gl.Viewport(0, 0, int32(width), int32(height))
	if t.width == width && t.height == height {
		return nil
	}
	t.width, t.height = width, height
	attach := func(renderbuffer, format, attachment uint32) {
		gl.BindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
		gl.RenderbufferStorage(gl.RENDERBUFFER, format, int32(width), int32(height))
		gl.FramebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, renderbuffer)
	}
	attach(t.renderbuffers[0], pixelFormats[buffer].internalFormat, gl.COLOR_ATTACHMENT0)
	attach(t.renderbuffers[1], gl.DEPTH_COMPONENT32F, gl.DEPTH_ATTACHMENT)
	if gl.CheckFramebufferStatus(gl.FRAMEBUFFER) != gl.FRAMEBUFFER_COMPLETE {
		return fmt.Errorf("the GL driver cannot create a %v buffer of %d by %d pixels", buffer, width, height)
	}
	return nil
}

// blitColor scales the image onto the bound draw framebuffer, with its first row at startY and its last at endY.
func (t *renderTarget) blitColor(width, startY, endY int) {
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.framebuffer)
	gl.BlitFramebuffer(0, 0, int32(t.width), int32(t.height), 0, int32(startY), int32(width), int32(endY),
		gl.COLOR_BUFFER_BIT, gl.LINEAR)
}

func (t *renderTarget) readPixels(buffer adapter.Buffer) adapter.Image {
	byteCount, format := t.width*t.height*buffer.PixelBytes(), pixelFormats[buffer]
	t.pixels = slices.Grow(t.pixels[:0], byteCount)[:byteCount]
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.framebuffer)
	gl.ReadPixels(0, 0, int32(t.width), int32(t.height), format.components, format.componentType, gl.Ptr(&t.pixels[0]))
	return adapter.Image{Buffer: buffer, Width: t.width, Height: t.height, Data: t.pixels}
}
