#if defined(INTEGER)
flat in uvec2 integers;
out uvec2 result;
#elif defined(DEPTH)
out uint result;
#else
flat in vec4 color;
out vec4 result;
#endif

void writeResult(float depth, float light) {
#if defined(INTEGER)
    result = integers;
#elif defined(DEPTH)
    result = floatBitsToUint(depth);
#elif defined(BLENDED)
    result = vec4(color.rgb * (light * light), color.a);
#else
    result = vec4(color.rgb * light, 1.0);
#endif
}

#ifdef FACES

#ifdef GRID
in vec2 meters;
flat in float gridDarkness;
#endif

void main() {
    float light = 1.0;
#ifdef GRID
    vec2 metersPerPixel = fwidth(meters);
    vec2 line = clamp(1.0 - abs(fract(meters + 0.5) - 0.5) / (metersPerPixel + 1e-6), 0.0, 1.0);
    line *= clamp(GRID_FADE_START - GRID_FADE_RATE * metersPerPixel, 0.0, 1.0);
    light -= gridDarkness * max(line.x, line.y);
#endif
    writeResult(FRAGMENT_DEPTH, light);
}

#else

flat in vec4 rayRight, rayDown, rayCorner;
#if defined(BOX) && defined(LIT)
flat in vec3 faceLight;
#elif defined(LIT)
flat in vec3 normalScale;
flat in mat2x3 lightDirections;
#endif
#if defined(CAPSULE) || defined(ANY)
flat in float stem;
#endif

// Each of these casts the ray origin + t * direction at a shape in its unit space. It returns whether the ray
// enters, at which t, and the normal there.

bool intersectBox(vec3 origin, vec3 direction, out float t, out vec3 normal) {
    vec3 inverseDirection = 1.0 / (direction + 1e-20);
    vec3 middle = -origin * inverseDirection;
    vec3 entries = middle - abs(inverseDirection), exits = middle + abs(inverseDirection);
    t = max(max(entries.x, entries.y), entries.z);
#ifdef BOX
    normal = entries; // the caller needs only the axis of the greatest
#else
    normal = -sign(inverseDirection) * step(vec3(t), entries);
#endif
    return t <= min(min(exits.x, exits.y), exits.z);
}

// Starting from the ray's closest approach avoids the cancellation in the usual quadratic.
bool intersectSphere(vec3 origin, vec3 direction, out float t, out vec3 normal) {
    float inverseLengthSquared = 1.0 / dot(direction, direction);
    float closestT = -dot(origin, direction) * inverseLengthSquared;
    vec3 closest = origin + closestT * direction;
    float discriminant = 1.0 - dot(closest, closest);
    float halfChord = sqrt(max(discriminant, 0.0) * inverseLengthSquared);
    t = closestT - halfChord;
    normal = closest - halfChord * direction;
    return discriminant >= 0.0;
}

// The ray enters a capsule where it enters the sphere at the height at which it enters the cylinder.
bool intersectCapsule(vec3 origin, vec3 direction, float halfLength, out float t, out vec3 normal) {
    float inverseLengthSquared = 1.0 / max(dot(direction.xz, direction.xz), 1e-20);
    float closestT = -dot(origin.xz, direction.xz) * inverseLengthSquared;
    vec2 closest = origin.xz + closestT * direction.xz;
    float cylinderT = closestT - sqrt(max(1.0 - dot(closest, closest), 1e-6) * inverseLengthSquared);
    origin.y -= clamp(origin.y + cylinderT * direction.y, -halfLength, halfLength);
    return intersectSphere(origin, direction, t, normal);
}

void main() {
    vec3 constantPart = vec3(rayRight.w, rayDown.w, rayCorner.w);
    vec3 pixelPart = rayCorner.xyz + gl_FragCoord.x * rayRight.xyz + gl_FragCoord.y * rayDown.xyz;
#ifdef ORTHOGRAPHIC
    vec3 origin = pixelPart, direction = constantPart;
#else
    vec3 origin = constantPart, direction = pixelPart;
#endif

    float t;
    vec3 normal;
#if defined(BOX)
    bool hit = intersectBox(origin, direction, t, normal);
#elif defined(SPHERE)
    bool hit = intersectSphere(origin, direction, t, normal);
#elif defined(CAPSULE)
    bool hit = intersectCapsule(origin, direction, stem, t, normal);
#else
    bool hit = stem < 0.0 ? intersectBox(origin, direction, t, normal)
                          : intersectCapsule(origin, direction, stem, t, normal);
#endif

#ifdef ORTHOGRAPHIC
    float depth = t;
    if (!(hit && t >= near && t <= far)) discard;
    gl_FragDepth = toOrthographicWindowDepth(t);
#else
    float depth = t * near;
    if (!(hit && t >= 1.0)) discard;
    gl_FragDepth = 1.0 / t;
#endif

#if defined(BOX) && defined(LIT)
    writeResult(depth, normal.x == t ? faceLight.x : normal.y == t ? faceLight.y : faceLight.z);
#elif defined(LIT)
    normal *= normalScale;
    vec2 cosines = normal * lightDirections * inversesqrt(dot(normal, normal));
    writeResult(depth, computeBrightness(cosines.x, cosines.y));
#else
    writeResult(depth, 1.0);
#endif
}

#endif
