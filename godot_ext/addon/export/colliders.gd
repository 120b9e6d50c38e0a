extends RefCounted
## Converts Godot collision shapes to entries of the scene file's collider list.

const GlbMeshes := preload("glb_meshes.gd")
const Part := preload("part.gd")
const Transforms := preload("transforms.gd")

## The slab that stands for a WorldBoundaryShape3D. Jolt's default is as wide.
const BOUNDARY_SIZE: Vector3 = Vector3(2000, 100, 2000)
const RAY_THICKNESS: float = 0.002
## How far the hull of a cylinder may lie inside it, in meters.
const MAX_SAGITTA: float = 0.001
const MIN_SEGMENT_COUNT: int = 16
const MAX_SEGMENT_COUNT: int = 128
const ROUND_SEGMENT_COUNT: int = 48

var _meshes: GlbMeshes
var _file_name: String
# By shape, baked basis and segment count.
var _node_names: Dictionary[Array, String] = {}
var _shape_bounds: Dictionary[Shape3D, AABB] = {}


func _init(meshes: GlbMeshes, file_name: String) -> void:
	_meshes = meshes
	_file_name = file_name


## Returns a collider part for [param shape], with world boundaries and rays replaced by boxes.
static func create_part(node: Node3D, shape: Shape3D, transform: Transform3D) -> Part:
	var part: Part = Part.new(node, transform)
	part.shape = shape
	if shape is WorldBoundaryShape3D:
		var plane: Plane = shape.plane.normalized()
		var basis: Basis = Basis(Quaternion(Vector3.UP, plane.normal))
		part.transform *= Transform3D(basis, plane.normal * (plane.d - BOUNDARY_SIZE.y / 2))
		part.shape = create_box(BOUNDARY_SIZE)
	elif shape is SeparationRayShape3D:
		part.transform = transform.translated_local(Vector3(0, 0, shape.length / 2))
		part.shape = create_box(Vector3(RAY_THICKNESS, RAY_THICKNESS, shape.length))
	return part


## Returns a collider part with the shape that the art [param part] draws.
static func create_drawn_part(part: Part) -> Part:
	var mesh: Mesh = part.mesh
	if mesh is BoxMesh and not mesh.flip_faces:
		return create_part(part.node, create_box(mesh.size.abs()), part.transform)
	if mesh is CapsuleMesh and not mesh.flip_faces:
		var capsule: CapsuleShape3D = CapsuleShape3D.new()
		capsule.radius = mesh.radius
		capsule.height = mesh.height
		return create_part(part.node, capsule, part.transform)
	var triangles: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	triangles.set_faces(mesh.get_faces())
	return create_part(part.node, triangles, part.transform)


static func create_box(size: Vector3) -> BoxShape3D:
	var box: BoxShape3D = BoxShape3D.new()
	box.size = size
	return box


## Returns the convex prisms that Godot makes of [param polygon].
static func decompose_polygon(polygon: CollisionPolygon3D) -> Array[Shape3D]:
	var shapes: Array[Shape3D] = []
	if polygon.polygon.size() < 3:
		return shapes
	for outline: PackedVector2Array in Geometry2D.decompose_polygon_in_convex(polygon.polygon):
		var points: PackedVector3Array = []
		for point: Vector2 in outline:
			points.append(Vector3(point.x, point.y, polygon.depth / 2))
			points.append(Vector3(point.x, point.y, -polygon.depth / 2))
		var prism: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
		prism.points = points
		shapes.append(prism)
	return shapes


## Returns the list entry of [param shape] at [param transform] in an object whose basis is
## [param object_basis], or {} if the shape is empty.
func create_entry(
	shape: Shape3D, transform: Transform3D, object_basis: Basis, name: String
) -> Dictionary:
	var entry: Dictionary = {}
	var basis: Basis = transform.basis
	var world_basis: Basis = object_basis * basis
	var is_sheared: bool = Transforms.is_sheared(basis)
	var is_exact: bool = shape is BoxShape3D or shape is SphereShape3D
	if shape is CapsuleShape3D:
		is_exact = Transforms.has_uniform_scale(world_basis)
	if is_exact and not is_sheared:
		entry.primitive = shape.get_class().trim_suffix("Shape3D").to_lower()
		entry.size = get_shape_bounds(shape).size
		if basis.determinant() < 0:
			transform.basis.x = -basis.x  # Each primitive is its own mirror image.
	else:
		var baked: Basis = Basis.IDENTITY
		if is_sheared or basis.determinant() < 0:
			baked = basis
			transform.basis = Basis.IDENTITY
		var key: Array = [shape, baked, _count_segments(shape, world_basis)]
		if not _node_names.has(key):
			var arrays: Array = _triangulate(shape, key[2])
			_node_names[key] = _meshes.add_collider(name + "-collider", arrays, baked)
		if _node_names[key].is_empty():
			return {}
		entry.mesh = "%s#%s" % [_file_name, _node_names[key]]
		if shape is not ConcavePolygonShape3D and shape is not HeightMapShape3D:
			entry.convex = true
	Transforms.add_fields(entry, transform)
	if transform.origin.is_zero_approx():
		entry.erase("position")
	return entry


