package debuggl

import (
	"image"
	"slices"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/text"
)

// overlayTexture is a premultiplied image that is drawn pixel for pixel. Its size is zero while it has none.
type overlayTexture struct {
	name   uint32
	size   image.Point
	isUsed bool // by the current frame's HUD
}

func (t *overlayTexture) upload(size image.Point, pixels []byte) {
	if len(pixels) == 0 {
		t.size = image.Point{}
		return
	}
	if t.name == 0 {
		gl.GenTextures(1, &t.name)
	}
	t.size = size
	gl.BindTexture(gl.TEXTURE_2D, t.name)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	uploadPixels(0, size, pixels)
}

// drawAt takes the position of the top left corner, from the window's top left.
func (t *overlayTexture) drawAt(corner image.Point, windowHeight int) {
	if t.size.X > 0 {
		gl.BindTexture(gl.TEXTURE_2D, t.name)
		gl.Viewport(int32(corner.X), int32(windowHeight-corner.Y-t.size.Y), int32(t.size.X), int32(t.size.Y))
		gl.DrawArrays(gl.TRIANGLES, 0, 3)
	}
}

// overlay is what a window shows over the scene: the HUD, the renderer's panel, and other users' cursors.
type overlay struct {
	vertexArray  uint32
	hudTextures  map[*image.RGBA]*overlayTexture
	panel        overlayTexture
	panelVersion uint32
	badges       []adapter.Badge
	badge        overlayTexture // holds each badge in turn
}

// update takes a frame's panel and badges, and reports whether they differ from the previous frame's.
func (o *overlay) update(frame adapter.Frame) (hasChanged bool) {
	hasPanel := len(frame.Overlay.Data) > 0
	if hasPanel != (o.panel.size.X > 0) || hasPanel && o.panelVersion != frame.OverlayVersion {
		o.panel.upload(image.Pt(frame.Overlay.Width, frame.Overlay.Height), frame.Overlay.Data)
		o.panelVersion, hasChanged = frame.OverlayVersion, true
	}
	if !slices.EqualFunc(o.badges, frame.Badges, adapter.Badge.Same) {
		o.badges, hasChanged = append(o.badges[:0], frame.Badges...), true
	}
	return hasChanged
}

func (o *overlay) draw(hud []text.Sprite, windowHeight int, programs *programCache) error {
	if o.panel.size.X == 0 && len(o.badges)+len(hud)+len(o.hudTextures) == 0 {
		return nil
	}
	if err := programs.useProgram(programVariant{file: "overlay"}); err != nil {
		return err
	}
	if o.vertexArray == 0 {
		gl.GenVertexArrays(1, &o.vertexArray)
		o.hudTextures = map[*image.RGBA]*overlayTexture{}
	}
	gl.BindVertexArray(o.vertexArray)
	gl.BindSampler(0, 0)
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.ONE, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE)
	o.drawHUD(hud, windowHeight)
	o.panel.drawAt(image.Point{}, windowHeight)
	for _, badge := range o.badges {
		o.badge.upload(image.Pt(badge.Width, badge.Height), badge.Data)
		o.badge.drawAt(image.Pt(badge.X, badge.Y), windowHeight)
	}
	gl.Disable(gl.BLEND)
	return nil
}

func (o *overlay) drawHUD(hud []text.Sprite, windowHeight int) {
	for _, sprite := range hud {
		texture := o.hudTextures[sprite.Image]
		if texture == nil {
			texture = &overlayTexture{}
			texture.upload(sprite.Image.Rect.Size(), sprite.Image.Pix)
			o.hudTextures[sprite.Image] = texture
		}
		texture.isUsed = true
		texture.drawAt(sprite.Position, windowHeight)
	}
	for key, texture := range o.hudTextures {
		if !texture.isUsed {
			gl.DeleteTextures(1, &texture.name)
			delete(o.hudTextures, key)
		}
		texture.isUsed = false
	}
}
