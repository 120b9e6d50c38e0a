package renderloop_test

import (
	"context"
	"log"
	"runtime"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/client"
	"github.com/sequa-engine/sequa/render/renderloop"
	"github.com/sequa-engine/sequa/render/software"
)

func ExampleRun() {
	runtime.LockOSThread()
	const watchURL = "ws://127.0.0.1:9100/?token=…"
	ctx := context.Background()
	core, err := client.Dial(ctx, watchURL, protocol.Hello{Client: protocol.ClientViewer})
	if err != nil {
		log.Fatal(err)
	}
	defer core.Close()
	summary, err := renderloop.Run(ctx, core, renderloop.Config{
		Factory: software.New, Config: adapter.Config{Width: 640, Height: 360, Headless: true},
	})
	log.Printf("drew %d frames, and ended with %v", summary.Frames, err)
}
