in vec4 varyings;
flat in vec3 outline;
out vec4 result;

// The result multiplies the image.
void main() {
    vec2 excess = abs(varyings.xy) - outline.xy;
    float distance = length(max(excess, 0.0)) + min(max(excess.x, excess.y), 0.0) - outline.z;
    result = vec4(vec3(1.0 - varyings.w * clamp(0.5 - distance * varyings.z, 0.0, 1.0)), 1.0);
}
