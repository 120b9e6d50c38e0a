extends RefCounted
## Bakes the animation of one object into the scene file's path field.

const Poses := preload("poses.gd")

const SAMPLES_PER_SECOND: float = 60
const MAX_SAMPLE_COUNT: int = 36000
## How many times the longest animation may repeat before all of them align again.
const MAX_REPEAT_COUNT: int = 16
const POSITION_TOLERANCE: float = 0.001
const ANGLE_TOLERANCE: float = 0.001
## Slerp takes the shorter arc, so consecutive keys stay well under half a turn apart.
const MAX_KEY_ANGLE: float = 2.0

## Empty if the object does not move.
var path: Dictionary = {}
## What the path does not reproduce, or "".
var fault: String = ""

var _positions: PackedVector3Array = []
var _rotations: Array[Quaternion] = []


## [param frame] is the world transform at time 0 of an object that is fixed to [param node].
func _init(poses: Poses, node: Node3D, frame: Transform3D) -> void:
	var tracks: Array[Poses.Track] = poses.get_tracks(node)
	var is_looping: bool = tracks.any(func(track: Poses.Track) -> bool: return track.is_looping())
	var duration: float = _compute_duration(tracks, is_looping)
	var step_count: int = clampi(roundi(duration * SAMPLES_PER_SECOND), 1, MAX_SAMPLE_COUNT)
	var inverse_start: Transform3D = poses.get_world_transform(node).affine_inverse()
	var start_rotation: Quaternion = frame.basis.get_rotation_quaternion()
	var is_rotating: bool = false
	for step: int in step_count + 1:
		var seconds: float = duration * step / step_count
		var motion: Transform3D = poses.sample_world_transform(node, seconds) * inverse_start
		var rotation: Quaternion = Quaternion.IDENTITY
		if motion.basis.get_scale().distance_to(Vector3.ONE) > 0.01:
			fault = "the scale of its animation; an object keeps its first scale"
		if motion.basis.determinant() > 1e-9:
			rotation = motion.basis.get_rotation_quaternion()
		is_rotating = is_rotating or _measure_angle(rotation, Quaternion.IDENTITY) > ANGLE_TOLERANCE
		_positions.append(motion * frame.origin)
		_rotations.append((rotation * start_rotation).normalized())

	var indices: PackedInt32Array = _select_keys()
	var distance: float = _positions[0].distance_to(_positions[-1])
	if indices.size() == 2 and distance <= POSITION_TOLERANCE and not is_rotating:
		return
	var keys: Array[Dictionary] = []
	for index: int in indices:
		keys.append({"time": duration * index / step_count, "position": _positions[index]})
		if is_rotating:
			keys[-1].rotation = _rotations[index]
	path = {"keys": keys, "loop": "repeat" if is_looping else "once"}


func _compute_duration(tracks: Array[Poses.Track], is_looping: bool) -> float:
	var longest: float = 0
	for track: Poses.Track in tracks:
		longest = maxf(longest, track.get_duration())
	if not is_looping:
		return longest
	for repeat_count: int in range(1, MAX_REPEAT_COUNT + 1):
		if tracks.all(_repeats_after.bind(longest * repeat_count)):
			return longest * repeat_count
	fault = "the timing of its animations, which have no common period; they restart together"
	return longest


static func _repeats_after(track: Poses.Track, seconds: float) -> bool:
	var cycle_count: float = seconds / track.get_duration()
	return track.is_looping() and absf(cycle_count - roundf(cycle_count)) < 0.001


# Ramer-Douglas-Peucker: returns the indices of the samples that interpolation cannot replace.
func _select_keys() -> PackedInt32Array:
	var indices: PackedInt32Array = [0]
	var pending: Array[int] = [_positions.size() - 1]
	while pending:
		var split: int = _find_split(indices[-1], pending[-1])
		if split < 0:
			indices.append(pending.pop_back())
		else:
			pending.append(split)
	return indices


# Returns the sample between first and last that needs a key most, or -1.
func _find_split(first: int, last: int) -> int:
	if last - first > 1 and _measure_angle(_rotations[first], _rotations[last]) > MAX_KEY_ANGLE:
		return (first + last) >> 1
	var split: int = -1
	var largest_error: float = 1
	for index: int in range(first + 1, last):
		var weight: float = float(index - first) / (last - first)
		var position: Vector3 = _positions[first].lerp(_positions[last], weight)
		var rotation: Quaternion = _rotations[first].slerp(_rotations[last], weight)
		var error: float = maxf(
			position.distance_to(_positions[index]) / POSITION_TOLERANCE,
			_measure_angle(rotation, _rotations[index]) / ANGLE_TOLERANCE
		)
		if error > largest_error:
			largest_error = error
			split = index
	return split


# Quaternion.angle_to uses acos, which in 32 bits cannot resolve ANGLE_TOLERANCE.
static func _measure_angle(from: Quaternion, to: Quaternion) -> float:
	return 4 * asin(minf((from - to).length(), (from + to).length()) / 2)
