extends Node
## An autoload that integrates delta, so that one long step differs from many short ones.

var displacement: float = 1.0
var _velocity: float = 0.0


func _process(delta: float) -> void:
	_velocity -= 9.0 * displacement * delta
	displacement += _velocity * delta
