package collision

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
)

type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 1))} }

func (g generator) sampleVec(low, high float32) geom.Vec3 {
	return geom.V(g.Float32(), g.Float32(), g.Float32()).Scale(high - low).Add(geom.V(low, low, low))
}

func (g generator) sampleDirection() Vector {
	return Vector{g.NormFloat64(), g.NormFloat64(), g.NormFloat64()}.Unit()
}

// sampleTransform includes axis-aligned, uniform and mirrored transforms, which take different code paths.
func (g generator) sampleTransform(extent float32) Transform {
	transform := At(g.sampleVec(-extent, extent))
	if g.IntN(3) > 0 {
		transform.Rotation = geom.AxisAngle(g.sampleVec(-1, 1), 7*g.Float64())
	}
	if g.IntN(2) > 0 {
		transform.Scale = g.sampleVec(0.3, 2).Mul(geom.V(float32(1-2*g.IntN(2)), 1, 1))
	}
	return transform
}

func (g generator) samplePoints(count int) (points []geom.Vec3) {
	for range count {
		points = append(points, g.sampleVec(-1, 1))
	}
	return points
}

func requireValue[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (g generator) sampleConvexPart() Part {
	size := g.sampleVec(0.1, 1.5)
	shapes := []Shape{
		Box(size), Plane(size.X, size.Z), Sphere(size.X), Capsule(size.X, size.Y), Ellipsoid(size),
		EllipsoidCapsule(size, 0.5), requireValue(NewHull(g.samplePoints(4 + g.IntN(20)))).Shape(),
	}
	part := NewPart(shapes[g.IntN(len(shapes))])
	if g.IntN(4) == 0 {
		part.Local = g.sampleTransform(0.5)
	}
	return part
}

func (g generator) sampleConvex(extent float32) Collider {
	part := g.sampleConvexPart()
	return part.Place(g.sampleTransform(extent))
}

// newTerrain returns a height field of 2·cellCount² triangles, centered on the origin.
func newTerrain(cellCount int, cellSize, amplitude float32) *Mesh {
	var vertices []geom.Vec3
	var indices []uint32
	for row := range cellCount + 1 {
		for column := range cellCount + 1 {
			x, z := float32(column-cellCount/2)*cellSize, float32(row-cellCount/2)*cellSize
			vertices = append(vertices, geom.V(x, amplitude*geom.Sin(float64(x/2))*geom.Sin(float64(z/3)), z))
			if corner, stride := uint32(len(vertices)-1), uint32(cellCount+1); row < cellCount && column < cellCount {
				indices = append(indices, corner, corner+stride, corner+1, corner+1, corner+stride, corner+stride+1)
			}
		}
	}
	return requireValue(NewMesh(vertices, indices))
}

// computeGapAlong is the oracle: the signed distance of convex shapes is their greatest gap along any direction.
func computeGapAlong(a, b *Collider, direction Vector) float64 {
	return a.FindSupport(direction.Negate()).Sub(b.FindSupport(direction)).Dot(direction) - a.radius - b.radius
}

func TestSeparationMatchesTheBestSeparatingPlane(t *testing.T) {
	random, overlapCount := newGenerator(1), 0
	for trial := range 1500 {
		a, b := random.sampleConvex(1.5), random.sampleConvex(1.5)
		actual := ComputeSeparation(&a, &b)
		if gap := computeGapAlong(&a, &b, actual.Normal); math.Abs(gap-actual.Distance) > 1e-5 {
			t.Fatalf("trial %d: gap along the normal = %v, expected the distance %v", trial, gap, actual.Distance)
		}
		for step := 4.0; step > 1e-3; step *= 0.97 {
			direction := actual.Normal.AddScaled(random.sampleDirection(), step).Unit()
			if gap := computeGapAlong(&a, &b, direction); gap > actual.Distance+5e-3 {
				t.Fatalf("trial %d: distance = %v, expected at least %v", trial, actual.Distance, gap)
			}
		}
		point := newUprightCapsule(actual.Point, 0, 0)
		if distance := ComputeSeparation(&point, &b).Distance; math.Abs(distance) > 2e-2 {
			t.Fatalf("trial %d: the point is %v from the surface of b, expected 0", trial, distance)
		}
		if actual.Distance < 0 {
			overlapCount++
		}
	}
	if overlapCount < 300 || overlapCount > 1200 {
		t.Errorf("overlap count = %d, expected 300 to 1200", overlapCount)
	}
}

func TestSeparationOfDegenerateShapes(t *testing.T) {
	cube, floor := Box(geom.V(1, 1, 1)), Box(geom.V(1e7, 1, 1e7))
	for name, test := range map[string]struct {
		a, b     Shape
		offset   geom.Vec3
		expected float64
	}{
		"concentric spheres":   {Sphere(1), Sphere(2), geom.Vec3{}, -3},
		"coincident cubes":     {cube, cube, geom.Vec3{}, -2},
		"touching cubes":       {cube, cube, geom.V(0, 2, 0), 0},
		"coplanar planes":      {Plane(1, 1), Plane(1, 1), geom.V(0.5, 0, 0), 0},
		"collinear capsules":   {Capsule(0.5, 1), Capsule(0.5, 1), geom.V(0, 1, 0), -1},
		"points":               {Shape{}, Shape{}, geom.V(3, 4, 0), 5},
		"cube above huge box":  {cube, floor, geom.V(5e6, 2.25, 3), 0.25},
		"cube inside huge box": {cube, floor, geom.V(5e6, 1.75, 3), -0.25},
	} {
		a, b := test.a.Place(At(test.offset)), test.b.Place(At(geom.Vec3{}))
		actual := ComputeSeparation(&a, &b)
		if !(math.Abs(actual.Distance-test.expected) < 1e-6 && math.Abs(actual.Normal.Len()-1) < 1e-9) {
			t.Errorf("%s: separation = %+v, expected distance %v and a unit normal", name, actual, test.expected)
		}
	}
}

func TestCastsStopAtTheFirstContact(t *testing.T) {
	random, hitCount := newGenerator(2), 0
	for trial := range 1000 {
		moving, target := random.sampleConvex(1), random.sampleConvex(1)
		isRay := trial%2 == 0
		if isRay {
			moving = newUprightCapsule(moving.origin, 0, 0)
		}
		translation := random.sampleDirection().Scale(30)
		moving.Translate(translation.Scale(-0.5))
		hit, isHit := CastConvex(&moving, translation, &target)
		if isRay {
			var rayHit RayHit
			rayHit, isHit = target.CastRay(moving.origin, translation, 1)
			hit = ShapeHit{Fraction: rayHit.Parameter, Normal: rayHit.Normal}
		}
		computeDistance := func(fraction float64) float64 {
			moved := moving
			moved.Translate(translation.Scale(fraction))
			return ComputeSeparation(&moved, &target).Distance
		}
		if !isHit {
			hit.Fraction = 1
		} else {
			hitCount++
			distance := computeDistance(hit.Fraction)
			if distance < -Slop || distance > 3*Slop || hit.Normal.Dot(translation) >= 0 {
				t.Fatalf("trial %d: distance at %+v = %v, expected 0 and an opposing normal", trial, hit, distance)
			}
		}
		for fraction := 0.3; fraction < min(hit.Fraction, 0.7); fraction += 0.01 {
			if distance := computeDistance(fraction); distance < -Slop {
				t.Fatalf("trial %d: distance = %v at fraction %v, expected none before %v",
					trial, distance, fraction, hit.Fraction)
			}
		}
	}
	if hitCount < 300 {
		t.Errorf("hit count = %d, expected at least 300", hitCount)
	}
}

func TestHullContainsItsPointsAndMergesCoplanarFaces(t *testing.T) {
	random := newGenerator(3)
	var lattice, sphere []geom.Vec3
	for i := range 125 {
		lattice = append(lattice, geom.V(float32(i%5), float32(i/5%5), float32(i/25)).Scale(0.1))
	}
	for range 5000 {
		sphere = append(sphere, random.sampleDirection().Vec3())
	}
	rotated := slices.Clone(lattice)
	for i := range rotated {
		rotated[i] = geom.AxisAngle(geom.V(1, 2, 3), 1).Rotate(rotated[i])
	}
	for name, test := range map[string]struct {
		points    []geom.Vec3
		faceCount int // 0 for any
		isFlat    bool
		tolerance float64
	}{
		"lattice":         {lattice, 6, false, 1e-6},
		"rotated lattice": {rotated, 6, false, 1e-6},
		"cloud":           {random.samplePoints(500), 0, false, 1e-6},
		"dense sphere":    {sphere, 0, false, 0.01},
		"square":          {lattice[:25], 6, true, 1e-6},
		"line":            {lattice[:5], 6, true, 1e-6},
		"point":           {lattice[7:8], 6, true, 1e-6},
	} {
		hull := requireValue(NewHull(test.points))
		if test.faceCount != 0 && len(hull.Faces()) != test.faceCount || hull.IsFlat() != test.isFlat {
			t.Errorf("%s: face count = %d and IsFlat = %v, expected %d and %v",
				name, len(hull.Faces()), hull.IsFlat(), test.faceCount, test.isFlat)
		}
		for _, face := range hull.Faces() {
			farthest := slices.MaxFunc(test.points, func(a, b geom.Vec3) int {
				return int(math.Copysign(1, VectorOf(a.Sub(b)).Dot(face.Normal)))
			})
			if height := VectorOf(farthest).Dot(face.Normal) - face.Offset; math.Abs(height) > test.tolerance {
				t.Fatalf("%s: the farthest point is %v above a face, expected 0", name, height)
			}
			vertices := hull.Vertices()
			a, b, c := vertices[face.Indices[0]], vertices[face.Indices[1]], vertices[face.Indices[2]]
			if winding := b.Sub(a).Cross(c.Sub(a)).Dot(face.Normal); winding <= 0 {
				t.Fatalf("%s: winding = %v, expected counterclockwise", name, winding)
			}
		}
	}
}

func TestConstructorsNameTheInvalidValue(t *testing.T) {
	triangle := newGenerator(4).samplePoints(3)
	getError := func(_ any, err error) error { return err }
	for expected, err := range map[string]error{
		"index count 2":       getError(NewMesh(triangle, []uint32{0, 1})),
		"indices[2] is 3":     getError(NewMesh(triangle, []uint32{0, 1, 3})),
		"vertex 0, [NaN 0 0]": getError(NewHull([]geom.Vec3{{X: float32(math.NaN())}})),
		"at least 1 point":    getError(NewHull(nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected it to contain %q", err, expected)
		}
	}
}

func TestMeshQueriesMatchATestOfEveryTriangle(t *testing.T) {
	random, mesh, hitCount := newGenerator(5), newTerrain(12, 1, 1.5), 0
	for trial := range 150 {
		part, transform := Part{mesh.Shape(), random.sampleTransform(1)}, random.sampleTransform(1)
		var space Space[uint64]
		space.Set(1, 1, transform, []Part{part})
		placed, radius := part.Place(transform), float32(trial%2)*0.4
		start, translation := random.sampleVec(-5, 5), random.sampleVec(-10, 10)
		sphere, expected := Sphere(radius).Place(At(start)), infinity
		for index := range len(mesh.indices) / 3 {
			a, b, c := mesh.getTriangle(uint32(index))
			triangle := Collider{kind: KindTriangle, origin: placed.TransformPoint(a)}
			triangle.basis.x, triangle.basis.y = placed.basis.apply(b.Sub(a)), placed.basis.apply(c.Sub(a))
			if hit, isHit := CastConvex(&sphere, VectorOf(translation), &triangle); isHit {
				expected = min(expected, hit.Fraction*VectorOf(translation).Len())
			}
		}
		hit, isHit := space.CastShape(Sphere(radius), At(start), translation, Filter[uint64]{})
		if radius == 0 {
			hit, isHit = space.CastRay(start, translation, translation.Len(), Filter[uint64]{})
		}
		if isHit != (expected < infinity) || isHit && math.Abs(float64(hit.Distance)-expected) > 0.01 {
			t.Fatalf("trial %d: hit = %+v, %v, expected distance %v", trial, hit, isHit, expected)
		}
		if isHit {
			hitCount++
		}
	}
	if hitCount < 30 {
		t.Errorf("hit count = %d, expected at least 30", hitCount)
	}
}

func TestRaysHitSharedEdgesFromBothSides(t *testing.T) {
	var space Space[uint64]
	space.Set(1, 1, At(geom.Vec3{}), []Part{NewPart(newTerrain(8, 1, 0).Shape())})
	for i := range 17 * 17 {
		for _, side := range []float32{1, -1} {
			origin := geom.V(float32(i%17)/2-4, 3*side, float32(i/17)/2-4)
			hit, _ := space.CastRay(origin, geom.V(0, -side, 0), float32(infinity), Filter[uint64]{})
			if hit.Distance != 3 || hit.Normal != geom.V(0, side, 0) {
				t.Fatalf("ray from %v: hit = %+v, expected distance 3 and a normal toward the origin", origin, hit)
			}
		}
	}
}

func TestRayLeavesOnlyAClosedOutwardMesh(t *testing.T) {
	vertices := []geom.Vec3{{X: -1, Y: -1, Z: -1}, {X: 5, Y: -1, Z: -1}, {X: -1, Y: 5, Z: -1}, {X: -1, Y: -1, Z: 5}}
	outward := []uint32{0, 1, 3, 0, 2, 1, 0, 3, 2, 1, 2, 3}
	inward := slices.Clone(outward)
	slices.Reverse(inward)
	for name, indices := range map[string][]uint32{"closed": outward, "inside out": inward, "open": outward[:9]} {
		mirrored := At(geom.Vec3{})
		mirrored.Scale.X = -1
		collider := requireValue(NewMesh(vertices, indices)).Shape().Place(mirrored)
		_, isHitFromInside := collider.CastRay(Vector{}, up.Negate(), 9)
		hit, _ := collider.CastRay(Vector{Y: -3}, up, 9)
		if isHitFromInside != (name != "closed") || hit.Parameter != 2 {
			t.Errorf("%s: hit from inside = %v and distance from outside = %v, expected %v and 2",
				name, isHitFromInside, hit.Parameter, name != "closed")
		}
	}
}

func TestQueriesDoNotDependOnHistory(t *testing.T) {
	const objectCount = 200
	random := newGenerator(6)
	var fresh, used Space[uint64]
	var parts [objectCount][]Part
	var transforms [objectCount]Transform
	for i := range parts {
		parts[i] = []Part{random.sampleConvexPart(), random.sampleConvexPart()}
		transforms[i] = random.sampleTransform(15)
		transforms[i].Scale = transforms[i].Scale.Scale(float32(math.Pow(10, 2*random.Float64()-1.5)))
		if i%10 == 9 { // a duplicate makes every hit on it a tie
			parts[i], transforms[i] = parts[i-1], transforms[i-1]
		}
		fresh.Set(uint64(i+1), 1<<(i%2), transforms[i], parts[i])
	}
	for range 3 {
		for _, i := range random.Perm(objectCount) {
			used.Set(uint64(i+1), 1<<(i%2), random.sampleTransform(15), parts[i])
			used.Move(uint64(random.IntN(objectCount)+1), random.sampleTransform(15))
		}
		used.BeginStep()
	}
	for _, i := range random.Perm(objectCount) {
		used.Move(uint64(i+1), transforms[i])
	}
	used.BeginStep()
	for trial := range 300 {
		filter := Filter[uint64]{Layers: Layers(trial % 3), Ignore: uint64(trial)}
		filter.Accept = func(id uint64) bool { return id%7 != 0 }
		shape, start := random.sampleConvexPart().Shape, random.sampleTransform(15)
		translation := random.sampleVec(-30, 30)
		runQueries := func(space *Space[uint64]) [3]any {
			rayHit, _ := space.CastRay(start.Position, translation, 40, filter)
			shapeHit, _ := space.CastShape(shape, start, translation, filter)
			body := Body[uint64]{Position: start.Position, Radius: 0.5, Stem: 0.5}
			moved := space.MoveCharacter(&Character[uint64]{}, body, translation, filter)
			return [3]any{rayHit, shapeHit, moved.Position}
		}
		if actual, expected := runQueries(&used), runQueries(&fresh); actual != expected {
			t.Fatalf("trial %d: results = %+v, expected %+v", trial, actual, expected)
		}
		var expected []uint64
		placed := shape.Place(start)
		for i := range parts {
			overlaps := func(part Part) bool {
				other := part.Place(transforms[i])
				return placed.Bounds().Overlaps(other.Bounds()) && ComputeSeparation(&placed, &other).Distance <= 0
			}
			if filter.selects(fresh.objects[uint64(i+1)]) && slices.ContainsFunc(parts[i], overlaps) {
				expected = append(expected, uint64(i+1))
			}
		}
		if actual := used.OverlapShape(nil, shape, start, filter); !slices.Equal(actual, expected) {
			t.Fatalf("trial %d: overlaps = %v, expected %v", trial, actual, expected)
		}
	}
}

func TestTreeStaysBalancedForSortedAndIdenticalBounds(t *testing.T) {
	for _, spacing := range []float32{0, 0.01} {
		var tree Tree[int]
		var leaves []Proxy
		for i := range 1 << 13 {
			bounds := geom.Around(geom.V(float32(i)*spacing, 0, 0), geom.V(1, 1, 1).Scale(0.0025))
			leaves = append(leaves, tree.Insert(bounds, i))
		}
		for _, leaf := range leaves[:1<<12] {
			tree.Remove(leaf)
		}
		for _, root := range tree.roots {
			if height := tree.nodes[root].height; height > 18 {
				t.Errorf("spacing %v: height = %d, expected at most 18", spacing, height)
			}
		}
		if count := len(tree.AppendOverlaps(nil, geom.Around(geom.Vec3{}, geom.V(99, 1, 1)))); count != 1<<12 {
			t.Errorf("spacing %v: leaf count = %d, expected %d", spacing, count, 1<<12)
		}
	}
}

func BenchmarkBuildMillionTriangleMesh(b *testing.B) {
	mesh := newTerrain(708, 1, 1)
	for b.Loop() {
		mesh.buildBVH()
	}
}

func BenchmarkCastRay(b *testing.B) {
	var space Space[uint64]
	space.Set(1, 1, At(geom.Vec3{}), []Part{NewPart(newTerrain(224, 1, 1).Shape())})
	random := newGenerator(7)
	for b.Loop() {
		origin, target := geom.V(0, 20, 0), random.sampleVec(-100, 100).Mul(geom.V(1, 0, 1))
		space.CastRay(origin, target.Sub(origin), 500, Filter[uint64]{})
	}
}

func BenchmarkMoveCharacter(b *testing.B) {
	var space Space[uint64]
	space.Set(1, 1, At(geom.Vec3{}), []Part{NewPart(newTerrain(224, 1, 1).Shape())})
	character := Character[uint64]{StepHeight: 0.3}
	body := Body[uint64]{Position: geom.V(0, 1, 0), Radius: 0.5, Stem: 0.5}
	for angle := 0.0; b.Loop(); angle += 0.002 {
		sin, cos := geom.SinCos(angle)
		displacement := geom.V(sin, -1, cos).Scale(0.07)
		body.Position = space.MoveCharacter(&character, body, displacement, Filter[uint64]{}).Position
	}
}
