// Shared by every shader. programs.go defines the constants of package drawlist, and the variant:
//   geometry: SPRITE, TILE (a sprite that may cover one tile of its shape), or FACES (a box's visible faces)
//   shape:    BOX, SPHERE, CAPSULE or ANY; for FACES, GRID or none; for a mesh, see mesh.vert
//   output:   OPAQUE, BLENDED, DEPTH, or INTEGER (a class or an ID); LIT may accompany the first two
//   ORTHOGRAPHIC for such a view, and CLIP_CONTROL if clip space has depths from 0 to 1
// Positions are in view space. The image is drawn upside down, so that its top row is read first.

layout(std140) uniform View {
    vec2 halfSize;  // in pixels
    float focal;    // pixels per meter: at a depth of one meter, or at any depth if ORTHOGRAPHIC
    float inverseFocal;
    float near;
    float far;
    vec4 up;
    vec4 sun;
};

// Takes the cosines of a normal with up and with sun.
float computeBrightness(float upCosine, float sunCosine) {
    return AMBIENT_LIGHT + SKY_LIGHT * upCosine + SUN_LIGHT * max(sunCosine, 0.0);
}

float computeBrightness(vec3 normal) { return computeBrightness(dot(normal, up.xyz), dot(normal, sun.xyz)); }

vec3 encodeSrgb(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// Window depth is reversed, 1 at the near plane, so that a float's precision is nearly constant relative to depth.
// In a perspective view it is near / depth, and the depth buffer is cleared to the far plane's value.
float toOrthographicWindowDepth(float depth) { return (far - depth) / (far - near); }

// The bias is added to the window depth.
vec4 project(vec3 point, float bias) {
#ifdef ORTHOGRAPHIC
    vec2 zw = vec2(toOrthographicWindowDepth(-point.z), 1.0);
#else
    vec2 zw = vec2(near, -point.z);
#endif
    zw.x += bias * zw.y;
#ifndef CLIP_CONTROL
    zw.x = 2.0 * zw.x - zw.y;
#endif
    return vec4(point.xy * vec2(focal, -focal) / halfSize, zw);
}

#ifdef ORTHOGRAPHIC
#define FRAGMENT_DEPTH (far - gl_FragCoord.z * (far - near))
#else
#define FRAGMENT_DEPTH (1.0 / gl_FragCoord.w)
#endif
