extends RefCounted
## Converts Godot meshes to the named root nodes of a .glb.

const GlbDocument := preload("glb_document.gd")
const GlbMaterials := preload("glb_materials.gd")
const Part := preload("part.gd")
const Transforms := preload("transforms.gd")

var document: GlbDocument = GlbDocument.new()
var materials: GlbMaterials = GlbMaterials.new(document)

# By mesh, materials and baked basis; -1 for a mesh with no triangles.
var _mesh_indices: Dictionary[Array, int] = {}
var _drawn_meshes: Dictionary[Mesh, bool] = {}


## Returns the name of a node that draws [param parts] transformed by [param correction], or "" if
## they have no triangles.
func add_art(preferred_name: String, parts: Array[Part], correction: Transform3D) -> String:
	var nodes: Array[Dictionary] = []
	for part: Part in parts:
		var transform: Transform3D = correction * part.transform
		var baked: Basis = Basis.IDENTITY
		if Transforms.is_sheared(transform.basis):  # glTF nodes cannot shear.
			baked = transform.basis
			transform.basis = Basis.IDENTITY
		var key: Array = [part.mesh, part.materials, baked]
		if not _mesh_indices.has(key):
			_mesh_indices[key] = _add_mesh(part, baked)
		if _mesh_indices[key] >= 0:
			_drawn_meshes[part.mesh] = true
			nodes.append(_create_node(_mesh_indices[key], transform))
	return document.add_root_node(preferred_name, nodes) if nodes else ""


## Whether [method add_art] found triangles in [param mesh].
func has_triangles(mesh: Mesh) -> bool:
	return _drawn_meshes.has(mesh)


## Returns the name of a node with the triangles of the surface [param arrays] under [param baked],
## or "" if it has none.
func add_collider(preferred_name: String, arrays: Array, baked: Basis) -> String:
	var primitive: Dictionary = _create_geometry(arrays, baked, false)
	if primitive.is_empty():
		return ""
	var mesh_index: int = document.add_entry("meshes", {"primitives": [primitive]})
	return document.add_root_node(preferred_name, [{"mesh": mesh_index}])


static func _create_node(mesh_index: int, transform: Transform3D) -> Dictionary:
	var node: Dictionary = {"mesh": mesh_index}
	var fields: Dictionary = {}
	Transforms.add_fields(fields, transform)
	if not transform.origin.is_zero_approx():
		node.translation = _to_array(transform.origin)
	if fields.has("rotation"):
		var rotation: Quaternion = fields.rotation.normalized()
		node.rotation = [rotation.x, rotation.y, rotation.z, rotation.w]
	if fields.has("scale"):
		node.scale = _to_array(fields.scale)
	return node


func _add_mesh(part: Part, baked: Basis) -> int:
	var primitives: Array[Dictionary] = []
	for surface: int in part.materials.size():
		var material: BaseMaterial3D = part.materials[surface] as BaseMaterial3D
		var arrays: Array = _read_triangles(part.mesh, surface)
		var is_inverted: bool = material and material.cull_mode == BaseMaterial3D.CULL_FRONT
		var primitive: Dictionary = _create_geometry(arrays, baked, is_inverted) if arrays else {}
		if primitive:
			_add_attributes(primitive.attributes, arrays, material, baked)
			primitive.material = materials.add_material(material, primitive.attributes)
			primitives.append(primitive)
	return document.add_entry("meshes", {"primitives": primitives}) if primitives else -1


# Returns the surface's arrays as a triangle list, or [] if it is points or lines.
static func _read_triangles(mesh: Mesh, surface: int) -> Array:
	var type: int = Mesh.PRIMITIVE_TRIANGLES
	if mesh is ArrayMesh:
		type = mesh.surface_get_primitive_type(surface)
	elif mesh is PointMesh:
		return []
	elif mesh is not PrimitiveMesh:
		type = RenderingServer.mesh_get_surface(mesh.get_rid(), surface).get("primitive", -1)
	if type not in [Mesh.PRIMITIVE_TRIANGLES, Mesh.PRIMITIVE_TRIANGLE_STRIP]:
		return []
	var arrays: Array = mesh.surface_get_arrays(surface)
	if arrays.is_empty() or arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array:
		return []
	if type == Mesh.PRIMITIVE_TRIANGLE_STRIP:
		var strip: PackedInt32Array = _get_indices(arrays)
		var indices: PackedInt32Array = []
		for first: int in strip.size() - 2:
			var parity: int = first % 2
			indices.append_array(
				[strip[first + parity], strip[first + 1 - parity], strip[first + 2]]
			)
		arrays[Mesh.ARRAY_INDEX] = indices
	return arrays


