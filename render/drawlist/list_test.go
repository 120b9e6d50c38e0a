package drawlist

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func newObject(id int, primitive scene.Primitive, position, size geom.Vec3, alpha float32) scene.Object {
	return scene.Object{
		ID: scene.ID(id), Transform: scene.At(position), Primitive: primitive, Size: size,
		Color: scene.Color{R: 1, A: alpha},
	}
}

// addTerrain adds a square mesh of 2*cellCount² triangles that face up, and returns an object that shows it.
func addTerrain(assets *asset.Library, id, cellCount int, side, amplitude float32) scene.Object {
	surface := asset.Surface{Material: asset.DefaultMaterial()}
	for row := range cellCount + 1 {
		for column := range cellCount + 1 {
			x, z := side*(float32(column)/float32(cellCount)-0.5), side*(float32(row)/float32(cellCount)-0.5)
			height := amplitude * float32(math.Sin(float64(x))*math.Cos(float64(z)))
			surface.Positions = append(surface.Positions, geom.V(x, height, z))
			if row < cellCount && column < cellCount {
				near, far := uint32((row+1)*(cellCount+1)+column), uint32(row*(cellCount+1)+column)
				surface.Indices = append(surface.Indices, far, near, far+1, far+1, near, near+1)
			}
		}
	}
	mesh := testkit.Must(asset.NewMesh([]asset.Surface{surface}))
	assets.Add(mesh)
	visual := scene.MeshVisual(mesh.Hash(), mesh.Bounds())
	return scene.Object{ID: scene.ID(id), Transform: scene.At(geom.Vec3{}), Visual: visual}
}

func ignoreItem(*Item) {}

func TestObjectsAreVisitedInIDOrderWhateverTheirHistory(t *testing.T) {
	random, state, view := testkit.NewRandom(1), scene.NewState(), NewView(scene.DefaultCamera(), 64, 64)
	var list List
	for range 300 {
		random.Batch(state, random.IntN(12))
		var actual, expected []scene.ID
		for _, object := range state.Objects() {
			if !object.Hidden {
				expected = append(expected, object.ID)
			}
		}
		slices.Sort(expected)
		list.Build(state.Objects(), nil, &view, Options{KeepOutOfView: true}, func(item *Item) {
			actual = append(actual, item.Object.ID)
		})
		if !slices.Equal(actual, expected) {
			t.Fatalf("visited IDs = %v, expected %v", actual, expected)
		}
	}
}

func TestMeshesAreCulledAndGroupedByMirroring(t *testing.T) {
	var assets asset.Library
	objects := slices.Repeat([]scene.Object{addTerrain(&assets, 0, 1, 1, 0)}, 7)
	for index := range objects {
		objects[index].ID, objects[index].Position.Z = scene.ID(index+1), float32(index)
	}
	objects[1].Scale.X, objects[2].Scale = -1, geom.V(-1, -1, 1)
	objects[3].Hidden, objects[4].Position.X, objects[5].Color.A = true, 500, 0.5
	objects[6].Mesh[0]++
	var list List
	view, summary := NewView(scene.LookAt(geom.V(0, 5, 20), geom.Vec3{}), 64, 64), ""
	list.Build(objects, &assets, &view, Options{Blending: true}, func(item *Item) {
		summary += fmt.Sprintf("box %d;", item.Object.ID)
	})
	for _, group := range list.MeshGroups {
		summary += fmt.Sprint(" mirrored ", group.Mirrored)
		for _, instance := range group.Instances {
			summary += fmt.Sprintf(" %d", instance.Object.ID)
		}
	}
	for _, item := range list.Transparent {
		summary += fmt.Sprintf("; transparent %d", item.Object.ID)
	}
	if expected := "box 7; mirrored false 3 1 mirrored true 2; transparent 6"; summary != expected {
		t.Errorf("list = %q, expected %q", summary, expected)
	}
}

