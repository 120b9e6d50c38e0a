@tool
class_name SequaSkins
extends Resource
## Maps each [code]semanticClass[/code] to your own art, for [member SequaView.skins].

# By path, since class names are unknown in a project that the editor has never opened.
const Entry := preload("skin.gd")

## Objects of a class that is not listed are drawn as primitives.
@export var skins: Array[Entry] = []:
	set(value):
		for skin: Entry in skins:
			if skin and skin.changed.is_connected(emit_changed):
				skin.changed.disconnect(emit_changed)
		skins = value
		for skin: Entry in skins:
			if skin and not skin.changed.is_connected(emit_changed):
				skin.changed.connect(emit_changed)
		emit_changed()
