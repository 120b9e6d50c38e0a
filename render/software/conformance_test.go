package software

import (
	"testing"

	"github.com/sequa-engine/sequa/render/adapter/conformance"
)

func TestAdapterPassesConformanceSuite(t *testing.T) {
	conformance.Run(New, func(check string, err error) {
		if err != nil {
			t.Errorf("%s: %v", check, err)
		}
	})
}