func TestVisibleRangesKeepEveryTriangleInViewAndOmitMostOthers(t *testing.T) {
	var assets asset.Library
	random, objects := testkit.NewRandom(2), []scene.Object{addTerrain(&assets, 1, 150, 300, 1)}
	var list List
	keptCount, totalCount := 0, 0
	for trial := range 20 {
		objects[0].Transform = random.Transform()
		objects[0].Scale.X *= float32(1 - 2*random.IntN(2))
		camera := scene.LookAt(random.Vec(-30, 30), objects[0].Position)
		camera.Far, camera.OrthographicHeight = 90, float32(30*(trial%2))
		view := NewView(camera, 160, 90)
		list.Build(objects, &assets, &view, Options{}, ignoreItem)
		group := list.MeshGroups[0]
		surface := &group.Mesh.Surfaces[0]
		isKept := make([]bool, len(surface.Indices))
		for _, part := range surface.AppendVisibleRanges(nil, group.Instances[0], &view) {
			for index := part.Start; index < part.End; index++ {
				isKept[index] = true
			}
			keptCount += part.End - part.Start
		}
		totalCount += len(isKept)
		for index, vertex := range surface.SortedIndices() {
			_, _, isVisible := view.Project(toWorldSpace(&objects[0], surface.Positions[vertex]))
			if isVisible && !isKept[index] {
				t.Fatalf("trial %d: index %d is culled, expected it to be kept", trial, index)
			}
		}
	}
	if keptCount == 0 || keptCount > totalCount/3 {
		t.Errorf("kept %d of %d indices, expected at most a third", keptCount, totalCount)
	}
	listTriangles := func(indices []uint32) [][]uint32 {
		return slices.SortedFunc(slices.Chunk(indices, 3), slices.Compare)
	}
	surface := &list.MeshGroups[0].Mesh.Surfaces[0]
	if !slices.EqualFunc(listTriangles(surface.SortedIndices()), listTriangles(surface.Indices), slices.Equal) {
		t.Error("sorted triangles differ from the asset's, expected a permutation")
	}
}

func placeCollider(object *scene.Object) collision.Collider {
	shape, transform := object.Shape(), collision.At(object.Position)
	transform.Rotation = object.Rotation
	if shape.Round {
		return collision.EllipsoidCapsule(shape.Half, shape.Stem).Place(transform)
	}
	return collision.Box(shape.Half).Place(transform)
}

// countInversions casts rays at objects in drawing order. It counts the pairs of hits, and those whose nearer
// object is drawn first.
func countInversions(objects []*scene.Object, view *View) (inversionCount, pairCount int) {
	colliders := make([]collision.Collider, len(objects))
	for index, object := range objects {
		colliders[index] = placeCollider(object)
	}
	for pixel := range 30 * 30 {
		origin, direction := view.Unproject(float32(pixel%30)*view.HalfWidth/15, float32(pixel/30)*view.HalfHeight/15)
		var depths []float64
		for index := range colliders {
			if hit, ok := colliders[index].CastRay(collision.VectorOf(origin), collision.VectorOf(direction), 1e3); ok {
				for _, earlier := range depths {
					if earlier < hit.Parameter {
						inversionCount++
					}
				}
				pairCount, depths = pairCount+len(depths), append(depths, hit.Parameter)
			}
		}
	}
	return inversionCount, pairCount
}

func sortTransparent(objects []scene.Object, view *View) (sorted []*scene.Object) {
	var list List
	list.Build(objects, nil, view, Options{Blending: true}, ignoreItem)
	for _, item := range list.Transparent {
		sorted = append(sorted, item.Object)
	}
	return sorted
}

func TestObjectsAboveAndBelowWaterAreOrderedFromAnyViewpoint(t *testing.T) {
	random := testkit.NewRandom(3)
	for trial := range 40 {
		objects := []scene.Object{newObject(1, scene.Plane, geom.Vec3{}, geom.V(40, 0, 40), 0.5)}
		for index := range 18 {
			position := geom.V(float32(index%3*6-6), float32(index/9*6-3), float32(index/3%3*6-6))
			position = position.Add(random.Vec(-1, 1))
			objects = append(objects, newObject(index+2, scene.Primitive(index%4), position, random.Vec(1, 2.2), 0.5))
			objects[index+1].Rotation = random.Rotation()
		}
		camera := scene.LookAt(random.Vec(-1, 1).Unit().Scale(16), random.Vec(-2, 2))
		camera.OrthographicHeight = float32(16 * (trial % 2))
		view := NewView(camera, 300, 300)
		if inversionCount, pairCount := countInversions(sortTransparent(objects, &view), &view); inversionCount > 0 ||
			pairCount == 0 {
			t.Errorf("trial %d: %d of %d overlaps are inverted, expected 0", trial, inversionCount, pairCount)
		}
	}
}

