@tool
extends EditorPlugin
# Uses the SEQUA dock as a person would, then closes the editor. It prints "saw: " or "FAILED: " for each step.
# The test gives it a running Core with a red ball, and run.sequa, whose player is blue.

const PATIENCE_MS: int = 40000

var _dock: Control
var _failed: bool = false


func _enter_tree() -> void:
	_run.call_deferred()


func _run() -> void:
	await _until("the editor opens the scene", func() -> bool: return EditorInterface.get_edited_scene_root() != null)
	_dock = EditorInterface.get_base_control().find_child("SequaDock", true, false)
	EditorInterface.set_main_screen_editor("3D")
	await _watch_a_live_core()
	await _scrub_a_recording()
	await _export_and_play()
	await _read_the_help()
	await _take_a_huge_scene()
	print("the driver is done")
	get_tree().root.find_children("*", "EditorNode", false, false)[0].notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func _watch_a_live_core() -> void:
	await _until("no ball at first", func() -> bool: return _count(Color.RED) == 0 and _says("Status", "No Core"))
	_part("Address").text = OS.get_environment("TEST_WATCH_URL")
	await _click("Attach")
	await _until("the ball by a watch-only URL", func() -> bool: return _count(Color.RED) > 50 and _says("Status", "watching") and _part("Pause").disabled)
	await _click("Stop")
	await _until("no ball again", func() -> bool: return _count(Color.RED) == 0)
	_part("Address").text = OS.get_environment("TEST_CORE_URL")
	await _click("Attach")
	await _until("the ball in a scene with no view", func() -> bool: return _count(Color.RED) > 50)
	await _until("a running Core, and no token", func() -> bool: return _says("Status", "running") and not (_says("Status", "token") or _says("Address", "token")))
	await _until("the cursor of someone who points at the ball", _shows_cursor_on_origin)
	EditorInterface.save_scene()
	await _click("Pause")
	await _until("a pause", _says.bind("Status", "paused"))
	await _click("Restart")
	await _click("Step")
	await _until("one step from the start", _says.bind("Status", "tick 1 "))

	EditorInterface.open_scene_from_path("res://viewed.tscn")
	await _until("the ball through the scene's own view", func() -> bool: return _view() and _view().find_object("ball") and _count(Color.RED) > 50)
	await _until("no second view", func() -> bool: return get_tree().root.find_children("*", "SequaView", true, false).size() == 1)
	await _click("Stop")
	await _until("the view let go", func() -> bool: return _says("Status", "No Core") and not _view().is_core_connected())


func _scrub_a_recording() -> void:
	_part("Source").text = "res://absent.sequa"
	await _click("Start")
	await _until("why a Core did not start", func() -> bool: return _says("Messages", "absent.sequa") and _says("Status", "No Core"))
	_part("Source").text = "res://run.sequa"
	await _click("Start")
	await _until("a replay", func() -> bool: return _says("Status", " of 900") and _view().find_object("player"))

	await _press(_on_timeline(0.25), true)
	await _until("a click's tick", _is_paused_near.bind(225, 2))
	for step: int in range(5, 16):
		var motion: InputEventMouseMotion = InputEventMouseMotion.new()
		motion.position = _on_timeline(step / 20.0)
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT
		get_tree().root.push_input(motion)
	await _press(_on_timeline(0.75), false)
	await _until("a drag's tick", _is_paused_near.bind(675, 2))
	await _until("the player far to the right", func() -> bool: return _player_x() > 5 and _count(Color.BLUE) == 0)
	await _click("PreviousMark")
	await _until("the second mark", _is_paused_near.bind(500, 0))
	await _press(_on_timeline(103 / 900.0), true)
	await _press(_on_timeline(103 / 900.0), false)
	await _until("a click that snaps to the first mark", _is_paused_near.bind(100, 0))
	await _click("Restart")
	await _until("the player back at the start", func() -> bool: return _player_x() == 0 and _count(Color.BLUE) > 50)
	await _click("NextMark")
	await _until("the first mark", _is_paused_near.bind(100, 0))
	await _click("Restart")
	EditorInterface.save_scene()


func _export_and_play() -> void:
	EditorInterface.open_scene_from_path("res://bare.tscn")
	await _until("the player after a switch of scenes", func() -> bool: return not _view() and _count(Color.BLUE) > 50)
	await _click("Export")
	var dialog: EditorFileDialog = _dock.find_children("*", "EditorFileDialog", false, false)[0]
	await _until("a file dialog", dialog.is_visible)
	dialog.get_ok_button().pressed.emit()
	await _until("an export", func() -> bool: return _says("Messages", "2 exported, 1 left out") and _says("Messages", "it has no mesh (1):  Empty"))
	await _click("Start")
	await _until("the exported level running", func() -> bool: return _says("Status", "running") and not _says("Status", " of ") and _count(Color.BLUE) == 0)
	EditorInterface.save_scene()


