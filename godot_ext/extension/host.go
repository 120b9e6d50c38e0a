package extension

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/godot_ext/internal/ipc"
)

// idleRedrawInterval is how often an unchanged window is presented again, in case it was covered.
const idleRedrawInterval = 2 * time.Second

// host serves the godot adapter. Between two iterations of Godot's main loop it waits for a request,
// so each frame is one iteration. The SceneTree, host.gd, sets up the viewport and the scene.
type host struct {
	self, tree gd.Value
	setup      ipc.Setup
	connection *os.File
	view       *view

	request                  ipc.Request
	payload, overlay, badges []byte
	reply                    ipc.Reply
	hasSentVersion           bool

	isIterationOpen bool // an iteration has begun, and has not been drawn
	isCatchingUp    bool // the current iteration covers the ticks before the request's
	isQuitting      bool
	tick            uint64
	presentedAt     time.Time
	title           string
}

func newHostClass() *gd.Class {
	return &gd.Class{
		Name: "SequaHost", Parent: "Node", New: func(self gd.Value) gd.Instance { return &host{self: self} },
		Brief: "Serves SEQUA's godot adapter.", Doc: "The adapter adds this itself. Use a [SequaView].",
		Methods: []gd.Method{
			newAction("_serve", "", func(h *host, arguments []gd.Value) { h.start(arguments[0].String()) },
				newField("failure", gd.String)),
			newAction("_on_drawn", "", func(h *host, _ []gd.Value) { h.endIteration() }),
		},
	}
}

func (h *host) Notify(notification int) {
	switch notification {
	case notificationCloseRequest:
		h.reply.Closed = true
	case notificationInternalProcess:
		if h.isIterationOpen { // a minimized window is not drawn
			h.endIteration()
		}
		h.isIterationOpen = true
	}
}

func (h *host) Free() { h.tree.Release() }

// start takes the reason why the scene could not be loaded, or an empty string.
func (h *host) start(loadFailure string) {
	h.connection, h.tree = os.NewFile(ipc.FileDescriptor, "adapter"), h.self.Call("get_tree").Retain()
	err := json.Unmarshal([]byte(os.Getenv(ipc.SetupVariable)), &h.setup)
	switch {
	case err != nil || h.setup.Version != ipc.Version:
		err = fmt.Errorf("the project's SEQUA addon is of another version (%d) than this program (%d); "+
			"copy addons/sequa into it again", ipc.Version, h.setup.Version)
	case loadFailure != "":
		err = errors.New(loadFailure)
	}
	if err != nil {
		h.reportFailure(err)
		return
	}
	h.attachView()
	gd.Singleton("RenderingServer").Do("connect", "frame_post_draw", h.self.Method("_on_drawn"))
	h.self.Do("set_process_internal", true)
}

func (h *host) attachView() {
	v := gd.InstanceOf(h.tree.Get("view")).(*view)
	h.view, v.isUnlit = v, v.isUnlit || h.setup.Unlit
	if h.setup.Quality == ipc.LowQuality {
		v.castsShadows, v.lodTolerance = false, coarseLODTolerance
	}
	v.camera.followCamera(v.self, v.replica.Camera())
	h.tree.Do("look_through", v.camera.node)
	v.setConnected()
	if !h.setup.Headless {
		v.devices = startDeviceListener(v.self)
	}
}

func (h *host) reportFailure(err error) {
	_ = ipc.Send(h.connection, ipc.Reply{Failed: true}, []byte(err.Error())) // the adapter may have exited
	h.isQuitting = true
	h.tree.Do("quit")
}

func (h *host) endIteration() {
	defer func() {
		if value := recover(); value != nil {
			h.reportFailure(fmt.Errorf("the extension failed: %v", value))
		}
	}()
	h.isIterationOpen = false
	if h.isQuitting {
		return
	}
	if err := h.prepareIteration(); err != nil {
		h.reportFailure(err)
	}
}

func (h *host) prepareIteration() error {
	if !h.isCatchingUp {
		if err := h.serveUntilNextFrame(); err != nil {
			return err
		}
	}
	// A capture sends every tick. In live play, ticks that were never sent pass in one iteration.
	h.isCatchingUp = h.setup.HasProject && h.setup.Headless && h.request.Tick > h.tick+1
	if h.isCatchingUp {
		h.advanceTime(h.request.Tick-1, false)
		return nil
	}
	return h.prepareFrame()
}

