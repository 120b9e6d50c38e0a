float hash(vec2 cell) {
	vec2 spun = fract(cell * vec2(0.3719, 0.6173) + 0.23) * 41.0;
	return fract(spun.x * spun.y * (spun.x + spun.y) * 0.013);
}

float noise(vec2 at) {
	vec2 cell = floor(at);
	vec2 blend = smoothstep(0.0, 1.0, at - cell);
	return mix(
		mix(hash(cell), hash(cell + vec2(1.0, 0.0)), blend.x),
		mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), blend.x), blend.y);
}
