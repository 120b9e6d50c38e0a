extends CSGBox3D
# The editor does not run this script, so an export must not.


func _ready() -> void:
	position.y = 100
