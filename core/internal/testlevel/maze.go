package testlevel

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
)

// Bug is a fault that GenerateMaze can plant.
type Bug string

// The faults.
const (
	NoBug Bug = "none"
	// Hole is a gap in a floor, at Level.BugPosition.
	Hole Bug = "hole"
	// Trap is a pit too deep to jump out of, at Level.BugPosition.
	Trap Bug = "trap"
	// UnreachablePickup puts the pickup "gem" too high.
	UnreachablePickup Bug = "unreachable pickup"
	// RarePanic fails once four triggers are entered in one order.
	RarePanic Bug = "rare panic"
	// ShutDoor gives the door before the goal the name of a key that does not exist.
	ShutDoor Bug = "shut door"
)

// Bugs lists the faults.
var Bugs = []Bug{Hole, Trap, UnreachablePickup, RarePanic, ShutDoor}

const (
	roomSize   = 8
	wallHeight = 4
	holeSize   = 1.4
	trapDepth  = 3
)

type room struct{ x, z int }

func (r room) getCenter() geom.Vec3 { return geom.V(float32(r.x*roomSize), 0, float32(-r.z*roomSize)) }

type maze struct {
	*Level
	random *rand.Rand
	side   int
	// parents maps each room but the first to the one that it is entered from.
	parents map[room]room
	rooms   []room
	deepest room
	depths  map[room]int
}

// GenerateMaze returns side by side walled rooms with coins, four triggers, and a key for the door before the goal.
// With NoBug, nothing in it can fail, and everything can be reached.
func GenerateMaze(seed uint64, side int, bug Bug) *Level {
	m := &maze{
		Level: newLevel(), random: rand.New(rand.NewPCG(seed, 2)), side: side,
		parents: map[room]room{}, depths: map[room]int{},
	}
	m.visitRoom(room{}, 1)
	others := slices.DeleteFunc(slices.Clone(m.rooms[1:]), func(r room) bool { return r == m.deepest })
	m.random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	bugRoom, keyRoom, triggerRoom, gemRoom := others[0], others[1], others[2], others[3]
	for _, r := range m.rooms {
		if r == bugRoom && (bug == Hole || bug == Trap) {
			m.addBrokenFloor(r, bug)
		} else {
			m.AddBox("", r.getCenter().Add(geom.V(0, -2, 0)), geom.V(roomSize, 4, roomSize), nil)
		}
		m.addWalls(r, bug)
	}
	m.addPickup("key", m.choosePoint(keyRoom, 1))
	gemHeight := float32(3)
	if bug == UnreachablePickup {
		gemHeight = 4.5
	}
	m.addPickup("gem", m.choosePoint(gemRoom, gemHeight))
	for index, r := range others[4:] {
		if index%2 == 0 {
			m.addPickup(fmt.Sprint("coin-", index/2+1), m.choosePoint(r, 1))
		}
	}
	m.addTriggers(triggerRoom, bug)
	m.addGoal(m.deepest.getCenter().Add(geom.V(0, 1, 0)))
	return m.Level
}

func (m *maze) visitRoom(current room, depth int) {
	m.rooms, m.depths[current] = append(m.rooms, current), depth
	if depth > m.depths[m.deepest] {
		m.deepest = current
	}
	for _, index := range m.random.Perm(4) {
		next := room{current.x + []int{1, -1, 0, 0}[index], current.z + []int{0, 0, 1, -1}[index]}
		if min(next.x, next.z) >= 0 && max(next.x, next.z) < m.side && m.depths[next] == 0 {
			m.parents[next] = current
			m.visitRoom(next, depth+1)
		}
	}
}

func (m *maze) choosePoint(r room, height float32) geom.Vec3 {
	return r.getCenter().Add(geom.V(chooseBetween(m.random, -2.5, 2.5), height, chooseBetween(m.random, -2.5, 2.5)))
}

func (m *maze) isEnteredFrom(child, parent room) bool {
	actual, exists := m.parents[child]
	return exists && actual == parent
}

// addWalls adds the walls towards the rooms after r, and those of the maze's outside.
func (m *maze) addWalls(r room, bug Bug) {
	const doorwayWidth = 2.5
	for _, next := range []room{{r.x + 1, r.z}, {r.x, r.z + 1}, {r.x - 1, r.z}, {r.x, r.z - 1}} {
		if next.x+next.z < r.x+r.z && min(next.x, next.z) >= 0 {
			continue
		}
		center := r.getCenter().Add(next.getCenter()).Scale(0.5).Add(geom.V(0, wallHeight/2, 0))
		along, across := geom.V(1, 0, 0), geom.V(0, wallHeight, 0.5)
		if next.x != r.x {
			along, across = geom.V(0, 0, 1), geom.V(0.5, wallHeight, 0)
		}
		addPart := func(name string, offset, length float32, fields Object) {
			m.AddBox(name, center.Add(along.Scale(offset)), across.Add(along.Scale(length)), fields)
		}
		wall := Object{"color": "#4a5568"}
		if !m.isEnteredFrom(r, next) && !m.isEnteredFrom(next, r) {
			addPart("", 0, roomSize, wall)
			continue
		}
		addPart("", (roomSize+doorwayWidth)/4, (roomSize-doorwayWidth)/2, wall)
		addPart("", -(roomSize+doorwayWidth)/4, (roomSize-doorwayWidth)/2, wall)
		if r == m.deepest || next == m.deepest {
			keyName := "key"
			if bug == ShutDoor {
				keyName = "old-key"
			}
			addPart("door", 0, doorwayWidth, Object{"script": "door.star", "props": Object{"key": keyName}})
		}
	}
}

// addBrokenFloor adds a floor of four slabs around an opening in a corner, away from the doorways.
func (m *maze) addBrokenFloor(r room, bug Bug) {
	chooseOffset := func() float32 { return geom.Mul(float32(2*m.random.IntN(2)-1), chooseBetween(m.random, 2, 2.8)) }
	x, z := chooseOffset(), chooseOffset()
	m.BugPosition = r.getCenter().Add(geom.V(x, 0, z))
	addSlab := func(minX, maxX, minZ, maxZ, top float32) {
		slab := geom.Bounds{Min: geom.V(minX, -4, minZ), Max: geom.V(maxX, top, maxZ)}
		m.AddBox("", r.getCenter().Add(slab.Center()), slab.Size(), nil)
	}
	const half, radius = roomSize / 2, holeSize / 2
	addSlab(-half, x-radius, -half, half, 0)
	addSlab(x+radius, half, -half, half, 0)
	addSlab(x-radius, x+radius, -half, z-radius, 0)
	addSlab(x-radius, x+radius, z+radius, half, 0)
	if bug == Trap {
		addSlab(x-radius, x+radius, z-radius, z+radius, -trapDepth)
	}
}

func (m *maze) addTriggers(r room, bug Bug) {
	var sequence []string
	for _, index := range m.random.Perm(4) {
		name, offset := fmt.Sprint("switch-", index), geom.V(float32(index%2*5)-2.5, 0.5, float32(index/2*5)-2.5)
		m.AddBox(name, r.getCenter().Add(offset), geom.V(1, 1, 1), Object{"trigger": true})
		sequence = append(sequence, name)
	}
	if bug == RarePanic {
		m.Objects[1]["script"], m.Objects[1]["props"] = "lock.star", Object{"sequence": sequence}
	}
}
