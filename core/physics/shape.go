package physics

import (
	"errors"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// ErrNoVolume is the error for a body whose colliders are absent or flat.
var ErrNoVolume = errors.New("a body needs a volume, but its colliders are absent, flat or thinner than 0.2 mm")

// bodyShape is the geometry of a body. It is derived from the Space and the body's pose.
type bodyShape struct {
	parts  []bodyPart
	bounds geom.Bounds
	proxy  collision.Proxy
}

type bodyPart struct {
	collider collision.Collider // in world space
	bounds   geom.Bounds
	local    collision.Collider // scaled, but not rotated or translated
	volume   collision.VolumeProperties
}

func (s *bodyShape) load(space *collision.Space[scene.ID], id scene.ID) {
	_, transform, _ := space.Object(id)
	transform.Position, transform.Rotation = geom.Vec3{}, geom.NoRotation()
	s.parts = s.parts[:0]
	for part := range space.Parts(id) {
		part.Shape = part.Shape.Convex()
		local := part.Place(transform)
		s.parts = append(s.parts, bodyPart{local: local, volume: local.ComputeVolumeProperties()})
	}
}

func (s *bodyShape) place(b *body) {
	position, axes := b.computePosition(), b.rotation.computeAxes()
	for i := range s.parts {
		part := &s.parts[i]
		part.collider.SetPose(&part.local, position, &axes)
		part.bounds = part.collider.Bounds()
		if i == 0 {
			s.bounds = part.bounds
		} else {
			s.bounds = s.bounds.Including(part.bounds.Min).Including(part.bounds.Max)
		}
	}
}

// massProperties is what a body's shape and settings determine.
type massProperties struct {
	inverseMass    float64
	inverseInertia tensor // in local space
	localCenter    vector
	// innerRadius is the least of the parts, and outerRadius contains them all.
	innerRadius, outerRadius float64
	// rotationRadius bounds how far a rotation by one radian moves the surface. It is 0 for a sphere.
	rotationRadius float64
}

func (s *bodyShape) computeMassProperties(settings *Settings) (massProperties, error) {
	var result massProperties
	var volume float64
	for i := range s.parts {
		if part := &s.parts[i].volume; part.InnerRadius >= minInnerRadius {
			if volume == 0 || part.InnerRadius < result.innerRadius {
				result.innerRadius = part.InnerRadius
			}
			volume, result.localCenter = volume+part.Volume, result.localCenter.AddScaled(part.Centroid, part.Volume)
		}
	}
	if volume == 0 {
		return result, ErrNoVolume
	}
	result.localCenter = result.localCenter.Scale(1 / volume)
	var covariance [3]vector
	for i := range s.parts {
		part := &s.parts[i]
		result.includeRadii(&part.local)
		if part.volume.InnerRadius < minInnerRadius {
			continue
		}
		offset := part.volume.Centroid.Sub(result.localCenter)
		for axis, component := range [3]float64{offset.X, offset.Y, offset.Z} {
			row := part.volume.Covariance[axis].AddScaled(offset, component)
			covariance[axis] = covariance[axis].AddScaled(row, part.volume.Volume/volume)
		}
	}
	mass := float64(settings.Mass)
	if mass == 0 {
		mass = max(MinMass, min(volume*float64(settings.Density), MaxMass))
	}
	trace := covariance[0].X + covariance[1].Y + covariance[2].Z
	inertia := tensor{
		vector{X: trace}.Sub(covariance[0]).Scale(mass),
		vector{Y: trace}.Sub(covariance[1]).Scale(mass),
		vector{Z: trace}.Sub(covariance[2]).Scale(mass),
	}
	result.inverseMass, result.inverseInertia = 1/mass, inertia.invert()
	return result, nil
}

func (m *massProperties) includeRadii(part *collision.Collider) {
	var coreRadius float64
	if part.Kind() == collision.KindCapsule {
		start, end := part.Segment()
		coreRadius = max(start.Sub(m.localCenter).Len(), end.Sub(m.localCenter).Len())
	} else {
		bounds := part.Bounds()
		offset := collision.VectorOf(bounds.Center()).Sub(m.localCenter)
		coreRadius = offset.Abs().AddScaled(collision.VectorOf(bounds.Size()), 0.5).Len()
	}
	m.rotationRadius, m.outerRadius = max(m.rotationRadius, coreRadius), max(m.outerRadius, coreRadius+part.Radius())
}
