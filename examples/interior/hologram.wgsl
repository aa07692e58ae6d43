// A flickering figure of light. Edit this file while the demo runs, and press R.

struct Parameters {
    glow: vec3f,
}

fn vertex(given: Vertex) -> Vertex {
    var moved = given;
    let band = fract(0.25 * given.position.y - 0.3 * time());
    moved.position += given.normal * 0.08 * smoothstep(0.85, 1.0, band);
    return moved;
}

fn surface(given: Surface) -> Surface {
    var light = given;
    let rim = pow(1.0 - abs(dot(given.normal, given.towards_eye)), 3.0);
    let lines = smoothstep(0.6, 1.0, sin(260.0 * given.position.y - 6.0 * time()));
    let land = textureSample(texture_0, sampler_0, given.uv).r;
    light.color = vec3f(0.0);
    light.metallic = 1.0;
    light.roughness = 1.0;
    light.emission = parameters.glow * (0.02 + 1.5 * rim + land * (0.25 + 0.5 * lines));
    return light;
}
