// The sea and the sweeper share a class: a blue hazard is water, and any other is striped.
shader_type spatial;

#include "noise.gdshaderinc"

uniform vec3 deep: source_color = vec3(0.03, 0.38, 0.6);
uniform vec3 shallow: source_color = vec3(0.1, 0.6, 0.72);

varying vec3 world;
varying vec3 local;

void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	local = VERTEX * vec3(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz));
}

void fragment() {
	if (COLOR.b > COLOR.r) {
		float swell = noise(world.xz * 0.18 + TIME * 0.08);
		float ripple = 0.6 * noise(world.xz * vec2(0.5, 0.9) + swell * 2.0 - TIME * 0.2) + 0.4 * noise(world.xz * 1.5 + TIME * 0.3);
		float crest = 1.0 - smoothstep(0.0, 0.035, abs(ripple - 0.55));
		float near = 1.0 - smoothstep(15.0, 70.0, length(VERTEX));
		ALBEDO = mix(mix(deep, shallow, 0.6 * swell + 0.4 * ripple), vec3(0.9, 1.0, 1.0), 0.4 * crest * near * swell);
		ROUGHNESS = 0.35;
	} else {
		ALBEDO = mix(COLOR.rgb, vec3(0.95), step(0.5, fract((local.x + local.y + local.z) * 1.5)));
		ROUGHNESS = 0.5;
	}
}
