package duel

import (
	"slices"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
)

var errNotYourTurn = NewError("not_your_turn", "it is not your turn")

func (g *Game) fireBeam(player int, request *Request) (any, *Error) {
	entry, exists := rules.FindPoint(*request.Entry)
	switch {
	case player != g.turn:
		return nil, errNotYourTurn
	case !exists:
		return nil, NewError("bad_entry", "%.20q is not a point from A to R or from 1 to 18", *request.Entry)
	}
	result := &BeamResult{entry.Name, g.boards[1-player].FireBeam(entry, nil)}
	g.endTurn(Turn{Kind: "Beam", BeamResult: result})
	return result, nil
}

func (g *Game) probeCell(player int, request *Request) (any, *Error) {
	cell := rules.Cell{X: *request.X, Y: *request.Y}
	switch {
	case player != g.turn:
		return nil, errNotYourTurn
	case !cell.IsInside():
		return nil, NewError("bad_cell", "the cell is (%d, %d); x must be from 0 to %d, and y from 0 to %d",
			cell.X, cell.Y, rules.Width-1, rules.Height-1)
	}
	result := &ProbeResult{cell, g.boards[1-player].Probe(cell)}
	g.endTurn(Turn{Kind: "Probe", ProbeResult: result})
	return result, nil
}

func (g *Game) submitSolution(player int, request *Request) (any, *Error) {
	placement, err := ConvertPieces(request.Pieces, g.enabledPieces, true)
	switch {
	case player != g.turn:
		return nil, errNotYourTurn
	case err != nil:
		return nil, err
	}
	board, isValid := placement.BuildBoard()
	result := &SolutionResult{isValid && board == g.boards[1-player]}
	if !result.Correct {
		g.players[player].Lives--
	}
	g.endTurn(Turn{Kind: "Solution", SolutionResult: result})
	return result, nil
}

// ExpireTurn ends the current turn with a Timeout.
func (g *Game) ExpireTurn() { g.endTurn(Turn{Kind: "Timeout"}) }

func (g *Game) endTurn(turn Turn) {
	actor, other := g.turn, 1-g.turn
	turn.Actor = actor
	g.history.appendTurn(turn)
	g.changeCount, g.turnCount = g.changeCount+1, g.turnCount+1
	isSolved, isEliminated := turn.SolutionResult != nil && turn.Correct, g.players[actor].Lives == 0
	switch {
	case isSolved && g.isSuddenDeath, isEliminated && g.isSolo:
		g.finishRound(nil)
	case isSolved && (g.isSolo || actor != g.firstPlayer):
		g.finishRound(&actor)
	case isEliminated, g.isSuddenDeath:
		g.finishRound(&other)
	case isSolved:
		g.isSuddenDeath, g.turn = true, other
	case len(g.history.Turns) >= MaxTurns:
		g.finishRound(nil)
	case !g.isSolo:
		g.turn = other
	}
}

func (g *Game) finishRound(winner *int) {
	g.phase, g.winner = Finished, winner
	for i := range g.players {
		g.players[i].Ready = false
	}
}

func (g *Game) revealSolution(int, *Request) (any, *Error) {
	if !g.isSolo {
		return nil, NewError("not_solo", "only a solo game can be given up")
	}
	g.changeCount++
	g.finishRound(nil)
	return &SolutionRevealed{g.placements[1]}, nil
}

// checkHypothesis reads only the history, never the hidden board.
func (g *Game) checkHypothesis(player int, request *Request) (any, *Error) {
	if !g.options.HelpMode {
		return nil, NewError("help_disabled", "this game is played without help")
	}
	placement, err := ConvertPieces(request.Pieces, g.enabledPieces, false)
	if err != nil {
		return nil, err
	}
	board, isValid := placement.BuildBoard()
	if !isValid {
		return nil, NewError("bad_pieces",
			"a beam cannot be followed while a piece is off the board or two share a cell")
	}
	var contradictingEntries []string
	for _, turn := range g.history.Turns {
		if turn.Actor == player && turn.BeamResult != nil && !slices.Contains(contradictingEntries, turn.Entry) {
			entry, _ := rules.FindPoint(turn.Entry)
			if board.FireBeam(entry, nil) != turn.Outcome {
				contradictingEntries = append(contradictingEntries, turn.Entry)
			}
		}
	}
	return &HypothesisCheckResult{contradictingEntries == nil, contradictingEntries}, nil
}
