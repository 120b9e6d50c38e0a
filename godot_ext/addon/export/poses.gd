extends RefCounted
## Computes node transforms, with autoplaying animations applied, without changing the scene.

const TRANSFORM_PROPERTIES: PackedStringArray = [
	"position", "rotation", "rotation_degrees", "quaternion", "scale", "basis", "transform"
]
const PATH_FOLLOW_PROPERTIES: PackedStringArray = ["progress", "progress_ratio"]
const TRACK_PROPERTIES: Dictionary[int, String] = {
	Animation.TYPE_POSITION_3D: "position",
	Animation.TYPE_ROTATION_3D: "quaternion",
	Animation.TYPE_SCALE_3D: "scale",
}


## An animation track that changes the transform of a node.
class Track:
	var animation: Animation
	var index: int
	var property: NodePath
	var speed: float

	func is_looping() -> bool:
		return animation.loop_mode != Animation.LOOP_NONE

	## Returns the seconds until the track repeats or ends.
	func get_duration() -> float:
		var pass_count: int = 2 if animation.loop_mode == Animation.LOOP_PINGPONG else 1
		return pass_count * animation.length / absf(speed)

	func sample(seconds: float) -> Variant:
		var time: float = seconds * speed
		if animation.loop_mode == Animation.LOOP_PINGPONG:
			time = pingpong(time, animation.length)
		elif is_looping() and (time < 0 or time > animation.length + 1e-6):
			time = fposmod(time, animation.length)
		time = clampf(time, 0, animation.length)
		match animation.track_get_type(index):
			Animation.TYPE_POSITION_3D:
				return animation.position_track_interpolate(index, time)
			Animation.TYPE_ROTATION_3D:
				return animation.rotation_track_interpolate(index, time)
			Animation.TYPE_SCALE_3D:
				return animation.scale_track_interpolate(index, time)
			Animation.TYPE_BEZIER:
				return animation.bezier_track_interpolate(index, time)
		return animation.value_track_interpolate(index, time)


var _root: Node
var _tracks: Dictionary[Node, Array] = {}
var _remotes: Dictionary[Node, RemoteTransform3D] = {}
var _start_transforms: Dictionary[Node, Transform3D] = {}
# Tracks are applied to these copies. _scratch_roots holds what must be freed.
var _scratch_nodes: Dictionary[Node, Node3D] = {}
var _scratch_roots: Array[Node] = []


func _init(root: Node) -> void:
	_root = root


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for scratch: Node in _scratch_roots:
			scratch.free()


## Registers the autoplaying animations among [param nodes]. Call it before any query.
func add_animations(nodes: Array[Node]) -> void:
	for node: Node in nodes:
		if node is AnimationPlayer and node.active and node.speed_scale != 0:
			_add_tracks(node)
	for node: Node in nodes:
		if node is RemoteTransform3D and node.use_global_coordinates and is_animated(node):
			var target: Node = node.get_node_or_null(node.remote_path)
			if target is Node3D and not _depends_on(node, target):
				_remotes[target] = node


## Returns the tracks that move [param node] relative to [param ancestor], or to the world.
func get_tracks(node: Node, ancestor: Node = null) -> Array[Track]:
	var tracks: Array[Track] = []
	while node and node != ancestor:
		tracks.append_array(_tracks.get(node, []))
		node = _remotes[node] if _remotes.has(node) else _get_spatial_parent(node)
	return tracks


func is_animated(node: Node, ancestor: Node = null) -> bool:
	return not _tracks.is_empty() and not get_tracks(node, ancestor).is_empty()


## Returns the world transform of [param node] at time 0.
func get_world_transform(node: Node3D) -> Transform3D:
	if not _start_transforms.has(node):
		_start_transforms[node] = sample_world_transform(node, 0)
	return _start_transforms[node]


## Returns the basis in which the position of [param node] is measured.
func get_parent_basis(node: Node3D) -> Basis:
	var parent: Node3D = _get_spatial_parent(node)
	return get_world_transform(parent).basis if parent else Basis.IDENTITY


## Returns the transform of [param node] relative to [param ancestor] at time 0. It is a product
## of local transforms, so that every instance of a scene gives the same bits.
func get_relative_transform(node: Node3D, ancestor: Node3D) -> Transform3D:
	if node == ancestor:
		return Transform3D.IDENTITY
	if node.is_scale_disabled() or _remotes.has(node):
		return get_world_transform(ancestor).affine_inverse() * get_world_transform(node)
	return get_relative_transform(node.get_parent(), ancestor) * _sample_local_transform(node, 0)


