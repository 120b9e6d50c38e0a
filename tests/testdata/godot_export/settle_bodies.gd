extends SceneTree
# Runs bodies.tscn with Godot's physics, as the oracle for its export.
# Argument: the file for the JSON map from each rigid body's name to its final position.


func _initialize() -> void:
	var level: Node3D = load("res://bodies.tscn").instantiate()
	level.get_node("Slider").free()
	root.add_child(level)
	for frame: int in 400:
		await physics_frame
	var positions: Dictionary = {}
	for body: RigidBody3D in level.find_children("*", "RigidBody3D"):
		positions[body.name] = [body.position.x, body.position.y, body.position.z]
	var file: FileAccess = FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE)
	file.store_string(JSON.stringify(positions))
	quit()
