// Package rules defines Orapa's pieces, boards and beams. It has no state, clock or network.
package rules

import (
	"cmp"
	"slices"
	"strings"
)

// Side is a set of a cell's sides. One side is also the direction towards it.
type Side uint8

// The sides, clockwise.
const (
	North Side = 1 << iota
	East
	South
	West
	// Full is the sides of a full cell. A half cell has the two that meet in its corner.
	Full = North | East | South | West
)

func (s Side) rotateClockwise() Side { return (s<<1 | s>>3) & Full }
func (s Side) opposite() Side        { return s.rotateClockwise().rotateClockwise() }
func (s Side) mirror() Side          { return s&(North|South) | (s & (East | West)).opposite() }

// Cell is a position on the board, or just outside it.
type Cell struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Neighbor returns the neighbor on a side, or the diagonal one between two.
func (c Cell) Neighbor(s Side) Cell {
	return Cell{c.X + int(s&East/East) - int(s&West/West), c.Y + int(s&South/South) - int(s&North)}
}

// Part is one cell of a piece.
type Part struct {
	Cell
	// Fills is the sides of the cell that the piece reaches.
	Fills Side `json:"fills"`
}

// Orientation is one rotation or reflection of a piece.
type Orientation struct {
	Parts []Part `json:"parts"`
	// Rotated and Flipped index the orientations after a quarter turn clockwise, and a left-right mirroring.
	Rotated int `json:"turned"`
	Flipped int `json:"flipped"`
}

// Piece is a gem.
type Piece struct {
	ID           string        `json:"id"`
	Color        Color         `json:"color"`
	Absorbs      bool          `json:"absorbs"`
	Orientations []Orientation `json:"orientations"`
}

// Pieces holds every piece. The last two are optional.
var Pieces = []*Piece{
	{ID: "red", Color: Red, Orientations: buildOrientations("se full nw")},
	{ID: "yellow", Color: Yellow, Orientations: buildOrientations("sw .", "full sw")},
	{ID: "blue", Color: Blue, Orientations: buildOrientations(". se sw .", "se full full sw")},
	{ID: "white1", Color: White, Orientations: buildOrientations(". se sw .", "se full full sw")},
	{ID: "white2", Color: White, Orientations: buildOrientations("se sw", "ne nw")},
	{ID: "diamond", Orientations: buildOrientations("se sw")},
	{ID: "black", Absorbs: true, Orientations: buildOrientations("full full")},
}

// SelectPieces returns the pieces of a game with or without the diamond and the black piece.
func SelectPieces(diamond, black bool) []*Piece {
	return slices.DeleteFunc(slices.Clone(Pieces), func(p *Piece) bool {
		return p.ID == "diamond" && !diamond || p.ID == "black" && !black
	})
}

func buildOrientations(rows ...string) (orientations []Orientation) {
	fills := map[string]Side{
		"full": Full, "nw": North | West, "ne": North | East, "se": South | East, "sw": South | West,
	}
	var parts []Part
	for y, row := range rows {
		for x, token := range strings.Fields(row) {
			if token != "." {
				parts = append(parts, Part{Cell{x, y}, fills[token]})
			}
		}
	}
	rotatePart := func(p Part) Part { return Part{Cell{-p.Y, p.X}, p.Fills.rotateClockwise()} }
	flipPart := func(p Part) Part { return Part{Cell{-p.X, p.Y}, p.Fills.mirror()} }
	findOrientation := func(parts []Part) int {
		return slices.IndexFunc(orientations, func(o Orientation) bool { return slices.Equal(o.Parts, parts) })
	}
	for range 2 {
		for range 4 {
			if findOrientation(parts) < 0 {
				orientations = append(orientations, Orientation{Parts: parts})
			}
			parts = transformParts(parts, rotatePart)
		}
		parts = transformParts(parts, flipPart)
	}
	for i, o := range orientations {
		orientations[i].Rotated = findOrientation(transformParts(o.Parts, rotatePart))
		orientations[i].Flipped = findOrientation(transformParts(o.Parts, flipPart))
	}
	return orientations
}

// transformParts returns the transformed parts, anchored at 0 and in row-major order.
func transformParts(parts []Part, transform func(Part) Part) []Part {
	transformed, minimum := make([]Part, len(parts)), Cell{Width, Height}
	for i, part := range parts {
		transformed[i] = transform(part)
		minimum = Cell{min(minimum.X, transformed[i].X), min(minimum.Y, transformed[i].Y)}
	}
	for i := range transformed {
		transformed[i].X, transformed[i].Y = transformed[i].X-minimum.X, transformed[i].Y-minimum.Y
	}
	slices.SortFunc(transformed, func(a, b Part) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	return transformed
}
