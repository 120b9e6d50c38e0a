extends RefCounted
## Checks the files that a saved scene uses, directly or indirectly.

const IMPORTED_DIRECTORY: String = "res://.godot/imported"

## One message for each file that does not exist.
var errors: PackedStringArray = []

var _paths: Dictionary[String, bool] = {}


func _init(scene_path: String) -> void:
	if FileAccess.file_exists(scene_path):
		_visit(scene_path)


## Whether Godot must import the project before the scene loads as it is on disk.
func needs_import() -> bool:
	var has_class_cache: bool = FileAccess.file_exists("res://.godot/global_script_class_cache.cfg")
	var addon_directory: String = get_script().resource_path.get_base_dir().get_base_dir() + "/"
	for path: String in _paths:
		if path.get_extension() == "gd":
			if not has_class_cache and not path.begins_with(addon_directory):
				return true
		elif _is_import_stale(path):
			return true
	return false


func _visit(path: String) -> void:
	_paths[path] = true
	if path.get_extension() == "gd" or not _is_loadable(path):
		return
	for dependency: String in ResourceLoader.get_dependencies(path):
		var used_path: String = _resolve_path(dependency)
		if _paths.has(used_path):
			continue
		if FileAccess.file_exists(used_path):
			_visit(used_path)
		else:
			errors.append("%s does not exist, and %s uses it" % [used_path, path])


# A dependency is "PATH" or "UID::TYPE::PATH". The UID follows a file that was moved.
static func _resolve_path(dependency: String) -> String:
	var fields: PackedStringArray = dependency.split("::")
	if not fields[0].begins_with("uid://"):
		return fields[0]
	var id: int = ResourceUID.text_to_id(fields[0])
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else fields[-1]


static func _is_loadable(path: String) -> bool:
	if FileAccess.file_exists(path + ".import"):
		return FileAccess.file_exists(_get_checksum_path(path))
	return ResourceLoader.exists(path)


static func _is_import_stale(path: String) -> bool:
	if not _is_loadable(path):
		return true
	if not FileAccess.file_exists(path + ".import"):
		return false
	var checksum_path: String = _get_checksum_path(path)
	if (
		FileAccess.get_modified_time(path + ".import")
		> FileAccess.get_modified_time(checksum_path) + 1
	):
		return true
	return FileAccess.get_md5(path) not in FileAccess.get_file_as_string(checksum_path)


static func _get_checksum_path(path: String) -> String:
	return IMPORTED_DIRECTORY.path_join("%s-%s.md5" % [path.get_file(), path.md5_text()])
