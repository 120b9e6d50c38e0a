# A running game with a SequaView as the render channel. It prints what the view tells it.
extends SceneTree

var view: SequaView = SequaView.new()


func _initialize():
	view.channel = SequaView.CHANNEL_PLAY
	view.unlit = true
	view.core = OS.get_cmdline_user_args()[0]
	view.connected.connect(_on_connected)
	view.disconnected.connect(func(_reason): print("disconnected with ", view.get_object_count()))
	view.object_created.connect(func(id, name): print("created ", id, " ", name))
	view.object_destroyed.connect(func(id, name): print("destroyed ", id, " ", name, " of ", view.get_object(id).size))
	view.tags_changed.connect(func(_id, name, tags): print("tags ", name, " ", tags))
	root.add_child(view)


func _on_connected():
	var id: int = view.find_object("player")
	var player: Dictionary = view.get_object(id)
	var names: PackedStringArray = view.get_object_names()
	print("connected to ", view.core, " with ", names, ", a ", player.primitive, " of ", player.color, " at ", player.transform.origin)
