package scripting

import (
	"fmt"
	"math"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/sequa-engine/sequa/core/collision"
	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// worldValue has no state: its functions find the runner through the thread.
var worldValue = createWorldValue()

func createWorldValue() starlark.Value {
	module := &starlarkstruct.Module{Name: "world", Members: starlark.StringDict{}}
	definitions := slices.Concat(readDefinitions, writeDefinitions, cameraDefinitions, bodyDefinitions)
	for name, builtin := range createBuiltins(definitions) {
		module.Members[name] = builtin
	}
	return module
}

var readDefinitions = []definition{
	{"tick", "", "The number of the current tick", func(c call) starlark.Value {
		return starlark.MakeUint64(c.world.Tick())
	}},
	{"seconds", "", "The time since tick 0", func(c call) starlark.Value { return starlark.Float(c.world.Seconds()) }},
	{"random", "", "A number from 0 up to 1, from the run's seed", func(c call) starlark.Value {
		return starlark.Float(c.world.Random())
	}},
	{"random_int", "count", "An integer from 0 to `count - 1`", func(c call) starlark.Value {
		return starlark.MakeInt(c.world.RandomInt(c.getInt(0, 1, math.MaxInt32)))
	}},
	{"level", "", "The `self` of the level's script, for its `props` and `state`", func(c call) starlark.Value {
		return c.getObject(0)
	}},
	{"find", "name", "The object with that name, or `None`. One of the scene file is found even if destroyed",
		findObject},
	{"find_by_tag", "tag", "The objects with that tag", func(c call) starlark.Value {
		return c.createObjectList(c.world.FindByTag(nil, c.getString(0)))
	}},
	{"has_tag", "object, tag", "Whether the object has that tag", func(c call) starlark.Value {
		return starlark.Bool(c.world.HasTag(c.getID(0), c.getString(1)))
	}},
	{"variable", "name", "A variable's value, or `None`", getVariable},
	{"player", "index=0", "The object of that player, or `None`", func(c call) starlark.Value {
		if index := c.getPlayerIndex(0); index < len(c.program.playerIDs) {
			return c.getObject(c.program.playerIDs[index])
		}
		return starlark.None
	}},
	{"velocity", "object", "The velocity of a player's object or of a body", getVelocityOfObject},
	{"held", "button, index=0", "Whether that player holds `\"jump\"`, `\"act\"` or `\"run\"`",
		func(c call) starlark.Value {
			return starlark.Bool(c.world.PlayerInput(c.getPlayerIndex(1)).Held(c.getButton(0)))
		}},
	{"pressed", "button, index=0", "Whether the button went down at this tick", func(c call) starlark.Value {
		return starlark.Bool(c.world.PlayerPressed(c.getPlayerIndex(1), c.getButton(0)))
	}},
	{"move_input", "index=0", "The direction held, with right as +X and forwards as -Z", func(c call) starlark.Value {
		return vector(c.world.PlayerInput(c.getPlayerIndex(0)).Move())
	}},
	{"cast_ray", "origin, direction, max_distance, ignore=None",
		"The first hit, with `object`, `distance`, `point` and `normal`, or `None`. Triggers are skipped", castRay},
	{"overlap_sphere", "center, radius", "The objects that the sphere touches, except triggers",
		func(c call) starlark.Value {
			sphere := collision.Sphere(c.getFloat32(1))
			return c.createObjectList(c.world.OverlapShape(nil, sphere, scene.At(c.getVector(0)), sim.Filter{}))
		}},
}

func defineAction(name, parameters, description string, perform func(c call)) definition {
	return definition{name, parameters, description, func(c call) starlark.Value {
		perform(c)
		return starlark.None
	}}
}

var writeDefinitions = []definition{
	defineAction("emit", "name, subject=None", "Emits an event, about an object if one is given", func(c call) {
		c.world.Emit(c.getString(0), c.getOptionalID(1))
	}),
	defineAction("set_variable", "name, value", "Publishes a number, string or boolean. `None` removes it",
		setVariable),
	{"spawn", "shape, position, size=None, color=None, name=None",
		"Adds and returns an object. `shape` is a primitive, or the `mesh` of any object of the level", spawnObject},
	defineAction("destroy", "object", "Removes the object, and stops its script", func(c call) {
		c.world.Destroy(c.getID(0))
	}),
	defineAction("set_position", "object, position", "Teleports the object", func(c call) {
		c.world.SetPosition(c.getID(0), c.getVector(1))
	}),
	defineAction("set_rotation", "object, rotation", "Sets its rotation", func(c call) {
		c.world.SetRotation(c.getID(0), c.getRotation(1))
	}),
	defineAction("set_scale", "object, scale", "Sets its scale", func(c call) {
		current, _ := c.world.Get(c.getID(0))
		current.Scale = c.getVector(1)
		c.world.SetTransform(c.getID(0), current.Transform)
	}),
	defineAction("move_object", "object, position, rotation=None",
		"Moves it continuously: it carries, pushes and touches players on the way", func(c call) {
			current, _ := c.world.Get(c.getID(0))
			current.Position, current.Rotation = c.getVector(1), getOptional(c, 2, call.getRotation, current.Rotation)
			c.world.MoveObject(c.getID(0), current.Transform)
		}),
	{"move_character", "object, displacement",
		"Moves a scripted object as a capsule that solids block. Returns the object under it, or `None`",
		moveCharacter},
	defineAction("set_velocity", "object, velocity", "Launches a player's object or a body", setVelocityOfObject),
	defineAction("set_color", "object, color", "Sets its color", func(c call) {
		c.world.SetColor(c.getID(0), c.getColor(1))
	}),
	defineAction("set_visible", "object, visible", "Shows or hides it. It still collides", func(c call) {
		c.world.SetVisible(c.getID(0), c.getBool(1))
	}),
	defineAction("set_tag", "object, tag, on=True", "Adds or removes a tag", func(c call) {
		c.world.SetTag(c.getID(0), c.getString(1), getOptional(c, 2, call.getBool, true))
	}),
	defineAction("set_text", `name, text, anchor="topLeft", object=None, color=None, size=32`,
		"Shows a [HUD](scene-file.md#hud) template, in place of any element with that name", func(c call) {
			element := scene.TextAt(scene.TopLeft, c.getString(1))
			element.Size[1] = getOptional(c, 5, call.getFloat32, element.Size[1])
			c.showHUDElement(element)
		}),
	defineAction("set_bar", `name, fraction, anchor="topLeft", object=None, color=None`,
		"Shows a bar that is filled from 0 to 1", func(c call) {
			c.showHUDElement(scene.BarAt(scene.TopLeft, c.getFloat32(1), 1))
		}),
	defineAction("load_level", "path",
		"The next tick begins on that [level](scene-file.md#levels). `\"\"` restarts this one",
		func(c call) { c.world.LoadLevel(c.getString(0)) }),
	defineAction("remove_hud", "name", "Removes a text or bar", func(c call) { c.world.RemoveHUD(c.getString(0)) }),
}

func (c call) getPlayerIndex(index int) int {
	if !c.hasArgument(index) {
		return 0
	}
	return c.getInt(index, 0, input.MaxPlayers-1)
}

var buttonsByName = map[string]sim.Button{"jump": sim.Jump, "act": sim.Act, "run": sim.Run}

func (c call) getButton(index int) sim.Button {
	button, isKnown := buttonsByName[c.getString(index)]
	if !isKnown {
		panic(c.newArgumentError(index, fmt.Sprintf("one of %q", listNames(buttonsByName))))
	}
	return button
}

// getVelocity validates at once, since an invalid velocity would otherwise fail later, far from the script's line.
func (c call) getVelocity(index int) geom.Vec3 {
	const maxSpeed = 10_000
	velocity := c.getVector(index)
	if !(velocity.Len() <= maxSpeed) {
		panic(c.newArgumentError(index, fmt.Sprintf("at most %d m/s", maxSpeed)))
	}
	return velocity
}

// showHUDElement applies the arguments that set_text and set_bar share.
func (c call) showHUDElement(element scene.HUDElement) {
	anchor, err := scene.ParseAnchor(getOptional(c, 2, call.getString, element.Anchor.String()))
	panicOnError(err)
	element.Anchor, element.Object = anchor, c.getOptionalID(3)
	element.Color = getOptional(c, 4, call.getColor, element.Color)
	c.world.SetHUD(c.getString(0), element)
}

// findObject includes the level's destroyed objects, so that on_event can read the props of a pickup.
func findObject(c call) starlark.Value {
	id := c.world.Find(c.getString(0))
	if id == 0 {
		id = c.program.idsByName[c.getString(0)]
	}
	return c.getObjectOrNone(id)
}

func getVariable(c call) starlark.Value {
	switch value := c.world.Variable(c.getString(0)).Any().(type) {
	case bool:
		return starlark.Bool(value)
	case string:
		return starlark.String(value)
	case float64:
		return convertToNumberValue(value)
	}
	return starlark.None
}

func setVariable(c call) {
	var value scene.Value
	switch argument := c.arguments[1].(type) {
	case starlark.NoneType:
	case starlark.Bool:
		value = scene.Bool(bool(argument))
	case starlark.String:
		value = scene.String(string(argument))
	case starlark.Int, starlark.Float:
		number, _ := starlark.AsFloat(argument)
		value = scene.Number(number)
	default:
		panic(c.newArgumentError(1, "a number, string, boolean or None"))
	}
	c.world.SetVariable(c.getString(0), value)
}

func spawnObject(c call) starlark.Value {
	panicOnError(chargeBytes(c.thread, objectBytes))
	visual, isMesh := c.world.Level().MeshVisual(c.getString(0))
	if isMesh && c.hasArgument(2) {
		panic(c.newArgumentError(2, "None for a mesh; use set_scale"))
	}
	if !isMesh {
		primitive, err := scene.ParsePrimitive(c.getString(0))
		if err != nil {
			panic(fmt.Errorf("%w, nor the mesh of any object of the level", err))
		}
		defaultSize := geom.V(1, 1, 1)
		if primitive == scene.Capsule {
			defaultSize.Y = 2
		}
		size := getOptional(c, 2, call.getVector, defaultSize)
		visual = scene.Visual{Primitive: primitive, Size: size, Color: scene.RGB(0.6, 0.6, 0.6)}
	}
	visual.Color = getOptional(c, 3, call.getColor, visual.Color)
	return c.getObject(c.world.Spawn(getOptional(c, 4, call.getString, ""), scene.At(c.getVector(1)), visual))
}

func castRay(c call) starlark.Value {
	filter := sim.Filter{Ignore: c.getOptionalID(3)}
	hit, isHit := c.world.CastRay(c.getVector(0), c.getVector(1), c.getFloat32(2), filter)
	if !isHit {
		return starlark.None
	}
	return starlarkstruct.FromStringDict(starlark.String("hit"), starlark.StringDict{
		"object": c.getObject(hit.ID), "distance": starlark.Float(hit.Distance),
		"point": vector(hit.Point), "normal": vector(hit.Normal),
	})
}

func moveCharacter(c call) starlark.Value {
	id := c.getID(0)
	index, hasScript := c.program.indicesByID[id]
	if !hasScript || c.game.FindCharacter(id) != nil {
		panic(c.newArgumentError(0, "an object that has a script and is not a player"))
	}
	state := &c.host.states[index]
	if state.character == nil {
		state.character = new(sim.Character)
	}
	return c.getObjectOrNone(c.world.MoveCharacter(id, state.character, c.getVector(1), sim.Filter{}).Ground)
}
