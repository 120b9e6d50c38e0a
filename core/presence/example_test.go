package presence_test

import (
	"fmt"
	"log"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/presence"
)

func ExampleParse() {
	sent := presence.Packet{Sequence: 7, Cursors: []presence.Cursor{{ID: 2, Point: geom.V(1, 0, -3)}}}
	received, err := presence.Parse(sent.Append(nil))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(received.Sequence, received.Cursors[0].ID, received.Cursors[0].Point)
	// Output: 7 2 {1 0 -3}
}

func ExampleIsNewer() {
	fmt.Println(presence.IsNewer(0, 65535), presence.IsNewer(65535, 0))
	// Output: true false
}
