package physics

import (
	"math"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/scene"
)

// manifoldBuilder groups contact points by object and normal.
type manifoldBuilder struct {
	groups     []pointGroup
	groupCount int
	previous   []manifold
}

type pointGroup struct {
	other       scene.ID
	normal      vector
	isCharacter bool
	points      []collision.ContactPoint
}

func (m *manifoldBuilder) reset() { m.groupCount = 0 }

func (m *manifoldBuilder) addPoints(other scene.ID, normal vector, points []collision.ContactPoint, isCharacter bool) {
	if len(points) == 0 {
		return
	}
	for i := range m.groups[:m.groupCount] {
		if group := &m.groups[i]; group.other == other && group.normal.Dot(normal) > parallelCosine {
			group.points = append(group.points, points...)
			return
		}
	}
	m.groupCount++
	m.groups = resize(m.groups, m.groupCount)
	group := &m.groups[m.groupCount-1]
	group.other, group.normal, group.isCharacter = other, normal, isCharacter
	group.points = append(group.points[:0], points...)
}

// replaceManifolds stores the groups in c. Each inherits the forces of the old manifold that it continues.
func (m *manifoldBuilder) replaceManifolds(c *contact, a *body) {
	m.previous = append(m.previous[:0], c.manifolds...)
	c.manifolds = resize(c.manifolds, m.groupCount)
	for i := range c.manifolds {
		group, result := &m.groups[i], &c.manifolds[i]
		*result = manifold{other: group.other, normal: group.normal, isCharacter: group.isCharacter}
		for j, point := range reducePoints(group.points, group.normal, 0.01*a.innerRadius) {
			anchor := point.Point.Sub(a.center).AddScaled(group.normal, point.Distance)
			result.points[j] = manifoldPoint{anchor: anchor, separation: point.Distance}
			result.pointCount++
		}
		var best *manifold
		bestCosine := 0.9
		for j := range m.previous {
			if old := &m.previous[j]; old.other == group.other && old.normal.Dot(group.normal) > bestCosine {
				best, bestCosine = old, old.normal.Dot(group.normal)
			}
		}
		if best != nil {
			result.inheritForces(best)
			best.other = 0
		}
	}
}

// inheritForces gives the force of each old point to the nearest new one, which conserves the total.
func (m *manifold) inheritForces(old *manifold) {
	m.frictionForce, m.twistTorque = old.frictionForce, old.twistTorque
	for i := range old.points[:old.pointCount] {
		source := &old.points[i]
		if source.force == 0 {
			continue
		}
		nearest, nearestSquared := 0, math.MaxFloat64
		for j := range m.points[:m.pointCount] {
			if offset := m.points[j].anchor.Sub(source.anchor); offset.Dot(offset) < nearestSquared {
				nearest, nearestSquared = j, offset.Dot(offset)
			}
		}
		m.points[nearest].force += source.force
	}
}

// reducePoints reorders points and returns up to maxPointCount of them: the deepest, and those that add the most area.
// It drops a point that extends the others by less than minSpacing.
func reducePoints(points []collision.ContactPoint, normal vector, minSpacing float64) []collision.ContactPoint {
	if len(points) == 1 {
		return points
	}
	// Among equally deep points, an oblique direction selects a corner, and the same one in every step.
	tiebreak, best, bestScore := vector{X: 7e-4, Y: 3e-4, Z: 5e-4}, 0, math.MaxFloat64
	for i := range points {
		if score := points[i].Distance + points[i].Point.Sub(points[0].Point).Dot(tiebreak); score < bestScore {
			best, bestScore = i, score
		}
	}
	points[0], points[best] = points[best], points[0]
	origin := points[0].Point
	best, bestScore = 0, minSpacing*minSpacing
	for i := 1; i < len(points); i++ {
		if offset := points[i].Point.Sub(origin); offset.Dot(offset) > bestScore {
			best, bestScore = i, offset.Dot(offset)
		}
	}
	if best == 0 {
		return points[:1]
	}
	points[1], points[best] = points[best], points[1]
	count, minArea := 2, minSpacing*math.Sqrt(bestScore)
	side := normal.Cross(points[1].Point.Sub(origin))
	best, bestScore = 0, minArea
	for i := 2; i < len(points); i++ {
		if area := math.Abs(points[i].Point.Sub(origin).Dot(side)); area > bestScore {
			best, bestScore = i, area
		}
	}
	if best == 0 {
		return points[:count]
	}
	points[2], points[best] = points[best], points[2]
	count++
	// The fourth point is the farthest outside any edge of the triangle.
	outward := normal.Scale(-math.Copysign(1, points[2].Point.Sub(origin).Dot(side)))
	best, bestScore = 0, minArea
	for edge := range 3 {
		start := points[edge].Point
		side = outward.Cross(points[(edge+1)%3].Point.Sub(start))
		for i := 3; i < len(points); i++ {
			if area := points[i].Point.Sub(start).Dot(side); area > bestScore {
				best, bestScore = i, area
			}
		}
	}
	if best != 0 {
		points[3], points[best] = points[best], points[3]
		count++
	}
	return points[:count]
}
