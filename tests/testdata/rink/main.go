// Command rink is a game for the tests of verify and check. RINK_RULE=NAME=FACTOR multiplies one of its rules, and
// RINK_FAULT makes it fail, so one build stands for many versions of a game.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const faultTick = 50

var (
	fault = os.Getenv("RINK_FAULT")
	rules = map[string]float32{
		"acceleration": 0.004, "friction": 0.95, "gust": 0.002, "jumpSpeed": 0.12, "gravity": 0.01,
		"pickupRadius": 0.9, "coinScore": 250, "patrolPeriod": 120, "patrolRange": 2, "spinRate": 0.05,
		"sparkTicks": 20, "sparkSize": 0.4, "cameraHeight": 5, "hudSize": 80, "goalDepth": 6,
		"statisticsWeight": 1, // affects only a field that nothing reads
	}
)

type game struct {
	velocity     geom.Vec3
	coins        []scene.ID
	spark        scene.ID
	sparkEndTick uint64
	score        float32
	hasFinished  bool
	statistics   float32
	startTime    int64
}

func (*game) Name() string     { return "rink" }
func (*game) Events() []string { return []string{"jump", "pickup", "goal", "died"} }

func (g *game) Start(w *sim.World) error {
	for _, object := range w.Level().Objects {
		if w.HasTag(object.ID, "coin") {
			g.coins = append(g.coins, object.ID)
		}
	}
	label := scene.TextAt(scene.TopLeft, "Score {score}")
	label.Size[1] = rules["hudSize"]
	w.SetHUD("score", label)
	w.SetVariable("score", scene.Number(0))
	return nil
}

func (g *game) Step(w *sim.World) {
	position := g.movePuck(w)
	g.collectCoins(w, position)
	if position.Z < -rules["goalDepth"] && !g.hasFinished {
		g.hasFinished = true
		w.Emit("goal", 0)
	}
	tick := float32(w.Tick())
	phase := geom.Sin(geom.Radians(float64(360 * tick / rules["patrolPeriod"])))
	w.SetPosition(w.Find("patrol"), geom.V(phase*rules["patrolRange"], 0.5, -9))
	sin, cos := geom.SinCos(float64(tick * rules["spinRate"]))
	w.SetRotation(w.Find("patrol"), geom.Quat{Y: sin, W: cos})
	w.SetCamera(scene.LookAt(geom.V(0, rules["cameraHeight"], 5), geom.V(0, 0, -3)))
	g.statistics += rules["statisticsWeight"]
	g.injectFault(w, position)
}

func (g *game) movePuck(w *sim.World) geom.Vec3 {
	puck, _ := w.Get(w.Find("puck"))
	push := w.Input().Move().Scale(rules["acceleration"]).Add(geom.V((w.Random()-0.5)*rules["gust"], 0, 0))
	verticalSpeed := g.velocity.Y - rules["gravity"]
	if w.Pressed(sim.Jump) {
		verticalSpeed = rules["jumpSpeed"]
		w.Emit("jump", 0)
	}
	g.velocity = g.velocity.Add(push).Scale(rules["friction"])
	g.velocity.Y = verticalSpeed
	position := puck.Position.Add(g.velocity)
	if position.Y < 0.5 {
		position.Y, g.velocity.Y = 0.5, 0
	}
	w.SetPosition(puck.ID, position)
	return position
}

func (g *game) collectCoins(w *sim.World, puckPosition geom.Vec3) {
	if w.Tick() == g.sparkEndTick {
		w.Destroy(g.spark)
	}
	for _, id := range g.coins {
		coin, exists := w.Get(id)
		offset := coin.Position.Sub(puckPosition)
		if !exists || offset.Dot(offset) > rules["pickupRadius"]*rules["pickupRadius"] {
			continue
		}
		g.score += rules["coinScore"]
		w.SetVariable("score", scene.Number(float64(g.score)))
		w.Emit("pickup", id)
		w.Destroy(id)
		w.Destroy(g.spark)
		visual := scene.Visual{Size: geom.V(1, 1, 1).Scale(rules["sparkSize"]), Color: scene.RGB(1, 1, 1)}
		g.spark = w.Spawn("spark", scene.At(coin.Position), visual)
		g.sparkEndTick = w.Tick() + uint64(rules["sparkTicks"])
	}
}

func (g *game) injectFault(w *sim.World, puckPosition geom.Vec3) {
	switch {
	case fault == "crack" && puckPosition.Z < -4:
		panic("the ice cracked")
	case w.Tick() != faultTick:
	case fault == "exit":
		fmt.Print("goodbye with no newline")
		os.Exit(0)
	case fault == "fatal":
		log.Fatal("out of ice")
	case fault == "overflow":
		debug.SetMaxStack(1 << 20)
		recurseForever(0)
	case fault == "clock":
		g.startTime = time.Now().UnixNano()
	case fault == "hang":
		fmt.Fprintln(os.Stderr, "hanging")
		time.Sleep(time.Hour)
	}
}

func recurseForever(depth int) int { return recurseForever(depth+1) + 1 }

func main() {
	if name, factorText, isSet := strings.Cut(os.Getenv("RINK_RULE"), "="); isSet {
		factor, err := strconv.ParseFloat(factorText, 32)
		if _, isRule := rules[name]; err != nil || !isRule {
			fmt.Fprintf(os.Stderr, "RINK_RULE has the unknown rule %q or the invalid factor %q\n", name, factorText)
			os.Exit(3)
		}
		rules[name] *= float32(factor)
	}
	core.Main(&game{})
}