func TestManySmallObjectsAreOrderedAroundWater(t *testing.T) {
	random, view := testkit.NewRandom(6), NewView(scene.LookAt(geom.V(0, 7, 12), geom.Vec3{}), 320, 180)
	objects := []scene.Object{newObject(1, scene.Plane, geom.Vec3{}, geom.V(80, 0, 80), 0.5)}
	for index := range 2000 {
		position := geom.V(random.Between(-5, 5), float32(index%2*2-1), random.Between(-5, 5))
		objects = append(objects, newObject(index+2, scene.Sphere, position, geom.V(0.3, 0.3, 0.3), 0.5))
	}
	for position, object := range sortTransparent(objects, &view) {
		if expected := float32(cmp.Compare(position, 1000)); object.Position.Y != expected {
			t.Fatalf("height of the object at position %d = %v, expected %v", position, object.Position.Y, expected)
		}
	}
}

func TestIntersectingObjectsAreOrderedNoWorseThanByDistance(t *testing.T) {
	random, view := testkit.NewRandom(4), NewView(scene.LookAt(geom.V(0, 0, 12), geom.Vec3{}), 300, 300)
	for _, objectCount := range []int{40, 60, 100, 200} {
		objects := make([]scene.Object, objectCount)
		for index := range objects {
			size := random.Vec(0.2, random.Between(0.5, 6))
			objects[index] = newObject(index+1, scene.Primitive(index%4), random.Vec(-4, 4), size, 0.5)
			objects[index].Rotation = random.Rotation()
		}
		sorted := sortTransparent(objects, &view)
		actual, pairCount := countInversions(sorted, &view)
		slices.SortFunc(sorted, func(a, b *scene.Object) int {
			return int(1e6 * (b.Position.Sub(view.Eye).Len() - a.Position.Sub(view.Eye).Len()))
		})
		byDistance, _ := countInversions(sorted, &view)
		if actual > byDistance+pairCount/100 {
			t.Errorf("%d objects: %d of %d overlaps are inverted, expected within 1%% of the %d of sorting by distance",
				objectCount, actual, pairCount, byDistance)
		}
	}
}

func TestFloatingObjectFollowsWaterAndContentsPrecedeContainer(t *testing.T) {
	view := NewView(scene.LookAt(geom.V(0, 7, 6), geom.V(0, 0, -4)), 320, 180)
	for name, objects := range map[string][]scene.Object{
		"floating": {
			newObject(1, scene.Plane, geom.Vec3{}, geom.V(40, 0, 40), 0.5),
			newObject(2, scene.Sphere, geom.V(0, 0.7, -4), geom.V(2, 2, 2), 0.5),
		},
		"contained": {
			newObject(1, scene.Sphere, geom.V(0, 0, -2), geom.V(1, 1, 1), 0.5),
			newObject(2, scene.Box, geom.V(0, -1, -6), geom.V(10, 4, 10), 0.5),
		},
	} {
		if first := sortTransparent(objects, &view)[0].ID; first != 1 {
			t.Errorf("%s: the first object drawn is %v, expected 1", name, first)
		}
	}
}

// measureShadow returns the horizontal area of the shadow decals at a height.
func measureShadow(list *List, view *View, height float32) (area float32) {
	up := view.RotateToView(geom.V(0, 1, 0))
	for triangle := range slices.Chunk(list.ShadowVertices, 3) {
		a, b, c := triangle[0].Position, triangle[1].Position, triangle[2].Position
		if geom.Abs(view.Eye.Y+a.Dot(up)-height) < 0.4 {
			area += geom.Abs(b.Sub(a).Cross(c.Sub(a)).Dot(up)) / 2
		}
	}
	return area
}

