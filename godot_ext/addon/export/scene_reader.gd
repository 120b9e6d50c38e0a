extends RefCounted
## Groups the meshes and colliders of a scene into entities, in the order of the scene tree.

const Behaviour := preload("../behaviour.gd")
const Colliders := preload("colliders.gd")
const Csg := preload("csg.gd")
const Entity := preload("entity.gd")
const Part := preload("part.gd")
const Report := preload("report.gd")
const SceneIndex := preload("scene_index.gd")
const Shape := preload("shape.gd")
const Skinning := preload("skinning.gd")

const EFFECT_CLASSES: PackedStringArray = [
	"GPUParticles3D", "CPUParticles3D", "Decal", "Label3D", "SpriteBase3D"
]

var entities: Array[Entity] = []
## Each camera, with the innermost entity that holds it, or null.
var cameras: Dictionary[Camera3D, Entity] = {}
var joints: Array[Joint3D] = []

var _index: SceneIndex
var _report: Report
var _skinning: Skinning = Skinning.new()
# The roots of the CSG trees whose shapes are exported one by one.
var _split_roots: Dictionary[Node, bool] = {}


func _init(root: Node, index: SceneIndex, report: Report) -> void:
	_index = index
	_report = report
	_visit(root, null, true)


func _visit(node: Node, entity: Entity, is_visible: bool) -> void:
	if node.is_class("SequaView"):
		return  # It shows a Core's objects, not this level's.
	if node is Camera3D:
		cameras[node as Camera3D] = null if node.top_level else entity
	if node is Node3D:
		is_visible = is_visible and node.visible
		entity = _select_entity(node, null if node.top_level else entity)
		_read_node(node, entity, is_visible)
	else:
		is_visible = true
		entity = null
	if node is InstancePlaceholder:
		_report.leave_out(node, "it is loaded as a placeholder")
	elif node is MissingNode:
		_report.leave_out(node, "its class or scene is missing")
	for child: Node in node.get_children(true):
		_visit(child, entity, is_visible)


# Returns the entity that node starts, or else enclosing.
func _select_entity(node: Node3D, enclosing: Entity) -> Entity:
	var kind: Entity.Kind = _index.wrappers.get(node, _index.get_kind(node))
	var behaviour: Behaviour = _index.behaviours.get(node)
	if behaviour and enclosing and enclosing.is_player:
		_report.leave_out(behaviour, "it is under a part of the player")
	elif behaviour and _is_baked_operand(node):
		_report.leave_out(behaviour, "its shape is baked into a CSG tree; put it under the root")
		behaviour = null
	if (enclosing and enclosing.is_player) or (kind == Entity.Kind.ART and not behaviour):
		return enclosing
	var is_mergeable: bool = enclosing and enclosing.merges_bodies and enclosing.kind == kind
	if is_mergeable and not behaviour and node != _index.player:
		if not _index.poses.is_animated(node, enclosing.node):
			return enclosing
		if not enclosing.has_behaviour_motion():
			behaviour = enclosing.behaviour

	var entity: Entity = _create_entity(node, enclosing)
	entity.kind = _index.select_kind(node, behaviour) if kind == Entity.Kind.ART else kind
	entity.behaviour = behaviour
	entity.is_player = node == _index.player
	entity.merges_bodies = _index.get_kind(node) == Entity.Kind.ART
	if node is GeometryInstance3D and not entity.is_player and not entity.has_behaviour_motion():
		var is_plain_shape: bool = _index.is_block_out and entity.kind == Entity.Kind.ART
		entity.merges_art = not is_plain_shape and (behaviour or node is not CSGShape3D)
	elif node is GridMap:
		entity.merges_art = behaviour != null
	if node is CSGCombiner3D and behaviour:
		entity.merges_art = true
	return entity


