//! Directional, point and spot lights, their shadows, and ambient light.
//!
//! Place and turn a light like any entity, and hide it to turn it off. Each camera is lit by eight directional lights
//! and the nearest 1,024 others in its view. Four directional lights, and its nearest eight spot lights and
//! eight point lights, can cast shadows. The [shadow distance](crate::b3d_set_shadow_distance) sets how sharp a directional light's are.
//!
//! It is an error to pass an entity that is not a light.

use b3d_render::Ambient;
use glam::Vec3;

use super::entities::create;
use crate::assets::{Light, LightKind};
use crate::engine::call;
use crate::handle::Entity;
use crate::limits::{MAX_COORDINATE, MAX_INTENSITY};
use crate::scene::EntityKind;
use crate::{check, units};

/// A light whose rays are parallel, like the sun's. Only its rotation matters.
pub const LIGHT_DIRECTIONAL: i32 = 1;
/// A light that shines all around, like a bulb, and fades with distance.
pub const LIGHT_POINT: i32 = 2;
/// A light that shines in a cone, like a torch, and fades with distance.
pub const LIGHT_SPOT: i32 = 3;

const KINDS: [(i32, LightKind); 3] = [
    (LIGHT_DIRECTIONAL, LightKind::Directional),
    (LIGHT_POINT, LightKind::Point),
    (LIGHT_SPOT, LightKind::Spot),
];

const HORIZON_CONTRAST: f32 = 0.6;

/// Makes a white light that shines along its +Z. `kind` is one of `LIGHT_*`.
///
/// Of the directional lights that are shown, the eight oldest shine.
#[doc(alias("b3dCreateLight", "CreateLight"))]
#[track_caller]
pub fn b3d_create_light(kind: i32) -> Entity {
    call("b3d_create_light", |engine| {
        let kind = check::choice("kind", kind, &KINDS, "LIGHT_DIRECTIONAL, LIGHT_POINT or LIGHT_SPOT")?;
        create(engine, EntityKind::Light(Light::new(kind)))
    })
}

/// Which of `LIGHT_*` a light is.
#[doc(alias = "b3dGetLightKind")]
#[track_caller]
pub fn b3d_get_light_kind(light: Entity) -> i32 {
    call("b3d_get_light_kind", |engine| Ok(check::number_of(engine.scene.find_light(light)?.kind, &KINDS)))
}

/// Sets a light's colour, 0 to 255. It starts white.
#[doc(alias("b3dSetLightColor", "LightColor"))]
#[track_caller]
pub fn b3d_set_light_color(light: Entity, r: f32, g: f32, b: f32) {
    call("b3d_set_light_color", |engine| {
        engine.scene.find_light(light)?.color = check::color(r, g, b)?;
        Ok(())
    })
}

/// A light's colour, 0 to 255.
#[doc(alias = "b3dGetLightColor")]
#[track_caller]
pub fn b3d_get_light_color(light: Entity) -> Vec3 {
    call("b3d_get_light_color", |engine| Ok(engine.scene.find_light(light)?.color))
}

/// Sets the distance, in metres, at which a point or spot light has faded to nothing. It starts at 20.
#[doc(alias("b3dSetLightRange", "LightRange"))]
#[track_caller]
pub fn b3d_set_light_range(light: Entity, range: f32) {
    call("b3d_set_light_range", |engine| {
        engine.scene.find_light(light)?.range = check::within("range", range, 0.0..=MAX_COORDINATE)?;
        Ok(())
    })
}

/// A light's range, in metres.
#[doc(alias = "b3dGetLightRange")]
#[track_caller]
pub fn b3d_get_light_range(light: Entity) -> f32 {
    call("b3d_get_light_range", |engine| Ok(engine.scene.find_light(light)?.range))
}

/// Sets whether a point or spot light falls with the square of the distance, as a real one and a model file's do. It starts without.
///
/// Its intensity is then the one at 1 m, and it still fades to nothing at its range.
#[doc(alias = "b3dSetLightInverseSquare")]
#[track_caller]
pub fn b3d_set_light_inverse_square(light: Entity, on: bool) {
    call("b3d_set_light_inverse_square", |engine| {
        engine.scene.find_light(light).map(|light| light.inverse_square = on)
    })
}

/// Whether a light falls with the square of the distance.
#[doc(alias = "b3dIsLightInverseSquare")]
#[track_caller]
pub fn b3d_is_light_inverse_square(light: Entity) -> bool {
    call("b3d_is_light_inverse_square", |engine| Ok(engine.scene.find_light(light)?.inverse_square))
}

/// Sets the full angles, in degrees, of a spot light's bright core and of its whole cone. They start at 50
/// and 70, and go up to 179. It fails if `inner` is above `outer`.
#[doc(alias("b3dSetLightCone", "LightConeAngles"))]
#[track_caller]
pub fn b3d_set_light_cone(light: Entity, inner: f32, outer: f32) {
    call("b3d_set_light_cone", |engine| {
        let outer = check::within("outer", outer, 0.0..=179.0)?;
        engine.scene.find_light(light)?.cone = (check::within("inner", inner, 0.0..=outer)?, outer);
        Ok(())
    })
}

/// Sets whether a light casts shadows. A directional light starts with them, and the others without.
///
/// A point light's cost up to six times as much as a spot light's. A mesh around it shuts it in, unless that mesh is full-bright or
/// emissive, as a bulb is.
#[doc(alias = "b3dSetLightShadows")]
#[track_caller]
pub fn b3d_set_light_shadows(light: Entity, casts: bool) {
    call("b3d_set_light_shadows", |engine| engine.scene.find_light(light).map(|light| light.shadows = casts))
}

/// Multiplies a light's colour, by 0 to 10⁶.
///
/// At 1, where it starts, a white light gives a surface that faces it the surface's own
/// colour, apart from the brightest tones, which are tone mapped so that they do not clip.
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

/// Sets a uniform ambient light, 0 to 255. Until then there is a dim light from above and a darker one from below.
///
/// Polished surfaces mirror it with a horizon, so that they show their shape. A [sky](crate::functions::sky) takes its place.
#[doc(alias("b3dSetAmbientLight", "AmbientLight"))]
#[track_caller]
pub fn b3d_set_ambient_light(r: f32, g: f32, b: f32) {
    call("b3d_set_ambient_light", |engine| {
        engine.settings.ambient = Ambient::uniform(units::linear(check::color(r, g, b)?));
        engine.settings.ambient.horizon_contrast = HORIZON_CONTRAST;
        Ok(())
    })
}
