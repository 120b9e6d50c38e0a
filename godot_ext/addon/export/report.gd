extends RefCounted
## What an export left out, grouped by cause, and its warnings.

## The paths of the nodes that are not exported in full, by cause.
var left_out: Dictionary[String, PackedStringArray] = {}
## How many nodes of each kind are visual effects, and so no geometry.
var effect_counts: Dictionary[String, int] = {}
var warnings: PackedStringArray = []

var _root: Node
var _listed: Dictionary[Array, bool] = {}


func _init(root: Node) -> void:
	_root = root


func get_node_path(node: Node) -> String:
	return _root.get_path_to(node)


## Returns the path of [param node], in which a name that Godot generated, such as "@Node3D@57",
## is replaced by the class and the child index. The generated number differs from run to run.
func get_stable_path(node: Node) -> String:
	var path: String = get_node_path(node)
	if "@" not in path:
		return path
	var name: String = node.name
	if name.begins_with("@"):
		name = "%s-%d" % [node.get_class(), node.get_index(true)]
	return name if node.get_parent() == _root else get_stable_path(node.get_parent()) + "/" + name


## Does nothing if [param cause] is empty.
func leave_out(node: Node, cause: String) -> void:
	if cause and not _listed.has([node, cause]):
		_listed[[node, cause]] = true
		left_out.get_or_add(cause, PackedStringArray()).append(get_node_path(node))


func count_effect(kind: String) -> void:
	effect_counts[kind] = effect_counts.get(kind, 0) + 1


func count_left_out() -> int:
	return _listed.size()


## Returns the lines of the summary that name no node.
func format_notes() -> PackedStringArray:
	var lines: PackedStringArray = []
	var counts: PackedStringArray = []
	for kind: String in effect_counts:
		counts.append("%s (%d)" % [kind, effect_counts[kind]])
	if counts:
		lines.append("no geometry: " + ", ".join(counts))
	for warning: String in warnings:
		lines.append("warning: " + warning)
	return lines
