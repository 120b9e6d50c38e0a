@tool
extends Node3D
# Builds one unnamed step in _ready, and another a frame later.


func _ready() -> void:
	for index: int in 2:
		var step: CSGBox3D = CSGBox3D.new()
		step.position = Vector3(index, 0, 0)
		add_child(step)
		await get_tree().process_frame
