extends RefCounted
## A binary glTF 2.0 file under construction, which stores equal entries once.
##
## Unlike GLTFDocument, it copies image files without encoding them again.

const GENERATOR: String = "SEQUA exporter"
const MAGIC: int = 0x46546C67
const CHUNK_JSON: int = 0x4E4F534A
const CHUNK_BINARY: int = 0x004E4942
const HEADER_SIZE: int = 12
const CHUNK_HEADER_SIZE: int = 8
const COMPONENT_UINT32: int = 5125
const COMPONENT_FLOAT: int = 5126
const TARGET_VERTICES: int = 34962
const TARGET_INDICES: int = 34963

var _json: Dictionary = {"asset": {"generator": GENERATOR, "version": "2.0"}}
var _binary: PackedByteArray = []
var _indices: Dictionary[Array, int] = {}
var _root_indices: Array[int] = []
var _root_names: Dictionary[Array, String] = {}
var _name_counts: Dictionary[String, int] = {}


## Whether the file at [param path] was written by [method encode].
static func is_export(path: String) -> bool:
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	if not file or file.get_length() < HEADER_SIZE + CHUNK_HEADER_SIZE or file.get_32() != MAGIC:
		return false
	var prefix: PackedByteArray = ('{"asset":{"generator":"%s",' % GENERATOR).to_utf8_buffer()
	file.seek(HEADER_SIZE + CHUNK_HEADER_SIZE)
	return file.get_buffer(prefix.size()) == prefix


func is_empty() -> bool:
	return _root_indices.is_empty()


## Returns the index of [param entry] in the top-level array [param list], adding it if it is new.
func add_entry(list: String, entry: Variant) -> int:
	var key: Array = [list, entry]
	if not _indices.has(key):
		_indices[key] = _append_entry(list, entry)
	return _indices[key]


## Returns the index of a buffer view of [param bytes]. [param target] is 0 for an image.
func add_buffer_view(bytes: PackedByteArray, target: int) -> int:
	var key: Array = [target, bytes]
	if not _indices.has(key):
		var view: Dictionary = {
			"buffer": 0, "byteOffset": _binary.size(), "byteLength": bytes.size()
		}
		if target:
			view.target = target
		_indices[key] = _append_entry("bufferViews", view)
		_binary.append_array(bytes)
		while _binary.size() % 4:
			_binary.append(0)
	return _indices[key]


## Returns the index of an accessor of [param values], a packed array of glTF type [param type].
func add_accessor(values: Variant, type: String, extra_fields: Dictionary = {}) -> int:
	var is_index: bool = values is PackedInt32Array
	var target: int = TARGET_INDICES if is_index else TARGET_VERTICES
	var accessor: Dictionary = {
		"bufferView": add_buffer_view(values.to_byte_array(), target),
		"componentType": COMPONENT_UINT32 if is_index else COMPONENT_FLOAT,
		"count": values.size(),
		"type": type,
	}
	return add_entry("accessors", accessor.merged(extra_fields))


## Returns the unique name of a root node with an identity transform that holds [param nodes].
func add_root_node(preferred_name: String, nodes: Array[Dictionary]) -> String:
	if _root_names.has(nodes):
		return _root_names[nodes]
	var base_name: String = preferred_name.replace("#", "_")
	var name: String = base_name
	while _name_counts.has(name):
		_name_counts[base_name] += 1
		name = "%s-%d" % [base_name, _name_counts[base_name]]
	_name_counts[name] = 1
	_root_names[nodes] = name

	var root: Dictionary = {"name": name}
	if nodes.size() == 1 and nodes[0].size() == 1:
		root.merge(nodes[0])
	else:
		root.children = nodes.map(
			func(node: Dictionary) -> int: return _append_entry("nodes", node)
		)
	_root_indices.append(_append_entry("nodes", root))
	return name


func encode() -> PackedByteArray:
	var document: Dictionary = _json.merged(
		{
			"scene": 0,
			"scenes": [{"nodes": _root_indices}],
			"buffers": [{"byteLength": _binary.size()}]
		}
	)
	var text: PackedByteArray = JSON.stringify(document, "", false, true).to_utf8_buffer()
	while text.size() % 4:
		text.append(ord(" "))
	var length: int = HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + text.size() + _binary.size()
	var bytes: PackedByteArray = PackedInt32Array([MAGIC, 2, length]).to_byte_array()
	bytes.append_array(PackedInt32Array([text.size(), CHUNK_JSON]).to_byte_array())
	bytes.append_array(text)
	bytes.append_array(PackedInt32Array([_binary.size(), CHUNK_BINARY]).to_byte_array())
	bytes.append_array(_binary)
	return bytes


func _append_entry(list: String, entry: Variant) -> int:
	var entries: Array = _json.get_or_add(list, [])
	entries.append(entry)
	return entries.size() - 1
