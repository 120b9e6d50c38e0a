extends SceneTree
# Casts rays with Godot's physics, as the oracle for an export.
# Arguments: a scene, a JSON request, and the file for the JSON list of distances (-1 is a miss).


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(arguments[1]))
	var level: Node3D = load(arguments[0]).instantiate()
	for node: Node in [level] + Array(level.find_children("*", "", true, false)):
		node.set_script(null)
		if node is RigidBody3D:
			node.freeze = true
		elif node is AnimationPlayer:
			node.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	root.add_child(level)
	await process_frame
	for animation_player: AnimationPlayer in level.find_children("*", "AnimationPlayer"):
		animation_player.advance(0)
		animation_player.advance(request.seconds)
	for frame: int in 4:  # CSG and kinematic bodies reach the physics server late.
		await process_frame
		await physics_frame

	var player: CharacterBody3D = level.get_node(request.player)
	var space: PhysicsDirectSpaceState3D = level.get_world_3d().direct_space_state
	var distances: Array[float] = []
	for ray: Array in request.rays:
		var origin: Vector3 = Vector3(ray[0], ray[1], ray[2])
		var end: Vector3 = origin + request.length * Vector3(ray[3], ray[4], ray[5])
		var query: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(
			origin, end, player.collision_mask, [player.get_rid()]
		)
		var hit: Dictionary = space.intersect_ray(query)
		distances.append(origin.distance_to(hit.position) if hit else -1.0)
	FileAccess.open(arguments[2], FileAccess.WRITE).store_string(JSON.stringify(distances))
	quit()
