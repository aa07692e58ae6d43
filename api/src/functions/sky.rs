//! The sky, and reflection probes for rooms.
//!
//! A sky is drawn behind everything in place of the cameras' clear colours. It lights the scene in place of the ambient light, and smooth
//! surfaces mirror it. It needs no graphics, and outlasts [`b3d_clear_world`](crate::b3d_clear_world).
//!
//! ```
//! use b3d_api::*;
//!
//! b3d_set_rotation(b3d_create_light(LIGHT_DIRECTIONAL), 25.0, 40.0, 0.0);
//! b3d_set_sky_atmosphere();
//!
//! // In a room of 8 × 3 × 6 m, metal mirrors the room and not the sky.
//! let probe = b3d_create_reflection_probe();
//! b3d_set_position(probe, 0.0, 1.5, 0.0);
//! b3d_set_scale(probe, 4.0, 1.5, 3.0);
//! ```

use b3d_render::Sampler;
use glam::Vec3;

use super::entities::create;
use super::textures::{handle_of, image};
use crate::assets::{ColorSpace, Image, Pixels};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::graphics::SkySettings;
use crate::handle::{Entity, Texture};
use crate::limits::{MAX_INTENSITY, MAX_SIDE};
use crate::scene::EntityKind;

#[track_caller]
fn set_sky(function: &'static str, sky: impl FnOnce(&Engine) -> Outcome<Option<SkySettings>>) {
    call(function, |engine| sky(engine).map(|sky| engine.settings.sky = sky))
}

/// Makes the sky the Earth's clear one, whose sun is the oldest directional light that is shown.
///
/// Turn that light for the time of day. Its light reddens as it sets, and ends below the horizon.
#[doc(alias = "b3dSetSkyAtmosphere")]
#[track_caller]
pub fn b3d_set_sky_atmosphere() {
    set_sky("b3d_set_sky_atmosphere", |_| Ok(Some(SkySettings::Atmosphere)))
}

/// Whether the sky is an atmosphere.
#[doc(alias = "b3dGetSkyAtmosphere")]
#[track_caller]
pub fn b3d_get_sky_atmosphere() -> bool {
    call("b3d_get_sky_atmosphere", |engine| Ok(matches!(engine.settings.sky, Some(SkySettings::Atmosphere))))
}

/// Makes the sky a gradient of three colours, 0 to 255, which reach the screen as given. Give the fog the colour of the horizon.
#[doc(alias = "b3dSetSkyGradient")]
#[track_caller]
pub fn b3d_set_sky_gradient(zenith: impl Into<Vec3>, horizon: impl Into<Vec3>, ground: impl Into<Vec3>) {
    let colors = [("zenith", zenith.into()), ("horizon", horizon.into()), ("ground", ground.into())];
    set_sky("b3d_set_sky_gradient", |_| {
        let checked = |(name, Vec3 { x, y, z })| {
            check::color(check::finite(name, x)?, check::finite(name, y)?, check::finite(name, z)?)
        };
        let [zenith, horizon, ground] = colors.map(checked);
        Ok(Some(SkySettings::Gradient([zenith?, horizon?, ground?])))
    })
}

/// The zenith, the horizon and the ground, if the sky is a gradient.
#[doc(alias = "b3dGetSkyGradient")]
#[track_caller]
pub fn b3d_get_sky_gradient() -> Option<(Vec3, Vec3, Vec3)> {
    call("b3d_get_sky_gradient", |engine| {
        Ok(if let Some(SkySettings::Gradient(colors)) = engine.settings.sky {
            Some(colors.into())
        } else {
            None
        })
    })
}

/// Makes the sky an equirectangular picture, whose middle lies along +Z.
///
/// One from an HDR file is tone mapped like the scene, and any other reaches the screen as given.
#[doc(alias = "b3dSetSkyPanorama")]
#[track_caller]
pub fn b3d_set_sky_panorama(texture: Texture) {
    set_sky("b3d_set_sky_panorama", |engine| Ok(Some(SkySettings::Panorama(image(engine, texture)?))))
}

/// The picture of the sky. It is null if the sky is no panorama, or once it has been freed.
#[doc(alias = "b3dGetSkyPanorama")]
#[track_caller]
pub fn b3d_get_sky_panorama() -> Texture {
    call("b3d_get_sky_panorama", |engine| match &engine.settings.sky {
        Some(SkySettings::Panorama(image)) => Ok(handle_of(engine, Some(image))),
        _ => Ok(Texture::NULL),
    })
}

