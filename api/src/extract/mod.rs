//! The bridge from the scene to the renderer, which sends only what has changed.

mod debug_lines;
mod instances;
mod terrains;
mod uploads;
mod views;

use b3d_render::{Error, Instance, InstanceId, Renderer};
use glam::Affine3A;

pub(crate) use self::debug_lines::debug_lines;
use self::instances::build_instance;
use self::uploads::Uploads;
pub(crate) use self::views::{CameraProjection, posed, views};

use crate::scene::{Deformation, EntityKind, NodeId, Scene, Transform};

/// Keeps one renderer's instances in step with the scene.
#[derive(Default)]
pub(crate) struct Extractor {
    /// By node. A hidden model has none.
    instances: Vec<Option<InstanceId>>,
    pub uploads: Uploads,
    /// Scratch space.
    deformation: Deformation,
}

impl Extractor {
    /// Brings the renderer up to date. A model that it rejects does not stop the others from being updated.
    pub fn update(&mut self, scene: &mut Scene, renderer: &mut Renderer, blend: f32) -> Result<(), Error> {
        let mut outcome = self.uploads.delete_dropped(renderer);
        scene.models.update_edited(|geometry| {
            self.uploads.update_vertices(geometry, renderer).unwrap_or_else(|error| {
                geometry.drop_uploads();
                outcome = Err(error);
                false
            })
        });
        // Taken first, because both loops add whatever is still moving to the next frame's list.
        let moved = scene.take_moved();
        for node in scene.models.take_restyled() {
            outcome = outcome.and(self.update_instance(scene, node, renderer, blend));
        }
        for node in moved {
            let placed = if let Some(&Some(id)) = self.instances.get(node.slot())
                && let Some(Transform { position, rotation, scale }) = scene.drawn_root_transform(node)
            {
                renderer.set_instance_placement(id, position, rotation, scale)
            } else {
                self.update_transform(scene, node, renderer, blend)
            };
            if let Err(error) = placed {
                outcome = outcome.and(Err(error));
            }
        }
        outcome.and(self.pose_meshes(scene, renderer, blend))
    }

    fn pose_meshes(&mut self, scene: &mut Scene, renderer: &mut Renderer, blend: f32) -> Result<(), Error> {
        let mut outcome = Ok(());
        for animator in scene.animation.take_reposed() {
            let instance = |node: NodeId| *self.instances.get(node.slot())?;
            scene.pose_meshes(
                animator,
                blend,
                &mut self.deformation,
                instance,
                |id, Deformation { joints, weights }, root| {
                    let placed = root.map_or(Ok(()), |root| renderer.set_instance_transform(id, root));
                    if let Err(error) = placed.and_then(|()| renderer.set_instance_pose(id, joints, weights))
                    {
                        outcome = Err(error);
                    }
                },
            );
        }
        outcome
    }

    /// Out of line, to keep register pressure low in the common case.
    #[inline(never)]
    fn update_transform(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        renderer: &mut Renderer,
        blend: f32,
    ) -> Result<(), Error> {
        match self.instances.get(node.slot()) {
            // A freed model was listed as restyled too, and so has no instance by now.
            Some(&Some(id)) if let Some(transform) = visible_transform(scene, node, blend) => {
                renderer.set_instance_transform(id, transform)
            }
            _ => self.update_instance(scene, node, renderer, blend),
        }
    }

    fn update_instance(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        renderer: &mut Renderer,
        blend: f32,
    ) -> Result<(), Error> {
        if node.slot() >= self.instances.len() {
            self.instances.resize(node.slot() + 1, None);
        }
        let slot = &mut self.instances[node.slot()];
        let is_model = scene.graph.get(node).is_some_and(|node| matches!(node.kind, EntityKind::Model(_)));
        match scene.animation.deformed_by(node) {
            Some(animator) => scene.animation.list_reposed(animator),
            // The instance may have the joints of an animator that has been removed.
            None if is_model && scene.models.geometry(&scene[node]).is_deformable() => {
                slot.take().map(|id| renderer.remove_instance(id)).transpose()?;
            }
            None => {}
        }
        let transform = is_model.then(|| visible_transform(scene, node, blend)).flatten();
        let instance =
            transform.map(|transform| build_instance(scene, node, transform, &self.uploads, renderer));
        match (instance, *slot) {
            (Some(Ok(instance)), Some(id)) => renderer.set_instance(id, &instance),
            (Some(Ok(instance)), None) => renderer.add_instance(&instance).map(|id| *slot = Some(id)),
            (not_drawn, _) => {
                if matches!(not_drawn, Some(Err(Error::OutOfMemory))) {
                    scene.models.list_restyled(node);
                }
                slot.take().map(|id| renderer.remove_instance(id)).transpose()?;
                not_drawn.transpose().map(drop)
            }
        }
    }

    /// What the hidden models would be drawn as.
    pub fn hidden_instances(&self, scene: &Scene, renderer: &mut Renderer) -> Result<Vec<Instance>, Error> {
        let hidden =
            scene.models.nodes().filter(|node| !matches!(self.instances.get(node.slot()), Some(Some(_))));
        hidden.map(|node| build_instance(scene, node, Affine3A::IDENTITY, &self.uploads, renderer)).collect()
    }

    /// Removes every instance, for a scene that has been replaced.
    pub fn clear(&mut self, renderer: &mut Renderer) -> Result<(), Error> {
        std::mem::take(&mut self.instances)
            .into_iter()
            .flatten()
            .try_for_each(|id| renderer.remove_instance(id))?;
        self.uploads.delete_dropped(renderer)
    }
}

/// Where a node is drawn, unless it is hidden.
#[inline(always)]
fn visible_transform(scene: &mut Scene, node: NodeId, blend: f32) -> Option<Affine3A> {
    let mut drawn = scene.drawn(node, blend);
    if let Some(animator) = scene.animation.skinned_by(node) {
        let root = scene.drawn(scene.animation[animator].root(), blend);
        drawn.matrix = root.matrix;
        drawn.in_motion = root.in_motion;
    }
    if drawn.visible && drawn.in_motion {
        scene.graph.changes.list_moved(node);
    }
    drawn.visible.then_some(drawn.matrix)
}
