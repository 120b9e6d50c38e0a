package renderloop

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/internal/capture"
	"github.com/sequa-engine/sequa/render/viewer"
)

type lockstepLoop struct {
	*renderer
	sink    capture.Sink // nil without an output, and once it is finished
	caption viewer.Caption
}

func wrapCaptureError(err error) error {
	if err == nil {
		return nil
	}
	return protocol.WithCode(protocol.CodeCaptureFailed, err)
}

func (r *renderer) runLockstep(ctx context.Context) (err error) {
	if !r.client.HasFeature(protocol.FeatureLockstep) {
		return errors.New("this Core does not offer lockstep; use `sequa-core capture`")
	}
	l := &lockstepLoop{renderer: r}
	if r.Output != "" {
		if err := l.openOutput(); err != nil {
			return wrapCaptureError(err)
		}
	}
	r.sendReady()
	for err == nil {
		select {
		case <-ctx.Done():
			err = fmt.Errorf("the renderer was told to stop at tick %d, before the capture's end", r.tick)
		case <-r.leaseEnd:
			err = ErrLeaseExpired
		case <-r.reportDue:
			r.sendReport()
		case update := <-r.client.Updates():
			err = r.handleUpdate(update, l.handleMessage)
		}
	}
	closeErr := l.closeOutput()
	if closeErr != nil && errors.Is(err, errStop) {
		return closeErr
	}
	return err
}

func (r *renderer) requireBuffer(buffer adapter.Buffer) error {
	if !r.capabilities.Buffers.Has(buffer) {
		return fmt.Errorf("%s has no %v buffer, only: %s",
			r.capabilities.EngineName, buffer, strings.Join(r.capabilities.Buffers.Names(), ", "))
	}
	return nil
}

func (l *lockstepLoop) handleMessage(message protocol.Message) error {
	switch message.Type {
	case protocol.TypeDraw:
		var request protocol.Draw
		if err := message.Decode(&request); err != nil {
			return err
		}
		return l.drawFrame(request)
	case protocol.TypeFinish:
		if err := l.closeOutput(); err != nil {
			return err
		}
		l.client.Send(protocol.TypeFinished, nil)
	}
	return nil
}

func (l *lockstepLoop) drawFrame(request protocol.Draw) error {
	startTime := time.Now()
	l.tick = uint64(request.Tick)
	var requestedBuffers []adapter.Buffer
	for _, name := range request.Buffers {
		buffer, err := adapter.ParseBuffer(name)
		if err == nil {
			err = l.requireBuffer(buffer)
		}
		if err != nil {
			return wrapCaptureError(err)
		}
		requestedBuffers = append(requestedBuffers, buffer)
	}
	frame := adapter.Frame{
		Tick: l.tick, Buffers: adapter.SetOf(requestedBuffers...), Skip: request.Skip, Golden: request.Golden,
	}
	isWritten := l.sink != nil && !request.Skip
	if isWritten {
		frame.Buffers |= adapter.SetOf(l.Buffer)
	}
	if err := l.adapter.Render(frame); err != nil {
		return err
	}
	if isWritten {
		if err := l.writeFrame(request); err != nil {
			return err
		}
	}
	for _, buffer := range requestedBuffers {
		image, err := l.adapter.Read(buffer)
		if err != nil {
			return err
		}
		l.client.SendPixels(&protocol.Pixels{
			Buffer: int(buffer), Tick: l.tick, Width: image.Width, Height: image.Height, Data: image.Data,
		})
	}
	l.stats.addFrame(time.Since(startTime))
	l.client.Send(protocol.TypeDrawn, protocol.Drawn{Tick: request.Tick})
	return nil
}

func (l *lockstepLoop) writeFrame(request protocol.Draw) error {
	image, err := l.adapter.Read(l.Buffer)
	if err != nil {
		return err
	}
	if request.Input != nil && l.Buffer == adapter.Color {
		image = l.caption.DrawOver(image, request)
	}
	return wrapCaptureError(l.sink.Write(image, uint64(request.Tick)))
}

func (l *lockstepLoop) openOutput() error {
	if err := l.requireBuffer(l.Buffer); err != nil {
		return err
	}
	target, err := output.Parse(l.Output)
	if err != nil {
		return err
	}
	l.sink, err = capture.Open(target)
	return err
}

// closeOutput keeps sending reports, since finishing a long video takes a while.
func (l *lockstepLoop) closeOutput() error {
	sink := l.sink
	if sink == nil {
		return nil
	}
	l.sink = nil
	closed := make(chan error)
	go func() { closed <- sink.Close() }()
	for {
		select {
		case err := <-closed:
			return wrapCaptureError(err)
		case <-l.reportDue:
			l.sendReport()
		}
	}
}
