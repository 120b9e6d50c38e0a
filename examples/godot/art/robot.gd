@tool
extends Node3D
## The player. It strides, runs and leaps as its tags say.

# How quickly one pose gives way to the next, per second.
const BLEND: float = 14.0

var _tags: PackedStringArray = []
var _phase: float = 0.0
var _stride: float = 0.0
var _leap: float = 0.0


func _sequa_tags_changed(tags: PackedStringArray) -> void:
	_tags = tags


func _process(delta: float) -> void:
	if get_tree().edited_scene_root == self:
		return # A pose would be saved with the scene.
	var running: bool = "running" in _tags
	var blend: float = 1 - exp(-BLEND * delta)
	_stride = lerpf(_stride, 1.1 if running else 0.7 if "walking" in _tags else 0.0, blend)
	_leap = lerpf(_leap, float("airborne" in _tags), blend)
	_phase += delta * (17 if running else 12)

	var swing: float = sin(_phase) * _stride
	$LeftLeg.rotation.x = swing + 0.8 * _leap
	$RightLeg.rotation.x = -swing - 0.6 * _leap
	$Body/LeftArm.rotation = Vector3(-swing, 0, -0.15 - 2.1 * _leap)
	$Body/RightArm.rotation = Vector3(swing, 0, 0.15 + 2.1 * _leap)
	$Body.rotation.x = -0.25 * _stride * _stride
	$Body.position.y = -0.3 + 0.05 * absf(swing) + 0.01 * sin(_phase / 4)
