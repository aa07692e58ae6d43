//! Skeletal animation: an animator for each model whose bones are entities.
//!
//! A pose is a function of an [`AnimatorState`], and is sampled lazily. Playing only marks the topmost bones as dirty.
//! The first read of a bone then writes the pose to the model's nodes, while drawing a skin reads no node at all unless
//! a bone is detached. So a crowd that is only drawn never touches its bones' entities, and a hidden one costs only
//! the update of its clip times.

mod animator;
mod edits;
mod events;
mod layers;
mod motions;
mod playback;
mod player;
mod root_motion;
mod settings;
mod snapshot;

use std::cell::LazyCell;
use std::ops::Index;
use std::rc::Rc;

use glam::Affine3A;
use rustc_hash::FxHashMap;
use slab::Slab;

use self::animator::{Animator, AnimatorState, SampleBuffers};
pub(crate) use self::events::EventMarker;
pub(crate) use self::layers::Layer;
pub(crate) use self::motions::{ClipBlend, Motions};
pub(crate) use self::player::{PlayRequest, Repeat};
pub(crate) use self::root_motion::{GroundMove, RootMotion};
pub(super) use self::snapshot::AnimationSnapshot;
use super::{Models, NodeId, SceneGraph, WorldTransform};
use crate::assets::{BoneTransform, Rig};
use crate::collections::{DirtyList, SparseSet};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct AnimatorId(u32);

impl AnimatorId {
    fn slot(self) -> usize {
        self.0 as usize
    }
}

/// Which node of which animated model an entity is.
#[derive(Clone, Copy)]
struct RigNode {
    animator: AnimatorId,
    /// `None` for the root.
    bone: Option<usize>,
}

/// Buffers that all animators share. No snapshot holds them.
#[derive(Default)]
struct PoseBuffers {
    /// The animator whose pose is in `pose`.
    sampled: Option<AnimatorId>,
    pose: Vec<BoneTransform>,
    scratch: SampleBuffers,
    /// By bone, in the space of the model's root.
    bone_matrices: Vec<Affine3A>,
}

#[derive(Default)]
pub(crate) struct Animation {
    animators: Slab<Animator>,
    /// By node.
    rig_nodes: SparseSet<RigNode>,
    /// The animators whose skins must be sent to the renderer again.
    reposed: DirtyList,
    /// Counts the changes to any pose.
    revision: u64,
    /// Counts flips, and any further advances between two flips.
    frame: u64,
    /// Whether the clips have been advanced since the last flip.
    has_advanced: bool,
    /// The root motion that has yet to be applied: each model's root, its move, and the seconds that it took.
    root_moves: Vec<(NodeId, GroundMove, f32)>,
    buffers: PoseBuffers,
}

impl Index<AnimatorId> for Animation {
    type Output = Animator;

    fn index(&self, id: AnimatorId) -> &Animator {
        &self.animators[id.slot()]
    }
}

/// Adding, finding and removing animators.
impl Animation {
    /// `nodes` are by bone.
    pub(super) fn add(&mut self, graph: &mut SceneGraph, rig: Rc<Rig>, root: NodeId, nodes: Vec<NodeId>) {
        let state = AnimatorState::at_rest(&rig);
        self.insert(graph, Animator::new(rig, root, nodes.into_iter().map(Some).collect(), state));
    }

    /// Clones each animator whose root is among `pairs` of a source and its copy.
    pub(super) fn clone_animators(&mut self, graph: &mut SceneGraph, pairs: &[(NodeId, NodeId)]) {
        let copies = LazyCell::new(|| pairs.iter().copied().collect::<FxHashMap<_, _>>());
        for &(source, root) in pairs {
            let Some(id) = self.animator_of(source) else { continue };
            let Animator { rig, nodes, state, .. } = &self[id];
            let nodes = nodes.iter().map(|node| copies.get(&(*node)?).copied()).collect();
            let state = AnimatorState {
                is_physical: state.root_motion.is_some(),
                events: Vec::new(),
                ..state.clone()
            };
            self.insert(graph, Animator::new(rig.clone(), root, nodes, state));
        }
    }

    fn insert(&mut self, graph: &mut SceneGraph, animator: Animator) {
        let id = AnimatorId(self.animators.vacant_key() as u32);
        self.rig_nodes.insert(animator.root.index(), RigNode { animator: id, bone: None });
        for (bone, node) in animator.nodes.iter().enumerate() {
            if let Some(node) = node {
                self.rig_nodes.insert(node.index(), RigNode { animator: id, bone: Some(bone) });
            }
        }
        animator.write_base(graph);
        self.animators.insert(animator);
        self.pose_changed(id);
    }

    /// For a node that is being destroyed. An animator is removed with its root, and any bones that have been moved out
    /// from under that become plain entities.
    #[inline]
    pub(super) fn remove_node(&mut self, graph: &mut SceneGraph, models: &mut Models, node: NodeId) {
        let Some(&RigNode { animator: id, bone }) = self.rig_nodes.get(node.index()) else { return };
        self.rig_nodes.remove(node.index());
        if let Some(bone) = bone {
            let animator = &mut self.animators[id.slot()];
            animator.nodes[bone] = None;
            animator.detached = None;
            return self.pose_changed(id);
        }
        for survivor in self[id].nodes.clone().into_iter().flatten() {
            self.flush_pose(graph, survivor);
            if self.deformed_by(survivor).is_some() {
                models.list_restyled(survivor);
            }
            self.rig_nodes.remove(survivor.index());
        }
        self.pose_changed(id);
        self.animators.remove(id.slot());
    }

