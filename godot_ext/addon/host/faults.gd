extends Logger
## Keeps the first error that would make a project's picture wrong. Godot itself prints it and carries on.

var first := ""
## While a scene loads, any error counts. Otherwise only those of scripts, shaders and load() do.
var loading := false


func _log_error(_function: String, file: String, line: int, code: String, rationale: String,
		_editor_notify: bool, type: int, _backtraces: Array[ScriptBacktrace]) -> void:
	var is_load_error: bool = type == ERROR_TYPE_ERROR and (loading or file.ends_with("resource_loader.cpp"))
	if first.is_empty() and (type == ERROR_TYPE_SCRIPT or type == ERROR_TYPE_SHADER or is_load_error):
		first = rationale if rationale else code
		if type == ERROR_TYPE_SCRIPT:
			first = "%s:%d: %s" % [file, line, first]
