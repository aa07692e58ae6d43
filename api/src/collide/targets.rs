//! The entities that can be hit or picked, sorted into a layer for each purpose.

use glam::DAffine3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use rustc_hash::FxHashMap;

use super::layer::Layer;
use super::sweep::{Sweep, Touch};
use super::target::{Target, matrix_of};
use crate::arena::Sparse;
use crate::scene::{Method, NodeId, Scene};

/// The entities of one type, or all that can be picked, with the methods that they are hit by.
#[derive(Default)]
struct Group {
    layer: Layer,
    /// `None` is each entity's own mode.
    methods: Vec<Option<Method>>,
}

struct Member {
    group: i32,
    leaf: u32,
    matrix: DAffine3,
}

/// Each entity is in at most one group. A tree for each keeps a swarm of bullets from searching itself.
#[derive(Default)]
pub(super) struct Targets {
    groups: FxHashMap<i32, Group>,
    /// By node.
    members: Sparse<Member>,
}

impl Targets {
    /// Makes ready for a group to be hit by a method, and says whether its entities must be placed again.
    pub fn expect(&mut self, group: i32, method: Option<Method>) -> bool {
        let methods = &mut self.groups.entry(group).or_default().methods;
        let is_new = !methods.contains(&method);
        methods.extend(is_new.then_some(method));
        is_new
    }

    /// Puts a node in a group, or for `None` in none. One that has yet to be swept `waits` at its origin,
    /// with bounds that hold all of its way, so that its turn seldom changes the tree.
    pub fn place(&mut self, scene: &mut Scene, node: NodeId, group: Option<i32>, waits: bool) {
        let old = self.members.get(node.index()).map(|member| (member.group, member.leaf));
        if let Some((old, leaf)) = old.filter(|&(old, _)| Some(old) != group) {
            self.groups.entry(old).or_default().layer.place(Some(leaf), node, None);
            self.members.remove(node.index());
        }
        let Some((group, Group { layer, methods })) =
            group.and_then(|key| Some((key, self.groups.get_mut(&key)?)))
        else {
            return;
        };
        let mut matrix = matrix_of(scene, node);
        let bounds_at = |matrix| {
            let target = Target::new(scene, node, matrix)?;
            methods.iter().filter_map(|&method| target.bounds(method)).reduce(|a, b| a.merged(&b))
        };
        let mut bounds: Option<Aabb> = bounds_at(matrix);
        if waits {
            matrix.translation = scene.sweep_origin(node).as_dvec3();
            bounds = bounds.zip(bounds_at(matrix)).map(|(end, start)| end.merged(&start));
        }
        let leaf = old.filter(|&(old, _)| old == group).map(|(_, leaf)| leaf);
        match layer.place(leaf, node, bounds) {
            Some(leaf) => self.members.insert(node.index(), Member { group, leaf, matrix }),
            None => self.members.remove(node.index()),
        }
    }

    /// Must come between placing a group's nodes and searching it.
    pub fn refresh(&mut self, group: i32) {
        if let Some(group) = self.groups.get_mut(&group) {
            group.layer.refresh();
        }
    }

    /// The earliest touch of a sweep with the nodes of a group that `accepts` passes.
    pub fn first(
        &self,
        scene: &Scene,
        sweep: &Sweep,
        (group, method): (i32, Option<Method>),
        accepts: impl Fn(NodeId) -> bool,
    ) -> Option<(Touch, NodeId)> {
        self.groups.get(&group)?.layer.first(sweep, |node| {
            let member = accepts(node).then(|| self.members.get(node.index()))??;
            Target::new(scene, node, member.matrix)?.touch(sweep, method)
        })
    }
}
