package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

type jsonCommand struct {
	Op        string         `json:"op"`
	ID        *Hex           `json:"id"`
	Transform *jsonTransform `json:"transform"`
	Visual    *jsonVisual    `json:"visual"`
	Camera    *jsonCamera    `json:"camera"`
	Label     *jsonLabel     `json:"label"`
	Mesh      *jsonMesh      `json:"mesh"`
	Variable  *jsonVariable  `json:"variable"`
	HUD       *jsonHUD       `json:"hud"`
}

type jsonTransform struct {
	Position *[3]float32 `json:"position"`
	Rotation *[4]float32 `json:"rotation"`
	Scale    *[3]float32 `json:"scale"`
}

type jsonVisual struct {
	Primitive     *string     `json:"primitive"`
	Size          *[3]float32 `json:"size"`
	Color         *[4]float32 `json:"color"`
	SemanticClass *int32      `json:"semanticClass"`
	Hidden        bool        `json:"hidden"`
}

type jsonCamera struct {
	Transform          *jsonTransform `json:"transform"`
	VerticalFovDeg     *float32       `json:"verticalFovDeg"`
	Near               *float32       `json:"near"`
	Far                *float32       `json:"far"`
	OrthographicHeight float32        `json:"orthographicHeight"`
}

type jsonLabel struct {
	Name string                `json:"name"`
	Tags jsonfile.List[string] `json:"tags"`
}

type jsonMesh struct {
	Asset  asset.Hash `json:"asset"`
	Center [3]float32 `json:"center"`
}

type jsonVariable struct {
	Name  string      `json:"name"`
	Value scene.Value `json:"value"`
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom, appending to the batch.
func (c *Commands) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	opening, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if opening.Kind() != '[' {
		return fmt.Errorf("must be an array, not %.40s", opening.String())
	}
	for decoder.PeekKind() != ']' {
		var command jsonCommand
		if err := json.UnmarshalDecode(decoder, &command); err != nil {
			return err
		}
		if err := command.appendTo(&c.Batch); err != nil {
			return &json.SemanticError{JSONPointer: decoder.StackPointer(), Err: err}
		}
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	return c.Check()
}

func (c *jsonCommand) appendTo(batch *scene.Batch) error {
	switch c.Op {
	case scene.OpCamera.String():
		camera, err := c.Camera.convert()
		batch.SetCamera(&camera)
		return err
	case scene.OpVariable.String():
		if c.Variable == nil {
			return requireFields("variable", false)
		}
		batch.SetVariable(c.Variable.Name, c.Variable.Value)
		return scene.CheckVariable(c.Variable.Name, c.Variable.Value)
	case scene.OpHUD.String():
		return c.HUD.appendTo(batch)
	}
	if err := requireFields("op id", c.Op != "", c.ID != nil); err != nil {
		return err
	}
	return c.appendObjectCommand(batch, scene.ID(*c.ID))
}

func (c *jsonCommand) appendObjectCommand(batch *scene.Batch, id scene.ID) error {
	switch c.Op {
	case scene.OpCreate.String():
		transform, transformErr := c.Transform.convert()
		visual, visualErr := c.Visual.convert()
		batch.Create(&scene.Object{ID: id, Transform: transform, Visual: visual})
		return errors.Join(transformErr, visualErr)
	case scene.OpDestroy.String():
		batch.Destroy(id)
		return nil
	case scene.OpTransform.String():
		transform, err := c.Transform.convert()
		batch.SetTransform(id, &transform)
		return err
	case scene.OpVisual.String():
		visual, err := c.Visual.convert()
		batch.SetVisual(id, &visual)
		return err
	case scene.OpMesh.String():
		if c.Mesh == nil {
			return requireFields("mesh", false)
		}
		batch.BindMesh(id, c.Mesh.Asset, geom.VecOf(c.Mesh.Center))
		return nil
	case scene.OpLabel.String():
		if c.Label == nil {
			return requireFields("label", false)
		}
		label := scene.Label{Name: c.Label.Name, Tags: c.Label.Tags}
		batch.SetLabel(id, label)
		return label.Check()
	}
	return fmt.Errorf("op %.40q is not one of create, destroy, transform, visual, camera, mesh, variable, hud", c.Op)
}

func (t *jsonTransform) convert() (scene.Transform, error) {
	if t == nil {
		return scene.Transform{}, requireFields("transform", false)
	}
	err := requireFields("position rotation scale", t.Position != nil, t.Rotation != nil, t.Scale != nil)
	if err != nil {
		return scene.Transform{}, fmt.Errorf("transform.%w", err)
	}
	return scene.Transform{
		Position: geom.VecOf(*t.Position), Rotation: geom.QuatOf(*t.Rotation), Scale: geom.VecOf(*t.Scale),
	}, nil
}

func (v *jsonVisual) convert() (scene.Visual, error) {
	if v == nil {
		return scene.Visual{}, requireFields("visual", false)
	}
	err := requireFields("primitive size color semanticClass",
		v.Primitive != nil, v.Size != nil, v.Color != nil, v.SemanticClass != nil)
	if err != nil {
		return scene.Visual{}, fmt.Errorf("visual.%w", err)
	}
	visual := scene.Visual{
		Primitive: scene.Mesh, Size: geom.VecOf(*v.Size), Color: scene.ColorOf(*v.Color),
		SemanticClass: *v.SemanticClass, Hidden: v.Hidden,
	}
	if strings.EqualFold(*v.Primitive, scene.Mesh.String()) {
		return visual, nil
	}
	visual.Primitive, err = scene.ParsePrimitive(*v.Primitive)
	if err != nil {
		return scene.Visual{}, fmt.Errorf("visual.primitive: %w", err)
	}
	return visual, nil
}

func (c *jsonCamera) convert() (scene.Camera, error) {
	if c == nil {
		return scene.Camera{}, requireFields("camera", false)
	}
	err := requireFields("verticalFovDeg near far", c.VerticalFovDeg != nil, c.Near != nil, c.Far != nil)
	if err != nil {
		return scene.Camera{}, fmt.Errorf("camera.%w", err)
	}
	transform, err := c.Transform.convert()
	return scene.Camera{
		Transform: transform, VerticalFovDeg: *c.VerticalFovDeg, Near: *c.Near, Far: *c.Far,
		OrthographicHeight: c.OrthographicHeight,
	}, err
}
