package testlevel

import (
	"fmt"
	"math/rand/v2"

	"github.com/sequa-engine/sequa/core/geom"
)

func chooseBetween(random *rand.Rand, low, high float32) float32 {
	return low + geom.Mul(high-low, random.Float32())
}

// GenerateCourse returns platforms over a void, named platform-1 and so on, with turns, coins, hazards, moving
// platforms and a goal on the last. Each gap can still be crossed with a tenth less speed or jump height.
func GenerateCourse(seed uint64, platformCount int) *Level {
	random, l := rand.New(rand.NewPCG(seed, 1)), newLevel()
	top, width := geom.Vec3{}, float32(6)
	direction := geom.V(0, 0, -1)
	l.AddBox("platform-0", geom.V(0, -0.5, 0), geom.V(width, 1, width), nil)
	for index := 1; index <= platformCount; index++ {
		if direction.X != 0 && random.IntN(2) == 0 {
			direction = geom.V(0, 0, -1)
		} else if direction.X == 0 && random.IntN(2) == 0 {
			direction = geom.V(float32(2*random.IntN(2)-1), 0, 0)
		}
		edge := top.Add(direction.Scale(width / 2))
		gap, rise := chooseBetween(random, 1.5, 3), chooseBetween(random, -1, 1)
		if random.IntN(5) == 0 {
			gap, rise = 11, 0
			start, end := edge.Add(direction.Scale(2)), edge.Add(direction.Scale(gap-2))
			below := geom.V(0, -0.25, 0)
			l.AddBox(fmt.Sprint("ferry-", index), start.Add(below), geom.V(2.5, 0.5, 2.5), Object{
				"color": "#3a86ff",
				"move":  Object{"to": end.Add(below).Array(), "seconds": chooseBetween(random, 2, 3), "wait": 0.5},
			})
		}
		width = chooseBetween(random, 2.5, 5.5)
		top = edge.Add(direction.Scale(gap + width/2)).Add(geom.V(0, rise, 0))
		l.AddBox(fmt.Sprint("platform-", index), top.Add(geom.V(0, -0.5, 0)), geom.V(width, 1, width), nil)
		switch roll := random.IntN(3); {
		case index == platformCount:
			l.addGoal(top.Add(geom.V(0, 1, 0)))
		case roll == 0:
			l.addPickup(fmt.Sprint("coin-", index), top.Add(geom.V(0, 1, 0)))
		case roll == 1 && width > 4:
			l.AddBox(fmt.Sprint("spikes-", index), top.Add(geom.V(0, 0.2, 0)), geom.V(1, 0.4, 1),
				Object{"hazard": true, "color": "#e63946"})
		}
	}
	return l
}

// AddScenery adds boxes beside the level, out of reach, until it has objectCount objects.
func (l *Level) AddScenery(objectCount int) {
	const rowLength = 170
	for index := 0; len(l.Objects) < objectCount; index++ {
		position := geom.V(float32(3*(index%rowLength)-3*rowLength/2), 0, float32(30+3*(index/rowLength)))
		l.AddBox("", position, geom.V(1, 1, 1), nil)
	}
}
