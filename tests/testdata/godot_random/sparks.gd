extends MeshInstance3D
## A bright box whose color differs in every run.

var _generator: RandomNumberGenerator = RandomNumberGenerator.new()


func _ready() -> void:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = Color(1.0, _generator.randf(), _generator.randf())
	material_override = material
	mesh = BoxMesh.new()
	scale = Vector3.ONE * _generator.randf_range(2.0, 3.0)
