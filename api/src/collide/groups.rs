//! The entities that can be hit or picked, in groups that each have a BVH.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use rustc_hash::FxHashMap;

use super::bvh::TargetBvh;
use super::sweep::{SweepHit, SweptSphere};
use super::target::CollisionTarget;
use crate::collections::{DirtyList, SparseSet};
use crate::scene::{CollisionMethod, NodeId, Scene};

/// The entities of one type, or all that can be picked, with the methods that they are hit by.
#[derive(Default)]
struct TargetGroup {
    bvh: TargetBvh,
    /// `None` is each entity's own mode.
    methods: Vec<Option<CollisionMethod>>,
}

#[derive(Clone, Copy)]
struct Membership {
    group: i32,
    leaf: u32,
}

/// Each entity is in at most one group. With a BVH for each, many bullets that only hit walls never search each other.
#[derive(Default)]
pub(super) struct TargetGroups {
    groups: FxHashMap<i32, TargetGroup>,
    /// By node.
    members: SparseSet<Membership>,
    /// The members that are hit as a posed skin, each with the revision of that pose.
    skins: SparseSet<Option<u64>>,
}

impl TargetGroups {
    /// Registers a method that a group is hit by. Returns whether it is new, and the group's nodes must be updated.
    pub fn register(&mut self, group: i32, method: Option<CollisionMethod>) -> bool {
        let methods = &mut self.groups.entry(group).or_default().methods;
        let is_new = !methods.contains(&method);
        if is_new {
            methods.push(method);
        }
        is_new
    }

    /// Puts a node in a group, or for `None` in none. One that `awaits_sweep` is put at its sweep origin, with
    /// bounds around its whole move, so that its sweep seldom changes the BVH.
    pub fn update(&mut self, scene: &mut Scene, node: NodeId, group: Option<i32>, awaits_sweep: bool) {
        let wanted = group.and_then(|group| {
            let methods = &self.groups.get(&group)?.methods;
            let mut target = CollisionTarget::of(scene, node, methods)?;
            let mut bounds = bounds_of(&target, scene, methods)?;
            if awaits_sweep {
                target.matrix.translation = scene.colliders.sweep_origin(node);
                bounds.merge(&bounds_of(&target, scene, methods)?);
            }
            Some((group, target, bounds))
        });
        if wanted.as_ref().is_some_and(|(_, target, _)| target.is_skinned()) {
            self.skins.insert(node.index(), scene.skin_revision(node));
        } else if self.skins.contains(node.index()) {
            self.skins.remove(node.index());
        }
        let mut old = self.members.get(node.index()).copied();
        if let Some(Membership { group, leaf }) =
            old.take_if(|old| wanted.as_ref().is_none_or(|new| new.0 != old.group))
        {
            self.groups.entry(group).or_default().bvh.remove(leaf);
            self.members.remove(node.index());
        }
        if let Some((group, target, bounds)) = wanted {
            let leaf =
                self.groups.entry(group).or_default().bvh.update(old.map(|old| old.leaf), target, bounds);
            self.members.insert(node.index(), Membership { group, leaf });
        }
    }

    /// Lists the skinned members whose pose may have changed since their update.
    pub fn list_reposed(&self, scene: &mut Scene, list: &mut DirtyList) {
        for index in self.skins.indices() {
            let revision = scene.skin_revision(NodeId::new(index));
            if revision.is_none() || self.skins.get(index) != Some(&revision) {
                list.insert(index);
            }
        }
    }

    /// Must come between updating a group's nodes and querying it.
    pub fn refresh(&mut self, group: i32) {
        if let Some(group) = self.groups.get_mut(&group) {
            group.bvh.refresh();
        }
    }

    /// The earliest hit of a sweep with the nodes of a group that `accepts` passes.
    pub fn first_hit(
        &self,
        scene: &Scene,
        sweep: &SweptSphere,
        (group, method): (i32, Option<CollisionMethod>),
        accepts: impl Fn(NodeId) -> bool,
    ) -> Option<(SweepHit, NodeId)> {
        let test =
            |target: &CollisionTarget| accepts(target.node).then(|| target.cast(scene, sweep, method))?;
        self.groups.get(&group)?.bvh.first_hit(sweep, test)
    }
}

fn bounds_of(target: &CollisionTarget, scene: &Scene, methods: &[Option<CollisionMethod>]) -> Option<Aabb> {
    methods.iter().filter_map(|&method| target.bounds(scene, method)).reduce(|a, b| a.merged(&b))
}
