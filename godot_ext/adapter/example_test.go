package godot_test

import (
	"fmt"
	"log"

	godot "github.com/sequa-engine/sequa/godot_ext/adapter"
)

// An adapter validates its options and reports its capabilities before it is started.
func ExampleFactory() {
	renderer, err := godot.Factory("build/bin")(`{"quality": "low"}`)
	if err != nil {
		log.Fatal(err)
	}
	defer renderer.Close()
	capabilities := renderer.Capabilities()
	fmt.Println(capabilities.EngineName, capabilities.Buffers.Names())
	// Output: godot [color]
}