func _take_a_huge_scene() -> void:
	EditorInterface.open_scene_from_path("res://viewed.tscn")
	await _until("the scene with a view", func() -> bool: return _view() != null)
	_view().visible = false # Drawing them all with no GPU would take seconds a frame.
	_view().connect_to(OS.get_environment("TEST_HUGE_URL"))
	await _until("100,000 objects", func() -> bool: return _view().get_object_count() == 100001)


func _read_the_help() -> void:
	var scripts: ScriptEditor = EditorInterface.get_script_editor()
	for topic: Array in [["SequaView", "Core"], ["SequaBehaviour", "exported SEQUA level"]]:
		scripts.goto_help("class_name:" + topic[0])
		await _until("help for " + topic[0], func() -> bool:
			return scripts.find_children("*", "RichTextLabel", true, false).any(func(page: RichTextLabel) -> bool:
				var text: String = page.get_parsed_text()
				return page.is_visible_in_tree() and topic[0] in text and topic[1] in text and "no description" not in text))


func _until(what: String, condition: Callable) -> void:
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MS
	while not _failed:
		await get_tree().process_frame
		if condition.call():
			print("saw: %s (%d ms)" % [what, Time.get_ticks_msec()])
			return
		if Time.get_ticks_msec() > deadline:
			_failed = true
			print("FAILED: %s; the dock says: %s %s" % [what, _part("Status").text, _part("Messages").get_parsed_text()])


func _part(part: String) -> Control:
	return _dock.get_node("%" + part)


func _says(part: String, phrase: String) -> bool:
	var control: Control = _part(part)
	return phrase in (control.get_parsed_text() if control is RichTextLabel else control.text)


func _view() -> SequaView:
	return EditorInterface.get_edited_scene_root().get_node_or_null("View")


func _player_x() -> float:
	return _view().get_object(_view().find_object("player")).transform.origin.x


func _is_paused_near(tick: int, tolerance: int) -> bool:
	return _says("Status", "paused") and absi(_part("Status").text.get_slice("tick ", 1).get_slice(" ", 0).to_int() - tick) <= tolerance


func _on_timeline(fraction: float) -> Vector2:
	var track: Rect2 = _part("Timeline").get_global_rect().grow(-10 * EditorInterface.get_editor_scale())
	return track.position + track.size * Vector2(fraction, 0.5)


func _click(part: String) -> void:
	await _until("the %s button" % part, _can_reach.bind(_part(part)))
	var centre: Vector2 = _part(part).get_global_rect().get_center()
	_press(centre, true)
	await _press(centre, false)


# While the editor loads or saves, it changes its layout and ignores the mouse.
func _can_reach(button: Button) -> bool:
	_dock.get_parent().make_visible()
	if get_tree().root.find_children("*", "ProgressDialog", true, false).any(func(dialog: Node) -> bool: return dialog.visible):
		return false
	var motion: InputEventMouseMotion = InputEventMouseMotion.new()
	motion.position = button.get_global_rect().get_center()
	get_tree().root.push_input(motion)
	return get_tree().root.gui_get_hovered_control() == button and not button.disabled


func _press(at: Vector2, pressed: bool) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.position = at
	event.button_index = MOUSE_BUTTON_LEFT
	event.pressed = pressed
	get_tree().root.push_input(event)
	await get_tree().process_frame


# How many 8-pixel squares of the 3D viewport are a shade of that primary color. The axis lines are too thin to count.
func _count(primary: Color) -> int:
	var picture: Image = EditorInterface.get_editor_viewport_3d(0).get_texture().get_image()
	for halving: int in 3:
		picture.shrink_x2()
	var count: int = 0
	for y: int in picture.get_height():
		for x: int in picture.get_width():
			var pixel: Color = picture.get_pixel(x, y)
			count += int(pixel.s > 0.7 and pixel.v > 0.2 and absf(wrapf(pixel.h - primary.h, -0.5, 0.5)) < 0.03)
	return count


func _shows_cursor_on_origin() -> bool:
	var viewport: SubViewport = EditorInterface.get_editor_viewport_3d(0)
	var inside_arrow: Vector2 = viewport.get_camera_3d().unproject_position(Vector3.ZERO) + Vector2(4, 9)
	return viewport.get_texture().get_image().get_pixelv(inside_arrow).is_equal_approx(Color8(255, 170, 40))
