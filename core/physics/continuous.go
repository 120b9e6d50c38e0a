package physics

import (
	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
)

// findFreeFraction returns the fraction of a fast body's motion that takes none of its parts through an obstacle.
//
// It casts a small sphere at the center of each part, which a surface that the body slides along does not stop.
// The body keeps its velocity, and the next step resolves the impact as a contact.
func (n *narrowPhase) findFreeFraction(
	w *World, b *body, shape *bodyShape, translation vector, endRotation quaternion,
) float64 {
	// The body stops this far short, since a speculative contact is rigid and a touching one is soft.
	const clearance = 0.002
	fraction := 1.0
	for i := range shape.parts {
		part := &shape.parts[i]
		if part.volume.InnerRadius < minInnerRadius {
			continue
		}
		arm := part.volume.Centroid.Sub(b.localCenter)
		start := b.center.Add(b.rotation.rotate(arm))
		path := b.center.Add(translation).Add(endRotation.rotate(arm)).Sub(start)
		if path.Len() <= 0.5*part.volume.InnerRadius {
			continue
		}
		core := collision.Sphere(float32(0.25 * part.volume.InnerRadius)).Place(collision.At(geom.Vec3{}))
		core.Translate(start)
		bounds, obstacles := sweepBounds(core.Bounds(), path), b.obstacles
		if !containsBounds(&b.fatBounds, &bounds) {
			n.obstacles = w.appendObstacles(n.obstacles[:0], b, bounds)
			obstacles = n.obstacles
		}
		n.colliders = n.colliders[:0]
		for _, id := range obstacles {
			// An obstacle that moves along with the body is elsewhere by the time that the body arrives.
			motion := w.findMotion(id)
			if motion == nil || motion.velocity.Dot(path)*StepSeconds < 0.25*path.Dot(path) {
				n.colliders = w.workspace.Space.AppendColliders(n.colliders, id, bounds)
			}
		}
		for _, collider := range n.colliders {
			for _, piece := range collider.Triangles(bounds) {
				hit, isHit := collision.CastConvex(&core, path, &piece)
				if !isHit {
					continue
				}
				if first, isHit := collision.CastConvex(&part.collider, path, &piece); isHit && first.Fraction > 0 {
					hit.Fraction = max(0, first.Fraction-clearance/path.Len())
				}
				fraction = min(fraction, hit.Fraction)
			}
		}
	}
	return fraction
}
