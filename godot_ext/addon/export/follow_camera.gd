extends RefCounted
## Aims the camera at a player whose Godot camera relies on a script to do so.

## Candidate views in order of preference: the distance in player heights, and the pitch in degrees.
const VIEWS: Array[Vector2] = [
	Vector2(3.5, 25), Vector2(3.5, 45), Vector2(2.5, 25), Vector2(2.5, 45), Vector2(2, 55)
]
## In player heights.
const MIN_DISTANCE: float = 1.5
## The share of the vertical field of view by which the player may be off center.
const MAX_OFFSET: float = 0.35


## Keeps the scene file's [param camera] if it frames the bounds [param player]. Otherwise moves it
## behind and above the player, with the heading of the Godot camera's world [param basis], and if
## possible with none of [param solids] in between.
static func frame_player(
	camera: Dictionary, basis: Basis, player: AABB, solids: Array[AABB]
) -> void:
	var center: Vector3 = player.get_center()
	var height: float = player.get_longest_axis_size()
	if camera.has("orthographicHeight"):
		_frame_orthographic(camera, center)
		return
	if camera.has("position"):
		var offset: Vector3 = center - camera.position
		var angle: float = rad_to_deg(offset.angle_to(camera.lookAt - camera.position))
		var is_in_range: bool = (
			MIN_DISTANCE * height <= offset.length() and offset.length() < camera.far
		)
		if is_in_range and angle <= MAX_OFFSET * camera.verticalFovDeg:
			return
	var backward: Vector3 = basis.x.cross(Vector3.UP).normalized()
	if not backward.is_normalized():
		backward = Vector3.BACK
	var target: Vector3 = center + Vector3.UP * height / 2
	var positions: Array[Vector3] = []
	for view: Vector2 in VIEWS:
		var pitch: float = deg_to_rad(view.y)
		var direction: Vector3 = cos(pitch) * backward + sin(pitch) * Vector3.UP
		positions.append(target + direction * view.x * maxf(height, 1))
	camera.position = positions[maxi(
		0, positions.find_custom(_is_unobstructed.bind(target, solids))
	)]
	camera.lookAt = target
	if camera.has("far"):
		camera.far = maxf(camera.far, 4 * target.distance_to(camera.position))
		camera.verticalFovDeg = maxf(camera.verticalFovDeg, 50)


# Distance does not change an orthographic image, so the camera keeps its direction and size.
static func _frame_orthographic(camera: Dictionary, center: Vector3) -> void:
	var forward: Vector3 = camera.position.direction_to(camera.lookAt)
	var offset: Vector3 = center - camera.position
	var depth: float = offset.dot(forward)
	var shift: Vector3 = offset.slide(forward)
	if shift.length() <= MAX_OFFSET * camera.orthographicHeight:
		shift = Vector3.ZERO
	if depth <= camera.near or depth >= camera.far:
		shift += forward * (depth - (camera.near + camera.far) / 2)
	camera.position += shift
	camera.lookAt += shift


# Bounds that contain target, as those of a terrain or a room do, say nothing about the view.
static func _is_unobstructed(position: Vector3, target: Vector3, solids: Array[AABB]) -> bool:
	for solid: AABB in solids:
		if solid.intersects_segment(target, position) != null and not solid.has_point(target):
			return false
	return true
