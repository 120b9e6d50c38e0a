// Grass, paving, planks, rock and sand share a class, so the object's color and the slope choose the pattern.
shader_type spatial;

#include "noise.gdshaderinc"

uniform vec3 foam: source_color = vec3(0.95, 0.99, 1.0);
uniform float sea_level = -3.0;

varying vec3 world;
varying float upness;

void vertex() {
	world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	upness = normalize(MODEL_NORMAL_MATRIX * NORMAL).y;
}

// The shade of a slab, darker at its joints. Every other row is shifted.
float slabs(vec2 at, vec2 joint) {
	at.x += 0.5 * floor(at.y);
	vec2 inside = smoothstep(vec2(0.0), joint, 0.5 - abs(fract(at) - 0.5));
	return (0.84 + 0.14 * hash(floor(at))) * mix(0.62, 1.0, inside.x * inside.y);
}

void fragment() {
	vec3 color = COLOR.rgb;
	float along = world.x + world.z;
	if (color.g > color.r * 1.1) {
		float patches = smoothstep(0.42, 0.56, 0.7 * noise(world.xz * 0.7) + 0.3 * noise(world.xz * 2.6));
		color *= mix(vec3(0.66, 0.84, 0.56), vec3(0.86, 0.94, 0.6), patches) * (0.94 + 0.1 * noise(world.xz * 13.0));
		vec2 cell = floor(world.xz * 1.6);
		float flower = 1.0 - smoothstep(0.05, 0.08, distance(world.xz * 1.6 - cell, 0.2 + 0.6 * vec2(hash(cell + 7.0), hash(cell + 19.0))));
		color = mix(color, vec3(1.0, 0.95, 0.7), flower * step(0.75, hash(cell)) * step(0.99, upness));
	} else if (abs(upness) < 0.01) {
		color *= slabs(vec2(along * 0.6, world.y * 1.4 + 0.5 * noise(vec2(along * 0.8, world.y))), vec2(0.03, 0.08));
	} else if (upness > 0.9 && color.b < color.r * 0.5) {
		color *= slabs(vec2(0.25, world.z * 2.4), vec2(0.001, 0.1)) * (0.86 + 0.16 * noise(world.xz * vec2(1.5, 28.0)));
	} else if (upness > 0.9999) {
		color *= slabs(world.xz * vec2(0.7, 1.0), vec2(0.025, 0.035)) * (0.88 + 0.08 * noise(world.xz * 5.0));
	} else {
		color *= 0.85 + 0.12 * noise(world.xz * 2.0);
	}
	float above_sea = world.y - sea_level - 0.07 * sin(along * 2.0 + TIME * 2.0);
	ALBEDO = mix(foam, color * mix(0.7, 1.0, smoothstep(0.2, 0.9, above_sea)), smoothstep(0.14, 0.2, above_sea));
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
