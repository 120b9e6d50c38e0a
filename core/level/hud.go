package level

import (
	"errors"

	"github.com/sequa-engine/sequa/core/scene"
)

func (p *parser) parseHUD(sources []hudJSON) *fieldError {
	if len(sources) > scene.MaxHUDElements {
		return newFieldError("/hud", "has %d elements; the limit is %d", len(sources), scene.MaxHUDElements)
	}
	for index := range sources {
		element, invalid := p.parseHUDElement(&sources[index])
		if invalid != nil {
			return invalid.addPrefix("/hud/%d", index)
		}
		p.level.HUD = append(p.level.HUD, element)
	}
	return nil
}

func (p *parser) parseHUDElement(source *hudJSON) (element scene.HUDElement, invalid *fieldError) {
	anchor, err := scene.ParseAnchor(getOrDefault(source.Anchor, scene.TopLeft.String()))
	switch {
	case err != nil:
		return element, &fieldError{"/anchor", err}
	case (source.Text == nil) == (source.Bar == nil):
		return element, newFieldError("", `must have exactly one of "text" and "bar"`)
	case source.Text != nil && (source.Max != nil || source.Width != nil):
		return element, newFieldError("/text", `"max" and "width" apply to a bar, not to text %.40q`, *source.Text)
	case source.Text != nil:
		element = scene.TextAt(anchor, *source.Text)
	case *source.Bar == "":
		return element, newFieldError("/bar", "must be the name of a variable, not empty")
	default:
		element = scene.BarAt(anchor, 0, getOrDefault(source.Max, 1))
		element.Text = *source.Bar
		if element.Max <= 0 {
			return element, newFieldError("/max", "%v is not greater than 0", element.Max)
		}
	}
	element.Offset = source.Offset
	element.Size = [2]float32{getOrDefault(source.Width, element.Size[0]), getOrDefault(source.Size, element.Size[1])}
	element.Color = scene.Color(getOrDefault(source.Color, colorJSON(element.Color)))
	if err := scene.CheckHUD("hud", element); err != nil {
		return element, &fieldError{"", errors.Unwrap(err)} // the wrapper only adds the placeholder name
	}
	if source.Object != "" {
		element.Object, invalid = p.findObject("/object", source.Object)
	}
	return element, invalid
}
