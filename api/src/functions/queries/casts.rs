//! Asking which bodies lie along a path, or in a place.

use b3d_physics::{MAX_SIZE, MIN_SIZE, Shape};
use glam::{Quat, Vec3};

use crate::check;
use crate::collide::EntityHit;
use crate::engine::{Engine, call};
use crate::error::{Blame, Outcome};
use crate::handle::Entity;
use crate::simulate::{ShapeSource, entity_of};

/// Where a cast, a pick or a moving entity hit something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity that was hit.
    pub entity: Entity,
    /// The point of its surface, in the world.
    pub point: Vec3,
    /// The unit normal of its surface, on the side that the cast came from.
    pub normal: Vec3,
    /// How far the ray or the shape had travelled, or how far away a closest point is, in metres.
    pub distance: f32,
    /// The [tag](crate::b3d_set_physics_body_material) of the entity's body or of that part, or 0 if it has none.
    pub material: i32,
    /// A compound's part, counted from 0 in the order of adding, a mesh's triangle as the program numbered it, or the material of a
    /// terrain's cell. It is 0 for any other shape.
    pub part: i32,
}

/// The first body or character on the line from `origin` to `origin + delta` that is in a layer of `mask`.
///
/// It skips sensors, and any solid that contains `origin`. A camera's carrier contains it where it is drawn, too. Like every query, it sees a body wherever its
/// entity is now, hidden or not, with no step needed.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let cube = b3d_create_cube();
/// b3d_create_physics_body(cube, BODY_BOX, 0.0, 0.0, 0.0, 0.0);
/// let hit = b3d_ray_cast([0.0, 5.0, 0.0], [0.0, -8.0, 0.0], u32::MAX).unwrap();
/// assert_eq!((hit.entity, hit.distance, hit.normal), (cube, 4.0, Vec3::Y));
/// ```
#[doc(alias("b3dRayCast", "LinePick", "EntityPick"))]
#[track_caller]
pub fn b3d_ray_cast(origin: impl Into<Vec3>, delta: impl Into<Vec3>, mask: u32) -> Option<Hit> {
    let (origin, delta) = (origin.into(), delta.into());
    call("b3d_ray_cast", |engine| {
        let origin = check::point("origin", origin)?.as_dvec3();
        let hits = engine
            .queries()
            .cast(origin, delta, mask, |world, origin, delta, filter| world.ray_cast(origin, delta, filter));
        hits.blame("delta")?.first().map(|found| body_hit(engine, found)).transpose()
    })
}

/// Like [`b3d_ray_cast`], but it passes through the bodies and characters of these entities, such as the one that fires.
///
/// The bodies of their descendants are still hit, unless they are listed too.
#[doc(alias = "b3dRayCastIgnoring")]
#[track_caller]
pub fn b3d_ray_cast_ignoring(
    origin: impl Into<Vec3>,
    delta: impl Into<Vec3>,
    mask: u32,
    ignored: &[Entity],
) -> Option<Hit> {
    let (origin, delta) = (origin.into(), delta.into());
    call("b3d_ray_cast_ignoring", |engine| {
        let origin = check::point("origin", origin)?.as_dvec3();
        ignored.iter().try_for_each(|&entity| engine.scene.find("ignored", entity).map(drop))?;
        let hits = engine.queries().cast(origin, delta, mask, |world, origin, delta, filter| {
            world.ray_cast(origin, delta, |body| {
                filter(body) && !ignored.contains(&entity_of(body.user_data()))
            })
        });
        hits.blame("delta")?.first().map(|found| body_hit(engine, found)).transpose()
    })
}

/// Like [`b3d_ray_cast`], but a solid that contains `origin` is hit where the line leaves it, with the normal inwards.
///
/// From just inside a wall, that gives its thickness.
#[doc(alias = "b3dRayCastFromInside")]
#[track_caller]
pub fn b3d_ray_cast_from_inside(origin: impl Into<Vec3>, delta: impl Into<Vec3>, mask: u32) -> Option<Hit> {
    let (origin, delta) = (origin.into(), delta.into());
    call("b3d_ray_cast_from_inside", |engine| {
        let origin = check::point("origin", origin)?.as_dvec3();
        let hit = engine.queries().find(mask, |world| world.ray_cast_from_inside(origin, delta, |_| true));
        hit.blame("delta")?.map(|found| body_hit(engine, &found)).transpose()
    })
}

