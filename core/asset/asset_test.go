package asset_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func newTriangle() asset.Surface {
	return asset.Surface{
		Material:  asset.DefaultMaterial(),
		Positions: []geom.Vec3{{}, {X: 2}, {Y: 3}},
		UVs:       [][2]float32{{0, 0}, {1, 0}, {0, 1}},
		Indices:   []uint32{0, 1, 2},
	}
}

func newStripedTexture() *asset.Texture {
	stripes := image.NewNRGBA(image.Rect(0, 0, 4, 2))
	for x := range 4 {
		stripes.SetNRGBA(x, 0, color.NRGBA{255, 255, 255, 255})
		stripes.SetNRGBA(x, 1, color.NRGBA{0, 0, 0, 55})
	}
	var file bytes.Buffer
	testkit.Check(png.Encode(&file, stripes))
	return testkit.Must(asset.NewTexture(file.Bytes()))
}

func TestAssetsSurviveEncoding(t *testing.T) {
	texture, textured := newStripedTexture(), newTriangle()
	textured.Material.Texture, textured.Material.DoubleSided = texture.Hash(), true
	texturedMesh := testkit.Must(asset.NewMesh([]asset.Surface{newTriangle(), textured}))
	for _, expected := range []asset.Asset{texture, texturedMesh} {
		if actual := testkit.Must(asset.Decode(expected.AppendEncoding(nil))); !reflect.DeepEqual(actual, expected) {
			t.Errorf("decoded asset = %+v, expected %+v", actual, expected)
		}
	}
}

func TestTheHashCoversGeometryAndMaterial(t *testing.T) {
	original := testkit.Must(asset.NewMesh([]asset.Surface{newTriangle()}))
	for name, change := range map[string]func(*asset.Surface){
		"position": func(s *asset.Surface) { s.Positions[2].Z = 1 },
		"winding":  func(s *asset.Surface) { s.Indices = []uint32{0, 2, 1} },
		"texture":  func(s *asset.Surface) { s.Material.Texture[3] = 1 },
		"sides":    func(s *asset.Surface) { s.Material.DoubleSided = true },
	} {
		surface := newTriangle()
		change(&surface)
		if testkit.Must(asset.NewMesh([]asset.Surface{surface})).Hash() == original.Hash() {
			t.Errorf("a change of %s kept the hash %v", name, original.Hash())
		}
	}
}

func TestAnInvalidSurfaceIsRefusedWithItsValue(t *testing.T) {
	for expected, change := range map[string]func(*asset.Surface){
		"index 3":              func(s *asset.Surface) { s.Indices[1] = 3 },
		"index count 2":        func(s *asset.Surface) { s.Indices = s.Indices[:2] },
		"2 values for 3":       func(s *asset.Surface) { s.UVs = s.UVs[:2] },
		"position value NaN":   func(s *asset.Surface) { s.Positions[0].Y = float32(math.NaN()) },
		"wrap mode 9 is unkno": func(s *asset.Surface) { s.Material.WrapV = 9 },
	} {
		surface := newTriangle()
		change(&surface)
		if _, err := asset.NewMesh([]asset.Surface{surface}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected %q", err, expected)
		}
	}
}

func TestMipmapsAverageInLinearLight(t *testing.T) {
	levels := testkit.Must(newStripedTexture().DecodeMipmaps())
	expected := color.NRGBA{188, 188, 188, 155}
	if actual := levels[len(levels)-1].NRGBAAt(0, 0); len(levels) != 3 || actual != expected {
		t.Errorf("%d levels end in %v, expected 3 that end in %v", len(levels), actual, expected)
	}
}

func FuzzDecodeAsset(f *testing.F) {
	f.Add(newStripedTexture().AppendEncoding(nil))
	f.Add(testkit.Must(asset.NewMesh([]asset.Surface{newTriangle()})).AppendEncoding(nil))
	f.Fuzz(func(t *testing.T, encoding []byte) {
		decoded, err := asset.Decode(encoding)
		if err != nil {
			return
		}
		if again := testkit.Must(asset.Decode(decoded.AppendEncoding(nil))); again.Hash() != decoded.Hash() {
			t.Fatalf("hash after a round trip = %v, expected %v", again.Hash(), decoded.Hash())
		}
	})
}

func ExampleNewMesh() {
	mesh, err := asset.NewMesh([]asset.Surface{{
		Material:  asset.DefaultMaterial(),
		Positions: []geom.Vec3{{}, {X: 2}, {Y: 3}},
		Indices:   []uint32{0, 1, 2},
	}})
	fmt.Println(mesh.TriangleCount(), mesh.Bounds().Size().Array(), err)
	// Output: 1 [2 3 0] <nil>
}
