extends RefCounted
## Converts entities to the objects of a scene file, and their meshes to a .glb.

const Behaviour := preload("../behaviour.gd")
const Bodies := preload("bodies.gd")
const Colliders := preload("colliders.gd")
const Entity := preload("entity.gd")
const Fields := preload("fields.gd")
const GlbMeshes := preload("glb_meshes.gd")
const Part := preload("part.gd")
const PathBaker := preload("path_baker.gd")
const PlayerTuning := preload("player_tuning.gd")
const Report := preload("report.gd")
const SceneIndex := preload("scene_index.gd")
const Shape := preload("shape.gd")
const Transforms := preload("transforms.gd")

const MODEL_EXTENSIONS: PackedStringArray = ["glb", "gltf", "blend", "fbx"]
const HALF_TURN: Transform3D = Transform3D(Vector3.LEFT, Vector3.UP, Vector3.FORWARD, Vector3.ZERO)

var meshes: GlbMeshes = GlbMeshes.new()

var _index: SceneIndex
var _report: Report
var _directory: String
var _file_name: String
var _colliders: Colliders


## [param directory] is the absolute directory of the scene file and of the .glb [param file_name].
func _init(index: SceneIndex, report: Report, directory: String, file_name: String) -> void:
	_directory = directory
	_index = index
	_report = report
	_file_name = file_name
	_colliders = Colliders.new(meshes, file_name)


## Returns the object of [param entity], or {} if there is nothing to export.
func build_object(entity: Entity) -> Dictionary:
	entity.art = entity.art.filter(_is_valid_part.bind(entity))
	entity.colliders = entity.colliders.filter(_is_valid_part.bind(entity))
	if entity.art.is_empty() and entity.colliders.is_empty():
		return {}
	var collides_as_drawn: bool = _collides_as_drawn(entity)
	var object: Dictionary = {"name": entity.name}
	var frame: Transform3D = entity.transform
	var primitive: Shape = _find_primitive(entity, collides_as_drawn)
	if primitive:
		frame = _add_primitive(object, primitive, entity.art[0].node)
		collides_as_drawn = collides_as_drawn or _has_same_collider(entity, primitive)
	else:
		if collides_as_drawn and _needs_collider_list(entity):
			collides_as_drawn = false
			entity.colliders.assign(_get_solid_art(entity).map(Colliders.create_drawn_part))
		frame = _select_frame(entity)
		_add_mesh(object, entity, frame)
	if not collides_as_drawn:
		_add_colliders(object, entity, frame)
	var has_collider: bool = object.get("collider") is not String
	if object.has("visible") and (collides_as_drawn or not has_collider):
		return {}
	for field: String in ["position", "size", "scale"]:
		if not Fields.in_range(object.get(field, Vector3.ZERO)):
			_report.leave_out(entity.node, "its position, size or scale is out of range")
			return {}

	if entity.behaviour:
		_add_behaviour(object, entity.behaviour)
		_add_script(object, entity.behaviour)
	if entity.is_player and not object.has("player"):
		var settings: Dictionary = PlayerTuning.read_settings(entity.node)
		object.player = true
		if settings:
			object.player = settings
	if entity.kind == Entity.Kind.TRIGGER and has_collider and not object.get("solid", false):
		object.trigger = true
	_add_motion(object, entity, frame)
	Bodies.add_body(object, entity, _report)
	return object


## Returns the world bounds of what [param entity] collides with, once it is built.
func compute_bounds(entity: Entity) -> AABB:
	var boxes: Array[AABB] = []
	for part: Part in entity.colliders if entity.colliders else entity.art:
		var local: AABB = (
			_colliders.get_shape_bounds(part.shape) if part.shape else part.mesh.get_aabb()
		)
		boxes.append(entity.transform * part.transform * local)
	return boxes.reduce(func(total: AABB, box: AABB) -> AABB: return total.merge(box))


func _is_valid_part(part: Part, entity: Entity) -> bool:
	var world: Transform3D = entity.transform * part.transform
	if part.mesh is PlaneMesh and part.is_whole_node and not Shape.new(part.node, world).fault:
		return true  # A plane may have no thickness.
	if Transforms.is_degenerate(world):
		_report.leave_out(part.node, "its scale is zero, or its transform is not finite")
		return false
	return true