func get_shape_bounds(shape: Shape3D) -> AABB:
	var size: Vector3
	if shape is BoxShape3D:
		size = shape.size
	elif shape is SphereShape3D:
		size = Vector3.ONE * 2 * shape.radius
	elif shape is CapsuleShape3D or shape is CylinderShape3D:
		size = Vector3(2 * shape.radius, shape.height, 2 * shape.radius)
	elif shape is HeightMapShape3D:
		var height: float = shape.get_max_height() - shape.get_min_height()
		size = Vector3(shape.map_width - 1, height, shape.map_depth - 1)
		return AABB(Vector3(-size.x / 2, shape.get_min_height(), -size.z / 2), size)
	else:
		if not _shape_bounds.has(shape):
			var is_convex: bool = shape is ConvexPolygonShape3D
			_shape_bounds[shape] = _compute_bounds(shape.points if is_convex else shape.get_faces())
		return _shape_bounds[shape]
	return AABB(-size / 2, size)


static func _compute_bounds(points: PackedVector3Array) -> AABB:
	var bounds: AABB = AABB(points[0], Vector3.ZERO) if points else AABB()
	for point: Vector3 in points:
		bounds = bounds.expand(point)
	return bounds


static func _count_segments(shape: Shape3D, world_basis: Basis) -> int:
	if shape is not CylinderShape3D:
		return ROUND_SEGMENT_COUNT
	var radius: float = shape.radius * maxf(world_basis.x.length(), world_basis.z.length())
	var count: float = PI * sqrt(radius / (2 * MAX_SAGITTA))
	return clampi(4 * ceili(count / 4), MIN_SEGMENT_COUNT, MAX_SEGMENT_COUNT)


# Returns surface arrays with the triangles of shape.
static func _triangulate(shape: Shape3D, segment_count: int) -> Array:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	if shape is ConcavePolygonShape3D:
		arrays[Mesh.ARRAY_VERTEX] = shape.get_faces()
	elif shape is HeightMapShape3D:
		_triangulate_height_map(shape, arrays)
	elif shape is ConvexPolygonShape3D:
		_triangulate_hull(shape, arrays)
	else:
		arrays = _create_primitive_mesh(shape, segment_count).get_mesh_arrays()
	return arrays


static func _create_primitive_mesh(shape: Shape3D, segment_count: int) -> PrimitiveMesh:
	var mesh: PrimitiveMesh
	if shape is BoxShape3D:
		mesh = BoxMesh.new()
		mesh.size = shape.size
		return mesh
	if shape is CylinderShape3D:
		mesh = CylinderMesh.new()
		mesh.top_radius = shape.radius
		mesh.bottom_radius = shape.radius
		mesh.rings = 0
	else:
		if shape is SphereShape3D:
			mesh = SphereMesh.new()
		else:
			mesh = CapsuleMesh.new()
		mesh.radius = shape.radius
		mesh.rings = segment_count >> (1 if shape is SphereShape3D else 2)
	mesh.height = 2 * shape.radius if shape is SphereShape3D else shape.height
	mesh.radial_segments = segment_count
	return mesh


# The Core computes the hull of the vertices, so the triangles need only use every point.
static func _triangulate_hull(shape: ConvexPolygonShape3D, arrays: Array) -> void:
	var indices: PackedInt32Array = []
	for index: int in range(2, shape.points.size()):
		indices.append_array([0, index - 1, index])
	arrays[Mesh.ARRAY_VERTEX] = shape.points
	arrays[Mesh.ARRAY_INDEX] = indices


static func _triangulate_height_map(shape: HeightMapShape3D, arrays: Array) -> void:
	var width: int = shape.map_width
	var heights: PackedFloat32Array = shape.map_data
	var corner: Vector3 = Vector3(1 - width, 0, 1 - shape.map_depth) / 2
	var positions: PackedVector3Array = []
	var indices: PackedInt32Array = []
	for z: int in shape.map_depth:
		for x: int in width:
			var index: int = z * width + x
			positions.append(
				corner + Vector3(x, 0.0 if is_nan(heights[index]) else heights[index], z)
			)
			if x == 0 or z == 0 or is_nan(heights[index - 1] + heights[index - width]):
				continue
			# A NaN height is a hole.
			if not is_nan(heights[index - width - 1]):
				indices.append_array([index - width - 1, index - width, index - 1])
			if not is_nan(heights[index]):
				indices.append_array([index - width, index, index - 1])
	arrays[Mesh.ARRAY_VERTEX] = positions if indices else PackedVector3Array()
	arrays[Mesh.ARRAY_INDEX] = indices
