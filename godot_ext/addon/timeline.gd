@tool
extends Control
## A recording from its first tick to its last, with its marks. Click or drag to go to a tick.

## The user asks for that tick.
signal scrubbed(tick: int)

const TICKS_PER_SECOND: int = 60
# In pixels at the editor's normal scale.
const MARGIN: float = 10
const MARK_REACH: float = 5
const LABEL_SPACING: float = 70

var _tick: int = 0
var _last_tick: int = -1
var _diverged_at: int = -1
var _marks: Array = []
# The tick under the held button, or -1. The playhead shows it without waiting for the Core.
var _held: int = -1
var _zoom: float = EditorInterface.get_editor_scale()


## Takes what [method SequaStudio.get_transport] returns, or nothing.
func show_transport(transport: Dictionary) -> void:
	_tick = transport.get("tick", 0)
	_last_tick = transport.get("last_tick", -1)
	_diverged_at = transport.get("diverged_at", -1)
	_marks = transport.get("marks", [])
	if _last_tick < 0:
		_held = -1
	mouse_default_cursor_shape = CURSOR_POINTING_HAND if _last_tick >= 0 else CURSOR_ARROW
	queue_redraw()


func _get_minimum_size() -> Vector2:
	return Vector2(200, 48) * _zoom


func _gui_input(event: InputEvent) -> void:
	if _last_tick < 0:
		return
	if event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		if event.pressed:
			var mark: int = _mark_near(event.position.x)
			_hold(_marks[mark] if mark >= 0 else _tick_at(event.position.x))
		else:
			_held = -1
			queue_redraw()
		accept_event()
	elif event is InputEventMouseMotion and _held >= 0:
		_hold(_tick_at(event.position.x))
		accept_event()


func _get_tooltip(at: Vector2) -> String:
	if _last_tick < 0:
		return ""
	var mark: int = _mark_near(at.x)
	return "Mark %d, tick %d" % [mark + 1, _marks[mark]] if mark >= 0 else "Tick %d" % _tick_at(at.x)


func _draw() -> void:
	var ink: Color = get_theme_color("font_color", "Editor")
	draw_rect(Rect2(Vector2.ZERO, size), Color(ink, 0.05))
	if _last_tick < 0:
		_label(Vector2(MARGIN * _zoom, size.y / 2 + 4 * _zoom), "Start a recording to scrub it here.", Color(ink, 0.5))
		return
	var shown: int = _held if _held >= 0 else _tick
	var accent: Color = get_theme_color("accent_color", "Editor")
	_span(0, _last_tick, Color(ink, 0.2))
	_span(0, shown, accent)
	if _diverged_at >= 0:
		_span(_diverged_at, _last_tick, Color(get_theme_color("error_color", "Editor"), 0.7))
	_draw_ruler(Color(ink, 0.6))
	var flag: Color = get_theme_color("warning_color", "Editor")
	for index: int in _marks.size():
		var x: float = _x_of(_marks[index])
		draw_line(Vector2(x, 4 * _zoom), Vector2(x, size.y / 2 + 4 * _zoom), flag, 2 * _zoom)
		_label(Vector2(x + 4 * _zoom, 14 * _zoom), str(index + 1), flag)
	draw_circle(Vector2(_x_of(shown), size.y / 2), 6 * _zoom, ink, true, -1, true)


func _draw_ruler(color: Color) -> void:
	var seconds: int = 1
	for factor: int in [2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 36000]:
		if _x_of(seconds * TICKS_PER_SECOND) - _x_of(0) < LABEL_SPACING * _zoom:
			seconds = factor
	for tick: int in range(0, _last_tick + 1, seconds * TICKS_PER_SECOND):
		var x: float = _x_of(tick)
		var time: int = floori(float(tick) / TICKS_PER_SECOND)
		draw_line(Vector2(x, size.y / 2 + 6 * _zoom), Vector2(x, size.y / 2 + 18 * _zoom), color)
		if x + 36 * _zoom < size.x:
			_label(Vector2(x + 3 * _zoom, size.y / 2 + 19 * _zoom), "%d:%02d" % [floori(time / 60.0), time % 60], color)


func _span(from: int, to: int, color: Color) -> void:
	draw_line(Vector2(_x_of(from), size.y / 2), Vector2(_x_of(to), size.y / 2), color, 6 * _zoom)


func _label(at: Vector2, text: String, color: Color) -> void:
	draw_string(get_theme_default_font(), at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, roundi(12 * _zoom), color)


func _hold(tick: int) -> void:
	if tick != _held:
		_held = tick
		queue_redraw()
		scrubbed.emit(tick)


func _mark_near(x: float) -> int:
	var nearest: int = -1
	var reach: float = MARK_REACH * _zoom
	for index: int in _marks.size():
		var distance: float = absf(_x_of(_marks[index]) - x)
		if distance <= reach:
			nearest = index
			reach = distance
	return nearest


func _x_of(tick: int) -> float:
	return remap(tick, 0, maxi(_last_tick, 1), MARGIN * _zoom, size.x - MARGIN * _zoom)


func _tick_at(x: float) -> int:
	return clampi(roundi(remap(x, MARGIN * _zoom, size.x - MARGIN * _zoom, 0, _last_tick)), 0, _last_tick)
