extends RefCounted
## Replaces the files of an export together, and never a file that is not an export's.

const GlbDocument := preload("glb_document.gd")

const SCENE_PREFIX: String = '{\n  "sequaScene": '
const VERSION_PATTERN: String = '"sequaScene"\\s*:\\s*\\d'
## Keeps the editor from importing the .glb, which would extract its textures beside it.
const IMPORT_SETTINGS: String = '[remap]\n\nimporter="keep"\n'


## Returns the path of the .glb beside [param scene_path], or "" if other files have both its names.
static func select_glb_path(scene_path: String) -> String:
	var paths: Array[String] = get_glb_paths(scene_path)
	var index: int = paths.find_custom(GlbDocument.is_export)
	if index < 0:
		index = paths.find_custom(_is_unused)
	return paths[index] if index >= 0 else ""


static func get_glb_paths(scene_path: String) -> Array[String]:
	# In a mesh field, "#" starts the node's name.
	var stem: String = scene_path.get_file().get_basename().replace("#", "_")
	stem = scene_path.get_base_dir().path_join(stem)
	return [stem + ".glb", stem + ".export.glb"]


## Returns why [param path] must not be replaced by a scene file, or "".
static func check_scene_path(path: String) -> String:
	if DirAccess.dir_exists_absolute(path):
		return "cannot write %s: it is a directory" % path
	if not FileAccess.file_exists(path):
		return ""
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	if file and (file.get_length() == 0 or _is_scene_file(file.get_buffer(file.get_length()))):
		return ""
	return "%s exists and is not a scene file; choose another output, or delete it" % path


## Returns the files to write for a .glb, by path.
static func get_glb_files(
	path: String, bytes: PackedByteArray
) -> Dictionary[String, PackedByteArray]:
	var files: Dictionary[String, PackedByteArray] = {}
	if ProjectSettings.localize_path(path).begins_with("res://") and _is_unused(path + ".import"):
		files[path + ".import"] = IMPORT_SETTINGS.to_utf8_buffer()
	files[path] = bytes
	return files


## Writes [param files] in order. Returns why it failed, or "". After a failure every file is as it
## was, and a reader never sees part of one.
static func replace_files(files: Dictionary[String, PackedByteArray]) -> String:
	var previous: Dictionary[String, Variant] = {}
	for path: String in files:
		var old_bytes: Variant = null
		if FileAccess.file_exists(path):
			old_bytes = FileAccess.get_file_as_bytes(path)
		if old_bytes != null and old_bytes == files[path]:
			continue
		var error: Error = _replace_file(path, files[path])
		if error:
			_restore_files(previous)
			return "cannot write %s: %s" % [path, error_string(error)]
		previous[path] = old_bytes
	return ""


static func _restore_files(previous: Dictionary[String, Variant]) -> void:
	for path: String in previous:
		if previous[path] == null:
			DirAccess.remove_absolute(path)
		else:
			_replace_file(path, previous[path])


static func _replace_file(path: String, bytes: PackedByteArray) -> Error:
	var directory: DirAccess = DirAccess.open(path.get_base_dir())
	if not directory:
		return ERR_FILE_BAD_PATH
	if directory.is_link(path):
		var target: String = directory.read_link(path)
		path = target if target.is_absolute_path() else path.get_base_dir().path_join(target)
	var has_mode: bool = FileAccess.file_exists(path) and OS.get_name() != "Windows"
	var mode: int = FileAccess.get_unix_permissions(path) if has_mode else 0
	if has_mode and not mode & FileAccess.UNIX_WRITE_OWNER:
		return ERR_FILE_NO_PERMISSION
	var temporary_path: String = "%s.%d.tmp" % [path, OS.get_process_id()]
	var file: FileAccess = FileAccess.open(temporary_path, FileAccess.WRITE)
	if not file:
		return FileAccess.get_open_error()
	file.store_buffer(bytes)
	file.close()
	if has_mode:
		FileAccess.set_unix_permissions(temporary_path, mode)
	# Closing reports no error, even on a full disk.
	var error: Error = ERR_FILE_CANT_WRITE
	if FileAccess.get_file_as_bytes(temporary_path) == bytes:
		error = DirAccess.rename_absolute(temporary_path, path)
	if error:
		DirAccess.remove_absolute(temporary_path)
	return error


static func _is_unused(path: String) -> bool:
	return not FileAccess.file_exists(path) and not DirAccess.dir_exists_absolute(path)


static func _is_scene_file(bytes: PackedByteArray) -> bool:
	if bytes.slice(0, SCENE_PREFIX.length()) == SCENE_PREFIX.to_utf8_buffer():
		return true
	var is_utf16: bool = bytes.slice(0, 2).hex_encode() in ["fffe", "feff"]
	var text: String = bytes.get_string_from_utf16() if is_utf16 else bytes.get_string_from_utf8()
	var json: JSON = JSON.new()
	if json.parse(text) == OK:
		return json.data is Dictionary and json.data.get("sequaScene") is float
	# A scene file may have comments, which Godot's parser rejects.
	return RegEx.create_from_string(VERSION_PATTERN).search(text) != null
