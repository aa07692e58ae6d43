//! How the functions of this family reach a body.

use b3d_physics::{BodyMut, BodyRef, Error};

use crate::engine::call;
use crate::error::{Fault, Outcome};
use crate::handle::Body;

#[track_caller]
pub(super) fn read<T: Default>(function: &'static str, body: Body, part: impl FnOnce(BodyRef<'_>) -> T) -> T {
    call(function, |engine| engine.simulation.body(body).map(part))
}

#[track_caller]
pub(super) fn write(function: &'static str, body: Body, change: impl FnOnce(&mut BodyMut<'_>) -> Outcome) {
    call(function, |engine| change(&mut engine.physics().body_mut(body)?))
}

/// Blames `argument` for a force, an impulse or a velocity that was rejected, unless the body's mode accepts none at
/// all.
pub(super) fn blame_motion(outcome: Result<(), Error>, argument: &'static str) -> Outcome {
    outcome.map_err(|error| {
        Fault::argument(if matches!(error, Error::WrongMode { .. }) { "body" } else { argument }, error)
    })
}
