extends Node3D
## The light and sky of the godot adapter's own look.


func _init(setup: Dictionary) -> void:
	var environment := Environment.new()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color(0.86, 0.92, 1.0)
	environment.ambient_light_energy = 0.42
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	if setup.background == null:
		environment.background_mode = Environment.BG_SKY
		environment.sky = _sky()
	else:
		environment.background_mode = Environment.BG_COLOR
		environment.background_color = Color(setup.background[0], setup.background[1], setup.background[2])
	var holder := WorldEnvironment.new()
	holder.environment = environment
	add_child(holder)
	if not setup.unlit:
		add_child(_sun(setup.quality))


func _sky() -> Sky:
	var material := ProceduralSkyMaterial.new()
	material.sky_top_color = Color(0.33, 0.56, 0.88)
	material.sky_horizon_color = Color(0.78, 0.87, 0.95)
	material.ground_horizon_color = material.sky_horizon_color
	material.ground_bottom_color = Color(0.5, 0.64, 0.8)
	material.use_debanding = false
	var sky := Sky.new()
	sky.sky_material = material
	sky.radiance_size = Sky.RADIANCE_SIZE_32
	return sky


func _sun(quality: String) -> DirectionalLight3D:
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(-Vector3(0.5, 0.78, 0.38))
	sun.light_color = Color(1.0, 0.97, 0.92)
	sun.shadow_enabled = quality != "low"
	# The Compatibility renderer adds a light with shadows after encoding to sRGB, which makes it far brighter.
	sun.light_energy = 0.16 if sun.shadow_enabled else 0.7
	sun.directional_shadow_max_distance = 120.0 if quality == "high" else 70.0
	if quality == "high":
		RenderingServer.directional_shadow_atlas_set_size(4096, true)
	else:
		sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
		sun.directional_shadow_split_1 = 0.3
	return sun
