package adapter_test

import (
	"fmt"
	"log"

	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/software"
)

// A host starts an adapter, renders a frame and reads its buffer.
func Example() {
	renderer, err := software.New("")
	if err != nil {
		log.Fatal(err)
	}
	defer renderer.Close()
	if err := adapter.Start(renderer, adapter.Config{Width: 64, Height: 48, Headless: true}); err != nil {
		log.Fatal(err)
	}
	if err := renderer.Render(adapter.Frame{Buffers: adapter.SetOf(adapter.Color)}); err != nil {
		log.Fatal(err)
	}
	frame, err := renderer.Read(adapter.Color)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(frame.Width, frame.Height)
	// Output: 64 48
}
