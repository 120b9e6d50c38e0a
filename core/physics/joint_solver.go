package physics

import (
	"github.com/sequa-engine/sequa/core/geom"
)

const (
	maxEqualityCount = 6
	// A hinge has five equalities, a motor and two limits.
	maxJointRowCount = 8
)

type jointRow struct {
	angularRow
	linear      vector
	inverseMass float64
	// violation is the error of an equality, the distance to a limit, or the speed of a motor.
	violation float64
	impulse   float64
}

// jointConstraint solves its equalities together, and its motor and limits one at a time.
type jointConstraint struct {
	source           *joint
	a, b             *solverBody
	anchorA, anchorB vector // local, from the centers of mass
	rows             [maxJointRowCount]jointRow
	// The equalities come first, then any motor, then the limits from firstLimit up to rowCount.
	equalityCount, firstLimit, rowCount int
	// factors is the LDLᵀ decomposition of the equalities' inverse effective mass, with D on the diagonal.
	factors [maxEqualityCount][maxEqualityCount]float64
}

func (s *solver) prepareJoints(w *World, solved *island) {
	s.joints = resize(s.joints, len(solved.joints))
	for i, index := range solved.joints {
		j, c := &w.joints[index], &s.joints[i]
		c.source, c.a, c.anchorA, c.anchorB = j, s.getBody(w, j.a), j.anchorA.Sub(w.bodies[j.a].localCenter), j.anchorB
		if j.b != noIndex {
			c.b, c.anchorB = s.getBody(w, j.b), j.anchorB.Sub(w.bodies[j.b].localCenter)
		} else {
			c.b = s.addObstacle(w.findMotion(j.settings.Other))
			c.b.center, c.b.rotation = w.getAnchorPose(j.settings.Other)
		}
		for k := range c.rows {
			c.rows[k].impulse = j.forces[k] * s.substepSeconds
		}
	}
	s.updateJointRows()
}

func (s *solver) updateJointRows() {
	for i := range s.joints {
		s.joints[i].updateRows()
		s.joints[i].factorize()
	}
}

func (c *jointConstraint) addRow(linear, axisA, axisB vector, violation float64) {
	row := &c.rows[c.rowCount]
	c.rowCount++
	row.linear, row.violation = linear, violation
	row.inverseMass = row.set(c.a, c.b, axisA, axisB) + float64(linear.Dot(linear)*(c.a.inverseMass+c.b.inverseMass))
}

func (c *jointConstraint) updateRows() {
	a, b, settings := c.a, c.b, &c.source.settings
	armA, armB := a.rotation.rotate(c.anchorA), b.rotation.rotate(c.anchorB)
	offset := a.center.Sub(b.center).Add(a.translation.Sub(b.translation)).Add(armA.Sub(armB))
	addLinearRow := func(direction vector, violation float64) {
		c.addRow(direction, armA.Cross(direction), armB.Cross(direction), violation)
	}
	addAngularRow := func(axis vector, violation float64) { c.addRow(vector{}, axis, axis, violation) }
	c.rowCount, c.equalityCount, c.firstLimit = 0, 0, 0
	if settings.Kind == Distance && settings.Max > 0 {
		length, direction := offset.Len(), vector{Y: -1}
		if length > 1e-9 {
			direction = offset.Scale(1 / length)
		}
		addLinearRow(direction, length-float64(settings.Min))
		if settings.Min == settings.Max {
			c.equalityCount, c.firstLimit = 1, 1
			return
		}
		if settings.Min == 0 { // the anchors of a rope may pass each other
			c.rowCount = 0
		}
		addLinearRow(direction.Negate(), float64(settings.Max)-length)
		return
	}
	addLinearRow(vector{X: 1}, offset.X)
	addLinearRow(vector{Y: 1}, offset.Y)
	addLinearRow(vector{Z: 1}, offset.Z)
	if settings.Kind == Distance {
		c.equalityCount, c.firstLimit = c.rowCount, c.rowCount
		return
	}
	frameA, frameB := a.rotation.multiply(c.source.frameA), b.rotation.multiply(c.source.frameB)
	axes, relative := frameB.computeAxes(), frameB.invert().multiply(frameA).selectShorterArc()
	if settings.Kind == Fixed {
		addAngularRow(axes[0], 2*relative.x)
		addAngularRow(axes[1], 2*relative.y)
		addAngularRow(axes[2], 2*relative.z)
		c.equalityCount, c.firstLimit = c.rowCount, c.rowCount
		return
	}
	swing := axes[2].Cross(frameA.rotate(vector{Z: 1}))
	addAngularRow(axes[0], swing.Dot(axes[0]))
	addAngularRow(axes[1], swing.Dot(axes[1]))
	c.equalityCount = c.rowCount
	addAngularRow(axes[2], float64(settings.MotorSpeed))
	c.firstLimit = c.rowCount
	if settings.HasLimits {
		// 2·sin((angle - limit)/2) has the sign of the difference, and equals it near the limit.
		computeExcess := func(limit float32) float64 {
			sin, cos := geom.SinCos(float64(limit) / 2)
			return 2 * (float64(relative.z*float64(cos)) - float64(relative.w*float64(sin)))
		}
		addAngularRow(axes[2], computeExcess(settings.Min))
		addAngularRow(axes[2].Negate(), -computeExcess(settings.Max))
	}
}

