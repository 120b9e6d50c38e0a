package drawlist

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// A shadow falls straight down, which shows how high an object is and where it will land. It is a decal with a
// soft edge, so there is no second pass over the scene. Lengths are in meters.
const (
	maxShadowDrop    = 8
	maxHalfFootprint = 2.5
	shadowFadeStart  = 10 // the radius in pixels below which an object casts no shadow
	shadowFadeEnd    = 16
	shadowDarkness   = 0.34
	// Past these counts, the largest on screen are kept.
	maxPrimitiveCasters = 128
	maxMeshCasters      = 64
	maxBoxReceivers     = 128
	// maxCasterRepeats is the number of objects past which their mesh counts as a level's tile, and casts no shadow.
	maxCasterRepeats = 64
	// minReceiverNormalY rejects walls.
	minReceiverNormalY = 0.6
)

// ShadowDepthBias is the slope-scaled depth bias of a shadow in pixels. It covers the snapping of vertices.
const ShadowDepthBias = 1.0 / 16

// ShadowVertex is a vertex of a shadow's decal. With distance being the signed distance from Offset to the rounded
// rectangle of HalfFootprint and CornerRadius, the sRGB-encoded color under it is multiplied by
// 1 - Darkness*clamp(0.5 - distance*Sharpness).
type ShadowVertex struct {
	Position                geom.Vec3 // in view space
	Darkness                float32
	Offset, HalfFootprint   [2]float32
	CornerRadius, Sharpness float32
	_                       [2]float32
}

// shadowRectangle is a rectangle in world space, and the object that it belongs to.
type shadowRectangle struct {
	center      geom.Vec3
	axes        [2]geom.Vec3
	half        [2]float32
	pixelRadius float32
	id          scene.ID
}

// shadowCaster is an object's horizontal footprint.
type shadowCaster struct {
	shadowRectangle
	bottom, top  float32
	cornerRadius float32
	mesh         *Mesh // nil for a primitive
}

// boxReceiver is the top face of a box.
type boxReceiver struct {
	shadowRectangle
	normal geom.Vec3
}

type shadowBuilder struct {
	primitiveCasters, meshCasters []shadowCaster
	boxReceivers                  []boxReceiver
	meshReceivers                 meshReceiverSet
	vertices                      []ShadowVertex
}

func (s *shadowBuilder) reset() {
	s.primitiveCasters, s.meshCasters = s.primitiveCasters[:0], s.meshCasters[:0]
	s.boxReceivers, s.vertices = s.boxReceivers[:0], s.vertices[:0]
	s.meshReceivers.reset()
}

