package drawlist_test

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/drawlist"
)

func ExampleList_Build() {
	size, translucent := geom.V(1, 1, 1), scene.Color{B: 1, A: 0.5}
	objects := []scene.Object{
		{ID: 1, Transform: scene.At(geom.V(0, 0, 0)), Primitive: scene.Box, Size: size, Color: scene.RGB(1, 0, 0)},
		{ID: 2, Transform: scene.At(geom.V(0, 0, 99)), Primitive: scene.Box, Size: size, Color: scene.RGB(1, 0, 0)},
		{ID: 3, Transform: scene.At(geom.V(0, 0, 2)), Primitive: scene.Sphere, Size: size, Color: translucent},
	}
	view := drawlist.NewView(scene.DefaultCamera(), 1280, 720)
	var list drawlist.List
	list.Build(objects, nil, &view, drawlist.Options{Blending: true}, func(item *drawlist.Item) {
		fmt.Println("opaque", item.Object.Primitive)
	})
	for _, item := range list.Transparent {
		fmt.Println("transparent", item.Object.Primitive)
	}
	// Output:
	// opaque box
	// transparent sphere
}