func _create_entity(node: Node3D, enclosing: Entity) -> Entity:
	var entity: Entity = Entity.new()
	entity.node = node
	entity.transform = _index.poses.get_world_transform(node)
	entity.name = _report.get_stable_path(node)
	if entity.name == "." and not _index.is_block_out:
		entity.name = node.name
	entity.mesh_name = node.scene_file_path.get_file().get_basename()
	if entity.mesh_name.is_empty():
		entity.mesh_name = String(node.name) if entity.name == "." else entity.name.get_file()
	if enclosing:
		entity.carrier = enclosing if enclosing.has_behaviour_motion() else enclosing.carrier
	entities.append(entity)
	return entity


# Returns entity if the art of node belongs to it, or else a new entity.
func _select_art_entity(node: Node3D, entity: Entity) -> Entity:
	if entity and (entity.merges_art or entity.node == node):
		return entity
	return _create_entity(node, entity)


func _read_node(node: Node3D, entity: Entity, is_visible: bool) -> void:
	if node is CollisionShape3D or node is CollisionPolygon3D:
		_read_collider(node, entity)
	elif node is CSGShape3D:
		_read_csg(node, entity, is_visible)
	elif node is GridMap:
		_read_grid_map(node, _select_art_entity(node, entity), is_visible)
	elif node is MeshInstance3D:
		if _is_drawn(node, node.mesh, is_visible):
			var part: Part = _add_art(
				_select_art_entity(node, entity), node, _skinning.get_rest_mesh(node)
			)
			part.is_whole_node = true
	elif node is MultiMeshInstance3D:
		if _is_drawn(node, node.multimesh.mesh if node.multimesh else null, is_visible):
			_read_multimesh(node, entity)
	elif node is RigidBody3D and not node.freeze and entity and not entity.is_player:
		if entity.rigid_body:
			_report.leave_out(node, "its own dynamics, since a behaviour merges it with a body")
		else:
			entity.rigid_body = node
	elif node is Joint3D:
		joints.append(node)
	elif Array(EFFECT_CLASSES).any(node.is_class):
		_report.count_effect(node.get_class())
	elif node is GeometryInstance3D:
		_report.leave_out(node, "%s has no mesh to export" % node.get_class())


func _is_drawn(node: GeometryInstance3D, mesh: Mesh, is_visible: bool) -> bool:
	if not is_visible or node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY:
		_report.leave_out(node, "it is hidden")
		return false
	if not mesh or mesh.get_surface_count() == 0:
		_report.leave_out(node, "it has no mesh")
		return false
	var material: BaseMaterial3D = _get_material(node, mesh, 0) as BaseMaterial3D
	if material and material.billboard_mode != BaseMaterial3D.BILLBOARD_DISABLED:
		_report.count_effect("billboard")
		return false
	if node.visibility_range_begin > 0 and not _index.is_block_out:
		_report.count_effect("distant level of detail")
		return false
	return true


static func _get_material(node: Node3D, mesh: Mesh, surface: int) -> Material:
	if node is MeshInstance3D:
		return node.get_active_material(surface)
	var instance: Node3D = Csg.root_of(node) if node is CSGShape3D else node
	if instance is GeometryInstance3D and instance.material_override:
		return instance.material_override
	return mesh.surface_get_material(surface)


func _add_art(
	entity: Entity, node: Node3D, mesh: Mesh, local: Transform3D = Transform3D.IDENTITY
) -> Part:
	var part: Part = Part.new(node, _index.poses.get_relative_transform(node, entity.node) * local)
	part.mesh = mesh
	for surface: int in mesh.get_surface_count():
		part.materials.append(_get_material(node, mesh, surface))
	entity.art.append(part)
	return part


func _add_collider(
	entity: Entity, node: Node3D, shape: Shape3D, local: Transform3D = Transform3D.IDENTITY
) -> void:
	var relative: Transform3D = _index.poses.get_relative_transform(node, entity.node)
	entity.colliders.append(Colliders.create_part(node, shape, relative * local))


