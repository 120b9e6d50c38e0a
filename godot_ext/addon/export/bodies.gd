extends RefCounted
## Converts a RigidBody3D to the "body" of an object.

const Entity := preload("entity.gd")
const Report := preload("report.gd")

const MOVING_FIELDS: PackedStringArray = ["move", "spin", "path", "trigger"]
const AXIS_LOCKS: PackedStringArray = [
	"lock_rotation",
	"axis_lock_linear_x",
	"axis_lock_linear_y",
	"axis_lock_linear_z",
	"axis_lock_angular_x",
	"axis_lock_angular_y",
	"axis_lock_angular_z",
]


## Returns the project's gravity, in m/s².
static func get_gravity() -> Vector3:
	var direction: Vector3 = ProjectSettings.get_setting("physics/3d/default_gravity_vector")
	return direction * ProjectSettings.get_setting("physics/3d/default_gravity")


## Adds "body" to [param object], or reports why [param entity] stays static.
static func add_body(object: Dictionary, entity: Entity, report: Report) -> void:
	var body: RigidBody3D = entity.rigid_body
	if not body:
		return
	if object.keys().any(func(field: String) -> bool: return field in MOVING_FIELDS):
		report.leave_out(body, "its dynamics, since a behaviour or an animation moves it")
		return
	if object.get("collider") is String or not entity.colliders.any(_has_volume):
		report.leave_out(body, "its dynamics, since it has no shape with a volume")
		return
	var material: PhysicsMaterial = body.physics_material_override
	if not material:
		material = PhysicsMaterial.new()
	var fields: Dictionary = {
		"mass": clampf(body.mass, 1e-5, 1e12),
		"friction": clampf(material.friction, 0, 100),
		"restitution": 0.0 if material.absorbent else clampf(material.bounce, 0, 1),
		"linearDamping": _compute_damping(body, "linear"),
		"angularDamping": _compute_damping(body, "angular"),
	}
	if body.gravity_scale != 1:
		fields.gravityScale = clampf(body.gravity_scale, -1000, 1000)
	if body.collision_layer != 1 or body.collision_mask != 1:
		fields.layer = body.collision_layer
		# Every static object is on layer 1 in a scene file.
		fields["mask"] = body.collision_mask | 1 if body.collision_mask else 0
	if body.linear_velocity:
		fields.velocity = body.linear_velocity.limit_length(999)
	if body.angular_velocity:
		fields.angularVelocity = body.angular_velocity.limit_length(999)
	object.body = fields
	_report_unsupported(body, report)


static func _has_volume(part: RefCounted) -> bool:
	var shape: Shape3D = part.get("shape")
	if shape is WorldBoundaryShape3D or shape is SeparationRayShape3D:
		return false
	return shape.get_debug_mesh().get_aabb().has_volume()


static func _compute_damping(body: RigidBody3D, kind: String) -> float:
	var damping: float = body.get(kind + "_damp")
	if body.get(kind + "_damp_mode") == RigidBody3D.DAMP_MODE_COMBINE:
		damping += ProjectSettings.get_setting("physics/3d/default_%s_damp" % kind)
	return clampf(damping, 0, 1000)


static func _report_unsupported(body: RigidBody3D, report: Report) -> void:
	if Array(AXIS_LOCKS).any(body.get):
		report.leave_out(body, "its axis locks")
	if body.center_of_mass_mode == RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM or body.inertia:
		report.leave_out(body, "its custom center of mass or inertia")
	if body.constant_force or body.constant_torque or body.custom_integrator:
		report.leave_out(body, "its constant force or custom integrator")