/// What [`b3d_ray_cast`] gives for each `(origin, delta)`, found on all [the threads of physics](crate::b3d_set_physics_threads).
///
/// If any ray is out of range, that is an error and the list is empty.
#[doc(alias = "b3dRayCastBatch")]
#[track_caller]
pub fn b3d_ray_cast_batch(rays: &[(Vec3, Vec3)], mask: u32) -> Vec<Option<Hit>> {
    call("b3d_ray_cast_batch", |engine| {
        let rays: Vec<_> = rays.iter().map(|&(origin, delta)| (origin.as_dvec3(), delta)).collect();
        let hits = engine.queries().cast_rays(&rays, mask).blame("rays")?;
        hits.iter().map(|hit| hit.as_ref().map(|found| body_hit(engine, found)).transpose()).collect()
    })
}

/// Like [`b3d_ray_cast`], but the first hit on every body along the line, nearest first.
#[doc(alias = "b3dRayCastAll")]
#[track_caller]
pub fn b3d_ray_cast_all(origin: impl Into<Vec3>, delta: impl Into<Vec3>, mask: u32) -> Vec<Hit> {
    let (origin, delta) = (origin.into(), delta.into());
    call("b3d_ray_cast_all", |engine| {
        let origin = check::point("origin", origin)?.as_dvec3();
        let hits = engine.queries().cast(origin, delta, mask, |world, origin, delta, filter| {
            world.ray_cast_all(origin, delta, filter)
        });
        hits.blame("delta")?.iter().map(|found| body_hit(engine, found)).collect()
    })
}

/// Like [`b3d_ray_cast`], for a sphere of `radius` metres whose centre moves along the line.
///
/// A body that the sphere touches at the start is hit at distance 0, if the line leads further into it.
#[doc(alias = "b3dSphereCast")]
#[track_caller]
pub fn b3d_sphere_cast(
    origin: impl Into<Vec3>,
    delta: impl Into<Vec3>,
    radius: f32,
    mask: u32,
) -> Option<Hit> {
    let (origin, delta) = (origin.into(), delta.into());
    call("b3d_sphere_cast", |engine| {
        let origin = check::point("origin", origin)?.as_dvec3();
        let sphere = sphere(radius)?;
        let hits = engine.queries().cast(origin, delta, mask, |world, origin, delta, filter| {
            world.shape_cast(&sphere, origin, Quat::IDENTITY, delta, filter)
        });
        hits.blame("delta")?.first().map(|found| body_hit(engine, found)).transpose()
    })
}

/// The entities whose bodies or characters touch a sphere and are in a layer of `mask`, sensors too, oldest first.
///
/// A mesh is a surface, so a sphere that is wholly inside one does not touch it.
#[doc(alias = "b3dOverlapSphere")]
#[track_caller]
pub fn b3d_overlap_sphere(x: f32, y: f32, z: f32, radius: f32, mask: u32) -> Vec<Entity> {
    call("b3d_overlap_sphere", |engine| {
        let center = check::coordinates(x, y, z)?;
        let sphere = sphere(radius)?;
        Ok(engine
            .queries()
            .overlap(mask, |world| world.overlap(&sphere, center.as_dvec3(), Quat::IDENTITY, |_| true))?)
    })
}

fn sphere(radius: f32) -> Outcome<Shape> {
    Ok(Shape::sphere(check::within("radius", radius, 0.0..=MAX_SIZE / 2.0)?.max(MIN_SIZE / 2.0))?)
}

pub(super) fn body_hit(engine: &Engine, &(entity, found): &(Entity, b3d_physics::Hit)) -> Outcome<Hit> {
    let b3d_physics::Hit { point, normal, distance, part, .. } = found;
    let material = material_of(engine, entity, |_| Some(part))?;
    Ok(Hit { entity, point: point.as_vec3(), normal, distance, material, part: part as i32 })
}

/// Of a hit on an entity's own geometry, whose triangles are parts only of a body that is that mesh or terrain.
pub(crate) fn entity_hit(engine: &Engine, hit: EntityHit) -> Outcome<Hit> {
    let EntityHit { entity, point, normal, distance, part } = hit;
    let material = material_of(engine, entity, |source| {
        matches!(source, ShapeSource::Mesh(_) | ShapeSource::Terrain(_)).then_some(part)
    })?;
    Ok(Hit { entity, point, normal, distance, material, part: part as i32 })
}

fn material_of(
    engine: &Engine,
    entity: Entity,
    part: impl FnOnce(&ShapeSource) -> Option<u32>,
) -> Outcome<i32> {
    let body = engine.scene.graph.node_of(entity).and_then(|node| engine.scene[node].body());
    let (Some(body), bodies) = (body, engine.simulation.bodies()) else { return Ok(0) };
    match part(bodies.source(body)?) {
        Some(part) => bodies.part_material(&engine.simulation.world, body, part),
        None => bodies.material(body),
    }
}
