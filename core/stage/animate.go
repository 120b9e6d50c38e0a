package stage

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// animate computes an object's pose from the level's time alone, so that no error accumulates.
func (b *behavior) animate(w *sim.World, teleports bool) {
	object, exists := w.Get(b.object.ID)
	if !exists {
		return
	}
	seconds, baseRotation := float64(w.LevelTick())/sim.TicksPerSecond, b.object.Rotation
	if b.move != nil {
		object.Position = b.object.Position.Lerp(geom.VecOf(*b.move.To), b.move.computeProgress(seconds))
	}
	if b.path != nil {
		key, hasJumped := b.path.samplePose(seconds, float64(max(w.LevelTick(), 1)-1)/sim.TicksPerSecond)
		object.Position, object.Rotation, baseRotation = key.position, key.rotation, key.rotation
		teleports = teleports || hasJumped
	}
	if b.spin != nil {
		angle := geom.Radians(float64(float64(b.spin.DegPerSecond) * seconds))
		object.Rotation = geom.AxisAngle(geom.VecOf(b.spin.Axis), angle).Mul(baseRotation)
	}
	if teleports {
		w.SetTransform(object.ID, object.Transform)
	} else {
		w.MoveObject(object.ID, object.Transform)
	}
}

// computeProgress returns the fraction of the way to To. The object waits, eases there, waits, and eases back.
func (m *moveSettings) computeProgress(seconds float64) float32 {
	legSeconds := float64(m.Wait + m.Seconds)
	legCount := math.Floor(seconds / legSeconds)
	t := geom.Clamp((float32(seconds-float64(legCount*legSeconds))-m.Wait)/m.Seconds, 0, 1)
	if int64(legCount)%2 == 1 {
		t = 1 - t
	}
	return geom.Mul(geom.Mul(t, t), 3-(t+t))
}

// computeMaxDescent returns how far below its position in the scene file an animation takes the object.
func (b *behavior) computeMaxDescent() float32 {
	lowestY := b.object.Position.Y
	if b.move != nil {
		lowestY = min(lowestY, b.move.To[1])
	}
	if b.path != nil {
		for _, key := range b.path.keys {
			lowestY = min(lowestY, key.position.Y)
		}
	}
	return b.object.Position.Y - lowestY
}

// fallingPlatform is an object with "fall" that a player has stood on.
type fallingPlatform struct {
	id        scene.ID
	startTick uint64
}

const platformGravity = 25

// update moves the platform, and reports whether it has returned or is gone.
func (p fallingPlatform) update(w *sim.World, b *behavior, fallLimit float32) (isFinished bool) {
	object, exists := w.Get(p.id)
	seconds := float32(w.Tick()-p.startTick)/sim.TicksPerSecond - b.fall.Delay
	switch {
	case !exists:
		return true
	case b.fall.Respawn > 0 && seconds >= b.fall.Respawn:
		w.SetTag(p.id, TagFalling, false)
		w.SetPosition(p.id, b.object.Position)
		return true
	case seconds <= 0:
		return false
	}
	if bounds, _ := w.Bounds(p.id); bounds.Max.Y > fallLimit-fallMargin {
		object.Position.Y -= geom.Mul(min(geom.Mul(platformGravity, seconds), maxFallSpeed), sim.Dt)
		w.MoveObject(p.id, object.Transform)
	} else if b.fall.Respawn == 0 {
		w.Destroy(p.id)
	}
	return false
}
