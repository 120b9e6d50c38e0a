package rules

import (
	"slices"
	"strconv"
)

// Point is where a beam enters or leaves: a cell just outside the board.
type Point struct {
	Name string `json:"name"`
	Cell
	inwardDirection Side
}

// Points lists the 36 entry points.
var Points = func() (points []Point) {
	for y := range Height {
		points = append(points,
			Point{string(rune('A' + y)), Cell{-1, y}, East},
			Point{strconv.Itoa(Width + 1 + y), Cell{Width, y}, West})
	}
	for x := range Width {
		points = append(points,
			Point{strconv.Itoa(1 + x), Cell{x, -1}, South},
			Point{string(rune('A' + Height + x)), Cell{x, Height}, North})
	}
	return points
}()

// FindPoint returns the point called name, and whether it exists.
func FindPoint(name string) (Point, bool) {
	if index := slices.IndexFunc(Points, func(p Point) bool { return p.Name == name }); index >= 0 {
		return Points[index], true
	}
	return Point{}, false
}

// The kinds of Outcome.
const (
	Exit     = "Exit"
	Absorbed = "Absorbed"
	Lost     = "Lost"
)

// Outcome is the result of a beam. Only an Exit has a point and a color.
type Outcome struct {
	Kind  string
	Point string
	Color Color
}

// MarshalJSON omits the point and color unless the kind is Exit.
func (o Outcome) MarshalJSON() ([]byte, error) {
	if o.Kind != Exit {
		return []byte(`{"kind":"` + o.Kind + `"}`), nil
	}
	return []byte(`{"kind":"Exit","point":"` + o.Point + `","color":"` + o.Color.String() + `"}`), nil
}

// Step is a cell that a beam reaches, and its color from there on.
type Step struct {
	Cell
	Color Color `json:"color"`
	// Face is the flat face that absorbed or reversed the beam, or 0.
	Face Side `json:"face"`
}

// FireBeam traces a beam from entry. It calls visit for each step, unless visit is nil.
func (b *Board) FireBeam(entry Point, visit func(Step)) Outcome {
	var visitedHeadings [Height][Width]Side
	var color Color
	for cell, heading := entry.Neighbor(entry.inwardDirection), entry.inwardDirection; ; cell = cell.Neighbor(heading) {
		var current cellState
		if cell.IsInside() {
			current = *b.getCell(cell)
		}
		color |= current.color
		face := current.fills & heading.opposite()
		if visit != nil {
			visit(Step{cell, color, face})
		}
		switch {
		case !cell.IsInside():
			exitIndex := slices.IndexFunc(Points, func(p Point) bool { return p.Cell == cell })
			return Outcome{Exit, Points[exitIndex].Name, color}
		case current.absorbs:
			return Outcome{Kind: Absorbed}
		case visitedHeadings[cell.Y][cell.X]&heading != 0:
			return Outcome{Kind: Lost}
		}
		visitedHeadings[cell.Y][cell.X] |= heading
		if face != 0 {
			heading = face
		} else if current.fills != 0 { // it leaves by the other open side
			heading = Full &^ current.fills &^ heading.opposite()
		}
	}
}

// PathVertex is a corner of a beam's path, in cells, and the color from there on.
type PathVertex struct {
	X     float32 `json:"x"`
	Y     float32 `json:"y"`
	Color Color   `json:"color"`
}

// TracePath returns the polyline of a beam, from its entry to its end.
func (b *Board) TracePath(entry Point) []PathVertex {
	path := []PathVertex{{float32(entry.X), float32(entry.Y), 0}}
	b.FireBeam(entry, func(step Step) {
		if edge := step.Neighbor(step.Face); !step.IsInside() || b.getCell(step.Cell).fills != 0 {
			path = append(path, PathVertex{float32(step.X+edge.X) / 2, float32(step.Y+edge.Y) / 2, step.Color})
		}
	})
	return path
}
