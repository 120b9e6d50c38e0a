package main

import (
	"bytes"
	"encoding/json/v2"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/examples/arena/rules"
)

var botInputsPath = flag.String("bot-inputs", "", "write the inputs of the two bots to this `file`")

// reactionTicks is how long a bot holds each decision, which is about a person's reaction time.
const reactionTicks = 12

type embeddedFiles struct{}

func (embeddedFiles) ReadFile(path string, _ int64) ([]byte, error) { return fs.ReadFile(files, path) }

// decideInput keeps away from enemies, collects pickups, and aims at the nearest enemy: player 0 by the pointer, and
// player 1 by the stick.
func decideInput(run *sim.Sim, index int) (state input.State) {
	w := run.World()
	state.Joined = true
	self, exists := w.Get(run.FindPlayer(index))
	if !exists {
		if run.Tick() > sim.TicksPerSecond {
			state.Buttons = input.FirstCustomButton // chooses the menu's first item
		}
		return state
	}
	var target geom.Vec3
	move, targetDistance := self.Position.Scale(-0.03), float32(1000)
	for _, id := range w.FindByTag(nil, "enemy") {
		enemy, _ := w.Get(id)
		away := self.Position.Sub(enemy.Position)
		move = move.Add(away.Scale(4 / (1 + geom.Mul(away.Dot(away), away.Len()/4))))
		if away.Len() < targetDistance {
			target, targetDistance = enemy.Position, away.Len()
		}
	}
	for _, id := range w.FindByTag(nil, "pickup") {
		pickup, _ := w.Get(id)
		move = move.Add(pickup.Position.Sub(self.Position).Unit().Scale(0.5))
	}
	if aim := target.Sub(self.Position).Unit(); targetDistance < 1000 {
		move = move.Add(geom.V(aim.Z, 0, -aim.X).Scale(0.5))
		state.LookX, state.LookY = int16(aim.X*400), int16(-aim.Z*400)
		if index == 0 {
			state = pointAt(w, geom.V(target.X, self.Position.Y, target.Z))
		}
	}
	if move.Y = 0; move.Len() > 0.2 {
		move = move.Unit().Scale(input.MaxAxis - 1)
		state.MoveX, state.MoveY = int16(move.X), int16(-move.Z)
	}
	return state
}

func pointAt(w *sim.World, point geom.Vec3) input.State {
	view := w.Camera()
	local := view.Rotation.Inverse().Rotate(point.Sub(view.Position))
	sin, cos := geom.SinCos(geom.Radians(float64(view.VerticalFovDeg) / 2))
	local = local.Scale(input.PointerUnitsPerHalfHeight * cos / sin / -local.Z)
	return input.State{
		Buttons: input.FirstCustomButton, HasPointer: true, PointerX: int16(local.X), PointerY: int16(local.Y),
	}
}

// playWithBots returns the run at the result screen, the count of each event, and the inputs file.
func playWithBots(t *testing.T, playerCount int) (run *sim.Sim, eventCounts map[string]int, inputsFile []byte) {
	first, err := level.Load("menu.json", menu, embeddedFiles{})
	if err == nil {
		run, err = sim.New(sim.Setup{Game: &rules.Game{}, Level: first})
	}
	var entry sim.Entry
	var lines bytes.Buffer
	eventCounts = map[string]int{}
	for err == nil && eventCounts["won"]+eventCounts["defeated"] == 0 && run.Tick() < 10*60*sim.TicksPerSecond {
		for index := 0; index < playerCount && run.Tick()%reactionTicks == 0; index++ {
			state := decideInput(run, index)
			if state != entry.Inputs[index] {
				fields, _ := json.Marshal(state.Fields(index), json.OmitZeroStructFields(true))
				fmt.Fprintf(&lines, "{\"tick\":%d,%s\n", run.Tick()+1, fields[1:])
			}
			entry.Inputs[index] = state
		}
		var result sim.Result
		result, err = run.Step(entry)
		for _, event := range result.Events {
			eventCounts[event.Name]++
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d bots played for %s: %v", playerCount, sim.FormatTime(run.Tick()), eventCounts)
	return run, eventCounts, lines.Bytes()
}

func TestTwoBotsWinBothLevels(t *testing.T) {
	run, eventCounts, inputsFile := playWithBots(t, 2)
	if eventCounts["won"] != 1 || eventCounts["cleared"] != 2 || run.Level().Path() != "levels/foundry.json" {
		t.Errorf("events = %v on %q, expected a win after 2 cleared levels", eventCounts, run.Level().Path())
	}
	if *botInputsPath != "" {
		if err := os.WriteFile(*botInputsPath, inputsFile, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestOneBotClearsTheFirstLevelAndIsHurt(t *testing.T) {
	_, eventCounts, _ := playWithBots(t, 1)
	if eventCounts["cleared"] == 0 || eventCounts["hurt"] == 0 || eventCounts["joined"] != 1 {
		t.Errorf("events = %v, expected cleared, hurt and 1 joined", eventCounts)
	}
}
