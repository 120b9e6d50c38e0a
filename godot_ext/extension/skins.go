package extension

import (
	"fmt"
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
)

const (
	tagsCallback = "_sequa_tags_changed"
	// capsuleHeightSteps is the resolution of a capsule's height, per width.
	capsuleHeightSteps = 16
)

// skin holds the properties of a SequaSkin.
type skin struct {
	mesh, material, scene  gd.Value
	materialRID            gd.RID
	bounds                 gd.AABB // of the mesh, or else a unit cube
	hasMesh, hasScene, fit bool
	usesMeshMaterials      bool // the mesh has materials, and the skin has no override
}

// skinInstance is one object's instance of a skin's scene.
type skinInstance struct {
	node     gd.Value
	skin     *skin
	data     instanceData
	isHidden bool
}

// skinRegistry holds a view's skins, and the nodes that were instantiated from them.
type skinRegistry struct {
	parent    gd.Value
	byClass   map[int32]*skin
	instances map[scene.ID]*skinInstance
}

func newSkinRegistry(parent, resource gd.Value) *skinRegistry {
	r := &skinRegistry{parent: parent, byClass: map[int32]*skin{}, instances: map[scene.ID]*skinInstance{}}
	if resource.IsNil() || resource.Get("skins").IsNil() {
		return r
	}
	entries := resource.Get("skins")
	for index := range entries.Call("size").Int() {
		gd.Scope(func() { r.registerSkin(entries.Get(index)) })
	}
	return r
}

func (r *skinRegistry) registerSkin(entry gd.Value) {
	if entry.IsNil() {
		return
	}
	class := int32(entry.Get("semantic_class").Int())
	if r.byClass[class] != nil {
		gd.PrintError(fmt.Sprintf("two skins have the class %d, and the first is used", class))
		return
	}
	s := &skin{
		mesh: entry.Get("mesh").Retain(), material: entry.Get("material").Retain(), scene: entry.Get("scene").Retain(),
		fit: entry.Get("fit").Bool(), bounds: gd.AABB{Position: geom.V(-0.5, -0.5, -0.5), Size: geom.V(1, 1, 1)},
	}
	s.hasMesh, s.hasScene = !s.mesh.IsNil(), !s.scene.IsNil()
	if !s.material.IsNil() {
		s.materialRID = s.material.RID()
	}
	if s.hasMesh && !s.hasScene {
		s.bounds = s.mesh.Call("get_aabb").AABB()
		s.usesMeshMaterials = s.materialRID == 0 && s.mesh.Call("get_surface_count").Int() > 0 &&
			!s.mesh.Call("surface_get_material", 0).IsNil()
	}
	if s.hasMesh || s.hasScene || s.materialRID != 0 {
		r.byClass[class] = s
	}
}

func (r *skinRegistry) findSkin(class int32) *skin {
	if len(r.byClass) == 0 {
		return nil
	}
	return r.byClass[class]
}

// fitToObject sets the transform for a skin with those bounds, and returns the skin's radius about its origin.
// A skin is fitted to the bounding box of a mesh object.
func fitToObject(data *instanceData, object *scene.Object, bounds gd.AABB, fit bool) (radius float32) {
	scale, center := object.Scale, geom.Vec3{}
	if fit {
		primitive := object.AsPrimitive()
		shape := primitive.Shape()
		computeScale := func(halfExtent, skinSize float32) float32 {
			if halfExtent == 0 || skinSize == 0 { // an axis of zero extent cannot be scaled
				return 1
			}
			return 2 * halfExtent / skinSize
		}
		scale = geom.V(computeScale(shape.Half.X, bounds.Size.X), computeScale(shape.Half.Y+shape.Stem, bounds.Size.Y),
			computeScale(shape.Half.Z, bounds.Size.Z))
		center = bounds.Position.Add(bounds.Size.Scale(0.5))
		data.setTransform(&primitive.Transform, scale, center)
	} else {
		data.setTransform(&object.Transform, scale, center)
	}
	return bounds.Position.Abs().Add(bounds.Size).Mul(scale).Len()
}

