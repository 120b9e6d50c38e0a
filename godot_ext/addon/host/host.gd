extends SceneTree
## The main loop of the Godot that the godot adapter runs. The extension's SequaHost drives it.

const Faults := preload("faults.gd")
const GoldenFrames := preload("golden_frames.gd")
const Scenery := preload("scenery.gd")
## What a project may have set on its root viewport, and the picture must share.
const PICTURE_SETTINGS: Array[String] = [
	"msaa_3d", "screen_space_aa", "use_taa", "use_debanding", "use_occlusion_culling", "mesh_lod_threshold",
	"scaling_3d_mode", "scaling_3d_scale", "anisotropic_filtering_level", "positional_shadow_atlas_size",
]
## A window's buffers take a few frames to follow its size.
const FRAMES_AFTER_RESIZE := 3

## The 3D scene alone, with no overlay.
var picture := SubViewport.new()
var view: Node3D
var golden_frames := GoldenFrames.new(self)

var _setup: Dictionary = JSON.parse_string(OS.get_environment("SEQUA_GODOT_SETUP"))
var _frames_owed := 0
var _faults := Faults.new()
var _screen: TextureRect
var _must_draw_every_tick: bool = false


func _initialize() -> void:
	if not ClassDB.class_exists("SequaHost"):
		GDExtensionManager.load_extension(_setup.extension)
	if not ClassDB.class_exists("SequaHost"):
		quit(1)
		return
	OS.add_logger(_faults)
	auto_accept_quit = false
	OS.low_processor_usage_mode = false
	Engine.max_fps = 0
	if _setup.headless:
		Engine.time_scale = 0.0
		seed(0)
		node_added.connect(_inspect_node)
	_start.call_deferred()


func _finalize() -> void:
	OS.remove_logger(_faults)


func _start() -> void:
	_set_up_picture()
	var host: Node = ClassDB.instantiate("SequaHost")
	host.process_mode = Node.PROCESS_MODE_ALWAYS
	root.add_child(host)
	host._serve(load_scene())
	if _setup.headless and _setup.project:
		RenderingServer.frame_pre_draw.connect(_update_sky_at_once)
	begin_turn(0, 0, not _setup.headless)


## By default a changed sky's reflections are filtered over the next few frames that are drawn.
func _update_sky_at_once() -> void:
	var environment: Environment = root.world_3d.environment
	var sky: Sky = environment.sky if environment else null
	if sky and sky.process_mode in [Sky.PROCESS_MODE_AUTOMATIC, Sky.PROCESS_MODE_INCREMENTAL]:
		sky.process_mode = Sky.PROCESS_MODE_QUALITY


func _set_up_picture() -> void:
	for setting: String in PICTURE_SETTINGS:
		picture.set(setting, root.get(setting))
	if _setup.quality == "high" and not _setup.unlit:
		picture.msaa_3d = Viewport.MSAA_4X
	picture.size = Vector2i(_setup.width, _setup.height)
	picture.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(picture)
	root.disable_3d = true
	root.title = "SEQUA"
	if _setup.headless:
		RenderingServer.viewport_set_update_mode(root.get_viewport_rid(), _update_mode(false))
		return
	root.size_changed.connect(_follow_window)
	var layer := CanvasLayer.new()
	layer.layer = -128
	_screen = TextureRect.new()
	_screen.texture = picture.get_texture()
	_screen.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	_screen.mouse_filter = Control.MOUSE_FILTER_IGNORE
	layer.add_child(_screen)
	root.add_child(layer)
	_follow_window()


func _follow_window() -> void:
	# Under a stretch mode, the units of the 2D layers are not pixels.
	_screen.size = root.get_visible_rect().size
	picture.size = Vector2i((_screen.size * root.get_stretch_transform().get_scale()).round())
	_frames_owed = FRAMES_AFTER_RESIZE


## Returns why it could not, or an empty string.
func load_scene() -> String:
	seed(0)
	var scene: Node
	if _setup.project:
		var path: String = _setup.scene if _setup.scene else ProjectSettings.get_setting("application/run/main_scene")
		if path.is_empty():
			return "the project has no main scene; name one with the option \"scene\""
		_faults.loading = true
		var packed := load(path) as PackedScene
		_faults.loading = false
		if packed == null or _faults.first:
			var advice := "" if DirAccess.dir_exists_absolute("res://addons/sequa") else " (the project has no addons/sequa, which skins need)"
			return "the project's scene %s cannot be loaded%s: %s" % [path, advice, _faults.first]
		scene = packed.instantiate()
	else:
		scene = Scenery.new(_setup)
	var views := scene.find_children("*", "SequaView", true, false)
	if scene.is_class("SequaView"):
		view = scene
	elif views.is_empty():
		view = ClassDB.instantiate("SequaView")
		scene.add_child(view)
	else:
		view = views[0]
	root.add_child(scene)
	current_scene = scene
	return ""


## Returns why the picture cannot be trusted, or an empty string. Someone at a window can judge that for themselves.
func fault() -> String:
	return _faults.first if _setup.headless else ""


## Notes the nodes that Godot updates only in frames that it draws.
func _inspect_node(node: Node) -> void:
	if node is GPUParticles3D or node is VisibleOnScreenNotifier3D or node is ReflectionProbe:
		_must_draw_every_tick = true


## Returns whether a tick whose frame is not read must be drawn anyway, for later frames to be right.
func must_draw_every_tick() -> bool:
	return _must_draw_every_tick


func look_through(camera: Camera3D) -> void:
	RenderingServer.viewport_attach_camera(picture.get_viewport_rid(), camera.get_camera_rid())


## Has the next turn of the main loop show a tick, that many ticks after the last.
func begin_turn(tick: int, ticks: int, draws: bool) -> void:
	draws = draws or _frames_owed > 0
	_frames_owed = maxi(_frames_owed - 1, 0)
	RenderingServer.viewport_set_update_mode(picture.get_viewport_rid(), _update_mode(draws))
	if _setup.headless:
		Engine.time_scale = ticks
		seed(tick)
	else:
		RenderingServer.viewport_set_update_mode(root.get_viewport_rid(), _update_mode(draws))


## Has the next turn put the picture in the window, even if it draws no new one.
func show_again() -> void:
	if not _setup.headless:
		RenderingServer.viewport_set_update_mode(root.get_viewport_rid(), _update_mode(true))


func _update_mode(draws: bool) -> RenderingServer.ViewportUpdateMode:
	return RenderingServer.VIEWPORT_UPDATE_ALWAYS if draws else RenderingServer.VIEWPORT_UPDATE_DISABLED
