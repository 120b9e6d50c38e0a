extends RefCounted
## What must be known of a whole scene before its nodes are grouped into objects.

const Behaviour := preload("../behaviour.gd")
const Entity := preload("entity.gd")
const Fields := preload("fields.gd")
const PlayerFinder := preload("player_finder.gd")
const Poses := preload("poses.gd")
const Report := preload("report.gd")

const ALL_LAYERS: int = 0xFFFFFFFF

var poses: Poses
## Whether the scene has no solid collider, in which case whatever is drawn is solid.
var is_block_out: bool = true
## The valid behaviour of each node that has one.
var behaviours: Dictionary[Node, Behaviour] = {}
## Nodes that hold the art of their only body or area, with which they form one object.
var wrappers: Dictionary[Node, Entity.Kind] = {}
var player: Node3D
## The body at or under [member player], or null.
var player_body: PhysicsBody3D

var _root: Node
var _report: Report
var _nodes: Array[Node] = []
var _kinds: Dictionary[Node, Entity.Kind] = {}
# Per node, counts that include the node itself: x meshes, y solid bodies, z areas.
var _subtree_counts: Dictionary[Node, Vector3i] = {}
var _player_areas: Array[Node] = []


func _init(root: Node, report: Report) -> void:
	_root = root
	_report = report
	poses = Poses.new(root)
	var counts: Vector3i = _index_subtree(root)
	is_block_out = counts.y == 0
	if counts.y or counts.z:
		poses.add_animations(_nodes)
	for node: Node in _nodes:
		if node is Behaviour:
			report.leave_out(node, _assign_behaviour(node))
	if not player:
		_detect_player()
	if player:
		_index_player()
	for node: Node in _kinds:
		_assign_wrapper(node)


## Returns how [param node] itself collides in Godot.
func get_kind(node: Node) -> Entity.Kind:
	return _kinds.get(node, Entity.Kind.ART)


## Returns the kind of the colliders under [param node] that [param behaviour] applies to.
func select_kind(node: Node, behaviour: Behaviour) -> Entity.Kind:
	var counts: Vector3i = _subtree_counts[node]
	var is_touched: bool = behaviour.role not in [Behaviour.Role.SCENERY, Behaviour.Role.PLAYER]
	if counts.z and is_touched and behaviour.solid != Behaviour.Solidity.SOLID:
		return Entity.Kind.TRIGGER
	if counts.y or node == player:
		return Entity.Kind.SOLID
	return Entity.Kind.TRIGGER if counts.z and not is_block_out else Entity.Kind.ART


## Returns why the player in Godot never touches the body or area [param node], or "".
func find_layer_fault(node: Node3D) -> String:
	if node is CollisionObject3D and node.disable_mode == CollisionObject3D.DISABLE_MODE_REMOVE:
		if _is_process_disabled(node):
			return "its collider, since its process_mode is Disabled"
	if node is Area3D:
		var layers: int = player_body.collision_layer if player_body else ALL_LAYERS
		var is_detected: bool = false
		for area: Area3D in _player_areas:
			layers |= area.collision_layer
			is_detected = is_detected or (area.collision_mask & node.collision_layer) != 0
		if (node.monitoring and node.collision_mask & layers) or (node.monitorable and is_detected):
			return ""
		return "its trigger, since the area does not monitor the player's collision layer"
	if node.collision_layer & (player_body.collision_mask if player_body else ALL_LAYERS):
		return ""
	return "its collider, since the player's collision_mask has none of its layers"


func _is_process_disabled(node: Node) -> bool:
	while node != _root and node.process_mode == Node.PROCESS_MODE_INHERIT:
		node = node.get_parent()
	return node.process_mode == Node.PROCESS_MODE_DISABLED


func _index_subtree(node: Node) -> Vector3i:
	if node.is_class("SequaView"):
		return Vector3i.ZERO
	_nodes.append(node)
	var kind: Entity.Kind = _classify(node)
	if kind != Entity.Kind.ART:
		_kinds[node] = kind
	var is_mesh: bool = node is MeshInstance3D or node is CSGShape3D or node is GridMap
	var counts: Vector3i = Vector3i(
		int(is_mesh), int(kind == Entity.Kind.SOLID), int(kind == Entity.Kind.TRIGGER)
	)
	for child: Node in node.get_children(true):
		counts += _index_subtree(child)
	_subtree_counts[node] = counts
	return counts


