package findings

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"log"

	"github.com/sequa-engine/sequa/core/internal/explore"
	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/pngfile"
)

// imageRenderer draws the findings' images, all through one renderer process.
type imageRenderer struct {
	launch   adapters.Launch
	core     *runtime.Core
	renderer *runtime.LockstepRenderer
}

// selectImageTick returns a tick that shows the finding, and does not fail.
func selectImageTick(entry *Entry) uint64 {
	if entry.Kind == explore.KindPanic || entry.Kind == explore.KindTimeout || entry.Kind == explore.KindEvent ||
		entry.Kind == explore.KindViolation {
		return max(*entry.Tick, 1) - 1 // the event's own tick has removed a pickup, or respawned a player
	}
	return *entry.Tick
}

// drawImage returns the PNG file of a finding. config lacks only its recording.
func (r *imageRenderer) drawImage(ctx context.Context, config replay.Config, entry *Entry) (png []byte, err error) {
	config.Recording, err = recording.Parse(*entry.Recording, entry.Contents)
	if err != nil {
		return nil, err
	}
	player, err := replay.New(config)
	if err != nil {
		return nil, err
	}
	if err := r.loadPlayer(ctx, player); err != nil {
		return nil, err
	}
	tick := selectImageTick(entry)
	if err := r.renderer.SkipTo(ctx, tick); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	request := protocol.Draw{Tick: protocol.Hex(tick), Buffers: []string{"color"}}
	err = r.renderer.Draw(request, func(frame runtime.Frame) error {
		if len(frame.Buffers) != 1 {
			return fmt.Errorf("the renderer returned %d buffers, expected the color buffer", len(frame.Buffers))
		}
		pixels := frame.Buffers[0]
		return pngfile.Encode(&file, &image.RGBA{
			Pix: pixels.Data, Stride: 4 * pixels.Width, Rect: image.Rect(0, 0, pixels.Width, pixels.Height),
		})
	})
	err = errors.Join(err, r.renderer.Flush())
	return file.Bytes(), err
}

func (r *imageRenderer) loadPlayer(ctx context.Context, player *replay.Player) (err error) {
	if r.core != nil {
		r.core.Session.Load(player)
		return nil
	}
	r.core, err = runtime.Start(ctx, runtime.AnyPort, session.Config{Replay: player}, log.New(io.Discard, "", 0))
	if err != nil {
		return err
	}
	r.renderer, err = r.core.StartLockstepRenderer(r.launch)
	return err
}

// close stops the renderer. Its failure no longer matters, since every image has been received.
func (r *imageRenderer) close() {
	if r.renderer != nil {
		_ = r.renderer.Finish()
	}
	if r.core != nil {
		_ = r.core.Close()
	}
}
