@tool
extends EditorPlugin
# Wires the dock to a Core, and the Core to the 3D viewport.

const Dock := preload("dock.gd")
const Views := preload("views.gd")

var _holder: EditorDock
var _studio: SequaStudio
var _views: Views


func _enter_tree() -> void:
	_studio = SequaStudio.new()
	_views = Views.new(_studio)
	add_child(_studio)
	add_child(_views)
	scene_changed.connect(_views.refresh.unbind(1))

	var dock: Dock = preload("dock.tscn").instantiate()
	dock.studio = _studio
	_holder = EditorDock.new()
	_holder.title = "SEQUA"
	_holder.layout_key = "sequa"
	_holder.default_slot = EditorDock.DOCK_SLOT_BOTTOM
	_holder.available_layouts = EditorDock.DOCK_LAYOUT_HORIZONTAL | EditorDock.DOCK_LAYOUT_FLOATING
	_holder.add_child(dock)
	add_dock(_holder)


func _exit_tree() -> void:
	_studio.detach()
	remove_dock(_holder)
	for node: Node in [_holder, _views, _studio]:
		node.queue_free()
