// The object's own color, with each triangle lit as a flat face.
shader_type spatial;

void fragment() {
	vec3 face = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = face * sign(dot(face, VIEW));
	ALBEDO = COLOR.rgb;
	ROUGHNESS = 0.9;
	SPECULAR = 0.2;
}
