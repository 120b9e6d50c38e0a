package level

import (
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/physics"
)

// Joint is one entry of a scene file's "joints".
type Joint struct {
	// Name may be empty.
	Name string
	physics.JointSettings
}

type jointJSON struct {
	Name     string      `json:"name"`
	Type     string      `json:"type"`
	Body     *string     `json:"body"`
	To       *string     `json:"to"`
	Anchor   *[3]float32 `json:"anchor"`
	ToAnchor *[3]float32 `json:"toAnchor"`
	Axis     *[3]float32 `json:"axis"`
	Limits   *[2]float32 `json:"limits"`
	Motor    *struct {
		DegPerSecond float32  `json:"degPerSecond"`
		MaxTorque    *float32 `json:"maxTorque"`
	} `json:"motor"`
	Collide bool `json:"collide"`
}

var jointKindsByName = map[string]physics.JointKind{
	"fixed": physics.Fixed, "hinge": physics.Hinge, "distance": physics.Distance,
}

// parseBodiesAndJoints needs the colliders to be resolved.
func (p *parser) parseBodiesAndJoints(sources []jointJSON) *fieldError {
	for index := range p.level.Objects {
		if invalid := p.level.Objects[index].parseBody(); invalid != nil {
			return invalid.addPrefix("/objects/%d", index)
		}
	}
	indicesByName := map[string]int{}
	for index := range sources {
		settings, invalid := p.parseJoint(&sources[index])
		name := sources[index].Name
		if otherIndex, isTaken := indicesByName[name]; isTaken && name != "" {
			invalid = newFieldError("/name", "%.40q is already the name of joints[%d]", name, otherIndex)
		}
		if invalid != nil {
			return invalid.addPrefix("/joints/%d", index)
		}
		indicesByName[name], p.level.Joints = index, append(p.level.Joints, Joint{name, settings})
	}
	return nil
}

func (source *jointJSON) checkFieldsOfKind() *fieldError {
	kind, isKnown := jointKindsByName[source.Type]
	switch {
	case !isKnown:
		return newFieldError("/type", "must be fixed, hinge or distance, not %.40q", source.Type)
	case source.Body == nil:
		return newFieldError("/body", "is required: the name of an object with a body")
	case (source.Axis != nil) != (kind == physics.Hinge):
		return newFieldError("/axis", "is required for a hinge and for no other type, and this is %q", source.Type)
	case source.Motor != nil && kind != physics.Hinge:
		return newFieldError("/motor", "does not apply to type %q", source.Type)
	case source.Motor != nil && source.Motor.MaxTorque == nil:
		return newFieldError("/motor/maxTorque", "is required, in N·m")
	case source.Limits != nil && kind == physics.Fixed:
		return newFieldError("/limits", "does not apply to type %q", source.Type)
	case source.ToAnchor != nil && kind != physics.Distance:
		return newFieldError("/toAnchor", "does not apply to type %q", source.Type)
	case kind == physics.Distance && source.To == nil && source.ToAnchor == nil:
		return newFieldError("/to", `a distance joint of %.40q needs "to" or "toAnchor"`, *source.Body)
	case source.Limits != nil && kind == physics.Hinge:
		return findFirstError(checkRange("/limits", source.Limits[0], -180, 180),
			checkRange("/limits", source.Limits[1], source.Limits[0], 180))
	}
	return nil
}

func (p *parser) parseJoint(source *jointJSON) (settings physics.JointSettings, invalid *fieldError) {
	invalid = source.checkFieldsOfKind()
	if invalid != nil {
		return settings, invalid
	}
	settings.Kind, settings.Collide = jointKindsByName[source.Type], source.Collide
	settings.Body, invalid = p.findObject("/body", *source.Body)
	if invalid != nil {
		return settings, invalid
	}
	body := p.level.Object(settings.Body)
	if body.Body == nil {
		return settings, newFieldError("/body", `object %.40q has no "body"`, *source.Body)
	}
	if source.To != nil {
		settings.Other, invalid = p.findObject("/to", *source.To)
		if invalid != nil {
			return settings, invalid
		}
		settings.OtherAnchor = p.level.Object(settings.Other).Position
	}
	settings.Anchor = geom.VecOf(getOrDefault(source.Anchor, body.Position.Array()))
	settings.OtherAnchor = geom.VecOf(getOrDefault(source.ToAnchor, settings.OtherAnchor.Array()))
	settings.Axis = geom.VecOf(getOrDefault(source.Axis, [3]float32{}))
	convertDegrees := func(degrees float32) float32 { return float32(geom.Radians(float64(degrees))) }
	if source.Limits != nil {
		settings.HasLimits, settings.Min, settings.Max = true, source.Limits[0], source.Limits[1]
	}
	if settings.Kind == physics.Hinge {
		settings.Min, settings.Max = convertDegrees(settings.Min), convertDegrees(settings.Max)
	}
	if source.Motor != nil {
		settings.MotorSpeed = convertDegrees(source.Motor.DegPerSecond)
		settings.MaxMotorTorque = *source.Motor.MaxTorque
	}
	return settings, convertPhysicsError(settings.Check())
}
