package scene

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
)

// Sizes of the parts of commands, as in sequa_adapter.h.
const (
	headerBytes      = 16 // op, size, ID
	transformBytes   = 40
	visualBytes      = 40
	projectionBytes  = 16
	meshBytes        = 32
	variableBytes    = 16 // before its strings
	hudBytes         = 52 // before its strings
	commandAlignment = 8
)

// flagHidden is the bit of a visual's flags for Visual.Hidden.
const flagHidden = 1

// minCommandBytes is the least size of each op's command. A later format may append fields.
var minCommandBytes = [...]int{
	OpCreate:    headerBytes + transformBytes + visualBytes,
	OpDestroy:   headerBytes,
	OpTransform: headerBytes + transformBytes,
	OpVisual:    headerBytes + visualBytes,
	OpCamera:    headerBytes + transformBytes + projectionBytes,
	OpLabel:     headerBytes + 2,
	OpMesh:      headerBytes + meshBytes,
	OpVariable:  headerBytes + variableBytes + 2,
	OpHUD:       headerBytes + hudBytes + 2,
}

var littleEndian = binary.LittleEndian

// Batch is a sequence of commands in the flat little-endian layout that sequa_adapter.h describes.
// The same bytes go to C adapters and over the binary wire, and batches concatenate by appending.
//
// Bytes from outside the program must pass Check before any other use.
type Batch []byte

// appendCommand appends a header and returns the body, whose every byte the caller must write.
func (b *Batch) appendCommand(op Op, id ID, size int) []byte {
	start := len(*b)
	*b = slices.Grow(*b, size)[:start+size]
	command := (*b)[start:]
	littleEndian.PutUint32(command, uint32(op))
	littleEndian.PutUint32(command[4:], uint32(size))
	littleEndian.PutUint64(command[8:], uint64(id))
	return command[headerBytes:]
}

// appendWithStrings appends a command whose fixed fields precede NUL-terminated strings, and returns those fields.
func (b *Batch) appendWithStrings(op Op, id ID, fixedBytes int, strings ...string) []byte {
	size := headerBytes + fixedBytes
	for _, text := range strings {
		size += len(text) + 1
	}
	body := b.appendCommand(op, id, (size+commandAlignment-1)&^(commandAlignment-1))
	clear(body)
	offset := fixedBytes
	for _, text := range strings {
		offset += copy(body[offset:], text) + 1
	}
	return body[:fixedBytes]
}

// Create appends the commands that add an object to the scene.
func (b *Batch) Create(object *Object) {
	body := b.appendCommand(OpCreate, object.ID, minCommandBytes[OpCreate])
	putTransform(body, &object.Transform)
	putVisual(body[transformBytes:], &object.Visual)
	b.bindVisualMesh(object.ID, &object.Visual)
}

// Destroy appends a command that removes an object.
func (b *Batch) Destroy(id ID) { b.appendCommand(OpDestroy, id, minCommandBytes[OpDestroy]) }

// SetTransform appends a command that moves an object.
func (b *Batch) SetTransform(id ID, transform *Transform) {
	putTransform(b.appendCommand(OpTransform, id, minCommandBytes[OpTransform]), transform)
}

// SetVisual appends the commands that replace an object's visual.
func (b *Batch) SetVisual(id ID, visual *Visual) {
	putVisual(b.appendCommand(OpVisual, id, minCommandBytes[OpVisual]), visual)
	b.bindVisualMesh(id, visual)
}

func (b *Batch) bindVisualMesh(id ID, visual *Visual) {
	if !visual.Mesh.IsZero() || visual.MeshCenter != (geom.Vec3{}) {
		b.BindMesh(id, visual.Mesh, visual.MeshCenter)
	}
}

// BindMesh appends a command that binds an object to a mesh. Create and SetVisual call it as needed.
func (b *Batch) BindMesh(id ID, hash asset.Hash, center geom.Vec3) {
	body := b.appendCommand(OpMesh, id, minCommandBytes[OpMesh])
	clear(body)
	hashBytes := copy(body, hash[:])
	putVec(body[hashBytes:], center)
}

// SetCamera appends a command that replaces the camera.
func (b *Batch) SetCamera(camera *Camera) {
	putCamera(b.appendCommand(OpCamera, 0, minCommandBytes[OpCamera]), camera)
}

// SetLabel appends a command that replaces an object's name and tags.
func (b *Batch) SetLabel(id ID, label Label) {
	var storage [8]string
	strings := append(append(storage[:0], label.Name), label.Tags...)
	b.appendWithStrings(OpLabel, id, 0, append(strings, "")...) // the empty string ends the list
}

// SetVariable appends a command that sets a variable, or removes it if value is the zero Value.
func (b *Batch) SetVariable(name string, value Value) {
	body := b.appendWithStrings(OpVariable, 0, variableBytes, name, value.Text)
	littleEndian.PutUint32(body, uint32(value.Kind))
	littleEndian.PutUint64(body[8:], math.Float64bits(value.Number))
}

// SetHUD appends a command that sets a HUD element, or removes it if element is the zero HUDElement.
func (b *Batch) SetHUD(name string, element HUDElement) {
	putHUD(b.appendWithStrings(OpHUD, element.Object, hudBytes, name, element.Text), &element)
}

// All iterates over the commands in order, those of unknown ops included.
func (b Batch) All() iter.Seq[Command] {
	return func(yield func(Command) bool) {
		for remaining := b; len(remaining) > 0; {
			size := littleEndian.Uint32(remaining[4:])
			if !yield(Command(remaining[:size])) {
				return
			}
			remaining = remaining[size:]
		}
	}
}

func putFloat(out []byte, value float32) { littleEndian.PutUint32(out, math.Float32bits(value)) }

func putVec(out []byte, v geom.Vec3) {
	out = out[:12]
	putFloat(out, v.X)
	putFloat(out[4:], v.Y)
	putFloat(out[8:], v.Z)
}

func putColor(out []byte, color Color) {
	putVec(out, geom.V(color.R, color.G, color.B))
	putFloat(out[12:], color.A)
}

func putTransform(out []byte, t *Transform) {
	out = out[:transformBytes]
	putVec(out, t.Position)
	putVec(out[12:], geom.V(t.Rotation.X, t.Rotation.Y, t.Rotation.Z))
	putFloat(out[24:], t.Rotation.W)
	putVec(out[28:], t.Scale)
}

func putVisual(out []byte, visual *Visual) {
	out = out[:visualBytes]
	littleEndian.PutUint32(out, uint32(visual.Primitive))
	putVec(out[4:], visual.Size)
	putColor(out[16:], visual.Color)
	littleEndian.PutUint32(out[32:], uint32(visual.SemanticClass))
	var flags uint32
	if visual.Hidden {
		flags = flagHidden
	}
	littleEndian.PutUint32(out[36:], flags)
}

func putCamera(out []byte, camera *Camera) {
	putTransform(out, &camera.Transform)
	putVec(out[transformBytes:], geom.V(camera.VerticalFovDeg, camera.Near, camera.Far))
	putFloat(out[transformBytes+12:], camera.OrthographicHeight)
}

func putHUD(out []byte, element *HUDElement) {
	littleEndian.PutUint32(out, uint32(element.Kind))
	littleEndian.PutUint32(out[4:], uint32(element.Anchor))
	littleEndian.PutUint32(out[8:], uint32(element.Layer))
	putVec(out[12:], geom.V(element.Offset[0], element.Offset[1], element.Size[0]))
	putVec(out[24:], geom.V(element.Size[1], element.Value, element.Max))
	putColor(out[36:], element.Color)
}
