package level

import (
	"encoding/json/jsontext"
	"errors"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

type bodyJSON struct {
	Mass            *float32   `json:"mass"`
	Density         *float32   `json:"density"`
	Friction        float32    `json:"friction"`
	Restitution     float32    `json:"restitution"`
	LinearDamping   float32    `json:"linearDamping"`
	AngularDamping  float32    `json:"angularDamping"`
	GravityScale    float32    `json:"gravityScale"`
	Layer           uint32     `json:"layer"`
	Mask            uint32     `json:"mask"`
	Velocity        [3]float32 `json:"velocity"`
	AngularVelocity [3]float32 `json:"angularVelocity"`
}

// movingComponents set an object's transform, as its body would.
var movingComponents = []string{"player", "move", "spin", "path", "fall"}

func convertPhysicsError(err error) *fieldError {
	if invalid, isFieldError := errors.AsType[*physics.FieldError](err); isFieldError {
		return newFieldError("/"+invalid.Field, "%s", invalid.Problem)
	}
	return nil
}

// parseBody needs the object's colliders to be resolved.
func (o *Object) parseBody() *fieldError {
	if !o.isEnabled("body") {
		return nil
	}
	settings, invalid := decodeBodySettings(o.findComponent("body"))
	switch index := slices.IndexFunc(movingComponents, o.isEnabled); {
	case invalid != nil:
	case index >= 0:
		invalid = newFieldError("", "cannot be combined with %q", movingComponents[index])
	case o.Trigger:
		invalid = newFieldError("", `cannot be combined with "trigger"`)
	case !slices.ContainsFunc(o.Colliders, hasVolume) || !isNonzeroOnEachAxis(o.Scale):
		invalid = &fieldError{"", physics.ErrNoVolume}
	}
	if invalid != nil {
		return newFieldError("/body"+invalid.pointer, "%s: %w", scene.Describe(&o.Object, o.Label), invalid.cause)
	}
	o.Body = &settings
	for index := range o.Colliders {
		o.Colliders[index].Convex = o.Colliders[index].Geometry != nil
	}
	return nil
}

func isNonzeroOnEachAxis(v geom.Vec3) bool { return v.X != 0 && v.Y != 0 && v.Z != 0 }

func hasVolume(collider Collider) bool {
	if collider.Geometry != nil {
		return isNonzeroOnEachAxis(collider.Scale) && !collider.Geometry.Mesh.Hull().IsFlat()
	}
	object := scene.Object{Transform: collider.Transform}
	object.Primitive, object.Size = collider.Primitive, collider.Size
	return isNonzeroOnEachAxis(object.Shape().Half)
}

func decodeBodySettings(value jsontext.Value) (physics.Settings, *fieldError) {
	settings := physics.DefaultSettings()
	if value.Kind() == 't' {
		return settings, nil
	}
	source := bodyJSON{
		Friction: settings.Friction, GravityScale: settings.GravityScale, Layer: settings.Layer, Mask: settings.Mask,
	}
	if pointer, err := jsonfile.DecodeFragment(value, &source); err != nil {
		return settings, &fieldError{pointer, err}
	}
	switch {
	case source.Mass != nil && source.Density != nil:
		return settings, newFieldError("/density", "cannot be combined with mass %v", *source.Mass)
	case source.Mass != nil:
		settings.Density = 0
	case source.Density != nil && *source.Density == 0:
		return settings, newFieldError("/density", "must be greater than 0")
	}
	settings = physics.Settings{
		Mass: getOrDefault(source.Mass, 0), Density: getOrDefault(source.Density, settings.Density),
		Friction: source.Friction, Restitution: source.Restitution,
		LinearDamping: source.LinearDamping, AngularDamping: source.AngularDamping,
		GravityScale: source.GravityScale, Layer: source.Layer, Mask: source.Mask,
		Velocity: geom.VecOf(source.Velocity), AngularVelocity: geom.VecOf(source.AngularVelocity),
	}
	return settings, convertPhysicsError(settings.Check())
}
