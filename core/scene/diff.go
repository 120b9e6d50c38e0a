package scene

import (
	"fmt"
	"strings"
)

// Difference is one way in which two scenes differ.
type Difference struct {
	Subject string // an object's name or description, "camera", "variable NAME" or "HUD NAME"
	Detail  string
}

func (d Difference) String() string { return d.Subject + ": " + d.Detail }

type differenceList []Difference

func (l *differenceList) add(subject, detail string) {
	if detail != "" {
		*l = append(*l, Difference{subject, detail})
	}
}

// Diff lists how actual differs from expected, in what the checksum covers. Objects are paired by name.
// A nameless one is paired with an identical one if possible, since IDs shift, and otherwise by ID.
func Diff(expected, actual *State) []Difference {
	var differences differenceList
	differences.compareObjects(expected, actual)
	differences.add("camera", describeCameraChanges(&expected.camera, &actual.camera))
	expected.variables.visitChanges(actual.variables, func(name string, value Value) {
		differences.add("variable "+name, fmt.Sprintf("was %v, is %v", expected.Variable(name), value))
	})
	differences.compareHUD(expected, actual)
	return differences
}

func (l *differenceList) compareObjects(expected, actual *State) {
	removed, added := findUnmatchedObjects(expected, actual), findUnmatchedObjects(actual, expected)
	unpaired := map[string]*Object{}
	for _, object := range added {
		unpaired[Describe(object, actual.labels[object.ID])] = object
	}
	for _, before := range removed {
		subject := Describe(before, expected.labels[before.ID])
		after := unpaired[subject]
		if after == nil {
			l.add(subject, "is missing")
			continue
		}
		delete(unpaired, subject)
		l.add(subject, describeObjectChanges(before, after, expected.labels[before.ID], actual.labels[after.ID]))
	}
	for _, object := range added {
		if subject := Describe(object, actual.labels[object.ID]); unpaired[subject] != nil {
			l.add(subject, "is new")
		}
	}
}

// findUnmatchedObjects returns the objects of state that have no identical object in other.
func findUnmatchedObjects(state, other *State) []*Object {
	countByHash := make(map[uint64]int, len(other.objects))
	for slot := range other.objects {
		countByHash[other.hashObject(slot)]++
	}
	var unmatched []*Object
	for slot := range state.objects {
		if hash := state.hashObject(slot); countByHash[hash] > 0 {
			countByHash[hash]--
		} else {
			unmatched = append(unmatched, &state.objects[slot])
		}
	}
	return unmatched
}

func (l *differenceList) compareHUD(expected, actual *State) {
	for name, before := range expected.HUD() {
		after := actual.HUDElement(name)
		if after.Kind == NoHUD {
			l.add("HUD "+name, "is missing; it showed "+expected.DescribeHUD(before))
			continue
		}
		var changes changeList
		changes.compare("content", expected.DescribeHUD(before), actual.DescribeHUD(after))
		if len(changes) == 0 {
			changes.compare("template", before.Text, after.Text)
			changes.compare("value and max", [2]float32{before.Value, before.Max}, [2]float32{after.Value, after.Max})
		}
		changes.compare("anchor", before.Anchor, after.Anchor)
		changes.compare("object", expected.Label(before.Object).Name, actual.Label(after.Object).Name)
		changes.compare("offset", before.Offset, after.Offset)
		changes.compare("size", before.Size, after.Size)
		changes.compareColors(before.Color, after.Color)
		changes.compare("layer", before.Layer, after.Layer)
		l.add("HUD "+name, changes.String())
	}
	for name, after := range actual.HUD() {
		if expected.HUDElement(name).Kind == NoHUD {
			l.add("HUD "+name, "is new, and shows "+actual.DescribeHUD(after))
		}
	}
}

// DescribeHUD returns what an element shows, as text for a report.
func (s *State) DescribeHUD(element HUDElement) string {
	if element.Kind == HUDBar {
		return fmt.Sprintf("a bar at %.4g%%", 100*s.BarFraction(element))
	}
	return fmt.Sprintf("%q", s.FormatText(element.Text))
}

type changeList []string

func (c changeList) String() string { return strings.Join(c, "; ") }

func (c *changeList) compare(field string, before, after any) {
	if before != after {
		*c = append(*c, fmt.Sprintf("%s was %v, is %v", field, before, after))
	}
}

// compareColors writes both colors in the notation that a level would have used.
func (c *changeList) compareColors(before, after Color) {
	if before != after {
		c.compare("color", before.String(), after.String())
	}
}

func (c *changeList) compareTransforms(before, after *Transform) {
	c.compare("position", before.Position.Array(), after.Position.Array())
	c.compare("rotation", before.Rotation.Array(), after.Rotation.Array())
	c.compare("scale", before.Scale.Array(), after.Scale.Array())
}

func describeObjectChanges(before, after *Object, labelBefore, labelAfter Label) string {
	var changes changeList
	changes.compareTransforms(&before.Transform, &after.Transform)
	changes.compare("primitive", before.Primitive, after.Primitive)
	if before.Primitive != Mesh && after.Primitive != Mesh {
		changes.compare("size", before.Size.Array(), after.Size.Array())
	}
	changes.compareColors(before.Color, after.Color)
	changes.compare("semanticClass", before.SemanticClass, after.SemanticClass)
	changes.compare("visible", !before.Hidden, !after.Hidden)
	changes.compare("tags", fmt.Sprint(labelBefore.Tags), fmt.Sprint(labelAfter.Tags))
	return changes.String()
}

func describeCameraChanges(before, after *Camera) string {
	var changes changeList
	changes.compareTransforms(&before.Transform, &after.Transform)
	changes.compare("verticalFovDeg", before.VerticalFovDeg, after.VerticalFovDeg)
	changes.compare("near", before.Near, after.Near)
	changes.compare("far", before.Far, after.Far)
	changes.compare("orthographicHeight", before.OrthographicHeight, after.OrthographicHeight)
	return changes.String()
}
