//! Lights.

use b3d_render::Ambient;

use super::entities::create;
use crate::engine::call;
use crate::error::Fault;
use crate::handle::Entity;
use crate::scene::{Kind, Light};
use crate::{check, units};

/// A light whose rays are parallel, like the sun's. Only its rotation matters.
pub const LIGHT_DIRECTIONAL: i32 = 1;

const MAX_INTENSITY: f32 = 1e6;

/// Makes a white light that shines along its +Z. `kind` is [`LIGHT_DIRECTIONAL`].
///
/// The eight oldest that are shown light the scene.
#[doc(alias("b3dCreateLight", "CreateLight"))]
#[track_caller]
pub fn b3d_create_light(kind: i32) -> Entity {
    call("b3d_create_light", |engine| match kind {
        LIGHT_DIRECTIONAL => create(engine, Kind::Light(Light { color: units::WHITE, intensity: 1.0 })),
        _ => Err(Fault::argument(
            "kind",
            format!("{kind} is not a supported kind of light; use LIGHT_DIRECTIONAL"),
        )),
    })
}

/// Sets a light's colour.
#[doc(alias("b3dSetLightColor", "LightColor"))]
#[track_caller]
pub fn b3d_set_light_color(light: Entity, r: f32, g: f32, b: f32) {
    call("b3d_set_light_color", |engine| {
        engine.scene.find_light(light)?.color = check::color(r, g, b)?;
        Ok(())
    })
}

/// Multiplies a light's colour. At 1, a white light gives a surface that faces it the surface's own
/// colour, apart from the brightest tones, which are eased so that they do not clip.
#[doc(alias = "b3dSetLightIntensity")]
#[track_caller]
pub fn b3d_set_light_intensity(light: Entity, intensity: f32) {
    call("b3d_set_light_intensity", |engine| {
        engine.scene.find_light(light)?.intensity =
            check::within("intensity", intensity, 0.0..=MAX_INTENSITY)?;
        Ok(())
    })
}

/// A light's intensity, which starts at 1.
#[doc(alias = "b3dGetLightIntensity")]
#[track_caller]
pub fn b3d_get_light_intensity(light: Entity) -> f32 {
    call("b3d_get_light_intensity", |engine| Ok(engine.scene.find_light(light)?.intensity))
}

/// Sets the light that comes evenly from all around. Until then there is a dim sky over darker ground.
#[doc(alias("b3dSetAmbientLight", "AmbientLight"))]
#[track_caller]
pub fn b3d_set_ambient_light(r: f32, g: f32, b: f32) {
    call("b3d_set_ambient_light", |engine| {
        engine.ambient = Ambient::uniform(units::linear(check::color(r, g, b)?));
        Ok(())
    })
}
