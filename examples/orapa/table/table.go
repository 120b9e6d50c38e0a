// Package table builds one player's 3D scene from that player's messages only, so it reveals no hidden state.
package table

import (
	"fmt"
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/examples/orapa/duel"
	"github.com/sequa-engine/sequa/examples/orapa/rules"
)

// Palette holds each color in sRGB.
var Palette = [rules.ColorCount]uint32{
	0x9fb4c4, 0xe5383b, 0x2f6df6, 0x8e3fd0, 0xffd21f, 0xf7861b, 0x23a94e, 0x17171c,
	0xffffff, 0xffa6c4, 0x9ad3ff, 0xd2b3f5, 0xfff7a1, 0xffc896, 0xaeeab0, 0x8b8d94,
}

// The semantic classes, for skins.
const (
	classBoard = iota
	classGem
	classBeam
	classProbe
)

const gemHeight = 0.3

// boardView is one of the two boards. A cell is a meter wide, and the board's face is at height 0.
type boardView struct {
	*scene.Sketch
	name    string
	centerX float32 // along X
}

func (view boardView) getPosition(x, y, height float32) geom.Vec3 {
	return geom.V(view.centerX+x-(rules.Width-1)/2.0, height, y-(rules.Height-1)/2.0)
}

func (view boardView) getCellPosition(cell rules.Cell, height float32) geom.Vec3 {
	return view.getPosition(float32(cell.X), float32(cell.Y), height)
}

func (view boardView) addObject(
	name string, class int32, primitive scene.Primitive, transform scene.Transform, size geom.Vec3, srgb uint32,
) {
	view.Add(view.name+"/"+name, transform, scene.Visual{
		Primitive: primitive, Size: size, Color: scene.SRGB(srgb), SemanticClass: class,
	})
}

// Draw adds the opponent's board on the left, and the player's own on the right. gameOver is nil until the game ends.
func Draw(sketch *scene.Sketch, state *duel.StateUpdate, gameOver *duel.GameOver) {
	playerIndex, boards := state.YourIndex, [2]rules.Placement{}
	if gameOver != nil {
		boards = gameOver.Boards
	} else if state.YourPlacement != nil {
		boards[playerIndex] = *state.YourPlacement
	}
	views, distance := []boardView{{sketch, "theirs", -6.5}, {sketch, "yours", 6.5}}, float32(8.2)
	if len(state.Players) == 1 && state.Phase != duel.Lobby {
		views, distance = []boardView{{sketch, "theirs", 0}}, 6.4
	}
	sketch.SetCamera(scene.LookAt(geom.V(0, 1.6*distance, distance), geom.V(0, 0, 0.7)))
	sketch.Add("table", scene.At(geom.V(0, -1.1, 0)), scene.Visual{
		Size: geom.V(200, 1, 200), Color: scene.SRGB(0x4a3526),
	})
	for i, view := range views {
		searcher := playerIndex ^ i
		view.addBoard(state.CurrentTurn != nil && *state.CurrentTurn == searcher)
		for _, placed := range boards[1-searcher] {
			view.addGem(placed)
		}
		for _, turn := range state.History.Turns {
			if turn.Actor == searcher && turn.BeamResult != nil {
				view.addBeam(turn.BeamResult, boards[1-searcher])
			} else if turn.Actor == searcher && turn.ProbeResult != nil {
				view.addProbe(turn.ProbeResult)
			}
		}
	}
}

func (view boardView) addBoard(isActive bool) {
	rimColor := uint32(0x2a3140)
	if isActive {
		rimColor = 0x6b5a22
	}
	view.addObject("rim", classBoard, scene.Box, scene.At(geom.V(view.centerX, -0.35, 0)),
		geom.V(rules.Width+2.2, 0.6, rules.Height+2.2), rimColor)
	for i := range rules.Width * rules.Height {
		cell := rules.Cell{X: i % rules.Width, Y: i / rules.Width}
		srgb := []uint32{0x465065, 0x3d4659}[(cell.X+cell.Y)%2]
		view.addObject(fmt.Sprint("cell ", cell.X, " ", cell.Y), classBoard, scene.Box,
			scene.At(view.getCellPosition(cell, -0.05)), geom.V(1, 0.1, 1), srgb)
	}
	for _, point := range rules.Points {
		view.addObject("point "+point.Name, classBoard, scene.Sphere, scene.At(view.getCellPosition(point.Cell, -0.05)),
			geom.V(0.3, 0.2, 0.3), 0x6d7890)
	}
}

