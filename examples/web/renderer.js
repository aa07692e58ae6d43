// Draws instances of meshes with WebGL 2, under a sun that casts shadows.

/** A position, a tag and a quaternion. The tag chooses the colour, and is negative for scenery. */
export const INSTANCE_FLOATS = 8;
const SHADOW_SIZE = 2048;
const SKY = [0.8, 0.86, 0.93];

// Lengths are in units of the view's radius, from its centre, so that a scene of any size is drawn alike.
const COMMON = `#version 300 es
precision highp float;
uniform vec4 focus;
uniform vec3 eye;
const vec3 SUN = normalize(vec3(-0.35, 0.8, 0.5));

mat3 facing(vec3 back) {
    vec3 right = normalize(cross(vec3(0, 1, 0), back));
    return mat3(right, cross(back, right), back);
}

vec3 seen_from_sun(vec3 point) {
    return point * facing(SUN) / vec3(3, 3, -12);
}`;

const VERTEX = `
uniform float aspect;
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 corner_normal;
layout(location = 2) in vec4 place;
layout(location = 3) in vec4 rotation;
out vec3 point, normal;
flat out float tag;

vec3 rotate(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
    point = (rotate(corner) + place.xyz - focus.xyz) / focus.w;
    normal = rotate(corner_normal);
    tag = place.w;
#ifdef SHADOW
    gl_Position = vec4(seen_from_sun(point), 1);
#else
    vec3 seen = (point - eye) * facing(normalize(eye));
    gl_Position = vec4(2.6 * seen.xy * min(vec2(1.0 / aspect, 1), vec2(1, aspect)), -seen.z - 0.1, -seen.z);
#endif
}`;

const FRAGMENT = `
uniform highp sampler2DShadow shadows;
in vec3 point, normal;
flat in float tag;
out vec4 color;
const vec3 PALETTE[5] = vec3[](
    vec3(0.85, 0.2, 0.1), vec3(0.95, 0.45, 0.1), vec3(0.92, 0.68, 0.25), vec3(0.04, 0.42, 0.42), vec3(0.06, 0.2, 0.36));

void main() {
    vec3 n = normalize(normal), spot = 0.5 + 0.5 * seen_from_sun(point + 0.005 * n);
    float lit = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        vec2 offset = vec2(tap % 3 - 1, tap / 3 - 1) / ${SHADOW_SIZE}.0;
        lit += texture(shadows, spot + vec3(offset, -0.0001)) / 9.0;
    }
    if (any(greaterThan(abs(spot - 0.5), vec3(0.5)))) lit = 1.0;

    vec2 cell = point.xz * focus.w + focus.xz;
    vec2 line = abs(fract(cell + 0.5) - 0.5) / (fwidth(cell) + 1e-6);
    float grid = (1.0 - min(min(line.x, line.y), 1.0)) * step(0.7, n.y) * exp(-4.0 * length(fwidth(cell)));
    vec3 paint = tag < 0.0 ? vec3(0.56, 0.59, 0.62) * (1.0 - 0.2 * grid) : PALETTE[int(5.0 * fract(tag * 0.618))];

    vec3 ambient = mix(vec3(0.24, 0.22, 0.22), vec3(0.4, 0.46, 0.58), 0.5 + 0.5 * n.y);
    vec3 sun = vec3(0.95, 0.87, 0.74) * max(dot(n, SUN), 0.0) * lit;
    float gloss = tag < 0.0 ? 0.0 : 0.2 * pow(max(dot(n, normalize(SUN + normalize(eye - point))), 0.0), 40.0);
    vec3 shaded = pow(paint * (ambient + sun) + gloss * sun, vec3(1.0 / 2.2));
    color = vec4(mix(shaded, vec3(${SKY}), smoothstep(1.5, 7.0, length(point))), 1);
}`;

export class Renderer {
    constructor(canvas) {
        const gl = (this.gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true }));
        if (!gl) throw new Error("this browser has no WebGL 2");
        this.meshes = [];
        this.lighting = this.link(VERTEX, FRAGMENT);
        this.casting = this.link(`\n#define SHADOW${VERTEX}`, "void main() {}");

        const depths = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D, depths);
        gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
        this.shadowMap = gl.createFramebuffer();
        gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowMap);
        gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depths, 0);
        gl.enable(gl.DEPTH_TEST);
        gl.enable(gl.CULL_FACE);
        gl.clearColor(...SKY, 1);
    }

    link(vertex, fragment) {
        const { gl } = this;
        const program = gl.createProgram();
        for (const [stage, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
            const shader = gl.createShader(stage);
            gl.shaderSource(shader, COMMON + source);
            gl.compileShader(shader);
            if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
            gl.attachShader(program, shader);
        }
        gl.linkProgram(program);
        return program;
    }

    /** Each mesh has a position and a normal for each corner of its triangles. */
    setMeshes(meshes) {
        const { gl } = this;
        for (const { layout, buffers } of this.meshes) {
            gl.deleteVertexArray(layout);
            buffers.forEach((buffer) => gl.deleteBuffer(buffer));
        }
        this.meshes = meshes.map((corners) => {
            const layout = gl.createVertexArray();
            gl.bindVertexArray(layout);
            // The corners, with two attributes of three numbers, and the instances, with two of four.
            const buffers = [3, 4].map((size, divisor) => {
                const buffer = gl.createBuffer();
                gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
                if (divisor === 0) gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
                for (const half of [0, 1]) {
                    const location = 2 * divisor + half;
                    gl.enableVertexAttribArray(location);
                    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 8 * size, 4 * size * half);
                    gl.vertexAttribDivisor(location, divisor);
                }
                return buffer;
            });
            return { layout, buffers, count: corners.length / 6 };
        });
    }

    /** `instances` has an array for each mesh. */
    draw(instances, { yaw, pitch, zoom, center, radius }) {
        const { gl, meshes } = this;
        const { canvas } = gl;
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * devicePixelRatio));
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        meshes.forEach(({ buffers }, mesh) => {
            gl.bindBuffer(gl.ARRAY_BUFFER, buffers[1]);
            gl.bufferData(gl.ARRAY_BUFFER, instances[mesh], gl.STREAM_DRAW);
        });
        const back = [Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), Math.cos(yaw) * Math.cos(pitch)];
        const passes = [[this.casting, this.shadowMap, SHADOW_SIZE, SHADOW_SIZE], [this.lighting, null, width, height]];
        for (const [program, target, ...size] of passes) {
            gl.useProgram(program);
            gl.bindFramebuffer(gl.FRAMEBUFFER, target);
            gl.viewport(0, 0, ...size);
            gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
            gl.uniform4f(gl.getUniformLocation(program, "focus"), ...center, radius);
            gl.uniform3f(gl.getUniformLocation(program, "eye"), ...back.map((part) => 2.9 * zoom * part));
            gl.uniform1f(gl.getUniformLocation(program, "aspect"), width / height);
            meshes.forEach(({ layout, count }, mesh) => {
                gl.bindVertexArray(layout);
                gl.drawArraysInstanced(gl.TRIANGLES, 0, count, instances[mesh].length / INSTANCE_FLOATS);
            });
        }
    }
}
