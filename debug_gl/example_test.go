package debuggl_test

import (
	"fmt"
	"log"

	debuggl "github.com/sequa-engine/sequa/debug_gl"
)

// An adapter validates its options and reports its capabilities before it is started.
func ExampleNew() {
	renderer, err := debuggl.New(`{"antialias": true}`)
	if err != nil {
		log.Fatal(err)
	}
	defer renderer.Close()
	capabilities := renderer.Capabilities()
	fmt.Println(capabilities.EngineName, capabilities.Buffers.Names())
	// Output: debug_gl [color depth semantic instance]
}
