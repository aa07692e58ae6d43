// The Earth's clear sky, by single Rayleigh and Mie scattering along each ray. Lengths are in kilometres.

const PLANET_RADIUS = 6360.0;
const AIR_RADIUS = 6440.0;
// The coefficients at sea level, and the heights over which air and haze thin by a factor of e.
const RAYLEIGH = vec3f(5.8e-3, 13.5e-3, 33.1e-3);
const MIE = 4e-3;
const OZONE = vec3f(1.2e-3, 3.5e-3, 0.16e-3);
const SCALE_HEIGHTS = vec2f(8.0, 1.2);
const MIE_ANISOTROPY = 0.76;
// For the light that is scattered more than once, and for a sun whose intensity of 1 is an irradiance of π.
const SKY_GAIN = 14.0;
const GROUND_ALBEDO = vec3f(0.22, 0.2, 0.17);
const SAMPLES = 12u;

fn extinction(column: vec2f) -> vec3f {
    return exp(-(RAYLEIGH + OZONE) * column.x - 1.1 * MIE * column.y);
}

// The air and the haze between a point and the sun, as lengths at sea level. It approximates Chapman's function.
fn column_towards(point: vec3f, sun: vec3f) -> vec2f {
    let radius = length(point);
    let cosine = dot(point, sun) / radius;
    let level = sqrt(1.5707964 * radius / SCALE_HEIGHTS);
    let rising = SCALE_HEIGHTS * exp((PLANET_RADIUS - radius) / SCALE_HEIGHTS) * level / ((level - 1.0) * abs(cosine) + 1.0);
    // A ray that starts downwards passes its lowest point first.
    let lowest = radius * sqrt(saturate(1.0 - cosine * cosine));
    let whole = 2.0 * SCALE_HEIGHTS * level * exp(min((PLANET_RADIUS - lowest) / SCALE_HEIGHTS, vec2f(40.0)));
    return select(whole - rising, rising, cosine >= 0.0);
}

// The share of the sun's light that reaches the ground.
fn sun_transmittance(sun: vec3f) -> vec3f {
    return extinction(column_towards(vec3f(0.0, PLANET_RADIUS, 0.0), sun));
}

fn atmosphere(direction: vec3f, sun: vec3f) -> vec3f {
    let ray = normalize(vec3f(direction.x, max(direction.y, 0.02), direction.z));
    let down = PLANET_RADIUS * ray.y;
    let span = sqrt(down * down + AIR_RADIUS * AIR_RADIUS - PLANET_RADIUS * PLANET_RADIUS) - down;
    let cosine = dot(ray, sun);
    let g = MIE_ANISOTROPY;
    let phases = vec2f(0.75 * (1.0 + cosine * cosine), (1.0 - g * g) / pow(1.0 + g * g - 2.0 * g * cosine, 1.5)) / 12.566371;
    var light = vec3f(0.0);
    var column = vec2f(0.0);
    for (var index = 0u; index < SAMPLES; index++) {
        // The samples are closest where the air is densest.
        let share = (f32(index) + 0.5) / f32(SAMPLES);
        let point = vec3f(0.0, PLANET_RADIUS, 0.0) + ray * span * share * share;
        let amount = exp((PLANET_RADIUS - length(point)) / SCALE_HEIGHTS) * span * 2.0 * share / f32(SAMPLES);
        let lit = extinction(0.5 * (column + 0.5 * amount) + column_towards(point, sun));
        light += lit * extinction(0.5 * column) * (RAYLEIGH * amount.x * phases.x + MIE * amount.y * phases.y);
        column += amount;
    }
    let ground = GROUND_ALBEDO * (sun_transmittance(sun) * saturate(sun.y) + 0.2 * SKY_GAIN * light);
    return mix(SKY_GAIN * light / (1.0 + 0.1 * SKY_GAIN * light), ground, smoothstep(0.0, 0.25, -direction.y));
}
