//! Ray casts, shape casts and overlap queries.
//!
//! A query sees each body where it is now, with no step needed, and calls `filter` for the candidates from the broad phase.

use glam::{DVec3, Quat, Vec3};

use super::{BodyRef, World};
use crate::base::error::Result;
use crate::base::math::Pose;
use crate::base::validate::{components_within, unit_rotation, world_point};
use crate::bodies::BodyId;
use crate::geometry::shape::Shape;
use crate::queries::{Hit, Query, QueryProxies};

/// The limit on each component of a cast's path: many times the width of the world (m).
const MAX_DELTA: f32 = 1e9;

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
        Queries { world: self, proxies: (!proxies.is_empty()).then_some(proxies) }
    }

    fn queries(&self) -> Queries<'_> {
        Queries { world: self, proxies: None }
    }
}

/// The queries of a world in which some bodies have proxies, from [`World::with_proxies`]. A filter is given the body
/// itself.
#[derive(Clone, Copy, Debug)]
pub struct Queries<'a> {
    world: &'a World,
    proxies: Option<&'a QueryProxies>,
}

impl<'a> Queries<'a> {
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
        Ok(self.query(filter).shape(shape, &pose, checked_delta(delta.into())?))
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
        Ok(self.query(filter).overlap(shape, &checked_pose(shape, position.into(), rotation)?))
    }

    fn query(self, filter: impl Fn(BodyRef) -> bool) -> Query<'a, impl Fn(u32) -> bool> {
        let accepts = move |index| filter(BodyRef::new(self.world, index));
        Query { stores: &self.world.state.stores, proxies: self.proxies, accepts }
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