// serveUntilNextFrame replies for the frame just drawn, and serves requests until one asks for another frame.
func (h *host) serveUntilNextFrame() error {
	if fault := h.tree.Call("fault").String(); fault != "" {
		return fmt.Errorf("the project failed: %s", fault)
	}
	result, err := h.buildFrameResult()
	if err == nil {
		err = ipc.Send(h.connection, h.reply, result)
	}
	for err == nil {
		h.overlay, h.badges = nil, nil // the layers identify an image by its memory
		err = ipc.Receive(h.connection, &h.request, &h.payload, &h.overlay, &h.badges)
		if err != nil || h.request.Kind == ipc.DrawFrame {
			break
		}
		gd.Scope(func() { err = h.serveRequest() })
	}
	return err
}

// buildFrameResult returns Godot's version in the first reply, and afterwards the window's events, if there are any.
func (h *host) buildFrameResult() ([]byte, error) {
	if !h.hasSentVersion {
		h.hasSentVersion = true
		device := gd.Singleton("RenderingServer").Call("get_video_adapter_name")
		return fmt.Appendf(nil, "%s on %v", getGodotVersion(), device), nil
	}
	if h.setup.Headless {
		return nil, nil
	}
	polled := h.view.pollInput(h.request.CapturesPointer)
	h.reply.Pointer = polled.pointer
	h.reply.Pointer.Camera = scene.Camera{} // it is the renderer's own, which may have moved since
	if len(polled.events) == 0 {
		return nil, nil
	}
	return json.Marshal(polled.events)
}

func (h *host) serveRequest() error {
	switch h.request.Kind {
	case ipc.LoadAsset:
		if err := h.loadAsset(); err != nil {
			return err
		}
		return ipc.Send(h.connection, ipc.Reply{}, nil)
	case ipc.DescribeNodes:
		return ipc.Send(h.connection, ipc.Reply{}, []byte(h.tree.Get("golden_frames").Call("describe_nodes").String()))
	}
	image := h.tree.Get("picture").Call("get_texture").Call("get_image")
	image.Do("convert", imageFormatRGBA8)
	reply := ipc.Reply{Width: int32(image.Call("get_width").Int()), Height: int32(image.Call("get_height").Int())}
	return ipc.Send(h.connection, reply, image.Pixels())
}

func (h *host) loadAsset() error {
	loaded, err := asset.Decode(h.payload)
	h.payload = nil // it may be far larger than any batch
	if err != nil {
		return err
	}
	decoded, err := decodeAsset(loaded)
	if err == nil {
		h.view.assets.addAsset(decoded)
	}
	return err
}

// advanceTime makes the next iteration show tick.
func (h *host) advanceTime(tick uint64, shouldDraw bool) {
	h.tree.Do("begin_turn", tick, int(tick)-int(h.tick), shouldDraw)
	h.tick = tick
}

func (h *host) prepareFrame() error {
	startedAt, v, request := time.Now(), h.view, h.request
	if err := v.applyBatch(h.payload); err != nil {
		return err
	}
	v.tick = request.Tick
	if title := string(bytes.TrimRight(request.Title[:], "\x00")); title != "" && title != h.title {
		h.title = title
		h.tree.Get("root").Do("set_title", title)
	}
	camera := v.replica.Camera()
	shouldDraw := v.updateRendering(h.tree.Get("picture"), camera, !h.setup.HasProject)
	if !h.setup.HasProject { // a project's own nodes may be nearer than any object
		camera.Near = v.renderer.computeNearPlane()
	}
	v.camera.followCamera(v.self, camera)
	v.emitSignals()
	h.reply.ApplyNs = time.Since(startedAt).Nanoseconds()
	v.updateOverlays(request, h.overlay, h.badges)
	if h.setup.HasProject {
		shouldDraw = !request.Skip || h.tree.Call("must_draw_every_tick").Bool()
		h.tree.Get("golden_frames").Set("is_enabled", request.Golden)
	}
	h.advanceTime(request.Tick, shouldDraw)
	if request.HasNewOverlay || request.HasNewBadges || startedAt.Sub(h.presentedAt) > idleRedrawInterval {
		h.presentedAt = startedAt
		h.tree.Do("show_again")
	}
	return nil
}
