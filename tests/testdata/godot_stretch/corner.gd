extends ColorRect
## A HUD element in the bottom right corner of a 1920×1080 design.


func _ready() -> void:
	color = Color.YELLOW
	position = Vector2(1620, 930)
	size = Vector2(300, 150)
