extends SceneTree
## A running game with a scene skin on class 1. It prints what its view reports.

var _view: SequaView = SequaView.new()


func _initialize() -> void:
	var skin: Resource = load("res://addons/sequa/skin.gd").new()
	var template: Marker3D = Marker3D.new()
	skin.semantic_class = 1
	skin.scene = PackedScene.new()
	skin.scene.pack(template)
	template.free()
	var skins: Resource = load("res://addons/sequa/skins.gd").new()
	skins.skins.append(skin)
	_view.skins = skins
	_view.unlit = true
	_view.core = OS.get_cmdline_user_args()[0]
	_view.child_entered_tree.connect(_report_skin)
	_view.object_created.connect(func(_id: int, object: String) -> void: print("created ", object))
	_view.object_destroyed.connect(func(_id: int, name: String) -> void: print("destroyed ", name))
	_view.variable_changed.connect(_report_variable)
	root.add_child(_view)


func _report_skin(node: Node) -> void:
	if node is Marker3D:
		print("instantiated a skin")


func _report_variable(variable: String, value: Variant) -> void:
	var current: Variant = _view.get_variable(variable)
	print("variable ", [variable, value, current, _view.get_variables().get(variable)])
