package rules

import (
	"fmt"
	"iter"
	"slices"
)

// The board's size in cells.
const Width, Height = 10, 8

// IsInside reports whether the cell is on the board.
func (c Cell) IsInside() bool { return c.X >= 0 && c.X < Width && c.Y >= 0 && c.Y < Height }

// PlacedPiece is a piece with a position and an orientation. Its anchor is the top-left cell of its bounding box.
type PlacedPiece struct {
	PieceID     string `json:"piece_id"`
	Orientation int    `json:"orientation"`
	AnchorX     int    `json:"anchor_x"`
	AnchorY     int    `json:"anchor_y"`
}

// Piece returns nil if PieceID is unknown.
func (p PlacedPiece) Piece() *Piece {
	for _, piece := range Pieces {
		if piece.ID == p.PieceID {
			return piece
		}
	}
	return nil
}

// Parts yields the piece's cells in board coordinates.
func (p PlacedPiece) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for _, part := range p.Piece().Orientations[p.Orientation].Parts {
			if !yield(Part{Cell{part.X + p.AnchorX, part.Y + p.AnchorY}, part.Fills}) {
				return
			}
		}
	}
}

// Placement is a list of placed pieces. Its other methods require that Check has succeeded.
type Placement []PlacedPiece

// Check returns an error unless each piece is in enabledPieces, occurs once and has a valid orientation.
// With requireAll, no piece may be missing.
func (p Placement) Check(enabledPieces []*Piece, requireAll bool) error {
	missing := slices.Clone(enabledPieces)
	for i, placed := range p {
		piece := placed.Piece()
		switch index := slices.Index(missing, piece); {
		case !slices.Contains(enabledPieces, piece):
			return fmt.Errorf("pieces[%d]: %.20q is not a piece of this game", i, placed.PieceID)
		case index < 0:
			return fmt.Errorf("pieces[%d]: %s occurs twice", i, piece.ID)
		case placed.Orientation < 0 || placed.Orientation >= len(piece.Orientations):
			return fmt.Errorf("pieces[%d]: the orientation of %s is %d, expected 0 to %d",
				i, piece.ID, placed.Orientation, len(piece.Orientations)-1)
		default:
			missing = slices.Delete(missing, index, index+1)
		}
	}
	if requireAll && len(missing) > 0 {
		return fmt.Errorf("the piece %s is missing", missing[0].ID)
	}
	return nil
}

// cellState is the part of a piece that occupies one cell.
type cellState struct {
	fills   Side
	color   Color
	absorbs bool
}

// BuildBoard is the state of every cell. Two boards are equal when they fill the same cells in the same way and colors.
type Board [Height][Width]cellState

func (b *Board) getCell(c Cell) *cellState { return &b[c.Y][c.X] }

// BuildBoard fills the pieces' cells. It reports false if a piece is out of bounds or two share a cell.
func (p Placement) BuildBoard() (board Board, isValid bool) {
	for _, placed := range p {
		piece := placed.Piece()
		for part := range placed.Parts() {
			if !part.IsInside() || board.getCell(part.Cell).fills != 0 {
				return Board{}, false
			}
			*board.getCell(part.Cell) = cellState{part.Fills, piece.Color, piece.Absorbs}
		}
	}
	return board, true
}

// CellContent is the result of a probe. The diamond and the black piece have no color.
type CellContent struct {
	Occupied bool
	Color    Color
}

// MarshalJSON writes "empty", "occupied_no_color" or {color}.
func (f CellContent) MarshalJSON() ([]byte, error) {
	switch {
	case !f.Occupied:
		return []byte(`"empty"`), nil
	case f.Color == 0:
		return []byte(`"occupied_no_color"`), nil
	}
	return []byte(`{"color":"` + f.Color.String() + `"}`), nil
}

// Probe returns the content of a cell, which must be on the board.
func (b *Board) Probe(c Cell) CellContent {
	return CellContent{b.getCell(c).fills != 0, b.getCell(c).color}
}
