package level

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
	"github.com/sequa-engine/sequa/internal/srgb"
)

// The types in this file mirror the scene file's JSON. A nil pointer is an absent field.

type levelJSON struct {
	Schema  string                    `json:"$schema"`
	Version *int                      `json:"sequaScene"`
	Camera  cameraJSON                `json:"camera"`
	Objects jsonfile.List[objectJSON] `json:"objects"`
	Gravity *[3]float32               `json:"gravity"`
	Joints  jsonfile.List[jointJSON]  `json:"joints"`
	Script  *string                   `json:"script"`
	HUD     jsonfile.List[hudJSON]    `json:"hud"`
	Props   jsontext.Value            `json:"props"`
}

type cameraJSON struct {
	Position           *[3]float32 `json:"position"`
	LookAt             *[3]float32 `json:"lookAt"`
	VerticalFovDeg     *float32    `json:"verticalFovDeg"`
	OrthographicHeight *float32    `json:"orthographicHeight"`
	Near               *float32    `json:"near"`
	Far                *float32    `json:"far"`
	Follow             string      `json:"follow"`
	Mode               *string     `json:"mode"`
	EyeHeight          *float32    `json:"eyeHeight"`
	Margin             *float32    `json:"margin"`
}

// shapeJSON has the fields that an object and a collider share.
type shapeJSON struct {
	Primitive *string     `json:"primitive"`
	Mesh      *string     `json:"mesh"`
	Size      *[3]float32 `json:"size"`
	Position  *[3]float32 `json:"position"`
	Rotation  *[4]float32 `json:"rotation"`
	Scale     *[3]float32 `json:"scale"`
}

type objectJSON struct {
	shapeJSON
	Name          string                    `json:"name"`
	Tags          jsonfile.List[string]     `json:"tags"`
	Color         *colorJSON                `json:"color"`
	SemanticClass int32                     `json:"semanticClass"`
	Collider      *colliderChoiceJSON       `json:"collider"`
	Visible       *bool                     `json:"visible"`
	Solid         *bool                     `json:"solid"`
	Trigger       bool                      `json:"trigger"`
	Props         jsontext.Value            `json:"props"`
	Script        *string                   `json:"script"`
	Components    map[string]jsontext.Value `json:",embed"`
}

type colliderJSON struct {
	shapeJSON
	Convex bool `json:"convex"`
}

type hudJSON struct {
	Text   *string    `json:"text"`
	Bar    *string    `json:"bar"`
	Max    *float32   `json:"max"`
	Anchor *string    `json:"anchor"`
	Object string     `json:"object"`
	Offset [2]float32 `json:"offset"`
	Size   *float32   `json:"size"`
	Width  *float32   `json:"width"`
	Color  *colorJSON `json:"color"`
}

var errShapeRequired = errors.New(`is required: one of box, sphere, capsule, plane; or give a "mesh"`)

// colliderChoiceJSON is "convex", "none" or a list of shapes.
type colliderChoiceJSON struct {
	isConvex bool
	shapes   jsonfile.List[colliderJSON]
}

func (c *colliderChoiceJSON) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '[' {
		if err := json.UnmarshalDecode(decoder, &c.shapes); err != nil {
			return err
		}
		// Checked here, so that lists of empty entries cannot fill the memory before validation starts.
		index := slices.IndexFunc(c.shapes, func(c colliderJSON) bool { return c.Primitive == nil && c.Mesh == nil })
		if index >= 0 {
			pointer := decoder.StackPointer() + jsontext.Pointer(fmt.Sprintf("/%d/primitive", index))
			return &json.SemanticError{JSONPointer: pointer, Err: errShapeRequired}
		}
		return nil
	}
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	var keyword string
	if json.Unmarshal(value, &keyword) != nil || keyword != "convex" && keyword != "none" {
		return fmt.Errorf(`must be "convex", "none" or a list of shapes, not %.40s`, string(value))
	}
	c.isConvex = keyword == "convex"
	return nil
}

// colorJSON is three or four linear numbers, or sRGB in hexadecimal.
type colorJSON scene.Color

func (c *colorJSON) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		linear, err := srgb.ParseHex(token.String())
		*c = colorJSON(scene.ColorOf(linear))
		return err
	}
	var channels jsonfile.List[float32]
	if err := json.UnmarshalDecode(decoder, &channels); err != nil {
		return err
	}
	if len(channels) == 3 {
		channels = append(channels, 1)
	}
	if len(channels) != 4 {
		return fmt.Errorf(`must be [r, g, b], [r, g, b, a] or "#rrggbb", not %d numbers`, len(channels))
	}
	for _, value := range channels {
		if value < 0 || value > 1 {
			return fmt.Errorf(`each number must be from 0 to 1, not %v; for values up to 255, write "#rrggbb"`, value)
		}
	}
	*c = colorJSON(scene.ColorOf([4]float32(channels)))
	return nil
}

func getOrDefault[T any](value *T, defaultValue T) T {
	if value == nil {
		return defaultValue
	}
	return *value
}
