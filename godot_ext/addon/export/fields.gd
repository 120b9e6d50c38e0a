extends RefCounted
# Turns cameras, materials and behaviours into the fields of a scene file.
# Each function adds to fields, and returns what it could not carry over, or "".

const Behaviour := preload("../behaviour.gd")
const Csg := preload("csg.gd")

const MAX_COORDINATE: float = 1e7
const RANGES: Dictionary[String, Array] = {
	"walk_speed": [0, 100], "run_speed": [0, 100], "jump_height": [0, 100], "gravity": [0, 200],
	"move_seconds": [0.00999999, 1e6], "move_wait": [0, 1e6], "spin_speed": [-1e5, 1e5],
	"semantic_class": [-2147483648, 2147483647],
}


static func in_range(vector: Vector3) -> bool:
	return vector.is_finite() and vector.abs()[vector.abs().max_axis_index()] <= MAX_COORDINATE


static func add_camera(fields: Dictionary, camera: Camera3D, world: Transform3D) -> String:
	var axes: Basis = world.basis.orthonormalized()
	var position: Vector3 = world.origin + axes.x * camera.h_offset + axes.y * camera.v_offset
	var target: Vector3 = position - 10 * axes.z
	if axes.y.y < 0.001:
		target += 0.01 * axes.y # Straight down has no heading.
	if camera.projection == Camera3D.PROJECTION_FRUSTUM:
		return "its projection is Frustum; set it to Perspective or Orthogonal"
	if camera.keep_aspect != Camera3D.KEEP_HEIGHT:
		return "SEQUA's field of view is vertical; set Keep Aspect to Keep Height"
	if absf(axes.x.y) > 0.001 or axes.y.y < -0.001 or axes.determinant() < 0:
		return "it is rolled or mirrored, and a scene file's camera is upright"
	if not (in_range(position) and in_range(target) and 1e-6 <= camera.near and camera.near < camera.far and camera.far <= 1e9):
		return "its position, near or far is out of range"
	fields.merge({"position": position, "lookAt": target, "verticalFovDeg": camera.fov, "near": camera.near, "far": camera.far})
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		fields.erase("verticalFovDeg")
		fields.orthographicHeight = minf(camera.size, MAX_COORDINATE)
	return ""


static func add_color(fields: Dictionary, node: GeometryInstance3D) -> String:
	var material: Material = _material_of(node)
	if not material:
		return ""
	if material is not BaseMaterial3D:
		return "its %s has no color to read, so the shape is gray" % material.get_class()
	var color: Color = material.albedo_color.clamp()
	var blends: bool = material.transparency in [BaseMaterial3D.TRANSPARENCY_ALPHA, BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS, BaseMaterial3D.TRANSPARENCY_ALPHA_HASH]
	fields.color = "#" + color.to_html(blends and color.a < 1)
	return ""


# space is what the shape's own position is measured in. On a fault, nothing is added.
static func add_behaviour(fields: Dictionary, behaviour: Behaviour, space: Basis) -> String:
	for property: String in RANGES:
		var value: float = behaviour.get(property)
		if not (RANGES[property][0] <= value and value <= RANGES[property][1]):
			return "its %s is out of range" % property
	var to: Vector3 = fields.position + space * behaviour.move_by
	# A mirror reverses a turn.
	var axis: Vector3 = (space * behaviour.spin_axis).normalized() * signf(space.determinant())
	if behaviour.role == Behaviour.Role.PLAYER and (behaviour.move_by or behaviour.spin_speed):
		return "the player cannot also move or spin"
	if not in_range(to):
		return "its move_by is out of range"
	if behaviour.spin_speed and not axis.is_normalized():
		return "its spin_axis has no direction"
	if behaviour.tags.has(""):
		return "one of its tags is empty"
	if not _is_json(behaviour.props, 32):
		return "its props may hold only booleans, numbers, strings, arrays, and dictionaries with string keys"

	if behaviour.object_name:
		fields.name = behaviour.object_name
	if behaviour.semantic_class:
		fields.semanticClass = behaviour.semantic_class
	if behaviour.tags:
		fields.tags = behaviour.tags
	match behaviour.role:
		Behaviour.Role.PLAYER:
			fields.player = {"walkSpeed": behaviour.walk_speed, "runSpeed": behaviour.run_speed, "jumpHeight": behaviour.jump_height, "gravity": behaviour.gravity}
		Behaviour.Role.PICKUP:
			fields.pickup = true
		Behaviour.Role.HAZARD:
			fields.hazard = true
		Behaviour.Role.GOAL:
			fields.goal = true
	if behaviour.solid != Behaviour.Solidity.BY_ROLE:
		fields.solid = behaviour.solid == Behaviour.Solidity.SOLID
	if behaviour.move_by:
		fields.move = {"to": to, "seconds": behaviour.move_seconds, "wait": behaviour.move_wait}
	if behaviour.spin_speed:
		fields.spin = {"axis": axis, "degPerSecond": behaviour.spin_speed}
	if behaviour.props:
		fields.props = behaviour.props
	return ""


static func _material_of(node: GeometryInstance3D) -> Material:
	if node is MeshInstance3D:
		return node.get_active_material(0)
	var override: Material = Csg.root_of(node).material_override
	if override:
		return override
	return node.mesh.material if node is CSGMesh3D and not node.material else node.material


static func _is_json(value: Variant, depth: int) -> bool:
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT, TYPE_STRING, TYPE_STRING_NAME:
			return true
		TYPE_FLOAT:
			return is_finite(value)
		TYPE_ARRAY:
			return depth > 0 and value.all(func(item: Variant) -> bool: return _is_json(item, depth - 1))
		TYPE_DICTIONARY:
			return value.keys().all(func(key: Variant) -> bool: return key is String or key is StringName) and _is_json(value.values(), depth)
	return false
