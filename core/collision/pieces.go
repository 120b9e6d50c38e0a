package collision

import (
	"iter"
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// queryVolume is a box with rounded edges over a translation. It fits a capsule much more tightly than its bounds.
type queryVolume struct {
	core        aabb
	radius      float64
	translation Vector
	bounds      aabb // of the whole volume
}

func newQueryVolume(shape *Collider, translation Vector, margin float64) queryVolume {
	volume := queryVolume{
		core: shape.computeAABB().expand(-shape.radius), radius: shape.radius + margin, translation: translation,
	}
	volume.bounds = volume.core.sweep(translation).expand(volume.radius)
	return volume
}

// pieceIterator yields the convex pieces of a collider that may touch a volume: the collider, or a mesh's triangles.
type pieceIterator struct {
	collider *Collider
	triangle Collider
	// triangleIndex belongs to the latest piece.
	triangleIndex int
	maxFraction   float64

	// These are in the local space of the mesh.
	core, sweptCore aabb
	translation     Vector
	axisScales      Vector // lower bounds of the world length of a local unit
	radiusSquared   float64
	ray             slabRay
	usesRay         bool

	pendingTriangles []uint32
	stack            [maxMeshDepth]uint32
	depth            int
}

func (it *pieceIterator) reset(collider *Collider, volume *queryVolume, maxFraction float64) {
	it.collider, it.triangleIndex = collider, 0
	it.pendingTriangles, it.stack[0], it.depth = nil, 0, 1
	if collider.kind != KindMesh {
		return
	}
	inverse := collider.basis.invert()
	center := inverse.apply(volume.core.center().Sub(collider.origin))
	half := inverse.transformExtents(volume.core.halfExtents())
	it.core, it.translation = newAABB(center, half), inverse.apply(volume.translation)
	it.limitFraction(maxFraction)
	it.radiusSquared = volume.radius * volume.radius
	it.axisScales = collider.basis.columnLengths()
	if collider.isSheared {
		it.axisScales = splat(1 / inverse.columnLengths().Len())
	}
	it.usesRay = volume.translation.Dot(volume.translation) > it.radiusSquared
	if it.usesRay {
		it.ray = newSlabRay(center, it.translation, half.Add(inverse.transformExtents(splat(volume.radius))))
	}
	it.triangle.kind = KindTriangle
}

// limitFraction skips the triangles that only a greater fraction of the translation reaches.
func (it *pieceIterator) limitFraction(fraction float64) {
	it.maxFraction, it.sweptCore = fraction, it.core.sweep(it.translation.Scale(fraction))
}

// computeDistanceSquared returns a lower bound of the squared world distance between two local boxes.
func (it *pieceIterator) computeDistanceSquared(core *aabb, bounds *geom.Bounds) float64 {
	x := float64(computeGap(core.min.X, core.max.X, bounds.Min.X, bounds.Max.X) * it.axisScales.X)
	y := float64(computeGap(core.min.Y, core.max.Y, bounds.Min.Y, bounds.Max.Y) * it.axisScales.Y)
	z := float64(computeGap(core.min.Z, core.max.Z, bounds.Min.Z, bounds.Max.Z) * it.axisScales.Z)
	return float64(x*x) + float64(y*y) + float64(z*z)
}

// computeGap returns the distance between two intervals, without a branch.
func computeGap(low, high float64, otherLow, otherHigh float32) float64 {
	above, below := float64(otherLow)-high, low-float64(otherHigh)
	return 0.5 * ((above + math.Abs(above)) + (below + math.Abs(below)))
}

// isInRange reports whether the volume may reach bounds.
func (it *pieceIterator) isInRange(bounds *geom.Bounds) bool {
	return it.computeDistanceSquared(&it.sweptCore, bounds) <= it.radiusSquared &&
		(!it.usesRay || it.ray.intersect(bounds, it.maxFraction) < infinity)
}

// findNextLeaf visits the child that is nearer to the start first, so that an early hit prunes the other.
func (it *pieceIterator) findNextLeaf(nodes []meshNode) *meshNode {
	for it.depth > 0 {
		it.depth--
		node := &nodes[it.stack[it.depth]]
		if !it.isInRange(&node.bounds) {
			continue
		}
		for node != nil && node.count == 0 {
			near, far := node.first, node.first+1
			switch isNearInRange, isFarInRange := it.isInRange(&nodes[near].bounds), it.isInRange(&nodes[far].bounds); {
			case isNearInRange && isFarInRange:
				farDistanceSquared := it.computeDistanceSquared(&it.core, &nodes[far].bounds)
				if farDistanceSquared < it.computeDistanceSquared(&it.core, &nodes[near].bounds) {
					near, far = far, near
				}
				node, it.stack[it.depth] = &nodes[near], far
				it.depth++
			case isNearInRange:
				node = &nodes[near]
			case isFarInRange:
				node = &nodes[far]
			default:
				node = nil
			}
		}
		if node != nil {
			return node
		}
	}
	return nil
}

// next returns a piece that is valid until the following call, or nil at the end.
func (it *pieceIterator) next() *Collider {
	collider := it.collider
	if collider.kind != KindMesh {
		it.depth--
		if it.depth < 0 {
			return nil
		}
		return collider
	}
	nodes := collider.mesh.getNodes()
	for {
		for len(it.pendingTriangles) > 0 {
			index := it.pendingTriangles[0]
			it.pendingTriangles = it.pendingTriangles[1:]
			if bounds := collider.mesh.computeTriangleBounds(index); it.isInRange(&bounds) {
				a, b, c := collider.mesh.getTriangle(index)
				it.triangleIndex, it.triangle.origin = int(index), collider.TransformPoint(a)
				it.triangle.basis.x = collider.basis.apply(b.Sub(a))
				it.triangle.basis.y = collider.basis.apply(c.Sub(a))
				return &it.triangle
			}
		}
		leaf := it.findNextLeaf(nodes)
		if leaf == nil {
			return nil
		}
		it.pendingTriangles = collider.mesh.order[leaf.first:][:leaf.count]
	}
}

// Triangles yields the index and the world-space collider of each triangle of a KindMesh that may overlap bounds,
// in an order that depends only on the mesh. For any other kind it yields 0 and the collider itself.
func (c *Collider) Triangles(bounds geom.Bounds) iter.Seq2[int, Collider] {
	return func(yield func(int, Collider) bool) {
		var pieces pieceIterator
		pieces.reset(c, &queryVolume{core: convertBounds(bounds), radius: Slop}, 1)
		for piece := pieces.next(); piece != nil; piece = pieces.next() {
			if !yield(pieces.triangleIndex, *piece) {
				return
			}
		}
	}
}
