extends Node3D
## The goal. Its rings turn, and once it is reached its heart swells and turns to gold.

@export var reached_material: Material

var _reached: bool = false


func _sequa_tags_changed(tags: PackedStringArray) -> void:
	_reached = "reached" in tags
	$Heart.material_override = reached_material if _reached else null


func _process(delta: float) -> void:
	$Outer.rotate_y(delta * (4.0 if _reached else 1.0))
	$Outer/Inner.rotate_x(delta * 2)
	$Heart.scale = $Heart.scale.move_toward(Vector3.ONE * (1.5 if _reached else 1.0), delta * 3)
