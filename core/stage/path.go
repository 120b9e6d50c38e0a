package stage

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// The values of a path's "loop".
const (
	loopRepeat   = "repeat"
	loopPingPong = "pingpong"
	loopOnce     = "once"
)

// path is an animation in world space. It has at least one key, and their times increase.
type path struct {
	keys []pathKey
	loop string
}

type pathKey struct {
	seconds  float64
	position geom.Vec3
	rotation geom.Quat
}

type pathJSON struct {
	Keys   jsonfile.List[pathKeyJSON] `json:"keys"`
	Points jsonfile.List[[3]float32]  `json:"points"`
	Speed  *float32                   `json:"speed"`
	Wait   *float32                   `json:"wait"`
	Loop   *string                    `json:"loop"`
}

type pathKeyJSON struct {
	Time     *float64    `json:"time"`
	Position *[3]float32 `json:"position"`
	Rotation *[4]float32 `json:"rotation"`
}

func getOrDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

func (d *componentDecoder) decodePath() *path {
	var source pathJSON
	if !d.decode("path", &source) {
		return nil
	}
	var result path
	switch {
	case (len(source.Keys) == 0) == (len(source.Points) == 0):
		d.fail("/path", `needs either "keys" or "points", and has %d keys and %d points`,
			len(source.Keys), len(source.Points))
	case len(source.Points) > 0:
		result = d.convertPoints(&source, getOrDefault(source.Loop, loopPingPong))
	case source.Speed != nil || source.Wait != nil:
		d.fail("/path/keys", `cannot be combined with "speed" or "wait", which apply to "points"`)
	default:
		result = path{d.convertKeys(source.Keys), getOrDefault(source.Loop, loopRepeat)}
	}
	if !slices.Contains([]string{loopRepeat, loopPingPong, loopOnce}, result.loop) {
		d.fail("/path/loop", "%.40q is not one of %s, %s, %s", result.loop, loopRepeat, loopPingPong, loopOnce)
	}
	return &result
}

// convertKeys gives a key the position and the rotation of the previous one, unless it has its own.
func (d *componentDecoder) convertKeys(sources []pathKeyJSON) (keys []pathKey) {
	key := pathKey{-1, d.object.Position, d.object.Rotation}
	for i, source := range sources {
		pointer := fmt.Sprintf("/path/keys/%d", i)
		switch seconds := getOrDefault(source.Time, 0); {
		case source.Time == nil:
			d.fail(pointer+"/time", "is required: the seconds since the start of the path")
		case seconds < 0 || seconds > 1e6:
			d.fail(pointer+"/time", "%v is not between 0 and %v", seconds, 1e6)
		case seconds <= key.seconds:
			d.fail(pointer+"/time", "%v must be greater than the previous key's time, %v", seconds, key.seconds)
		default:
			key.seconds = seconds
		}
		key.position = geom.VecOf(getOrDefault(source.Position, key.position.Array()))
		key.rotation = geom.QuatOf(getOrDefault(source.Rotation, key.rotation.Array())).Unit()
		d.checkCoordinates(pointer+"/position", key.position.Array())
		keys = append(keys, key)
	}
	return keys
}

// convertPoints unrolls a whole cycle, so that every visit of a point waits for the same time.
func (d *componentDecoder) convertPoints(source *pathJSON, loop string) path {
	speed, wait := getOrDefault(source.Speed, 2), getOrDefault(source.Wait, 0)
	d.checkRange("/path/speed", speed, 0.001, 1e4)
	d.checkRange("/path/wait", wait, 0, 1e6)
	points := slices.Clone(source.Points)
	for i, point := range points {
		d.checkCoordinates(fmt.Sprintf("/path/points/%d", i), point)
	}
	switch loop {
	case loopRepeat:
		points = append(points, points[0])
	case loopPingPong:
		for i := len(points) - 2; i >= 0; i-- {
			points = append(points, points[i])
		}
		loop = loopRepeat
	}
	keys := []pathKey{{0, geom.VecOf(points[0]), d.object.Rotation}}
	appendKey := func(duration float64, position geom.Vec3) {
		if seconds := keys[len(keys)-1].seconds; seconds+duration > seconds {
			keys = append(keys, pathKey{seconds + duration, position, d.object.Rotation})
		}
	}
	for i := 1; i < len(points); i++ {
		from, to := geom.VecOf(points[i-1]), geom.VecOf(points[i])
		appendKey(float64(wait), from)
		appendKey(float64(to.Sub(from).Len()/speed), to)
	}
	return path{keys, loop}
}

// samplePose returns the pose at a time, and whether the path jumped from its end to its start since previousSeconds.
func (p *path) samplePose(seconds, previousSeconds float64) (key pathKey, hasJumped bool) {
	first, last := p.keys[0], p.keys[len(p.keys)-1]
	if p.loop != loopOnce && last.seconds > 1e-6 {
		cycle := math.Floor(seconds / last.seconds)
		seconds -= float64(cycle * last.seconds)
		if p.loop == loopPingPong && int64(cycle)%2 == 1 {
			seconds = last.seconds - seconds
		}
		hasJumped = p.loop == loopRepeat && cycle != math.Floor(previousSeconds/last.seconds) &&
			(first.position.Sub(last.position).Len() > 1e-3 ||
				geom.Abs(computeQuatDot(first.rotation, last.rotation)) < 0.99999)
	}
	next, _ := slices.BinarySearchFunc(p.keys, seconds, func(key pathKey, target float64) int {
		return cmp.Compare(key.seconds, target)
	})
	if next == 0 || next == len(p.keys) {
		return p.keys[max(next-1, 0)], hasJumped
	}
	from, to := p.keys[next-1], p.keys[next]
	fraction := float32((seconds - from.seconds) / (to.seconds - from.seconds))
	key.position, key.rotation = from.position.Lerp(to.position, fraction), slerp(from.rotation, to.rotation, fraction)
	return key, hasJumped
}

func computeQuatDot(a, b geom.Quat) float32 {
	return geom.V(a.X, a.Y, a.Z).Dot(geom.V(b.X, b.Y, b.Z)) + geom.Mul(a.W, b.W)
}

func blendQuats(a, b geom.Quat, fraction float32) geom.Quat {
	axis := geom.V(a.X, a.Y, a.Z).Lerp(geom.V(b.X, b.Y, b.Z), fraction)
	return geom.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: a.W + geom.Mul(b.W-a.W, fraction)}.Unit()
}

// slerp bisects the shorter arc until a linear blend is accurate, because math.Acos differs between CPUs.
func slerp(a, b geom.Quat, fraction float32) geom.Quat {
	if a == b {
		return a
	}
	if computeQuatDot(a, b) < 0 {
		b = geom.Quat{X: -b.X, Y: -b.Y, Z: -b.Z, W: -b.W}
	}
	for computeQuatDot(a, b) < 0.999 {
		fraction += fraction
		if middle := blendQuats(a, b, 0.5); fraction < 1 {
			b = middle
		} else {
			a, fraction = middle, fraction-1
		}
	}
	return blendQuats(a, b, fraction)
}
