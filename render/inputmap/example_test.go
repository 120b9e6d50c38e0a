package inputmap_test

import (
	"fmt"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/render/inputmap"
)

func ExampleMapper_Poll() {
	mapper, err := inputmap.New(inputmap.Options{Bindings: map[string][]string{"jump": {"Enter"}}})
	if err != nil {
		panic(err)
	}
	const keyCode = 13
	mapper.SetFocus(true)
	mapper.SetKey(keyCode, inputmap.Enter, true)
	mapper.SetKey(keyCode, inputmap.Enter, false)
	fmt.Println(mapper.Poll(time.Now()).Held(input.Jump))
	fmt.Println(mapper.Poll(time.Now()).Held(input.Jump))
	// Output:
	// true
	// false
}
