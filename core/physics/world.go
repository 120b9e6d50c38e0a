// Package physics simulates rigid bodies with the soft-step method: it finds contacts once a step, then takes
// substeps with soft constraints, warm starting and a relax pass.
//
// Every result has the same bits on every CPU and for any number of workers. Games reach it through sim.World.
package physics

import (
	"iter"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// StepSeconds is the duration of a step.
const StepSeconds = 1.0 / 60

// noIndex stands for an obstacle in place of a body's index, and for a sleeping body's index in the awake list.
const noIndex = -1

// World is the whole state of a simulation, as plain data. Apart from the field tagged `sim:"-"` it holds no
// pointer, so a deep copy resumes exactly after Attach. It is for one goroutine at a time.
type World struct {
	gravity      vector
	bodies       []body
	freeBodies   []int32
	awakeBodies  []int32
	contacts     []contact
	freeContacts []int32
	joints       []joint
	freeJoints   []int32
	jointCount   uint32 // of those ever added

	// These are consumed by the next step.
	changes       []obstacleChange
	motions       []obstacleMotion
	pendingEvents []ContactEvent

	workspace *Workspace `sim:"-"`
}

// Workspace connects a World to its geometry, and holds the memory that no result depends on.
type Workspace struct {
	// Space holds the shapes of the bodies and of the obstacles. The World only reads it.
	Space *collision.Space[scene.ID]
	// ObstacleLayers selects the objects of Space that bodies collide with. 0 selects all.
	ObstacleLayers collision.Layers
	// SensorLayers selects further objects whose changes wake the bodies near them.
	SensorLayers collision.Layers
	// WorkerCount limits the goroutines of a step. 0 means GOMAXPROCS.
	WorkerCount int

	indexByID      map[scene.ID]int32
	jointsByAnchor map[scene.ID][]JointID // in order of ID
	shapes         []bodyShape            // parallel to World.bodies
	tree           collision.Tree[int32]
	obstacleFilter collision.Filter[scene.ID]

	indices, queried []int32
	activeContacts   []int32
	islands          islandSet
	workers          []*worker
	movedBodies      []int32
	events           []ContactEvent
}

// NewWorld returns a world with no bodies. gravity is in m/s².
func NewWorld(gravity geom.Vec3, workspace *Workspace) *World {
	w := &World{gravity: collision.VectorOf(gravity)}
	w.Attach(workspace)
	return w
}

// Attach connects a copied or decoded World to a workspace, which any previous World must no longer use.
// The workspace's Space must hold the objects as they were when the copy was made.
func (w *World) Attach(workspace *Workspace) {
	w.workspace = workspace
	if workspace.indexByID == nil {
		workspace.indexByID, workspace.jointsByAnchor = map[scene.ID]int32{}, map[scene.ID][]JointID{}
		workspace.obstacleFilter.Accept = func(id scene.ID) bool {
			_, isBody := workspace.indexByID[id]
			return !isBody
		}
	}
	workspace.obstacleFilter.Layers = workspace.ObstacleLayers
	clear(workspace.indexByID)
	clear(workspace.jointsByAnchor)
	for i := range workspace.shapes {
		w.removeProxy(int32(i))
	}
	workspace.shapes = resize(workspace.shapes, len(w.bodies))
	workspace.movedBodies, workspace.events = workspace.movedBodies[:0], workspace.events[:0]
	for i := range w.bodies {
		if b, shape := &w.bodies[i], &workspace.shapes[i]; b.id != 0 {
			workspace.indexByID[b.id] = int32(i)
			shape.load(workspace.Space, b.id)
			shape.place(b)
			shape.proxy = workspace.tree.Insert(b.fatBounds, int32(i))
		}
	}
	for i := range w.joints {
		w.indexAnchor(&w.joints[i])
	}
}

// IsAttached reports whether the world has a workspace.
func (w *World) IsAttached() bool { return w.workspace != nil }

// resize returns a slice of the given length. Its elements may hold earlier values.
func resize[T any](values []T, length int) []T {
	if length > cap(values) {
		values = append(values[:cap(values)], make([]T, length-cap(values))...)
	}
	return values[:length]
}

// allocateSlot returns the index of an unused element.
func allocateSlot[T any](values *[]T, freeIndices *[]int32) int32 {
	if count := len(*freeIndices); count > 0 {
		index := (*freeIndices)[count-1]
		*freeIndices = (*freeIndices)[:count-1]
		return index
	}
	*values = append(*values, *new(T))
	return int32(len(*values) - 1)
}

// Step advances the world by StepSeconds. Its cost depends on the bodies that are awake, and not on the others.
func (w *World) Step() {
	ws := w.workspace
	ws.movedBodies, ws.activeContacts = ws.movedBodies[:0], ws.activeContacts[:0]
	w.applyObstacleChanges()
	// A contact may wake more bodies, whose own contacts then belong to this step.
	for start := 0; start < len(w.awakeBodies); {
		end := len(w.awakeBodies)
		w.updatePairs(w.awakeBodies[start:end])
		w.updateContacts(w.awakeBodies[start:end])
		start = end
	}
	if len(w.awakeBodies) > 0 {
		ws.movedBodies = append(ws.movedBodies, w.awakeBodies...)
		w.buildIslands()
		w.solveIslands()
		w.updateTouching()
		w.sleepRestingIslands()
	}
	w.motions = w.motions[:0]
	w.publishEvents()
}

// Pose is the position and the rotation of a body's object.
type Pose struct {
	Position geom.Vec3
	Rotation geom.Quat
}

// MovedBodies yields the bodies that were awake in the last step. A body may be removed during the iteration.
func (w *World) MovedBodies() iter.Seq2[scene.ID, Pose] {
	return func(yield func(scene.ID, Pose) bool) {
		for _, index := range w.workspace.movedBodies {
			if b := &w.bodies[index]; b.id != 0 && !yield(b.id, b.computePose()) {
				return
			}
		}
	}
}

// AwakeCount returns the number of bodies that are not sleeping.
func (w *World) AwakeCount() int { return len(w.awakeBodies) }
