package scene

import (
	"math"
	"strings"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
)

// Command is one command of a batch. Which accessors apply depends on its Op.
type Command []byte

// Op returns the kind of the command.
func (c Command) Op() Op { return Op(littleEndian.Uint32(c)) }

// ID returns the object that the command refers to, or 0.
func (c Command) ID() ID { return ID(littleEndian.Uint64(c[8:])) }

// Transform applies to OpCreate, OpTransform and OpCamera.
func (c Command) Transform() Transform {
	body := c[headerBytes:][:transformBytes]
	return Transform{
		Position: readVec(body),
		Rotation: geom.Quat{
			X: readFloat(body[12:]), Y: readFloat(body[16:]), Z: readFloat(body[20:]), W: readFloat(body[24:]),
		},
		Scale: readVec(body[28:]),
	}
}

// Visual applies to OpCreate and OpVisual. Its Mesh and MeshCenter come in the following OpMesh command.
func (c Command) Visual() Visual {
	body := c[headerBytes:]
	if c.Op() == OpCreate {
		body = body[transformBytes:]
	}
	body = body[:visualBytes]
	return Visual{
		Primitive:     Primitive(littleEndian.Uint32(body)),
		Size:          readVec(body[4:]),
		Color:         readColor(body[16:]),
		SemanticClass: int32(littleEndian.Uint32(body[32:])),
		Hidden:        littleEndian.Uint32(body[36:])&flagHidden != 0,
	}
}

// Mesh applies to OpMesh.
func (c Command) Mesh() (hash asset.Hash, center geom.Vec3) {
	return asset.Hash(c[headerBytes:]), readVec(c[headerBytes+len(hash):])
}

// Camera applies to OpCamera.
func (c Command) Camera() Camera {
	projection := c[headerBytes+transformBytes:]
	return Camera{
		Transform:          c.Transform(),
		VerticalFovDeg:     readFloat(projection),
		Near:               readFloat(projection[4:]),
		Far:                readFloat(projection[8:]),
		OrthographicHeight: readFloat(projection[12:]),
	}
}

// Label applies to OpLabel.
func (c Command) Label() Label {
	name, remaining, _ := strings.Cut(string(c[headerBytes:]), "\x00")
	label := Label{Name: name}
	for tag := range strings.SplitSeq(remaining, "\x00") {
		if tag == "" {
			break
		}
		label.Tags = append(label.Tags, tag)
	}
	return label
}

// Variable applies to OpVariable. The zero Value removes the variable.
func (c Command) Variable() (name string, value Value) {
	body := c[headerBytes:]
	value.Kind = ValueKind(littleEndian.Uint32(body))
	value.Number = math.Float64frombits(littleEndian.Uint64(body[8:]))
	name, value.Text = readStringPair(body[variableBytes:])
	return name, value
}

// HUD applies to OpHUD. The zero HUDElement removes the element.
func (c Command) HUD() (name string, element HUDElement) {
	body := c[headerBytes:]
	element = HUDElement{
		Kind:   HUDKind(littleEndian.Uint32(body)),
		Anchor: Anchor(littleEndian.Uint32(body[4:])),
		Layer:  int32(littleEndian.Uint32(body[8:])),
		Object: c.ID(),
		Offset: [2]float32{readFloat(body[12:]), readFloat(body[16:])},
		Size:   [2]float32{readFloat(body[20:]), readFloat(body[24:])},
		Value:  readFloat(body[28:]),
		Max:    readFloat(body[32:]),
		Color:  readColor(body[36:]),
	}
	name, element.Text = readStringPair(body[hudBytes:])
	return name, element
}

func readStringPair(encoded []byte) (first, second string) {
	first, remaining, _ := strings.Cut(string(encoded), "\x00")
	second, _, _ = strings.Cut(remaining, "\x00")
	return first, second
}

func readFloat(encoded []byte) float32 { return math.Float32frombits(littleEndian.Uint32(encoded)) }

func readVec(encoded []byte) geom.Vec3 {
	encoded = encoded[:12]
	return geom.V(readFloat(encoded), readFloat(encoded[4:]), readFloat(encoded[8:]))
}

func readColor(encoded []byte) Color {
	return Color{readFloat(encoded), readFloat(encoded[4:]), readFloat(encoded[8:]), readFloat(encoded[12:])}
}
