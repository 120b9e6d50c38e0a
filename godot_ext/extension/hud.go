package extension

import (
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/text"
)

// hudLayer shows the scene's HUD, from the same images as the other adapters.
type hudLayer struct {
	imageLayer
	layout text.HUD
	images []adapter.Badge
}

func (l *hudLayer) updateHUD(viewport gd.Value, state *scene.State, parameters *renderParameters) {
	l.images = l.images[:0]
	if parameters.showsHUD && parameters.isVisible {
		view := drawlist.NewView(parameters.camera, parameters.width, parameters.height)
		for _, sprite := range l.layout.Layout(state, &view) {
			size := sprite.Image.Rect.Size()
			l.images = append(l.images, adapter.Badge{
				X: sprite.Position.X, Y: sprite.Position.Y, Width: size.X, Height: size.Y, Data: sprite.Image.Pix,
			})
		}
	}
	l.showImages(viewport, l.images)
}
