//! The feature bits that select a variant of the surface shaders. They match `features.wgsl`.

use crate::material::MAP_COUNT;

pub const COLOR_MAP: u32 = 1 << 0;
/// In the order of [`Material::maps`](crate::Material::maps).
pub const MAPS: [u32; MAP_COUNT] = [COLOR_MAP, 1 << 1, 1 << 2, 1 << 3, 1 << 4, LIGHT_MAP];
pub const LIT: u32 = 1 << 5;
/// Some vertices have no normal.
pub const FLAT_TRIANGLES: u32 = 1 << 6;
pub const CUTOUT: u32 = 1 << 7;
/// A cut-out's alpha sets how many of a pixel's MSAA samples it covers.
pub const ALPHA_TO_COVERAGE: u32 = 1 << 8;
pub const BLENDED: u32 = 1 << 9;
/// Blending uses the material's alpha as well as the instance's.
pub const MATERIAL_ALPHA: u32 = 1 << 10;
pub const FOG: u32 = 1 << 11;
/// Fog scales alpha instead of tinting the colour. Additive and multiplicative blends need this, because the
/// background is already fogged.
pub const FOG_FADES: u32 = 1 << 12;
pub const FACING: u32 = 1 << 13;
pub const UPRIGHT: u32 = 1 << 14;
pub const LOCAL_LIGHTS: u32 = 1 << 15;
pub const LOCAL_SHADOWS: u32 = 1 << 16;
/// Selects the vertex shader and its vertex buffers, so no shader tests it.
pub const SKINNED: u32 = 1 << 17;
pub const LIGHT_MAP: u32 = 1 << 18;
/// There is a sky or a reflection probe.
pub const ENVIRONMENT: u32 = 1 << 19;
pub const SCREEN_OCCLUSION: u32 = 1 << 20;
pub const GLASS: u32 = 1 << 21;
pub const FILMIC: u32 = 1 << 22;
/// The normal map follows the vertices' tangents, and not derivatives.
pub const HAS_TANGENTS: u32 = 1 << 23;
/// The camera is known not to be orthographic, which saves reading uniforms.
pub const PERSPECTIVE: u32 = 1 << 30;
pub const MULTIPLIES: u32 = 1 << 31;
/// Code for any lights, whose numbers are read from the uniform.
pub const ANY_LIGHTS: u32 = LOCAL_LIGHTS | LOCAL_SHADOWS | ANY_SUNS;
const ANY_SUNS: u32 = 63 << 24;
/// From 0 to 4 suns have shadows.
const SHADOW_COUNTS: u32 = 5;

/// Code for just so many directional lights. Lavapipe must always get this: Mesa 22.3 crashes on a loop over the uniform's number.
pub fn suns(count: usize, with_shadows: usize) -> u32 {
    (count as u32 * SHADOW_COUNTS + with_shadows as u32) << 24
}

pub fn when(condition: bool, feature: u32) -> u32 {
    if condition { feature } else { 0 }
}
