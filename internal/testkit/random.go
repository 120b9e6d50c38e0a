package testkit

import (
	"math/rand/v2"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// Random generates scene values from a seed.
type Random struct{ *rand.Rand }

// NewRandom returns the generator for a seed.
func NewRandom(seed uint64) Random { return Random{rand.New(rand.NewPCG(seed, 1))} }

// Between returns a number in [low, high).
func (r Random) Between(low, high float32) float32 { return low + geom.Mul(high-low, r.Float32()) }

// Vec returns a vector with each component in [low, high).
func (r Random) Vec(low, high float32) geom.Vec3 {
	return geom.V(r.Between(low, high), r.Between(low, high), r.Between(low, high))
}

// Rotation returns any rotation.
func (r Random) Rotation() geom.Quat { return geom.AxisAngle(r.Vec(-1, 1), float64(r.Between(0, 7))) }

// Transform returns a pose within 20 m of the origin.
func (r Random) Transform() scene.Transform {
	return scene.Transform{Position: r.Vec(-20, 20), Rotation: r.Rotation(), Scale: r.Vec(0.5, 2)}
}

// Visual returns any primitive, a few meters across at most.
func (r Random) Visual() scene.Visual {
	return scene.Visual{
		Primitive: scene.Primitive(r.IntN(4)), Size: r.Vec(0.1, 4), SemanticClass: int32(r.Uint32()),
		Color: scene.Color{R: r.Float32(), G: r.Float32(), B: r.Float32(), A: r.Float32()},
	}
}

// Batch returns count commands of every kind, which it also applies to state.
func (r Random) Batch(state *scene.State, count int) scene.Batch {
	var batch scene.Batch
	for range count {
		start, transform, visual := len(batch), r.Transform(), r.Visual()
		id := scene.ID(1 + r.IntN(30))
		switch kind := r.IntN(5); {
		case state.Object(id) == nil:
			batch.Create(&scene.Object{ID: id, Transform: transform, Visual: visual})
		case kind == 0:
			batch.Destroy(id)
		case kind == 1:
			batch.SetTransform(id, &transform)
		case kind == 2:
			batch.SetVisual(id, &visual)
		case kind == 3:
			batch.SetLabel(id, scene.Label{Name: `"é` + id.String(), Tags: []string{"a", "tag\n"}[:r.IntN(3)]})
		default:
			batch.SetCamera(&scene.Camera{
				Transform: transform, VerticalFovDeg: r.Between(10, 100), Near: 0.5, Far: 99,
			})
		}
		Check(state.Apply(batch[start:]))
	}
	return batch
}
