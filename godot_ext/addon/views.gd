@tool
extends Node
# Keeps the dock's Core showing in the editor's 3D viewport.

var _studio: SequaStudio
# The URL that each view was given, by instance id, since a view may be freed at any time.
var _pointed: Dictionary[int, String] = {}
# For a scene with no view. As our child it is in the editor's 3D world but in no scene, so it cannot be saved.
var _spare: SequaView


func _init(studio: SequaStudio) -> void:
	_studio = studio
	studio.attached.connect(refresh)
	studio.detached.connect(refresh.unbind(1))


func _enter_tree() -> void:
	get_tree().node_added.connect(_on_node_came_or_went)
	get_tree().node_removed.connect(_on_node_came_or_went)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_on_node_came_or_went)
	get_tree().node_removed.disconnect(_on_node_came_or_went)
	_point([], "")


func refresh() -> void:
	if not is_inside_tree():
		return
	var attached: bool = _studio.is_attached()
	var root: Node = EditorInterface.get_edited_scene_root()
	var views: Array[Node] = []
	if attached and root:
		views = root.find_children("*", "SequaView", true, false)
		if root is SequaView:
			views.append(root)
	if attached and views.is_empty():
		if not _spare:
			_spare = SequaView.new()
			_spare.auto_connect = false
			add_child(_spare)
		views.append(_spare)
	elif _spare:
		_spare.queue_free()
		_spare = null
	_point(views, _studio.get_url())


func _point(views: Array[Node], url: String) -> void:
	var before: Dictionary[int, String] = _pointed
	_pointed = {}
	for view: SequaView in views:
		_pointed[view.get_instance_id()] = url
		if before.get(view.get_instance_id()) != url:
			view.connect_to(url)
	for id: int in before:
		var view: SequaView = instance_from_id(id)
		if view and not _pointed.has(id):
			view.connect_to("")


func _on_node_came_or_went(node: Node) -> void:
	if node is SequaView and node.get_parent() != self:
		refresh.call_deferred()
