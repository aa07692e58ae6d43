//! How near bodies are to a point, and to each other.

use b3d_physics::Separation;
use glam::Vec3;

use super::casts::{Hit, body_hit};
use crate::check;
use crate::engine::call;
use crate::error::Blame;
use crate::handle::{Body, Entity};

/// The point of a body's surface that is nearest to a point of the world.
///
/// The hit's distance is negative inside a solid, and its normal is outwards. A mesh has no inside. Where the parts of a
/// compound abut or overlap, a point inside gets a near point of the outer surface, which may not be the nearest. A compound with no
/// parts gives `None`.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let body = b3d_create_physics_body(b3d_create_cube(), BODY_BOX, 0.0, 0.0, 0.0, 0.0);
/// let hit = b3d_closest_point(body, [0.5, 4.0, 0.0]).unwrap();
/// assert_eq!((hit.point, hit.distance), (Vec3::new(0.5, 1.0, 0.0), 3.0));
/// ```
#[doc(alias = "b3dClosestPoint")]
#[track_caller]
pub fn b3d_closest_point(body: Body, point: impl Into<Vec3>) -> Option<Hit> {
    let point = point.into();
    call("b3d_closest_point", |engine| {
        let id = engine.simulation.bodies().id("body", body)?;
        let point = check::point("point", point)?.as_dvec3();
        let hit = engine.queries().find(0, |world| world.closest_point(id, point))?;
        hit.map(|found| body_hit(engine, &found)).transpose()
    })
}

/// Like [`b3d_closest_point`], for the nearest solid body or character that is in a layer of `mask` and within `range` metres.
#[doc(alias = "b3dNearestBody")]
#[track_caller]
pub fn b3d_nearest_body(point: impl Into<Vec3>, range: f32, mask: u32) -> Option<Hit> {
    let point = point.into();
    call("b3d_nearest_body", |engine| {
        let point = check::point("point", point)?.as_dvec3();
        let hit = engine.queries().find(mask, |world| world.nearest_body(point, range, |_| true));
        hit.blame("range")?.map(|found| body_hit(engine, &found)).transpose()
    })
}

/// The point of `other` that is nearest to `body`, or deepest in it, whether or not the two collide.
///
/// The hit's distance is the gap, or minus the depth of the overlap. Its normal is out of `other`, so moving `body` by
/// `-distance * normal` leaves the two touching. For a compound or a mesh that holds for the deepest pair of parts.
#[doc(alias("b3dBodySeparation", "penetration"))]
#[track_caller]
pub fn b3d_body_separation(body: Body, other: Body) -> Option<Hit> {
    call("b3d_body_separation", |engine| {
        let bodies = engine.simulation.bodies();
        let (id, other_id) = (bodies.id("body", body)?, bodies.id("other", other)?);
        let entity = engine.scene[bodies.node(other)?].handle;
        let Some(found) = engine.queries().physics().separation(other_id, id).blame("other")? else {
            return Ok(None);
        };
        let Separation { points: [point, _], normal, distance, parts: [part, _], .. } = found;
        let material = engine.simulation.bodies().part_material(&engine.simulation.world, other, part)?;
        Ok(Some(Hit { entity, point: point.as_vec3(), normal, distance, material, part: part as i32 }))
    })
}

/// The entities whose bodies or characters have a point inside them and are in a layer of `mask`, sensors too, oldest first.
///
/// A mesh has no inside.
#[doc(alias = "b3dOverlapPoint")]
#[track_caller]
pub fn b3d_overlap_point(x: f32, y: f32, z: f32, mask: u32) -> Vec<Entity> {
    call("b3d_overlap_point", |engine| {
        let point = check::coordinates(x, y, z)?.as_dvec3();
        Ok(engine.queries().overlap(mask, |world| world.overlap_point(point, |_| true))?)
    })
}

/// The lowest and the highest corner of the smallest box along the world's axes that holds a body.
#[doc(alias = "b3dGetPhysicsBodyBounds")]
#[track_caller]
pub fn b3d_get_physics_body_bounds(body: Body) -> (Vec3, Vec3) {
    call("b3d_get_physics_body_bounds", |engine| {
        let id = engine.simulation.bodies().id("body", body)?;
        Ok(engine.queries().physics().bounds(id)?.map(|corner| corner.as_vec3()).into())
    })
}
