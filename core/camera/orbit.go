package camera

import (
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

const (
	// The camera's pitch stays within 85 degrees of level, so that it always has a heading.
	maxPitchSin, maxPitchCos = 0.9961947, 0.08715574
	// recoveryPerTick is how far an orbiting camera moves out, in meters, once a solid no longer blocks it.
	recoveryPerTick = 0.3
	// maxAspectRatio is that of the widest image whose near plane stays out of solids.
	maxAspectRatio = 2.4
)

// computeHeading returns the horizontal direction that a camera with no roll faces, even when it looks straight down.
func computeHeading(rotation geom.Quat) geom.Vec3 {
	right, _, _ := rotation.Unit().Axes()
	return geom.V(right.Z, 0, -right.X).Unit()
}

// turnCamera rotates the camera by angles in radians.
func turnCamera(w *sim.World, right, up float64) {
	if right == 0 && up == 0 {
		return
	}
	view := w.Camera()
	_, _, back := view.Rotation.Unit().Axes()
	heading := computeHeading(view.Rotation)
	pitchSin, pitchCos := -back.Y, -back.Dot(heading)
	turnSin, turnCos := geom.SinCos(up)
	pitchSin, pitchCos = geom.Mul(pitchSin, turnCos)+geom.Mul(pitchCos, turnSin),
		geom.Mul(pitchCos, turnCos)-geom.Mul(pitchSin, turnSin)
	if pitchCos < maxPitchCos {
		isAtTop := up > 0 || up == 0 && pitchSin > 0
		pitchSin, pitchCos = -maxPitchSin, maxPitchCos
		if isAtTop {
			pitchSin = maxPitchSin
		}
	}
	heading = geom.AxisAngle(geom.V(0, 1, 0), -right).Rotate(heading)
	view.Rotation = geom.LookAlong(heading.Scale(pitchCos).Add(geom.V(0, pitchSin, 0)))
	w.SetCamera(view)
}

// computeOrbitPosition sweeps a sphere that contains the near plane: from the target to the center of the orbit,
// which may be inside a ceiling, and from there backward.
func (r *Rig) computeOrbitPosition(w *sim.World, view scene.Camera, target scene.Object, snaps bool) geom.Vec3 {
	halfHeight := computeHalfFovTangent(view)
	radius := geom.Mul(view.Near, geom.V(geom.Mul(halfHeight, maxAspectRatio), halfHeight, 1).Len())
	sweep := func(start, translation geom.Vec3) geom.Vec3 {
		filter := sim.Filter{Layers: sim.LayerSolid, Ignore: target.ID}
		if hit, isHit := w.CastShape(collision.Sphere(radius), scene.At(start), translation, filter); isHit {
			translation = translation.Unit().Scale(hit.Distance)
		}
		return start.Add(translation)
	}
	body, _ := w.CharacterBody(target.ID)
	bodyOffset := geom.V(0, body.CenterY, 0)
	center := sweep(target.Position.Add(bodyOffset), r.Offset.Sub(bodyOffset))
	distance := r.Distance
	if !snaps {
		distance = min(distance, view.Position.Sub(center).Len()+recoveryPerTick)
	}
	_, _, back := view.Rotation.Unit().Axes()
	return sweep(center, back.Scale(distance))
}
