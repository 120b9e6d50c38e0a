package rules

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func formatOrientation(o Orientation) string {
	names := map[Side]string{
		0: ".", Full: "full", North | West: "nw", North | East: "ne", South | East: "se", South | West: "sw",
	}
	var grid [4][4]Side
	var size Cell
	for _, part := range o.Parts {
		grid[part.Y][part.X], size = part.Fills, Cell{max(size.X, part.X+1), max(size.Y, part.Y+1)}
	}
	var rows []string
	for _, row := range grid[:size.Y] {
		var tokens []string
		for _, fills := range row[:size.X] {
			tokens = append(tokens, names[fills])
		}
		rows = append(rows, strings.Join(tokens, " "))
	}
	return strings.Join(rows, "/")
}

func TestOrientationsRotateClockwiseThenMirrorWithoutDuplicates(t *testing.T) {
	blue := []string{
		". se sw ./se full full sw", "sw ./full sw/full nw/nw .", "ne full full nw/. ne nw .",
		". se/se full/ne full/. ne",
	}
	for i, expected := range [][]string{
		{"se full nw", "sw/full/ne", "ne full sw", "se/full/nw"},
		{"sw ./full sw", "full nw/nw .", "ne full/. ne", ". se/se full"},
		blue, blue, {"se sw/ne nw"}, {"se sw", "sw/nw", "ne nw", "se/ne"}, {"full full", "full/full"},
	} {
		var actual []string
		for _, o := range Pieces[i].Orientations {
			actual = append(actual, formatOrientation(o))
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("orientations of %s = %q, expected %q", Pieces[i].ID, actual, expected)
		}
	}
}

func TestBeamsMatchHandComputedOutcomes(t *testing.T) {
	board, _ := Placement{{"red", 0, 1, 1}, {"white2", 0, 3, 4}, {"black", 0, 7, 0}, {"yellow", 0, 7, 5},
		{"diamond", 0, 0, 7}}.BuildBoard()
	for entry, expected := range map[string]string{
		"C": "Exit 13 transparent", "7": "Exit O transparent", "3": "Exit 3 red", "B": "Exit 2 red", "4": "Exit 4 red",
		"12": "Exit E pink", "A": "Absorbed  transparent", "16": "Absorbed  transparent", "G": "Exit G yellow",
		"H": "Exit 1 transparent", "F": "Exit L white",
	} {
		point, _ := FindPoint(entry)
		if o := board.FireBeam(point, nil); fmt.Sprint(o.Kind, " ", o.Point, " ", o.Color) != expected {
			t.Errorf("beam from %s = %v, expected %s", entry, o, expected)
		}
	}
	for cell, expected := range map[Cell]CellContent{{0, 0}: {}, {1, 1}: {true, Red}, {0, 7}: {true, 0},
		{7, 0}: {true, 0}} {
		if actual := board.Probe(cell); actual != expected {
			t.Errorf("Probe(%v) = %v, expected %v", cell, actual, expected)
		}
	}
}

func TestEachViolationIsFoundAndTouchingAtAPointIsNot(t *testing.T) {
	for _, c := range []struct {
		pieces   Placement
		expected string
	}{
		{Placement{{"red", 0, 8, 0}}, "OutOfBounds 0"},
		{Placement{{"black", 0, 0, 0}, {"red", 0, 1, 0}}, "Overlap 1 0"},
		{Placement{{"black", 0, 0, 1}, {"diamond", 0, 0, 0}}, "EdgeContact 1 0"},
		{Placement{{"red", 0, 0, 0}, {"diamond", 0, 2, 0}}, "EdgeContact 1 0"},
		{Placement{{"black", 0, 0, 0}, {"diamond", 0, 0, 1}}, ""},
		{Placement{{"black", 0, 0, 0}, {"red", 0, 2, 0}}, ""},
		{Placement{{"white1", 0, 3, 0}, {"white2", 0, 4, 5}}, "WhiteSymmetry 0 1"},
		{Placement{{"white1", 1, 0, 2}, {"white2", 0, 7, 3}}, "WhiteSymmetry 0 1"},
		{Placement{{"white1", 0, 3, 0}, {"white2", 0, 5, 5}}, ""},
	} {
		var actual []string
		for _, v := range c.pieces.FindViolations() {
			actual = append(actual, v.Kind, fmt.Sprint(*v.PlacementIndex))
			if v.OtherIndex != nil {
				actual = append(actual, fmt.Sprint(*v.OtherIndex))
			}
		}
		if strings.Join(actual, " ") != c.expected {
			t.Errorf("violations of %v = %v, expected %q", c.pieces, actual, c.expected)
		}
	}
	enclosed := Placement{
		{"diamond", 0, 4, 3}, {"black", 0, 4, 0}, {"red", 1, 0, 2}, {"blue", 1, 8, 2}, {"white1", 2, 3, 6},
	}
	if actual := enclosed.FindViolations(); len(actual) != 1 || actual[0].Kind != Unreachable ||
		*actual[0].PlacementIndex != 0 {
		t.Errorf("violations = %v, expected only Unreachable for piece 0", actual)
	}
}

// containsPoint reports whether a piece contains a point, independently of findConflict.
func containsPoint(placed PlacedPiece, x, y float64) bool {
	for part := range placed.Parts() {
		dx, dy := x-float64(part.X)-0.5, y-float64(part.Y)-0.5
		corner := Cell{}.Neighbor(part.Fills)
		if max(dx, -dx, dy, -dy) < 0.5 && dx*float64(corner.X)+dy*float64(corner.Y) >= 0 {
			return true
		}
	}
	return false
}

func TestEveryRandomBoardIsLegalAndEveryBeamIsReversible(t *testing.T) {
	for seed := range uint64(300) {
		enabledPieces := SelectPieces(seed&1 == 0, seed&2 == 0)
		pieces := GeneratePlacement(enabledPieces, rand.New(rand.NewPCG(seed, 0)))
		board, isValid := pieces.BuildBoard()
		if err := pieces.Check(enabledPieces, true); err != nil || !isValid || pieces.FindViolations() != nil {
			t.Fatalf("%v: Check = %v, violations = %v, expected a legal placement", pieces, err,
				pieces.FindViolations())
		}
		findPieceAt := func(x, y float64) int {
			return slices.IndexFunc(pieces, func(p PlacedPiece) bool { return containsPoint(p, x, y) })
		}
		for i := range Width * Height {
			x, y := float64(i%Width), float64(i/Width)
			for _, pair := range [][2]int{
				{findPieceAt(x+0.5, y-0.1), findPieceAt(x+0.5, y+0.1)},
				{findPieceAt(x-0.1, y+0.5), findPieceAt(x+0.1, y+0.5)},
			} {
				if min(pair[0], pair[1]) >= 0 && pair[0] != pair[1] {
					t.Fatalf("%v share an edge at %v, %v", pieces, x, y)
				}
			}
		}
		for _, entry := range Points {
			outcome := board.FireBeam(entry, nil)
			exit, hasExit := FindPoint(outcome.Point)
			reversed := Outcome{Exit, entry.Name, outcome.Color}
			if hasExit && board.FireBeam(exit, nil) != reversed || outcome.Kind == Lost {
				t.Fatalf("%v: beam from %s = %v, expected it to be absorbed or reversible", pieces, entry.Name, outcome)
			}
		}
	}
}
