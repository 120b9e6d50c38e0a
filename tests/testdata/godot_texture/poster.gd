extends Sprite3D
## Fills the middle of the image with an imported texture.


func _ready() -> void:
	texture = load("res://poster.png")
	pixel_size = 1.0
