package wire_test

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/protocol/wire"
)

func ExampleCheckURL() {
	fmt.Println(wire.CheckURL("ws://127.0.0.1:9100/?token=secret"))
	fmt.Println(wire.CheckURL("http://127.0.0.1:9100/?token=secret"))
	// Output:
	// <nil>
	// the Core's URL must look like ws://127.0.0.1:9100/?token=…
}
