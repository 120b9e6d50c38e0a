extends MeshInstance3D

static var looks := {}


func _sequa_tags_changed(tags: PackedStringArray):
	var color := Color.GREEN if "lit" in tags else Color.RED
	if color not in looks:
		looks[color] = load("res://main.gd").flat(color)
	material_override = looks[color]
