package duel

import (
	"encoding/json/v2"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sequa-engine/sequa/examples/orapa/rules"
)

// Limits of a game.
const (
	MaxTextLength   = 20 // of a name or a reaction
	MaxTimerSeconds = 3600
	MaxTurns        = 500 // the game is then drawn
)

// Options configures a game.
type Options struct {
	Diamond          bool `json:"diamond"`
	Black            bool `json:"black"`
	Lives            int  `json:"lives"`
	TurnTimerSeconds *int `json:"turn_timer_secs"`
	HelpMode         bool `json:"help_mode"`
}

// UnmarshalJSON applies the default of each omitted field.
func (o *Options) UnmarshalJSON(text []byte) error {
	type fields Options
	*o = Options{Lives: 1, HelpMode: true}
	return json.Unmarshal(text, (*fields)(o))
}

func (o *Options) validate() *Error {
	switch {
	case o.Lives != 1 && o.Lives != 2:
		return NewError("bad_options", "lives must be 1 or 2, not %d", o.Lives)
	case o.TurnTimerSeconds != nil && (*o.TurnTimerSeconds < 1 || *o.TurnTimerSeconds > MaxTimerSeconds):
		return NewError("bad_options", "turn_timer_secs must be null, or from 1 to %d, not %d",
			MaxTimerSeconds, *o.TurnTimerSeconds)
	}
	return nil
}

func validateText(code, subject, text string) *Error {
	length := utf8.RuneCountInString(text)
	if length == 0 || length > MaxTextLength || strings.ContainsFunc(text, unicode.IsControl) {
		return NewError(code, "%s must be 1 to %d characters on one line", subject, MaxTextLength)
	}
	return nil
}

// Piece is the wire form of a rules.PlacedPiece, in which a missing number differs from 0.
type Piece struct {
	PieceID     string `json:"piece_id"`
	Orientation *int32 `json:"orientation"`
	AnchorX     *int32 `json:"anchor_x"`
	AnchorY     *int32 `json:"anchor_y"`
}

// Request is any message from a client.
type Request struct {
	Type       string   `json:"type"`
	PlayerName *string  `json:"pseudo"`
	Options    *Options `json:"options"`
	Code       *string  `json:"code"`
	Token      *string  `json:"token"`
	Pieces     []Piece  `json:"pieces"`
	Entry      *string  `json:"entry"`
	X          *int     `json:"x"`
	Y          *int     `json:"y"`
	ID         *string  `json:"id"`
}

type requestSpec struct {
	bindsSeat bool
	phase     Phase // empty for any
	fields    []string
	handle    func(*Game, int, *Request) (any, *Error)
}

var requestSpecs = map[string]requestSpec{
	"CreateGame":             {true, "", []string{"pseudo", "options"}, nil},
	"StartSolo":              {true, "", []string{"pseudo", "options"}, nil},
	"JoinGame":               {true, "", []string{"code", "pseudo"}, nil},
	"Reconnect":              {true, "", []string{"token"}, nil},
	"SetPlacement":           {false, Placing, []string{"pieces"}, (*Game).setPlacement},
	"RequestRandomPlacement": {false, Placing, nil, (*Game).generatePlacement},
	"ReadyToPlay":            {false, Placing, nil, (*Game).setReady},
	"FireBeam":               {false, Playing, []string{"entry"}, (*Game).fireBeam},
	"Probe":                  {false, Playing, []string{"x", "y"}, (*Game).probeCell},
	"SubmitSolution":         {false, Playing, []string{"pieces"}, (*Game).submitSolution},
	"CheckHypothesis":        {false, Playing, []string{"pieces"}, (*Game).checkHypothesis},
	"RevealSolution":         {false, Playing, nil, (*Game).revealSolution},
	"RequestRematch":         {false, Finished, nil, (*Game).setReady},
	"Reaction":               {false, "", []string{"id"}, (*Game).handleReaction},
}

// ParseRequest decodes a frame; isBound is whether its connection has a seat.
// The request has every field that its type requires.
func ParseRequest(frame []byte, isBound bool) (*Request, *Error) {
	r := new(Request)
	err := json.Unmarshal(frame, r)
	if err != nil {
		var header struct {
			Type string `json:"type"`
		}
		if json.Unmarshal(frame, &header) != nil {
			return nil, NewError("bad_message", "a message must be one JSON object with a type")
		}
		r.Type = header.Type
	}
	spec, isKnown := requestSpecs[r.Type]
	switch {
	case !isKnown:
		return nil, NewError("bad_message", "there is no message of type %.40q", r.Type)
	case spec.bindsSeat && isBound:
		return nil, NewError("already_bound", "this connection already has a seat")
	case !spec.bindsSeat && !isBound:
		return nil, NewError("not_bound", "create or join a game first")
	case err != nil:
		if semanticErr, ok := errors.AsType[*json.SemanticError](err); ok {
			return nil, NewError("bad_message", "%s: %.60s has the wrong type", r.Type,
				strings.TrimPrefix(string(semanticErr.JSONPointer), "/"))
		}
		return nil, NewError("bad_message", "%s is not valid JSON", r.Type)
	}
	for _, field := range spec.fields {
		if !r.hasField(field) {
			return nil, NewError("bad_message", "%s needs %s", r.Type, field)
		}
	}
	return r, nil
}

func (r *Request) hasField(field string) bool {
	return map[string]bool{
		"pseudo": r.PlayerName != nil, "options": r.Options != nil, "code": r.Code != nil, "token": r.Token != nil,
		"pieces": r.Pieces != nil, "entry": r.Entry != nil, "x": r.X != nil, "y": r.Y != nil, "id": r.ID != nil,
	}[field]
}

// ConvertPieces returns a placement that has passed its Check.
func ConvertPieces(pieces []Piece, enabledPieces []*rules.Piece, requireAll bool) (rules.Placement, *Error) {
	placement := make(rules.Placement, len(pieces))
	for i, p := range pieces {
		if p.Orientation == nil || p.AnchorX == nil || p.AnchorY == nil {
			return nil, NewError("bad_pieces", "pieces[%d] needs orientation, anchor_x and anchor_y", i)
		}
		placement[i] = rules.PlacedPiece{
			PieceID: p.PieceID, Orientation: int(*p.Orientation), AnchorX: int(*p.AnchorX), AnchorY: int(*p.AnchorY),
		}
	}
	if err := placement.Check(enabledPieces, requireAll); err != nil {
		return nil, NewError("bad_pieces", "%v", err)
	}
	return placement, nil
}
