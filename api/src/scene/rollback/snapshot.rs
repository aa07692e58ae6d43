//! The scene's part of one snapshot: the entities that have a body or a character, and their ancestors; and the heights of terrains.

use rustc_hash::FxHashSet;

use super::UndoLog;
use crate::handle::{Actor, Entity};
use crate::scene::animation::AnimationSnapshot;
use crate::scene::models::SavedTerrains;
use crate::scene::node::Teleport;
use crate::scene::{Animation, BodyPoseId, BodyPoses, Colliders, NodeId, SceneGraph, SceneNode, Transform};

/// The properties of a node that a step can depend on.
struct SavedNode {
    local: Transform,
    id: NodeId,
    parent: Option<NodeId>,
    actor: Option<Actor>,
    driving_pose: Option<BodyPoseId>,
    kinematic_pose: Option<BodyPoseId>,
    teleport: Teleport,
    /// Whether it had a move that was not yet flushed to its kinematic body.
    has_pending_edit: bool,
}

impl SavedNode {
    #[inline]
    fn new(graph: &SceneGraph, id: NodeId) -> Self {
        let SceneNode { local, actor, driving_pose, kinematic_pose, teleport, .. } = graph[id];
        let parent = graph.parent(id);
        let has_pending_edit = graph.changes.is_moved_kinematic(id);
        Self { local, id, parent, actor, driving_pose, kinematic_pose, teleport, has_pending_edit }
    }
}

#[derive(Default)]
pub(in crate::scene) struct SceneSnapshot {
    nodes: Vec<SavedNode>,
    poses: BodyPoses,
    animation: AnimationSnapshot,
    terrains: SavedTerrains,
    /// The entities with greater handles were made after the save.
    latest: Entity,
    undo_log: UndoLog,
}

/// The nodes that [`SceneSnapshot::restore_nodes`] has changed.
#[derive(Default)]
pub(in crate::scene) struct RestoredNodes {
    /// Those that may have moved. It is empty if the scene has no colliders.
    pub moved: Vec<NodeId>,
    /// Those that have their body, their character or their parent back.
    pub reattached: Vec<NodeId>,
}

impl SceneSnapshot {
    /// Saves `actors`, the roots of the physical animators, and the ancestors of both. Calls `on_saved` for each node.
    pub(super) fn new(
        graph: &SceneGraph,
        poses: &BodyPoses,
        animation: &Animation,
        terrains: SavedTerrains,
        actors: impl Iterator<Item = NodeId>,
        mut on_saved: impl FnMut(NodeId),
    ) -> Self {
        let mut nodes = Vec::with_capacity(actors.size_hint().0);
        let mut ancestors = FxHashSet::default();
        for actor in actors.chain(animation.physical_roots(graph)) {
            let mut next = Some(actor);
            while let Some(node) = next {
                nodes.push(SavedNode::new(graph, node));
                on_saved(node);
                next = graph
                    .parent(node)
                    .filter(|&parent| graph[parent].actor.is_none() && ancestors.insert(parent));
            }
        }
        Self {
            nodes,
            poses: poses.clone(),
            animation: animation.save(graph),
            terrains,
            latest: Entity::latest(),
            undo_log: UndoLog::default(),
        }
    }

    /// Leaves an empty snapshot of the same age.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self { latest: self.latest, ..Self::default() })
    }

    /// Whether an entity was made after the save.
    pub fn predates(&self, entity: Entity) -> bool {
        entity > self.latest
    }

    pub fn animation(&self) -> &AnimationSnapshot {
        &self.animation
    }

    pub fn terrains(&self) -> &SavedTerrains {
        &self.terrains
    }

    pub fn undo_log(&self) -> &UndoLog {
        &self.undo_log
    }

    pub(super) fn undo_log_mut(&mut self) -> &mut UndoLog {
        &mut self.undo_log
    }

    /// Drops the log's entries for the nodes that were saved, since the saved state is older.
    pub(super) fn prune_undo_log(&mut self) {
        self.undo_log.remove_all(self.nodes.iter().map(|saved| saved.id));
    }

    /// Every node that is saved or logged.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().map(|saved| saved.id).chain(self.undo_log.iter().map(|(node, _)| node))
    }

    /// The nodes that had moves which were not yet flushed to their kinematic bodies.
    pub fn moved_kinematics(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().filter(|saved| saved.has_pending_edit).map(|saved| saved.id)
    }

    /// Writes back the saved nodes and body poses. None of the nodes may be a tombstone.
    pub fn restore_nodes(
        &self,
        graph: &mut SceneGraph,
        poses: &mut BodyPoses,
        colliders: &Colliders,
    ) -> RestoredNodes {
        let mut restored = RestoredNodes::default();
        let mut reparented = Vec::new();
        poses.clone_from(&self.poses);
        for saved in &self.nodes {
            let id = saved.id;
            let has_body_pose = saved.driving_pose.or(saved.kinematic_pose).is_some();
            let parent_differs = graph.parent(id) != saved.parent;
            let node = &mut graph[id];
            let was_edited = node.local != saved.local || node.body_pose().is_some() != has_body_pose;
            let gains_actor = node.actor.is_none() && saved.actor.is_some();
            node.local = saved.local;
            node.actor = saved.actor;
            node.driving_pose = saved.driving_pose;
            node.kinematic_pose = saved.kinematic_pose;
            node.teleport = saved.teleport;

            if parent_differs {
                // All are unlinked before any is linked, so that there is never a cycle.
                graph.hierarchy.set_parent(id, None);
                reparented.push((graph[id].handle, id, saved.parent));
            }
            if parent_differs || gains_actor {
                restored.reattached.push(id);
            }
            if parent_differs || gains_actor || was_edited {
                graph.invalidate(id);
                // `invalidate` does not list a node which has been dirty since before it had a body.
                graph.changes.list_edited_actor(id);
            } else if has_body_pose {
                graph.invalidate_stepped(id);
            } else {
                continue;
            }
            if !colliders.is_empty() {
                restored.moved.push(id);
            }
        }
        reparented.sort_unstable();
        for (_, node, parent) in reparented {
            graph.hierarchy.set_parent(node, parent);
        }
        restored
    }
}
