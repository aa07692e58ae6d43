//! The transforms that are drawn: steps record the poses of bodies, and frames interpolate between the last two.

use glam::{Affine3A, Mat3A, Quat, Vec3};

use super::body_poses::DrawnTransform;
use super::{AnimatorId, BodyPoseId, NodeId, Scene, Transform};

/// What a pose does to one mesh.
#[derive(Default)]
pub(crate) struct Deformation {
    /// The skinning matrices, if it has a skin. They lead to the space of the model's root.
    pub joints: Vec<Affine3A>,
    /// How far each morph weight is from its default.
    pub weights: Vec<f32>,
}

impl Scene {
    /// Records the new poses of the bodies that a step has moved.
    pub fn record_step(&mut self, moved: impl Iterator<Item = (BodyPoseId, Vec3, Quat)>) {
        self.body_poses.record_step(&mut self.graph, moved);
    }

    /// Has a driven node drawn at the frame's own time, for the step that has been recorded.
    pub fn draw_ahead(&mut self, node: NodeId) {
        self[node].driving_pose.into_iter().for_each(|pose| self.body_poses.draw_ahead(pose));
    }

    /// Records that a node's kinematic body, if it has one, has been teleported.
    pub fn record_kinematic_teleport(&mut self, node: NodeId, position: Vec3, rotation: Quat) {
        if let Some(pose) = self[node].kinematic_pose {
            self.body_poses.teleport_position(pose, position);
            self.body_poses.teleport_rotation(pose, rotation);
            self.graph.invalidate_stepped(node);
        }
    }

    /// Puts a driven node at a pose with no interpolation, and without that counting as an edit by the program.
    pub fn place_driven(&mut self, node: NodeId, position: Vec3, rotation: Quat) {
        if let Some(pose) = self[node].driving_pose {
            self.body_poses.teleport_position(pose, position);
            self.body_poses.teleport_rotation(pose, rotation);
            self.graph.invalidate_stepped(node);
        }
    }

    /// The nodes whose world transform or visibility has changed. The caller must ask where each model among them is
    /// drawn, or it is not listed again.
    pub fn take_moved(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        let moved = self.graph.changes.take_moved();
        self.animation.repose_moved(&self.graph, &moved);
        moved.into_iter().map(NodeId::new)
    }

    /// Where a node is drawn, if it is shown and has neither a parent nor a moving body. This is the fast path for
    /// large numbers of copies, and builds no matrix.
    #[inline(always)]
    pub fn drawn_root_transform(&mut self, id: NodeId) -> Option<Transform> {
        let node = self.graph.get(id)?;
        let local = node.local;
        if node.hidden || node.body_pose().is_some() || self.graph.parent(id).is_some() {
            return None;
        }
        self.graph.changes.mark_clean(id);
        Some(local)
    }

    /// Where a node is drawn, at the fraction `blend` from the step before the last to the last.
    pub fn drawn(&mut self, node: NodeId, blend: f32) -> DrawnTransform {
        let resolved = self.resolve(node);
        let world_of = |owner| self.world_cache.get(&self.graph, &self.body_poses, owner).world;
        self.body_poses.interpolate(resolved, blend, world_of)
    }

    /// Calls `send` with the deformation of each of an animator's meshes for which `target` returns a value.
    /// If any bone is detached it also passes where the root is drawn, since the mesh may not have moved with that.
    pub fn pose_meshes<T>(
        &mut self,
        id: AnimatorId,
        blend: f32,
        deformation: &mut Deformation,
        target: impl Fn(NodeId) -> Option<T>,
        mut send: impl FnMut(T, &Deformation, Option<Affine3A>),
    ) {
        let rig = self.animation[id].rig().clone();
        let mut root = None;
        for &bone in &rig.deformed {
            let Some(target) = self.animation[id].node(bone).and_then(&target) else { continue };
            deformation.joints.clear();
            deformation.weights.clear();
            deformation.weights.extend(rig.weight_changes(bone, self.animation.pose(id)));
            let root = rig.bones[bone].skin.and_then(|skin| {
                let root = *root.get_or_insert_with(|| self.update_bone_matrices(id, blend));
                deformation.joints.extend(rig.skins[skin].matrices(self.animation.bone_matrices()));
                root
            });
            send(target, deformation, root);
        }
    }

    /// The present deformation of a mesh that has a skin or morph targets, in an animated model.
    pub fn deformation(&mut self, node: NodeId) -> Option<Deformation> {
        let (animator, mut deformation) = (self.animation.deformed_by(node)?, Deformation::default());
        self.pose_meshes(
            animator,
            1.0,
            &mut deformation,
            |other| (other == node).then_some(()),
            |_, _, _| (),
        );
        Some(deformation)
    }

    /// The node in whose space a mesh's vertices are once they are posed: the root of its model if it has a skin.
    pub fn posed_space(&self, node: NodeId) -> NodeId {
        self.animation.skinned_by(node).map_or(node, |animator| self.animation[animator].root())
    }

    /// A number that changes with the pose of a deformed mesh. `None` for any other node, and if a bone is detached,
    /// since any move may then change the pose.
    pub fn skin_revision(&mut self, node: NodeId) -> Option<u64> {
        let id = self.animation.deformed_by(node)?;
        self.animation.detached_bones(&self.graph, id).is_empty().then(|| self.animation[id].revision)
    }

    /// Computes where the bones are drawn in the root's space. If any is detached, returns where the root is drawn.
    fn update_bone_matrices(&mut self, id: AnimatorId, blend: f32) -> Option<Affine3A> {
        let detached = self.animation.detached_bones(&self.graph, id).to_vec();
        if detached.is_empty() {
            self.animation.update_bone_matrices(id, &[]);
            return None;
        }
        let root = self.drawn_and_relisted(self.animation[id].root(), blend);
        let to_root = Mat3A::from(root.matrix3.as_dmat3().inverse().as_mat3());
        let in_root_space = |bone: usize| {
            let drawn = self.drawn_and_relisted(self.animation[id].node(bone)?, blend);
            let matrix = Affine3A {
                matrix3: to_root * drawn.matrix3,
                translation: to_root * (drawn.translation - root.translation),
            };
            // A root with a scale of zero shows nothing, wherever its bones are.
            matrix.is_finite().then_some((bone, matrix))
        };
        let detached: Vec<_> = detached.into_iter().filter_map(in_root_space).collect();
        self.animation.update_bone_matrices(id, &detached);
        Some(root)
    }

    /// Where a node is drawn. If that is between two steps, the node is listed for the next frame too.
    fn drawn_and_relisted(&mut self, node: NodeId, blend: f32) -> Affine3A {
        let drawn = self.drawn(node, blend);
        if drawn.in_motion {
            self.graph.changes.list_moved(node);
        }
        drawn.matrix
    }
}