func sample_world_transform(node: Node3D, seconds: float) -> Transform3D:
	var world: Transform3D = _sample_local_transform(node, seconds)
	var parent: Node3D = _get_spatial_parent(node)
	if parent and seconds == 0:
		world = get_world_transform(parent) * world
	elif parent:
		world = sample_world_transform(parent, seconds) * world
	if node.is_scale_disabled():
		world.basis = world.basis.orthonormalized()
	return _apply_remote(_remotes[node], world, seconds) if _remotes.has(node) else world


func _apply_remote(remote: RemoteTransform3D, own: Transform3D, seconds: float) -> Transform3D:
	var source: Transform3D = sample_world_transform(remote, seconds)
	var rotation: Basis = (source if remote.update_rotation else own).basis.orthonormalized()
	var scale: Vector3 = (source if remote.update_scale else own).basis.get_scale().abs()
	var origin: Vector3 = (source if remote.update_position else own).origin
	return Transform3D(rotation.scaled_local(scale), origin)


func _sample_local_transform(node: Node3D, seconds: float) -> Transform3D:
	var parent: Node = node.get_parent()
	if node is BoneAttachment3D and parent is Skeleton3D and node.bone_idx >= 0:
		return parent.get_bone_global_rest(node.bone_idx)
	if parent is SpringArm3D:
		return Transform3D(node.basis, Vector3(0, 0, parent.spring_length))
	if not _tracks.has(node):
		return node.transform
	if not _scratch_nodes.has(node):
		_scratch_nodes[node] = _create_scratch_node(node)
	var scratch: Node3D = _scratch_nodes[node]
	for track: Track in _tracks[node]:
		scratch.set_indexed(track.property, track.sample(seconds))
	return scratch.transform


func _create_scratch_node(node: Node3D) -> Node3D:
	var follows_path: bool = node is PathFollow3D and node.get_parent() is Path3D
	var scratch: Node3D = PathFollow3D.new() if follows_path else Node3D.new()
	scratch.rotation_order = node.rotation_order
	scratch.transform = node.transform
	if not follows_path:
		_scratch_roots.append(scratch)
		return scratch
	for property: Dictionary in ClassDB.class_get_property_list("PathFollow3D", true):
		if property.usage & PROPERTY_USAGE_STORAGE:
			scratch.set(property.name, node.get(property.name))
	var path: Path3D = Path3D.new()
	path.curve = node.get_parent().curve
	path.add_child(scratch)
	# A PathFollow3D updates its transform only inside the tree.
	(Engine.get_main_loop() as SceneTree).root.add_child(path)
	_scratch_roots.append(path)
	return scratch


func _add_tracks(player: AnimationPlayer) -> void:
	var base: Node = player.get_node_or_null(player.root_node)
	if not base or not player.has_animation(player.autoplay):
		return
	var animation: Animation = player.get_animation(player.autoplay)
	for index: int in animation.get_track_count():
		var path: NodePath = animation.track_get_path(index)
		var target: Node = base.get_node_or_null(NodePath(path.get_concatenated_names()))
		var property: String = _get_track_property(animation, index, target)
		if property:
			var track: Track = Track.new()
			track.animation = animation
			track.index = index
			track.property = NodePath(property)
			track.speed = player.speed_scale
			_tracks.get_or_add(target, []).append(track)


# Returns "" unless the track changes the transform of target.
func _get_track_property(animation: Animation, index: int, target: Node) -> String:
	if target is not Node3D or not animation.track_is_enabled(index):
		return ""
	if animation.track_get_key_count(index) == 0:
		return ""
	var type: int = animation.track_get_type(index)
	var path: NodePath = animation.track_get_path(index)
	if path.get_subname_count() == 0:
		return TRACK_PROPERTIES.get(type, "")
	var property: String = path.get_subname(0)
	var is_progress: bool = target is PathFollow3D and property in PATH_FOLLOW_PROPERTIES
	var is_value: bool = type in [Animation.TYPE_VALUE, Animation.TYPE_BEZIER]
	if is_value and (is_progress or property in TRANSFORM_PROPERTIES):
		return path.get_concatenated_subnames()
	return ""


func _depends_on(node: Node, other: Node) -> bool:
	if node == null or node == other:
		return node != null
	return _depends_on(_get_spatial_parent(node), other) or _depends_on(_remotes.get(node), other)


func _get_spatial_parent(node: Node3D) -> Node3D:
	return null if node == _root or node.top_level else node.get_parent() as Node3D
