extends RefCounted
## Puts a skinned mesh in the rest pose of its skeleton.

var _meshes: Dictionary[Array, Mesh] = {}


## Returns the mesh of [param instance] in its rest pose, with the same surfaces.
func get_rest_mesh(instance: MeshInstance3D) -> Mesh:
	if not instance.skin or instance.mesh is not ArrayMesh:
		return instance.mesh
	var skeleton: Skeleton3D = instance.get_node_or_null(instance.skeleton) as Skeleton3D
	if not skeleton:
		return instance.mesh
	var binds: Array[Transform3D] = _compute_bind_transforms(instance.skin, skeleton)
	if binds.all(Transform3D.IDENTITY.is_equal_approx):
		return instance.mesh
	var key: Array = [instance.mesh, binds]
	if not _meshes.has(key):
		var posed: ArrayMesh = ArrayMesh.new()
		for surface: int in instance.mesh.get_surface_count():
			var arrays: Array = instance.mesh.surface_get_arrays(surface)
			if arrays[Mesh.ARRAY_BONES] and arrays[Mesh.ARRAY_WEIGHTS]:
				_apply_binds(arrays, binds)
			for unused: int in range(Mesh.ARRAY_CUSTOM0, Mesh.ARRAY_INDEX):
				arrays[unused] = null
			posed.add_surface_from_arrays(instance.mesh.surface_get_primitive_type(surface), arrays)
		_meshes[key] = posed
	return _meshes[key]


static func _compute_bind_transforms(skin: Skin, skeleton: Skeleton3D) -> Array[Transform3D]:
	var binds: Array[Transform3D] = []
	for index: int in skin.get_bind_count():
		var bone_name: String = skin.get_bind_name(index)
		var bone: int = skeleton.find_bone(bone_name) if bone_name else skin.get_bind_bone(index)
		if bone < 0 or bone >= skeleton.get_bone_count():
			binds.append(Transform3D.IDENTITY)
		else:
			binds.append(skeleton.get_bone_global_rest(bone) * skin.get_bind_pose(index))
	return binds


static func _apply_binds(arrays: Array, binds: Array[Transform3D]) -> void:
	var positions: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var normals: PackedVector3Array = arrays[Mesh.ARRAY_NORMAL] if arrays[Mesh.ARRAY_NORMAL] else []
	var bones: PackedInt32Array = arrays[Mesh.ARRAY_BONES]
	var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
	var influence_count: int = 8 if bones.size() == 8 * positions.size() else 4
	for vertex: int in positions.size():
		var position: Vector3 = Vector3.ZERO
		var normal: Vector3 = Vector3.ZERO
		for slot: int in range(vertex * influence_count, (vertex + 1) * influence_count):
			if weights[slot] > 0 and bones[slot] < binds.size():
				position += binds[bones[slot]] * positions[vertex] * weights[slot]
				if normals:
					normal += binds[bones[slot]].basis * normals[vertex] * weights[slot]
		positions[vertex] = position
		if normal:
			normals[vertex] = normal.normalized()
	arrays[Mesh.ARRAY_VERTEX] = positions
	if normals:
		arrays[Mesh.ARRAY_NORMAL] = normals
