extends RefCounted
# The SEQUA primitive that a Godot node draws.

# Godot's round shapes have facets. With fewer than these they were meant as something else, such as a gem.
const MIN_SEGMENTS: int = 8
const MIN_RINGS: int = 4
# The cosine between two axes that rounding can explain.
const MAX_SKEW: float = 0.0005

var primitive: String
var size: Vector3
var position: Vector3
var rotation: Quaternion
var scale: Vector3
# Why the node has no such primitive; empty if it has.
var fault: String

var _within_node: Transform3D = Transform3D.IDENTITY


func _init(node: Node3D, world: Transform3D) -> void:
	if node is CSGPrimitive3D and node.flip_faces:
		fault = "its faces are flipped, and SEQUA draws only the outside of a shape"
	elif node is CSGBox3D:
		primitive = "box"
		size = node.size
	elif node is CSGSphere3D:
		_set_round("sphere", node.radius, 2 * node.radius, node.radial_segments, node.rings)
	elif node is CSGMesh3D and node.mesh is PlaneMesh:
		fault = "a plane has no volume for CSG; use a MeshInstance3D"
	elif node is MeshInstance3D or node is CSGMesh3D:
		_set_mesh(node.mesh)
	else:
		fault = _not_primitive(node)
	if not fault:
		_place(world * _within_node)


func _set_mesh(mesh: Mesh) -> void:
	if not mesh:
		fault = "it has no mesh"
	elif mesh is PrimitiveMesh and mesh.flip_faces:
		fault = "its faces are flipped, and SEQUA draws only the outside of a shape"
	elif mesh is BoxMesh:
		primitive = "box"
		size = mesh.size
	elif mesh is SphereMesh and mesh.is_hemisphere:
		fault = "SEQUA has no hemisphere"
	elif mesh is SphereMesh:
		_set_round("sphere", mesh.radius, mesh.height, mesh.radial_segments, mesh.rings)
	elif mesh is CapsuleMesh:
		# A capsule's rings are those of each cap.
		_set_round("capsule", mesh.radius, mesh.height, mesh.radial_segments, 2 * mesh.rings)
	elif mesh is PlaneMesh:
		_set_plane(mesh)
	else:
		fault = _not_primitive(mesh)


func _set_round(kind: String, radius: float, height: float, segments: int, rings: int) -> void:
	primitive = kind
	size = Vector3(2 * radius, height, 2 * radius)
	if segments < MIN_SEGMENTS or rings < MIN_RINGS:
		fault = "it has too few segments or rings to count as a %s" % kind


func _set_plane(mesh: PlaneMesh) -> void:
	primitive = "plane"
	size = Vector3(mesh.size.x, 0, mesh.size.y)
	_within_node.origin = mesh.center_offset
	match mesh.orientation:
		PlaneMesh.FACE_X:
			_within_node.basis = Basis(Vector3.BACK, Vector3.RIGHT, Vector3.UP)
		PlaneMesh.FACE_Z:
			_within_node.basis = Basis(Vector3.RIGHT, Vector3.BACK, Vector3.DOWN)


func _place(world: Transform3D) -> void:
	var axes: Basis = world.basis
	if primitive == "plane":
		axes.y = axes.z.cross(axes.x).normalized() # It has no thickness to shear.
	position = world.origin
	size = size.abs()
	scale = Vector3(axes.x.length(), axes.y.length(), axes.z.length())
	axes = Basis(axes.x.normalized(), axes.y.normalized(), axes.z.normalized())
	if not world.is_finite():
		fault = "its transform is not finite"
	elif scale[scale.min_axis_index()] < 1e-6:
		fault = "its scale is zero"
	elif maxf(absf(axes.x.dot(axes.y)), maxf(absf(axes.y.dot(axes.z)), absf(axes.z.dot(axes.x)))) > MAX_SKEW:
		fault = "it is sheared, as happens when it is rotated under an unevenly scaled parent"
	else:
		if axes.determinant() < 0:
			axes.x = -axes.x # Each primitive is its own mirror image.
		rotation = axes.orthonormalized().get_rotation_quaternion()


static func _not_primitive(thing: Object) -> String:
	return "%s is not a box, sphere, capsule or plane" % thing.get_class()