static func _classify(node: Node) -> Entity.Kind:
	var is_solid: bool = false
	if node is CollisionObject3D and node.get_children().any(_is_collider):
		if node is Area3D:
			return Entity.Kind.TRIGGER
		is_solid = true
	elif node is CSGShape3D:
		is_solid = node.use_collision and node.get_parent() is not CSGShape3D
	elif node is GridMap and node.mesh_library:
		for item: int in node.mesh_library.get_item_list():
			is_solid = is_solid or not node.mesh_library.get_item_shapes(item).is_empty()
	return Entity.Kind.SOLID if is_solid else Entity.Kind.ART


static func _is_collider(node: Node) -> bool:
	return node is CollisionShape3D or node is CollisionPolygon3D


# Returns why behaviour does not apply, or "".
func _assign_behaviour(behaviour: Behaviour) -> String:
	var parent: Node3D = behaviour.get_parent() as Node3D
	if behaviour == _root or not parent:
		return "it is not under a 3D node"
	var host: Node3D = _find_host(parent)
	if _subtree_counts[host] == Vector3i.ZERO:
		return "its parent has no mesh and no collider"
	if behaviours.has(host):
		return "the shape already has the behaviour %s" % behaviours[host].name
	if player and behaviour.role == Behaviour.Role.PLAYER:
		return "%s is already the player" % _report.get_node_path(player)
	var fields: Dictionary = {"position": poses.get_world_transform(host).origin}
	var fault: String = Fields.add_behaviour(fields, behaviour, poses.get_parent_basis(parent))
	if not fault:
		behaviours[host] = behaviour
		if behaviour.role == Behaviour.Role.PLAYER:
			player = host
	return fault


# A behaviour under a body's collider, or under its only mesh, applies to the body.
func _find_host(parent: Node3D) -> Node3D:
	var body: CollisionObject3D = parent.get_parent() as CollisionObject3D
	if not _kinds.has(body) or _kinds.has(parent):
		return parent
	if body.get_children().any(func(child: Node) -> bool: return child is Behaviour):
		return parent
	var has_all_art: bool = _subtree_counts[parent].x == _subtree_counts[body].x
	return body if has_all_art or _is_collider(parent) else parent


func _detect_player() -> void:
	var bodies: Array[Node] = []
	for node: Node in _kinds:
		if node is CharacterBody3D and not poses.is_animated(node) and not _has_other_role(node):
			bodies.append(node)
	var candidates: Array[Node] = PlayerFinder.find_candidates(bodies)
	if candidates.size() == 1:
		player = candidates[0]
		return
	var cause: String = "no CharacterBody3D is evidently the player"
	if candidates:
		cause = "it could be any of " + ", ".join(candidates.map(_report.get_node_path))
	_report.warnings.append(
		"the level has no player: %s. Add a SequaBehaviour with the role Player" % cause
	)


func _has_other_role(node: Node) -> bool:
	var behaviour: Behaviour = behaviours.get(node)
	if behaviour and (behaviour.role or behaviour.move_by or behaviour.spin_speed):
		return true
	return node != _root and _has_other_role(node.get_parent())


func _index_player() -> void:
	for node: Node in _kinds:
		if node != player and not player.is_ancestor_of(node):
			continue
		if node is Area3D:
			_player_areas.append(node)
		elif node is PhysicsBody3D and not player_body:
			player_body = node


# Imported models and "Create Collision Shape" put a body beside or under its art.
func _assign_wrapper(body: Node) -> void:
	if body == _root or (body is not StaticBody3D and body is not Area3D) or body.top_level:
		return
	var parent: Node3D = body.get_parent() as Node3D
	if not parent or _kinds.has(parent) or behaviours.has(parent) or body == player:
		return
	var counts: Vector3i = _subtree_counts[parent]
	if _subtree_counts[body].x or not counts.x or poses.is_animated(body, parent):
		return
	var is_instance: bool = parent != _root and not parent.scene_file_path.is_empty()
	var is_wrapper: bool = counts.y == 1 and (is_instance or parent is MeshInstance3D)
	if body is Area3D:
		var is_pickup: bool = (
			behaviours.has(body) and behaviours[body].role == Behaviour.Role.PICKUP
		)
		var is_item: bool = is_pickup and (is_instance or parent is MeshInstance3D)
		is_wrapper = counts.y == 0 and counts.z == 1
		is_wrapper = is_wrapper and (is_item or (is_instance and not is_block_out))
	if not is_wrapper:
		return
	wrappers[parent] = _kinds[body]
	if behaviours.has(body):
		behaviours[parent] = behaviours[body]
		behaviours.erase(body)