# Whether the shapes of body, which is at or under the node of entity, are exported.
func _is_colliding(body: Node3D, entity: Entity) -> bool:
	if _index.get_kind(body) == Entity.Kind.ART:
		return false
	var fault: String = "" if entity.has_role() else _index.find_layer_fault(body)
	if entity.is_player:
		var is_own: bool = body == _index.player_body or body == entity.node
		fault = "" if is_own else "its collider, since the player collides as one capsule"
	_report.leave_out(body, fault)
	return fault.is_empty()


func _read_collider(node: Node3D, entity: Entity) -> void:
	if node.disabled:
		return
	if node.get_parent() is not CollisionObject3D or not entity:
		_report.leave_out(node, "its parent is no body or area, so it does not collide in Godot")
		return
	if not _is_colliding(node.get_parent(), entity):
		return
	var shapes: Array[Shape3D] = []
	if node is CollisionPolygon3D:
		shapes = Colliders.decompose_polygon(node)
	elif node.shape:
		shapes.append(node.shape)
	if shapes.is_empty():
		_report.leave_out(node, "it has no shape")
	elif _index.poses.is_animated(node, entity.node):
		_report.leave_out(node, "its animation; animate the body instead of its shape")
	for shape: Shape3D in shapes:
		_add_collider(entity, node, shape)


func _read_csg(node: CSGShape3D, entity: Entity, is_visible: bool) -> void:
	var root: CSGShape3D = Csg.root_of(node)
	if node == root and _should_split(root):
		_split_roots[root] = true
	var is_split: bool = _split_roots.has(root)
	if node is CSGCombiner3D if is_split else node != root:
		return
	var mesh: Mesh = _create_operand_mesh(node) if is_split else node.bake_static_mesh()
	var is_colliding: bool = (
		entity and (node == root or node.visible) and _is_colliding(root, entity)
	)
	var is_drawn: bool = (is_visible or not is_colliding) and _is_drawn(node, mesh, is_visible)
	if not is_drawn and not is_colliding:
		return
	var target: Entity = _select_art_entity(node, entity)
	if is_drawn:
		_add_art(target, node, mesh).is_whole_node = is_split
	if is_colliding and mesh.get_surface_count():
		target.kind = Entity.Kind.SOLID
		var shape: Shape3D = (
			Colliders.create_box(node.size) if is_split and node is CSGBox3D else null
		)
		_add_collider(target, node, shape if shape else mesh.create_trimesh_shape())


# A union of primitives stays primitives in a block-out, and where its shapes have behaviours.
func _should_split(root: CSGShape3D) -> bool:
	var operands: Array[CSGShape3D] = [root]
	var has_behaviour: bool = false
	for operand: CSGShape3D in operands:
		has_behaviour = has_behaviour or (operand != root and _index.behaviours.has(operand))
		if Csg.is_cutter(operand):
			return false
		if (
			operand is not CSGCombiner3D
			and Shape.new(operand, _index.poses.get_world_transform(operand)).fault
		):
			return false
		for child: Node in operand.get_children():
			if child is CSGShape3D and child.visible:
				operands.append(child)
	return _index.is_block_out or has_behaviour or (operands.size() == 1 and root is CSGBox3D)


func _is_baked_operand(node: Node3D) -> bool:
	return (
		node is CSGShape3D and Csg.root_of(node) != node and not _split_roots.has(Csg.root_of(node))
	)


static func _create_operand_mesh(node: CSGShape3D) -> Mesh:
	var mesh: PrimitiveMesh
	if node is CSGMesh3D and node.mesh is PrimitiveMesh:
		mesh = node.mesh.duplicate()
	elif node is CSGSphere3D:
		mesh = SphereMesh.new()
		mesh.radius = node.radius
		mesh.height = 2 * node.radius
	elif node is CSGBox3D:
		mesh = BoxMesh.new()
		mesh.size = node.size
	if mesh and node.material:
		mesh.material = node.material
	return mesh


