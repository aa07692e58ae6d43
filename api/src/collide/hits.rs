//! The collisions of the latest update, as each party sees them.

use glam::Vec3;

use crate::handle::Entity;

/// Normals closer than this cosine belong to one surface.
const SAME_SURFACE: f32 = 0.9999;

/// Where a sweep or a pick met `entity`.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub entity: Entity,
    pub point: Vec3,
    /// Out of `entity`.
    pub normal: Vec3,
    /// How far the mover had gone, in metres.
    pub distance: f32,
}

#[derive(Default)]
pub(super) struct Hits {
    /// Each with the entity whose list it is in.
    all: Vec<(Entity, Meeting)>,
    is_sorted: bool,
}

impl Hits {
    pub fn clear(&mut self) {
        self.all.clear();
    }

    pub fn push(&mut self, mover: Entity, meeting: Meeting) {
        let seen_by_target = Meeting { entity: mover, normal: -meeting.normal, ..meeting };
        self.all.extend([(mover, meeting), (meeting.entity, seen_by_target)]);
        self.is_sorted = false;
    }

    /// In the order in which they happened. Two movers that hit each other have one hit each.
    pub fn of(&mut self, entity: Entity) -> Vec<Meeting> {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.all.sort_by_key(|&(owner, _)| owner);
        }
        let from = self.all.partition_point(|&(owner, _)| owner < entity);
        let own = self.all[from..].iter().take_while(|&&(owner, _)| owner == entity);
        let mut by_party: Vec<(usize, Meeting)> = own.map(|&(_, meeting)| meeting).enumerate().collect();
        by_party.sort_by_key(|(_, meeting)| meeting.entity);

        let mut distinct = Vec::new();
        for with_one in by_party.chunk_by(|a, b| a.1.entity == b.1.entity) {
            let is_new = |&(place, (_, meeting)): &(usize, &(usize, Meeting))| {
                with_one[..place].iter().all(|(_, earlier)| earlier.normal.dot(meeting.normal) < SAME_SURFACE)
            };
            distinct.extend(with_one.iter().enumerate().filter(is_new).map(|(_, &hit)| hit));
        }
        distinct.sort_unstable_by_key(|&(order, _)| order);
        distinct.into_iter().map(|(_, meeting)| meeting).collect()
    }
}
