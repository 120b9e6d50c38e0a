package studio_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/studio"
)

func ExampleClient_Request() {
	ctx := context.Background()
	client, err := studio.Dial(ctx, "ws://127.0.0.1:9100/?token=secret", "my-tool")
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	var state protocol.SessionState
	response, err := client.Request(ctx, protocol.TypeSessionStep, protocol.Step{Ticks: 60})
	if err == nil {
		err = response.Decode(&state)
	}
	fmt.Println(uint64(state.Tick), err)
}
