package conformance_test

import (
	"log"
	"os"

	"github.com/sequa-engine/sequa/render/adapter/conformance"
	"github.com/sequa-engine/sequa/render/software"
)

// Pass your own adapter's factory in place of software.New.
func ExampleReport() {
	if err := conformance.Report(os.Stdout, software.New); err != nil {
		log.Fatal(err)
	}
}
