package extension

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/ipc"
	"github.com/sequa-engine/sequa/internal/discovery"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/client"
	"github.com/sequa-engine/sequa/render/renderloop"
	"github.com/sequa-engine/sequa/render/viewer"
)

const reconnectInterval = 500 * time.Millisecond

// frameUpdate is one frame's changes for Godot's main thread, or with err the end of a connection.
type frameUpdate struct {
	ipc.Request
	assets          []decodedAsset
	batch           scene.Batch
	overlay, badges []byte
	err             error
}

// relay is the adapter that lets the shared render loop run beside Godot's main thread,
// which takes an update when it has a frame to draw, and never waits.
type relay struct {
	ctx          context.Context
	cancel       context.CancelFunc
	updates      chan frameUpdate
	inputs       chan windowInput // one answers each update that has no error
	capabilities adapter.Capabilities
	clientKind   string

	pending        frameUpdate
	overlayTracker ipc.OverlayTracker
	events         adapter.EventHandler // nil unless the view plays
	pointer        adapter.Pointer
}

// startRelay connects to a Core, and reconnects until it is canceled.
func startRelay(coreAddress, clientKind string, config renderloop.Config) *relay {
	r := &relay{
		updates: make(chan frameUpdate, 1), inputs: make(chan windowInput, 1), clientKind: clientKind,
		capabilities: adapter.Capabilities{
			EngineName: "godot", EngineVersion: getGodotVersion(), Windowed: true, Headless: true,
			PlayerInput: true, // a viewer is polled too, for its pointer
		},
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	config.Factory = func(string) (adapter.Adapter, error) { return r, nil }
	go func() {
		for r.ctx.Err() == nil {
			err := r.runConnection(coreAddress, config)
			select {
			case r.updates <- frameUpdate{err: err}:
				time.Sleep(reconnectInterval)
			case <-r.ctx.Done():
			}
		}
	}()
	return r
}

// runConnection returns the reason why the connection ended.
func (r *relay) runConnection(coreAddress string, config renderloop.Config) error {
	url, err := discovery.Find(coreAddress)
	if err != nil {
		return err
	}
	hello := protocol.Hello{
		Client: r.clientKind, Name: viewer.GetParticipantName(),
		Features: []string{protocol.FeaturePresence},
	}
	if r.clientKind == protocol.ClientRender {
		hello.Features = append(hello.Features, protocol.FeatureTransport)
	}
	connection, err := client.Dial(r.ctx, url, hello)
	if err != nil {
		return err
	}
	defer connection.Close()
	r.pending, r.overlayTracker = frameUpdate{}, ipc.OverlayTracker{}
	_, err = renderloop.Run(r.ctx, connection, config)
	if err == nil || errors.Is(err, renderloop.ErrLeaseExpired) {
		return fmt.Errorf("the Core at %s has disconnected", extractAddress(url))
	}
	return err
}

func (r *relay) Capabilities() adapter.Capabilities { return r.capabilities }
func (r *relay) Poll() adapter.Input                { return adapter.Input{Pointer: r.pointer} }
func (r *relay) Close() error                       { return nil }

func (r *relay) Start(config adapter.Config) error {
	r.events = config.Events
	if r.events != nil {
		r.events.HandleEvent(adapter.Event{Kind: adapter.FocusEvent})
	}
	return nil
}

func (r *relay) LoadAsset(loaded asset.Asset) error {
	decoded, err := decodeAsset(loaded)
	r.pending.assets = append(r.pending.assets, decoded)
	return err
}

func (r *relay) Apply(batch scene.Batch) error {
	r.pending.batch = append(r.pending.batch, batch...)
	return nil
}

func (r *relay) Render(frame adapter.Frame) error {
	update := r.pending
	update.Request, update.overlay, update.badges = r.overlayTracker.BuildRequest(frame)
	r.pending = frameUpdate{}
	select {
	case r.updates <- update:
	case <-r.ctx.Done():
	}
	select {
	case polled := <-r.inputs: // the main thread has finished with the batch
		r.pending.batch, r.pointer = update.batch[:0], polled.pointer
		for _, event := range polled.events {
			r.events.HandleEvent(event)
		}
	case <-r.ctx.Done():
	}
	return nil
}

func (r *relay) Read(buffer adapter.Buffer) (adapter.Image, error) {
	return adapter.Image{}, fmt.Errorf("a SequaView has no %v buffer", buffer)
}