// classGem draws a half cell as the corner of a tilted box, whose other half is below the board's surface.
func (view boardView) addGem(placed rules.PlacedPiece) {
	piece := placed.Piece()
	srgb := Palette[piece.Color]
	if piece.Absorbs {
		srgb = Palette[rules.Red|rules.Blue|rules.Yellow]
	}
	for part := range placed.Parts() {
		transform := scene.At(view.getCellPosition(part.Cell, 0))
		if part.Fills != rules.Full {
			corner := rules.Cell{}.Neighbor(part.Fills)
			transform.Rotation = geom.AxisAngle(geom.V(float32(-corner.Y), 0, float32(corner.X)),
				math.Asin(gemHeight*math.Sqrt2))
			transform.Position = transform.Position.Add(transform.Rotation.Rotate(geom.V(0, -gemHeight, 0)))
		}
		view.addObject(fmt.Sprint(piece.ID, " ", part.X, " ", part.Y), classGem, scene.Box, transform,
			geom.V(1, 2*gemHeight, 1), srgb)
	}
}

func (view boardView) addBeamSegment(name string, from, to geom.Vec3, color rules.Color) {
	const thickness = 0.08
	transform := scene.At(from.Lerp(to, 0.5))
	transform.Rotation = geom.LookAlong(to.Sub(from)).Mul(geom.AxisAngle(geom.V(1, 0, 0), math.Pi/2))
	view.addObject(name, classBeam, scene.Capsule, transform,
		geom.V(thickness, to.Sub(from).Len()+thickness, thickness), Palette[color])
}

// classBeam draws its true path where the gems are known, and otherwise an arc from its entry to its exit.
func (view boardView) addBeam(beam *duel.BeamResult, knownPlacement rules.Placement) {
	name, color := "beam "+beam.Entry, beam.Outcome.Color
	entry, _ := rules.FindPoint(beam.Entry)
	exit, hasExit := rules.FindPoint(beam.Outcome.Point)
	if hasExit {
		view.addObject(name+" in", classBeam, scene.Sphere, scene.At(view.getCellPosition(entry.Cell, 0.15)),
			geom.V(0.55, 0.55, 0.55), Palette[color])
		view.addObject(name+" out", classBeam, scene.Sphere, scene.At(view.getCellPosition(exit.Cell, 0.15)),
			geom.V(0.55, 0.55, 0.55), Palette[color])
	} else {
		view.addObject(name+" in", classBeam, scene.Box, scene.At(view.getCellPosition(entry.Cell, 0.15)),
			geom.V(0.5, 0.5, 0.5), 0)
	}
	if board, _ := knownPlacement.BuildBoard(); knownPlacement != nil {
		path := board.TracePath(entry)
		for i, to := range path[1:] {
			height := 0.1 + 0.004*float32(i) // so that a reversed beam is drawn above the incoming one
			view.addBeamSegment(fmt.Sprint(name, " ", i), view.getPosition(path[i].X, path[i].Y, height),
				view.getPosition(to.X, to.Y, height), path[i].Color)
		}
	} else if hasExit && exit != entry {
		const segmentCount = 12
		from, to := view.getCellPosition(entry.Cell, 0.15), view.getCellPosition(exit.Cell, 0.15)
		getArcPoint := func(fraction float32) geom.Vec3 {
			return from.Lerp(to, fraction).Add(geom.V(0, fraction*(1-fraction)*(2+to.Sub(from).Len()/3), 0))
		}
		for i := range segmentCount {
			view.addBeamSegment(fmt.Sprint(name, " ", i), getArcPoint(float32(i)/segmentCount),
				getArcPoint(float32(i+1)/segmentCount), color)
		}
	}
}

// classProbe draws a flat disc on an empty cell, and a pin on any other.
func (view boardView) addProbe(probe *duel.ProbeResult) {
	name := fmt.Sprint("probe ", probe.X, " ", probe.Y)
	if probe.Result.Occupied {
		view.addObject(name, classProbe, scene.Capsule, scene.At(view.getCellPosition(probe.Cell, 0.4)),
			geom.V(0.3, 1, 0.3), Palette[probe.Result.Color])
	} else {
		view.addObject(name, classProbe, scene.Sphere, scene.At(view.getCellPosition(probe.Cell, 0)),
			geom.V(0.5, 0.06, 0.5), 0x14161c)
	}
}
