extends SceneTree
## Compiles each script that files.txt lists, so that the analyzer prints its findings.


func _init() -> void:
	for path: String in FileAccess.get_file_as_string("res://files.txt").split("\n", false):
		ResourceLoader.load("res://" + path, "GDScript", ResourceLoader.CACHE_MODE_IGNORE)
	print("loaded every script")
	quit()
