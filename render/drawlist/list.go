// Package drawlist decides what an adapter draws: culling, level of detail, instancing, the order of transparent
// objects, and drop shadows. It uses no graphics API, and allocates nothing in the steady state.
package drawlist

import (
	"cmp"
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// Options selects what List.Build computes.
type Options struct {
	// Blending sends transparent objects and surfaces to List.Transparent. Without it they count as opaque.
	Blending bool
	// Shadows fills List.ShadowVertices.
	Shadows bool
	// KeepOutOfView disables frustum culling, for an engine that has other cameras or shadow maps.
	KeepOutOfView bool
	// Skip, if set, reports the objects to leave out.
	Skip func(*scene.Object) bool
}

// Item is a primitive, or the bounding box of a mesh, in view space.
type Item struct {
	Object   *scene.Object
	Shape    scene.Shape
	Center   geom.Vec3
	Rotation geom.Quat
	// Radius is that of the bounding sphere in meters. PixelRadius is +Inf if that sphere reaches the camera.
	Radius, PixelRadius float32
	InView              bool
}

// WorldCenter returns the center of a primitive, or of the bounding box that an object declares for its mesh.
func (i *Item) WorldCenter() geom.Vec3 {
	if i.Object.Primitive != scene.Mesh {
		return i.Object.Position
	}
	return toWorldSpace(i.Object, i.Object.MeshCenter)
}

func toWorldSpace(object *scene.Object, point geom.Vec3) geom.Vec3 {
	return object.Position.Add(object.Rotation.Unit().Rotate(point.Mul(object.Scale)))
}

// MeshInstance is an object that is drawn with a mesh.
type MeshInstance struct {
	Item
	Mesh *Mesh
	// Matrix converts from the mesh's space to view space.
	Matrix Matrix
	// Mirrored means that the scale reverses the winding of triangles.
	Mirrored bool
}

// MeshGroup is the instances that one instanced draw can share, from near to far.
type MeshGroup struct {
	Mesh      *Mesh
	Mirrored  bool
	Instances []*MeshInstance
}

// List is what one view shows of a scene. The zero value is ready for Build, which reuses its memory. Its
// contents are valid until the next Build or the next change to the objects.
type List struct {
	// MeshGroups is ordered from near to far. With Options.Blending, it has only the objects whose alpha is 1,
	// and their blended surfaces are in Transparent.
	MeshGroups []*MeshGroup
	// Transparent is in drawing order.
	Transparent []TransparentItem
	// ShadowVertices is a triangle list that darkens the opaque surfaces under it.
	ShadowVertices []ShadowVertex
	// NearestDepth and FarthestDepth bound the depth of all that is in view, within the camera's own range.
	NearestDepth, FarthestDepth float32

	order         idOrder
	meshes        map[asset.Hash]*Mesh
	usedMeshes    []*Mesh
	instances     []MeshInstance
	instanceOrder []*MeshInstance
	sorter        transparentSorter
	shadows       shadowBuilder
	item          Item // a local variable would escape to the heap through addOpaque
}

// BoundingRadius returns the radius of a sphere that contains shape.
func BoundingRadius(shape scene.Shape) float32 {
	if shape.Round {
		return max(shape.Half.X, shape.Half.Y, shape.Half.Z) + shape.Stem
	}
	return shape.Half.Len()
}

// IsInvisible reports whether an object with that bounding radius is in no buffer, from any distance.
func IsInvisible(object *scene.Object, radius float32) bool {
	return object.Hidden || object.Color.A <= 0 || radius < 1e-12
}

// Build fills the list. Opaque primitives are not stored, since each adapter has its own layout for them: they
// are passed in order of ID to addOpaque, which must copy what it keeps. A mesh that assets lacks counts as its
// bounding box.
func (l *List) Build(
	objects []scene.Object, assets *asset.Library, view *View, options Options, addOpaque func(*Item),
) {
	l.reset(view)
	item := &l.item
	for _, entry := range l.order.update(objects) {
		object := &objects[entry.index]
		if options.Skip != nil && options.Skip(object) {
			continue
		}
		var mesh *Mesh
		worldCenter, shape := object.Position, object.Shape()
		if object.Primitive == scene.Mesh {
			mesh = l.findMesh(object.Mesh, assets)
			worldCenter, shape = computeMeshBounds(object, mesh)
		}
		// Most of a large level is culled here, before the item is filled.
		radius, center := BoundingRadius(shape), view.RotateToView(worldCenter.Sub(view.Eye))
		inView := view.IsSphereVisible(center, radius)
		if IsInvisible(object, radius) ||
			!inView && !options.KeepOutOfView && !view.IsSphereVisible(center, radius+maxShadowDrop) {
			continue
		}
		item.Object, item.Shape, item.Center, item.InView = object, shape, center, inView
		item.Radius, item.PixelRadius = radius, view.pixelRadius(center, radius)
		if options.Shadows && item.PixelRadius > shadowFadeStart {
			l.shadows.addCandidate(item, worldCenter, mesh, view)
		}
		if inView {
			l.extendDepthRange(-center.Z, radius)
		} else if !options.KeepOutOfView {
			continue
		}
		item.Rotation = view.inverseRotation
		if object.Rotation != geom.NoRotation() {
			item.Rotation = view.inverseRotation.Mul(object.Rotation.Unit())
		}
		switch {
		case mesh != nil:
			l.instances = append(l.instances, newMeshInstance(item, mesh, view))
		case options.Blending && object.Color.A < 1:
			l.sorter.add(TransparentItem{Item: *item})
		default:
			addOpaque(item)
		}
	}
	l.NearestDepth, l.FarthestDepth = max(l.NearestDepth, view.Near), min(l.FarthestDepth, view.Far)
	if l.NearestDepth > l.FarthestDepth { // nothing is in view
		l.NearestDepth, l.FarthestDepth = view.Near, view.Far
	}
	l.groupInstances(options.Blending)
	l.Transparent = l.sorter.appendSorted(l.Transparent[:0], view)
	l.ShadowVertices = l.shadows.build(view)
}

func (l *List) reset(view *View) {
	for _, mesh := range l.usedMeshes {
		mesh.objectCount = 0
	}
	for _, group := range l.MeshGroups {
		group.Instances = group.Instances[:0]
	}
	l.usedMeshes, l.instances, l.MeshGroups = l.usedMeshes[:0], l.instances[:0], l.MeshGroups[:0]
	l.NearestDepth, l.FarthestDepth = view.Far, view.Near
	l.sorter.reset()
	l.shadows.reset()
}

// extendDepthRange compares directly, since min and max cost more for their handling of NaN.
func (l *List) extendDepthRange(depth, radius float32) {
	if nearest := depth - radius; nearest < l.NearestDepth {
		l.NearestDepth = nearest
	}
	if farthest := depth + radius; farthest > l.FarthestDepth {
		l.FarthestDepth = farthest
	}
}

// findMesh returns the mesh with that hash and counts one use of it, or returns nil.
func (l *List) findMesh(hash asset.Hash, assets *asset.Library) *Mesh {
	mesh := l.meshes[hash]
	if mesh == nil {
		source := assets.Mesh(hash)
		if source == nil {
			return nil
		}
		if l.meshes == nil {
			l.meshes = map[asset.Hash]*Mesh{}
		}
		mesh = newMesh(source)
		l.meshes[hash] = mesh
	}
	if mesh.objectCount == 0 {
		l.usedMeshes = append(l.usedMeshes, mesh)
	}
	mesh.objectCount++
	return mesh
}

// computeMeshBounds returns the bounding box of an object's mesh, which may be nil, with its center in world space.
func computeMeshBounds(object *scene.Object, mesh *Mesh) (geom.Vec3, scene.Shape) {
	bounds := box{object.MeshCenter, object.Size.Abs().Scale(0.5)}
	if mesh != nil {
		bounds = mesh.bounds
	}
	return toWorldSpace(object, bounds.center), scene.Shape{Half: bounds.half.Mul(object.Scale.Abs())}
}

func newMeshInstance(item *Item, mesh *Mesh, view *View) MeshInstance {
	scale := item.Object.Scale
	return MeshInstance{
		Item: *item, Mesh: mesh, Mirrored: scale.X < 0 != (scale.Y < 0) != (scale.Z < 0),
		Matrix: newMatrix(item.Rotation, scale, view.ToViewSpace(item.Object.Position)),
	}
}

// groupInstances orders from near to far, so that the depth test rejects most hidden fragments before shading.
func (l *List) groupInstances(blending bool) {
	l.instanceOrder = l.instanceOrder[:0]
	for index := range l.instances {
		l.instanceOrder = append(l.instanceOrder, &l.instances[index])
	}
	slices.SortFunc(l.instanceOrder, func(a, b *MeshInstance) int {
		if a.Center.Z != b.Center.Z {
			return cmp.Compare(b.Center.Z, a.Center.Z)
		}
		return cmp.Compare(a.Object.ID, b.Object.ID)
	})
	for _, instance := range l.instanceOrder {
		isTransparent := blending && instance.Object.Color.A < 1
		for index := range instance.Mesh.Surfaces {
			if surface := &instance.Mesh.Surfaces[index]; isTransparent || blending && surface.IsBlended() {
				l.sorter.add(newSurfaceItem(instance, surface))
			}
		}
		if !isTransparent {
			l.addToGroup(instance)
			l.shadows.addMeshReceiver(instance)
		}
	}
}

func (l *List) addToGroup(instance *MeshInstance) {
	group := &instance.Mesh.groups[0]
	if instance.Mirrored {
		group = &instance.Mesh.groups[1]
	}
	if len(group.Instances) == 0 {
		group.Mesh, group.Mirrored = instance.Mesh, instance.Mirrored
		l.MeshGroups = append(l.MeshGroups, group)
	}
	group.Instances = append(group.Instances, instance)
}
