package scene

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sequa-engine/sequa/core/geom"
)

// HUDUnitsPerHeight is the height of the image in the units of HUD offsets and sizes, so a HUD scales with the image.
const HUDUnitsPerHeight = 720

// HUDKind is the type of a HUD element.
type HUDKind uint32

// The kinds of element. NoHUD is that of an absent one.
const (
	NoHUD HUDKind = iota
	HUDText
	HUDBar
)

// Anchor names a point of the image, and the point of an element that is aligned with it.
type Anchor uint32

// The anchors, row by row.
const (
	TopLeft Anchor = iota
	Top
	TopRight
	Left
	Center
	Right
	BottomLeft
	Bottom
	BottomRight
)

var anchorNames = []string{
	"topLeft", "top", "topRight", "left", "center", "right", "bottomLeft", "bottom", "bottomRight",
}

func (a Anchor) String() string {
	if a > BottomRight {
		return fmt.Sprintf("anchor %d", uint32(a))
	}
	return anchorNames[a]
}

// Fractions returns the anchor's position across and down a rectangle: 0, 0.5 or 1 each.
func (a Anchor) Fractions() (x, y float32) { return float32(a%3) / 2, float32(a/3) / 2 }

// ParseAnchor returns the anchor with that name.
func ParseAnchor(name string) (Anchor, error) {
	index := slices.Index(anchorNames, name)
	if index < 0 {
		return 0, fmt.Errorf("%.40q is not one of %s", name, strings.Join(anchorNames, ", "))
	}
	return Anchor(index), nil
}

// HUDElement is text or a bar that is drawn over the color buffer. The zero value is no element.
type HUDElement struct {
	Kind HUDKind
	// Anchor aligns the element inside the image's margin. It is ignored when Object is set.
	Anchor Anchor
	// Object, unless 0, centers the element above that object while it is in view.
	Object ID
	// Offset moves the element right and down.
	Offset [2]float32
	// Size is a bar's width and height. For text, Size[1] is the height of a line.
	Size  [2]float32
	Color Color
	// Text is a template for HUDText: {name} is a variable, {name:2} rounds it to 2 decimals, and {{ is a brace.
	// For HUDBar it names the variable that takes the place of Value, or is empty.
	Text string
	// Value divided by Max is the filled fraction of a bar.
	Value, Max float32
	// Layer orders the drawing, lowest first. Within a layer, elements are drawn in order of name.
	Layer int32
}

// TextAt returns white text of the default size.
func TextAt(anchor Anchor, template string) HUDElement {
	return HUDElement{Kind: HUDText, Anchor: anchor, Text: template, Size: [2]float32{0, 32}, Color: RGB(1, 1, 1)}
}

// BarAt returns a green bar of the default size.
func BarAt(anchor Anchor, value, maxValue float32) HUDElement {
	return HUDElement{
		Kind: HUDBar, Anchor: anchor, Value: value, Max: maxValue, Size: [2]float32{240, 20}, Color: RGB(0.1, 0.7, 0.1),
	}
}

// CheckHUD returns an error unless a scene can hold that element.
func CheckHUD(name string, element HUDElement) error {
	var err error
	isValidSize := func(size float32) bool { return size >= 0 && size <= MaxHUDSize }
	switch {
	case name == "" || len(name) > MaxNameBytes || !isPlainText(name):
		err = fmt.Errorf("the name must be 1 to %d bytes of UTF-8 with no NUL", MaxNameBytes)
	case element.Kind > HUDBar || element.Kind == NoHUD && element != HUDElement{}:
		err = fmt.Errorf("kind %d is neither text nor bar", element.Kind)
	case element.Anchor > BottomRight:
		err = fmt.Errorf("%v is unknown", element.Anchor)
	case len(element.Text) > MaxTextBytes || !isPlainText(element.Text):
		err = fmt.Errorf("text %.40q must be at most %d bytes of UTF-8 with no NUL", element.Text, MaxTextBytes)
	case !isValidSize(element.Size[0]) || !isValidSize(element.Size[1]):
		err = fmt.Errorf("size %v is not between 0 and %d", element.Size, MaxHUDSize)
	case !isInRange(element.Offset[0]) || !isInRange(element.Offset[1]):
		err = newRangeError("offset", element.Offset)
	case !isInRange(element.Value) || !isInRange(element.Max):
		err = newRangeError("value and max", [2]float32{element.Value, element.Max})
	default:
		err = element.Color.check()
	}
	if err != nil {
		return fmt.Errorf("HUD element %.80q: %w", name, err)
	}
	return nil
}

var placeholderPattern = regexp.MustCompile(`\{\{|\}\}|\{([\pL\pN_.-]+)(?::(\d))?\}`)

// ListTemplateVariables returns the names of the variables that a HUD template shows.
func ListTemplateVariables(template string) (names []string) {
	for _, match := range placeholderPattern.FindAllStringSubmatch(template, -1) {
		if match[1] != "" {
			names = append(names, match[1])
		}
	}
	return names
}

// FormatText fills a HUD template with the scene's variables. A variable that is not set shows as nothing.
func (s *State) FormatText(template string) string {
	if !strings.ContainsAny(template, "{}") {
		return template
	}
	return placeholderPattern.ReplaceAllStringFunc(template, func(placeholder string) string {
		if placeholder == "{{" || placeholder == "}}" {
			return placeholder[:1]
		}
		name, decimals, isRounded := strings.Cut(placeholder[1:len(placeholder)-1], ":")
		value := s.Variable(name)
		switch {
		case value.Kind == NoValue || value.Kind == StringValue:
			return value.Text
		case value.Kind == NumberValue && isRounded:
			return strconv.FormatFloat(value.Number, 'f', int(decimals[0]-'0'), 64)
		}
		return value.String()
	})
}

// BarFraction returns how much of a bar is filled, from 0 to 1.
func (s *State) BarFraction(bar HUDElement) float32 {
	value := bar.Value
	if bar.Text != "" {
		value = float32(s.Variable(bar.Text).Number)
	}
	if bar.Max <= 0 {
		return 0
	}
	return geom.Clamp(value/bar.Max, 0, 1)
}
