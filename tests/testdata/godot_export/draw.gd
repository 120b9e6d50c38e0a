extends SceneTree
# Saves Godot's own picture of a scene.


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	root.add_child(load(arguments[0]).instantiate())
	for frame: int in 3: # CSG is built late.
		await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(arguments[1]))
