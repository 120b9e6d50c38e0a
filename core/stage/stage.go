// Package stage is the built-in game: a platformer played from a scene file.
// A game of your own can embed Game and add its rules on top.
package stage

import (
	"slices"

	"github.com/sequa-engine/sequa/core/camera"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/internal/scripting"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// The events that the game emits, besides sim.EventEnter and sim.EventExit.
const (
	EventJump       = "jump"
	EventPickup     = "pickup"     // about the pickup
	EventDied       = "died"       // about the hazard or the crusher, or about nothing after a fall
	EventGoal       = "goal"       // about the goal; once a level
	EventCheckpoint = "checkpoint" // about the checkpoint, when it becomes a player's start
)

// The variables that the game publishes.
const (
	VariablePickups = "pickups"
	VariableDeaths  = "deaths"
)

// The tags that the game sets, for skins to animate by.
const (
	TagWalking  = "walking"
	TagRunning  = "running"
	TagAirborne = "airborne"
	TagReached  = "reached" // on a goal or a checkpoint
	TagFalling  = "falling" // on an object with "fall", from the first step on it until its return
)

// TagSolid makes the players collide with an object that a game spawned.
const TagSolid = sim.TagSolid

// fallMargin is how far below the level's lowest point a fall ends, in meters.
const fallMargin = 10

// Game plays the behaviors of a level.
type Game struct {
	Pickups  int
	Deaths   int
	Finished bool // a goal of the current level was reached
	// Camera starts as the scene file says, and is updated at the end of Step.
	Camera camera.Rig

	players   []Player
	falling   []fallingPlatform
	fallLimit float32
	scripts   scripting.Host
	touches   []sim.Touch `sim:"-"`
}

// Name implements sim.Game.
func (*Game) Name() string { return "stage" }

// RulesVersion implements sim.RulesVersioner.
func (*Game) RulesVersion() int { return 2 }

// PlayerCount returns the number of the level's objects with "player".
func (g *Game) PlayerCount() int { return len(g.players) }

// Player returns the state of a player, from 0 to PlayerCount()-1. Do not keep the pointer in a field.
func (g *Game) Player(index int) *Player { return &g.players[index] }

// DeclareInput implements sim.InputDeclarer: the level's players, and look input if its camera or a script uses it.
func (*Game) DeclareInput(played *level.Level) input.Scheme {
	return input.Scheme{
		Players: len(getBehaviors(played).players),
		Look:    played.CameraControl.Mode.UsesLook() || scripting.UsesLook(played),
	}
}

// Start implements sim.Game.
func (g *Game) Start(w *sim.World) error {
	played := w.Level()
	if err := g.CheckLevel(played); err != nil {
		return err
	}
	behaviors := getBehaviors(played)
	g.players, g.falling, g.Finished = nil, nil, false
	g.Camera = camera.NewFromLevel(w)
	for _, b := range behaviors.players {
		g.players = append(g.players, newPlayer(w, b))
	}
	for i := range played.Objects {
		id := played.Objects[i].ID
		bounds, _ := w.Bounds(id)
		if b := behaviors.byID[id]; b != nil {
			bounds.Min.Y -= b.computeMaxDescent()
		}
		if i == 0 || bounds.Min.Y-fallMargin < g.fallLimit {
			g.fallLimit = bounds.Min.Y - fallMargin
		}
	}
	// An animation that is elsewhere at this time must not sweep there from the scene file's pose.
	for _, b := range behaviors.animated {
		if b.path != nil || w.LevelTick() > 0 {
			b.animate(w, true)
		}
	}
	g.publishVariables(w)
	return g.scripts.Start(w, (*scriptGame)(g))
}

// Reloaded implements sim.Reloader: the players keep their positions, to see the edit.
func (g *Game) Reloaded(w, before *sim.World) {
	for index, previous := range getBehaviors(before.Level()).players {
		old, exists := before.Get(previous.object.ID)
		if !exists || index >= len(g.players) {
			continue
		}
		player := &g.players[index]
		old.Scale = player.Start.Scale
		w.SetTransform(player.ID, old.Transform)
	}
	if g.Camera.Mode.UsesLook() && before.Level().CameraControl.Mode.UsesLook() {
		view := w.Camera()
		view.Rotation = before.Camera().Rotation
		w.SetCamera(view)
	}
	g.Camera.Snap(w)
}

// Step implements sim.Game.
func (g *Game) Step(w *sim.World) {
	behaviors := getBehaviors(w.Level())
	for _, b := range behaviors.animated {
		b.animate(w, false)
	}
	g.falling = slices.DeleteFunc(g.falling, func(platform fallingPlatform) bool {
		return platform.update(w, behaviors.byID[platform.id], g.fallLimit)
	})
	g.scripts.Step(w, (*scriptGame)(g))
	for index := range g.players {
		g.stepPlayer(w, index, behaviors)
	}
	g.publishVariables(w)
	g.scripts.DeliverEvents(w, (*scriptGame)(g))
	g.Camera.Update(w)
}

func (g *Game) publishVariables(w *sim.World) {
	w.SetVariable(VariablePickups, scene.Number(float64(g.Pickups)))
	w.SetVariable(VariableDeaths, scene.Number(float64(g.Deaths)))
}

func (g *Game) stepPlayer(w *sim.World, index int, behaviors *levelBehaviors) {
	player := &g.players[index]
	before, exists := w.Get(player.ID)
	if !exists {
		return
	}
	result := player.move(w, index, behaviors.players[index].tuning)
	ground := behaviors.byID[result.Ground]
	if ground != nil && ground.fall != nil && !w.HasTag(result.Ground, TagFalling) {
		w.SetTag(result.Ground, TagFalling, true)
		g.falling = append(g.falling, fallingPlatform{result.Ground, w.Tick()})
	}
	cause := g.processTouches(w, player, before.Position, behaviors)
	hasFallen := result.Position.Y < g.fallLimit
	switch {
	case result.Crusher != 0:
		cause = result.Crusher
	case hasFallen:
		cause = 0
	}
	if cause != 0 || hasFallen {
		g.Deaths++
		w.Emit(EventDied, cause)
		player.Respawn(w)
	}
	player.updateTags(w, w.PlayerInput(index))
}

// processTouches applies the pickups, goals and checkpoints that the player touched since start. It returns the
// first hazard among them, or 0.
func (g *Game) processTouches(
	w *sim.World, player *Player, start geom.Vec3, behaviors *levelBehaviors,
) (hazard scene.ID) {
	filter := sim.Filter{Layers: sim.LayerNonSolid | sim.LayerTrigger}
	if behaviors.hasSolidSensors {
		filter.Layers |= sim.LayerSolid
	}
	g.touches = w.SweepCharacter(g.touches[:0], player.ID, start, filter)
	isCurrentCheckpoint := func(touch sim.Touch) bool { return touch.ID == player.checkpoint }
	var ignoredHazards []scene.ID
	for _, touch := range g.touches {
		b := behaviors.byID[touch.ID]
		if b == nil {
			continue
		}
		if b.isGoal && !g.Finished {
			g.Finished = true
			w.Emit(EventGoal, touch.ID)
			w.SetTag(touch.ID, TagReached, true)
			w.SetColor(touch.ID, scene.Color{R: 1, G: 0.75, B: 0.1, A: b.object.Color.A})
			if b.nextLevel != "" {
				w.LoadLevel(b.nextLevel)
			}
		}
		if b.isCheckpoint && !slices.ContainsFunc(g.touches, isCurrentCheckpoint) {
			checkpoint, _ := w.Get(touch.ID)
			player.checkpoint, player.Start.Position = touch.ID, checkpoint.Position
			w.Emit(EventCheckpoint, touch.ID)
			w.SetTag(touch.ID, TagReached, true)
		}
		switch {
		case !b.isHazard:
		case player.hasRespawned || slices.Contains(player.ignoredHazards, touch.ID):
			if touch.IsTouching {
				ignoredHazards = append(ignoredHazards, touch.ID)
			}
		case hazard == 0:
			hazard = touch.ID
		}
		if b.isPickup {
			g.Pickups++
			w.Emit(EventPickup, touch.ID)
			w.Destroy(touch.ID)
		}
	}
	player.ignoredHazards, player.hasRespawned = ignoredHazards, false
	return hazard
}