func _collides_as_drawn(entity: Entity) -> bool:
	if entity.colliders:
		var part: Part = entity.colliders[0]
		var is_single: bool = entity.art.size() == 1 and entity.colliders.size() == 1
		return is_single and part.node is CSGShape3D and part.node == entity.art[0].node
	if entity.is_player or entity.has_role():
		return true
	if entity.behaviour and entity.behaviour.solid == Behaviour.Solidity.SOLID:
		return true
	return _index.is_block_out and entity.kind == Entity.Kind.ART


# Triangles are hollow, so boxes and capsules keep their own shape as colliders.
func _needs_collider_list(entity: Entity) -> bool:
	var solid_art: Array[Part] = _get_solid_art(entity)
	for part: Part in solid_art:
		if (part.mesh is BoxMesh or part.mesh is CapsuleMesh) and not part.mesh.flip_faces:
			return true
	return solid_art.size() != entity.art.size()


# What a block-out's player carries does not enlarge its capsule.
static func _get_solid_art(entity: Entity) -> Array[Part]:
	if entity.is_player and entity.art[0].node == entity.node:
		return entity.art.slice(0, 1)
	return entity.art


# Returns the primitive that draws all the art of entity, or null.
func _find_primitive(entity: Entity, collides_as_drawn: bool) -> Shape:
	if entity.art.size() != 1 or not entity.art[0].is_whole_node:
		return null
	var part: Part = entity.art[0]
	var material: Material = part.materials[0]
	if (
		not part.transform.is_equal_approx(Transform3D.IDENTITY)
		or _get_pivot(entity) != entity.transform.origin
	):
		return null
	if material is BaseMaterial3D and material.albedo_texture:
		return null
	var shape: Shape = Shape.new(part.node, entity.transform)
	if shape.fault:
		return null
	if entity.colliders and not collides_as_drawn:
		if shape.primitive == "plane" or not _can_keep_scale(entity):
			return null
	return shape


# Returns the world transform of the object.
func _add_primitive(object: Dictionary, shape: Shape, node: Node3D) -> Transform3D:
	object.merge({"primitive": shape.primitive, "size": shape.size, "position": shape.position})
	if not shape.rotation.is_equal_approx(Quaternion.IDENTITY):
		object.rotation = shape.rotation
	if not shape.scale.is_equal_approx(Vector3.ONE):
		object.scale = shape.scale
	_report.leave_out(node, Fields.add_color(object, node))
	return Transform3D(Basis(shape.rotation).scaled_local(shape.scale), shape.position)


func _has_same_collider(entity: Entity, primitive: Shape) -> bool:
	if entity.colliders.size() != 1:
		return false
	var part: Part = entity.colliders[0]
	return (
		part.shape.get_class().to_lower() == primitive.primitive + "shape3d"
		and part.transform.is_equal_approx(Transform3D.IDENTITY)
		and _colliders.get_shape_bounds(part.shape).size.is_equal_approx(primitive.size)
		and (
			part.shape is not CapsuleShape3D or Transforms.has_uniform_scale(entity.transform.basis)
		)
	)


# Returns the world transform of a mesh object. What it cannot hold is moved into the parts.
func _select_frame(entity: Entity) -> Transform3D:
	var frame: Transform3D = entity.transform
	if not _can_keep_scale(entity):
		frame = Transforms.remove_scale(frame)
	if entity.is_player and _is_facing_backward(entity):
		frame *= HALF_TURN
	frame.origin = _get_pivot(entity)
	return frame


# An object spins about its own position, so one that a spin carries shares that position.
static func _get_pivot(entity: Entity) -> Vector3:
	var carrier: Entity = entity.carrier
	if carrier and carrier.behaviour.spin_speed and not entity.has_behaviour_motion():
		return carrier.transform.origin
	return entity.transform.origin


# An uneven scale would shear a rotated collider.
static func _can_keep_scale(entity: Entity) -> bool:
	var basis: Basis = entity.transform.basis
	if Transforms.is_sheared(basis) or (entity.colliders and basis.determinant() < 0):
		return false
	if Transforms.has_uniform_scale(basis):
		return true
	for part: Part in entity.colliders:
		if not part.transform.basis.orthonormalized().is_equal_approx(Basis.IDENTITY):
			return false
	return true


# Imported models face +Z by convention, and the game turns the player's -Z forward.
static func _is_facing_backward(entity: Entity) -> bool:
	for part: Part in entity.art:
		var mesh: Mesh = part.node.mesh if part.node is MeshInstance3D else part.mesh
		if mesh.resource_path.get_slice("::", 0).get_extension().to_lower() not in MODEL_EXTENSIONS:
			continue
		var front: Vector3 = Vector3.MODEL_FRONT
		var node: Node3D = part.node
		var is_outside_model: bool = false
		while node != entity.node:
			is_outside_model = is_outside_model or not node.scene_file_path.is_empty()
			if is_outside_model:
				front = node.basis * front
			node = node.get_parent()
		return front.z > 0
	return false


