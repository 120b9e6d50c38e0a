// Package camera moves a game's camera: behind an object, around it, in its eyes, or over a group.
package camera

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// easing is the fraction of the remaining distance that an eased value covers in a tick.
const easing = 0.12

// Rig is a way of moving the camera. A game keeps one in a field, and calls Update after it has moved its objects.
// The zero value leaves the camera alone. A rig keeps the camera's projection, perspective or orthographic.
type Rig struct {
	Mode level.CameraMode
	// Targets are the objects to show. Only a group has more than one. A destroyed object is ignored.
	Targets []scene.ID
	// Player is the player whose look input turns an orbiting or first-person camera.
	Player int
	// Offset is from the target's position to the center of the orbit, or to the eye.
	Offset geom.Vec3
	// Distance is an orbit's radius where no solid is in the way, or the least distance from a group.
	Distance float32
	// Margin is the radius that stays in view around each member of a group.
	Margin float32

	// A following camera is at initialPosition while focus is at initialFocus.
	initialPosition, initialFocus, focus geom.Vec3
	// minHeight is the orthographic height before a group first needed more.
	minHeight  float32
	hasUpdated bool
}

// NewFollow returns a rig that keeps the camera's current offset from target, with a lag.
func NewFollow(w *sim.World, target scene.ID) Rig {
	object, _ := w.Get(target)
	return Rig{
		Mode: level.CameraFollow, Targets: []scene.ID{target},
		initialPosition: w.Camera().Position, initialFocus: object.Position, focus: object.Position,
	}
}

// NewOrbit returns a rig that look input moves around target, and that never passes through a solid.
func NewOrbit(target scene.ID, distance float32) Rig {
	return Rig{Mode: level.CameraOrbit, Targets: []scene.ID{target}, Distance: distance}
}

// NewFirstPerson returns a rig that looks from near the top of target. It hides target, and turns it with the view.
func NewFirstPerson(w *sim.World, target scene.ID) Rig {
	body, _ := w.CharacterBody(target)
	eyeHeight := body.CenterY + geom.Mul(body.Stem+body.Radius, 0.7)
	return Rig{Mode: level.CameraFirstPerson, Targets: []scene.ID{target}, Offset: geom.V(0, eyeHeight, 0)}
}

// NewGroup returns a rig that keeps the camera's direction, and pans and zooms to keep all of targets in view.
func NewGroup(minDistance float32, targets ...scene.ID) Rig {
	return Rig{Mode: level.CameraGroup, Targets: targets, Distance: minDistance, Margin: 3}
}

// NewFromLevel returns the rig that the scene file's "camera" describes. Call it in Start, before any object moves.
func NewFromLevel(w *sim.World) (rig Rig) {
	played := w.Level()
	control, players := played.CameraControl, listPlayers(played)
	distance := control.LookAt.Sub(played.Camera.Position).Len()
	switch control.Mode {
	case level.CameraFollow:
		return NewFollow(w, played.Follow)
	case level.CameraOrbit:
		rig = NewOrbit(played.Follow, distance)
		rig.Offset = control.LookAt.Sub(played.Object(played.Follow).Position)
	case level.CameraFirstPerson:
		rig = NewFirstPerson(w, played.Follow)
		if control.EyeHeight != nil {
			rig.Offset.Y = *control.EyeHeight
		}
	case level.CameraGroup:
		rig = NewGroup(distance, players...)
		if played.Follow != 0 && !played.Object(played.Follow).IsPlayer() {
			rig.Targets = append(rig.Targets, played.Follow)
		}
		if control.Margin != nil {
			rig.Margin = *control.Margin
		}
	}
	for index, id := range players {
		if id == played.Follow {
			rig.Player = index
		}
	}
	rig.Snap(w)
	return rig
}

func listPlayers(played *level.Level) (ids []scene.ID) {
	for index := range played.Objects {
		if object := &played.Objects[index]; object.IsPlayer() {
			ids = append(ids, object.ID)
		}
	}
	return ids
}

// Replace makes next the rig, and shows the object that a first-person rig hid.
func (r *Rig) Replace(w *sim.World, next Rig) {
	if target, exists := r.findTarget(w); exists && r.Mode == level.CameraFirstPerson {
		w.SetVisible(target.ID, true)
	}
	*r = next
}

// Update applies this tick's look input, and moves the camera.
func (r *Rig) Update(w *sim.World) {
	if r.Mode.UsesLook() {
		right, up := w.PlayerInput(r.Player).Look()
		turnCamera(w, right, up)
	}
	r.moveCamera(w, !r.hasUpdated && r.Mode != level.CameraFollow)
}

// Snap moves the camera with no lag, as after a teleport.
func (r *Rig) Snap(w *sim.World) { r.moveCamera(w, true) }

func (r *Rig) findTarget(w *sim.World) (scene.Object, bool) {
	for _, id := range r.Targets {
		if object, exists := w.Get(id); exists {
			return object, true
		}
	}
	return scene.Object{}, false
}

func (r *Rig) moveCamera(w *sim.World, snaps bool) {
	target, exists := r.findTarget(w)
	if !exists {
		return
	}
	view := w.Camera()
	switch r.Mode {
	case level.CameraFollow:
		if r.focus == target.Position {
			return
		}
		r.focus = easeToward(r.focus, target.Position, snaps)
		view.Position = r.initialPosition.Add(r.focus.Sub(r.initialFocus))
	case level.CameraOrbit:
		view.Position = r.computeOrbitPosition(w, view, target, snaps)
	case level.CameraFirstPerson:
		view.Position = target.Position.Add(r.Offset)
		w.SetVisible(target.ID, false)
		w.SetRotation(target.ID, geom.LookAlong(computeHeading(view.Rotation)))
	case level.CameraGroup:
		r.frameGroup(w, &view, snaps)
	}
	r.hasUpdated = true
	if view != w.Camera() {
		w.SetCamera(view)
	}
}

// easeToward arrives exactly, which lets a scene at rest stop sending deltas.
func easeToward(current, target geom.Vec3, snaps bool) geom.Vec3 {
	eased := current.Lerp(target, easing)
	if snaps || eased == current || eased.Sub(target).Len() < 1e-3 {
		return target
	}
	return eased
}

// computeHalfFovTangent returns half the height of the view at a distance of 1.
func computeHalfFovTangent(view scene.Camera) float32 {
	sin, cos := geom.SinCos(geom.Radians(float64(view.VerticalFovDeg) / 2))
	return sin / cos
}
