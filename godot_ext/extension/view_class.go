package extension

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
)

// The values of the property channel.
const (
	channelWatch = iota
	channelPlay
)

func newProperty(name string, kind gd.Type, doc string, get func(*view) any, set func(*view, gd.Value)) gd.Property {
	return gd.Property{
		Field: newField(name, kind), Doc: doc,
		Get: func(self gd.Instance) any { return get(self.(*view)) },
		Set: func(self gd.Instance, value gd.Value) { set(self.(*view), value) },
	}
}

func newBoolProperty(name, doc string, getField func(*view) *bool) gd.Property {
	return newProperty(name, gd.Bool, doc, func(v *view) any { return *getField(v) },
		func(v *view, value gd.Value) { *getField(v) = value.Bool() })
}

// extractAddress returns the host and port of a Core's URL, without its token.
func extractAddress(coreURL string) string {
	if parsed, err := url.Parse(coreURL); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	address, _, _ := strings.Cut(coreURL, "?")
	return strings.TrimSuffix(address, "/")
}

func (v *view) setCore(value gd.Value) {
	text := strings.TrimSpace(value.String())
	v.coreAddress, v.coreURL = extractAddress(text), ""
	if strings.Contains(text, "://") {
		v.coreURL = text
	}
}

func (v *view) getChannel() any {
	if v.isPlayChannel {
		return channelPlay
	}
	return channelWatch
}

func listViewProperties() []gd.Property {
	const hintEnum, hintResourceType, hintMultilineText = 2, 17, 18
	channel := newProperty("channel", gd.Int, "With [constant CHANNEL_PLAY], in a running game, the view is the "+
		"Core's render channel and sends it the keyboard and gamepads. The editor always watches.",
		(*view).getChannel, func(v *view, value gd.Value) { v.isPlayChannel = value.Int() == channelPlay })
	channel.Hint, channel.HintString = hintEnum, "Watch,Play"
	skins := newProperty("skins", gd.Object, "A [SequaSkins], which gives each class of objects your own art.",
		func(v *view) any { return v.skinsResource }, (*view).setSkins)
	skins.Class, skins.Hint, skins.HintString = "Resource", hintResourceType, "SequaSkins"
	controls := newProperty("controls", gd.String,
		`JSON that changes the controls when playing, such as [code]{"bindings": {"jump": ["Enter"]}}[/code].`,
		func(v *view) any { return v.controlsJSON }, func(v *view, value gd.Value) { v.controlsJSON = value.String() })
	controls.Hint = hintMultilineText
	return []gd.Property{
		newProperty("core", gd.String, "The address or port of one of your running Cores, or empty for the only one. "+
			"A whole URL works too, but only its address is kept, so that no token is saved.",
			func(v *view) any { return v.coreAddress }, (*view).setCore),
		newBoolProperty("auto_connect",
			"Connects to [member core] as soon as it can, and again whenever the connection is lost.",
			func(v *view) *bool { return &v.autoConnect }),
		channel, skins,
		newBoolProperty("follow_camera", "In a running game, looks through the Core's camera.",
			func(v *view) *bool { return &v.followsCamera }),
		newBoolProperty("interpolate", "Draws objects between ticks, a little late.",
			func(v *view) *bool { return &v.interpolates }),
		newBoolProperty("cast_shadows", "Whether objects cast shadows, other than those with a scene for a skin.",
			func(v *view) *bool { return &v.castsShadows }),
		newBoolProperty("unlit", "Draws primitives and meshes without lighting.",
			func(v *view) *bool { return &v.isUnlit }),
		newBoolProperty("show_hud", "Shows the game's HUD. Turn it off to build your own from the variables.",
			func(v *view) *bool { return &v.showsHUD }),
		newBoolProperty("show_overlay", "Shows other people's cursors and, when playing, SEQUA's notices and overlay.",
			func(v *view) *bool { return &v.showsOverlay }),
		controls,
	}
}

func (v *view) describeObject(arguments []gd.Value) any {
	id := scene.ID(arguments[0].Int())
	object, label := v.replica.Object(id), v.replica.Label(id)
	if v.currentEvent.op == scene.OpDestroy && v.currentEvent.id == id {
		object, label = &v.currentEvent.object, v.currentEvent.label
	}
	if object == nil {
		return map[string]any{}
	}
	var data instanceData
	data.setTransform(&object.Transform, object.Scale, geom.Vec3{})
	return map[string]any{
		"id": uint64(object.ID), "name": label.Name, "tags": label.Tags, "transform": data.toTransform(),
		"primitive": object.Primitive.String(), "size": object.Size, "color": encodeSRGB(object.Color),
		"semantic_class": int(object.SemanticClass), "visible": !object.Hidden,
	}
}

func (v *view) getSkinNode(arguments []gd.Value) any {
	if id := scene.ID(arguments[0].Int()); v.skins != nil && v.skins.instances[id] != nil {
		return v.skins.instances[id].node
	}
	return nil
}

