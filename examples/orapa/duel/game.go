// Package duel implements one game of Orapa and its messages. It has no clock or network.
package duel

import (
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
)

// Phase is the stage of a game.
type Phase string

// The phases, in order.
const (
	Lobby    Phase = "lobby"
	Placing  Phase = "placement"
	Playing  Phase = "playing"
	Finished Phase = "finished"
)

// Game is one duel or solo game. It is not safe for concurrent use.
type Game struct {
	options       Options
	enabledPieces []*rules.Piece
	isSolo        bool
	random        *rand.Rand
	players       []Player
	changeCount   int
	turnCount     int // turns started, over all rounds
	roundState
}

// roundState is the state that a rematch resets.
type roundState struct {
	phase             Phase
	placements        [2]rules.Placement
	boards            [2]rules.Board
	firstPlayer, turn int
	isSuddenDeath     bool
	history           History
	winner            *int
}

// New starts a game with its first player.
func New(playerName string, options Options, isSolo bool, random *rand.Rand) (*Game, *Error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	g := &Game{
		options: options, enabledPieces: rules.SelectPieces(options.Diamond, options.Black), isSolo: isSolo,
		random: random, phase: Lobby,
	}
	return g, g.Join(playerName)
}

// Join adds a player to a game in the lobby.
func (g *Game) Join(playerName string) *Error {
	playerName = strings.TrimSpace(playerName)
	if g.phase != Lobby {
		return NewError("game_full", "that game has no free seat")
	}
	if err := validateText("bad_name", "a name", playerName); err != nil {
		return err
	}
	g.players = append(g.players, Player{PlayerName: playerName, Lives: g.options.Lives})
	g.changeCount++
	if g.isSolo || len(g.players) == 2 {
		g.beginRound()
	}
	return nil
}

func (g *Game) beginRound() {
	g.roundState = roundState{phase: Placing}
	for i := range g.players {
		g.players[i] = Player{
			PlayerName: g.players[i].PlayerName, Connected: g.players[i].Connected, Lives: g.options.Lives,
		}
	}
	if g.isSolo {
		g.storePlacement(1, rules.GeneratePlacement(g.enabledPieces, g.random))
		g.phase = Playing
	}
}

func (g *Game) storePlacement(player int, placement rules.Placement) {
	g.placements[player] = placement
	g.boards[player], _ = placement.BuildBoard()
}

// SetConnected records whether a player has a connection.
func (g *Game) SetConnected(player int, connected bool) {
	g.players[player].Connected = connected
	g.changeCount++
}

// ChangeCount increases whenever a StateUpdate must be sent.
func (g *Game) ChangeCount() int { return g.changeCount }

// TurnTimeout returns a number that changes with each turn, and that turn's timeout, which is 0 for no limit.
func (g *Game) TurnTimeout() (turn int, limit time.Duration) {
	if g.phase == Playing && !g.isSolo && g.options.TurnTimerSeconds != nil {
		limit = time.Duration(*g.options.TurnTimerSeconds) * time.Second
	}
	return g.turnCount, limit
}

// State returns the state that is visible to player before the game ends. Later changes do not modify it.
func (g *Game) State(player int) *StateUpdate {
	state := &StateUpdate{
		Phase: g.phase, Players: slices.Clone(g.players), YourIndex: player, SuddenDeath: g.isSuddenDeath,
		Options: g.options, History: g.history,
	}
	if g.phase == Playing {
		state.CurrentTurn = new(g.turn)
	}
	if g.phase == Playing || g.phase == Finished {
		state.FirstPlayerIndex = new(g.firstPlayer)
	}
	if g.placements[player] != nil {
		state.YourPlacement = new(g.placements[player])
	}
	return state
}

// Result returns nil until the game is finished.
func (g *Game) Result() *GameOver {
	if g.phase != Finished {
		return nil
	}
	return &GameOver{g.winner, g.placements, g.history}
}

// HandleRequest executes player's request, and returns its response or nil. An error changes nothing.
func (g *Game) HandleRequest(player int, request *Request) (any, *Error) {
	spec := requestSpecs[request.Type]
	if spec.phase != "" && spec.phase != g.phase {
		return nil, NewError("wrong_phase", "%s is for the phase %s, and the game is in %s", request.Type, spec.phase,
			g.phase)
	}
	return spec.handle(g, player, request)
}

var errAlreadyReady = NewError("already_ready", "you are already ready")

func (g *Game) setPlacement(player int, request *Request) (any, *Error) {
	placement, err := ConvertPieces(request.Pieces, g.enabledPieces, true)
	switch {
	case g.players[player].Ready:
		return nil, errAlreadyReady
	case err != nil:
		return nil, err
	}
	if violations := placement.FindViolations(); violations != nil {
		return &PlacementRejected{violations}, nil
	}
	g.storePlacement(player, placement)
	g.players[player].HasPlacement = true
	g.changeCount++
	return nil, nil
}

func (g *Game) generatePlacement(int, *Request) (any, *Error) {
	return &RandomPlacement{rules.GeneratePlacement(g.enabledPieces, g.random)}, nil
}

// setReady handles ReadyToPlay and RequestRematch.
func (g *Game) setReady(player int, _ *Request) (any, *Error) {
	switch {
	case g.players[player].Ready:
		return nil, errAlreadyReady
	case g.phase == Placing && g.placements[player] == nil:
		return nil, NewError("no_placement", "hide your gems first")
	}
	g.players[player].Ready = true
	g.changeCount++
	switch {
	case !g.isSolo && !g.players[1-player].Ready:
	case g.phase == Finished:
		g.beginRound()
	default:
		g.phase, g.firstPlayer = Playing, g.random.IntN(2)
		g.turn, g.turnCount = g.firstPlayer, g.turnCount+1
	}
	return nil, nil
}

func (g *Game) handleReaction(player int, request *Request) (any, *Error) {
	if err := validateText("bad_reaction", "a reaction", *request.ID); err != nil {
		return nil, err
	}
	return &ReactionReceived{player, *request.ID}, nil
}
