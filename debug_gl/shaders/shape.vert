layout(location = 0) in vec4 centerAndStem;
layout(location = 1) in vec4 rotation;
layout(location = 2) in vec4 extent;   // half extents or radii, and 1 if it is round
layout(location = 3) in uvec4 payload; // a linear color's bits, or the integers to write
#ifdef TILE
layout(location = 4) in vec4 tile;     // its center and side in pixels; a side of 0 selects the whole shape
#endif

#if defined(INTEGER)
flat out uvec2 integers;
#elif !defined(DEPTH)
flat out vec4 color;
#endif

#ifdef FACES
#ifdef GRID
out vec2 meters;
flat out float gridDarkness;
#endif
#else
// In the shape's unit space, corner + x * right + y * down is the direction of a pixel's ray, with t in units of
// near, and the w components are its origin. If ORTHOGRAPHIC, the two are exchanged and t is in meters. They are
// varyings because each uniform that a fragment reads is expensive on a software driver.
flat out vec4 rayRight, rayDown, rayCorner;
#if defined(BOX) && defined(LIT)
flat out vec3 faceLight;         // of the visible face on each axis
#elif defined(LIT)
flat out vec3 normalScale;       // multiplies a normal in unit space to give its true direction
flat out mat2x3 lightDirections; // up and sun, along the shape's axes
#endif
#if defined(CAPSULE) || defined(ANY)
flat out float stem;             // in unit space; negative for a box
#endif
#endif

mat3 toMatrix(vec4 q) {
    vec3 d = q.xyz + q.xyz;
    vec3 s = q.xyz * d, c = q.xxy * d.yzz, w = q.w * d;
    return mat3(1.0 - s.y - s.z, c.x + w.z, c.y - w.y,
                c.x - w.z, 1.0 - s.x - s.z, c.z + w.x,
                c.y + w.y, c.z - w.x, 1.0 - s.x - s.y);
}

void passPayload(float light) {
#if defined(INTEGER)
    integers = payload.xy;
#elif defined(BLENDED)
    color = clamp(uintBitsToFloat(payload), 0.0, 1.0); // the framebuffer encodes, so blending is in linear light
#elif defined(OPAQUE)
    color = vec4(encodeSrgb(clamp(uintBitsToFloat(payload.xyz), 0.0, 1.0)) * light, 1.0);
#endif
}

#ifdef FACES

// Four vertices for each axis make the face on that axis that the camera can see.
void main() {
    mat3 axes = toMatrix(rotation);
    int axis = gl_VertexID >> 2;
    vec3 normal = vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0;
#ifdef ORTHOGRAPHIC
    float eye = (axes * normal).z;
    bool visible = abs(eye) > 1e-6;
#else
    float eye = dot(-centerAndStem.xyz * axes, normal);
    bool visible = abs(eye) > dot(extent.xyz, normal);
#endif
    float side = eye < 0.0 ? -1.0 : 1.0;
    vec3 local = (normal * side + normal.zxy * corner.x + normal.yzx * corner.y) * extent.xyz;
    gl_Position = visible ? project(centerAndStem.xyz + axes * local, 0.0) : vec4(2.0, 2.0, 0.5, 1.0);
#ifdef GRID
    vec2 faceHalf = vec2(dot(extent.xyz, normal.zxy), dot(extent.xyz, normal.yzx));
    meters = corner * faceHalf;
    gridDarkness = min(faceHalf.x, faceHalf.y) >= GRID_MIN_HALF_SIDE ? GRID_DARKNESS : 0.0;
#endif
#ifdef LIT
    passPayload(computeBrightness(axes * normal * side));
#else
    passPayload(1.0);
#endif
}

#else

// Returns how far the shape extends along a direction in its own space, times that direction's length.
float computeReach(vec3 direction) {
    float box = dot(abs(direction), extent.xyz);
    float rounded = length(direction * extent.xyz) + centerAndStem.w * abs(direction.y);
#if defined(BOX)
    return box;
#elif defined(ANY)
    return extent.w > 0.0 ? rounded : box;
#else
    return rounded;
#endif
}

