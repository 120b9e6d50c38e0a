package physics

import "math"

// restitutionThreshold is the speed of approach, in m/s, below which nothing bounces.
const restitutionThreshold = 1

// angularRow is the angular part of a constraint's Jacobian, and the bodies' responses to a unit impulse.
type angularRow struct{ axisA, axisB, responseA, responseB vector }

// set returns the angular part of the inverse effective mass.
func (r *angularRow) set(a, b *solverBody, axisA, axisB vector) float64 {
	r.axisA, r.axisB = axisA, axisB
	r.responseA, r.responseB = a.inverseInertia.apply(axisA), vector{}
	if b.inverseMass != 0 {
		r.responseB = b.inverseInertia.apply(axisB)
	}
	return axisA.Dot(r.responseA) + axisB.Dot(r.responseB)
}

// contactRow is the normal constraint of one point.
type contactRow struct {
	angularRow
	mass, impulse                 float64
	separation, initialSeparation float64
	twistRadius                   float64 // from the center of friction
	initialSpeed                  float64
}

// contactConstraint is a manifold. Friction acts at its center, along two tangents and about the normal.
type contactConstraint struct {
	a, b     *solverBody
	rows     []contactRow
	softness *softness
	normal   vector

	friction                       float64
	tangents                       [2]vector
	tangentRows                    [2]angularRow
	tangentMass                    [3]float64 // the xx, xy and yy of a symmetric matrix
	slidingMass                    float64
	tangentImpulses                [2]float64
	twistResponseA, twistResponseB vector
	twistMass, twistImpulse        float64
	totalImpulse, restitution      float64
	source                         *manifold
}

func (s *solver) prepareContacts(w *World, solved *island) {
	count := 0
	for _, index := range solved.contacts {
		count += len(w.contacts[index].manifolds)
	}
	s.contacts, s.rows = resize(s.contacts, count), resize(s.rows, count*maxPointCount)
	constraints, rows := s.contacts, s.rows
	for _, index := range solved.contacts {
		source := &w.contacts[index]
		settings := &w.bodies[source.a].settings
		for i := range source.manifolds {
			c, m := &constraints[0], &source.manifolds[i]
			c.source, c.rows, c.a = m, rows[:m.pointCount], s.getBody(w, source.a)
			constraints, rows = constraints[1:], rows[m.pointCount:]
			c.friction, c.restitution = float64(settings.Friction), float64(settings.Restitution)
			c.b, c.softness = &s.bodies[s.dynamicCount], &s.obstacleSoftness
			if source.b != noIndex {
				other := &w.bodies[source.b].settings
				c.b, c.softness = s.getBody(w, source.b), &s.contactSoftness
				c.friction = math.Sqrt(c.friction * float64(other.Friction))
				c.restitution = max(c.restitution, float64(other.Restitution))
			} else if m.isCharacter {
				c.friction = 0
			} else if motion := w.findMotion(m.other); motion != nil {
				c.b = s.addObstacle(motion)
			}
			c.prepare(s.substepSeconds)
		}
	}
}

