package level

import (
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/internal/gltf"
	"github.com/sequa-engine/sequa/core/scene"
)

// replaceMissingArt gives each object whose art is missing a mesh of its colliders, or without any an outline of its
// bounds. Only Visual.Mesh changes, since the simulation may read the recorded bounds.
func (l *Level) replaceMissingArt() *fieldError {
	remainingTriangles := gltf.MaxTriangles
	for _, entry := range l.meshes.entries {
		if !entry.isArtMissing {
			continue
		}
		addPlaceholder := func(colliders []Collider) (asset.Hash, error) {
			triangleCount := estimateTriangleCount(colliders)
			if triangleCount == 0 || triangleCount > remainingTriangles {
				colliders = createOutline(entry.artBounds)
			}
			mesh, err := tessellateColliders(colliders)
			if err != nil {
				return asset.Hash{}, err
			}
			remainingTriangles -= mesh.TriangleCount()
			l.assets.Add(mesh)
			return mesh.Hash(), nil
		}
		// Instances of a mesh nearly always repeat a few collider lists.
		const maxRecentCount = 16
		var recent []*Object
		for _, object := range entry.objects {
			index := slices.IndexFunc(recent, func(other *Object) bool {
				return slices.Equal(other.Colliders, object.Colliders)
			})
			if index >= 0 {
				object.Mesh = recent[index].Mesh
				continue
			}
			hash, err := addPlaceholder(object.Colliders)
			if err != nil {
				return (&fieldError{"/collider", err}).addPrefix("/objects/%d", uint64(object.ID-1))
			}
			object.Mesh = hash
			recent = append(recent[max(len(recent)-maxRecentCount+1, 0):], object)
		}
		entry.visual.Mesh = entry.objects[0].Mesh
	}
	return nil
}

const (
	roundSegmentCount = 16
	roundRingCount    = 10 // five per hemisphere, so that a capsule's two equators are separate
)

func estimateTriangleCount(colliders []Collider) (count int) {
	for _, collider := range colliders {
		if collider.Geometry != nil {
			count += len(collider.Geometry.Indices) / 3
		} else {
			count += 2 * roundSegmentCount * roundRingCount
		}
	}
	return count
}

// createOutline returns a thin box along each edge of bounds.
func createOutline(bounds geom.Bounds) (edges []Collider) {
	size := bounds.Size().Array()
	thickness := min(computeMaxMagnitude(bounds.Size())/50, 0.05)
	for axis := range 3 {
		for corner := range 4 {
			position, edgeSize := bounds.Center().Array(), [3]float32{thickness, thickness, thickness}
			edgeSize[axis] = size[axis]
			for bit := range 2 {
				otherAxis := (axis + 1 + bit) % 3
				position[otherAxis] = [2]geom.Vec3{bounds.Min, bounds.Max}[corner>>bit&1].Array()[otherAxis]
			}
			edges = append(edges, Collider{Transform: scene.At(geom.VecOf(position)), Size: geom.VecOf(edgeSize)})
		}
	}
	return edges
}

func tessellateColliders(colliders []Collider) (*asset.Mesh, error) {
	surface := asset.Surface{Material: asset.DefaultMaterial()}
	surface.Material.Color, surface.Material.DoubleSided = [4]float32{0.6, 0.6, 0.6, 1}, true
	for _, collider := range colliders {
		geometry := collider.Geometry
		if geometry == nil {
			geometry = tessellatePrimitive(collider.Primitive, collider.Size)
		} else if collider.Convex {
			geometry = tessellateHull(geometry.Mesh.Hull())
		}
		baseIndex := uint32(len(surface.Positions))
		for _, vertex := range geometry.Vertices {
			position := collider.Position.Add(collider.Rotation.Rotate(vertex.Mul(collider.Scale)))
			surface.Positions = append(surface.Positions, position)
		}
		for _, index := range geometry.Indices {
			surface.Indices = append(surface.Indices, baseIndex+index)
		}
	}
	return asset.NewMesh([]asset.Surface{surface})
}

func tessellateHull(hull *collision.Hull) *Geometry {
	geometry := new(Geometry)
	for _, vertex := range hull.Vertices() {
		geometry.Vertices = append(geometry.Vertices, vertex.Vec3())
	}
	for _, face := range hull.Faces() {
		for index := 2; index < len(face.Indices); index++ {
			geometry.Indices = append(geometry.Indices,
				uint32(face.Indices[0]), uint32(face.Indices[index-1]), uint32(face.Indices[index]))
		}
	}
	return geometry
}

func tessellatePrimitive(primitive scene.Primitive, size geom.Vec3) *Geometry {
	object := scene.Object{Transform: identityTransform, Visual: scene.Visual{Primitive: primitive, Size: size}}
	shape, geometry := object.Shape(), new(Geometry)
	if !shape.Round {
		for corner := range 8 {
			signs := geom.V(float32(corner&1*2-1), float32(corner&2-1), float32(corner&4/2-1))
			geometry.Vertices = append(geometry.Vertices, signs.Mul(shape.Half))
		}
		geometry.Indices = []uint32{
			0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6,
		}
		return geometry
	}
	for ring := range roundRingCount {
		latitudeStep, stem := ring, shape.Stem
		if ring >= roundRingCount/2 {
			latitudeStep, stem = ring-1, -stem
		}
		radius, height := geom.SinCos(float64(math.Pi*float64(latitudeStep)) / (roundRingCount - 2))
		for segment := range roundSegmentCount {
			sin, cos := geom.SinCos(float64(float64(segment) * (2 * math.Pi / roundSegmentCount)))
			direction := geom.V(geom.Mul(radius, sin), height, geom.Mul(radius, cos))
			geometry.Vertices = append(geometry.Vertices, direction.Mul(shape.Half).Add(geom.V(0, stem, 0)))
			if ring > 0 {
				lower := uint32(ring*roundSegmentCount + segment)
				lowerNext := uint32(ring*roundSegmentCount + (segment+1)%roundSegmentCount)
				upper, upperNext := lower-roundSegmentCount, lowerNext-roundSegmentCount
				geometry.Indices = append(geometry.Indices, upper, lower, lowerNext, upper, lowerNext, upperNext)
			}
		}
	}
	return geometry
}
