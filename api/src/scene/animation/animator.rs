//! One animated model: its rig, the nodes of its bones, and the state that its pose is sampled from.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Vec3, Vec4};

use super::events::{self, EventMarker};
use super::layers::{Layer, LayerBuffers};
use super::motions::{ClipBlend, Motions};
use super::player::{ClipPlayer, Sampling};
use super::root_motion::RootMotion;
use crate::assets::{BoneTransform, Property, Rig};
use crate::scene::{NodeId, SceneGraph, Transform};

/// Older events are dropped.
const MAX_UNREAD_EVENTS: usize = 256;

/// By bone and property.
pub(super) type Overrides = BTreeMap<(usize, Property), Vec4>;

/// Everything that a pose depends on. A snapshot holds a clone of it.
#[derive(Clone)]
pub(crate) struct AnimatorState {
    pub player: ClipPlayer,
    /// By number. Each is applied over those before it.
    pub layers: BTreeMap<u8, Layer>,
    pub blends: Vec<ClipBlend>,
    pub root_motion: Option<RootMotion>,
    /// In the order of their times.
    pub markers: Rc<Vec<EventMarker>>,
    /// Those that have been passed and not read, oldest first.
    pub events: Vec<Rc<str>>,
    /// The rest pose, with the program's edits to the properties that no clip animates.
    pub base: Rc<[BoneTransform]>,
    /// The program's edits to the properties that clips do animate.
    pub(super) overrides: Overrides,
    /// Whether any bone, or any descendant of one, has had a body, or it has had root motion. From then on, physics depends on the clips.
    pub is_physical: bool,
}

impl AnimatorState {
    pub fn at_rest(rig: &Rig) -> Self {
        Self {
            player: ClipPlayer::default(),
            layers: BTreeMap::new(),
            blends: Vec::new(),
            root_motion: None,
            markers: Rc::default(),
            events: Vec::new(),
            base: rig.rest.clone(),
            overrides: Overrides::new(),
            is_physical: false,
        }
    }

    pub fn motions<'a>(&'a self, rig: &'a Rig) -> Motions<'a> {
        Motions { clips: &rig.clips, blends: &self.blends }
    }

    /// Whether its own clip or any layer is playing.
    pub fn is_running(&self) -> bool {
        self.player.is_running() || self.layers.values().any(Layer::is_active)
    }

    /// Returns whether the pose has changed.
    pub(super) fn advance(&mut self, rig: &Rig, seconds: f32) -> bool {
        if !self.markers.is_empty() {
            let motions = Motions { clips: &rig.clips, blends: &self.blends };
            let shown = self
                .layers
                .values()
                .filter(|layer| layer.is_playing() && layer.weight > 0.0)
                .map(|layer| &layer.player);
            for player in std::iter::once(&self.player).chain(shown) {
                events::collect(&self.markers, player, motions, seconds, &mut self.events);
            }
            self.events.drain(..self.events.len().saturating_sub(MAX_UNREAD_EVENTS));
        }
        let mut has_changed = self.player.advance(seconds);
        for layer in self.layers.values_mut() {
            has_changed |= layer.advance(seconds);
        }
        has_changed
    }

    pub(super) fn sample(&self, rig: &Rig, pose: &mut Vec<BoneTransform>, scratch: &mut SampleBuffers) {
        let sampling = Sampling {
            motions: self.motions(rig),
            base: &self.base,
            root_motion: self.root_motion.as_ref(),
            is_reference: false,
        };
        self.player.sample(&sampling, pose, &mut scratch.tracks);
        for layer in self.layers.values() {
            layer.apply(&sampling, pose, &mut scratch.layers, &mut scratch.tracks);
        }
        for (&(bone, property), &value) in &self.overrides {
            pose[bone].set(property, value);
        }
    }
}

/// The poses that sampling passes through.
#[derive(Default)]
pub(super) struct SampleBuffers {
    tracks: [Vec<BoneTransform>; 2],
    layers: LayerBuffers,
}

pub(crate) struct Animator {
    pub(super) rig: Rc<Rig>,
    pub(super) root: NodeId,
    /// By bone. `None` for one that has been freed.
    pub(super) nodes: Vec<Option<NodeId>>,
    pub(super) state: AnimatorState,
    /// Whether it has ever been [physical](AnimatorState::is_physical). No restore undoes this.
    pub(super) was_physical: bool,
    /// The frame in which the overrides were made, unless a manual step has consumed them.
    pub(super) overridden_in: Option<u64>,
    /// Whether the nodes of the animated bones hold the present pose.
    pub(super) is_written: bool,
    /// The cache of [`detached_bones`](Self::detached_bones).
    pub(super) detached: Option<Vec<usize>>,
    /// It changes with the pose, and no two poses of any animators share one.
    pub revision: u64,
}

