//! Stand-ins that a query sees in place of some bodies, in a BVH of their own.

use std::sync::OnceLock;

use glam::{DVec3, Quat};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Candidate;
use crate::base::aabb::Aabb;
use crate::base::bvh::{Bvh, DynamicBvh};
use crate::base::error::Result;
use crate::base::math::Pose;
use crate::base::validate::{unit_rotation, world_point};
use crate::bodies::{Bodies, BodyId, PartTable};
use crate::geometry::shape::Shape;

/// Other poses and shapes for some bodies, which [queries](crate::World::with_proxies) see in place of theirs.
///
/// With them a program can query a world as it will be, without changing it: a kinematic body at its destination, say.
///
/// ```
/// use b3d_physics::{BodyDef, Quat, QueryProxies, Shape, World};
///
/// let mut world = World::new();
/// let ball = Shape::sphere(1.0)?;
/// let body = world.add_body(BodyDef::kinematic(ball.clone()))?;
///
/// let mut proxies = QueryProxies::default();
/// proxies.set(body, [0.0, 2.0, 0.0], Quat::IDENTITY, [ball])?;
/// let hit = world.with_proxies(&proxies).ray_cast([0.0, 5.0, 0.0], [0.0, -9.0, 0.0], |_| true)?;
/// assert_eq!(hit.map(|hit| hit.distance), Some(2.0));
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct QueryProxies {
    /// By body index, as are the leaves and their AABBs.
    by_body: FxHashMap<u32, Proxy>,
    leaves: DynamicBvh,
    aabbs: Vec<Aabb>,
}

#[derive(Clone, Debug)]
pub(super) struct Proxy {
    body: BodyId,
    /// Of the body's origin.
    pose: Pose,
    shapes: SmallVec<[Shape; 1]>,
    part_table: OnceLock<PartTable>,
}

impl Proxy {
    /// A copy of its body's `table`, whose subsets are those of its own first shape.
    pub fn part_table(&self, table: &PartTable) -> &PartTable {
        self.part_table.get_or_init(|| {
            let mut table = table.clone();
            table.fit(self.shapes[0].part_count());
            table
        })
    }

    pub fn candidate(&self) -> Option<Candidate<'_>> {
        let (first, others) = self.shapes.split_first()?;
        Some(Candidate {
            frame: Pose { position: self.pose.point(first.offset()), ..self.pose },
            first,
            others,
        })
    }
}

impl QueryProxies {
    /// Has queries see a body as the union of `shapes`, with its origin at a pose. That replaces any proxy that it had.
    ///
    /// The parts of the first shape have the layers and the sensor flags of the body's, by number. Set the proxy again if those change.
    ///
    /// # Errors
    /// If a coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or the rotation is zero or not finite.
    pub fn set(
        &mut self,
        body: BodyId,
        position: impl Into<DVec3>,
        rotation: Quat,
        shapes: impl IntoIterator<Item = Shape>,
    ) -> Result<()> {
        let position = world_point("the position", position.into())?;
        let pose = Pose { position, rotation: unit_rotation(rotation)? };
        let shapes: SmallVec<_> = shapes.into_iter().collect();
        let aabb_of = |shape: &Shape| {
            let (center, half_extents) = shape.rotated_aabb(pose.rotation);
            Aabb::in_world(pose.point(shape.offset()) + center.as_dvec3(), half_extents)
        };
        let aabb = shapes.iter().map(aabb_of).reduce(Aabb::merged);

        self.leaves.remove(body.index);
        if let Some(aabb) = aabb {
            self.aabbs.resize(self.aabbs.len().max(body.index as usize + 1), aabb);
            self.aabbs[body.index as usize] = aabb;
            self.leaves.insert(body.index, &self.aabbs);
        }
        self.by_body.insert(body.index, Proxy { body, pose, shapes, part_table: OnceLock::new() });
        Ok(())
    }

    /// Has queries see a body itself again.
    pub fn remove(&mut self, body: BodyId) {
        if self.by_body.get(&body.index).is_some_and(|proxy| proxy.body == body) {
            self.by_body.remove(&body.index);
            self.leaves.remove(body.index);
        }
    }

    /// Removes every proxy, and keeps the memory.
    #[allow(clippy::disallowed_methods, reason = "any order leaves the tree empty")]
    pub fn clear(&mut self) {
        for (index, _) in self.by_body.drain() {
            self.leaves.remove(index);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_body.is_empty()
    }

    pub(super) fn bvh(&self) -> &Bvh {
        self.leaves.bvh()
    }

    /// `None` also if the body that it was made for has been removed.
    pub(super) fn get(&self, index: u32, bodies: &Bodies) -> Option<&Proxy> {
        let proxy = self.by_body.get(&index)?;
        bodies.find(proxy.body).is_ok().then_some(proxy)
    }
}
