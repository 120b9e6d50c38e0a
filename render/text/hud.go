package text

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/drawlist"
)

// Lengths are in HUD units.
const (
	imageMargin = 16
	labelGap    = 6 // between an object and the element above it
)

// maxOverdraw bounds memory: elements are omitted once the sprites have this many times the image's pixels.
const maxOverdraw = 16

// Sprite is an image, and the position of its top left corner. The pixels never change, so Image is a cache key.
// Its Rect starts at (0, 0).
type Sprite struct {
	Position image.Point
	Image    *image.RGBA
}

// cache holds the values that the current and the previous Layout used.
type cache[Key comparable, Value any] struct{ current, previous map[Key]Value }

func (c *cache[Key, Value]) getOrCreate(key Key, create func() Value) Value {
	value, found := c.current[key]
	if found {
		return value
	}
	value, found = c.previous[key]
	if !found {
		value = create()
	}
	if c.current == nil {
		c.current = map[Key]Value{}
	}
	c.current[key] = value
	return value
}

func (c *cache[Key, Value]) evictUnused() {
	c.current, c.previous = c.previous, c.current
	clear(c.current)
}

// formattedTemplate is a template's text, and the variables that it was formatted with.
type formattedTemplate struct {
	names  []string
	values []scene.Value
	text   string
}

// HUD lays out a scene's HUD. It rasterizes an element only when its appearance changes, and otherwise allocates
// nothing. The zero value is ready for use by one goroutine.
type HUD struct {
	elements  []scene.HUDElement
	sprites   []Sprite
	templates cache[string, *formattedTemplate]
	faces     cache[int, *Face] // by line height
	images    cache[appearance, *image.RGBA]
}

// Layout returns the sprites of state's HUD in drawing order, for the camera and the image size of view. The
// slice is valid until the next call. A sprite may extend beyond the image.
func (h *HUD) Layout(state *scene.State, view *drawlist.View) []Sprite {
	h.elements, h.sprites = h.elements[:0], h.sprites[:0]
	for _, element := range state.HUD() {
		h.elements = append(h.elements, element)
	}
	slices.SortStableFunc(h.elements, func(a, b scene.HUDElement) int { return cmp.Compare(a.Layer, b.Layer) })
	viewport := image.Rect(0, 0, int(2*view.HalfWidth), int(2*view.HalfHeight))
	pixelBudget := maxOverdraw * viewport.Dx() * viewport.Dy()
	for index := range h.elements {
		style, corner, isVisible := h.layOutElement(&h.elements[index], state, view)
		area := image.Rectangle{Max: style.size}.Inset(-style.padding).Add(corner)
		if !isVisible || !area.Overlaps(viewport) {
			continue
		}
		// Only an oversized element is cropped, so that one which moves over the edge keeps its cached image.
		if area.Dx() > viewport.Dx() || area.Dy() > viewport.Dy() {
			area = area.Intersect(viewport)
		}
		pixelBudget -= area.Dx() * area.Dy()
		if pixelBudget < 0 {
			break
		}
		style.crop = area.Sub(corner)
		h.sprites = append(h.sprites, Sprite{area.Min, h.images.getOrCreate(style, style.rasterize)})
	}
	h.templates.evictUnused()
	h.faces.evictUnused()
	h.images.evictUnused()
	return h.sprites
}

func roundToInt(value float32) int {
	return int(math.Floor(float64(geom.Clamp(value, -1e8, 1e8)) + 0.5))
}

// layOutElement returns an element's appearance, and its top left corner in pixels.
func (h *HUD) layOutElement(
	element *scene.HUDElement, state *scene.State, view *drawlist.View,
) (style appearance, corner image.Point, isVisible bool) {
	scale := 2 * view.HalfHeight / scene.HUDUnitsPerHeight
	alignX, alignY := element.Anchor.Fractions()
	margin := geom.Mul(imageMargin, scale)
	x := margin + geom.Mul(alignX, 2*(view.HalfWidth-margin))
	y := margin + geom.Mul(alignY, 2*(view.HalfHeight-margin))
	if element.Object != 0 {
		x, y, isVisible = projectObjectTop(state.Object(element.Object), view)
		if !isVisible {
			return style, corner, false
		}
		alignX, alignY, y = 0.5, 1, y-geom.Mul(labelGap, scale)
	}
	style = appearance{color: encodeColor(element.Color), alignment: int(2 * alignX)}
	toPixels := func(units float32) int { return max(roundToInt(geom.Mul(units, scale)), 1) }
	switch {
	case element.Size[1] == 0 || style.color.A == 0:
	case element.Kind == scene.HUDText:
		lineHeight := min(toPixels(element.Size[1]), maxLineHeight)
		face := h.faces.getOrCreate(lineHeight, func() *Face {
			return NewFace(Proportional, float32(lineHeight)*emPerLineHeight)
		})
		style.setText(h.formatText(element.Text, state), face, lineHeight)
	case element.Size[0] > 0:
		style.size, style.padding = image.Pt(toPixels(element.Size[0]), toPixels(element.Size[1])), toPixels(barBorder)
		style.filledWidth = computeFilledWidth(state.BarFraction(*element), style.size.X)
	}
	corner.X = roundToInt(x + geom.Mul(element.Offset[0], scale) - geom.Mul(alignX, float32(style.size.X)))
	corner.Y = roundToInt(y + geom.Mul(element.Offset[1], scale) - geom.Mul(alignY, float32(style.size.Y)))
	return style, corner, style.size.X > 0
}

// projectObjectTop returns the pixel coordinates of the top center of an object's bounds. object may be nil.
func projectObjectTop(object *scene.Object, view *drawlist.View) (x, y float32, isVisible bool) {
	if object == nil || object.Hidden {
		return 0, 0, false
	}
	bounds := object.Bounds()
	top := bounds.Center()
	top.Y = bounds.Max.Y
	x, y, _ = view.Project(top) // a label that is partly beyond the image's edge is still drawn
	depth := -view.ToViewSpace(top).Z
	return x, y, depth >= view.Near && depth <= view.Far
}

func (h *HUD) formatText(template string, state *scene.State) string {
	formatted := h.templates.getOrCreate(template, func() *formattedTemplate {
		names := scene.ListTemplateVariables(template)
		return &formattedTemplate{names: names, values: make([]scene.Value, len(names))}
	})
	isStale := formatted.text == ""
	for index, name := range formatted.names {
		value := state.Variable(name)
		isStale = isStale || value != formatted.values[index]
		formatted.values[index] = value
	}
	if isStale {
		formatted.text = state.FormatText(template)
	}
	return formatted.text
}