    /// The animator whose root a node is.
    pub fn animator_of(&self, node: NodeId) -> Option<AnimatorId> {
        self.rig_nodes.get(node.index()).filter(|found| found.bone.is_none()).map(|found| found.animator)
    }

    /// The animator and the bone index of a node that is a bone.
    #[inline]
    pub fn bone_of(&self, node: NodeId) -> Option<(AnimatorId, usize)> {
        self.rig_nodes.get(node.index()).and_then(|found| Some((found.animator, found.bone?)))
    }

    /// The root of the model that a node is a bone of.
    pub(super) fn root_of_bone(&self, node: NodeId) -> Option<NodeId> {
        self.bone_of(node).map(|(id, _)| self[id].root)
    }

    #[inline]
    pub(super) fn is_skin_joint(&self, node: NodeId) -> bool {
        self.bone_of(node).is_some_and(|(id, bone)| self[id].rig.bones[bone].is_joint)
    }

    /// The animator of a mesh that has a skin or morph targets.
    #[inline]
    pub fn deformed_by(&self, node: NodeId) -> Option<AnimatorId> {
        let (id, bone) = self.bone_of(node)?;
        self[id].rig.bones[bone].is_deformed().then_some(id)
    }

    /// The animator of a skinned mesh, which is drawn in the space of that animator's root.
    #[inline]
    pub fn skinned_by(&self, node: NodeId) -> Option<AnimatorId> {
        let (id, bone) = self.bone_of(node)?;
        self[id].rig.bones[bone].skin.map(|_| id)
    }
}

/// Sampling poses.
impl Animation {
    /// An animator's local pose, ignoring any bodies on its bones.
    pub fn pose(&mut self, id: AnimatorId) -> &[BoneTransform] {
        let PoseBuffers { sampled, pose, scratch, .. } = &mut self.buffers;
        if sampled.replace(id) != Some(id) {
            let Animator { rig, state, .. } = &self.animators[id.slot()];
            state.sample(rig, pose, scratch);
        }
        pose
    }

    /// A bone's transform in the [pose](Self::pose), for a model whose root is at `root`.
    pub(super) fn bone_transform(
        &mut self,
        id: AnimatorId,
        bone: usize,
        root: WorldTransform,
    ) -> WorldTransform {
        let bones = &self[id].rig.bones;
        let path: Vec<usize> = std::iter::successors(Some(bone), |&bone| bones[bone].parent).collect();
        let pose = self.pose(id);
        path.into_iter().rfold(root, |parent, bone| parent.child(pose[bone].into()))
    }

    /// Brings a node's local transform up to date, if a clip may have moved it.
    #[inline]
    pub(super) fn flush_pose(&mut self, graph: &mut SceneGraph, node: NodeId) {
        if let Some((id, bone)) = self.bone_of(node)
            && !self[id].is_written
            && self[id].rig.bones[bone].is_animated()
        {
            self.write_pose(graph, id);
        }
    }

    fn write_pose(&mut self, graph: &mut SceneGraph, id: AnimatorId) {
        self.pose(id);
        self.animators[id.slot()].write_pose(graph, &self.buffers.pose);
    }

    /// Drops the cached sample, and lists the animator for the renderer.
    fn pose_changed(&mut self, id: AnimatorId) {
        self.buffers.sampled.take_if(|sampled| *sampled == id);
        self.revision += 1;
        self.animators[id.slot()].revision = self.revision;
        self.list_reposed(id);
    }

    /// Like [`pose_changed`](Self::pose_changed), and also marks the animated bones as dirty.
    fn invalidate_pose(&mut self, graph: &mut SceneGraph, id: AnimatorId) {
        self.pose_changed(id);
        self.animators[id.slot()].invalidate_bones(graph);
    }
}

/// Skins.
impl Animation {
    /// An animator must be listed when the renderer has a new instance of one of its skins.
    pub fn list_reposed(&mut self, id: AnimatorId) {
        self.reposed.insert(id.0);
    }

    /// A skin with detached bones deforms when any of its model's nodes moves. `moved` are node indices.
    pub(super) fn repose_moved(&mut self, graph: &SceneGraph, moved: &[u32]) {
        if self.rig_nodes.is_empty() {
            return;
        }
        for &node in moved {
            if let Some(&RigNode { animator, .. }) = self.rig_nodes.get(node)
                && !self.detached_bones(graph, animator).is_empty()
            {
                self.list_reposed(animator);
            }
        }
    }

    /// The animators whose skins must be sent to the renderer again.
    pub fn take_reposed(&mut self) -> impl Iterator<Item = AnimatorId> + use<> {
        let mut listed = self.reposed.take();
        listed.retain(|&index| self.animators.contains(index as usize));
        listed.into_iter().map(AnimatorId)
    }

    /// The bones that a body drives or that have another parent, in order.
    pub(super) fn detached_bones(&mut self, graph: &SceneGraph, id: AnimatorId) -> &[usize] {
        self.animators[id.slot()].detached_bones(graph)
    }

    /// Fills [`bone_matrices`](Self::bone_matrices) from the pose, except for the `detached` bones, which are in order.
    pub(super) fn update_bone_matrices(&mut self, id: AnimatorId, detached: &[(usize, Affine3A)]) {
        self.pose(id);
        self.animators[id.slot()].rig.model_transforms(
            &self.buffers.pose,
            &mut self.buffers.bone_matrices,
            detached,
        );
    }

    pub(super) fn bone_matrices(&self) -> &[Affine3A] {
        &self.buffers.bone_matrices
    }
}
