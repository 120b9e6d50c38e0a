package protocol

import (
	"encoding/json/v2"
	"strconv"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// Commands is a batch that is transferred as a JSON array. Decoding validates every value.
type Commands struct {
	scene.Batch
	// Labels includes label commands when encoding, for a peer that asked for them.
	Labels bool
}

// MarshalJSON implements json.Marshaler.
func (c Commands) MarshalJSON() ([]byte, error) { return c.appendJSON(nil), nil }

func (c Commands) appendJSON(out []byte) []byte {
	out = append(out, '[')
	start := len(out)
	for command := range c.All() {
		if op := command.Op(); !op.IsKnown() || op == scene.OpLabel && !c.Labels {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = appendCommand(out, command)
	}
	return append(out, ']')
}

// appendCommand writes the frequent commands directly, which is several times as fast as reflection.
func appendCommand(out []byte, command scene.Command) []byte {
	op := command.Op()
	out = append(append(append(out, `{"op":"`...), op.String()...), '"')
	if op.TargetsObject() {
		out = appendHex(append(out, `,"id":`...), uint64(command.ID()))
	}
	switch op {
	case scene.OpCreate:
		out = appendVisual(appendTransform(append(out, ','), command.Transform()), command.Visual())
	case scene.OpTransform:
		out = appendTransform(append(out, ','), command.Transform())
	case scene.OpVisual:
		out = appendVisual(out, command.Visual())
	case scene.OpCamera:
		out = appendCamera(out, command.Camera())
	case scene.OpLabel:
		label := command.Label()
		out = appendMember(out, op, jsonLabel{label.Name, label.Tags})
	case scene.OpMesh:
		hash, center := command.Mesh()
		out = appendMember(out, op, jsonMesh{hash, center.Array()})
	case scene.OpVariable:
		name, value := command.Variable()
		out = appendMember(out, op, jsonVariable{name, value})
	case scene.OpHUD:
		out = appendMember(out, op, newJSONHUD(command.HUD()))
	}
	return append(out, '}')
}

// appendMember writes value under the op's name.
func appendMember(out []byte, op scene.Op, value any) []byte {
	encoded, _ := json.Marshal(value) // a validated command has finite numbers and valid UTF-8
	return append(append(append(append(out, `,"`...), op.String()...), `":`...), encoded...)
}

func appendTransform(out []byte, t scene.Transform) []byte {
	out = appendVec(append(out, `"transform":{"position":`...), t.Position)
	out = appendNumbers(append(out, `,"rotation":`...), t.Rotation.X, t.Rotation.Y, t.Rotation.Z, t.Rotation.W)
	return append(appendVec(append(out, `,"scale":`...), t.Scale), '}')
}

func appendVisual(out []byte, v scene.Visual) []byte {
	out = append(append(out, `,"visual":{"primitive":"`...), v.Primitive.String()...)
	out = appendVec(append(out, `","size":`...), v.Size)
	out = appendNumbers(append(out, `,"color":`...), v.Color.R, v.Color.G, v.Color.B, v.Color.A)
	out = strconv.AppendInt(append(out, `,"semanticClass":`...), int64(v.SemanticClass), 10)
	if v.Hidden {
		out = append(out, `,"hidden":true`...)
	}
	return append(out, '}')
}

func appendCamera(out []byte, camera scene.Camera) []byte {
	out = appendTransform(append(out, `,"camera":{`...), camera.Transform)
	out = appendNumber(append(out, `,"verticalFovDeg":`...), camera.VerticalFovDeg)
	out = appendNumber(append(out, `,"near":`...), camera.Near)
	out = appendNumber(append(out, `,"far":`...), camera.Far)
	if camera.OrthographicHeight != 0 {
		out = appendNumber(append(out, `,"orthographicHeight":`...), camera.OrthographicHeight)
	}
	return append(out, '}')
}

func appendVec(out []byte, v geom.Vec3) []byte { return appendNumbers(out, v.X, v.Y, v.Z) }

func appendNumbers(out []byte, numbers ...float32) []byte {
	separator := byte('[')
	for _, number := range numbers {
		out = appendNumber(append(out, separator), number)
		separator = ','
	}
	return append(out, ']')
}

func appendNumber(out []byte, number float32) []byte {
	if integer := int64(number); float32(integer) == number {
		return strconv.AppendInt(out, integer, 10)
	}
	return strconv.AppendFloat(out, float64(number), 'g', -1, 32)
}

func appendHex(out []byte, value uint64) []byte {
	out, _ = Hex(value).AppendText(append(out, '"'))
	return append(out, '"')
}