// addCandidate records an item as a caster and as a box receiver, where it qualifies. center is in world space.
func (s *shadowBuilder) addCandidate(item *Item, center geom.Vec3, mesh *Mesh, view *View) {
	object, shape := item.Object, item.Shape
	if object.Color.A < 1 || !view.IsSphereVisible(item.Center, item.Radius+maxShadowDrop) ||
		mesh != nil && mesh.objectCount > maxCasterRepeats {
		return
	}
	rotation := object.Rotation.Unit()
	var axes [3]geom.Vec3
	axes[0], axes[1], axes[2] = rotation.Axes()
	half := shape.Half.Add(geom.V(0, shape.Stem, 0)).Array()
	upAxis, widestDirection, width := 0, geom.V(1, 0, 0), float32(0)
	for index, axis := range axes {
		if geom.Abs(axis.Y) > geom.Abs(axes[upAxis].Y) {
			upAxis = index
		}
		if horizontal := geom.V(axis.X, 0, axis.Z); horizontal.Len()*half[index] > width {
			widestDirection, width = horizontal.Unit(), horizontal.Len()*half[index]
		}
	}
	rectangle := shadowRectangle{center: center, pixelRadius: item.PixelRadius, id: object.ID}
	if normal := axes[upAxis]; item.InView && !shape.Round && mesh == nil && geom.Abs(normal.Y) > minReceiverNormalY {
		receiver := boxReceiver{rectangle, normal.Scale(normal.Y).Unit()}
		a, b := (upAxis+1)%3, (upAxis+2)%3
		receiver.center = center.Add(receiver.normal.Scale(half[upAxis]))
		receiver.axes, receiver.half = [2]geom.Vec3{axes[a], axes[b]}, [2]float32{half[a], half[b]}
		s.boxReceivers = append(s.boxReceivers, receiver)
	}

	computeSupport := func(direction geom.Vec3) float32 {
		return shape.Reach(rotation.Inverse().Rotate(direction))
	}
	halfHeight := computeSupport(geom.V(0, 1, 0))
	caster := shadowCaster{shadowRectangle: rectangle, bottom: center.Y - halfHeight, top: center.Y + halfHeight}
	caster.axes = [2]geom.Vec3{widestDirection, geom.V(-widestDirection.Z, 0, widestDirection.X)}
	caster.half, caster.mesh = [2]float32{computeSupport(caster.axes[0]), computeSupport(caster.axes[1])}, mesh
	if shape.Round || mesh != nil {
		caster.cornerRadius = min(caster.half[0], caster.half[1])
	}
	switch {
	case max(caster.half[0], caster.half[1]) > maxHalfFootprint:
	case mesh == nil:
		s.primitiveCasters = append(s.primitiveCasters, caster)
	default:
		s.meshCasters = append(s.meshCasters, caster)
	}
}

func (s *shadowBuilder) addMeshReceiver(instance *MeshInstance) {
	if len(s.primitiveCasters)+len(s.meshCasters) > 0 && instance.InView {
		s.meshReceivers.add(instance)
	}
}

func compareLargestFirst(a, b *shadowRectangle) int {
	return cmp.Or(cmp.Compare(b.pixelRadius, a.pixelRadius), cmp.Compare(a.id, b.id))
}

// compareCasters puts rare meshes first, so that scenery never displaces a character.
func compareCasters(a, b shadowCaster) int {
	if a.mesh != nil && a.mesh.objectCount != b.mesh.objectCount {
		return cmp.Compare(a.mesh.objectCount, b.mesh.objectCount)
	}
	return compareLargestFirst(&a.shadowRectangle, &b.shadowRectangle)
}

// keepFirst returns the first limit values in the order of compare. If there are no more, it does not sort.
func keepFirst[T any](values []T, limit int, compare func(a, b T) int) []T {
	if len(values) <= limit {
		return values
	}
	slices.SortFunc(values, compare)
	return values[:limit]
}

func (s *shadowBuilder) build(view *View) []ShadowVertex {
	s.boxReceivers = keepFirst(s.boxReceivers, maxBoxReceivers, func(a, b boxReceiver) int {
		return compareLargestFirst(&a.shadowRectangle, &b.shadowRectangle)
	})
	s.meshCasters = slices.DeleteFunc(s.meshCasters, func(caster shadowCaster) bool {
		return caster.mesh.objectCount > maxCasterRepeats
	})
	for _, casters := range [...][]shadowCaster{
		keepFirst(s.primitiveCasters, maxPrimitiveCasters, compareCasters),
		keepFirst(s.meshCasters, maxMeshCasters, compareCasters),
	} {
		if len(s.meshReceivers.receivers) > 0 {
			slices.SortFunc(casters, compareCasters) // the triangle budget is spent in this order
		}
		for index := range casters {
			s.castShadow(&casters[index], view)
		}
	}
	return s.vertices
}

