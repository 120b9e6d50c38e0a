package physics

import (
	"math"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

const (
	// seamTolerance is the height, in meters, below which a difference between adjacent obstacles is no step.
	seamTolerance = 0.002
	// hullMargin is the gap at which a hull rests, since overlap takes much longer to measure than distance.
	hullMargin = 0.001
	// characterMargin is the gap at which a character stops a body.
	characterMargin = 0.015
	// parallelCosine is the cosine of the angle within which two normals count as one.
	parallelCosine = 0.9995
)

// narrowPhase is one worker's memory for finding contact points.
type narrowPhase struct {
	clipper   collision.Clipper
	builder   manifoldBuilder
	points    []collision.ContactPoint
	colliders []*collision.Collider
	pieces    []obstaclePiece
	order     []int32
	planes    []supportPlane
	obstacles []scene.ID
}

// obstaclePiece is a convex piece of an obstacle that is within the margin of a body's part.
type obstaclePiece struct {
	collider collision.Collider
	collision.Separation
	id                    scene.ID
	margin                float64
	hasPoint, isCharacter bool
}

// supportPlane is the contact plane of a nearer piece.
type supportPlane struct {
	normal vector
	// partOffset is the least extent of the body's part along normal.
	partOffset, distance float64
}

func (n *narrowPhase) updateContact(w *World, c *contact) {
	a := &w.bodies[c.a]
	n.builder.reset()
	odometer, radius, gap := a.odometer, a.innerRadius, 0.0
	if c.b == noIndex {
		for i := range w.workspace.shapes[c.a].parts {
			n.collideWithObstacles(w, a, &w.workspace.shapes[c.a].parts[i])
		}
	} else {
		b := &w.bodies[c.b]
		odometer, radius = odometer+b.odometer, min(radius, b.innerRadius)
		gap = n.collideBodies(a, b, &w.workspace.shapes[c.a], &w.workspace.shapes[c.b])
	}
	c.validUntil = odometer + min(maxReuseTravel, float64(0.02*radius))
	if n.builder.groupCount == 0 && gap > speculativeDistance {
		c.validUntil += gap - speculativeDistance
	}
	n.builder.replaceManifolds(c, a)
}

// collideBodies returns a lower bound of the distance between the bodies.
func (n *narrowPhase) collideBodies(a, b *body, shapeA, shapeB *bodyShape) float64 {
	spin := float64(a.angularVelocity.Len()*a.rotationRadius) + float64(b.angularVelocity.Len()*b.rotationRadius)
	margin := computeMargin(a.velocity.Sub(b.velocity).Len() + spin)
	gap := math.MaxFloat64
	for i := range shapeA.parts {
		for j := range shapeB.parts {
			partA, partB := &shapeA.parts[i], &shapeB.parts[j]
			distance := computeBoundsGap(&partA.bounds, &partB.bounds)
			if distance <= margin {
				separation, hasPoint := collision.FindContactAxis(&partA.collider, &partB.collider, margin)
				distance = separation.Distance
				if distance <= margin {
					n.findPoints(&partA.collider, &partB.collider, &separation, hasPoint, margin)
					n.builder.addPoints(b.id, separation.Normal, n.points, false)
				}
			}
			gap = min(gap, distance)
		}
	}
	return gap
}

func computeMargin(speed float64) float64 {
	return speculativeDistance + min(float64(speed*StepSeconds), maxLookahead)
}

func isSphere(c *collision.Collider) bool {
	if c.Kind() != collision.KindCapsule {
		return false
	}
	start, end := c.Segment()
	return start == end
}

// findPoints fills n.points.
func (n *narrowPhase) findPoints(a, b *collision.Collider, s *collision.Separation, hasPoint bool, margin float64) {
	n.points = n.points[:0]
	if !hasPoint || !isSphere(a) && !isSphere(b) {
		n.points = n.clipper.AppendContactPoints(n.points, a, b, s.Normal, margin)
	}
	for _, point := range n.points {
		hasPoint = hasPoint && point.Distance > s.Distance+1e-3
	}
	if hasPoint {
		n.points = append(n.points, collision.ContactPoint{Point: s.Point, Distance: s.Distance})
	}
	if a.Kind() == collision.KindHull || b.Kind() == collision.KindHull {
		for i := range n.points {
			n.points[i].Distance -= hullMargin
		}
	}
}

func (n *narrowPhase) findPieces(w *World, b *body, part *bodyPart) {
	n.pieces, n.order = n.pieces[:0], n.order[:0]
	spin := float64(b.angularVelocity.Len() * b.rotationRadius)
	for _, id := range b.obstacles {
		velocity, motion := b.velocity, w.findMotion(id)
		if motion != nil {
			velocity = velocity.Sub(motion.velocity).Sub(motion.angularVelocity.Cross(b.center.Sub(motion.center)))
		}
		margin := computeMargin(velocity.Len() + spin)
		lookahead := clampLength(velocity.Scale(StepSeconds), maxLookahead)
		bounds := sweepBounds(expandBounds(part.bounds, computeMargin(spin)), lookahead)
		n.colliders = w.workspace.Space.AppendColliders(n.colliders[:0], id, bounds)
		for _, collider := range n.colliders {
			n.addPieces(part, collider, bounds, id, margin, motion != nil && motion.isCharacter)
		}
	}
}

// addPieces keeps n.order sorted by distance.
func (n *narrowPhase) addPieces(
	part *bodyPart, collider *collision.Collider, bounds geom.Bounds, id scene.ID, margin float64, isCharacter bool,
) {
	for _, convex := range collider.Triangles(bounds) {
		separation, hasPoint := collision.FindContactAxis(&part.collider, &convex, margin)
		if !(separation.Distance <= margin) {
			continue
		}
		position := len(n.order)
		n.order = append(n.order, 0)
		for ; position > 0 && n.pieces[n.order[position-1]].Distance > separation.Distance; position-- {
			n.order[position] = n.order[position-1]
		}
		n.order[position] = int32(len(n.pieces))
		n.pieces = append(n.pieces, obstaclePiece{convex, separation, id, margin, hasPoint, isCharacter})
	}
}

func (n *narrowPhase) collideWithObstacles(w *World, b *body, part *bodyPart) {
	// A character stands on the surfaces whose normal is steeper than this.
	const minGroundNormalY = 0.5
	const maxPlaneCount = 4
	n.findPieces(w, b, part)
	n.planes = n.planes[:0]
	for i, index := range n.order {
		piece := &n.pieces[index]
		if piece.isCharacter && piece.Normal.Y < -minGroundNormalY {
			continue
		}
		isNewPlane := !piece.isCharacter && !n.correctSeamNormal(&part.collider, piece)
		n.findPoints(&part.collider, &piece.collider, &piece.Separation, piece.hasPoint, piece.margin)
		if len(n.points) == 0 {
			continue
		}
		if isNewPlane && len(n.planes) < maxPlaneCount && i+1 < len(n.order) {
			partOffset := -part.collider.ComputeExtent(piece.Normal.Negate())
			n.planes = append(n.planes, supportPlane{piece.Normal, partOffset, piece.Distance})
		}
		if piece.isCharacter {
			for j := range n.points {
				n.points[j].Distance = max(n.points[j].Distance-characterMargin, 0)
			}
		}
		n.builder.addPoints(piece.id, piece.Normal, n.points, piece.isCharacter)
	}
}

// correctSeamNormal keeps a body from hitting the hidden edge or side of a piece that continues a nearer surface.
// It substitutes the normal of the piece's own face, or of that surface, if that separates the two just as well.
// It reports whether the piece now belongs to an earlier plane.
func (n *narrowPhase) correctSeamNormal(part *collision.Collider, piece *obstaclePiece) bool {
	for i := range n.planes {
		plane := &n.planes[i]
		if plane.normal.Dot(piece.Normal) > 1-1e-9 {
			return true
		}
		minDistance := min(plane.distance, 0) - seamTolerance
		face := n.clipper.FindFaceNormal(&piece.collider, plane.normal)
		if face.Dot(piece.Normal) > 1-1e-9 {
			continue
		}
		if face.Dot(plane.normal) > 0.5 &&
			-part.ComputeExtent(face.Negate())-piece.collider.ComputeExtent(face) >= minDistance {
			piece.Normal, piece.hasPoint = face, false
			return true
		}
		if plane.partOffset-piece.collider.ComputeExtent(plane.normal) >= minDistance {
			piece.Normal, piece.hasPoint = plane.normal, false
			return true
		}
	}
	return false
}
