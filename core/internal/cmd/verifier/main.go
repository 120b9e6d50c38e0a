// Command verifier verifies recordings of the stock games on their embedded levels. The tests build it for other CPUs,
// since it compiles faster than sequa-core.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/source"
)

func verifyFile(path string) error {
	prepared, err := source.Stock().OpenReplay(path, source.Embedded, source.WithoutArt)
	if err != nil {
		return err
	}
	verdict, err := replay.Verify(context.Background(), prepared.Config)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if faults := verdict.ListFaults(); len(faults) > 0 {
		return fmt.Errorf("%s: %q", path, faults)
	}
	fmt.Println(prepared.Summary())
	return nil
}

func main() {
	for _, path := range os.Args[1:] {
		if err := verifyFile(path); err != nil {
			log.Fatal(err)
		}
	}
}
