extends RefCounted
## Reads the player's speed and jump from the constants and exported variables of its script.
##
## The names are those of Godot's CharacterBody3D template and demos, in any letter case.

## Holds the result for a body whose script has been removed.
const METADATA_KEY: StringName = &"_sequa_player_tuning"
const SPEED_NAMES: Array[String] = ["walk_speed", "speed", "max_speed"]
const JUMP_NAMES: Array[String] = ["jump_velocity", "jump_speed", "jump_impulse"]
## A greater value is taken to be in another unit than meters per second.
const MAX_SPEED: float = 30
## The built-in game's default ratio.
const RUN_FACTOR: float = 1.75
const MAX_GRAVITY: float = 200
const MAX_JUMP_HEIGHT: float = 100


## Returns the settings of the scene file's player field that [param body] defines.
static func read_settings(body: Node) -> Dictionary:
	if not body.get_script():
		return body.get_meta(METADATA_KEY, {})
	var values: Dictionary[String, float] = _read_numbers(body)
	var settings: Dictionary = {}
	var speed: float = _find_speed(values, SPEED_NAMES)
	if speed:
		settings.merge({"walkSpeed": speed, "runSpeed": RUN_FACTOR * speed})
	var jump_speed: float = _find_speed(values, JUMP_NAMES)
	var project_gravity: float = ProjectSettings.get_setting("physics/3d/default_gravity")
	var gravity: float = absf(
		values.get("gravity", values.get("fall_acceleration", project_gravity))
	)
	if jump_speed and gravity > 0 and gravity <= MAX_GRAVITY:
		var height: float = minf(jump_speed * jump_speed / (2 * gravity), MAX_JUMP_HEIGHT)
		settings.merge({"jumpHeight": height, "gravity": gravity})
	return settings


# Variables that are not exported have no value in the editor.
static func _read_numbers(body: Node) -> Dictionary[String, float]:
	var script: Script = body.get_script()
	var values: Dictionary = script.get_script_constant_map()
	for property: Dictionary in script.get_script_property_list():
		if property.usage & PROPERTY_USAGE_EDITOR:
			values[property.name] = body.get(property.name)
	var numbers: Dictionary[String, float] = {}
	for name: String in values:
		if values[name] is float or values[name] is int:
			numbers[name.to_lower()] = float(values[name])
	return numbers


# Returns 0 if none of names has a plausible value.
static func _find_speed(values: Dictionary[String, float], names: Array[String]) -> float:
	for name: String in names:
		if values.get(name, 0) > 0 and values[name] <= MAX_SPEED:
			return values[name]
	return 0