func (c *contactConstraint) prepare(substepSeconds float64) {
	a, b, m := c.a, c.b, c.source
	normal, centerOffset, inverseMass := m.normal, a.center.Sub(b.center), a.inverseMass+b.inverseMass
	c.normal, c.totalImpulse = normal, 0
	linearSpeed, minSeparation := a.velocity.Sub(b.velocity).Dot(normal), m.findClosestPoint().separation
	var center vector
	var weightSum float64
	for i := range c.rows {
		row, point := &c.rows[i], &m.points[i]
		axisA, axisB := point.anchor.Cross(normal), point.anchor.Add(centerOffset).Cross(normal)
		row.mass, row.impulse = 1/(inverseMass+row.set(a, b, axisA, axisB)), point.force*substepSeconds
		row.separation, row.initialSeparation = point.separation, point.separation
		row.initialSpeed = linearSpeed + a.angularVelocity.Dot(row.axisA) - b.angularVelocity.Dot(row.axisB)
		// A point that is not yet touching barely moves the center of friction.
		gap := (point.separation - minSeparation) * (1 / maxReuseTravel)
		weight := 1 / (1 + float64(gap*gap))
		center, weightSum = center.AddScaled(point.anchor, weight), weightSum+weight
	}
	center = center.Scale(1 / weightSum)
	c.twistMass, c.twistImpulse, c.rows[0].twistRadius = 0, 0, 0
	c.twistResponseA, c.twistResponseB = vector{}, vector{}
	if len(c.rows) > 1 {
		for i := range c.rows {
			c.rows[i].twistRadius = m.points[i].anchor.Sub(center).Len()
		}
		c.twistResponseA, c.twistResponseB = a.inverseInertia.apply(normal), b.inverseInertia.apply(normal)
		c.twistMass, c.twistImpulse = 1/normal.Dot(c.twistResponseA.Add(c.twistResponseB)), m.twistTorque*substepSeconds
	}
	c.tangents[0] = normal.Perpendicular()
	c.tangents[1] = normal.Cross(c.tangents[0])
	centerB := center.Add(centerOffset).AddScaled(normal, -minSeparation)
	var diagonal [2]float64
	for i := range c.tangents {
		tangent := c.tangents[i]
		diagonal[i] = inverseMass + c.tangentRows[i].set(a, b, center.Cross(tangent), centerB.Cross(tangent))
		c.tangentImpulses[i] = m.frictionForce.Dot(tangent) * substepSeconds
	}
	first, second := &c.tangentRows[0], &c.tangentRows[1]
	coupling := first.axisA.Dot(second.responseA) + first.axisB.Dot(second.responseB)
	factor := 1 / (float64(diagonal[0]*diagonal[1]) - float64(coupling*coupling))
	c.tangentMass = [3]float64{diagonal[1] * factor, -coupling * factor, diagonal[0] * factor}
	c.slidingMass = 1 / (max(diagonal[0], diagonal[1]) + math.Abs(coupling))
}

func (s *solver) warmStartContacts() {
	for i := range s.contacts {
		c := &s.contacts[i]
		a, b, x, y := c.a, c.b, c.tangentImpulses[0], c.tangentImpulses[1]
		first, second := &c.tangentRows[0], &c.tangentRows[1]
		angularA := c.twistResponseA.Scale(c.twistImpulse).AddScaled(first.responseA, x).AddScaled(second.responseA, y)
		angularB := c.twistResponseB.Scale(c.twistImpulse).AddScaled(first.responseB, x).AddScaled(second.responseB, y)
		sum := 0.0
		for j := range c.rows {
			row := &c.rows[j]
			angularA = angularA.AddScaled(row.responseA, row.impulse)
			angularB = angularB.AddScaled(row.responseB, row.impulse)
			sum += row.impulse
		}
		linear := c.normal.Scale(sum).AddScaled(c.tangents[0], x).AddScaled(c.tangents[1], y)
		a.velocity, a.angularVelocity = a.velocity.AddScaled(linear, a.inverseMass), a.angularVelocity.Add(angularA)
		b.velocity, b.angularVelocity = b.velocity.AddScaled(linear, -b.inverseMass), b.angularVelocity.Sub(angularB)
	}
}

// clampToPositive returns max(x, 0) without a branch, which would often be mispredicted.
func clampToPositive(x float64) float64 {
	bits := int64(math.Float64bits(x))
	return math.Float64frombits(uint64(bits &^ (bits >> 63)))
}

// isConverged reports whether a manifold's points need no further pass. They need several after an impact, which
// would otherwise leave a body spinning away from the point that was solved first.
func (c *contactConstraint) isConverged(pass int, speedChange float64) bool {
	const tolerance, maxPassCount = 0.05, 12
	return speedChange < tolerance || len(c.rows) == 1 || pass == maxPassCount
}

