extends RefCounted
## One mesh or one collision shape of an exported object.

var node: Node3D
## Relative to the node of the entity that holds the part.
var transform: Transform3D
## Set for art.
var mesh: Mesh
## The active material of each surface of [member mesh]. An entry may be null.
var materials: Array[Material] = []
## Whether [member node] draws exactly this part, so that a SEQUA primitive may stand for it.
var is_whole_node: bool = false
## Set for a collider.
var shape: Shape3D


func _init(source: Node3D, relative: Transform3D) -> void:
	node = source
	transform = relative
