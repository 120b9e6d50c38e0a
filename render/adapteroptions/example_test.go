package adapteroptions_test

import (
	"fmt"

	"github.com/sequa-engine/sequa/render/adapteroptions"
)

func ExampleNew() {
	var options struct {
		adapteroptions.Options
		Wireframe bool `json:"wireframe"`
	}
	validateOwn := func() error { return nil }
	const optionsJSON = `{"wireframe": true, "background": [0, 2, 0]}`
	_, err := adapteroptions.New(nil, optionsJSON, &options, &options.Options, validateOwn)
	fmt.Println(options.Wireframe, err)
	// Output: true adapter options: background: each number must be from 0 to 1, not [0 2 0]
}