// Returns the rectangle of whole pixels, low corner then high, that has every pixel whose center the shape covers.
vec4 computeCoveredPixels(mat3 axes) {
#ifdef ORTHOGRAPHIC
    float depth = 1.0, nearest = 1.0;
    vec2 slope = vec2(0.0);
    bool isBounded = true;
#else
    float depth = -centerAndStem.z;
    float nearest = depth - computeReach(vec3(0.0, 0.0, 1.0) * axes);
    vec2 slope = centerAndStem.xy / depth;
    bool isBounded = nearest > near;
#endif
    vec2 reach = vec2(computeReach(vec3(1.0, 0.0, slope.x) * axes), computeReach(vec3(0.0, 1.0, slope.y) * axes));
    vec2 spread = reach * (focal / nearest) + 0.01;
    vec2 center = halfSize + centerAndStem.xy / depth * vec2(focal, -focal);
    vec4 screen = vec4(0.0, 0.0, halfSize + halfSize);
    vec4 pixels = vec4(ceil(center - spread - 0.5), floor(center + spread + 0.5));
    return isBounded ? clamp(pixels, screen.xyxy, screen.zwzw) : screen;
}

void main() {
    mat3 axes = toMatrix(rotation);
    vec4 pixels = computeCoveredPixels(axes);
    // GL may discard a point whose center is outside the viewport, so the square is kept inside it.
    vec2 size = pixels.zw - pixels.xy;
    float side = max(size.x, size.y);
    vec2 center = min(pixels.xy, halfSize + halfSize - side) + 0.5 * side;
#ifdef TILE
    if (tile.z > 0.0) {
        center = tile.xy;
        side = tile.z;
        size = vec2(side);
    }
#endif
    gl_PointSize = max(side, 1.0);
    gl_Position = vec4(center / halfSize - 1.0, min(size.x, size.y) > 0.0 ? 0.5 : 2.0, 1.0);

    float maxExtent = max(max(extent.x, extent.y + centerAndStem.w), extent.z);
    vec3 inverseSize = 1.0 / max(extent.xyz, MIN_RELATIVE_THICKNESS * maxExtent);
    vec3 eye = -centerAndStem.xyz * axes * inverseSize;
#ifdef ORTHOGRAPHIC
    float unit = 1.0;
#else
    float unit = near;
#endif
    vec3 right = vec3(unit * inverseFocal, 0.0, 0.0) * axes * inverseSize;
    vec3 down = vec3(0.0, -unit * inverseFocal, 0.0) * axes * inverseSize;
    vec3 forward = vec3(0.0, 0.0, -unit) * axes * inverseSize;
#ifdef ORTHOGRAPHIC
    vec3 centerPart = eye, constantPart = forward, towardsEye = -forward;
#else
    vec3 centerPart = forward, constantPart = eye, towardsEye = eye;
#endif
    rayRight = vec4(right, constantPart.x);
    rayDown = vec4(down, constantPart.y);
    rayCorner = vec4(centerPart - right * halfSize.x - down * halfSize.y, constantPart.z);

    vec3 localUp = up.xyz * axes, localSun = sun.xyz * axes;
#if defined(BOX) && defined(LIT)
    localUp *= sign(towardsEye);
    localSun *= sign(towardsEye);
    faceLight = vec3(computeBrightness(localUp.x, localSun.x), computeBrightness(localUp.y, localSun.y),
                     computeBrightness(localUp.z, localSun.z));
#elif defined(LIT)
    normalScale = inverseSize / max(max(inverseSize.x, inverseSize.y), inverseSize.z);
    lightDirections = mat2x3(localUp, localSun);
#endif
#if defined(CAPSULE) || defined(ANY)
    stem = extent.w > 0.0 ? centerAndStem.w * inverseSize.y : -1.0;
#endif
    passPayload(1.0);
}

#endif
