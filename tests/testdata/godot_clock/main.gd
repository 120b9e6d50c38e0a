# Paints the background with Godot's time and a random number, and skins three classes in the three ways.
extends Node3D

var environment := Environment.new()
var seconds := 0.0


func _ready():
	environment.background_mode = Environment.BG_COLOR
	get_world_3d().environment = environment
	var addon = get_tree().get_script().resource_path.get_base_dir().get_base_dir()
	var skins = load(addon + "/skins.gd").new()
	var entries = skins.skins.duplicate()
	for semantic_class in [1, 2, 3]:
		var skin = load(addon + "/skin.gd").new()
		skin.semantic_class = semantic_class
		entries.append(skin)
	entries[0].scene = PackedScene.new()
	var costume := MeshInstance3D.new()
	costume.set_script(preload("costume.gd"))
	costume.mesh = BoxMesh.new()
	entries[0].scene.pack(costume)
	costume.free()
	entries[1].material = flat(Color.MAGENTA)
	entries[2].mesh = TorusMesh.new()
	entries[2].mesh.rings = 12
	entries[2].mesh.ring_segments = 6
	entries[2].mesh.material = flat(Color.CYAN)
	skins.skins = entries
	$View.skins = skins


static func flat(color):
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	return material


func _process(delta):
	seconds += delta
	environment.background_color = Color(fmod(seconds * 60.0, 255.0) / 255.0, randf(), 0.0)
