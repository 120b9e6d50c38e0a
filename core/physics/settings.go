package physics

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/geom"
)

// Limits of a body.
const (
	MinMass         = 1e-6 // kg
	MaxMass         = 1e12 // kg
	MaxSpeed        = 1000 // m/s
	MaxAngularSpeed = 180  // rad/s; a body that is one sphere may spin at MaxSpeed
	minInnerRadius  = 1e-4 // m
)

// ObstacleLayer is the layer that every obstacle is on, for Settings.Mask.
const ObstacleLayer = 1

// Settings describes a body. Start from DefaultSettings.
type Settings struct {
	// Mass is in kg. If it is 0, the mass is Density, in kg/m³, times the volume.
	Mass, Density float32
	// Two bodies use the geometric mean of their Friction and the greater Restitution. An obstacle uses the body's.
	Friction, Restitution float32
	// LinearDamping and AngularDamping are rates of decay of the velocities, per second.
	LinearDamping, AngularDamping float32
	GravityScale                  float32
	// Layer and Mask are sets of bits. Two bodies collide if the Mask of each includes a Layer of the other.
	Layer, Mask uint32
	// Velocity, in m/s, and AngularVelocity, in rad/s, are the initial ones.
	Velocity, AngularVelocity geom.Vec3
}

// DefaultSettings returns the settings of a body that is as dense as water and collides with everything.
func DefaultSettings() Settings {
	return Settings{Density: 1000, Friction: 0.5, GravityScale: 1, Layer: 1, Mask: 1<<32 - 1}
}

// FieldError is an invalid field of Settings or JointSettings.
type FieldError struct {
	// Field is the name that a scene file uses.
	Field   string
	Problem string
}

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// rangeCheck is a field with its inclusive limits.
type rangeCheck struct {
	field            string
	value, low, high float32
}

func checkRanges(checks ...rangeCheck) error {
	for _, c := range checks {
		if !(c.value >= c.low && c.value <= c.high) {
			return &FieldError{c.field, fmt.Sprintf("%v is not between %v and %v", c.value, c.low, c.high)}
		}
	}
	return nil
}

// Check returns a *FieldError for the first value that is out of range.
func (s *Settings) Check() error {
	mass := rangeCheck{"mass", s.Mass, MinMass, MaxMass}
	if s.Mass == 0 && s.Density != 0 {
		mass = rangeCheck{"density", s.Density, 1e-3, 1e6}
	}
	return checkRanges(mass,
		rangeCheck{"friction", s.Friction, 0, 100},
		rangeCheck{"restitution", s.Restitution, 0, 1},
		rangeCheck{"linearDamping", s.LinearDamping, 0, 1000},
		rangeCheck{"angularDamping", s.AngularDamping, 0, 1000},
		rangeCheck{"gravityScale", s.GravityScale, -1000, 1000},
		rangeCheck{"velocity", s.Velocity.Len(), 0, MaxSpeed},
		rangeCheck{"angularVelocity", s.AngularVelocity.Len(), 0, MaxSpeed})
}
