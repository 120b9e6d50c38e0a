package drawlist

import (
	"math"
	"sync"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// PrimitiveMesh is a triangle list whose front faces are clockwise.
type PrimitiveMesh struct {
	Positions, Normals []geom.Vec3
	Indices            []int32
}

// Model identifies a tessellation of a primitive. The zero Model is a box.
type Model struct {
	level int32 // of a round shape's detail, from 1
	stem  int32 // quantized more finely at a higher level
}

// ringCounts is the number of rings of triangles in a hemisphere at each level.
var ringCounts = [...]int{0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96}

// getMaxErrors returns how far the triangles of a unit sphere are inside it at each level.
var getMaxErrors = sync.OnceValue(func() (maxErrors [len(ringCounts)]float32) {
	for level := 1; level < len(ringCounts); level++ {
		mesh := buildSphere(ringCounts[level])
		for start := 0; start < len(mesh.Indices); start += 3 {
			indices := mesh.Indices[start:]
			a, b, c := mesh.Positions[indices[0]], mesh.Positions[indices[1]], mesh.Positions[indices[2]]
			maxErrors[level] = max(maxErrors[level], 1-geom.Abs(b.Sub(a).Cross(c.Sub(a)).Unit().Dot(a)))
		}
	}
	return maxErrors
})

// stemErrorFraction is the error added, relative to a mesh's own, because capsules of similar proportions share it.
const stemErrorFraction = 0.1

// LODSelector selects tessellations whose outlines are within a tolerance.
type LODSelector struct{ maxPixelRadius, stemStep [len(ringCounts)]float32 }

// NewLODSelector returns the selector for a tolerance in pixels.
func NewLODSelector(tolerance float32) (selector LODSelector) {
	for level, maxError := range getMaxErrors() {
		// A mesh is inflated until it is as far outside the shape as inside it.
		relativeError := maxError / (2 - maxError)
		selector.maxPixelRadius[level] = tolerance / (relativeError * (1 + stemErrorFraction))
		selector.stemStep[level] = relativeError * stemErrorFraction
	}
	return selector
}

// SelectForItem returns the coarsest sufficient model for an item, and the scale to draw it at.
func (s *LODSelector) SelectForItem(item *Item, view *View) (Model, geom.Vec3) {
	var pixelsPerMeter float32
	switch {
	case !item.Shape.Round:
	case item.InView:
		pixelsPerMeter = view.maxScaleIn(item.Center, item.Radius)
	default: // its shadow may be in view, or another camera may show it
		pixelsPerMeter = view.scaleAt(item.Center.Len()+item.Radius) / 2
	}
	return s.selectForShape(item.Shape, pixelsPerMeter)
}

func (s *LODSelector) selectForShape(shape scene.Shape, pixelsPerMeter float32) (Model, geom.Vec3) {
	maxRadius := max(shape.Half.X, shape.Half.Y, shape.Half.Z)
	minScale := 1e-6 * max(maxRadius, shape.Stem) // a zero scale would leave normals undefined
	scale := geom.V(max(shape.Half.X, minScale), max(shape.Half.Y, minScale), max(shape.Half.Z, minScale))
	if !shape.Round {
		return Model{}, scale
	}
	model := Model{level: 1}
	for maxRadius*pixelsPerMeter > s.maxPixelRadius[model.level] && int(model.level) < len(ringCounts)-1 {
		model.level++
	}
	if shape.Stem > 0 {
		// A float's bits increase with its logarithm, so rounding them bounds the relative error.
		shift, height := countInsignificantBits(s.stemStep[model.level]), 1+shape.Stem/scale.Y
		model.stem = int32((math.Float32bits(height)+1<<shift>>1)>>shift<<shift - math.Float32bits(1))
		scale.Y = (scale.Y + shape.Stem) / model.halfHeight()
	}
	return model, scale
}

// countInsignificantBits returns how many low bits of a float near 1 are worth less than twice step.
func countInsignificantBits(step float32) uint32 { return max(math.Float32bits(step)>>23, 103) - 103 }

func (m Model) halfHeight() float32 {
	return math.Float32frombits(math.Float32bits(1) + uint32(m.stem))
}

// BuildMesh returns the model's triangles, with a radius or half extent of 1.
func (m Model) BuildMesh() PrimitiveMesh {
	if m.level == 0 {
		return buildBox()
	}
	mesh, inflation := buildSphere(ringCounts[m.level]), 2/(2-getMaxErrors()[m.level])
	upperCount := int32(len(mesh.Positions) / 2)
	for index, normal := range mesh.Normals {
		mesh.Positions[index] = normal.Scale(inflation)
		if int32(index) < upperCount {
			mesh.Positions[index].Y += m.halfHeight() - 1
		} else {
			mesh.Positions[index].Y -= m.halfHeight() - 1
		}
	}
	if m.stem > 0 {
		equatorCount := int32(4 * ringCounts[m.level])
		for index := range equatorCount {
			a, b := upperCount-equatorCount+index, upperCount-equatorCount+(index+1)%equatorCount
			mesh.Indices = append(mesh.Indices, a, a+upperCount, b, b, a+upperCount, b+upperCount)
		}
	}
	return mesh
}

// buildSphere returns two hemispheres, each with its own equator as its last ring. Ring r has 4r vertices, so
// all triangles have a similar size.
func buildSphere(ringCount int) (mesh PrimitiveMesh) {
	vertexAt := func(ring, index int) int32 {
		if ring == 0 {
			return 0
		}
		return int32(1 + 2*ring*(ring-1) + index%(4*ring))
	}
	mesh.Normals = []geom.Vec3{{Y: 1}}
	for ring := 1; ring <= ringCount; ring++ {
		radius, y := geom.SinCos(math.Pi / 2 * float64(ring) / float64(ringCount))
		for index := range 4 * ring {
			z, x := geom.SinCos(math.Pi / 2 * float64(index) / float64(ring))
			mesh.Normals = append(mesh.Normals, geom.V(x*radius, y, z*radius))
			above, next := index-index/ring, vertexAt(ring, index+1)
			mesh.Indices = append(mesh.Indices, vertexAt(ring-1, above), vertexAt(ring, index), next)
			if index%ring < ring-1 {
				mesh.Indices = append(mesh.Indices, vertexAt(ring-1, above), next, vertexAt(ring-1, above+1))
			}
		}
	}
	upperCount, upperIndices := int32(len(mesh.Normals)), mesh.Indices
	for _, normal := range mesh.Normals {
		mesh.Normals = append(mesh.Normals, geom.V(normal.X, -normal.Y, normal.Z))
	}
	for start := 0; start < len(upperIndices); start += 3 {
		indices := upperIndices[start:]
		mesh.Indices = append(mesh.Indices, indices[0]+upperCount, indices[2]+upperCount, indices[1]+upperCount)
	}
	mesh.Positions = append(mesh.Positions, mesh.Normals...)
	return mesh
}

func buildBox() (mesh PrimitiveMesh) {
	for _, normal := range []geom.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		u := geom.V(normal.Z, normal.X, normal.Y)
		v, first := u.Cross(normal), int32(len(mesh.Positions))
		mesh.Positions = append(mesh.Positions,
			normal.Sub(u).Sub(v), normal.Add(u).Sub(v), normal.Add(u).Add(v), normal.Sub(u).Add(v))
		mesh.Normals = append(mesh.Normals, normal, normal, normal, normal)
		mesh.Indices = append(mesh.Indices, first, first+1, first+2, first, first+2, first+3)
	}
	return mesh
}
