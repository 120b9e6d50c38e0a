#if defined(INTEGER)
flat in uvec2 integers;
out uvec2 result;
#elif defined(DEPTH)
out uint result;
#else
flat in vec4 instanceColor;
out vec4 result;
#endif
#if defined(LIT) && defined(NORMALS) && defined(DOUBLE_SIDED)
in vec2 light;
#elif defined(LIT) && defined(NORMALS)
in float light;
#elif defined(LIT)
in vec3 viewPosition;
#endif
#ifdef TEXTURE
uniform sampler2D baseColor; // sampled without sRGB decoding, which is slow on a software driver
in vec2 uv;
#endif
#ifdef VERTEX_COLORS
in vec4 color;
#endif
#ifdef ALPHA_TEST
flat in float cutoff;
#endif

float computeLight() {
#if defined(LIT) && defined(NORMALS) && defined(DOUBLE_SIDED)
    return gl_FrontFacing ? light.x : light.y;
#elif defined(LIT) && defined(NORMALS)
    return light;
#elif defined(LIT)
    vec3 normal = cross(dFdy(viewPosition), dFdx(viewPosition));
    return computeBrightness(normal * inversesqrt(max(dot(normal, normal), 1e-36)));
#else
    return 1.0;
#endif
}

vec3 decodeSrgb(vec3 encoded) {
    return mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThan(encoded, vec3(0.04045)));
}

void main() {
    float alpha = 1.0, brightness = computeLight();
#ifdef TEXTURE
    vec4 texel = texture(baseColor, uv);
    alpha = texel.a;
#endif
#ifdef VERTEX_COLORS
    alpha *= color.a;
#endif
#ifdef ALPHA_TEST
    if (alpha < cutoff) discard;
#endif

#if defined(INTEGER)
    result = integers;
#elif defined(DEPTH)
    result = floatBitsToUint(FRAGMENT_DEPTH);
#elif defined(BLENDED)
    result = vec4(instanceColor.rgb * (brightness * brightness), instanceColor.a);
#ifdef VERTEX_COLORS
    result.rgb *= color.rgb;
#endif
#ifdef TEXTURE
    result.rgb *= decodeSrgb(texel.rgb);
#endif
#ifdef ALPHA_BLEND
    result.a *= alpha;
#endif
#else
#ifdef VERTEX_COLORS
    vec3 encoded = encodeSrgb(instanceColor.rgb * color.rgb);
#else
    vec3 encoded = instanceColor.rgb;
#endif
#ifdef TEXTURE
    // Above its linear segment, sRGB plus 0.055 is a power function, so this is the product in linear light.
    encoded = max((encoded + 0.055) * (texel.rgb + 0.055) / 1.055 - 0.055, 0.0);
#endif
    result = vec4(encoded * brightness, 1.0);
#endif
}