func _read_grid_map(grid: GridMap, entity: Entity, is_visible: bool) -> void:
	if not grid.mesh_library:
		_report.leave_out(grid, "it has no mesh_library")
		return
	var is_colliding: bool = _is_colliding(grid, entity)
	var is_static: bool = not entity.carrier and not _index.poses.is_animated(grid)
	var is_instanced: bool = is_static and entity.node == grid and not entity.behaviour
	var items: PackedInt32Array = grid.mesh_library.get_item_list()
	# Cells of one item and orientation differ only in position, so they are converted once.
	var templates: Dictionary[Vector2i, Entity] = {}
	var cells: Array[Vector3i] = grid.get_used_cells()
	cells.sort()
	for cell: Vector3i in cells:
		var key: Vector2i = Vector2i(grid.get_cell_item(cell), grid.get_cell_item_orientation(cell))
		var position: Vector3 = grid.map_to_local(cell)
		if not templates.has(key):
			if not items.has(key.x):
				_report.leave_out(
					grid, "its cells of item %d, which its mesh_library lacks" % key.x
				)
				continue
			var basis: Basis = grid.get_cell_item_basis(cell) * grid.cell_scale
			if not is_instanced:
				_add_item(
					entity, grid, key.x, Transform3D(basis, position), is_visible, is_colliding
				)
				continue
			var template: Entity = _create_entity(grid, null)
			template.kind = entity.kind
			template.transform *= Transform3D(basis, position)
			if grid.mesh_library.get_item_name(key.x):
				template.mesh_name = grid.mesh_library.get_item_name(key.x)
			_add_item(template, grid, key.x, Transform3D.IDENTITY, is_visible, is_colliding)
			templates[key] = template
		var name: String = "%s/%d_%d_%d" % [entity.name, cell.x, cell.y, cell.z]
		templates[key].instances[name] = entity.transform * position


func _add_item(
	entity: Entity,
	grid: GridMap,
	item: int,
	cell: Transform3D,
	is_visible: bool,
	is_colliding: bool
) -> void:
	var library: MeshLibrary = grid.mesh_library
	if is_visible and library.get_item_mesh(item):
		_add_art(
			entity, grid, library.get_item_mesh(item), cell * library.get_item_mesh_transform(item)
		)
	var shapes: Array = library.get_item_shapes(item) if is_colliding else []
	for index: int in range(0, shapes.size(), 2):
		if shapes[index]:
			_add_collider(entity, grid, shapes[index], cell * shapes[index + 1])


func _read_multimesh(node: MultiMeshInstance3D, entity: Entity) -> void:
	var multimesh: MultiMesh = node.multimesh
	# Without a renderer, get_instance_transform returns the identity, but the buffer is kept.
	var buffer: PackedFloat32Array = multimesh.buffer
	var stride: int = 12 + 4 * (int(multimesh.use_colors) + int(multimesh.use_custom_data))
	if (
		multimesh.transform_format != MultiMesh.TRANSFORM_3D
		or buffer.size() != stride * multimesh.instance_count
	):
		_report.leave_out(node, "its MultiMesh has no buffer of 3D transforms")
		return
	var count: int = multimesh.visible_instance_count
	for index: int in multimesh.instance_count if count < 0 else count:
		var rows: PackedFloat32Array = buffer.slice(index * stride, index * stride + 12)
		var columns: Array[Vector3] = []
		for column: int in 4:
			columns.append(Vector3(rows[column], rows[column + 4], rows[column + 8]))
		var local: Transform3D = Transform3D(columns[0], columns[1], columns[2], columns[3])
		if entity and entity.merges_art and (entity.behaviour or entity.is_player):
			_add_art(entity, node, multimesh.mesh, local)
		else:
			var instance: Entity = _create_entity(node, entity)
			instance.name += "/%d" % index
			instance.transform *= local
			_add_art(instance, node, multimesh.mesh)
