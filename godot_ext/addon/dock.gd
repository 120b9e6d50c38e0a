@tool
extends VBoxContainer
## The SEQUA dock: starts or attaches to a Core, steers it, and exports the edited scene.

const Exporter := preload("exporter.gd")
const Timeline := preload("timeline.gd")

# The section of the editor's project metadata, which is outside version control.
const METADATA: String = "sequa"
const ICONS: Dictionary[String, String] = {
	"BrowseSource": "Folder", "BrowseProgram": "Folder", "Restart": "Reload", "Step": "NextFrame",
	"PreviousMark": "PagePrevious", "NextMark": "PageNext",
}

## Set before the dock enters the tree. It is null while dock.tscn itself is edited.
var studio: SequaStudio

var _connecting: bool = false
var _paused: bool = false
var _notice: String = ""
var _dialog: EditorFileDialog
var _on_chosen: Callable

@onready var _source: LineEdit = %Source
@onready var _program: LineEdit = %Program
@onready var _address: LineEdit = %Address
@onready var _status: Label = %Status
@onready var _messages: RichTextLabel = %Messages
@onready var _timeline: Timeline = %Timeline


func _ready() -> void:
	if not studio:
		return
	_source.text = _recall("source", "")
	_program.text = _recall("program", "")
	_dialog = EditorFileDialog.new()
	_dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	_dialog.file_selected.connect(func(path: String) -> void: _on_chosen.call(ProjectSettings.localize_path(path)))
	add_child(_dialog)

	%BrowseSource.pressed.connect(_browse.bind(_source, "Choose a Scene File or a Recording", ["*.json, *.sequa ; Scene files and recordings"]))
	%BrowseProgram.pressed.connect(_browse.bind(_program, "Choose Your Game's Program", []))
	%Start.pressed.connect(_start)
	_source.text_submitted.connect(_start.unbind(1))
	%Attach.pressed.connect(_attach)
	_address.text_submitted.connect(_attach.unbind(1))
	_address.text_changed.connect(func(text: String) -> void: _address.secret = "token" in text)
	%Stop.pressed.connect(_stop)
	%Export.pressed.connect(_choose_export)
	%Pause.pressed.connect(studio.toggle_pause)
	%Step.pressed.connect(studio.step)
	%Restart.pressed.connect(studio.restart)
	%PreviousMark.pressed.connect(studio.seek_previous_mark)
	%NextMark.pressed.connect(studio.seek_next_mark)
	_timeline.scrubbed.connect(studio.scrub_to)
	_messages.meta_clicked.connect(_select_node)

	studio.attached.connect(_settle.bind(""))
	studio.detached.connect(_settle)
	studio.request_failed.connect(_say.bind("error_color"))
	studio.transport_changed.connect(_refresh)
	theme_changed.connect(_apply_theme)
	_apply_theme()


func _start() -> void:
	var source: String = _source.text.strip_edges()
	var program: String = _program.text.strip_edges()
	_remember("source", source)
	_remember("program", program)
	if source.get_extension().to_lower() in ["tscn", "scn"]:
		_say("A Core cannot run a Godot scene. Open it and press Export level, then start the .json file.", "error_color")
		return
	if program and DirAccess.dir_exists_absolute(program):
		_say("The program is a folder. Build the game there with go build, and choose the file that makes.", "error_color")
		return
	_begin_connecting()
	studio.start_core(ProjectSettings.globalize_path(program), ProjectSettings.globalize_path(source))


func _attach() -> void:
	var core: String = _address.text.strip_edges()
	if "token" in core:
		_address.text = ""
		_address.secret = false
	_begin_connecting()
	studio.attach(core)


func _begin_connecting() -> void:
	_stop()
	_connecting = true
	_refresh()


func _stop() -> void:
	studio.detach()
	_settle("")


func _settle(failure: String) -> void:
	_connecting = false
	_notice = ""
	_say(failure, "error_color")
	_refresh()


