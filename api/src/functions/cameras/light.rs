//! How a camera turns light into colours.

use b3d_render::ToneMap;

use crate::check;
use crate::engine::call;
use crate::handle::Entity;
use crate::limits::{MAX_COORDINATE, MAX_INTENSITY};

/// Colours are kept as they are up to a brightness of 0.8, and brighter ones are compressed and keep their hue.
pub const TONE_MAP_NEUTRAL: i32 = 1;
/// As on film: mid grey is kept, shadows are deeper, and bright colours go towards white.
pub const TONE_MAP_FILMIC: i32 = 2;

const TONE_MAPS: [(i32, ToneMap); 2] =
    [(TONE_MAP_NEUTRAL, ToneMap::Neutral), (TONE_MAP_FILMIC, ToneMap::Filmic)];

/// Multiplies the light that a camera sees, by 0 to 10⁶, before tone mapping. It starts at 1.
///
/// Its clear colour, its fog and full-bright entities stay as given.
#[doc(alias = "b3dSetCameraExposure")]
#[track_caller]
pub fn b3d_set_camera_exposure(camera: Entity, exposure: f32) {
    call("b3d_set_camera_exposure", |engine| {
        engine.scene.find_camera(camera)?.exposure =
            check::within("exposure", exposure, 0.0..=MAX_INTENSITY)?;
        Ok(())
    })
}

/// What [`b3d_set_camera_exposure`] last set.
#[doc(alias = "b3dGetCameraExposure")]
#[track_caller]
pub fn b3d_get_camera_exposure(camera: Entity) -> f32 {
    call("b3d_get_camera_exposure", |engine| engine.scene.find_camera(camera).map(|camera| camera.exposure))
}

/// Sets how a camera brings light into the range of the screen: one of `TONE_MAP_*`. It starts as [`TONE_MAP_NEUTRAL`].
#[doc(alias = "b3dSetCameraToneMap")]
#[track_caller]
pub fn b3d_set_camera_tone_map(camera: Entity, tone_map: i32) {
    call("b3d_set_camera_tone_map", |engine| {
        engine.scene.find_camera(camera)?.tone_map =
            check::choice("tone_map", tone_map, &TONE_MAPS, "TONE_MAP_NEUTRAL or TONE_MAP_FILMIC")?;
        Ok(())
    })
}

/// What [`b3d_set_camera_tone_map`] last set.
#[doc(alias = "b3dGetCameraToneMap")]
#[track_caller]
pub fn b3d_get_camera_tone_map(camera: Entity) -> i32 {
    call("b3d_get_camera_tone_map", |engine| {
        engine.scene.find_camera(camera).map(|camera| check::number_of(camera.tone_map, &TONE_MAPS))
    })
}

/// Sets how much a camera darkens the ambient light in corners and under things.
///
/// `strength` is from 0, which turns it off and saves its time, to 10. It starts at 1. `radius` is how far away a surface occludes, in
/// metres. At 0, where it starts, it grows with the distance from the camera, which suits a scene of any size.
#[doc(alias("b3dSetCameraAmbientOcclusion", "SSAO"))]
#[track_caller]
pub fn b3d_set_camera_ambient_occlusion(camera: Entity, strength: f32, radius: f32) {
    call("b3d_set_camera_ambient_occlusion", |engine| {
        let strength = check::within("strength", strength, 0.0..=10.0)?;
        let radius =
            (radius != 0.0).then(|| check::within("radius", radius, 1e-6..=MAX_COORDINATE)).transpose()?;
        let occlusion = &mut engine.scene.find_camera(camera)?.occlusion;
        (occlusion.strength, occlusion.radius) = (strength, radius);
        Ok(())
    })
}

/// The strength and the radius of a camera's ambient occlusion.
#[doc(alias = "b3dGetCameraAmbientOcclusion")]
#[track_caller]
pub fn b3d_get_camera_ambient_occlusion(camera: Entity) -> (f32, f32) {
    call("b3d_get_camera_ambient_occlusion", |engine| {
        engine
            .scene
            .find_camera(camera)
            .map(|camera| (camera.occlusion.strength, camera.occlusion.radius.unwrap_or(0.0)))
    })
}
