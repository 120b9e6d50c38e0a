// Package scene defines the data model that every part of SEQUA shares: objects, variables,
// the HUD, the commands that change them, and the resulting state.
package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
)

// ID identifies a live object. It is never 0, which buffers use for "nothing".
type ID uint64

// FirstSpawnedID starts the range of ids that games spawn. Scene files and
// edits use the ids below it.
const FirstSpawnedID ID = 1 << 63

func (id ID) String() string { return fmt.Sprintf("%016x", uint64(id)) }

// Primitive is the kind of an object's geometry.
type Primitive uint32

// The primitives.
const (
	Box Primitive = iota
	Sphere
	Capsule
	Plane
	// Mesh draws the asset that Visual.Mesh names.
	Mesh
)

var primitiveNames = []string{"box", "sphere", "capsule", "plane", "mesh"}

func (p Primitive) String() string {
	if p > Mesh {
		return fmt.Sprintf("primitive %d", uint32(p))
	}
	return primitiveNames[p]
}

// ParsePrimitive returns the primitive with that name, in any case. It rejects Mesh, which needs an asset.
func ParsePrimitive(name string) (Primitive, error) {
	names := primitiveNames[:Mesh]
	index := slices.Index(names, strings.ToLower(name))
	if index < 0 {
		return 0, fmt.Errorf("%.40q is not one of %s", name, strings.Join(names, ", "))
	}
	return Primitive(index), nil
}

// Transform scales, rotates, then translates an object.
type Transform struct {
	Position geom.Vec3
	Rotation geom.Quat
	Scale    geom.Vec3
}

// At returns the transform that only translates an object to position.
func At(position geom.Vec3) Transform {
	return Transform{Position: position, Rotation: geom.NoRotation(), Scale: geom.V(1, 1, 1)}
}

// Visual is an object's appearance. Size is its full extent on each axis.
type Visual struct {
	Primitive     Primitive
	Size          geom.Vec3
	Color         Color
	SemanticClass int32
	// Hidden leaves the object out of every buffer. It still collides.
	Hidden bool
	// Mesh is the asset of the primitive Mesh. Size and MeshCenter are then its bounding box, and do not resize it.
	Mesh       asset.Hash
	MeshCenter geom.Vec3
}

// MeshVisual returns the visual that shows a mesh in its own colors.
func MeshVisual(hash asset.Hash, bounds geom.Bounds) Visual {
	return Visual{Primitive: Mesh, Size: bounds.Size(), Color: RGB(1, 1, 1), Mesh: hash, MeshCenter: bounds.Center()}
}

// WithMeshOf returns the visual as an OpMesh command leaves it. The command has no effect on other primitives.
func (v Visual) WithMeshOf(command Command) Visual {
	if v.Primitive == Mesh {
		v.Mesh, v.MeshCenter = command.Mesh()
	}
	return v
}

// Object is one entity of a scene.
type Object struct {
	ID ID
	Transform
	Visual
}

// Label identifies an object to people and to skins.
type Label struct {
	Name string
	Tags []string
}

// IsZero reports whether the label has no name and no tags.
func (l Label) IsZero() bool { return l.Name == "" && len(l.Tags) == 0 }

// Equal reports whether two labels have the same name and tags.
func (l Label) Equal(other Label) bool {
	return l.Name == other.Name && slices.Equal(l.Tags, other.Tags)
}

// Camera looks along its -Z. Its scale has no effect.
type Camera struct {
	Transform
	VerticalFovDeg, Near, Far float32
	// OrthographicHeight, unless 0, selects a parallel projection that shows this many meters from top to bottom.
	OrthographicHeight float32
}

// LookAt returns a camera with the default projection, at position and facing target.
func LookAt(position, target geom.Vec3) Camera {
	camera := Camera{Transform: At(position), VerticalFovDeg: 60, Near: 0.1, Far: 1000}
	camera.Rotation = geom.LookAlong(target.Sub(position))
	return camera
}

// DefaultCamera returns the camera of a scene that sets none.
func DefaultCamera() Camera { return LookAt(geom.V(0, 3, 8), geom.Vec3{}) }

// Describe returns an object's name, or if it has none its primitive and number.
func Describe(o *Object, label Label) string {
	switch {
	case label.Name != "":
		return label.Name
	case o.ID >= FirstSpawnedID:
		return fmt.Sprintf("spawned %v #%d", o.Primitive, uint64(o.ID-FirstSpawnedID))
	}
	return fmt.Sprintf("%v #%d", o.Primitive, uint64(o.ID))
}
