//! Rendering quality. Settings may be made before there are graphics.

use std::path::{Path, PathBuf};

use b3d_render::{RENDER_SCALES, SHADOW_RESOLUTIONS};

use crate::check;
use crate::engine::{Engine, call};
use crate::limits::MAX_COORDINATE;

/// Sets whether 4× multisample anti-aliasing (MSAA) is on, as it is by default.
///
/// A change takes effect in the next frame in which nothing has been drawn yet, and stalls that frame.
#[doc(alias("b3dSetMultisampling", "AntiAlias"))]
#[track_caller]
pub fn b3d_set_multisampling(on: bool) {
    call("b3d_set_multisampling", |engine| {
        engine.settings.multisampling = on;
        Ok(())
    })
}

/// Whether multisample anti-aliasing is on.
#[doc(alias = "b3dGetMultisampling")]
#[track_caller]
pub fn b3d_get_multisampling() -> bool {
    call("b3d_get_multisampling", |engine| Ok(engine.settings.multisampling))
}

/// Sets how far from a camera the shadows of directional lights fade out, in metres. It starts at 200.
///
/// A shorter distance makes them sharper. A camera's range or fog shortens it. Below 0.001 is an error, so
/// turn shadows off [at the light](crate::b3d_set_light_shadows).
#[doc(alias = "b3dSetShadowDistance")]
#[track_caller]
pub fn b3d_set_shadow_distance(distance: f32) {
    call("b3d_set_shadow_distance", |engine| {
        engine.settings.shadows.distance = check::within("distance", distance, 1e-3..=MAX_COORDINATE)?;
        Ok(())
    })
}

/// How far from a camera shadows fade out, in metres.
#[doc(alias = "b3dGetShadowDistance")]
#[track_caller]
pub fn b3d_get_shadow_distance() -> f32 {
    call("b3d_get_shadow_distance", |engine| Ok(engine.settings.shadows.distance))
}

/// Sets the side of each of a directional light's four shadow maps, from 64 to 8,192 texels. A spot light's
/// is half that. At 0, where it starts, it follows the picture's height up to 2,048.
#[doc(alias = "b3dSetShadowResolution")]
#[track_caller]
pub fn b3d_set_shadow_resolution(texels: i32) {
    call("b3d_set_shadow_resolution", |engine| {
        let range = *SHADOW_RESOLUTIONS.start() as i32..=*SHADOW_RESOLUTIONS.end() as i32;
        let texels = (texels != 0).then(|| check::within("texels", texels, range)).transpose()?;
        engine.settings.shadows.resolution = texels.map(i32::unsigned_abs);
        Ok(())
    })
}

/// What [`b3d_set_shadow_resolution`] last set.
#[doc(alias = "b3dGetShadowResolution")]
#[track_caller]
pub fn b3d_get_shadow_resolution() -> i32 {
    call("b3d_get_shadow_resolution", |engine| Ok(engine.settings.shadows.resolution.unwrap_or(0) as i32))
}

/// Limits the GPU memory of the graphics that [`b3d_graphics_3d`](crate::b3d_graphics_3d) starts next, in
/// mebibytes. At 0, where it starts, the driver sets the limit.
///
/// What does not fit is an error, and is left out of the picture until there is room.
#[doc(alias = "b3dSetGPUMemoryLimit")]
#[track_caller]
pub fn b3d_set_gpu_memory_limit(mebibytes: i32) {
    call("b3d_set_gpu_memory_limit", |engine| {
        let mebibytes = check::within("mebibytes", mebibytes, 0..=i32::MAX)?.unsigned_abs();
        engine.settings.memory_limit = (mebibytes > 0).then_some(u64::from(mebibytes) << 20);
        Ok(())
    })
}

/// Makes light that is too bright for the screen glow around its source, from the next frame.
///
/// `strength` is the share of that light which does, from 0, where it starts, to 1. About 0.3 suits lamps and sparks. Full-bright entities and
/// the clear colour never glow: use [emissive](crate::b3d_set_entity_emissive) ones.
#[doc(alias = "b3dSetBloom")]
#[track_caller]
pub fn b3d_set_bloom(strength: f32) {
    call("b3d_set_bloom", |engine| {
        check::within("strength", strength, 0.0..=1.0).map(|strength| engine.settings.bloom = strength)
    })
}

/// What [`b3d_set_bloom`] last set.
#[doc(alias = "b3dGetBloom")]
#[track_caller]
pub fn b3d_get_bloom() -> f32 {
    call("b3d_get_bloom", |engine| Ok(engine.settings.bloom))
}

/// Draws the world at 0.25 to 2 times the size of the picture and stretches it to fit, from the next frame. It starts at 1.
///
/// Less is faster, and more is smoother. The overlay, viewports and the mouse keep the picture's own pixels.
#[doc(alias = "b3dSetRenderScale")]
#[track_caller]
pub fn b3d_set_render_scale(scale: f32) {
    call("b3d_set_render_scale", |engine| {
        check::within("scale", scale, RENDER_SCALES).map(|scale| engine.settings.render_scale = scale)
    })
}

/// What [`b3d_set_render_scale`] last set.
#[doc(alias = "b3dGetRenderScale")]
#[track_caller]
pub fn b3d_get_render_scale() -> f32 {
    call("b3d_get_render_scale", |engine| Ok(engine.settings.render_scale))
}

/// Compiles the shaders of all entities, hidden ones too, so that no later frame stops for them. Call it when a level has been set up.
///
/// It covers fading, and any point and spot lights, for the cameras, sky, effects and settings that there are now. It draws nothing, and fails without
/// graphics.
#[doc(alias = "b3dWarmUp")]
#[track_caller]
pub fn b3d_warm_up() {
    call("b3d_warm_up", Engine::warm_up)
}

/// Names a file in which compiled shaders are kept from run to run, for the next [`b3d_graphics_3d`](crate::b3d_graphics_3d).
///
/// It is written by [`b3d_warm_up`] and when graphics end. One that is missing, damaged or from another driver is started afresh. An empty
/// path, as at first, is no file.
#[doc(alias = "b3dSetPipelineCache")]
#[track_caller]
pub fn b3d_set_pipeline_cache(path: impl AsRef<Path>) {
    let path = path.as_ref();
    call("b3d_set_pipeline_cache", |engine| {
        engine.settings.pipeline_cache = Some(path.to_owned()).filter(|path| !path.as_os_str().is_empty());
        Ok(())
    })
}

/// What [`b3d_set_pipeline_cache`] last set.
#[doc(alias = "b3dGetPipelineCache")]
#[track_caller]
pub fn b3d_get_pipeline_cache() -> Option<PathBuf> {
    call("b3d_get_pipeline_cache", |engine| Ok(engine.settings.pipeline_cache.clone()))
}
