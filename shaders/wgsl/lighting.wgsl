// Diffuse lighting, in linear light.

// Lit colours up to this brightness reach the screen unchanged.
const HIGHLIGHT_KNEE = 0.8;

fn light_on(normal: vec3f) -> vec3f {
    var light = mix(view.ground, view.sky, 0.5 + 0.5 * normal.y);
    for (var i = 0u; i < view.light_count; i++) {
        light += view.lights[i].color * max(dot(normal, view.lights[i].towards_light), 0.0);
    }
    return light;
}

// Eases brightness past the knee towards 1. Clipping instead would flatten pale surfaces and shift hues.
fn compress_highlights(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, HIGHLIGHT_KNEE));
    let headroom = 1.0 - HIGHLIGHT_KNEE;
    let excess = peak - HIGHLIGHT_KNEE;
    return color * ((HIGHLIGHT_KNEE + headroom * excess / (headroom + excess)) / peak);
}
