package physics

import "math"

const (
	minSubstepCount = 4
	// A constraint's frequency is a fraction of the substep rate, so more substeps make it stiffer.
	contactFrequency    = 0.15
	obstacleFrequency   = 0.3
	jointFrequency      = 0.25
	contactDampingRatio = 10
	jointDampingRatio   = 2
	// maxRecoverySpeed limits how fast an overlap is resolved, in m/s.
	maxRecoverySpeed = 3
)

// softness turns a rigid constraint into a damped spring whose frequency is independent of the mass.
// massScale scales both the effective mass and the accumulated impulse.
type softness struct{ biasRate, massScale float64 }

var rigid = softness{massScale: 1}

func newSoftness(cyclesPerSubstep, dampingRatio, substepRate float64) softness {
	angle := float64(2 * math.Pi * cyclesPerSubstep)
	denominator := float64(2*dampingRatio) + angle
	stiffness := float64(angle * denominator)
	return softness{angle * substepRate / denominator, stiffness / (1 + stiffness)}
}

// solverBody is a body, or an obstacle of infinite mass, during the substeps.
type solverBody struct {
	velocity, angularVelocity vector
	// translation and turn are the sums of the substeps' motions.
	translation, turn vector
	inverseMass       float64
	inverseInertia    tensor
	center            vector // at the start of the step
	rotation          quaternion
	// The constraints' impulses are the difference between the velocities and these.
	freeVelocity, freeAngularVelocity vector
	// External forces add these in each substep.
	velocityGain, angularVelocityGain vector
	linearDecay, angularDecay         float64
}

// solver is one worker's memory for solving an island.
type solver struct {
	bodies []solverBody
	// dynamicCount of the bodies are dynamic. The next is at rest, and the others are moving obstacles.
	dynamicCount int
	contacts     []contactConstraint
	rows         []contactRow
	joints       []jointConstraint

	substepSeconds, substepRate                      float64
	contactSoftness, obstacleSoftness, jointSoftness softness
}

// countIterations returns more substeps and relax passes where a heavy body meets a light one, since those converge
// slowly. Only a small island can afford many passes.
func countIterations(w *World, solved *island) (substepCount, relaxCount int) {
	const maxRelaxCount, maxRelaxedConstraintCount = 24, 256
	massRatio := 1.0
	include := func(a, b int32) {
		if b == noIndex {
			return
		}
		first, second := w.bodies[a].inverseMass, w.bodies[b].inverseMass
		if first > massRatio*second {
			massRatio = first / second
		} else if second > massRatio*first {
			massRatio = second / first
		}
	}
	for _, index := range solved.contacts {
		include(w.contacts[index].a, w.contacts[index].b)
	}
	for _, index := range solved.joints {
		include(w.joints[index].a, w.joints[index].b)
	}
	affordableCount := maxRelaxedConstraintCount / (1 + len(solved.contacts) + len(solved.joints))
	relaxCount = max(1, min(int(min(massRatio/4, maxRelaxCount)), affordableCount))
	switch {
	case massRatio > 40:
		return 4 * minSubstepCount, relaxCount
	case massRatio > 10 || len(solved.joints) > 0:
		return 2 * minSubstepCount, relaxCount
	}
	return minSubstepCount, relaxCount
}

func (worker *worker) solveIsland(w *World, solved *island) {
	s := &worker.solver
	substepCount, relaxCount := countIterations(w, solved)
	s.substepRate = float64(substepCount) / StepSeconds
	s.substepSeconds = 1 / s.substepRate
	s.contactSoftness = newSoftness(contactFrequency, contactDampingRatio, s.substepRate)
	s.obstacleSoftness = newSoftness(obstacleFrequency, contactDampingRatio, s.substepRate)
	s.jointSoftness = newSoftness(jointFrequency, jointDampingRatio, s.substepRate)
	s.prepareBodies(w, solved)
	s.prepareContacts(w, solved)
	s.prepareJoints(w, solved)
	for substep := range substepCount {
		// A contact's Jacobian is constant, so its warm start repeats the velocity change of the last substep.
		repeatsImpulses := substep > 0 && len(s.joints) == 0
		s.integrateVelocities(repeatsImpulses)
		if !repeatsImpulses {
			s.warmStartJoints()
			s.warmStartContacts()
		}
		s.solveJoints(true)
		s.solveContacts()
		s.integratePositions()
		s.updateJointRows()
		for range relaxCount {
			s.solveJoints(false)
			s.relaxContacts()
		}
	}
	s.applyRestitution()
	if s.hasDiverged() {
		stopIsland(w, solved)
		return
	}
	s.storeContacts()
	s.storeJoints()
	for i, index := range solved.bodies {
		worker.finishBody(w, index, &s.bodies[i])
	}
}

