package level

import (
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

var identityTransform = scene.At(geom.Vec3{})

// sensorComponents make an object not solid by default.
var sensorComponents = []string{"pickup", "hazard", "goal", "checkpoint"}

func (p *parser) parseObject(index int, source *objectJSON) *fieldError {
	object := &p.level.Objects[index]
	object.ID, object.sceneFile = scene.ID(index+1), p.sceneFile
	object.Trigger, object.props = source.Trigger, source.Props
	if invalid := object.setComponents(source.Components); invalid != nil {
		return invalid
	}
	shape, mesh, invalid := p.parseShape(&source.shapeJSON, meshLocation{index, noCollider})
	if invalid != nil {
		return invalid
	}
	defaultColor := colorJSON{0.6, 0.6, 0.6, 1}
	if mesh != nil {
		defaultColor = colorJSON{1, 1, 1, 1}
		mesh.isDrawn = true
		mesh.objects = append(mesh.objects, object)
	}
	object.Transform = shape.Transform
	object.Visual = scene.Visual{
		Primitive:     shape.Primitive,
		Size:          shape.Size,
		Color:         scene.Color(getOrDefault(source.Color, defaultColor)),
		SemanticClass: source.SemanticClass,
		Hidden:        !getOrDefault(source.Visible, true),
	}
	if source.Script != nil {
		object.Script, invalid = p.internScript(*source.Script, fmt.Sprintf("/objects/%d", index))
		if invalid != nil {
			return invalid
		}
	}
	if invalid := p.parseLabel(object, source); invalid != nil {
		return invalid
	}
	isSensor := source.Trigger || slices.ContainsFunc(sensorComponents, object.isEnabled)
	object.Solid = getOrDefault(source.Solid, !isSensor)
	if source.Trigger && object.Solid {
		return newFieldError("/solid", "cannot be true for a trigger")
	}
	if p.level.Player == 0 && object.isEnabled("player") {
		p.level.Player = object.ID
	}
	if source.Collider != nil && !source.Collider.isConvex {
		return p.parseColliders(index, source.Collider.shapes)
	}
	shape.Transform, object.HasDefaultCollider = identityTransform, true
	if mesh != nil {
		shape.Geometry, shape.Convex = mesh.requireGeometry(), source.Collider != nil
	}
	p.defaultColliders[index] = shape
	object.Colliders = p.defaultColliders[index : index+1 : index+1]
	return nil
}

func (p *parser) parseLabel(object *Object, source *objectJSON) *fieldError {
	object.Label = scene.Label{Name: source.Name, Tags: source.Tags}
	if err := object.CheckWithin(maxLabelBytes); err != nil {
		return &fieldError{"/name", err}
	}
	if otherID, isTaken := p.idsByName[source.Name]; isTaken {
		return newFieldError("/name", "%q is already the name of objects[%d]", source.Name, otherID-1)
	}
	if source.Name != "" {
		p.idsByName[source.Name] = object.ID
	}
	return nil
}

func (p *parser) parseColliders(objectIndex int, sources []colliderJSON) *fieldError {
	colliders := make([]Collider, len(sources))
	for index := range sources {
		collider, mesh, invalid := p.parseShape(&sources[index].shapeJSON, meshLocation{objectIndex, index})
		if invalid != nil {
			return invalid.addPrefix("/collider/%d", index)
		}
		if mesh != nil {
			collider.Geometry, collider.Convex = mesh.requireGeometry(), sources[index].Convex
		}
		colliders[index] = collider
	}
	p.level.Objects[objectIndex].Colliders = colliders
	return nil
}

const noCollider = -1

// meshLocation identifies a "mesh" field, of an object or of one of its colliders.
type meshLocation struct{ objectIndex, colliderIndex int }

func (l meshLocation) formatPointer() string {
	if l.colliderIndex == noCollider {
		return fmt.Sprintf("/objects/%d/mesh", l.objectIndex)
	}
	return fmt.Sprintf("/objects/%d/collider/%d/mesh", l.objectIndex, l.colliderIndex)
}

// parseShape returns a transform with a primitive and its size, or with the table entry of a mesh.
func (p *parser) parseShape(source *shapeJSON, location meshLocation) (Collider, *meshEntry, *fieldError) {
	shape := Collider{Primitive: scene.Mesh, Transform: scene.Transform{
		Position: geom.VecOf(getOrDefault(source.Position, [3]float32{})),
		Rotation: geom.QuatOf(getOrDefault(source.Rotation, [4]float32{0, 0, 0, 1})).Unit(),
		Scale:    geom.VecOf(getOrDefault(source.Scale, [3]float32{1, 1, 1})),
	}}
	var mesh *meshEntry
	switch {
	case source.Primitive == nil && source.Mesh == nil:
		return shape, nil, &fieldError{"/primitive", errShapeRequired}
	case source.Primitive != nil && source.Mesh != nil:
		return shape, nil, newFieldError("/mesh", "cannot be combined with primitive %.40q", *source.Primitive)
	case source.Mesh != nil && source.Size != nil:
		return shape, nil, newFieldError("/size", `%v does not apply to a mesh; use "scale"`, *source.Size)
	case source.Mesh != nil:
		reference, err := parseMeshReference(*source.Mesh)
		if err != nil {
			return shape, nil, &fieldError{"/mesh", err}
		}
		mesh = p.level.meshes.internEntry(reference, location)
	default:
		primitive, err := scene.ParsePrimitive(*source.Primitive)
		if err != nil {
			return shape, nil, &fieldError{"/primitive", err}
		}
		defaultSize := [3]float32{1, 1, 1}
		if primitive == scene.Capsule {
			defaultSize[1] = 2
		}
		shape.Primitive, shape.Size = primitive, geom.VecOf(getOrDefault(source.Size, defaultSize))
	}
	return shape, mesh, findFirstError(checkCoordinates("/size", shape.Size),
		checkCoordinates("/position", shape.Position), checkCoordinates("/scale", shape.Scale))
}
