package debuggl

import (
	"fmt"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/render/adapter"
)

// renderRequest is all that determines an image.
type renderRequest struct {
	state         *scene.State
	assets        *asset.Library
	buffer        adapter.Buffer
	width, height int
}

// canvas has a render target for each buffer, in one GL context.
type canvas struct {
	painter      *painter
	antialias    bool
	targets      [adapter.Instance + 1]renderTarget
	supersampled renderTarget // the color buffer at twice the size
}

func newCanvas(options *options) *canvas {
	return &canvas{
		painter: newPainter(options.BackgroundColor(), !options.Unlit), antialias: options.Antialias && !options.Unlit,
	}
}

func (c *canvas) drawBuffer(request renderRequest) error {
	finalTarget := &c.targets[request.buffer]
	paintTarget, paintRequest := finalTarget, request
	if request.buffer == adapter.Color && c.antialias {
		paintTarget, paintRequest.width, paintRequest.height = &c.supersampled, 2*request.width, 2*request.height
	}
	if err := paintTarget.bind(request.buffer, paintRequest.width, paintRequest.height); err != nil {
		return err
	}
	if err := c.painter.paintScene(paintRequest); err != nil {
		return err
	}
	if paintTarget != finalTarget {
		if err := finalTarget.bind(request.buffer, request.width, request.height); err != nil {
			return err
		}
		paintTarget.blitColor(request.width, 0, request.height)
	}
	if code := gl.GetError(); code != gl.NO_ERROR {
		return fmt.Errorf("drawing the %v buffer failed with GL error %#x", request.buffer, code)
	}
	return nil
}
