//! The bridge from the scene to the renderer, which sends only what has changed.

mod uploads;
mod views;

use b3d_render::{Error, Instance, InstanceId, Renderer};

use self::uploads::Uploads;
pub(crate) use self::views::{project, views};
use crate::scene::{Kind, NodeId, Scene};
use crate::units;

/// What one renderer holds of the scene.
#[derive(Default)]
pub(crate) struct Mirror {
    /// By node. A hidden model has none.
    instances: Vec<Option<InstanceId>>,
    uploads: Uploads,
}

impl Mirror {
    /// Brings the renderer up to date. A model that it refuses does not hold up the others.
    pub fn update(&mut self, scene: &mut Scene, renderer: &mut Renderer, blend: f32) -> Result<(), Error> {
        let mut outcome = self.uploads.free_retired(renderer);
        // Taken first, because both passes list for the next frame whatever is still in motion.
        let moved = scene.take_moved();
        for node in scene.take_restyled() {
            outcome = outcome.and(self.restyle(scene, node, renderer, blend));
        }
        for node in moved {
            outcome = outcome.and(self.place(scene, node, renderer, blend));
        }
        outcome
    }

    fn place(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        renderer: &mut Renderer,
        blend: f32,
    ) -> Result<(), Error> {
        match self.instances.get(node.slot()) {
            Some(&Some(id)) if is_shown(scene, node) => {
                renderer.set_instance_transform(id, transform(scene, node, blend))
            }
            _ => self.restyle(scene, node, renderer, blend),
        }
    }

    fn restyle(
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
        let instance = is_shown(scene, node).then(|| describe(scene, node, &self.uploads, renderer, blend));
        match (instance, *slot) {
            (Some(Ok(instance)), Some(id)) => renderer.set_instance(id, &instance),
            (Some(Ok(instance)), None) => renderer.add_instance(&instance).map(|id| *slot = Some(id)),
            (not_drawn, _) => {
                slot.take().map(|id| renderer.remove_instance(id)).transpose()?;
                not_drawn.transpose().map(drop)
            }
        }
    }

    /// Removes every instance, for a scene that has been replaced.
    pub fn clear(&mut self, renderer: &mut Renderer) -> Result<(), Error> {
        std::mem::take(&mut self.instances)
            .into_iter()
            .flatten()
            .try_for_each(|id| renderer.remove_instance(id))?;
        self.uploads.free_retired(renderer)
    }
}

fn is_shown(scene: &mut Scene, node: NodeId) -> bool {
    scene.get(node).is_some_and(|node| matches!(node.kind, Kind::Model(_))) && scene.is_visible(node)
}

fn transform(scene: &mut Scene, node: NodeId, blend: f32) -> glam::Affine3A {
    let drawn = scene.drawn(node, blend);
    if drawn.in_motion {
        scene.keep_moving(node);
    }
    drawn.matrix
}

fn describe(
    scene: &mut Scene,
    node: NodeId,
    uploads: &Uploads,
    renderer: &mut Renderer,
    blend: f32,
) -> Result<Instance, Error> {
    let transform = transform(scene, node, blend);
    let mut instance = Instance::new(uploads.mesh(scene.geometry(node), renderer)?, transform);
    let model = scene.model(node);
    let material = model.material.borrow();
    instance.color = units::linear(material.color) * units::linear(model.tint);
    instance.texture = uploads.texture(material.image.as_deref(), renderer)?;
    (instance.uv_scale, instance.uv_offset) = (material.uv_scale, material.uv_offset);
    (instance.full_bright, instance.two_sided) = (material.full_bright, material.two_sided);
    Ok(instance)
}
