@tool
class_name SequaBehaviour
extends Node
## Says what a shape does in an exported SEQUA level.
##
## Add one as a child of a body, an area, a mesh, a CSG shape or the root of a scene. It does nothing in Godot:
## [b]Export level[/b] in the SEQUA dock writes it to the scene file.

enum Role {
	SCENERY, ## A touch does nothing.
	PLAYER, ## The one object that the input moves.
	PICKUP, ## A touch removes it.
	HAZARD, ## A touch sends the player back to the start.
	GOAL, ## The first touch tags it [code]reached[/code].
}

enum Solidity {
	BY_ROLE, ## Scenery is solid. Pickups, hazards and goals are not.
	SOLID, ## It stops the player.
	PASSABLE, ## The player passes through it.
}

## What the shape is to the game.
@export var role: Role = Role.SCENERY:
	set(value):
		role = value
		notify_property_list_changed()
## Whether it stops the player.
@export var solid: Solidity = Solidity.BY_ROLE
## The camera keeps its first offset from this shape.
@export var camera_follows: bool = false
## A Starlark script that gives the object rules of its own.
@export_file_path("*.star") var starlark_file: String = ""

@export_group("Player")
## The player's usual speed.
@export_range(0, 100, 0.1, "suffix:m/s") var walk_speed: float = 4.0
## The player's speed while Run is held.
@export_range(0, 100, 0.1, "suffix:m/s") var run_speed: float = 7.0
## How high the player jumps.
@export_range(0, 100, 0.1, "suffix:m") var jump_height: float = 1.5
## How fast the player's fall speeds up.
@export_range(0, 200, 0.1, "suffix:m/s²") var gravity: float = 25.0

@export_group("Move", "move_")
## The shape eases this far and back, for ever. It is in the same space as the shape's [member Node3D.position].
@export var move_by: Vector3 = Vector3.ZERO
## How long one way takes.
@export_range(0.01, 60, 0.01, "or_greater", "suffix:s") var move_seconds: float = 2.0
## How long it rests at each end.
@export_range(0, 60, 0.01, "or_greater", "suffix:s") var move_wait: float = 0.0

@export_group("Spin", "spin_")
## How fast the shape turns about its centre.
@export_range(-720, 720, 0.1, "or_less", "or_greater", "suffix:°/s") var spin_speed: float = 0.0
## What it turns about, in the same space as the shape's [member Node3D.position].
@export var spin_axis: Vector3 = Vector3.UP

@export_group("Labels")
## Its name in events and reports. By default that is the shape's path in the scene.
@export var object_name: String = ""
## Picks its [SequaSkin], and is its value in the [code]semantic[/code] buffer.
@export var semantic_class: int = 0
## Strings that a game or a skin can read.
@export var tags: PackedStringArray = []
## Data for a game of your own: booleans, numbers, strings, and arrays and dictionaries of those.
@export var props: Dictionary = {}


func _validate_property(property: Dictionary) -> void:
	if role != Role.PLAYER and property.name in ["walk_speed", "run_speed", "jump_height", "gravity"]:
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is Node3D:
		return []
	return ["Place this under a body, an area, a mesh or the root of a 3D scene."]
