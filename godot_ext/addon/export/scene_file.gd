extends RefCounted
# Writes a scene file, one object a line, so that a change to a level is a small diff.


static func encode(camera: Dictionary, objects: Array[Dictionary], settings: Dictionary, joints: Array[Dictionary]) -> PackedByteArray:
	var lines: PackedStringArray = []
	# The cells of a GridMap repeat all their fields but the name and the position.
	var cache: Dictionary[Array, String] = {}
	for object: Dictionary in objects:
		lines.append("    " + _format_object(object, cache))
	var text: String = '{\n  "sequaScene": 1,\n'
	if camera:
		text += '  "camera": %s,\n' % _text(camera)
	for key: String in settings:
		text += '  "%s": %s,\n' % [key, _text(settings[key])]
	if joints:
		text += '  "joints": [\n    %s\n  ],\n' % ",\n    ".join(joints.map(_text))
	text += '  "objects": [\n%s\n  ]\n}\n' % ",\n".join(lines)
	return text.to_utf8_buffer()


static func _format_object(object: Dictionary, cache: Dictionary[Array, String]) -> String:
	var parts: PackedStringArray = []
	for key: String in object:
		var value: Variant = object[key]
		if key == "name":
			parts.append('"name": ' + JSON.stringify(value))
		elif key == "position":
			parts.append('"position": [%s, %s, %s]' % [_number(value.x), _number(value.y), _number(value.z)])
		else:
			var field: Array = [key, value]
			if not cache.has(field):
				cache[field] = _text({key: value}).trim_prefix("{").trim_suffix("}")
			parts.append(cache[field])
	return "{%s}" % ", ".join(parts)


static func _text(value: Variant) -> String:
	var parts: PackedStringArray = []
	match typeof(value):
		TYPE_FLOAT:
			return _number(value)
		TYPE_VECTOR3:
			return _text([value.x, value.y, value.z])
		TYPE_QUATERNION:
			return _text([value.x, value.y, value.z, value.w])
		TYPE_ARRAY, TYPE_PACKED_STRING_ARRAY:
			for item: Variant in value:
				parts.append(_text(item))
			return "[%s]" % ", ".join(parts)
		TYPE_DICTIONARY:
			for key: String in value:
				parts.append('"%s": %s' % [key, JSON.stringify(value[key], "", true, true) if key == "props" else _text(value[key])])
			return "{%s}" % ", ".join(parts)
	return JSON.stringify(value)


# Seven digits are what Godot's 32-bit transforms hold. More would be noise.
static func _number(value: float) -> String:
	var text: String = String.num(value, clampi(7 - str(absi(int(value))).length(), 0, 6)).trim_suffix(".0")
	return "0" if text == "-0" else text