# Returns the transform from the space of the parts of entity to that of frame.
static func _compute_correction(entity: Entity, frame: Transform3D) -> Transform3D:
	if frame.is_equal_approx(entity.transform):
		return Transform3D.IDENTITY
	var inverse: Basis = frame.basis.inverse()
	return Transform3D(
		inverse * entity.transform.basis, inverse * (entity.transform.origin - frame.origin)
	)


func _add_mesh(object: Dictionary, entity: Entity, frame: Transform3D) -> void:
	var node_name: String = meshes.add_art(
		entity.mesh_name, entity.art, _compute_correction(entity, frame)
	)
	for part: Part in entity.art:
		for material: Material in part.materials:
			_report.leave_out(part.node, meshes.materials.find_fault(material))
		if not meshes.has_triangles(part.mesh):
			_report.leave_out(
				part.node, "its mesh has no triangles, or a vertex that is not finite"
			)
	if node_name:
		object.mesh = "%s#%s" % [_file_name, node_name]
	else:
		object.primitive = "box"
	Transforms.add_fields(object, frame)
	if not node_name:
		object.visible = false


func _add_colliders(object: Dictionary, entity: Entity, frame: Transform3D) -> void:
	var correction: Transform3D = _compute_correction(entity, frame)
	var entries: Array[Dictionary] = []
	if entity.is_player:
		_center_rays(entity)
	for part: Part in entity.colliders:
		var transform: Transform3D = correction * part.transform
		var bounds: AABB = frame * transform * _colliders.get_shape_bounds(part.shape)
		if not (Fields.in_range(bounds.position) and Fields.in_range(bounds.end)):
			_report.leave_out(part.node, "its position, size or scale is out of range")
			continue
		var entry: Dictionary = _colliders.create_entry(
			part.shape, transform, frame.basis, entity.mesh_name
		)
		if entry:
			entries.append(entry)
		else:
			_report.leave_out(
				part.node, "its shape has no triangles, or a vertex that is not finite"
			)
	object.collider = "none"
	if entries:
		object.collider = entries


# A separation ray holds the player above the ground, and must not widen the fitted capsule.
static func _center_rays(entity: Entity) -> void:
	for part: Part in entity.colliders:
		if part.node is CollisionShape3D and part.node.shape is SeparationRayShape3D:
			part.transform.origin *= Vector3.UP


func _add_behaviour(object: Dictionary, behaviour: Behaviour) -> void:
	var space: Basis = _index.poses.get_parent_basis(behaviour.get_parent())
	_report.leave_out(behaviour, Fields.add_behaviour(object, behaviour, space))


func _add_script(object: Dictionary, behaviour: Behaviour) -> void:
	var path: String = behaviour.starlark_file
	if path.is_empty():
		return
	if not FileAccess.file_exists(path):
		# The exporter fails on every logged error.
		push_error("%s does not exist, and %s uses it" % [path, _report.get_node_path(behaviour)])
	var absolute_path: String = ProjectSettings.globalize_path(ProjectSettings.localize_path(path))
	var ancestor: String = _directory.simplify_path()
	var prefix: String = ""
	while (
		not absolute_path.begins_with(ancestor.path_join(""))
		and ancestor != ancestor.get_base_dir()
	):
		ancestor = ancestor.get_base_dir()
		prefix += "../"
	object["script"] = prefix + absolute_path.trim_prefix(ancestor.path_join(""))


func _add_motion(object: Dictionary, entity: Entity, frame: Transform3D) -> void:
	var carrier: Entity = entity.carrier
	var has_motion: bool = entity.is_player or entity.has_behaviour_motion()
	if carrier and has_motion:
		_report.leave_out(entity.node, "the motion of %s, since it has its own" % carrier.name)
	elif carrier:
		var carried: Dictionary = {"position": object.position}
		_add_behaviour(carried, carrier.behaviour)
		for field: String in ["move", "spin"]:
			if carried.has(field):
				object[field] = carried[field]
	if not _index.poses.is_animated(entity.node):
		return
	if carrier or has_motion:
		_report.leave_out(entity.node, "its animation, since a behaviour moves it")
		return
	var baker: PathBaker = PathBaker.new(_index.poses, entity.node, frame)
	_report.leave_out(entity.node, baker.fault)
	if baker.path:
		object.path = baker.path
