package collision

import (
	"math"

	"github.com/sequa-engine/sequa/core/geom"
)

// Body is the volume of a character: a capsule that is always upright.
type Body[ID ~uint64] struct {
	// ID is the character's own object, which it does not collide with, or 0.
	ID       ID
	Position geom.Vec3
	// Radius is at least MinRadius. The centers of the hemispheres are at CenterY ± Stem above Position.
	Radius, Stem, CenterY float32
}

// MinRadius is the smallest radius of a Body.
const MinRadius = 0.01

func (b *Body[ID]) place(position Vector) Collider {
	center := position.AddScaled(up, float64(b.CenterY))
	return newUprightCapsule(center, max(float64(b.Radius), MinRadius), float64(b.Stem))
}

// Character holds the settings of the character mover, and its state between moves. It contains no pointer, so
// a game keeps it in its own fields. The zero Character is airborne and climbs no steps.
type Character[ID ~uint64] struct {
	// StepHeight is the tallest step that the character walks onto, in meters.
	StepHeight float32
	// MinGroundNormalY is the cosine of the steepest walkable slope. 0 means 0.64, which is 50°.
	MinGroundNormalY float32
	// Velocity belongs to the game. A move does not apply it, and only removes the components that surfaces block.
	Velocity geom.Vec3
	// Ground is the object that the character stands on, or 0 in the air.
	Ground ID

	// position keeps the precision that a geom.Vec3 loses far from the origin.
	position        Vector
	isPlaced        bool
	groundTransform Transform
	groundHeight    float32   // of the supporting surface, above the lowest point of the capsule
	drift           geom.Vec3 // the ground's latest horizontal displacement, which continues in the air
}

// Contact is a surface that a character met during a move.
type Contact[ID ~uint64] struct {
	ID            ID
	Point, Normal geom.Vec3
}

// MoveResult is the outcome of MoveCharacter.
type MoveResult[ID ~uint64] struct {
	Position geom.Vec3
	// Ground is the object that the character stands on, or 0 in the air.
	Ground       ID
	GroundNormal geom.Vec3
	// Contacts are in the order of occurrence. The next MoveCharacter overwrites them.
	Contacts []Contact[ID]
	// Crusher, unless 0, is an object that left no free space for the character, which then did not move by itself.
	Crusher ID
}

const (
	defaultMinGroundNormalY = 0.64
	// minSnapDistance is how far the ground may drop within a move and still be followed.
	minSnapDistance = 0.2
	// A ground that moves farther than maxDrift in one step was teleported, and gives the character no speed.
	maxDrift = 1
	// Within singlePrecisionRange of the origin, rounding a position changes it by much less than Slop.
	singlePrecisionRange = 128
)

// MoveCharacter moves body by displacement among the objects that filter selects. The caller applies the resulting
// position to its own object.
//
// First the ground carries the character, and moving objects push it. Then it slides along walls and ceilings, and
// follows slopes and steps. A positive displacement.Y leaves the ground. If body.Position is not the result of the
// previous move, the character was teleported, and starts from the nearest free position.
func (s *Space[ID]) MoveCharacter(
	character *Character[ID], body Body[ID], displacement geom.Vec3, filter Filter[ID],
) MoveResult[ID] {
	m := s.startMover(character, &body, filter)
	wasTeleported := !character.isPlaced || character.position.Vec3() != body.Position
	if !wasTeleported {
		m.capsule = body.place(character.position)
	}
	ground, start := s.objects[character.Ground], m.capsule.origin
	crusher := m.followMovingObjects(character, ground, wasTeleported)
	if crusher != nil {
		m.storePosition(character, &body)
		character.Ground = 0
		return MoveResult[ID]{Position: character.position.Vec3(), Contacts: m.contacts, Crusher: crusher.id}
	}
	motion := VectorOf(displacement)
	if ground == nil {
		motion = motion.Add(VectorOf(character.drift))
	} else if !wasTeleported {
		character.drift = m.capsule.origin.Sub(start).horizontal().Vec3()
		if ground.transform == character.groundTransform || character.drift.Len() > maxDrift {
			character.drift = geom.Vec3{}
		}
	}
	m.groundY = m.getFeetY() + float64(character.groundHeight)
	found := m.walk(motion, ground != nil)
	m.storePosition(character, &body)
	m.clipVelocity(character, found.object != nil)
	character.Ground, character.groundTransform, character.groundHeight = 0, Transform{}, 0
	if found.object != nil {
		character.Ground, character.groundTransform = found.object.id, found.object.transform
		character.groundHeight, character.drift = float32(found.height-m.getFeetY()), geom.Vec3{}
	}
	return MoveResult[ID]{
		Position: character.position.Vec3(), Ground: character.Ground, GroundNormal: found.normal.Vec3(),
		Contacts: m.contacts,
	}
}

// PlaceCharacter returns the nearest position to body.Position at which body overlaps nothing that filter selects.
// It resets the character to airborne and at rest there.
func (s *Space[ID]) PlaceCharacter(character *Character[ID], body Body[ID], filter Filter[ID]) geom.Vec3 {
	*character = Character[ID]{StepHeight: character.StepHeight, MinGroundNormalY: character.MinGroundNormalY}
	m := s.startMover(character, &body, filter)
	m.findFreePosition()
	m.storePosition(character, &body)
	return character.position.Vec3()
}

// storePosition discards the extra precision near the origin, so that equal scenes have equal characters there.
func (m *mover[ID]) storePosition(character *Character[ID], body *Body[ID]) {
	round := func(coordinate float64) float64 {
		if math.Abs(coordinate) < singlePrecisionRange {
			return float64(float32(coordinate))
		}
		return coordinate
	}
	position := m.capsule.origin.AddScaled(up, -float64(body.CenterY))
	character.position, character.isPlaced = Vector{round(position.X), round(position.Y), round(position.Z)}, true
}

// clipVelocity removes the components that point into the contacts. A steep slope counts as a vertical wall, and so
// does a ceiling for a character on the ground.
func (m *mover[ID]) clipVelocity(character *Character[ID], isGrounded bool) {
	m.constraints = m.constraints[:0]
	for _, contact := range m.contacts {
		normal := VectorOf(contact.Normal).Unit()
		if normal.Y >= m.minGroundNormalY {
			continue
		}
		if normal.Y > 0 || isGrounded {
			normal = normal.horizontal().Unit()
		}
		m.constraints = append(m.constraints, halfSpace{normal: normal})
	}
	if len(m.constraints) > 0 {
		velocity, _ := projectOntoHalfSpaces(VectorOf(character.Velocity), m.constraints)
		drift, _ := projectOntoHalfSpaces(VectorOf(character.drift), m.constraints)
		character.Velocity, character.drift = velocity.Vec3(), drift.horizontal().Vec3()
	}
	if isGrounded && character.Velocity.Y < 0 {
		character.Velocity.Y = 0
	}
}