// solveContacts applies the soft normal constraints, which push overlapping bodies apart.
func (s *solver) solveContacts() {
	for i := range s.contacts {
		c := &s.contacts[i]
		a, b, soft := c.a, c.b, c.softness
		angularA, angularB := a.angularVelocity, b.angularVelocity
		linearSpeed, inverseMass, sum := a.velocity.Sub(b.velocity).Dot(c.normal), a.inverseMass+b.inverseMass, 0.0
		for pass := 1; ; pass++ {
			residual := 0.0
			for j := range c.rows {
				row := &c.rows[j]
				bias, mass, retained := float64(row.separation*s.substepRate), row.mass, row.impulse
				if row.separation < 0 {
					bias = clampToPositive(float64(row.separation*soft.biasRate)+maxRecoverySpeed) - maxRecoverySpeed
					mass, retained = mass*soft.massScale, float64(retained*soft.massScale)
				}
				speed := (linearSpeed + bias) + (angularA.Dot(row.axisA) - angularB.Dot(row.axisB))
				impulse := clampToPositive(retained - float64(mass*speed))
				change := impulse - row.impulse
				row.impulse, sum, linearSpeed = impulse, sum+change, linearSpeed+float64(change*inverseMass)
				angularA = angularA.AddScaled(row.responseA, change)
				angularB = angularB.AddScaled(row.responseB, -change)
				c.totalImpulse, residual = c.totalImpulse+impulse, residual+math.Abs(change)
			}
			if c.isConverged(pass, residual*inverseMass) {
				break
			}
		}
		a.velocity, a.angularVelocity = a.velocity.AddScaled(c.normal, sum*a.inverseMass), angularA
		b.velocity, b.angularVelocity = b.velocity.AddScaled(c.normal, -sum*b.inverseMass), angularB
	}
}

// relaxContacts updates the separations, removes the velocity that solveContacts added to resolve overlap, and
// applies friction.
func (s *solver) relaxContacts() {
	for i := range s.contacts {
		c := &s.contacts[i]
		a, b := c.a, c.b
		angularA, angularB := a.angularVelocity, b.angularVelocity
		linearSpeed, inverseMass := a.velocity.Sub(b.velocity).Dot(c.normal), a.inverseMass+b.inverseMass
		distance := a.translation.Sub(b.translation).Dot(c.normal)
		var sum, load, twistLoad float64
		for pass := 1; ; pass++ {
			residual := 0.0
			load, twistLoad = 0, 0
			for j := range c.rows {
				row := &c.rows[j]
				row.separation = (row.initialSeparation + distance) + (a.turn.Dot(row.axisA) - b.turn.Dot(row.axisB))
				bias := float64(clampToPositive(row.separation) * s.substepRate)
				speed := (linearSpeed + bias) + (angularA.Dot(row.axisA) - angularB.Dot(row.axisB))
				impulse := clampToPositive(row.impulse - float64(row.mass*speed))
				change := impulse - row.impulse
				row.impulse, sum, linearSpeed = impulse, sum+change, linearSpeed+float64(change*inverseMass)
				angularA = angularA.AddScaled(row.responseA, change)
				angularB = angularB.AddScaled(row.responseB, -change)
				load, twistLoad = load+impulse, twistLoad+float64(impulse*row.twistRadius)
				residual += math.Abs(change)
			}
			if c.isConverged(pass, residual*inverseMass) {
				break
			}
		}
		c.totalImpulse += load
		if len(c.rows) > 1 {
			limit := float64(c.friction * twistLoad)
			impulse := c.twistImpulse - float64(c.twistMass*angularA.Sub(angularB).Dot(c.normal))
			if math.Abs(impulse) > limit {
				impulse = math.Copysign(limit, impulse)
			}
			change := impulse - c.twistImpulse
			c.twistImpulse = impulse
			angularA = angularA.AddScaled(c.twistResponseA, change)
			angularB = angularB.AddScaled(c.twistResponseB, -change)
		}
		linear := c.normal.Scale(sum)
		if load != 0 || c.tangentImpulses != [2]float64{} {
			first, second, relative := &c.tangentRows[0], &c.tangentRows[1], a.velocity.Sub(b.velocity)
			speedX := relative.Dot(c.tangents[0]) + (angularA.Dot(first.axisA) - angularB.Dot(first.axisB))
			speedY := relative.Dot(c.tangents[1]) + (angularA.Dot(second.axisA) - angularB.Dot(second.axisB))
			x := c.tangentImpulses[0] - (float64(c.tangentMass[0]*speedX) + float64(c.tangentMass[1]*speedY))
			y := c.tangentImpulses[1] - (float64(c.tangentMass[1]*speedX) + float64(c.tangentMass[2]*speedY))
			if limit := float64(c.friction * load); float64(x*x)+float64(y*y) > limit*limit {
				x, y = c.findSlidingImpulse(speedX, speedY, limit)
			}
			changeX, changeY := x-c.tangentImpulses[0], y-c.tangentImpulses[1]
			c.tangentImpulses = [2]float64{x, y}
			linear = linear.AddScaled(c.tangents[0], changeX).AddScaled(c.tangents[1], changeY)
			angularA = angularA.AddScaled(first.responseA, changeX).AddScaled(second.responseA, changeY)
			angularB = angularB.AddScaled(first.responseB, -changeX).AddScaled(second.responseB, -changeY)
		}
		a.velocity, a.angularVelocity = a.velocity.AddScaled(linear, a.inverseMass), angularA
		b.velocity, b.angularVelocity = b.velocity.AddScaled(linear, -b.inverseMass), angularB
	}
}

