extends RefCounted
# What CSG's subtractions and intersections do to other shapes.


static func is_cutter(node: Node) -> bool:
	# Godot ignores the operation of a CSG tree's root.
	return node is CSGShape3D and node.get_parent() is CSGShape3D and node.operation != CSGShape3D.OPERATION_UNION


static func root_of(shape: CSGShape3D) -> CSGShape3D:
	return root_of(shape.get_parent()) if shape.get_parent() is CSGShape3D else shape
