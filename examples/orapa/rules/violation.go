package rules

import (
	"math/rand/v2"
	"slices"
)

// The kinds of Violation.
const (
	OutOfBounds   = "OutOfBounds"
	Overlap       = "Overlap"
	EdgeContact   = "EdgeContact"
	Unreachable   = "Unreachable"
	WhiteSymmetry = "WhiteSymmetry"
)

// Violation is one reason for which a placement is illegal.
type Violation struct {
	Kind           string `json:"kind"`
	PlacementIndex *int   `json:"placement_index,omitzero"`
	OtherIndex     *int   `json:"other_index,omitzero"`
}

// FindViolations returns nil for a legal placement. Reachability and symmetry are checked only if BuildBoard succeeds.
func (p Placement) FindViolations() (violations []Violation) {
	for i, placed := range p {
		if !placed.isInside() {
			violations = append(violations, Violation{OutOfBounds, new(i), nil})
		}
		for j, other := range p[:i] {
			if kind := findConflict(placed, other); kind != "" {
				violations = append(violations, Violation{kind, new(i), new(j)})
			}
		}
	}
	board, isValid := p.BuildBoard()
	if !isValid {
		return violations
	}
	var reached [Height + 2][Width + 2]bool
	for _, entry := range Points {
		board.FireBeam(entry, func(step Step) { reached[step.Y+1][step.X+1] = true })
	}
	var whiteIndices []int
	for i, placed := range p {
		isReached := func(part Part) bool { return reached[part.Y+1][part.X+1] }
		if !slices.ContainsFunc(slices.Collect(placed.Parts()), isReached) {
			violations = append(violations, Violation{Unreachable, new(i), nil})
		}
		if placed.Piece().Color == White {
			whiteIndices = append(whiteIndices, i)
		}
	}
	if len(whiteIndices) == 2 &&
		isSymmetric(slices.AppendSeq(slices.Collect(p[whiteIndices[0]].Parts()), p[whiteIndices[1]].Parts())) {
		violations = append(violations, Violation{WhiteSymmetry, &whiteIndices[0], &whiteIndices[1]})
	}
	return violations
}

func (p PlacedPiece) isInside() bool {
	for part := range p.Parts() {
		if !part.IsInside() {
			return false
		}
	}
	return true
}

func findConflict(p, q PlacedPiece) (kind string) {
	for a := range p.Parts() {
		for b := range q.Parts() {
			if a.Cell == b.Cell && a.Fills&b.Fills != 0 {
				return Overlap
			}
			for side := North; side <= West; side <<= 1 {
				// Opposite halves of one cell share its diagonal.
				if a.Cell == b.Cell || a.Fills&side != 0 && b.Fills&side.opposite() != 0 && a.Neighbor(side) == b.Cell {
					kind = EdgeContact
				}
			}
		}
	}
	return kind
}

func isSymmetric(parts []Part) bool {
	isHorizontallySymmetric, isVerticallySymmetric := true, true
	for _, p := range parts {
		isHorizontallySymmetric = isHorizontallySymmetric &&
			slices.Contains(parts, Part{Cell{Width - 1 - p.X, p.Y}, p.Fills.mirror()})
		isVerticallySymmetric = isVerticallySymmetric && slices.Contains(parts, Part{
			Cell{p.X, Height - 1 - p.Y}, p.Fills.mirror().opposite(),
		})
	}
	return isHorizontallySymmetric || isVerticallySymmetric
}

// GeneratePlacement returns a random legal placement of enabledPieces.
func GeneratePlacement(enabledPieces []*Piece, random *rand.Rand) Placement {
	var p Placement
	for len(p) < len(enabledPieces) {
		piece := enabledPieces[len(p)]
		next := PlacedPiece{piece.ID, random.IntN(len(piece.Orientations)), random.IntN(Width), random.IntN(Height)}
		if !next.isInside() {
			continue
		}
		// Restarting, rather than retrying this piece, keeps the distribution over legal boards uniform.
		if slices.ContainsFunc(p, func(other PlacedPiece) bool { return findConflict(next, other) != "" }) {
			p = p[:0]
			continue
		}
		p = append(p, next)
		if len(p) == len(enabledPieces) && p.FindViolations() != nil {
			p = p[:0]
		}
	}
	return p
}