func TestShadowFallsOnTheHighestMeshAndOverItsEdge(t *testing.T) {
	var assets asset.Library
	ground, bridge := addTerrain(&assets, 1, 100, 50, 0.1), addTerrain(&assets, 2, 1, 6, 0)
	bridge.Position.Y, bridge.Scale.X = 3, -1
	view := NewView(scene.LookAt(geom.V(0, 9, 9), geom.V(0, 3, 0)), 640, 360)
	var list List
	for x, expected := range map[float32][2]bool{0: {true, false}, 3: {true, true}, 5: {false, true}} {
		player := newObject(3, scene.Capsule, geom.V(x, 5, 0), geom.V(1, 2, 1), 1)
		list.Build([]scene.Object{ground, bridge, player}, &assets, &view, Options{Shadows: true}, ignoreItem)
		for index, height := range []float32{3, 0} {
			area := measureShadow(&list, &view, height)
			if area > 0.5 != expected[index] || area > 2.5 || area > 0 != expected[index] {
				t.Errorf("player at x = %v: shadow area at height %v = %v, expected a shadow: %v",
					x, height, area, expected[index])
			}
		}
	}
}

func TestTilesAndSceneryDoNotDisplaceACharactersShadow(t *testing.T) {
	var assets asset.Library
	character, tile := addTerrain(&assets, 1, 2, 0.7, 0.5), addTerrain(&assets, 0, 1, 4, 0)
	character.Position.Y = 1
	objects := []scene.Object{character}
	for index := range 400 {
		tile.ID, tile.Position = scene.ID(len(objects)+1), geom.V(float32(index%20*4-40), 0, float32(index/20*4-40))
		objects = append(objects, tile)
	}
	for kind := range 4 {
		cloud := addTerrain(&assets, 0, 1, 3+0.1*float32(kind), 0)
		for range 40 {
			cloud.ID, cloud.Position = scene.ID(len(objects)+1), geom.V(0, 20, 0)
			objects = append(objects, cloud)
		}
	}
	var list List
	view := NewView(scene.LookAt(geom.V(0, 25, 1), geom.Vec3{}), 1920, 1080)
	list.Build(objects, &assets, &view, Options{Shadows: true}, ignoreItem)
	if area := measureShadow(&list, &view, 0); area < 0.49 || area > 1.5 {
		t.Errorf("shadow area = %v, expected slightly more than the footprint of 0.49", area)
	}
}

func TestUnprojectInvertsProject(t *testing.T) {
	random := testkit.NewRandom(5)
	for trial := range 100 {
		camera := scene.LookAt(random.Vec(-9, 9), random.Vec(-9, 9))
		camera.OrthographicHeight = float32(12 * (trial % 2))
		view, x, y := NewView(camera, 320, 200), random.Between(1, 319), random.Between(1, 199)
		origin, direction := view.Unproject(x, y)
		actualX, actualY, isVisible := view.Project(origin.Add(direction.Scale(random.Between(1, 50))))
		if !isVisible || geom.Abs(actualX-x)+geom.Abs(actualY-y) > 0.01 {
			t.Fatalf("projection = (%v, %v), visible %v, expected (%v, %v)", actualX, actualY, isVisible, x, y)
		}
	}
}

func BenchmarkBuild(b *testing.B) {
	var assets asset.Library
	mesh, view := addTerrain(&assets, 0, 2, 0.3, 0.1), NewView(scene.LookAt(geom.V(0, 20, 60), geom.Vec3{}), 1280, 720)
	for _, workload := range []struct {
		name        string
		objectCount int
		alpha       float32
	}{{"opaque", 100_000, 1}, {"transparent", 2000, 0.5}, {"meshes", 10_000, 1}} {
		random, objects := testkit.NewRandom(1), make([]scene.Object, workload.objectCount)
		for index := range objects {
			primitive := scene.Primitive(index % 3)
			objects[index] = newObject(index+1, primitive, random.Vec(-20, 20), random.Vec(0.1, 1), workload.alpha)
			if workload.name == "meshes" {
				objects[index].Visual = mesh.Visual
			}
		}
		b.Run(workload.name, func(b *testing.B) {
			var list List
			for b.Loop() {
				list.Build(objects, &assets, &view, Options{Blending: true, Shadows: true}, ignoreItem)
			}
		})
	}
}

func BenchmarkPrepareMillionTriangles(b *testing.B) {
	var assets asset.Library
	source := assets.Mesh(addTerrain(&assets, 1, 708, 500, 1).Mesh)
	for b.Loop() {
		newMesh(source).Surfaces[0].SortedIndices()
	}
}
