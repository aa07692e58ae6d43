#![doc = include_str!("../README.md")]

mod compile;
mod custom;

pub use self::custom::{CustomShader, CustomStages, MAX_PARAMETER_FLOATS, SurfaceKind, TEXTURE_SLOTS};

/// The words of a SPIR-V module, whose one entry point is `main`.
pub type Stage<'a> = &'a [u32];

macro_rules! stage {
    ($entry:literal) => { &include!(concat!(env!("OUT_DIR"), "/", $entry, "_0.rs")) };
    ($entry:literal, $($combination:literal),*) => { [$(&include!(concat!(env!("OUT_DIR"), "/", $entry, "_", $combination, ".rs"))),*] };
}

/// Lists the instances whose bounding spheres intersect a frustum.
pub static COARSE_CULL: Stage<'_> = stage!("coarse_cull");
/// Tests the boxes of the listed instances against one view, and compacts those that are visible.
pub static FINE_CULL: Stage<'_> = stage!("fine_cull");
/// Copies the visible records of batches that have levels of detail.
pub static PLACE_LEVELS: Stage<'_> = stage!("place_levels");
/// Finds the farthest depth in each tile of a view, for occlusion culling.
pub static REDUCE_DEPTHS: Stage<'_> = stage!("reduce_depths");
/// Transforms the vertices of an instanced mesh, for shading. Add 1 for tangents, and 2 for a skin.
pub static MESH_VERTEX: [Stage<'_>; 4] = stage!("mesh_vertex", 0, 1, 2, 3);
/// The same for depth alone. Add 1 for a skin.
pub static DEPTH_VERTEX: [Stage<'_>; 2] = stage!("depth_vertex", 0, 1);
/// Shades a surface. Add 1 for tangents, and 2 for a frame that keeps its excess light.
pub static SURFACE_FRAGMENT: [Stage<'_>; 4] = stage!("surface_fragment", 0, 1, 2, 3);
/// Alpha-tests a surface, for depth alone.
pub static CUTOUT_FRAGMENT: Stage<'_> = stage!("cutout_fragment");
/// Places the vertices of a terrain's patches, for shading.
pub static TERRAIN_VERTEX: Stage<'_> = stage!("terrain_mesh_vertex");
/// The same for depth alone.
pub static TERRAIN_DEPTH_VERTEX: Stage<'_> = stage!("terrain_depth_vertex");
/// Shades a terrain. Add 1 for a frame that keeps its excess light.
pub static TERRAIN_FRAGMENT: [Stage<'_>; 2] = stage!("terrain_surface_fragment", 0, 1);
/// Cuts a terrain's holes, for depth alone.
pub static TERRAIN_CUTOUT_FRAGMENT: Stage<'_> = stage!("terrain_cutout_fragment");
/// Shades water. Add 1 for a frame that keeps its excess light.
pub static WATER_FRAGMENT: [Stage<'_>; 2] = stage!("water_fragment", 0, 1);
/// Transforms the ends of a line.
pub static LINE_VERTEX: Stage<'_> = stage!("line_vertex");
/// Shades a line. Add 1 for a frame that keeps its excess light.
pub static LINE_FRAGMENT: [Stage<'_>; 2] = stage!("line_fragment", 0, 1);
/// Transforms the corners of a shape, glyph or image of the overlay.
pub static QUAD_VERTEX: Stage<'_> = stage!("quad_vertex");
/// Shades those.
pub static QUAD_FRAGMENT: Stage<'_> = stage!("quad_fragment");
/// Covers the viewport with one triangle, at the far plane.
pub static FULL_SCREEN_VERTEX: Stage<'_> = stage!("full_screen_vertex");
/// Finds ambient occlusion from depth.
pub static OCCLUSION_FRAGMENT: Stage<'_> = stage!("occlusion_fragment");
/// Smooths that, within each surface.
pub static BLUR_FRAGMENT: Stage<'_> = stage!("blur_fragment");
/// Halves an image, for bloom.
pub static DOWNSAMPLE_FRAGMENT: Stage<'_> = stage!("downsample_fragment");
/// Doubles an image, for bloom.
pub static UPSAMPLE_FRAGMENT: Stage<'_> = stage!("upsample_fragment");
/// Copies a texture to a framebuffer. Add 1 for a frame that keeps its excess light.
pub static RESTORE_FRAGMENT: [Stage<'_>; 2] = stage!("restore_fragment", 0, 1);
/// Converts the overlay for the compositor of a headset.
pub static PANEL_FRAGMENT: Stage<'_> = stage!("panel_fragment");
/// Draws the sky behind a scene. Add 1 for a frame that keeps its excess light.
pub static BACKGROUND_FRAGMENT: [Stage<'_>; 2] = stage!("background_fragment", 0, 1);
/// Draws the sky on a face of a cube map.
pub static SKY_FACE_FRAGMENT: Stage<'_> = stage!("sky_face_fragment");
/// Puts a frame's whole light on a face of a cube map.
pub static PROBE_FACE_FRAGMENT: Stage<'_> = stage!("probe_face_fragment");
/// Blurs a cube map for one roughness.
pub static PREFILTER_FRAGMENT: Stage<'_> = stage!("prefilter_fragment");
