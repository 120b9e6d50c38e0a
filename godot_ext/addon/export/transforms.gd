extends RefCounted
## Predicates and conversions for transforms.

## The cosine between two axes, or the relative difference of two scales, that rounding explains.
const TOLERANCE: float = 0.0005
const MIN_SCALE: float = 1e-6


static func is_degenerate(transform: Transform3D) -> bool:
	var scale: Vector3 = transform.basis.get_scale().abs()
	return not transform.is_finite() or scale[scale.min_axis_index()] < MIN_SCALE


static func is_sheared(basis: Basis) -> bool:
	var x: Vector3 = basis.x.normalized()
	var y: Vector3 = basis.y.normalized()
	var z: Vector3 = basis.z.normalized()
	return maxf(absf(x.dot(y)), maxf(absf(y.dot(z)), absf(z.dot(x)))) > TOLERANCE


static func has_uniform_scale(basis: Basis) -> bool:
	var scale: Vector3 = basis.get_scale().abs()
	var largest: float = scale[scale.max_axis_index()]
	return largest - scale[scale.min_axis_index()] <= TOLERANCE * largest and not is_sheared(basis)


static func remove_scale(transform: Transform3D) -> Transform3D:
	return Transform3D(Basis(transform.basis.get_rotation_quaternion()), transform.origin)


## Adds the scene file's position, rotation and scale to [param fields], except identity rotation
## and scale. [param transform] must not be sheared.
static func add_fields(fields: Dictionary, transform: Transform3D) -> void:
	fields.position = transform.origin
	var rotation: Quaternion = transform.basis.get_rotation_quaternion()
	if not rotation.is_equal_approx(Quaternion.IDENTITY):
		fields.rotation = rotation
	var scale: Vector3 = transform.basis.get_scale()
	if not scale.is_equal_approx(Vector3.ONE):
		fields.scale = scale
