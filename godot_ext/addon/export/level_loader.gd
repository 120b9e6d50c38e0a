extends RefCounted
## Opens a scene outside the editor as the editor would: only its @tool scripts run.

const Behaviour := preload("../behaviour.gd")
const ErrorLog := preload("error_log.gd")
const PlayerTuning := preload("player_tuning.gd")

## The scene is complete once this many frames pass with no node added or removed.
const STABLE_FRAME_COUNT: int = 3
const MAX_FRAME_COUNT: int = 120

## The root of the scene, inside the tree; null if it did not load.
var level: Node
## The errors that Godot reported.
var errors: PackedStringArray = []

var _autoplays: Dictionary[AnimationPlayer, StringName] = {}


## Imports the project in one process and repeats this command in another, because Godot reads its
## class and UID caches only at startup. Returns the exit code.
static func import_and_rerun(script_path: String, arguments: PackedStringArray) -> int:
	var godot: String = OS.get_executable_path()
	var project: PackedStringArray = [
		"--headless", "--path", ProjectSettings.globalize_path("res://")
	]
	print("importing the project")
	# A failed import shows as load errors in the second run.
	OS.execute(godot, project + PackedStringArray(["--import"]), [], true)
	var script: PackedStringArray = ["--no-header", "-s", script_path, "--"]
	var process_id: int = OS.create_process(godot, project + script + arguments)
	if process_id < 0:
		return 1
	while OS.is_process_running(process_id):
		OS.delay_msec(10)
	return OS.get_process_exit_code(process_id)


func load_level(tree: SceneTree, path: String) -> void:
	await tree.process_frame  # Errors of autoloads are not the scene's.
	var error_log: ErrorLog = ErrorLog.new()
	OS.add_logger(error_log)
	var scene: PackedScene = (load(path) as PackedScene) if ResourceLoader.exists(path) else null
	level = scene.instantiate() if scene else null
	if level:
		await _enter_tree_paused(tree)
	OS.remove_logger(error_log)
	errors = error_log.get_messages()


func _enter_tree_paused(tree: SceneTree) -> void:
	tree.paused = true
	for node: Node in [level] + Array(level.find_children("*", "", true, false)):
		_disable_gameplay(node)
	tree.node_added.connect(_disable_gameplay)
	tree.root.add_child(level)
	var stable_count: int = 0
	for frame: int in MAX_FRAME_COUNT:
		var node_count: int = tree.get_node_count()
		await tree.process_frame
		stable_count = stable_count + 1 if node_count == tree.get_node_count() else 0
		if stable_count == STABLE_FRAME_COUNT:
			break
	tree.node_added.disconnect(_disable_gameplay)
	# Godot warns that autoplay has no effect now, which is the intent.
	Engine.print_error_messages = false
	for player: Variant in _autoplays:
		if is_instance_valid(player):
			player.autoplay = _autoplays[player]
	Engine.print_error_messages = true


func _disable_gameplay(node: Node) -> void:
	var script: Script = node.get_script()
	if script and not script.is_tool() and node is not Behaviour:
		for connection: Dictionary in node.get_incoming_connections():
			if connection.flags & CONNECT_PERSIST:
				connection.signal.disconnect(connection.callable)
		if node is CharacterBody3D:
			node.set_meta(PlayerTuning.METADATA_KEY, PlayerTuning.read_settings(node))
		node.set_script(null)
	if node.is_class("SequaView"):
		node.auto_connect = false
	if node is AnimationPlayer and node.autoplay:
		_autoplays[node as AnimationPlayer] = node.autoplay
		Engine.print_error_messages = false
		node.autoplay = &""
		Engine.print_error_messages = true