func (s *solver) prepareBodies(w *World, solved *island) {
	// Constraints point into s.bodies, so it must not grow once they exist.
	capacity := len(solved.bodies) + 1 + len(solved.joints)
	if len(w.motions) > 0 {
		for _, index := range solved.contacts {
			capacity += len(w.contacts[index].manifolds)
		}
	}
	s.dynamicCount = len(solved.bodies)
	s.bodies = resize(s.bodies, capacity)[:s.dynamicCount+1]
	s.bodies[s.dynamicCount] = solverBody{rotation: identity}
	for i, index := range solved.bodies {
		b, result := &w.bodies[index], &s.bodies[i]
		result.velocity, result.angularVelocity = b.velocity, b.angularVelocity
		result.translation, result.turn, result.center, result.rotation = vector{}, vector{}, b.center, b.rotation
		result.inverseMass, result.inverseInertia = b.inverseMass, b.inverseInertia.rotate(b.rotation)
		acceleration := w.gravity.Scale(float64(b.settings.GravityScale)).AddScaled(b.force, b.inverseMass)
		result.velocityGain = clampLength(acceleration.Scale(s.substepSeconds), MaxSpeed)
		angularAcceleration := result.inverseInertia.apply(b.torque)
		result.angularVelocityGain = clampLength(angularAcceleration.Scale(s.substepSeconds), MaxSpeed)
		result.linearDecay = 1 / (1 + float64(s.substepSeconds*float64(b.settings.LinearDamping)))
		result.angularDecay = 1 / (1 + float64(s.substepSeconds*float64(b.settings.AngularDamping)))
	}
}

func (s *solver) getBody(w *World, index int32) *solverBody {
	return &s.bodies[w.workspace.islands.solverIndices[w.bodies[index].awakeIndex]]
}

// addObstacle returns a body of infinite mass. motion may be nil.
func (s *solver) addObstacle(motion *obstacleMotion) *solverBody {
	s.bodies = append(s.bodies, solverBody{rotation: identity})
	added := &s.bodies[len(s.bodies)-1]
	if motion != nil {
		added.center, added.velocity, added.angularVelocity = motion.center, motion.velocity, motion.angularVelocity
	}
	return added
}

func (s *solver) integrateVelocities(repeatsImpulses bool) {
	for i := range s.bodies[:s.dynamicCount] {
		b := &s.bodies[i]
		linear := b.velocityGain.AddScaled(b.velocity, b.linearDecay)
		angular := b.angularVelocityGain.AddScaled(b.angularVelocity, b.angularDecay)
		if repeatsImpulses {
			b.velocity = linear.Add(b.velocity.Sub(b.freeVelocity))
			b.angularVelocity = angular.Add(b.angularVelocity.Sub(b.freeAngularVelocity))
		} else {
			b.velocity, b.angularVelocity = linear, angular
		}
		b.freeVelocity, b.freeAngularVelocity = linear, angular
	}
}

func (s *solver) integratePositions() {
	for i := range s.bodies {
		b := &s.bodies[i]
		turn := b.angularVelocity.Scale(s.substepSeconds)
		b.translation, b.turn = b.translation.AddScaled(b.velocity, s.substepSeconds), b.turn.Add(turn)
		if len(s.joints) > 0 {
			b.rotation = b.rotation.integrate(turn)
		}
	}
}

// finishBody stores the result of the substeps in a body.
func (worker *worker) finishBody(w *World, index int32, solved *solverBody) {
	b, shape := &w.bodies[index], &w.workspace.shapes[index]
	b.force, b.torque = vector{}, vector{}
	distance, angle := solved.translation.Len(), solved.turn.Len()
	b.setVelocities(solved.velocity, solved.angularVelocity)
	if len(worker.solver.joints) == 0 {
		// The series in integrate needs a small angle.
		count := 1 + int(min(4*angle, 15))
		for range count {
			solved.rotation = solved.rotation.integrate(solved.turn.Scale(1 / float64(count)))
		}
	}
	travel := distance + float64(angle*b.rotationRadius)
	translation := clampLength(solved.translation, MaxSpeed*StepSeconds)
	if travel > 0.5*b.innerRadius {
		if fraction := worker.narrowPhase.findFreeFraction(w, b, shape, translation, solved.rotation); fraction < 1 {
			translation = translation.Scale(fraction)
			solved.rotation = b.rotation.integrate(clampLength(solved.turn, 1).Scale(fraction))
		}
	}
	b.center, b.rotation, b.odometer = b.center.Add(translation), solved.rotation, b.odometer+travel
	shape.place(b)
	b.updateRest(translation, solved.turn)
}

func (s *solver) hasDiverged() bool {
	sum := 0.0
	for i := range s.bodies[:s.dynamicCount] {
		b := &s.bodies[i]
		sum += b.velocity.Dot(b.velocity) + b.angularVelocity.Dot(b.angularVelocity) +
			b.translation.Dot(b.translation) + b.turn.Dot(b.turn)
	}
	return !(sum < 1e30)
}

// stopIsland discards a step that overflowed, and leaves the bodies at rest, so that no NaN is ever stored.
func stopIsland(w *World, solved *island) {
	for _, index := range solved.bodies {
		b := &w.bodies[index]
		b.velocity, b.angularVelocity, b.force, b.torque = vector{}, vector{}, vector{}, vector{}
	}
	for _, index := range solved.contacts {
		c := &w.contacts[index]
		c.manifolds, c.validUntil = c.manifolds[:0], invalidOdometer
	}
	for _, index := range solved.joints {
		w.joints[index].forces = [maxJointRowCount]float64{}
	}
}
