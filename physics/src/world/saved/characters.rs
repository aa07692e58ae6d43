//! Saving and loading the characters.

use super::State;
use super::format::{self, Slots};
use crate::base::error::Result;
use crate::base::kinds::BodyMode;
use crate::base::limits::MAX_BODIES;
use crate::base::stored::{in_range, is_point, is_unit, require};
use crate::bodies::check;
use crate::characters::{Character, Ground, SweptShape, Up};

pub(super) fn save(character: &Character) -> format::Character {
    format::Character {
        body: character.body,
        shape: character.shape,
        present_shape: character.swept_shape.nominal,
        is_resizing: character.resize_pending,
        has_turned: character.box_rotated,
        settings: character.settings,
        up: character.up.0,
        has_own_up: character.has_own_up,
        is_placed: character.is_placed,
        velocity: character.velocity,
        walking_velocity: character.desired_velocity,
        external_velocity: character.external_velocity,
        impulse: character.pending_impulse,
        ground: character.ground.map(save_ground),
        jumped_from: character.move_result.jumped_from.map(save_ground),
        ground_height: character.ground_height,
        riding_velocity: character.riding_velocity,
    }
}

fn save_ground(Ground { body, part, point, normal, velocity, steep, walk_normal }: Ground) -> format::Ground {
    format::Ground { body, part, point, normal, walk_normal, velocity, is_steep: steep }
}

pub(super) fn load(
    saved: &Slots<format::Character>,
    State { stores, characters, .. }: &mut State,
) -> Result<()> {
    characters.all = saved.load((MAX_BODIES, "characters"), load_character)?;
    for (index, character) in characters.all.iter() {
        let body = stores.bodies.stored(character.body)?;
        let is_plain = !body.sensor && body.surface.is_none() && body.center_of_mass().is_none();
        require(
            body.mode == BodyMode::Kinematic && is_plain && body.character.is_none(),
            "a body cannot be a character's",
        )?;
        let body = &mut stores.bodies.all[character.body];
        (body.character, body.shape) = (Some(index), character.shape.to_shape()?);
        body.update_shape_properties();
    }
    Ok(())
}

fn load_character(saved: &format::Character) -> Result<Character> {
    let settings =
        saved.shape.to_shape().and(saved.present_shape.to_shape()).and(saved.settings.checked())?;
    let is_finite = (saved.velocity
        + saved.external_velocity
        + saved.ground_height
        + saved.riding_velocity.unwrap_or(0.0))
    .is_finite();
    in_range(is_finite && is_unit(saved.up), "the motion of a character")?;
    let mut character = Character {
        settings,
        up: Up(saved.up),
        has_own_up: saved.has_own_up,
        is_placed: saved.is_placed,
        swept_shape: SweptShape::new(saved.present_shape, settings.effective_padding()),
        resize_pending: saved.is_resizing,
        box_rotated: saved.has_turned,
        desired_velocity: saved.walking_velocity,
        external_velocity: saved.external_velocity,
        pending_impulse: check::load("the impulse", saved.impulse)?,
        velocity: saved.velocity,
        ground: saved.ground.as_ref().map(load_ground).transpose()?,
        ground_height: saved.ground_height,
        riding_velocity: saved.riding_velocity,
        ..Character::new(saved.body, saved.shape)
    };
    // Turning it with its up direction adds rounding errors to a speed that may be at the limit.
    check::velocity(0.99 * character.desired_velocity)?;
    character.move_result.jumped_from = saved.jumped_from.as_ref().map(load_ground).transpose()?;
    Ok(character)
}

fn load_ground(saved: &format::Ground) -> Result<Ground> {
    let &format::Ground { body, part, point, normal, walk_normal, velocity, is_steep } = saved;
    in_range(
        is_point(point) && is_unit(normal) && is_unit(walk_normal) && velocity.is_finite(),
        "the ground of a character",
    )?;
    Ok(Ground { body, part, point, normal, velocity, steep: is_steep, walk_normal })
}
