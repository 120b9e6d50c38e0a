package export_test

import (
	"github.com/sequa-engine/sequa/render/adapter/export"
	"github.com/sequa-engine/sequa/render/software"
)

// Call Register from the init function of a main package, with your own adapter's factory.
func ExampleRegister() {
	export.Register(software.New)
}
