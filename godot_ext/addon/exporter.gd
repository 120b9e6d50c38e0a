extends RefCounted
## Turns a Godot scene into a SEQUA level.
##
## [code]new(root, path)[/code] reads the scene, which must have been in the tree for a frame if it has CSG, and
## [method write] saves the level.

const Bodies := preload("export/bodies.gd")
const Dependencies := preload("export/dependencies.gd")
const Entity := preload("export/entity.gd")
const ErrorLog := preload("export/error_log.gd")
const Fields := preload("export/fields.gd")
const FollowCamera := preload("export/follow_camera.gd")
const Joints := preload("export/joints.gd")
const ObjectBuilder := preload("export/object_builder.gd")
const OutputFiles := preload("export/output_files.gd")
const Report := preload("export/report.gd")
const SceneFile := preload("export/scene_file.gd")
const SceneIndex := preload("export/scene_index.gd")
const SceneReader := preload("export/scene_reader.gd")

const MAX_LABEL_BYTES: int = 1000
const MAX_GROUND_DISTANCE: float = 10000

## The level's objects, in the order of the scene tree.
var objects: Array[Dictionary] = []
## The joints of its rigid bodies.
var joints: Array[Dictionary] = []
## The level's camera; empty for the default.
var camera: Dictionary = {}
## What is not exported in full, and the warnings.
var report: Report

var _scene_path: String
var _glb_path: String
var _errors: PackedStringArray
var _index: SceneIndex
var _builder: ObjectBuilder
var _names: Dictionary[String, Node] = {}
var _exported: Dictionary[Entity, Dictionary] = {}
var _player: Entity
var _followed: String


func _init(root: Node, path: String) -> void:
	_scene_path = ProjectSettings.globalize_path(path if path.is_absolute_path() else "res://".path_join(path))
	_glb_path = OutputFiles.select_glb_path(_scene_path)
	var error_log: ErrorLog = ErrorLog.new()
	OS.add_logger(error_log)
	report = Report.new(root)
	_index = SceneIndex.new(root, report)
	_builder = ObjectBuilder.new(_index, report, _scene_path.get_base_dir(), _glb_path.get_file())
	var reader: SceneReader = SceneReader.new(root, _index, report)
	for entity: Entity in reader.entities:
		_add_object(entity)
	joints = Joints.new(_exported, _index, report).build_joints(reader.joints)
	var solids: Array[AABB] = _list_solid_bounds()
	_add_camera(reader.cameras, solids)
	_check_ground(solids)
	OS.remove_logger(error_log)
	_errors = Dependencies.new(root.scene_file_path).errors + error_log.get_messages()


## Returns why the files could not be written, or an empty string.
func write() -> String:
	if _errors:
		return "; ".join(_errors)
	if objects.is_empty():
		return "the scene has no shape that can be exported"
	var failure: String = OutputFiles.check_scene_path(_scene_path)
	if failure:
		return failure
	var files: Dictionary[String, PackedByteArray] = {}
	if not _builder.meshes.document.is_empty():
		if not _glb_path:
			return "%s and %s exist and are not from an export; choose another output" % OutputFiles.get_glb_paths(_scene_path)
		files = OutputFiles.get_glb_files(_glb_path, _builder.meshes.document.encode())
	var has_body: bool = objects.any(_has_any.bind(["body"] as Array[String]))
	files[_scene_path] = SceneFile.encode(camera, objects, {"gravity": Bodies.get_gravity()} if has_body else {}, joints)
	return OutputFiles.replace_files(files)


func _add_object(entity: Entity) -> void:
	var object: Dictionary = _builder.build_object(entity)
	if object.is_empty():
		return
	if _names.has(object.name) and not entity.instances:
		if object.name != entity.name:
			report.leave_out(entity.behaviour, 'its object_name, since "%s" is taken by %s' % [object.name, report.get_node_path(_names[object.name])])
		object.name = entity.name
		while _names.has(object.name):
			object.name += "_"
	if " ".join([object.name] + Array(object.get("tags", []))).to_utf8_buffer().size() > MAX_LABEL_BYTES:
		report.leave_out(entity.node, "its name and tags take more than %d bytes" % MAX_LABEL_BYTES)
		return

	_exported[entity] = object
	if entity.instances.is_empty():
		_names[object.name] = entity.node
		objects.append(object)
	for name: String in entity.instances:
		var instance: Dictionary = object.duplicate()
		instance.position = entity.instances[name]
		while _names.has(name):
			name += "_"
		instance.name = name
		_names[name] = entity.node
		objects.append(instance)
	if entity.is_player:
		_player = entity
	if entity.behaviour and entity.behaviour.camera_follows:
		if _followed:
			report.leave_out(entity.behaviour, "its camera_follows; the camera already follows %s" % _followed)
		else:
			_followed = object.name


func _add_camera(cameras: Dictionary[Camera3D, Entity], solids: Array[AABB]) -> void:
	var candidates: Array[Camera3D] = cameras.keys()
	var chosen: int = maxi(0, candidates.find_custom(func(candidate: Camera3D) -> bool: return candidate.current))
	var world: Transform3D = Transform3D.IDENTITY
	for index: int in candidates.size():
		var node: Camera3D = candidates[index]
		if index != chosen:
			report.leave_out(node, "%s is the level's one camera" % report.get_node_path(candidates[chosen]))
			continue
		world = _index.poses.get_world_transform(node)
		report.leave_out(node, Fields.add_camera(camera, node, world))
		if not _followed:
			_followed = _find_mover_name(cameras[node])
	# In Godot a script makes the camera follow a body.
	if _player and _index.player_body and _followed in ["", _exported[_player].name]:
		_followed = _exported[_player].name
		FollowCamera.frame_player(camera, world.basis, _builder.compute_bounds(_player), solids)
	if _followed:
		camera.follow = _followed


# Returns the name of the object that moves entity in play, or "".
func _find_mover_name(entity: Entity) -> String:
	if not entity:
		return ""
	var object: Dictionary = _exported.get(entity, {})
	return object.name if _has_any(object, ["player", "move", "spin", "path", "body"]) else _find_mover_name(entity.carrier)


func _list_solid_bounds() -> Array[AABB]:
	var solids: Array[AABB] = []
	for entity: Entity in _exported:
		if entity == _player or not _is_solid(_exported[entity]):
			continue
		var bounds: AABB = _builder.compute_bounds(entity)
		if entity.instances.is_empty():
			solids.append(bounds)
		for position: Vector3 in entity.instances.values():
			solids.append(AABB(bounds.position + position - entity.transform.origin, bounds.size))
	return solids


func _check_ground(solids: Array[AABB]) -> void:
	if _index.player and not _player:
		report.warnings.append("the level has no player: %s is left out" % report.get_node_path(_index.player))
	if solids.is_empty():
		report.warnings.append("the level has no ground: nothing is solid")
	elif _player:
		var bounds: AABB = _builder.compute_bounds(_player)
		var lower_half: AABB = AABB(bounds.position, bounds.size * Vector3(1, 0.5, 1))
		var column: AABB = lower_half.expand(bounds.position + MAX_GROUND_DISTANCE * Vector3.DOWN)
		if not solids.any(func(solid: AABB) -> bool: return solid.intersects(column)):
			report.warnings.append("the level has no ground: nothing solid is under %s" % _player.name)


static func _is_solid(object: Dictionary) -> bool:
	return object.get("collider") is not String and object.get("solid", not _has_any(object, ["trigger", "pickup", "hazard", "goal"]))


static func _has_any(object: Dictionary, fields: Array[String]) -> bool:
	return fields.any(func(field: String) -> bool: return object.has(field))
