//! Reading and setting poses, which is the same to a program whether or not a body drives the entity.

use glam::{Quat, Vec3};

use super::{NodeId, Placement, Scene, Transform};
use crate::assets::Property;
use crate::check;
use crate::error::{Fault, Outcome};

impl Scene {
    fn parent_space(&mut self, node: NodeId) -> Placement {
        self.space(self.parent(node))
    }

    /// A node's transform in its parent's space.
    pub fn local(&mut self, node: NodeId) -> Transform {
        self.settle(node);
        let local = self[node].local;
        let Some(motion) = self[node].motion else { return local };
        let (position, rotation) = self.motions.pose(motion);
        if self.parent(node).is_none() {
            return Transform { position, rotation, ..local };
        }
        let parent = self.parent_space(node);
        let position = parent.point_to_local(position).unwrap_or_default();
        Transform { position, rotation: parent.rotation_to_local(rotation), ..local }
    }

    pub fn set_position(&mut self, node: NodeId, position: Vec3) -> Outcome {
        if self[node].motion.is_some() {
            let position = self.parent_space(node).matrix.transform_point3(position);
            return self.set_world_position(node, position);
        }
        check::in_range(position)?;
        self.edit_local(node, Property::Position, |local| local.position = position);
        Ok(())
    }

    pub fn set_world_position(&mut self, node: NodeId, position: Vec3) -> Outcome {
        let Some(motion) = self[node].motion else {
            return self.try_edit(node, |scene| {
                let position = scene.parent_space(node).point_to_local(position)?;
                scene.set_position(node, position)
            });
        };
        self.motions.jump(motion, check::in_range(position)?);
        self[node].teleport.position = true;
        self.invalidate(node);
        Ok(())
    }

    pub fn set_rotation(&mut self, node: NodeId, rotation: Quat) {
        if self[node].motion.is_some() {
            let rotation = self.parent_space(node).rotation_to_world(rotation);
            return self.set_world_rotation(node, rotation);
        }
        self.edit_local(node, Property::Rotation, |local| local.rotation = rotation);
    }

    pub fn set_world_rotation(&mut self, node: NodeId, rotation: Quat) {
        let Some(motion) = self[node].motion else {
            self.begin_edit(node);
            let rotation = self.parent_space(node).rotation_to_local(rotation);
            return self.set_rotation(node, rotation);
        };
        self.motions.snap(motion, rotation);
        self[node].teleport.rotation = true;
        self.invalidate(node);
    }

    pub fn set_scale(&mut self, node: NodeId, scale: Vec3) {
        self.edit_local(node, Property::Scale, |local| local.scale = scale);
    }

    #[inline(always)]
    fn edit_local(&mut self, node: NodeId, property: Property, edit: impl FnOnce(&mut Transform)) {
        self.begin_edit(node);
        edit(&mut self[node].local);
        self.keep_edit(node, property);
        self.invalidate(node);
    }

    /// Moves a node to another parent, and keeps its world transform.
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) -> Outcome {
        if parent == self.parent(node) {
            return Ok(());
        }
        if let Some(parent) = parent.filter(|&parent| self.tree.is_within(parent, node)) {
            let (parent, child) = (self[parent].handle.0, self[node].handle.0);
            let reason =
                format!("entity {parent} is entity {child} or one of its descendants, which makes a cycle");
            return Err(Fault::argument("parent", reason));
        }
        let placement = self.placement(node);
        let local = self.space(parent).localize(&placement)?;
        self.begin_edit(node);
        self[node].local = local;
        self.tree.set_parent(node, parent);
        self.invalidate(node);
        self.keep_move(node);
        self.recruit_carriers(node);
        Ok(())
    }
}
