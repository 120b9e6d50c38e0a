package client_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/client"
)

func ExampleDial() {
	const watchURL = "ws://127.0.0.1:9100/?token=…"
	viewer, err := client.Dial(context.Background(), watchURL, protocol.Hello{Client: protocol.ClientViewer})
	if err != nil {
		log.Fatal(err)
	}
	defer viewer.Close()
	viewer.Send(protocol.TypeReady, protocol.Ready{Capabilities: &protocol.Capabilities{}, Width: 1, Height: 1})
	for update := range viewer.Updates() {
		if update.Err != nil {
			return
		}
		fmt.Println("tick", update.Delta.Tick)
		viewer.Release(update)
	}
}
