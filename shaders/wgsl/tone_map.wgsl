// From light of any brightness to what a screen can show, and the excess that it cannot.

// The neutral curve leaves colours up to this brightness unchanged.
const TONE_MAP_KNEE = 0.8;
// The excess is kept in 16-bit floats, which blending adds up.
const MAX_EXCESS = 4096.0;

struct FrameOutput {
    @location(0) color: vec4f,
    @location(1) excess: vec4f, // if EXCESS
}

// Compresses the brightest channel above the knee towards 1, and scales the others with it. Clipping would
// flatten pale surfaces and shift hues.
fn neutral_curve(color: vec3f) -> vec3f {
    let peak = max(max(color.r, color.g), max(color.b, TONE_MAP_KNEE));
    let headroom = 1.0 - TONE_MAP_KNEE;
    let excess = peak - TONE_MAP_KNEE;
    return color * ((TONE_MAP_KNEE * headroom + excess) / ((headroom + excess) * peak));
}

// A Naka-Rushton curve for each channel, which keeps mid grey, deepens shadows, and takes bright colours towards white.
fn filmic_curve(color: vec3f) -> vec3f {
    let mixed = mix(color, vec3f(dot(color, vec3f(1.0 / 3.0))), 0.04);
    let response = pow(max(mixed, vec3f(1e-9)) / 0.18, vec3f(1.35));
    return response / (response + 0.82 / 0.18);
}

fn tone_map(light: vec3f, is_filmic: bool) -> vec3f {
    if is_filmic {
        return filmic_curve(min(light, vec3f(1e18)));
    }
    return neutral_curve(min(light, vec3f(1e18)));
}

fn excess_of(light: vec3f) -> vec3f {
    let bounded = min(light, vec3f(MAX_EXCESS));
    return max(bounded - neutral_curve(bounded), vec3f(0.0));
}