func (v *view) getVariables() map[string]any {
	variables := map[string]any{}
	for name, value := range v.replica.Variables() {
		variables[name] = value.Any()
	}
	return variables
}

func listViewMethods() []gd.Method {
	id, name := newField("id", gd.Int), newField("name", gd.String)
	return []gd.Method{
		newAction("connect_to", "Connects to a Core by its URL, address or port, which is never saved. "+
			"An empty string goes back to [member core].",
			func(v *view, arguments []gd.Value) { v.coreURL = arguments[0].String() }, newField("url", gd.String)),
		newGetter("is_core_connected", "Returns whether the view shows a Core's scene.", gd.Bool,
			func(v *view) bool { return v.isConnected }),
		newGetter("get_status", `Returns "connected", or why not.`, gd.String,
			func(v *view) string { return v.status }),
		newGetter("get_tick", "Returns the last tick that changed the scene.", gd.Int,
			func(v *view) uint64 { return v.tick }),
		newGetter("get_object_count", "Returns the number of objects.", gd.Int,
			func(v *view) int { return len(v.replica.Objects()) }),
		newGetter("get_object_names", "Returns the objects' names, sorted.", gd.Strings,
			func(v *view) []string { return slices.Sorted(maps.Keys(v.replica.idsByName)) }),
		newMethod("find_object",
			"Returns the id of the object with that name, or 0. The ids that a game spawns are negative here.",
			gd.Field{Type: gd.Int},
			func(v *view, arguments []gd.Value) any { return uint64(v.replica.idsByName[arguments[0].String()]) },
			name),
		newMethod("get_object", "Returns an object's id, name, tags, transform, primitive, size, color, visible and "+
			"semantic_class, or an empty dictionary.", gd.Field{Type: gd.Dictionary}, (*view).describeObject, id),
		newMethod("get_skin_node", "Returns the instance of the object's skin scene, or null.",
			gd.Field{Type: gd.Object, Class: "Node3D"}, (*view).getSkinNode, id),
		newGetter("get_camera_transform", "Returns where the Core's camera is, relative to the view.", gd.Transform3D,
			func(v *view) gd.Transform { return getCameraTransform(v.replica.Camera()) }),
		newMethod("get_variable", "Returns one of the game's variables, as a float, a String or a bool, "+
			"or null if it is not set.", gd.Field{IsVariant: true},
			func(v *view, arguments []gd.Value) any { return v.replica.Variable(arguments[0].String()).Any() }, name),
		newGetter("get_variables", "Returns the game's variables by name.", gd.Dictionary, (*view).getVariables),

		newAction("_on_skins_changed", "", func(v *view, _ []gd.Value) { v.invalidateSkins() }),
		newAction("_on_input", "", func(v *view, arguments []gd.Value) { v.devices.handleEvent(arguments[0]) },
			gd.Field{Name: "event", Type: gd.Object, Class: "InputEvent"}),
		newAction("_on_focus", "", func(v *view, _ []gd.Value) { v.devices.updateFocus() }),
		newAction("_on_gamepad", "", func(v *view, arguments []gd.Value) {
			v.devices.setPadConnected(arguments[0].Int(), arguments[1].Bool())
		}, newField("device", gd.Int), newField("connected", gd.Bool)),
	}
}

func newViewClass() *gd.Class {
	id, name := newField("id", gd.Int), newField("name", gd.String)
	return &gd.Class{
		Name: "SequaView", Parent: "Node3D", New: newView, Properties: listViewProperties(), Methods: listViewMethods(),
		Constants: []gd.Constant{
			channelWatch: {Name: "CHANNEL_WATCH", Doc: "Only receives the scene."},
			channelPlay:  {Name: "CHANNEL_PLAY", Doc: "Also sends input."},
		},
		Brief: "Shows a SEQUA Core's scene, live.",
		Doc: "Add it to a 3D scene and start a Core, from the SEQUA dock or with [code]sequa-core run[/code]. " +
			"It finds the Core by itself, in the editor and in a running game. It brings no lights, " +
			"and saves none of the Core's objects into your scene.",
		Signals: []gd.Signal{
			{Name: "connected", Doc: "The Core's scene has arrived."},
			{Name: "disconnected", Arguments: []gd.Field{newField("reason", gd.String)},
				Doc: "The connection has ended, and the scene is empty."},
			{Name: "object_created", Arguments: []gd.Field{id, name},
				Doc: "An object has appeared, or was there when the view connected."},
			{Name: "object_destroyed", Arguments: []gd.Field{id, name},
				Doc: "An object has gone, other than by a disconnection. " +
					"In the handler, [method get_object] still knows it."},
			{Name: "tags_changed", Arguments: []gd.Field{id, name, newField("tags", gd.Strings)},
				Doc: "An object's tags are now these."},
			{Name: "variable_changed", Arguments: []gd.Field{name, {Name: "value", IsVariant: true}},
				Doc: "A variable has changed, or was set when the view connected. The value of a removed one is null."},
		},
	}
}
