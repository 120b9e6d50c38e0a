extends Logger
## Collects the errors that Godot prints while it is registered with [method OS.add_logger].

var _messages: PackedStringArray = []
var _mutex: Mutex = Mutex.new()


func get_messages() -> PackedStringArray:
	_mutex.lock()
	var messages: PackedStringArray = _messages.duplicate()
	_mutex.unlock()
	return messages


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_WARNING:
		return
	var message: String = rationale if rationale else code
	if error_type == ERROR_TYPE_SCRIPT:
		message = "%s:%d: %s" % [file, line, message]
	_mutex.lock()
	if not _messages.has(message):
		_messages.append(message)
	_mutex.unlock()
