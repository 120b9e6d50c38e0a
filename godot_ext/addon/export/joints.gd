extends RefCounted
## Converts the Joint3D nodes of a scene to the "joints" of a scene file.

const Entity := preload("entity.gd")
const Report := preload("report.gd")
const SceneIndex := preload("scene_index.gd")

var _index: SceneIndex
var _report: Report
var _objects_by_node: Dictionary[Node, Dictionary] = {}


func _init(exported: Dictionary[Entity, Dictionary], index: SceneIndex, report: Report) -> void:
	_index = index
	_report = report
	for entity: Entity in exported:
		_objects_by_node[entity.node] = exported[entity]
		for part: RefCounted in entity.colliders:
			var shape_node: Node = part.get("node")
			if shape_node is CollisionShape3D or shape_node is CollisionPolygon3D:
				_objects_by_node[shape_node.get_parent()] = exported[entity]


func build_joints(nodes: Array[Joint3D]) -> Array[Dictionary]:
	var joints: Array[Dictionary] = []
	for node: Joint3D in nodes:
		var joint: Dictionary = {"name": _report.get_stable_path(node)}
		var fault: String = _add_fields(joint, node)
		_report.leave_out(node, fault)
		if fault.is_empty():
			joints.append(joint)
	return joints


# Returns why node cannot be exported, or "".
func _add_fields(joint: Dictionary, node: Joint3D) -> String:
	var first: Node = node.get_node_or_null(node.node_a)
	var second: Node = node.get_node_or_null(node.node_b)
	if (node.node_a and not first) or (node.node_b and not second):
		return "its node_a or node_b does not exist"
	var body: Dictionary = _objects_by_node.get(first if first else second, {})
	var other: Dictionary = _objects_by_node.get(second if first else null, {})
	var is_swapped: bool = not body.has("body")
	if not (other if is_swapped else body).has("body") or is_same(body, other):
		return "it does not connect an exported rigid body to something else"
	var transform: Transform3D = _index.poses.get_world_transform(node)
	joint.type = _select_type(node)
	if not joint.type:
		return "SEQUA has hinges, pins, and a Generic6DOFJoint3D only with every axis locked"
	joint.body = (other if is_swapped else body).name
	# A static body with no shape is not exported, and counts as the world.
	if body if is_swapped else other:
		joint.to = (body if is_swapped else other).name
	joint.anchor = transform.origin
	if node is PinJoint3D:
		joint.toAnchor = transform.origin
	elif node is HingeJoint3D:
		joint.axis = transform.basis.z.normalized() * (-1 if is_swapped else 1)
		_add_hinge_fields(joint, node as HingeJoint3D)
	if not node.exclude_nodes_from_collision:
		joint.collide = true
	return ""


static func _select_type(node: Joint3D) -> String:
	if node is HingeJoint3D:
		return "hinge"
	if node is PinJoint3D:
		return "distance"
	if node is not Generic6DOFJoint3D:
		return ""
	for axis: String in ["x", "y", "z"]:
		for limit: String in ["linear_limit_%s/%s_distance", "angular_limit_%s/%s_angle"]:
			var is_enabled: bool = node.get((limit % [axis, ""]).get_base_dir() + "/enabled")
			if not is_enabled or node.get(limit % [axis, "lower"]):
				return ""
			if node.get(limit % [axis, "upper"]):
				return ""
	return "fixed"


static func _add_hinge_fields(joint: Dictionary, node: HingeJoint3D) -> void:
	var lower: float = rad_to_deg(node.get_param(HingeJoint3D.PARAM_LIMIT_LOWER))
	var upper: float = rad_to_deg(node.get_param(HingeJoint3D.PARAM_LIMIT_UPPER))
	if node.get_flag(HingeJoint3D.FLAG_USE_LIMIT) and lower <= upper:
		joint.limits = [clampf(lower, -180, 180), clampf(upper, -180, 180)]
	if node.get_flag(HingeJoint3D.FLAG_ENABLE_MOTOR):
		var speed: float = rad_to_deg(node.get_param(HingeJoint3D.PARAM_MOTOR_TARGET_VELOCITY))
		var impulse: float = node.get_param(HingeJoint3D.PARAM_MOTOR_MAX_IMPULSE)
		var tick_rate: int = ProjectSettings.get_setting("physics/common/physics_ticks_per_second")
		joint.motor = {
			"degPerSecond": clampf(speed, -10000, 10000),
			"maxTorque": clampf(impulse * tick_rate, 0, 1e12),
		}