// fitMesh sets the transform of an object whose skin has no scene, and returns its batch and radius.
func (s *skin) fitMesh(object *scene.Object, data *instanceData) (key meshKey, radius float32) {
	key, bounds := meshKey{skin: s}, s.bounds
	if s.hasMesh {
		return key, fitToObject(data, object, bounds, s.fit)
	}
	key.primitive = object.AsPrimitive().Primitive
	if key.primitive == scene.Capsule {
		shape := object.Shape()
		aspectRatio := min(1+shape.Stem/max(shape.Half.Y, 1e-9), 1e4)
		key.capsuleHeight = int32(math.Round(float64(capsuleHeightSteps * aspectRatio)))
		bounds.Size.Y = float32(key.capsuleHeight) / capsuleHeightSteps
		bounds.Position.Y = -bounds.Size.Y / 2
	}
	return key, fitToObject(data, object, bounds, true)
}

// createMesh returns the skin's mesh, or else Godot's own primitive, since that has texture coordinates.
func (s *skin) createMesh(key meshKey) gd.Value {
	switch {
	case s.hasMesh:
		return s.mesh
	case key.primitive == scene.Sphere:
		return gd.New("SphereMesh")
	case key.primitive == scene.Capsule:
		mesh := gd.New("CapsuleMesh")
		mesh.Set("height", float32(key.capsuleHeight)/capsuleHeightSteps)
		return mesh
	}
	mesh := gd.New("BoxMesh")
	if key.primitive == scene.Plane {
		mesh.Set("size", geom.V(1, 0, 1))
	}
	return mesh
}

// updateSkinInstance instantiates a skin's scene for an object, or updates the existing instance.
func (r *skinRegistry) updateSkinInstance(object *scene.Object, s *skin, state *scene.State) {
	var data instanceData
	fitToObject(&data, object, s.bounds, s.fit)
	instance := r.instances[object.ID]
	if instance == nil && object.Hidden ||
		instance != nil && instance.data == data && instance.isHidden == object.Hidden {
		return
	}
	gd.Scope(func() {
		if instance == nil {
			instance = r.instantiateSkin(object.ID, s, &data, state.Label(object.ID).Tags)
		}
		if !instance.node.IsNil() {
			instance.node.Do("set_transform", data.toTransform())
			if instance.isHidden != object.Hidden {
				instance.node.Do("set_visible", !object.Hidden)
			}
		}
		instance.data, instance.isHidden = data, object.Hidden
	})
}

func (r *skinRegistry) instantiateSkin(id scene.ID, s *skin, data *instanceData, tags []string) *skinInstance {
	instance, node := &skinInstance{skin: s}, s.scene.Call("instantiate")
	r.instances[id] = instance
	if !node.Is("Node3D") {
		gd.PrintError(fmt.Sprintf("the root of the skin %v is not a Node3D", s.scene.Get("resource_path")))
		s.hasScene = false
		if !node.IsNil() {
			node.Do("queue_free")
		}
		return instance
	}
	instance.node = node.Retain()
	node.Do("set_transform", data.toTransform())
	r.parent.Do("add_child", node, false, internalModeBack)
	r.notifyTags(id, tags)
	return instance
}

// notifyTags passes an object's tags to its node, if that has the callback.
func (r *skinRegistry) notifyTags(id scene.ID, tags []string) {
	instance := r.instances[id]
	if instance == nil || instance.node.IsNil() {
		return
	}
	gd.Scope(func() {
		script := instance.node.Call("get_script")
		isRunnable := script.IsNil() || script.Call("can_instantiate").Bool() // in the editor, only a tool script is
		if isRunnable && instance.node.Call("has_method", tagsCallback).Bool() {
			instance.node.Do("call", tagsCallback, tags)
		}
	})
}

// handleEvents removes the instances that events made obsolete, and passes changed tags to the others.
func (r *skinRegistry) handleEvents(events []sceneEvent, state *scene.State) {
	for index := range events {
		event := &events[index]
		instance := r.instances[event.id]
		if instance == nil {
			continue
		}
		switch object := state.Object(event.id); {
		case event.op == scene.OpDestroy || object == nil || instance.skin != r.findSkin(object.SemanticClass):
			r.removeInstance(event.id)
		case event.op == scene.OpLabel:
			r.notifyTags(event.id, event.label.Tags)
		}
	}
}

func (r *skinRegistry) removeInstance(id scene.ID) {
	instance := r.instances[id]
	delete(r.instances, id)
	hideAndFree(&instance.node)
}

func (r *skinRegistry) free() {
	for id := range r.instances {
		r.removeInstance(id)
	}
	for _, s := range r.byClass {
		s.mesh.Release()
		s.material.Release()
		s.scene.Release()
	}
}
