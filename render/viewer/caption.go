package viewer

import (
	"fmt"
	"image"
	"image/draw"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/render/adapter"
)

// Caption draws the input on captured frames.
type Caption struct {
	panel  Panel
	pixels []byte
}

// DrawOver returns a copy of a color image with the tick and the input at its top left.
// The copy is valid until the next call.
func (c *Caption) DrawOver(frame adapter.Image, request protocol.Draw) adapter.Image {
	c.pixels = append(c.pixels[:0], frame.Data...)
	frame.Data = c.pixels
	tick := uint64(request.Tick)
	lines := []Line{{Text: fmt.Sprintf("tick %d   %s", tick, input.FormatTime(tick))}}
	for _, text := range describeInputs(request.Scheme, append([]input.State{*request.Input}, request.OtherInputs...)) {
		// Padded, so that the panel keeps its size when the set of held buttons changes.
		lines = append(lines, Line{Text: fmt.Sprintf("%-30s", text), Style: StyleNotice})
	}
	panel, _ := c.panel.Draw(lines)
	draw.Draw(frame.RGBA(), panel.RGBA().Rect, panel.RGBA(), image.Point{}, draw.Over)
	return frame
}
