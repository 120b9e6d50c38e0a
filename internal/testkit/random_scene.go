package testkit

import (
	"fmt"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
)

// GenerateFullBatch is Batch with meshes, hidden objects, variables, HUD elements and orthographic cameras too.
func (r Random) GenerateFullBatch(state *scene.State, count int) scene.Batch {
	var batch scene.Batch
	for range count {
		if r.IntN(2) == 0 {
			batch = append(batch, r.Batch(state, 1)...)
			continue
		}
		start := len(batch)
		r.appendAssetFeatureCommand(&batch, state)
		Check(state.Apply(batch[start:]))
	}
	return batch
}

func (r Random) appendAssetFeatureCommand(batch *scene.Batch, state *scene.State) {
	id, name, visual := scene.ID(1+r.IntN(30)), fmt.Sprint("name-", r.IntN(4)), r.Visual()
	if r.IntN(3) > 0 {
		visual = scene.MeshVisual(asset.Hash{byte(1 + r.IntN(3))}, geom.Around(r.Vec(-2, 2), r.Vec(0.1, 2)))
	}
	visual.Hidden = r.IntN(3) == 0
	switch kind := r.IntN(8); {
	case kind == 0:
		values := []scene.Value{{}, scene.Number(r.NormFloat64()), scene.String(`"é`), scene.Bool(true)}
		batch.SetVariable(name, values[r.IntN(len(values))])
	case kind == 1:
		bar := scene.BarAt(scene.Anchor(r.IntN(9)), r.Float32(), 1)
		bar.Object, bar.Offset, bar.Layer = id, [2]float32{r.Float32(), -3}, -2
		batch.SetHUD(name, []scene.HUDElement{{}, scene.TextAt(scene.Top, "é {name-1}"), bar}[r.IntN(3)])
	case kind == 2:
		camera := scene.DefaultCamera()
		camera.OrthographicHeight = r.Between(1, 20)
		batch.SetCamera(&camera)
	case state.Object(id) == nil:
		batch.Create(&scene.Object{ID: id, Transform: r.Transform(), Visual: visual})
	default:
		batch.SetVisual(id, &visual)
	}
}
