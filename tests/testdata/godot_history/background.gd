extends WorldEnvironment
## Shows the spring in the red channel, and in the green one a sum over every tick's scene.

var _position_sum: float = 0.0


func _ready() -> void:
	environment = Environment.new()
	environment.background_mode = Environment.BG_COLOR


func _process(delta: float) -> void:
	var view: Node3D = get_tree().view
	var lift: Dictionary = view.get_object(view.find_object("lift"))
	if lift:
		_position_sum += lift.transform.origin.y * delta
	var red: float = 0.5 + 0.4 * get_node("/root/Spring").displacement
	environment.background_color = Color(red, fposmod(_position_sum, 1.0), 0.0)
