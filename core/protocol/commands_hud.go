package protocol

import (
	"cmp"
	"fmt"

	"github.com/sequa-engine/sequa/core/scene"
)

var hudKindNames = [...]string{scene.HUDText: "text", scene.HUDBar: "bar"}

// jsonHUD is a HUD element. One with no Kind is removed.
type jsonHUD struct {
	Name   string      `json:"name"`
	Kind   string      `json:"kind,omitempty"`
	Anchor string      `json:"anchor,omitempty"`
	Object Hex         `json:"object,omitzero"`
	Offset [2]float32  `json:"offset,omitzero"`
	Size   *[2]float32 `json:"size,omitzero"`
	Color  *[4]float32 `json:"color,omitzero"`
	Text   string      `json:"text,omitempty"`
	Value  float32     `json:"value,omitzero"`
	Max    float32     `json:"max,omitzero"`
	Layer  int32       `json:"layer,omitzero"`
}

func newJSONHUD(name string, e scene.HUDElement) jsonHUD {
	if e.Kind == scene.NoHUD {
		return jsonHUD{Name: name}
	}
	return jsonHUD{
		Name: name, Kind: hudKindNames[e.Kind], Anchor: e.Anchor.String(), Object: Hex(e.Object), Offset: e.Offset,
		Size: &e.Size, Color: new(e.Color.Array()), Text: e.Text, Value: e.Value, Max: e.Max, Layer: e.Layer,
	}
}

func (h *jsonHUD) appendTo(batch *scene.Batch) error {
	if h == nil {
		return requireFields("hud", false)
	}
	element, err := h.convert()
	if err != nil {
		return err
	}
	batch.SetHUD(h.Name, element)
	return scene.CheckHUD(h.Name, element)
}

func (h *jsonHUD) convert() (element scene.HUDElement, err error) {
	anchor, err := scene.ParseAnchor(cmp.Or(h.Anchor, scene.TopLeft.String()))
	if err != nil {
		return element, fmt.Errorf("hud.anchor: %w", err)
	}
	switch h.Kind {
	case "":
		return element, nil
	case hudKindNames[scene.HUDText]:
		element = scene.TextAt(anchor, "")
	case hudKindNames[scene.HUDBar]:
		element = scene.BarAt(anchor, 0, 0)
	default:
		return element, fmt.Errorf("hud.kind %.40q is neither text nor bar", h.Kind)
	}
	element.Object, element.Offset, element.Layer = scene.ID(h.Object), h.Offset, h.Layer
	element.Text, element.Value, element.Max = h.Text, h.Value, h.Max
	element.Size = *cmp.Or(h.Size, &element.Size)
	element.Color = scene.ColorOf(*cmp.Or(h.Color, new(element.Color.Array())))
	return element, nil
}
