package adapter

import (
	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
)

// AsAssetLoader returns inner if it loads assets, and otherwise a wrapper that converts the scene to primitives.
func AsAssetLoader(inner Adapter) AssetLoader {
	if loader, ok := inner.(AssetLoader); ok {
		return loader
	}
	return &primitiveAdapter{Adapter: inner, state: scene.NewState()}
}

type primitiveAdapter struct {
	Adapter
	state     *scene.State
	view      scene.PrimitiveView
	converted scene.Batch
}

func (*primitiveAdapter) LoadAsset(asset.Asset) error { return nil }

func (p *primitiveAdapter) Apply(batch scene.Batch) error { return p.applyConverted(batch) }

// applyConverted passes batches to the inner adapter as one.
func (p *primitiveAdapter) applyConverted(batches ...scene.Batch) error {
	p.converted = p.converted[:0]
	for _, batch := range batches {
		if err := p.state.Apply(batch); err != nil {
			return err
		}
		p.view.Convert(&p.converted, batch, p.state)
	}
	return p.Adapter.Apply(p.converted)
}

// ReplaceScene gives an adapter a new scene, such as after a seek. An adapter that loads assets gets the difference.
// Any other may draw in creation order, so its objects are destroyed and created again by fullCommands.
func ReplaceScene(target AssetLoader, difference, fullCommands scene.Batch) error {
	wrapper, isWrapper := target.(*primitiveAdapter)
	if !isWrapper {
		return target.Apply(difference)
	}
	var removals scene.Batch
	wrapper.state.AppendClear(&removals)
	return wrapper.applyConverted(removals, fullCommands)
}
