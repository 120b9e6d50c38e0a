extends RefCounted
## Leaves a group of nodes out of golden images, and describes the others for comparing two runs.

const EXCLUDED_GROUP: StringName = &"sequa_no_golden"
const STATE_USAGE: int = PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_SCRIPT_VARIABLE
const MAX_DEPTH: int = 6
## A node has an entry of its own, and the other classes are too large to read for each frame.
const SKIPPED_CLASSES: Array[String] = [
	"Node", "Script", "PackedScene", "ArrayMesh", "Texture", "Animation"
]

## Whether the next frame is a golden image.
var is_enabled: bool = false

var _tree: SceneTree
var _hidden_nodes: Array[VisualInstance3D] = []
var _object_hashes: Dictionary[int, int] = {}


func _init(tree: SceneTree) -> void:
	_tree = tree
	RenderingServer.frame_pre_draw.connect(_update_visibility)


## Returns a JSON object from each node's path and script to a hash of its properties.
func describe_nodes() -> String:
	var states: Dictionary[String, String] = {}
	_object_hashes.clear()
	_describe_subtree(_tree.root, states)
	return JSON.stringify(states)


# This uses the RenderingServer, so that the project's scripts observe no change.
func _update_visibility() -> void:
	for node: Variant in _hidden_nodes:
		if is_instance_valid(node):
			RenderingServer.instance_set_visible(node.get_instance(), node.is_visible_in_tree())
	_hidden_nodes.clear()
	if is_enabled:
		for node: Node in _tree.get_nodes_in_group(EXCLUDED_GROUP):
			_hide_subtree(node)


func _hide_subtree(node: Node) -> void:
	if node is VisualInstance3D:
		RenderingServer.instance_set_visible(node.get_instance(), false)
		_hidden_nodes.append(node)
	for child: Node in node.get_children(true):
		_hide_subtree(child)


func _describe_subtree(parent: Node, states: Dictionary[String, String]) -> void:
	for node: Node in parent.get_children(true):
		if node.is_in_group(EXCLUDED_GROUP):
			continue
		var description: String = str(node.get_path())
		if node.get_script():
			description += " (%s)" % node.get_script().resource_path
		states[description] = str(_hash_properties(node, 0))
		_describe_subtree(node, states)


func _hash_properties(object: Object, depth: int) -> int:
	var hashes: Array[int] = []
	for property: Dictionary in object.get_property_list():
		if property.usage & STATE_USAGE:
			hashes.append(_hash_value(object.get(property.name), depth + 1))
	return hashes.hash()


# Godot hashes an object by its address, and an RID by its number. Both differ between processes.
func _hash_value(value: Variant, depth: int) -> int:
	if depth > MAX_DEPTH:
		return 0
	match typeof(value):
		TYPE_OBJECT:
			return _hash_object(value, depth) if is_instance_valid(value) else 0
		TYPE_DICTIONARY:
			return _hash_value([value.keys(), value.values()], depth)
		TYPE_ARRAY:
			var hashes: Array[int] = []
			for element: Variant in value:
				hashes.append(_hash_value(element, depth + 1))
			return hashes.hash()
		TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL:
			return 0
	return hash(value)


func _hash_object(object: Object, depth: int) -> int:
	for skipped_class: String in SKIPPED_CLASSES:
		if object.is_class(skipped_class):
			return 0
	var id: int = object.get_instance_id()
	if id not in _object_hashes:
		_object_hashes[id] = _hash_properties(object, depth)
	return _object_hashes[id]