// findSlidingImpulse uses one mass for both tangents, so that friction opposes the direction of sliding.
func (c *contactConstraint) findSlidingImpulse(speedX, speedY, limit float64) (x, y float64) {
	mass := c.slidingMass
	x, y = c.tangentImpulses[0]-float64(mass*speedX), c.tangentImpulses[1]-float64(mass*speedY)
	if squared := float64(x*x) + float64(y*y); squared > limit*limit {
		factor := limit / math.Sqrt(squared)
		return float64(x * factor), float64(y * factor)
	}
	return x, y
}

// applyRestitution makes the points that collided in this step separate at a fraction of their speed of approach.
func (s *solver) applyRestitution() {
	const iterationCount = 8
	for i := range s.contacts {
		c := &s.contacts[i]
		if c.restitution == 0 || c.totalImpulse == 0 {
			continue
		}
		var impulses [maxPointCount]float64
		for range iterationCount {
			for j := range c.rows {
				a, b, row := c.a, c.b, &c.rows[j]
				if row.initialSpeed > -restitutionThreshold || row.separation > speculativeDistance {
					continue
				}
				speed := a.velocity.Sub(b.velocity).Dot(c.normal) +
					a.angularVelocity.Dot(row.axisA) - b.angularVelocity.Dot(row.axisB)
				speed += float64(c.restitution * row.initialSpeed)
				impulse := clampToPositive(impulses[j] - float64(row.mass*speed))
				row.apply(a, b, c.normal, impulse-impulses[j])
				// The impact must not warm-start the next step.
				impulses[j], row.impulse, c.tangentImpulses, c.twistImpulse = impulse, 0, [2]float64{}, 0
			}
		}
	}
}

func (r *angularRow) apply(a, b *solverBody, linear vector, impulse float64) {
	a.velocity = a.velocity.AddScaled(linear, impulse*a.inverseMass)
	b.velocity = b.velocity.AddScaled(linear, -impulse*b.inverseMass)
	a.angularVelocity = a.angularVelocity.AddScaled(r.responseA, impulse)
	b.angularVelocity = b.angularVelocity.AddScaled(r.responseB, -impulse)
}

func (s *solver) storeContacts() {
	for i := range s.contacts {
		c := &s.contacts[i]
		m := c.source
		m.frictionForce = c.tangents[0].Scale(c.tangentImpulses[0]*s.substepRate).
			AddScaled(c.tangents[1], c.tangentImpulses[1]*s.substepRate)
		m.twistTorque, m.hasImpulse, m.approachSpeed = c.twistImpulse*s.substepRate, c.totalImpulse > 0, 0
		for j := range c.rows {
			row := &c.rows[j]
			m.points[j].force, m.points[j].separation = row.impulse*s.substepRate, row.separation
			if -row.initialSpeed > m.approachSpeed {
				m.approachSpeed = -row.initialSpeed
			}
		}
	}
}
