uniform mat4 projection;
// The batch's origin, the eye and the cut are relative to the camera's target.
uniform vec3 origin;
uniform vec3 eye;
uniform vec2 screen;
// How far to come towards the eye, so that floor shows on the level.
uniform float pull;
uniform float flash;

in vec3 position;
// For a line, its other end and its signed width in points. A triangle has no width.
in vec4 other;
in vec3 colour;

out vec3 shade;
out float height;

void main() {
    vec3 at = position + origin;
    height = at.y;
    shade = mix(colour, vec3(1.0, 0.95, 0.7), flash);
    // Lines come further, by more than their width, so that they show on the floor.
    float lift = other.w == 0.0 ? 0.0 : 0.004 * abs((projection * vec4(at, 1.0)).w);
    gl_Position = projection * vec4(at + normalize(eye - at) * (pull + lift), 1.0);
    if (other.w != 0.0) {
        vec4 end = projection * vec4(other.xyz + origin, 1.0);
        vec2 along = (end.xy * gl_Position.w - gl_Position.xy * end.w) * screen;
        vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-20);
        gl_Position.xy += across * other.w / screen * gl_Position.w;
    }
}
