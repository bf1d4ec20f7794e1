uniform float cut;

in vec3 shade;
in float height;

layout(location = 0) out vec4 pixel;

void main() {
    if (height > cut) discard;
    pixel = vec4(shade, 1.0);
}
