@tool
class_name SequaSkin
extends Resource
## How the objects of one [code]semanticClass[/code] look in a [SequaView].
##
## Give a [member scene], or else a [member mesh], a [member material] or both.
## Meshes are drawn in batches. A scene is instantiated for each object, so it can animate.

## The class of the objects that get this look.
@export var semantic_class: int = 0:
	set(value):
		semantic_class = value
		emit_changed()

## Takes the place of the primitive.
@export var mesh: Mesh:
	set(value):
		mesh = value
		emit_changed()

## Covers the mesh or the primitive. The object's own color reaches it as the vertex color.
@export var material: Material:
	set(value):
		material = value
		emit_changed()

## Its root must be a [Node3D]. If that has a method
## [code]_sequa_tags_changed(tags: PackedStringArray)[/code], it is called at first and at each change.
## In the editor, only a [code]@tool[/code] script is.
@export var scene: PackedScene:
	set(value):
		scene = value
		emit_changed()

## Stretches the art to the object's size: a mesh from its own bounds, a scene from a one-metre cube
## about its origin. Otherwise only the object's position, rotation and scale apply.
@export var fit: bool = true:
	set(value):
		fit = value
		emit_changed()
