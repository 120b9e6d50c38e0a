package extension

import (
	"os"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/godot_ext/internal/ipc"
)

// signalNames holds the signal for each op of a sceneEvent that has one.
var signalNames = map[scene.Op]string{
	scene.OpCreate: "object_created", scene.OpDestroy: "object_destroyed", scene.OpLabel: "tags_changed",
	scene.OpVariable: "variable_changed",
}

// view is a SequaView.
type view struct {
	self gd.Value
	connectionSettings
	skinsResource                                                gd.Value
	followsCamera, isUnlit, castsShadows, showsOverlay, showsHUD bool
	lodTolerance                                                 float32

	relay         *relay
	relaySettings *connectionSettings // those that the relay was started with; nil outside the tree
	isConnected   bool
	status        string
	devices       *deviceListener

	replica        *sceneReplica
	currentEvent   sceneEvent // the one being emitted, so that a handler can still look up a destroyed object
	tick           uint64
	assets         *assetCache
	renderer       *sceneRenderer
	skins          *skinRegistry     // nil when skinsResource must be read again
	lastParameters *renderParameters // nil when the scene has changed since the last update
	camera         cameraNode

	hud                      hudLayer
	overlayLayer, badgeLayer imageLayer
}

func newView(self gd.Value) gd.Instance {
	v := &view{
		self: self, autoConnect: true, followsCamera: true, castsShadows: true, showsOverlay: true, showsHUD: true,
		lodTolerance: fineLODTolerance, replica: newSceneReplica(), assets: newAssetCache(), status: "not connected",
	}
	v.hud.index, v.overlayLayer.index, v.badgeLayer.index = hudLayerIndex, overlayLayerIndex, overlayLayerIndex
	return v
}

func (v *view) Notify(notification int) {
	switch notification {
	case notificationEnterTree:
		// In the adapter's Godot, the host updates the view.
		v.self.Do("set_process_internal", os.Getenv(ipc.SetupVariable) == "")
	case notificationExitTree:
		v.disconnect("the view left the tree")
		v.relaySettings = nil
	case notificationInternalProcess:
		if v.relaySettings == nil || *v.relaySettings != v.connectionSettings {
			v.disconnect("the view's settings changed")
			v.connect()
		}
		v.receiveUpdate()
		v.updateForViewport()
		v.emitSignals()
	}
}

func (v *view) Free() {
	v.skinsResource.Release()
	v.invalidateSkins()
	if v.renderer != nil {
		v.renderer.free()
	}
	v.assets.clear()
}

// getViewport returns the viewport through which the user sees the view.
func (v *view) getViewport() gd.Value {
	if isInEditor() {
		return gd.Singleton("EditorInterface").Call("get_editor_viewport_3d")
	}
	return v.self.Call("get_viewport")
}

func (v *view) updateOverlays(request ipc.Request, overlay, badges []byte) {
	if !v.showsOverlay {
		v.overlayLayer.free()
		v.badgeLayer.free()
		return
	}
	if request.HasNewOverlay {
		v.overlayLayer.showImages(v.getViewport(), ipc.DecodeBadges(overlay))
	}
	if request.HasNewBadges {
		v.badgeLayer.showImages(v.getViewport(), ipc.DecodeBadges(badges))
	}
}

func (v *view) applyBatch(batch scene.Batch) error {
	if len(batch) == 0 {
		return nil
	}
	v.lastParameters = nil
	handledCount := len(v.replica.events)
	err := v.replica.applyBatch(batch)
	if v.skins != nil {
		v.skins.handleEvents(v.replica.events[handledCount:], v.replica.State)
	}
	return err
}

// clearScene frees all that came from a connection, and emits no signal for it.
func (v *view) clearScene() {
	v.replica = newSceneReplica()
	v.invalidateSkins()
	v.assets.clear()
	v.hud.free()
	v.overlayLayer.free()
	v.badgeLayer.free()
	hideAndFree(&v.camera.node)
}

// emitSignals runs after the scene is updated, so that a handler sees the result of the whole batch.
func (v *view) emitSignals() {
	events := v.replica.events
	if len(events) == 0 {
		return
	}
	v.replica.events = nil
	hasHandlers := map[scene.Op]bool{}
	for op, signal := range signalNames {
		hasHandlers[op] = v.self.Call("has_connections", signal).Bool()
	}
	defer func() { v.currentEvent = sceneEvent{} }()
	for _, event := range events {
		v.currentEvent = event
		switch signal := signalNames[event.op]; {
		case !hasHandlers[event.op]:
		case event.op == scene.OpVariable:
			v.self.Do("emit_signal", signal, event.label.Name, event.value.Any())
		case event.op == scene.OpLabel:
			v.self.Do("emit_signal", signal, uint64(event.id), event.label.Name, event.label.Tags)
		default:
			v.self.Do("emit_signal", signal, uint64(event.id), event.label.Name)
		}
	}
}

func (v *view) updateForViewport() {
	if !v.isConnected || !v.self.Call("is_inside_tree").Bool() { // a signal's handler may have removed it
		return
	}
	if v.followsCamera && !isInEditor() {
		v.camera.followCamera(v.self, v.replica.Camera())
	} else {
		hideAndFree(&v.camera.node)
	}
	camera, found := getViewportCamera(v.getViewport(), v.self)
	if !found {
		camera = v.replica.Camera()
	}
	v.updateRendering(v.getViewport(), camera, false)
}

// updateRendering updates what Godot draws, and reports whether that changed.
// With isExclusive, Godot draws nothing but the scene's objects, and only through this camera.
func (v *view) updateRendering(viewport gd.Value, camera scene.Camera, isExclusive bool) (hasChanged bool) {
	parameters := renderParameters{
		camera: camera, isExclusive: isExclusive, isUnlit: v.isUnlit, showsHUD: v.showsHUD,
		lodTolerance: v.lodTolerance,
		instanceSettings: instanceSettings{
			scenario:  v.self.Call("get_world_3d").Get("scenario").RID(),
			transform: v.self.Call("get_global_transform").Transform(),
			isVisible: v.self.Call("is_visible_in_tree").Bool(), castsShadows: v.castsShadows && !v.isUnlit,
		},
	}
	parameters.width, parameters.height = getPixelSize(viewport)
	if v.lastParameters != nil && *v.lastParameters == parameters {
		return false
	}
	if v.renderer == nil {
		v.renderer = newSceneRenderer(v.assets)
	}
	if v.skins == nil {
		v.skins = newSkinRegistry(v.self, v.skinsResource)
	}
	v.lastParameters = &parameters
	v.renderer.updateScene(v.replica.State, v.skins, &parameters)
	v.hud.updateHUD(viewport, v.replica.State, &parameters)
	return true
}

func (v *view) setSkins(resource gd.Value) {
	const connectReferenceCounted = 8
	if !resource.IsNil() && resource.Call("get_script").Is("Script") && resource.Get("skins").IsNil() {
		gd.PrintError("skins takes a SequaSkins, which lists each SequaSkin, and not " + resource.String())
		return
	}
	if !v.skinsResource.IsNil() {
		v.skinsResource.Do("disconnect", "changed", v.self.Method("_on_skins_changed"))
	}
	retained := resource.Retain()
	v.skinsResource.Release()
	v.skinsResource = retained
	if !retained.IsNil() {
		retained.Do("connect", "changed", v.self.Method("_on_skins_changed"), connectReferenceCounted)
	}
	v.invalidateSkins()
}

func (v *view) invalidateSkins() {
	if v.skins != nil {
		v.renderer.clear()
		v.skins.free()
	}
	v.skins, v.lastParameters = nil, nil
}
