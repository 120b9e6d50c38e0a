package software_test

import (
	"fmt"
	"log"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/software"
)

func ExampleNew() {
	renderer, err := software.New(`{"unlit": true}`)
	if err != nil {
		log.Fatal(err)
	}
	var batch scene.Batch
	batch.Create(&scene.Object{
		ID: 1, Transform: scene.At(geom.Vec3{}), Primitive: scene.Sphere, Size: geom.V(2, 2, 2),
		Color: scene.SRGB(0xff8800),
	})
	if err := adapter.Start(renderer, adapter.Config{Width: 64, Height: 64, Headless: true}); err != nil {
		log.Fatal(err)
	}
	if err := renderer.Apply(batch); err != nil {
		log.Fatal(err)
	}
	image, err := renderer.Read(adapter.Color)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(image.RGBA().RGBAAt(32, 32), renderer.Close())
	// Output: {255 136 0 255} <nil>
}
