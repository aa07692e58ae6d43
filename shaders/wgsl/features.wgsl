// The feature bits of a shader variant. The bits match `features.rs` in b3d-render.

const COLOR_MAP = 1u << 0;
const FINISH_MAP = 1u << 1;
const NORMAL_MAP = 1u << 2;
const OCCLUSION_MAP = 1u << 3;
const EMISSIVE_MAP = 1u << 4;
const LIT = 1u << 5;
const FLAT_TRIANGLES = 1u << 6;
const CUTOUT = 1u << 7;
const ALPHA_TO_COVERAGE = 1u << 8;
const BLENDED = 1u << 9;
const MATERIAL_ALPHA = 1u << 10;
const FOG = 1u << 11;
const FOG_FADES = 1u << 12;
const FACING = 1u << 13;
const UPRIGHT = 1u << 14;
const LOCAL_LIGHTS = 1u << 15;
const LOCAL_SHADOWS = 1u << 16;
const LIGHT_MAP = 1u << 18;
const ENVIRONMENT = 1u << 19;
const SCREEN_OCCLUSION = 1u << 20;
const GLASS = 1u << 21;
const FILMIC = 1u << 22;
const HAS_TANGENTS = 1u << 23;
const PERSPECTIVE = 1u << 30;
const MULTIPLIES = 1u << 31;
// Six bits hold the number of suns times this, plus the number that have shadows.
const SHADOW_COUNTS = 5u;
// In those bits, it leaves both numbers to the uniform.
const ANY_SUNS = 63u;

fn has(feature: u32) -> bool {
    return (variant() & feature) != 0u;
}

fn sun_bits() -> u32 {
    return (variant() >> 24u) & ANY_SUNS;
}

fn has_any_suns() -> bool {
    return sun_bits() == ANY_SUNS;
}

fn sun_count() -> u32 {
    return select(sun_bits() / SHADOW_COUNTS, lights.sun_counts.x, has_any_suns());
}

// A sun is a directional light. Those with shadows come first in `lights.suns`.
fn shadowed_sun_count() -> u32 {
    return select(sun_bits() % SHADOW_COUNTS, lights.sun_counts.y, has_any_suns());
}
