//! The look of a lake, a river or a sea.
//!
//! A water surface is a flat mesh whose waves tilt its normals. It mirrors the sky, the lights and what is in view, and refracts what is below it, which
//! fades with depth into [the entity's colour](crate::b3d_set_entity_color). The settings here belong to the mesh, so shallow copies share them. It is an
//! error to pass an entity that is not a water surface.
//!
//! ```
//! use b3d_api::*;
//!
//! let river = b3d_create_water(12.0, 400.0);
//! b3d_set_entity_color(river, 60.0, 80.0, 50.0);
//! b3d_set_water_clarity(river, 1.5);
//! b3d_set_water_flow(river, 0.0, 1.2);
//! assert_eq!(b3d_last_error(), None);
//! ```

use std::rc::Rc;

use b3d_physics::{MAX_SIZE, MAX_SPEED, MIN_SIZE};
use b3d_render::Water;
use glam::{Vec2, Vec3};

use crate::assets::water_mesh;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::{MaterialSharing, Scene};

/// The colour of deep water at first, in sRGB.
const COLOR: Vec3 = Vec3::new(20.0, 80.0, 100.0);

fn edit(scene: &mut Scene, water: Entity, change: impl FnOnce(&mut Water)) -> Outcome {
    let (node, mut settings) = scene.find_water(water)?;
    change(&mut settings);
    scene.models.edit_geometry(&scene.graph, node).set_water(settings);
    Ok(())
}

/// Makes a level water surface about its origin, `width` metres along X and `depth` along Z, each up to 100 km.
///
/// It is seen from above and below, casts no shadow, and holds nothing up. Its waves are laid out in the world, so scaling it does not stretch them,
/// and two surfaces with the same settings join up.
#[doc(alias = "b3dCreateWater")]
#[track_caller]
pub fn b3d_create_water(width: f32, depth: f32) -> Entity {
    call("b3d_create_water", |Engine { scene, .. }| {
        let side = |name, metres| check::within(name, metres, MIN_SIZE..=MAX_SIZE);
        let mesh = Rc::new(water_mesh(side("width", width)?, side("depth", depth)?));
        let node = scene.models.add(&mut scene.graph, mesh, MaterialSharing::Own)?;
        scene.models.edit_base_color(&mut scene.graph, node, |base| base.color = COLOR);
        Ok(scene[node].handle)
    })
}

/// Sets the `height` of the waves from trough to crest, from 0 to 100 m, and the `length` of the longest, from 0.01 to 1,000 m.
///
/// They start at 0.2 and 4. Long waves travel faster, as real ones do, and a height of over a seventh of the length counts as that.
#[doc(alias = "b3dSetWaterWaves")]
#[track_caller]
pub fn b3d_set_water_waves(water: Entity, height: f32, length: f32) {
    call("b3d_set_water_waves", |Engine { scene, .. }| {
        let height = check::within("height", height, 0.0..=100.0)?;
        let length = check::within("length", length, 0.01..=1000.0)?;
        edit(scene, water, |settings| {
            settings.wave_height = height;
            settings.wavelength = length;
        })
    })
}

/// The height and the length of the waves, in metres.
#[doc(alias = "b3dGetWaterWaves")]
#[track_caller]
pub fn b3d_get_water_waves(water: Entity) -> (f32, f32) {
    call("b3d_get_water_waves", |Engine { scene, .. }| {
        scene.find_water(water).map(|(_, settings)| (settings.wave_height, settings.wavelength))
    })
}

/// Makes the waves and the foam drift along the world's X and Z, at up to 500 m/s on each. They start still, and a change does not make them jump.
#[doc(alias = "b3dSetWaterFlow")]
#[track_caller]
pub fn b3d_set_water_flow(water: Entity, x: f32, z: f32) {
    call("b3d_set_water_flow", |Engine { scene, clock, .. }| {
        let speed = |name, value| check::within(name, value, -MAX_SPEED..=MAX_SPEED);
        let flow = Vec2::new(speed("x", x)?, speed("z", z)?);
        edit(scene, water, |settings| {
            settings.origin += (settings.flow - flow) * clock.elapsed as f32;
            settings.flow = flow;
        })
    })
}

/// The drift along X and Z, in metres a second.
#[doc(alias = "b3dGetWaterFlow")]
#[track_caller]
pub fn b3d_get_water_flow(water: Entity) -> (f32, f32) {
    call("b3d_get_water_flow", |Engine { scene, .. }| {
        scene.find_water(water).map(|(_, settings)| settings.flow.into())
    })
}

/// Sets the depth at which the bottom can no longer be seen, from 0.01 m to 100 km. It starts at 6 m.
#[doc(alias = "b3dSetWaterClarity")]
#[track_caller]
pub fn b3d_set_water_clarity(water: Entity, depth: f32) {
    call("b3d_set_water_clarity", |Engine { scene, .. }| {
        let depth = check::within("depth", depth, 0.01..=MAX_SIZE)?;
        edit(scene, water, |settings| settings.clarity = depth)
    })
}

/// The depth at which the bottom can no longer be seen, in metres.
#[doc(alias = "b3dGetWaterClarity")]
#[track_caller]
pub fn b3d_get_water_clarity(water: Entity) -> f32 {
    call("b3d_get_water_clarity", |Engine { scene, .. }| Ok(scene.find_water(water)?.1.clarity))
}

/// Puts foam on water that is shallower than `depth`, at shores and around things in it. It is from 0 for none to 100 m, and starts at 0.25 m.
#[doc(alias = "b3dSetWaterFoam")]
#[track_caller]
pub fn b3d_set_water_foam(water: Entity, depth: f32) {
    call("b3d_set_water_foam", |Engine { scene, .. }| {
        let depth = check::within("depth", depth, 0.0..=100.0)?;
        edit(scene, water, |settings| settings.foam_depth = depth)
    })
}

/// The depth up to which there is foam, in metres.
#[doc(alias = "b3dGetWaterFoam")]
#[track_caller]
pub fn b3d_get_water_foam(water: Entity) -> f32 {
    call("b3d_get_water_foam", |Engine { scene, .. }| Ok(scene.find_water(water)?.1.foam_depth))
}