func _refresh() -> void:
	var attached: bool = studio.is_attached()
	var transport: Dictionary = studio.get_transport() if attached else {}
	var replay: bool = transport.get("last_tick", -1) >= 0
	_paused = transport.get("state") == "paused"
	%Stop.disabled = not (attached or _connecting)
	for button: Button in [%Pause, %Step, %Restart]:
		button.disabled = not attached or transport.state == "watching"
	for button: Button in [%PreviousMark, %NextMark]:
		button.disabled = not (replay and transport.marks)
	%Pause.icon = get_theme_icon("Play" if _paused else "Pause", "EditorIcons")
	%Pause.tooltip_text = "Resume" if _paused else "Pause"
	_timeline.show_transport(transport)
	_status.text = _describe(transport) if attached else "Connecting…" if _connecting else "No Core"
	_status.tooltip_text = _status.text # A narrow dock cuts it short.
	if transport.get("notice", "") not in ["", _notice]:
		_notice = transport.notice
		_say(_notice, "font_color")


func _describe(transport: Dictionary) -> String:
	var parts: PackedStringArray = [studio.get_address(), transport.state]
	if transport.state == "watching":
		return "  ·  ".join(parts)
	parts.append("tick %d of %d" % [transport.tick, transport.last_tick] if transport.last_tick >= 0 else "tick %d" % transport.tick)
	parts.append("%.2f s" % (float(transport.tick) / Timeline.TICKS_PER_SECOND))
	if transport.speed != 1:
		parts.append("speed ×%s" % transport.speed)
	if transport.diverged_at >= 0:
		parts.append("differs from the recording from tick %d" % transport.diverged_at)
	return "  ·  ".join(parts)


func _browse(field: LineEdit, title: String, filters: PackedStringArray) -> void:
	_choose(EditorFileDialog.FILE_MODE_OPEN_FILE, title, filters, field.text, field.set_text)


func _choose_export() -> void:
	var root: Node = EditorInterface.get_edited_scene_root()
	if not root:
		_say("Open the scene that you want to export.", "error_color")
		return
	var scene: String = root.scene_file_path
	var path: String = _recall("exports", {}).get(scene, (scene.get_basename() if scene else "res://level") + ".json")
	_choose(EditorFileDialog.FILE_MODE_SAVE_FILE, "Export Level", ["*.json ; Scene files"], path, _export)


func _choose(mode: EditorFileDialog.FileMode, title: String, filters: PackedStringArray, path: String, then: Callable) -> void:
	_on_chosen = then
	_dialog.file_mode = mode
	_dialog.title = title
	_dialog.filters = filters
	_dialog.current_path = ProjectSettings.globalize_path(path if path else "res://")
	_dialog.popup_file_dialog()


func _export(path: String) -> void:
	var root: Node = EditorInterface.get_edited_scene_root()
	var exporter: Exporter = Exporter.new(root, path)
	var failure: String = exporter.write()
	if failure:
		_say("Not exported: %s." % failure, "error_color")
	else:
		_say("Wrote %s: %d exported, %d left out." % [path, exporter.objects.size(), exporter.report.count_left_out()], "font_color")
		_remember("exports", _recall("exports", {}).merged({root.scene_file_path: path}, true))
		_source.text = path
	_messages.push_color(get_theme_color("warning_color", "Editor"))
	for note: String in exporter.report.format_notes():
		_messages.newline()
		_messages.add_text(note)
	for cause: String in exporter.report.left_out:
		_messages.newline()
		_messages.add_text("left out: %s (%d):" % [cause, exporter.report.left_out[cause].size()])
		for node_path: String in exporter.report.left_out[cause]:
			_messages.add_text("  ")
			_messages.push_meta(node_path)
			_messages.add_text(node_path)
			_messages.pop()


func _select_node(path: String) -> void:
	var root: Node = EditorInterface.get_edited_scene_root()
	if root and root.has_node(path):
		EditorInterface.edit_node(root.get_node(path))


func _say(text: String, color: String) -> void:
	_messages.clear()
	_messages.push_color(get_theme_color(color, "Editor"))
	_messages.add_text(text)
	_messages.pop()


func _apply_theme() -> void:
	for button: String in ICONS:
		get_node("%" + button).icon = get_theme_icon(ICONS[button], "EditorIcons")
	_messages.custom_minimum_size.y = 56 * EditorInterface.get_editor_scale()
	_refresh()


func _recall(key: String, fallback: Variant) -> Variant:
	return EditorInterface.get_editor_settings().get_project_metadata(METADATA, key, fallback)


func _remember(key: String, value: Variant) -> void:
	EditorInterface.get_editor_settings().set_project_metadata(METADATA, key, value)
