package remotecursor

import (
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/drawlist"
)

func TestPickFindsTheNearestDrawnSurface(t *testing.T) {
	// The triangle is the half of its bounding box below the diagonal.
	mesh := testkit.Must(asset.NewMesh([]asset.Surface{{
		Material: asset.DefaultMaterial(), Positions: []geom.Vec3{{}, {X: 2}, {Y: 2}}, Indices: []uint32{0, 1, 2},
	}}))
	var assets asset.Library
	assets.Add(mesh)
	white, cube := scene.RGB(1, 1, 1), geom.V(2, 2, 2)
	objects := []scene.Object{
		{Transform: scene.At(geom.V(0, 0, -3)), Primitive: scene.Box, Size: geom.V(10, 10, 2), Color: white},
		{Transform: scene.At(geom.V(0, 0, 1)), Visual: scene.MeshVisual(mesh.Hash(), mesh.Bounds())},
		{Transform: scene.At(geom.V(3, 0, 0)), Primitive: scene.Sphere, Size: cube, Color: white},
		{Transform: scene.At(geom.V(0, -3, 0)), Primitive: scene.Box, Size: cube, Color: white, Hidden: true},
	}
	objects[1].Scale.X = -1
	camera := scene.LookAt(geom.V(0, 0, 20), geom.Vec3{})
	for _, camera.OrthographicHeight = range []float32{0, 12} {
		view := drawlist.NewView(camera, 400, 400)
		for _, test := range []struct {
			name     string
			assets   *asset.Library
			expected geom.Vec3
		}{
			{"mirrored triangle", &assets, geom.V(-0.5, 0.5, 1)},
			{"beside the triangle", &assets, geom.V(-1.8, 1.8, -2)},
			{"bounding box", nil, geom.V(-1.8, 1.8, 1)},
			{"sphere", &assets, geom.V(3, 0, 1)},
			{"behind the hidden box", &assets, geom.V(0, -3, -2)},
		} {
			x, y, _ := view.Project(test.expected)
			actual, found := new(picker).pickPoint(objects, test.assets, &view, x, y)
			if !found || actual.Sub(test.expected).Len() > 1e-3 {
				t.Errorf("%s: point = %v, found %v, expected %v", test.name, actual, found, test.expected)
			}
		}
		if point, found := new(picker).pickPoint(objects, &assets, &view, 1, 1); found {
			t.Errorf("point in the corner = %v, expected none", point)
		}
	}
}