func (s *shadowBuilder) castShadow(caster *shadowCaster, view *View) {
	// minHeight rises to each surface that receives the whole shadow, since none of it falls further.
	minHeight := s.meshReceivers.collectTriangles(caster, caster.bottom-maxShadowDrop)
	var patches [4]shadowPatch
	patchCount := 0
	for index := range s.boxReceivers {
		patch, ok := projectFootprint(caster, &s.boxReceivers[index], minHeight)
		if !ok || patchCount == len(patches) {
			continue
		}
		patches[patchCount] = patch
		patchCount++
		if patch.isComplete {
			minHeight = patch.height
		}
	}
	// The depth bias would lift a very thin object's shadow over the object itself.
	maxHeight := caster.top - 4*ShadowDepthBias/view.scaleAt(caster.center.Sub(view.Eye).Len())
	for index := range patches[:patchCount] {
		if patch := &patches[index]; patch.height >= minHeight && patch.height < maxHeight {
			s.addPatch(caster, patch, view)
		}
	}
	s.vertices = s.meshReceivers.appendDecal(s.vertices, caster, minHeight, maxHeight, view)
}

// softnessAt returns the width of the shadow's edge on a surface at that height.
func (c *shadowCaster) softnessAt(height float32) float32 {
	return 0.12 + geom.Mul(0.05, max(c.bottom-height, 0))
}

// newVertex takes a position in view space, its offset within the footprint, and its height in world space.
func (c *shadowCaster) newVertex(position geom.Vec3, offset [2]float32, height float32) ShadowVertex {
	fade := geom.Clamp((c.pixelRadius-shadowFadeStart)/(shadowFadeEnd-shadowFadeStart), 0, 1)
	return ShadowVertex{
		Position: position, Darkness: shadowDarkness * fade * (1 - float32(max(c.bottom-height, 0)/maxShadowDrop)),
		Offset: offset, HalfFootprint: c.half, CornerRadius: c.cornerRadius, Sharpness: 1 / c.softnessAt(height),
	}
}

// shadowPatch is the part of a box receiver that a shadow covers, along the receiver's axes.
type shadowPatch struct {
	receiver   *boxReceiver
	low, high  [2]float32
	height     float32
	isComplete bool // no part of the shadow misses the receiver
}

func projectFootprint(caster *shadowCaster, receiver *boxReceiver, minHeight float32) (shadowPatch, bool) {
	offset := caster.center.Sub(receiver.center)
	drop := offset.Dot(receiver.normal) / receiver.normal.Y
	patch := shadowPatch{receiver: receiver, height: caster.center.Y - drop, isComplete: true}
	if drop <= 0 || patch.height < minHeight || caster.id == receiver.id {
		return patch, false
	}
	padding := geom.Mul(caster.softnessAt(patch.height), 0.5)
	offset.Y -= drop
	for index, axis := range receiver.axes {
		// gradient measures a horizontal offset along this axis after its projection onto the slope.
		gradient := axis.Sub(receiver.normal.Scale(axis.Y / receiver.normal.Y))
		middle, spread, half := offset.Dot(axis), float32(0), receiver.half[index]
		for casterIndex, casterAxis := range caster.axes {
			spread += geom.Mul(geom.Abs(gradient.Dot(casterAxis)), caster.half[casterIndex]+padding)
		}
		patch.low[index], patch.high[index] = max(middle-spread, -half), min(middle+spread, half)
		if patch.low[index] >= patch.high[index] {
			return patch, false
		}
		patch.isComplete = patch.isComplete && geom.Abs(middle)+spread <= half
	}
	return patch, true
}

func (s *shadowBuilder) addPatch(caster *shadowCaster, patch *shadowPatch, view *View) {
	receiver, limits := patch.receiver, [2][2]float32{patch.low, patch.high}
	var corners [4]ShadowVertex
	for index := range corners {
		local := receiver.axes[0].Scale(limits[index&1][0]).Add(receiver.axes[1].Scale(limits[index>>1][1]))
		offset := receiver.center.Sub(caster.center).Add(local)
		corners[index] = caster.newVertex(view.RotateToView(receiver.center.Sub(view.Eye).Add(local)),
			[2]float32{offset.Dot(caster.axes[0]), offset.Dot(caster.axes[1])}, patch.height)
	}
	s.vertices = append(s.vertices, corners[0], corners[1], corners[2], corners[2], corners[1], corners[3])
}
