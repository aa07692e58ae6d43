//! The collisions of the latest update, listed for both entities of each.

use glam::Vec3;

use crate::handle::Entity;

/// Normals closer than this cosine belong to one surface.
const SAME_SURFACE: f32 = 0.9999;

/// Where a sweep or a pick hit `entity`.
#[derive(Clone, Copy)]
pub(crate) struct EntityHit {
    pub entity: Entity,
    pub point: Vec3,
    /// Out of `entity`.
    pub normal: Vec3,
    /// How far the mover had travelled, in metres.
    pub distance: f32,
    pub part: u32,
}

#[derive(Default)]
pub(super) struct HitLog {
    /// Each with the entity that it is reported to.
    all: Vec<(Entity, EntityHit)>,
    is_sorted: bool,
}

impl HitLog {
    pub fn clear(&mut self) {
        self.all.clear();
    }

    pub fn push(&mut self, mover: Entity, hit: EntityHit) {
        let seen_by_target = EntityHit { entity: mover, normal: -hit.normal, part: 0, ..hit };
        self.all.extend([(mover, hit), (hit.entity, seen_by_target)]);
        self.is_sorted = false;
    }

    /// In the order in which they happened. Two movers that hit each other have one hit each.
    pub fn of(&mut self, entity: Entity) -> Vec<EntityHit> {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.all.sort_by_key(|&(owner, _)| owner);
        }
        let from = self.all.partition_point(|&(owner, _)| owner < entity);
        let own = self.all[from..].iter().take_while(|&&(owner, _)| owner == entity);
        let mut by_other: Vec<(usize, EntityHit)> = own.map(|&(_, hit)| hit).enumerate().collect();
        by_other.sort_by_key(|(_, hit)| hit.entity);

        let mut distinct = Vec::new();
        for same_other in by_other.chunk_by(|a, b| a.1.entity == b.1.entity) {
            let is_new = |&(index, (_, hit)): &(usize, &(usize, EntityHit))| {
                same_other[..index].iter().all(|(_, earlier)| earlier.normal.dot(hit.normal) < SAME_SURFACE)
            };
            distinct.extend(same_other.iter().enumerate().filter(is_new).map(|(_, &hit)| hit));
        }
        distinct.sort_unstable_by_key(|&(order, _)| order);
        distinct.into_iter().map(|(_, hit)| hit).collect()
    }
}
