//! Ray casts, shape casts, overlaps and distances.
//!
//! A query sees each body where it is now, with no step needed, and calls `filter` for the candidates from the broad phase.

use glam::{DVec3, Quat, Vec3};

use super::{BodyRef, World};
use crate::base::error::{Error, Result};
use crate::base::math::Pose;
use crate::base::validate::{components_within, unit_rotation, within, world_point};
use crate::bodies::BodyId;
use crate::geometry::shape::Shape;
use crate::queries::{Candidate, Enclosing, Hit, Query, QueryProxies, Scope, Separation};

/// The limit on each component of a cast's path: many times the width of the world (m).
const MAX_DELTA: f32 = 1e9;
/// A ray costs about this many items, as [`Workers::threads_for`](crate::base::parallel::Workers::threads_for) counts them.
const RAY_COST: usize = 4;
/// How many rays a thread takes at a time.
const RAYS_PER_JOB: usize = 32;

impl World {
    /// The first body that `filter` accepts on the line from `origin` to `origin + delta`. A solid
    /// shape that contains the origin is skipped. A mesh is a surface, and is hit from either side.
    ///
    /// ```
    /// # use b3d_physics::{BodyDef, Shape, World};
    /// let mut world = World::new();
    /// let ball = world.add_body(BodyDef::fixed(Shape::sphere(1.0)?))?;
    /// let hit = world.ray_cast([0.0, 5.0, 0.0], [0.0, -10.0, 0.0], |_| true)?.unwrap();
    /// assert_eq!((hit.body, hit.distance), (ball, 4.0));
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the origin is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or a component of `delta` beyond ±10⁹.
    pub fn ray_cast(
        &self,
        origin: impl Into<DVec3>,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<Hit>> {
        self.queries().ray_cast(origin, delta, filter)
    }

    /// As [`Self::ray_cast`], but the first hit on every body along the line, nearest first.
    ///
    /// # Errors
    /// As for [`Self::ray_cast`].
    pub fn ray_cast_all(
        &self,
        origin: impl Into<DVec3>,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Vec<Hit>> {
        self.queries().ray_cast_all(origin, delta, filter)
    }

    /// The first body that `filter` accepts and that `shape`, placed as a body would be, hits as it
    /// moves by `delta`. A solid that contains the shape's centre at the start is skipped. Any other
    /// body that it touches at the start is hit at distance 0, but only if the path leads further in.
    ///
    /// # Errors
    /// As for [`Self::ray_cast`], or if the rotation is zero or not finite.
    pub fn shape_cast(
        &self,
        shape: &Shape,
        position: impl Into<DVec3>,
        rotation: Quat,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<Hit>> {
        self.queries().shape_cast(shape, position, rotation, delta, filter)
    }

    /// The bodies that `filter` accepts and that `shape`, placed as a body would be, touches or
    /// overlaps, in the order of their ids. A mesh is a surface: what is wholly inside does not touch it.
    ///
    /// # Errors
    /// If the position is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or the rotation is zero or not finite.
    pub fn overlap(
        &self,
        shape: &Shape,
        position: impl Into<DVec3>,
        rotation: Quat,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Vec<BodyId>> {
        self.queries().overlap(shape, position, rotation, filter)
    }

    /// The same queries, which see each body that has one of these proxies as that proxy.
    pub fn with_proxies<'a>(&'a self, proxies: &'a QueryProxies) -> Queries<'a> {
        Queries { proxies: (!proxies.is_empty()).then_some(proxies), ..self.queries() }
    }

    /// Every query: the commonest, which a world has too, and the rest.
    pub fn queries(&self) -> Queries<'_> {
        Queries { world: self, proxies: None, scope: Scope::default() }
    }
}

/// The queries of a world, from [`World::queries`] or [`World::with_proxies`]. A filter is given a body itself, and not its proxy.
#[derive(Clone, Copy, Debug)]
pub struct Queries<'a> {
    world: &'a World,
    proxies: Option<&'a QueryProxies>,
    scope: Scope,
}

impl<'a> Queries<'a> {
    /// The same queries, which see only the bodies and [parts](crate::PartSettings::layers) that are in a layer of `mask`.
    #[must_use]
    pub fn in_layers(self, mask: u32) -> Self {
        Self { scope: Scope { mask: Some(mask), ..self.scope }, ..self }
    }

    /// The same queries, which pass through the bodies and [parts](crate::PartSettings::sensor) that are sensors.
    #[must_use]
    pub fn without_sensors(self) -> Self {
        Self { scope: Scope { skips_sensors: true, ..self.scope }, ..self }
    }

    /// As [`World::ray_cast`].
    ///
    /// # Errors
    /// As for that.
    pub fn ray_cast(
        self,
        origin: impl Into<DVec3>,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<Hit>> {
        Ok(self.query(filter).ray(world_point("the origin", origin.into())?, checked_delta(delta.into())?))
    }

    /// As [`World::ray_cast_all`].
    ///
    /// # Errors
    /// As for that.
    pub fn ray_cast_all(
        self,
        origin: impl Into<DVec3>,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Vec<Hit>> {
        let origin = world_point("the origin", origin.into())?;
        Ok(self.query(filter).ray_all(origin, checked_delta(delta.into())?))
    }

    /// As [`World::shape_cast`].
    ///
    /// # Errors
    /// As for that.
    pub fn shape_cast(
        self,
        shape: &Shape,
        position: impl Into<DVec3>,
        rotation: Quat,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<Hit>> {
        let pose = checked_pose(shape, position.into(), rotation)?;
        Ok(self.query(filter).shape(
            Candidate::of(shape, pose),
            Enclosing::Skipped,
            checked_delta(delta.into())?,
        ))
    }

    /// As [`World::overlap`].
    ///
    /// # Errors
    /// As for that.
    pub fn overlap(
        self,
        shape: &Shape,
        position: impl Into<DVec3>,
        rotation: Quat,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Vec<BodyId>> {
        Ok(self.query(filter).overlap(Candidate::of(shape, checked_pose(shape, position.into(), rotation)?)))
    }

    /// As [`Self::ray_cast`], but a solid that contains the origin is hit where the ray leaves it, with the normal inwards.
    /// That is where it leaves the whole of a compound.
    ///
    /// # Errors
    /// As for that.
    pub fn ray_cast_from_inside(
        self,
        origin: impl Into<DVec3>,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<Hit>> {
        let origin = world_point("the origin", origin.into())?;
        Ok(self.query(filter).ray_from_inside(origin, checked_delta(delta.into())?))
    }

    /// [`Self::ray_cast`] for each origin and delta, on all the world's [threads](World::set_threads).
    ///
    /// # Errors
    /// As for that, if any ray has one.
    pub fn ray_cast_batch(
        self,
        rays: &[(DVec3, Vec3)],
        filter: impl Fn(BodyRef) -> bool + Sync,
    ) -> Result<Vec<Option<Hit>>> {
        for &(origin, delta) in rays {
            world_point("the origin", origin).and(checked_delta(delta))?;
        }
        let (workers, query) = (&self.world.workers, self.query(filter));
        let mut hits = vec![None; rays.len()];
        let jobs = rays.chunks(RAYS_PER_JOB).zip(hits.chunks_mut(RAYS_PER_JOB));
        workers.distribute(
            &mut vec![(); workers.threads_for(RAY_COST * rays.len())],
            jobs,
            |(), (rays, hits)| {
                hits.iter_mut()
                    .zip(rays)
                    .for_each(|(hit, &(origin, delta))| *hit = query.ray(origin, delta.as_dvec3()));
            },
        );
        Ok(hits)
    }

    /// As [`Self::shape_cast`], but the first hit on every body along the path, nearest first.
    ///
    /// # Errors
    /// As for that.
    pub fn shape_cast_all(
        self,
        shape: &Shape,
        position: impl Into<DVec3>,
        rotation: Quat,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Vec<Hit>> {
        let pose = checked_pose(shape, position.into(), rotation)?;
        Ok(self.query(filter).shape_all(shape, pose, checked_delta(delta.into())?))
    }

    /// As [`Self::shape_cast`], for the shape of a body from where it is. It is not moved. Only the body itself is
    /// skipped, so it is for `filter` to leave out what is attached or joined to it.
    ///
    /// # Errors
    /// If the body has been removed, or a component of `delta` is beyond ±10⁹.
    pub fn body_cast(
        self,
        body: BodyId,
        delta: impl Into<Vec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<Hit>> {
        let (index, delta) = (self.index_of(body)?, checked_delta(delta.into())?);
        let query = self.query(|other| other.index != index && filter(other));
        Ok(query.seen(index).and_then(|mover| query.shape(mover, Enclosing::Hit, delta)))
    }

    /// As [`Self::overlap`], for the shape of a body where it is. It is not among them itself.
    ///
    /// # Errors
    /// If the body has been removed.
    pub fn overlap_body(self, body: BodyId, filter: impl Fn(BodyRef) -> bool) -> Result<Vec<BodyId>> {
        let index = self.index_of(body)?;
        let query = self.query(|other| other.index != index && filter(other));
        Ok(query.seen(index).map_or_else(Vec::new, |probe| query.overlap(probe)))
    }

    /// The solids that `filter` accepts and that have a point inside them, in the order of their ids. A mesh has no inside.
    ///
    /// # Errors
    /// If the point is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn overlap_point(
        self,
        point: impl Into<DVec3>,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Vec<BodyId>> {
        Ok(self.query(filter).containing(world_point("the point", point.into())?))
    }

    /// The point of a body's surface that is nearest to `point`. The distance is negative inside a solid, and the normal is
    /// outwards. `None` for a compound with no parts.
    ///
    /// Where the parts of a compound abut or overlap, a point inside them gets a point of the outer surface that is near, and
    /// may not be the nearest.
    ///
    /// ```
    /// # use b3d_physics::{BodyDef, Shape, World};
    /// let mut world = World::new();
    /// let cube = world.add_body(BodyDef::fixed(Shape::cuboid([2.0; 3])?))?;
    /// let found = world.queries().closest_point(cube, [0.0, 0.75, 0.0])?.unwrap();
    /// assert_eq!((found.point.y, found.distance), (1.0, -0.25));
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the body has been removed, or the point is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn closest_point(self, body: BodyId, point: impl Into<DVec3>) -> Result<Option<Hit>> {
        Ok(self.query(|_| true).closest_point(self.index_of(body)?, world_point("the point", point.into())?))
    }

    /// The same for the nearest body that `filter` accepts, if one is within `range` (m).
    ///
    /// # Errors
    /// If the point is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or the range is not from 0 to 10⁹.
    pub fn nearest_body(
        self,
        point: impl Into<DVec3>,
        range: f32,
        filter: impl Fn(BodyRef) -> bool,
    ) -> Result<Option<Hit>> {
        let point = world_point("the point", point.into())?;
        Ok(self.query(filter).nearest(point, within("the range", range, 0.0..=MAX_DELTA)?))
    }

    /// The distance of two bodies, or the depth of their overlap, whether or not they collide. For a compound or a mesh that is
    /// the depth of the deepest pair of parts. `None` if either is a compound with no parts.
    ///
    /// # Errors
    /// If either has been removed, or they are the same.
    pub fn separation(self, first: BodyId, second: BodyId) -> Result<Option<Separation>> {
        let (first, second) = (self.index_of(first)?, self.index_of(second)?);
        if first == second {
            return Err(Error::SameBody);
        }
        Ok(self.query(|_| true).separation(first, second))
    }

    /// The lowest and the highest corner of the box along the world's axes that holds a body (m).
    ///
    /// # Errors
    /// If it has been removed.
    pub fn bounds(self, body: BodyId) -> Result<[DVec3; 2]> {
        let index = self.index_of(body)?;
        let shapes = self.query(|_| true).seen(index).into_iter().flat_map(Candidate::shapes);
        let corners = shapes.filter(|it| it.shape.geometry().part_count() > 0).map(|placed| placed.corners());
        let merged = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        Ok(merged.unwrap_or_else(|| [BodyRef::new(self.world, index).position(); 2]))
    }

    fn index_of(self, body: BodyId) -> Result<u32> {
        self.world.state.stores.bodies.find(body)
    }

    fn query(self, filter: impl Fn(BodyRef) -> bool) -> Query<'a, impl Fn(u32) -> bool> {
        let accepts = move |index| filter(BodyRef::new(self.world, index));
        Query { stores: &self.world.state.stores, proxies: self.proxies, scope: self.scope, accepts }
    }
}

fn checked_delta(delta: Vec3) -> Result<DVec3> {
    Ok(components_within("the path", delta, MAX_DELTA)?.as_dvec3())
}

/// The pose of the shape's geometry.
fn checked_pose(shape: &Shape, position: DVec3, rotation: Quat) -> Result<Pose> {
    let pose = Pose { position: world_point("the position", position)?, rotation: unit_rotation(rotation)? };
    Ok(Pose { position: pose.point(shape.offset()), ..pose })
}
