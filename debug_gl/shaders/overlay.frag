uniform sampler2D overlay;
in vec2 uv;
out vec4 result;

void main() { result = texture(overlay, uv); }
