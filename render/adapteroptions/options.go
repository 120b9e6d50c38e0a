// Package adapteroptions decodes the options that all built-in adapters share.
package adapteroptions

import (
	"cmp"
	"fmt"
	"time"

	"github.com/sequa-engine/sequa/internal/jsonfile"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
	"github.com/sequa-engine/sequa/render/internal/capture"
)

// Controls is inputmap.Options under the field name that Options embeds it by.
type Controls = inputmap.Options

// Options is for an adapter to embed in its own options.
type Options struct {
	Video      string `json:"video"`
	Screenshot string `json:"screenshot"`
	Controls
	Background *[3]float32 `json:"background"`
	Unlit      bool        `json:"unlit"`
}

// BackgroundColor returns Background or the default, in linear light.
func (o *Options) BackgroundColor() [3]float32 {
	if o.Background == nil {
		return [3]float32{0.36, 0.55, 0.8}
	}
	return *o.Background
}

// New decodes optionsJSON into target, which embeds shared, validates shared, and calls validateOwn for the rest.
// It returns inner, wrapped so that it writes the video and the screenshot if those are set.
func New(
	inner adapter.Adapter, optionsJSON string, target any, shared *Options, validateOwn func() error,
) (adapter.Adapter, error) {
	if err := jsonfile.Value("adapter options", []byte(cmp.Or(optionsJSON, "{}"))).Decode(target); err != nil {
		return nil, err
	}
	wrapped, err := shared.wrapAdapter(inner)
	if err == nil {
		err = validateOwn()
	}
	if err != nil {
		return nil, fmt.Errorf("adapter options: %w", err)
	}
	return wrapped, nil
}

func (o *Options) wrapAdapter(inner adapter.Adapter) (adapter.Adapter, error) {
	if rgb := o.BackgroundColor(); min(rgb[0], rgb[1], rgb[2]) < 0 || max(rgb[0], rgb[1], rgb[2]) > 1 {
		return nil, fmt.Errorf("background: each number must be from 0 to 1, not %v", rgb)
	}
	if _, err := inputmap.New(o.Controls); err != nil {
		return nil, err
	}
	return capture.WrapAdapter(inner, capture.Options{Video: o.Video, Screenshot: o.Screenshot}, time.Now)
}
