@tool
extends Skeleton3D
# Builds a skinned triangle strip with vertex colors, whose rest pose is not its bind pose.


func _ready() -> void:
	var skin: Skin = Skin.new()
	for bone: int in 2:
		add_bone("Bone%d" % bone)
		set_bone_rest(bone, Transform3D(Basis(Vector3.BACK, 0.4 * bone), Vector3(bone, 0, 0)))
		skin.add_bind(bone, Transform3D.IDENTITY)
	reset_bone_poses()

	var surface: SurfaceTool = SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	surface.set_color(Color.RED)
	surface.set_weights([1, 0, 0, 0])
	for corner: Vector2i in [Vector2i(0, 0), Vector2i(0, 1), Vector2i(1, 0), Vector2i(1, 1)]:
		surface.set_bones([corner.y, 0, 0, 0])
		surface.add_vertex(Vector3(corner.x, 2 * corner.y, 0))
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	surface.set_material(material)

	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = surface.commit()
	instance.skin = skin
	instance.skeleton = ^".."
	add_child(instance)
