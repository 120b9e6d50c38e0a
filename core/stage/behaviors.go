package stage

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
)

// levelBehaviors is the decoded components of a level. It is immutable, and all runs of the level share it.
type levelBehaviors struct {
	byID              map[scene.ID]*behavior
	players, animated []*behavior // in order of ID
	linkedGoals       []*behavior // those with a nextLevel
	hasSolidSensors   bool
	err               error
}

// behavior is the decoded components of one object. A nil pointer is an absent component.
type behavior struct {
	object                                   *level.Object
	isPickup, isHazard, isGoal, isCheckpoint bool
	nextLevel                                string // of a goal
	tuning                                   *playerTuning
	move                                     *moveSettings
	spin                                     *spinSettings
	path                                     *path
	fall                                     *fallSettings
}

// playerTuning is in meters and seconds.
type playerTuning struct {
	WalkSpeed  float32  `json:"walkSpeed"`
	RunSpeed   float32  `json:"runSpeed"`
	JumpHeight float32  `json:"jumpHeight"`
	Gravity    float32  `json:"gravity"`
	StepHeight *float32 `json:"stepHeight"`
	AirJumps   int      `json:"airJumps"`
}

type moveSettings struct {
	To      *[3]float32 `json:"to"`
	Seconds float32     `json:"seconds"` // each way
	Wait    float32     `json:"wait"`    // at each end
}

type spinSettings struct {
	Axis         [3]float32 `json:"axis"`
	DegPerSecond float32    `json:"degPerSecond"`
}

type fallSettings struct {
	Delay   float32 `json:"delay"`
	Respawn float32 `json:"respawn"`
}

func getBehaviors(played *level.Level) *levelBehaviors { return level.Derive(played, decodeBehaviors) }

func decodeBehaviors(played *level.Level) *levelBehaviors {
	result := &levelBehaviors{byID: map[scene.ID]*behavior{}}
	for i := range played.Objects {
		object := &played.Objects[i]
		if !object.HasComponents() {
			continue
		}
		decoder := componentDecoder{object: object}
		decoded := decoder.decodeBehavior()
		if decoded.tuning != nil && len(result.players) == input.MaxPlayers {
			decoder.fail("/player", "this is player %d; the limit is %d players", input.MaxPlayers+1, input.MaxPlayers)
		}
		if decoder.err != nil {
			return &levelBehaviors{err: decoder.err}
		}
		result.byID[object.ID] = decoded
		result.hasSolidSensors = result.hasSolidSensors || object.Solid && decoded.isSensor()
		if decoded.nextLevel != "" {
			result.linkedGoals = append(result.linkedGoals, decoded)
		}
		switch {
		case decoded.tuning != nil:
			result.players = append(result.players, decoded)
		case decoded.isAnimated():
			result.animated = append(result.animated, decoded)
		}
	}
	return result
}

func (b *behavior) isSensor() bool { return b.isPickup || b.isHazard || b.isGoal || b.isCheckpoint }

func (b *behavior) isAnimated() bool { return b.move != nil || b.spin != nil || b.path != nil }

// componentDecoder keeps the first error of an object's components.
type componentDecoder struct {
	object *level.Object
	err    error
}

func (d *componentDecoder) fail(pointer, format string, args ...any) {
	if d.err == nil {
		d.err = d.object.Errorf(pointer, format, args...)
	}
}

func (d *componentDecoder) decode(name string, target any) (isDecoded bool) {
	if d.err == nil {
		isDecoded, d.err = d.object.DecodeComponent(name, target)
	}
	return isDecoded && d.err == nil
}

func (d *componentDecoder) checkRange(pointer string, value, low, high float32) {
	if value < low || value > high {
		d.fail(pointer, "%v is not between %v and %v", value, low, high)
	}
}

// maxCoordinate is the scene file's limit on a position.
const maxCoordinate = 1e7

func (d *componentDecoder) checkCoordinates(pointer string, coordinates [3]float32) {
	if v := geom.VecOf(coordinates).Abs(); max(v.X, v.Y, v.Z) > maxCoordinate {
		d.fail(pointer, "each number must be within ±%g, not %v", maxCoordinate, coordinates)
	}
}