/// Makes the sky six pictures, as they are now: right (+X), left, top (+Y), bottom, front (+Z) and back.
///
/// Each is as it is seen from inside, and the top and the bottom adjoin the front. It fails unless they are squares of one size, of at most
/// 5,461 pixels a side, and none is a render texture.
#[doc(alias("b3dSetSkyCubeMap", "Skybox"))]
#[track_caller]
pub fn b3d_set_sky_cube_map(faces: [Texture; 6]) {
    set_sky("b3d_set_sky_cube_map", |engine| {
        let images = faces.iter().map(|&face| image(engine, face)).collect::<Outcome<Vec<_>>>()?;
        let faces: [_; 6] = std::array::from_fn(|face| images[face].pixels());
        let side = faces[0].width;
        if side > MAX_SIDE / 3 || faces.iter().any(|face| [face.width, face.height] != [side; 2]) {
            return Err(Fault::argument(
                "faces",
                format!("must be squares of one size, of at most {} pixels a side", MAX_SIDE / 3),
            ));
        }
        if images.iter().any(|image| image.is_target) {
            return Err(Fault::argument("faces", "must not be render textures"));
        }
        let mut sampler = Sampler::default();
        sampler.mip_filter = None;
        Ok(Some(SkySettings::CubeMap(Image::new(Pixels::cube_map(&faces), ColorSpace::Srgb, sampler))))
    })
}

/// Removes the sky, so that the clear colours and the ambient light apply again.
#[doc(alias = "b3dClearSky")]
#[track_caller]
pub fn b3d_clear_sky() {
    set_sky("b3d_clear_sky", |_| Ok(None))
}

/// Multiplies the light that the sky gives and its reflection, by 0 to 10⁶, and leaves its picture as it is. It starts at 1.
#[doc(alias = "b3dSetSkyIntensity")]
#[track_caller]
pub fn b3d_set_sky_intensity(intensity: f32) {
    call("b3d_set_sky_intensity", |engine| {
        check::within("intensity", intensity, 0.0..=MAX_INTENSITY)
            .map(|intensity| engine.settings.sky_intensity = intensity)
    })
}

/// What [`b3d_set_sky_intensity`] last set.
#[doc(alias = "b3dGetSkyIntensity")]
#[track_caller]
pub fn b3d_get_sky_intensity() -> f32 {
    call("b3d_get_sky_intensity", |engine| Ok(engine.settings.sky_intensity))
}

/// Turns a panorama or a cube map to the right about +Y, in degrees. It starts at 0.
#[doc(alias = "b3dSetSkyRotation")]
#[track_caller]
pub fn b3d_set_sky_rotation(yaw: f32) {
    call("b3d_set_sky_rotation", |engine| {
        check::within("yaw", yaw, f32::MIN..=f32::MAX).map(|yaw| engine.settings.sky_rotation = yaw)
    })
}

/// What [`b3d_set_sky_rotation`] last set.
#[doc(alias = "b3dGetSkyRotation")]
#[track_caller]
pub fn b3d_get_sky_rotation() -> f32 {
    call("b3d_get_sky_rotation", |engine| Ok(engine.settings.sky_rotation))
}

/// Makes a box, from -1 to 1, in which surfaces mirror and are lit by a picture that is taken from its centre. Place, turn and scale it to fit a
/// room, and the sky no longer shines in there.
///
/// The picture is taken when the probe is first drawn, and again when it moves or is [updated](b3d_update_reflection_probe). It shows the room
/// under its lights and the [ambient light](crate::b3d_set_ambient_light). It has the view layers of the screen's cameras.
/// Where boxes overlap, the smallest counts. Of the probes that are
/// shown, the eight oldest are used.
#[doc(alias = "b3dCreateReflectionProbe")]
#[track_caller]
pub fn b3d_create_reflection_probe() -> Entity {
    call("b3d_create_reflection_probe", |engine| create(engine, EntityKind::Probe(0)))
}

/// Takes a probe's picture again in the next frame, after its room or its lights have changed. That costs six small views.
#[doc(alias = "b3dUpdateReflectionProbe")]
#[track_caller]
pub fn b3d_update_reflection_probe(probe: Entity) {
    call("b3d_update_reflection_probe", |engine| {
        engine.scene.find_probe(probe).map(|updates| *updates = updates.wrapping_add(1))
    })
}
