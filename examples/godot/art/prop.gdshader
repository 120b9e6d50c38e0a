// Flat faces are planks in a frame, and round shapes are mottled.
shader_type spatial;

#include "noise.gdshaderinc"

varying vec3 local;
varying vec3 facing;
varying vec3 size;

void vertex() {
	size = vec3(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[1].xyz), length(MODEL_MATRIX[2].xyz));
	local = VERTEX * size;
	facing = abs(NORMAL);
}

void fragment() {
	float shade = 0.72 + 0.16 * noise(local.xz * 4.0 + local.y * 3.0) + 0.08 * noise(local.xy * 14.0);
	if (facing.x + facing.y + facing.z < 1.0001) {
		vec3 inset = size * 0.5 - abs(local) + facing * 100.0;
		float edge = min(inset.x, min(inset.y, inset.z));
		float across = facing.y > 0.5 ? local.z : local.y;
		float planks = mix(0.6, 0.95, smoothstep(0.0, 0.08, abs(fract(across * 4.0) - 0.5)));
		shade = edge < 0.11 ? 0.74 : planks * mix(0.55, 1.0, smoothstep(0.11, 0.15, edge));
	}
	ALBEDO = COLOR.rgb * shade;
	ROUGHNESS = 0.85;
}
