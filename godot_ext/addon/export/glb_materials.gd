extends RefCounted
## Converts Godot materials and their albedo textures to glTF.

const GlbDocument := preload("glb_document.gd")

## What Godot draws on a surface with no material, in linear light.
const DEFAULT_COLOR: Array[float] = [0.6, 0.6, 0.6, 1.0]
const MIME_TYPES: Dictionary[String, String] = {"89504e": "image/png", "ffd8ff": "image/jpeg"}
const FILTER_NEAREST: int = 9728
const WRAP_CLAMP: int = 33071
const NEAREST_FILTERS: Array[int] = [
	BaseMaterial3D.TEXTURE_FILTER_NEAREST,
	BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS,
	BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS_ANISOTROPIC,
]

var _document: GlbDocument
# The index of each texture's image, or -1 if its pixels cannot be read.
var _images: Dictionary[Texture2D, int] = {}


func _init(document: GlbDocument) -> void:
	_document = document


## Returns what glTF cannot show of [param material], or "".
func find_fault(material: Material) -> String:
	if material and material is not BaseMaterial3D:
		return "its %s has no color to read, so the shape is gray" % material.get_class()
	if material and material.albedo_texture and not has_texture(material):
		return "its %s, whose pixels cannot be read" % material.albedo_texture.get_class()
	return ""


func has_texture(material: Material) -> bool:
	if material is not BaseMaterial3D or not material.albedo_texture:
		return false
	if not _images.has(material.albedo_texture):
		_images[material.albedo_texture] = _add_image(material.albedo_texture)
	return _images[material.albedo_texture] >= 0


## Returns the index of the material of a primitive that has the glTF [param attributes].
func add_material(material: Material, attributes: Dictionary) -> int:
	var surface: Dictionary = {"baseColorFactor": DEFAULT_COLOR, "metallicFactor": 0}
	var entry: Dictionary = {"pbrMetallicRoughness": surface}
	if material is not BaseMaterial3D:
		return _document.add_entry("materials", entry)
	var color: Color = material.albedo_color.clamp().srgb_to_linear().clamp()
	surface.baseColorFactor = [color.r, color.g, color.b, color.a]
	if attributes.has("TEXCOORD_0"):
		surface.baseColorTexture = _create_texture_info(material)
	if material.cull_mode == BaseMaterial3D.CULL_DISABLED:
		entry.doubleSided = true
	if material.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		entry.alphaMode = "MASK"
		entry.alphaCutoff = material.alpha_scissor_threshold
	elif material.transparency != BaseMaterial3D.TRANSPARENCY_DISABLED:
		if color.a < 1 or attributes.has("TEXCOORD_0") or attributes.has("COLOR_0"):
			entry.alphaMode = "BLEND"
	return _document.add_entry("materials", entry)


func _create_texture_info(material: BaseMaterial3D) -> Dictionary:
	var sampler: Dictionary = {}
	if material.texture_filter in NEAREST_FILTERS:
		sampler.magFilter = FILTER_NEAREST
	if not material.texture_repeat:
		sampler.merge({"wrapS": WRAP_CLAMP, "wrapT": WRAP_CLAMP})
	var texture: Dictionary = {
		"source": _images[material.albedo_texture],
		"sampler": _document.add_entry("samplers", sampler),
	}
	var info: Dictionary = {"index": _document.add_entry("textures", texture)}
	var scale: Array[float] = [material.uv1_scale.x, material.uv1_scale.y]
	var offset: Array[float] = [material.uv1_offset.x, material.uv1_offset.y]
	if not material.uv1_triplanar and (scale != [1.0, 1.0] or offset != [0.0, 0.0]):
		_document.add_entry("extensionsUsed", "KHR_texture_transform")
		info.extensions = {"KHR_texture_transform": {"scale": scale, "offset": offset}}
	return info


func _add_image(texture: Texture2D) -> int:
	var bytes: PackedByteArray = _encode_texture(texture)
	if bytes.is_empty():
		return -1
	var view: int = _document.add_buffer_view(bytes, 0)
	return _document.add_entry("images", {"bufferView": view, "mimeType": _get_mime_type(bytes)})


# The source file is preferred: the imported copy may be compressed with loss, differently by GPU.
static func _encode_texture(texture: Texture2D) -> PackedByteArray:
	var path: String = texture.resource_path
	var image: Image
	if texture is CompressedTexture2D and FileAccess.file_exists(path):
		var bytes: PackedByteArray = FileAccess.get_file_as_bytes(path)
		if _get_mime_type(bytes):
			return bytes
		if path.get_extension().to_lower() in ["webp", "tga", "bmp"]:
			image = Image.load_from_file(ProjectSettings.globalize_path(path))
	elif texture is GradientTexture1D or texture is GradientTexture2D:
		# Without a renderer, a gradient that a material already uses has lost its image.
		image = texture.duplicate().get_image()
	if not image and texture is not ViewportTexture:
		image = texture.get_image()
	if not image or image.is_empty():
		return []
	image = image.duplicate()
	if image.is_compressed() and image.decompress() != OK:
		return []
	image.clear_mipmaps()
	return image.save_png_to_buffer()


static func _get_mime_type(bytes: PackedByteArray) -> String:
	return MIME_TYPES.get(bytes.slice(0, 3).hex_encode(), "")
