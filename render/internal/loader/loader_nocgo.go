//go:build !cgo

package loader

import (
	"fmt"

	"github.com/sequa-engine/sequa/render/adapter"
)

// Factory returns a factory that fails, since loading a library needs cgo.
func Factory(path string) adapter.Factory {
	return func(string) (adapter.Adapter, error) {
		return nil, fmt.Errorf("cannot load the adapter %s: this sequa-render was built without cgo", path)
	}
}
