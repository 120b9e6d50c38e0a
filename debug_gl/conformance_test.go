package debuggl

import (
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/adapter/conformance"
)

// textureDropper draws meshes without their textures.
type textureDropper struct{ adapter.AssetLoader }

func (d textureDropper) LoadAsset(loaded asset.Asset) error {
	if _, isTexture := loaded.(*asset.Texture); isTexture {
		return nil
	}
	return d.AssetLoader.LoadAsset(loaded)
}

// The tests of the real programs run the suite on the unmodified adapter.
func TestConformanceSuiteFailsExactlyTheTextureChecksWithoutTextures(t *testing.T) {
	factory := func(optionsJSON string) (adapter.Adapter, error) {
		created, err := New(optionsJSON)
		if err != nil {
			return nil, err
		}
		return textureDropper{created.(adapter.AssetLoader)}, nil
	}
	conformance.Run(factory, func(check string, err error) {
		needsTexture := strings.Contains(check, "texture") || strings.Contains(check, "alpha mask") ||
			strings.Contains(check, "transparent meshes")
		if needsTexture != (err != nil) {
			t.Errorf("%s: error = %v, expected a failure: %v", check, err, needsTexture)
		}
	})
}
