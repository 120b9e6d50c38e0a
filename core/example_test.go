package core_test

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/stage"
)

func ExampleMain() {
	scene := []byte(`{"sequaScene": 1, "objects": [{"mesh": "models/hero.glb", "player": true}]}`)
	core.Main(&stage.Game{}, core.WithDemo(scene, nil), core.WithFiles(os.DirFS("content")))
}

func ExamplePlay() {
	options := core.PlayOptions{Source: "level.json", Width: 960, Height: 540}
	err := core.Play(context.Background(), &stage.Game{}, options)
	if err != nil && !errors.Is(err, core.ErrWindowClosed) {
		log.Fatal(err)
	}
}
