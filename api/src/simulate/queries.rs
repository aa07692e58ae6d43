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

impl<'a> SpatialQueries<'a> {
    pub fn physics(&self) -> Queries<'a> {
        self.queries
    }

    /// What `cast` hits among the solid bodies in the layers of `mask`. It is given an origin and a delta.
    pub fn cast<I: IntoIterator<Item = Hit>>(
        &mut self,
        origin: DVec3,
        delta: Vec3,
        mask: u32,
        cast: impl Fn(Queries<'_>, DVec3, Vec3, BodyPredicate<'_>) -> Result<I, Error>,
    ) -> Result<Vec<(Entity, Hit)>, Error> {
        let queries = self.solids_in(mask);
        let mut carriers = Vec::new();
        loop {
            let accepts = |body: BodyRef<'_>| !carriers.contains(&body.id());
            let found = cast(queries, origin, delta, &accepts)?;
            let skipped = carriers.len();
            let mut hits = Vec::new();
            for hit in found {
                let entity = self.entity_of(hit.body)?;
                if self.is_skipped_carrier((entity, hit.body), origin, delta, mask, &cast) {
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

    /// The first hit of each ray, as [`Self::cast`] would give it.
    pub fn cast_rays(
        &mut self,
        rays: &[(DVec3, Vec3)],
        mask: u32,
    ) -> Result<Vec<Option<(Entity, Hit)>>, Error> {
        let cast = |world: Queries<'_>, origin: DVec3, delta: Vec3, filter: BodyPredicate<'_>| {
            world.ray_cast(origin, delta, filter)
        };
        let hits = self.solids_in(mask).ray_cast_batch(rays, |_| true)?;
        let checked = hits.into_iter().zip(rays).map(|(hit, &(origin, delta))| {
            let Some(hit) = hit else { return Ok(None) };
            let entity = self.entity_of(hit.body)?;
            match self.is_skipped_carrier((entity, hit.body), origin, delta, mask, &cast) {
                true => Ok(self.cast(origin, delta, mask, cast)?.pop()),
                false => Ok(Some((entity, hit))),
            }
        });
        checked.collect()
    }

    /// What `query` finds among the solid bodies in the layers of `mask`.
    pub fn find(
        &self,
        mask: u32,
        query: impl FnOnce(Queries<'_>) -> Result<Option<Hit>, Error>,
    ) -> Result<Option<(Entity, Hit)>, Error> {
        let hit = query(self.solids_in(mask))?;
        hit.map(|hit| Ok((self.entity_of(hit.body)?, hit))).transpose()
    }

    /// The entities of what `query` finds in the layers of `mask`, oldest first.
    pub fn overlap(
        &self,
        mask: u32,
        query: impl FnOnce(Queries<'_>) -> Result<Vec<BodyId>, Error>,
    ) -> Result<Vec<Entity>, Error> {
        let found = query(self.queries.in_layers(mask))?;
        let mut entities = found.into_iter().map(|id| self.entity_of(id)).collect::<Result<Vec<_>, _>>()?;
        entities.sort_unstable();
        Ok(entities)
    }

    /// Whether a body that was hit carries a camera that the cast is from, and would not be hit where it is drawn.
    fn is_skipped_carrier<I: IntoIterator<Item = Hit>>(
        &mut self,
        (entity, id): (Entity, BodyId),
        origin: DVec3,
        delta: Vec3,
        mask: u32,
        cast: &impl Fn(Queries<'_>, DVec3, Vec3, BodyPredicate<'_>) -> Result<I, Error>,
    ) -> bool {
        let queries = self.solids_in(mask);
        let is_hit_by = |origin: DVec3, delta: DVec3| {
            let found = cast(queries, origin, delta.as_vec3(), &|body| body.id() == id);
            found.is_ok_and(|found| found.into_iter().next().is_some())
        };
        self.scene.graph.node_of(entity).is_none_or(|node| {
            let casts = self.scene.camera_casts(node, origin, delta.as_dvec3(), self.blends);
            casts.iter().any(|cast| cast.misses_carrier(|point| self.contains(id, point), is_hit_by))
        })
    }

    fn solids_in(&self, mask: u32) -> Queries<'a> {
        self.queries.in_layers(mask).without_sensors()
    }

    fn entity_of(&self, id: BodyId) -> Result<Entity, Error> {
        Ok(entity_of(self.world.body(id)?.user_data()))
    }

    fn contains(&self, id: BodyId, point: DVec3) -> bool {
        let found = Shape::sphere(MIN_SIZE / 2.0).and_then(|dot| {
            self.queries.without_sensors().overlap(&dot, point, Quat::IDENTITY, |body| body.id() == id)
        });
        found.is_ok_and(|found| !found.is_empty())
    }
}
