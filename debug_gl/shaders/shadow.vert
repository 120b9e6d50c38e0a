// The attributes are a drawlist.ShadowVertex.
layout(location = 0) in vec4 positionAndDarkness;
layout(location = 1) in vec4 offsetAndHalfFootprint;
layout(location = 2) in vec4 radiusAndSharpness;

out vec4 varyings;     // the offset, the sharpness and the darkness
flat out vec3 outline; // the half size without the rounded corners, and their radius

void main() {
#ifdef ORTHOGRAPHIC
    gl_Position = project(positionAndDarkness.xyz, 2e-6);
#else
    gl_Position = project(positionAndDarkness.xyz, 2.4e-7); // the rounding of a triangle that reaches the near plane
#endif
    varyings = vec4(offsetAndHalfFootprint.xy, radiusAndSharpness.y, positionAndDarkness.w);
    outline = vec3(offsetAndHalfFootprint.zw - radiusAndSharpness.x, radiusAndSharpness.x);
}
