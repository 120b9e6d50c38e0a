package text_test

import (
	"fmt"
	"image"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/drawlist"
	"github.com/sequa-engine/sequa/render/text"
)

func ExampleHUD_Layout() {
	var batch scene.Batch
	batch.SetHUD("health", scene.BarAt(scene.TopLeft, 3, 4))
	state := scene.NewState()
	if err := state.Apply(batch); err != nil {
		panic(err)
	}

	var hud text.HUD
	view := drawlist.NewView(state.Camera(), 1280, 720)
	sprites := hud.Layout(state, &view)
	text.Composite(image.NewRGBA(image.Rect(0, 0, 1280, 720)), sprites)
	fmt.Println(sprites[0].Position, sprites[0].Image.Rect.Size())
	// Output: (14,14) (244,24)
}
