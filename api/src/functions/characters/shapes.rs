//! The four shapes of a character, and changing between them.

use b3d_physics::{CharacterShape, MAX_SIZE, MIN_SIZE};

use super::access::{read, write};
use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::handle::Character;

/// A character's [shape](b3d_set_character_controller_shape): round at both ends.
///
/// One that is no taller than it is wide is a ball.
pub const CHARACTER_CAPSULE: i32 = 0;
/// A character's [shape](b3d_set_character_controller_shape): flat at both ends.
pub const CHARACTER_CYLINDER: i32 = 1;
/// A character's [shape](b3d_set_character_controller_shape): a ball, which ignores the height.
pub const CHARACTER_SPHERE: i32 = 2;
/// A character's [shape](b3d_set_character_controller_shape): twice the radius wide and deep.
///
/// It turns with the entity's yaw.
pub const CHARACTER_BOX: i32 = 3;

const NAMES: [(i32, &str); 4] = [
    (CHARACTER_CAPSULE, "capsule"),
    (CHARACTER_CYLINDER, "cylinder"),
    (CHARACTER_SPHERE, "sphere"),
    (CHARACTER_BOX, "box"),
];

/// A `kind` that is not one of `CHARACTER_*` is a capsule.
pub(super) fn shape_of(kind: i32, radius: f32, height: f32) -> Outcome<CharacterShape> {
    let size = |name, value: f32, most: f32| {
        check::within(name, check::positive(name, value)?, 0.0..=most).map(|size| size.max(MIN_SIZE))
    };
    let radius = size("radius", radius, MAX_SIZE / 2.0)?;
    let height = size("height", height, MAX_SIZE);
    Ok(match kind {
        CHARACTER_CYLINDER => CharacterShape::Cylinder { radius, height: height? },
        CHARACTER_SPHERE => CharacterShape::Sphere { radius },
        CHARACTER_BOX => CharacterShape::Cuboid { radius, height: height? },
        _ => CharacterShape::Capsule { radius, height: height? },
    })
}

fn kind_of(shape: CharacterShape) -> i32 {
    match shape {
        CharacterShape::Cylinder { .. } => CHARACTER_CYLINDER,
        CharacterShape::Sphere { .. } => CHARACTER_SPHERE,
        CharacterShape::Cuboid { .. } => CHARACTER_BOX,
        _ => CHARACTER_CAPSULE,
    }
}

/// Gives a character another of `CHARACTER_*`, or another size. `height` is the whole height, in metres.
///
/// Its feet do not move, and everything else is kept: its handle, velocities, pending impulse, forces, settings and
/// ground. It succeeds even where there is no [room](b3d_character_shape_fits), and the character then never
/// ends up beyond a floor, a ceiling or a wall. It logs a line:
///
/// ```text
/// [PHYSICS] Character 1 shape changed to cylinder (radius=0.3, height=1.5)
/// ```
///
/// An unknown shape is logged and treated as a capsule. For a character that does not exist it does nothing,
/// with no error. A size that the shape uses must be positive and finite.
#[doc(alias = "b3dSetCharacterControllerShape")]
#[track_caller]
pub fn b3d_set_character_controller_shape(character: Character, shape: i32, radius: f32, height: f32) {
    call("b3d_set_character_controller_shape", |engine| {
        if !engine.simulation.characters().contains(character) {
            return Ok(());
        }
        engine.physics().character_mut(character)?.set_shape(shape_of(shape, radius, height)?)?;

        let name = NAMES.iter().find(|known| known.0 == shape).map(|known| known.1).unwrap_or_else(|| {
            engine.site.inform(format_args!("[PHYSICS] Invalid shape type: {shape} (using capsule)"));
            "capsule"
        });
        let height = if shape == CHARACTER_SPHERE { String::new() } else { format!(", height={height}") };
        engine.site.inform(format_args!(
            "[PHYSICS] Character {} shape changed to {name} (radius={radius}{height})",
            character.0
        ));
        Ok(())
    })
}

/// A character's shape, and its radius and whole height in metres. A ball's height is its diameter.
#[doc(alias = "b3dGetCharacterControllerShape")]
#[track_caller]
pub fn b3d_get_character_controller_shape(character: Character) -> (i32, f32, f32) {
    read("b3d_get_character_controller_shape", character, |character| {
        let shape = character.shape();
        (kind_of(shape), shape.radius(), shape.height())
    })
}

/// Whether a character would have room for a shape where it stands. Ask this before it rises from a crouch.
///
/// The arguments are as for [`b3d_set_character_controller_shape`], but an unknown shape or character is an error.
#[doc(alias = "b3dCharacterShapeFits")]
#[track_caller]
pub fn b3d_character_shape_fits(character: Character, shape: i32, radius: f32, height: f32) -> bool {
    call("b3d_character_shape_fits", |engine| {
        let id = engine.simulation.character(character)?.body().id();
        check::choice("shape", shape, &NAMES, "one of CHARACTER_*")?;
        let simulation = &engine.simulation;
        let feet = simulation.characters().feet(&simulation.world, &mut engine.scene, character)?;
        let mut world = simulation.built_world();
        // One that is switched off may have been carried away.
        if world.character(id)?.position().distance(feet) > f64::from(MIN_SIZE) {
            world.to_mut().character_mut(id)?.set_position(feet)?;
        }
        Ok(world.character(id)?.shape_fits(shape_of(shape, radius, height)?)?)
    })
}

/// Sets a character's whole height in metres, and keeps its shape, radius and feet. For a sphere it does nothing.
#[doc(alias = "b3dSetCharacterHeight")]
#[track_caller]
pub fn b3d_set_character_height(character: Character, height: f32) {
    write("b3d_set_character_height", character, |character| {
        let shape = character.get().shape();
        Ok(character.set_shape(shape_of(kind_of(shape), shape.radius(), height)?)?)
    })
}

/// A character's whole height, in metres.
#[doc(alias = "b3dGetCharacterHeight")]
#[track_caller]
pub fn b3d_get_character_height(character: Character) -> f32 {
    read("b3d_get_character_height", character, |character| character.shape().height())
}
