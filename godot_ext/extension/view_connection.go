package extension

import (
	"cmp"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/internal/jsonfile"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/inputmap"
	"github.com/sequa-engine/sequa/render/renderloop"
)

// connectionSettings are the properties of a view whose change starts a new connection.
type connectionSettings struct {
	coreAddress, coreURL, controlsJSON       string // coreURL holds a token, and is never saved
	autoConnect, isPlayChannel, interpolates bool
}

func (v *view) connect() {
	v.relaySettings, v.status = new(v.connectionSettings), "not connected"
	if !v.autoConnect && v.coreURL == "" {
		return
	}
	isPlaying, clientKind := v.isPlayChannel && !isInEditor(), protocol.ClientViewer
	if isPlaying {
		clientKind = protocol.ClientRender
		var options inputmap.Options
		err := jsonfile.Value("controls", []byte(cmp.Or(v.controlsJSON, "{}"))).Decode(&options)
		if err == nil {
			_, err = inputmap.New(options)
		}
		if err != nil {
			v.status = err.Error()
			gd.PrintError(v.status)
			return
		}
		v.devices = startDeviceListener(v.self)
	}
	v.status = "connecting"
	width, height := getPixelSize(v.self.Call("get_viewport"))
	v.relay = startRelay(cmp.Or(v.coreURL, v.coreAddress), clientKind, renderloop.Config{
		AdapterOptions: v.controlsJSON, Interpolate: v.interpolates,
		Config: adapter.Config{Width: width, Height: height, Headless: !isPlaying},
	})
}

// windowInput is what happened in the window since the last frame.
type windowInput struct {
	events  []adapter.Event
	pointer adapter.Pointer
}

func (v *view) pollInput(capturesPointer bool) (polled windowInput) {
	if v.devices != nil {
		v.devices.setPointerCapture(capturesPointer)
		polled.events = v.devices.takeEvents()
	}
	if camera, found := getViewportCamera(v.getViewport(), v.self); found && !capturesPointer {
		polled.pointer = getPointer(v.getViewport())
		polled.pointer.Camera = camera
	}
	return polled
}

func (v *view) disconnect(reason string) {
	if v.relay != nil {
		v.relay.cancel()
	}
	if v.devices != nil {
		v.devices.stop()
	}
	v.relay, v.devices = nil, nil
	v.setDisconnected(reason)
}

func (v *view) setConnected() {
	v.isConnected, v.status = true, "connected"
	v.self.Do("emit_signal", "connected")
}

// setDisconnected clears the scene, since the next connection sends its own.
func (v *view) setDisconnected(reason string) {
	v.clearScene()
	wasConnected := v.isConnected
	v.isConnected, v.status = false, reason
	if wasConnected {
		v.self.Do("emit_signal", "disconnected", reason)
	}
}

// receiveUpdate applies the relay's next update, if there is one. It never waits.
func (v *view) receiveUpdate() {
	if v.relay == nil || len(v.relay.updates) == 0 {
		return
	}
	update := <-v.relay.updates
	if update.err != nil {
		if v.devices != nil {
			v.devices.resetEvents()
		}
		v.setDisconnected(update.err.Error())
		return
	}
	for _, decoded := range update.assets {
		v.assets.addAsset(decoded)
	}
	v.updateOverlays(update.Request, update.overlay, update.badges)
	if err := v.applyBatch(update.batch); err != nil {
		gd.PrintError(err.Error()) // the client has validated the batch, so this is a bug
	}
	v.tick = update.Tick
	v.relay.inputs <- v.pollInput(update.CapturesPointer)
	if !v.isConnected && len(update.batch) > 0 {
		v.setConnected()
	}
}
