// Variants: NORMALS, TEXTURE and VERTEX_COLORS for what the surface has; DOUBLE_SIDED; ALPHA_TEST discards by the
// alpha of the texture and the vertices, and ALPHA_BLEND multiplies the output's alpha by it.
layout(location = 0) in vec4 axisX; // each with its factor of drawlist.Matrix.NormalScale
layout(location = 1) in vec4 axisY;
layout(location = 2) in vec4 axisZ;
layout(location = 3) in vec4 originAndCutoff;
layout(location = 4) in uvec4 payload; // a color's bits, or the integers to write
layout(location = 5) in vec3 position;
layout(location = 6) in vec3 normal;
layout(location = 7) in vec2 textureCoordinates;
layout(location = 8) in vec4 vertexColor;

#if defined(INTEGER)
flat out uvec2 integers;
#elif !defined(DEPTH)
flat out vec4 instanceColor; // sRGB-encoded if OPAQUE without VERTEX_COLORS, and otherwise linear
#endif
#if defined(LIT) && defined(NORMALS) && defined(DOUBLE_SIDED)
out vec2 light; // of the front and the back
#elif defined(LIT) && defined(NORMALS)
out float light;
#elif defined(LIT)
out vec3 viewPosition;
#endif
#ifdef TEXTURE
out vec2 uv;
#endif
#ifdef VERTEX_COLORS
out vec4 color;
#endif
#ifdef ALPHA_TEST
flat out float cutoff;
#endif

void main() {
    mat3 axes = mat3(axisX.xyz, axisY.xyz, axisZ.xyz);
    vec3 point = axes * position + originAndCutoff.xyz;
    gl_Position = project(point, 0.0);
#if defined(INTEGER)
    integers = payload.xy;
#elif !defined(DEPTH)
    instanceColor = uintBitsToFloat(payload);
#endif
#if defined(LIT) && defined(NORMALS)
    vec3 direction = axes * (normal * vec3(axisX.w, axisY.w, axisZ.w));
    direction *= inversesqrt(max(dot(direction, direction), 1e-30));
#ifdef DOUBLE_SIDED
    light = vec2(computeBrightness(direction), computeBrightness(-direction));
#else
    light = computeBrightness(direction);
#endif
#elif defined(LIT)
    viewPosition = point;
#endif
#ifdef TEXTURE
    uv = textureCoordinates;
#endif
#ifdef VERTEX_COLORS
    color = clamp(vertexColor, 0.0, 1.0);
#endif
#ifdef ALPHA_TEST
    cutoff = originAndCutoff.w;
#endif
}