// optional is a component that is false, true for the default settings, or an object of settings.
type optional[T any] struct {
	isEnabled bool
	settings  T
}

func (o *optional[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '{' {
		o.isEnabled = true
		return json.UnmarshalDecode(decoder, &o.settings)
	}
	return json.UnmarshalDecode(decoder, &o.isEnabled)
}

func (d *componentDecoder) decodeBehavior() *behavior {
	b := &behavior{object: d.object}
	d.decode("pickup", &b.isPickup)
	d.decode("hazard", &b.isHazard)
	var goal optional[goalSettings]
	d.decode("goal", &goal)
	b.isGoal, b.nextLevel = goal.isEnabled, goal.settings.Next
	d.decode("checkpoint", &b.isCheckpoint)
	b.move, b.spin, b.path = d.decodeMove(), d.decodeSpin(), d.decodePath()
	b.fall, b.tuning = d.decodeFall(), d.decodePlayer()
	switch {
	case b.tuning != nil && (b.isAnimated() || b.isSensor() || b.fall != nil):
		d.fail("/player",
			"the player cannot also move, spin, fall, have a path, or be a pickup, hazard, goal or checkpoint")
	case b.move != nil && b.path != nil:
		d.fail("/path", `cannot be combined with "move"`)
	case b.fall != nil && b.isAnimated():
		d.fail("/fall", `cannot be combined with "move", "spin" or "path"`)
	}
	return b
}

func (d *componentDecoder) decodeMove() *moveSettings {
	move := &moveSettings{Seconds: 2}
	if !d.decode("move", move) {
		return nil
	}
	if move.To == nil {
		d.fail("/move/to", "is required: the position to move to")
		return nil
	}
	d.checkCoordinates("/move/to", *move.To)
	d.checkRange("/move/seconds", move.Seconds, 0.01, 1e6)
	d.checkRange("/move/wait", move.Wait, 0, 1e6)
	return move
}

func (d *componentDecoder) decodeSpin() *spinSettings {
	spin := &spinSettings{Axis: [3]float32{0, 1, 0}, DegPerSecond: 90}
	if !d.decode("spin", spin) {
		return nil
	}
	if geom.VecOf(spin.Axis).Len() == 0 {
		d.fail("/spin/axis", "must have a direction, such as [0, 1, 0]")
	}
	d.checkCoordinates("/spin/axis", spin.Axis)
	d.checkRange("/spin/degPerSecond", spin.DegPerSecond, -1e5, 1e5)
	return spin
}

func (d *componentDecoder) decodeFall() *fallSettings {
	fall := &optional[fallSettings]{settings: fallSettings{Delay: 0.5, Respawn: 3}}
	if !d.decode("fall", fall) || !fall.isEnabled {
		return nil
	}
	d.checkRange("/fall/delay", fall.settings.Delay, 0, 1e6)
	d.checkRange("/fall/respawn", fall.settings.Respawn, 0, 1e6)
	return &fall.settings
}

func (d *componentDecoder) decodePlayer() *playerTuning {
	player := &optional[playerTuning]{settings: playerTuning{WalkSpeed: 4, RunSpeed: 7, JumpHeight: 1.5, Gravity: 25}}
	if !d.decode("player", player) || !player.isEnabled {
		return nil
	}
	tuning := &player.settings
	d.checkRange("/player/walkSpeed", tuning.WalkSpeed, 0, 100)
	d.checkRange("/player/runSpeed", tuning.RunSpeed, 0, 100)
	d.checkRange("/player/jumpHeight", tuning.JumpHeight, 0, 100)
	d.checkRange("/player/gravity", tuning.Gravity, 0, 200)
	d.checkRange("/player/airJumps", float32(tuning.AirJumps), 0, 100)
	if tuning.StepHeight != nil {
		d.checkRange("/player/stepHeight", *tuning.StepHeight, 0, 100)
	}
	return tuning
}
