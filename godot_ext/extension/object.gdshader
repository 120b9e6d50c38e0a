// The material of primitives and of mesh assets. materials.go puts the definitions of each variant before this.
// COLOR is the object's: linear for a mesh, and already converted to the renderer's albedo for a primitive.
#ifdef UNLIT
render_mode unshaded, fog_disabled;
#endif
#ifdef DOUBLE_SIDED
render_mode cull_disabled;
#endif

#ifdef MESH
uniform vec3 base_color;
uniform float base_alpha;
uniform float alpha_cutoff;
#endif

#ifdef VERTEX_COLORS
varying float vertex_alpha;
#endif

#ifdef TEXTURED
#ifdef NEAREST
#define FILTER filter_nearest_mipmap
#else
#define FILTER filter_linear_mipmap
#endif
#ifdef REPEAT
#define WRAP repeat_enable
#else
#define WRAP repeat_disable
#endif
uniform sampler2D base_texture : source_color, FILTER, WRAP;
uniform int wrap_u;
uniform int wrap_v;

// Godot's samplers cannot mirror, and have one mode for both axes. The modes are those of asset.Wrap.
float wrap_coordinate(float coordinate, int mode, float half_texel) {
	float folded = mode == 2 ? 1.0 - abs(mod(coordinate, 2.0) - 1.0) : coordinate;
	return mode == 0 ? coordinate : clamp(folded, half_texel, 1.0 - half_texel);
}
#endif

#if defined(MESH) && CURRENT_RENDERER == RENDERER_COMPATIBILITY
// This renderer does not decode sRGB textures. It decodes ALBEDO, by a cubic, and encodes its output by a power.
vec3 decode_texel(vec3 encoded) {
	vec3 curve = pow((encoded + 0.055) / 1.055, vec3(2.4));
	return mix(curve, encoded / 12.92, step(encoded, vec3(0.04045)));
}

// Inverts the cubic and the power by Newton's method, as color.go does for primitives.
vec3 encode_albedo(vec3 linear) {
	vec3 toe = (linear * 12.92 + 0.055) / 1.055;
	vec3 target = mix(linear, pow(toe, vec3(2.4)), step(linear, vec3(0.0031308)));
	vec3 x = sqrt(target);
	for (int iteration = 0; iteration < 2; iteration++) {
		vec3 error = x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878) - target;
		x -= error / (x * (x * 0.915918033 + 1.364342222) + 0.012522878);
	}
	return x;
}
#else
#define decode_texel(texel) texel
#define encode_albedo(linear) linear
#endif

void vertex() {
#ifndef UNLIT
	// Godot transforms an instance's normals by its model matrix, which is wrong under a nonuniform scale.
	mat3 axes = mat3(MODEL_MATRIX);
	vec3 squares = vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
	NORMAL *= inversesqrt(squares) * inversesqrt(squares / max(squares.x, max(squares.y, squares.z)));
#endif
#ifdef MESH
	COLOR.rgb *= base_color;
#endif
#ifdef VERTEX_COLORS
	COLOR.rgb *= CUSTOM0.rgb;
	vertex_alpha = CUSTOM0.a;
#endif
}

void fragment() {
	vec4 color = COLOR;
#ifdef MESH
	float material_alpha = base_alpha;
#ifdef VERTEX_COLORS
	material_alpha *= vertex_alpha;
#endif
#ifdef TEXTURED
#ifdef EMULATED_WRAP
	vec2 half_texel = 0.5 / vec2(textureSize(base_texture, 0));
	vec2 uv = vec2(wrap_coordinate(UV.x, wrap_u, half_texel.x), wrap_coordinate(UV.y, wrap_v, half_texel.y));
	vec4 texel = textureGrad(base_texture, uv, dFdx(UV), dFdy(UV));
#else
	vec4 texel = texture(base_texture, UV);
#endif
	color.rgb *= decode_texel(texel.rgb);
	material_alpha *= texel.a;
#endif
#ifdef FLAT_SHADED
	vec3 face_normal = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
	NORMAL = dot(face_normal, VIEW) < 0.0 ? -face_normal : face_normal;
#endif
#ifdef ALPHA_MASK
	if (material_alpha < alpha_cutoff) {
		discard;
	}
#endif
#ifdef ALPHA_BLEND
	color.a *= clamp(material_alpha, 0.0, 1.0);
#endif
	color.rgb = encode_albedo(clamp(color.rgb, 0.0, 1.0));
#endif
	ALBEDO = color.rgb;
	ROUGHNESS = 0.8;
#ifdef BLENDED
	ALPHA = color.a;
#endif
}