func (c *jointConstraint) factorize() {
	for i := range c.equalityCount {
		for j := range i + 1 {
			value := c.computeCoupling(&c.rows[i], &c.rows[j])
			for k := range j {
				value -= float64(c.factors[i][k] * c.factors[j][k] * c.factors[k][k])
			}
			if j < i {
				c.factors[i][j] = value / c.factors[j][j]
			} else {
				c.factors[i][i] = max(value, 1e-12*c.rows[i].inverseMass)
			}
		}
	}
}

func (s *solver) warmStartJoints() {
	for i := range s.joints {
		c := &s.joints[i]
		for j := range c.rows[:c.rowCount] {
			c.rows[j].apply(c.a, c.b, c.rows[j].linear, c.rows[j].impulse)
		}
	}
}

func (c *jointConstraint) computeSpeed(row *jointRow) float64 {
	return c.a.velocity.Sub(c.b.velocity).Dot(row.linear) +
		c.a.angularVelocity.Dot(row.axisA) - c.b.angularVelocity.Dot(row.axisB)
}

func (c *jointConstraint) setImpulse(row *jointRow, impulse float64) {
	row.apply(c.a, c.b, row.linear, impulse-row.impulse)
	row.impulse = impulse
}

// solveJoints solves each motor and limit with the equalities' response included, so one pass is exact for one joint.
func (s *solver) solveJoints(correctsPositions bool) {
	soft := rigid
	if correctsPositions {
		soft = s.jointSoftness
	}
	for i := range s.joints {
		c := &s.joints[i]
		c.solveEqualities(soft)
		for j := c.equalityCount; j < c.rowCount; j++ {
			row := &c.rows[j]
			reactions, inverseMass := c.computeReactions(row)
			speed, impulse := c.computeSpeed(row), row.impulse
			switch {
			case j < c.firstLimit:
				limit := float64(float64(c.source.settings.MaxMotorTorque) * s.substepSeconds)
				impulse = max(-limit, min(impulse-(speed-row.violation)/inverseMass, limit))
			case row.violation > 0:
				impulse = clampToPositive(impulse - (speed+float64(row.violation*s.substepRate))/inverseMass)
			default:
				speed += soft.computeBias(row.violation)
				impulse = clampToPositive((impulse - speed/inverseMass) * soft.massScale)
			}
			for k := range c.equalityCount {
				c.setImpulse(&c.rows[k], c.rows[k].impulse-float64(reactions[k]*(impulse-row.impulse)))
			}
			c.setImpulse(row, impulse)
		}
	}
}

// computeBias is limited, so that a teleported body is not launched by its joints.
func (s softness) computeBias(violation float64) float64 {
	const maxSpeed = 10 * maxRecoverySpeed
	return max(-maxSpeed, min(float64(violation*s.biasRate), maxSpeed))
}

// computeReactions returns the impulses with which the equalities oppose a unit impulse along row, and the row's
// inverse effective mass with them.
func (c *jointConstraint) computeReactions(row *jointRow) (reactions [maxEqualityCount]float64, inverseMass float64) {
	for i := range c.equalityCount {
		reactions[i] = c.computeCoupling(row, &c.rows[i])
	}
	couplings := reactions
	c.solveInPlace(&reactions)
	inverseMass = row.inverseMass
	for i := range c.equalityCount {
		inverseMass -= float64(couplings[i] * reactions[i])
	}
	return reactions, max(inverseMass, 1e-12*row.inverseMass)
}

func (c *jointConstraint) computeCoupling(first, second *jointRow) float64 {
	return float64(first.linear.Dot(second.linear)*(c.a.inverseMass+c.b.inverseMass)) +
		first.axisA.Dot(second.responseA) + first.axisB.Dot(second.responseB)
}

// solveInPlace replaces speeds along the equalities with the impulses that cause them.
func (c *jointConstraint) solveInPlace(values *[maxEqualityCount]float64) {
	for i := range c.equalityCount {
		for j := range i {
			values[i] -= float64(c.factors[i][j] * values[j])
		}
	}
	for i := c.equalityCount - 1; i >= 0; i-- {
		values[i] /= c.factors[i][i]
		for j := i + 1; j < c.equalityCount; j++ {
			values[i] -= float64(c.factors[j][i] * values[j])
		}
	}
}

func (c *jointConstraint) solveEqualities(soft softness) {
	var values [maxEqualityCount]float64
	for i := range c.equalityCount {
		values[i] = c.computeSpeed(&c.rows[i]) + soft.computeBias(c.rows[i].violation)
	}
	c.solveInPlace(&values)
	for i := range c.equalityCount {
		c.setImpulse(&c.rows[i], float64((c.rows[i].impulse-values[i])*soft.massScale))
	}
}

func (s *solver) storeJoints() {
	for i := range s.joints {
		c := &s.joints[i]
		for j := range c.rows[:c.rowCount] {
			c.source.forces[j] = c.rows[j].impulse * s.substepRate
		}
	}
}