impl Animator {
    pub(super) fn new(rig: Rc<Rig>, root: NodeId, nodes: Vec<Option<NodeId>>, state: AnimatorState) -> Self {
        Self {
            rig,
            root,
            nodes,
            was_physical: state.is_physical,
            state,
            overridden_in: None,
            is_written: false,
            detached: None,
            revision: 0,
        }
    }

    pub fn rig(&self) -> &Rc<Rig> {
        &self.rig
    }

    pub fn root(&self) -> NodeId {
        self.root
    }

    pub fn state(&self) -> &AnimatorState {
        &self.state
    }

    pub fn motions(&self) -> Motions<'_> {
        self.state.motions(&self.rig)
    }

    pub fn player(&self) -> &ClipPlayer {
        &self.state.player
    }

    /// The node of a bone, unless it has been freed.
    pub fn node(&self, bone: usize) -> Option<NodeId> {
        self.nodes[bone]
    }

    /// The node of a bone, if it exists and still has its parent from the rig.
    pub fn node_in_rig(&self, graph: &SceneGraph, bone: usize) -> Option<NodeId> {
        let parent = self.rig.bones[bone].parent.map_or(Some(self.root), |parent| self.nodes[parent]);
        self.nodes[bone].filter(|&node| parent.is_some() && graph.parent(node) == parent)
    }

    /// The velocity that its root motion is about to give it over `seconds`, in the space of its root.
    pub fn root_velocity(&self, seconds: f32) -> Vec3 {
        let AnimatorState { player, base, root_motion, .. } = &self.state;
        root_motion
            .as_ref()
            .map_or(Vec3::ZERO, |it| it.travel(player, self.motions(), base, seconds).offset / seconds)
    }

    /// The pose that it would have `seconds` from now.
    pub fn pose_after(&self, seconds: f32) -> Vec<BoneTransform> {
        let mut later = self.state.clone();
        later.advance(&self.rig, seconds);
        let mut pose = Vec::new();
        later.sample(&self.rig, &mut pose, &mut SampleBuffers::default());
        pose
    }

    /// The bones that a body drives or that have another parent, in order.
    pub(super) fn detached_bones(&mut self, graph: &SceneGraph) -> &[usize] {
        if self.detached.is_none() {
            let is_detached = |&bone: &usize| {
                self.nodes[bone].is_some_and(|node| {
                    !graph.is_tombstone(node)
                        && (graph[node].is_driven() || self.node_in_rig(graph, bone).is_none())
                })
            };
            self.detached = Some((0..self.nodes.len()).filter(is_detached).collect());
        }
        self.detached.as_deref().unwrap_or_default()
    }

    /// Writes a sampled pose to the nodes of the animated bones.
    pub(super) fn write_pose(&mut self, graph: &mut SceneGraph, pose: &[BoneTransform]) {
        self.is_written = true;
        for (bone, &local) in pose.iter().enumerate().take(self.nodes.len()) {
            if self.rig.bones[bone].is_animated()
                && let Some(node) = self.node_in_rig(graph, bone)
            {
                graph[node].local = local.into();
            }
        }
    }

    /// Writes the base pose to the nodes of the bones that no clip animates, which otherwise only edits write to.
    pub(super) fn write_base(&self, graph: &mut SceneGraph) {
        for (bone, local) in
            self.state.base.iter().map(|&local| Transform::from(local)).enumerate().take(self.nodes.len())
        {
            if !self.rig.bones[bone].is_animated()
                && let Some(node) = self.node_in_rig(graph, bone)
                && std::mem::replace(&mut graph[node].local, local) != local
            {
                graph.invalidate(node);
            }
        }
    }

    /// Marks the animated bones as dirty.
    pub(super) fn invalidate_bones(&mut self, graph: &mut SceneGraph) {
        self.is_written = false;
        let is_intact = self.detached_bones(graph).is_empty();
        let invalidate = |bone: usize| {
            if let Some(node) = self.nodes[bone] {
                graph.invalidate(node);
            }
        };
        if is_intact {
            self.rig.topmost_animated.iter().copied().for_each(invalidate);
        } else {
            (0..self.rig.bones.len()).filter(|&bone| self.rig.bones[bone].is_animated()).for_each(invalidate);
        }
    }
}
