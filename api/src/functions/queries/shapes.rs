//! Casts and overlaps of solids, and of a body's own shape.

use b3d_physics::{MAX_SIZE, Shape};
use glam::{DVec3, Quat, Vec3};

use super::casts::{Hit, body_hit};
use crate::check;
use crate::engine::call;
use crate::error::{Blame, Fault, Outcome};
use crate::functions::bodies::sized_solid;
use crate::handle::{Body, Entity};
use crate::simulate::Solid;

/// Like [`b3d_sphere_cast`](crate::b3d_sphere_cast), for any solid whose centre moves along the line.
///
/// `shape`, `size` and `angles` are as for [a part of a compound](crate::b3d_add_physics_body_shape). To cast a hull, a
/// compound or a mesh, see [`b3d_body_cast`].
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// b3d_create_physics_body(b3d_create_cube(), BODY_BOX, 0.0, 0.0, 0.0, 0.0);
/// let hit = b3d_shape_cast(BODY_CAPSULE, [0.5, 2.0, 0.0], [0.0, 5.0, 0.0], Vec3::ZERO, [0.0, -8.0, 0.0], u32::MAX);
/// assert!((hit.unwrap().distance - 3.0).abs() < 1e-3);
/// ```
#[doc(alias = "b3dShapeCast")]
#[track_caller]
pub fn b3d_shape_cast(
    shape: i32,
    size: impl Into<Vec3>,
    origin: impl Into<Vec3>,
    angles: impl Into<Vec3>,
    delta: impl Into<Vec3>,
    mask: u32,
) -> Option<Hit> {
    let (size, origin, angles, delta) = (size.into(), origin.into(), angles.into(), delta.into());
    call("b3d_shape_cast", |engine| {
        let (shape, origin, rotation) = probe(shape, size, ("origin", origin), angles)?;
        let hits = engine.queries().cast(origin, delta, mask, |world, origin, delta, filter| {
            world.shape_cast(&shape, origin, rotation, delta, filter)
        });
        hits.blame("delta")?.first().map(|found| body_hit(engine, found)).transpose()
    })
}

/// Like [`b3d_shape_cast`], but the first hit on every body along the line, nearest first.
#[doc(alias = "b3dShapeCastAll")]
#[track_caller]
pub fn b3d_shape_cast_all(
    shape: i32,
    size: impl Into<Vec3>,
    origin: impl Into<Vec3>,
    angles: impl Into<Vec3>,
    delta: impl Into<Vec3>,
    mask: u32,
) -> Vec<Hit> {
    let (size, origin, angles, delta) = (size.into(), origin.into(), angles.into(), delta.into());
    call("b3d_shape_cast_all", |engine| {
        let (shape, origin, rotation) = probe(shape, size, ("origin", origin), angles)?;
        let hits = engine.queries().cast(origin, delta, mask, |world, origin, delta, filter| {
            world.shape_cast_all(&shape, origin, rotation, delta, filter)
        });
        hits.blame("delta")?.iter().map(|found| body_hit(engine, found)).collect()
    })
}

/// What a body would hit first if it slid by `delta` from where it is, among the solid bodies and characters in a layer of
/// `mask`. It is not moved. What is attached or joined to it counts too, so give that a layer of its own.
#[doc(alias = "b3dBodyCast")]
#[track_caller]
pub fn b3d_body_cast(body: Body, delta: impl Into<Vec3>, mask: u32) -> Option<Hit> {
    let delta = delta.into();
    call("b3d_body_cast", |engine| {
        let id = engine.simulation.bodies().id("body", body)?;
        let hit = engine.queries().find(mask, |world| world.body_cast(id, delta, |_| true));
        hit.blame("delta")?.map(|found| body_hit(engine, &found)).transpose()
    })
}

/// Like [`b3d_overlap_sphere`](crate::b3d_overlap_sphere), for any solid. It is given as for [`b3d_shape_cast`].
#[doc(alias = "b3dOverlapShape")]
#[track_caller]
pub fn b3d_overlap_shape(
    shape: i32,
    size: impl Into<Vec3>,
    position: impl Into<Vec3>,
    angles: impl Into<Vec3>,
    mask: u32,
) -> Vec<Entity> {
    let (size, position, angles) = (size.into(), position.into(), angles.into());
    call("b3d_overlap_shape", |engine| {
        let (shape, position, rotation) = probe(shape, size, ("position", position), angles)?;
        Ok(engine.queries().overlap(mask, |world| world.overlap(&shape, position, rotation, |_| true))?)
    })
}

/// Like [`b3d_overlap_sphere`](crate::b3d_overlap_sphere), for the box along the world's axes that has two opposite corners.
#[doc(alias = "b3dOverlapBox")]
#[track_caller]
pub fn b3d_overlap_box(corner: impl Into<Vec3>, opposite: impl Into<Vec3>, mask: u32) -> Vec<Entity> {
    let (corner, opposite) = (corner.into(), opposite.into());
    call("b3d_overlap_box", |engine| {
        let [corner, opposite] = [check::point("corner", corner)?, check::point("opposite", opposite)?];
        if (opposite - corner).abs().max_element() > MAX_SIZE {
            return Err(Fault::argument(
                "opposite",
                format!("is over {MAX_SIZE} m from the corner along an axis"),
            ));
        }
        let shape = Solid::Box.shape(opposite - corner)?;
        let center = corner.as_dvec3().midpoint(opposite.as_dvec3());
        Ok(engine.queries().overlap(mask, |world| world.overlap(&shape, center, Quat::IDENTITY, |_| true))?)
    })
}

/// Like [`b3d_overlap_sphere`](crate::b3d_overlap_sphere), for the shape of a body where it is. Its own entity is left out.
#[doc(alias = "b3dOverlapBody")]
#[track_caller]
pub fn b3d_overlap_body(body: Body, mask: u32) -> Vec<Entity> {
    call("b3d_overlap_body", |engine| {
        let id = engine.simulation.bodies().id("body", body)?;
        Ok(engine.queries().overlap(mask, |world| world.overlap_body(id, |_| true))?)
    })
}

fn probe(
    shape: i32,
    size: Vec3,
    (name, position): (&'static str, Vec3),
    angles: Vec3,
) -> Outcome<(Shape, DVec3, Quat)> {
    let (solid, size) = sized_solid(shape, size)?;
    let rotation = check::euler("angles", angles)?;
    Ok((solid.shape(size)?, check::point(name, position)?.as_dvec3(), rotation))
}
