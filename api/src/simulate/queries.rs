//! Casts and overlaps, which find each body where its entity is, and change nothing that a step depends on.

use b3d_physics::{BodyId, BodyRef, Error, Hit, MIN_SIZE, Queries, Shape, World};
use glam::{DVec3, Quat, Vec3};

use super::entity_of;
use crate::handle::Entity;
use crate::scene::{Blends, Scene};

type BodyPredicate<'a> = &'a dyn Fn(BodyRef<'_>) -> bool;

pub(crate) struct SpatialQueries<'a> {
    pub(super) world: &'a World,
    pub(super) queries: Queries<'a>,
    pub(super) scene: &'a mut Scene,
    pub(super) blends: Blends,
}

impl SpatialQueries<'_> {
    /// What `cast` hits among the solid bodies in the layers of `mask`. It is given an origin and a delta.
    pub fn cast<I: IntoIterator<Item = Hit>>(
        &mut self,
        origin: DVec3,
        delta: Vec3,
        mask: u32,
        cast: impl Fn(Queries<'_>, DVec3, Vec3, BodyPredicate<'_>) -> Result<I, Error>,
    ) -> Result<Vec<(Entity, Hit)>, Error> {
        let queries = self.queries;
        let mut carriers = Vec::new();
        loop {
            let accepts = |body: BodyRef<'_>| {
                body.layers() & mask != 0 && !body.is_sensor() && !carriers.contains(&body.id())
            };
            let found = cast(queries, origin, delta, &accepts)?;
            let skipped = carriers.len();
            let mut hits = Vec::new();
            for hit in found {
                let entity = self.entity_of(hit.body)?;
                let is_hit_by = |origin: DVec3, delta: DVec3| {
                    let found = cast(queries, origin, delta.as_vec3(), &|body| body.id() == hit.body);
                    found.is_ok_and(|found| found.into_iter().next().is_some())
                };
                let Some(node) = self.scene.graph.node_of(entity) else { continue };
                let casts = self.scene.camera_casts(node, origin, delta.as_dvec3(), self.blends);
                if casts
                    .iter()
                    .any(|cast| cast.misses_carrier(|point| self.contains(hit.body, point), is_hit_by))
                {
                    carriers.push(hit.body);
                } else {
                    hits.push((entity, hit));
                }
            }
            // A cast for the first hit must look past a carrier.
            if carriers.len() == skipped {
                return Ok(hits);
            }
        }
    }

    /// The entities in the layers of `mask` that a shape overlaps, oldest first.
    pub fn overlap(&self, shape: &Shape, position: DVec3, mask: u32) -> Result<Vec<Entity>, Error> {
        let found =
            self.queries.overlap(shape, position, Quat::IDENTITY, |body| body.layers() & mask != 0)?;
        let mut entities = found.into_iter().map(|id| self.entity_of(id)).collect::<Result<Vec<_>, _>>()?;
        entities.sort_unstable();
        Ok(entities)
    }

    fn entity_of(&self, id: BodyId) -> Result<Entity, Error> {
        Ok(entity_of(self.world.body(id)?.user_data()))
    }

    fn contains(&self, id: BodyId, point: DVec3) -> bool {
        let found = Shape::sphere(MIN_SIZE / 2.0)
            .and_then(|dot| self.queries.overlap(&dot, point, Quat::IDENTITY, |body| body.id() == id));
        found.is_ok_and(|found| !found.is_empty())
    }
}
