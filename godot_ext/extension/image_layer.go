package extension

import (
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/render/adapter"
)

// The indices of the CanvasLayers. A project's own layers are 1 by default, and cover the HUD.
const (
	hudLayerIndex     = -1
	overlayLayerIndex = 127
)

// imageLayer is a CanvasLayer that shows premultiplied images at pixel positions.
type imageLayer struct {
	index int
	node  gd.Value
	// uploaded identifies the pixels of each child's texture. An image's pixels never change.
	uploaded []*byte
}

func (l *imageLayer) showImages(viewport gd.Value, images []adapter.Badge) {
	if len(images) == 0 {
		l.free()
		return
	}
	if l.node.IsNil() {
		l.node, l.uploaded = addInternalChild(viewport, "CanvasLayer").Retain(), nil
		l.node.Set("layer", l.index)
	}
	scale := getStretchScale(viewport)
	l.node.Set("scale", gd.Vector2{X: 1 / scale.X, Y: 1 / scale.Y})
	for index := range max(len(images), len(l.uploaded)) {
		gd.Scope(func() {
			if index == len(l.uploaded) {
				l.addSprite()
			}
			sprite := l.node.Call("get_child", index)
			sprite.Set("visible", index < len(images))
			if index < len(images) {
				l.updateSprite(sprite, index, images[index])
			}
		})
	}
}

func (l *imageLayer) addSprite() {
	const blendPremultiplied = 4
	sprite, material := gd.New("Sprite2D"), gd.New("CanvasItemMaterial")
	material.Set("blend_mode", blendPremultiplied)
	sprite.Set("material", material)
	sprite.Set("centered", false)
	l.node.Do("add_child", sprite)
	l.uploaded = append(l.uploaded, nil)
}

func (l *imageLayer) updateSprite(sprite gd.Value, index int, image adapter.Badge) {
	sprite.Set("position", gd.Vector2{X: float32(image.X), Y: float32(image.Y)})
	if l.uploaded[index] != &image.Data[0] {
		l.uploaded[index] = &image.Data[0]
		sprite.Set("texture", createTexture(image.Width, image.Height, false, image.Data))
	}
}

func (l *imageLayer) free() { hideAndFree(&l.node) }