static func _get_indices(arrays: Array) -> PackedInt32Array:
	if arrays[Mesh.ARRAY_INDEX]:
		return arrays[Mesh.ARRAY_INDEX].duplicate()
	return PackedInt32Array(range(arrays[Mesh.ARRAY_VERTEX].size()))


# Returns a glTF primitive with positions and indices, or {} if it is empty or not finite.
func _create_geometry(arrays: Array, baked: Basis, is_inverted: bool) -> Dictionary:
	var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var indices: PackedInt32Array = _get_indices(arrays)
	indices.resize(indices.size() - indices.size() % 3)
	if indices.is_empty():
		return {}
	if baked != Basis.IDENTITY:
		positions = Transform3D(baked, Vector3.ZERO) * positions
	var lower: Vector3 = positions[0]
	var upper: Vector3 = positions[0]
	for position: Vector3 in positions:
		if not position.is_finite():
			return {}
		lower = lower.min(position)
		upper = upper.max(position)
	# Front faces are clockwise in Godot and counterclockwise in glTF.
	if (baked.determinant() < 0) == is_inverted:
		indices.reverse()
	var bounds: Dictionary = {"min": _to_array(lower), "max": _to_array(upper)}
	return {
		"attributes": {"POSITION": document.add_accessor(positions, "VEC3", bounds)},
		"indices": document.add_accessor(indices, "SCALAR"),
	}


func _add_attributes(
	attributes: Dictionary, arrays: Array, material: BaseMaterial3D, baked: Basis
) -> void:
	if arrays[Mesh.ARRAY_NORMAL]:
		var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL].duplicate()
		if baked != Basis.IDENTITY:
			var normal_basis: Basis = baked.inverse().transposed()
			for index: int in normals.size():
				normals[index] = (normal_basis * normals[index]).normalized()
		attributes.NORMAL = document.add_accessor(normals, "VEC3")
	if materials.has_texture(material):
		attributes.TEXCOORD_0 = document.add_accessor(_get_uvs(arrays, material), "VEC2")
	if material and material.vertex_color_use_as_albedo and arrays[Mesh.ARRAY_COLOR]:
		var colors: PackedColorArray = arrays[Mesh.ARRAY_COLOR].duplicate()
		if material.vertex_color_is_srgb:
			for index: int in colors.size():
				colors[index] = colors[index].srgb_to_linear().clamp()
		attributes.COLOR_0 = document.add_accessor(colors, "VEC4")


# glTF has no triplanar mapping, so each vertex is projected along the main axis of its normal.
static func _get_uvs(arrays: Array, material: BaseMaterial3D) -> PackedVector2Array:
	var is_projected: bool = material.uv1_triplanar and arrays[Mesh.ARRAY_NORMAL] != null
	if not is_projected and arrays[Mesh.ARRAY_TEX_UV]:
		return arrays[Mesh.ARRAY_TEX_UV]
	var uvs: PackedVector2Array = []
	uvs.resize(arrays[Mesh.ARRAY_VERTEX].size())
	for index: int in uvs.size() if is_projected else 0:
		var point: Vector3 = arrays[Mesh.ARRAY_VERTEX][index] * material.uv1_scale
		point += material.uv1_offset
		match arrays[Mesh.ARRAY_NORMAL][index].abs().max_axis_index():
			Vector3.AXIS_X:
				uvs[index] = Vector2(-point.z, -point.y)
			Vector3.AXIS_Y:
				uvs[index] = Vector2(point.x, point.z)
			Vector3.AXIS_Z:
				uvs[index] = Vector2(point.x, -point.y)
	return uvs


static func _to_array(vector: Vector3) -> Array[float]:
	return [vector.x, vector.y, vector.z]
