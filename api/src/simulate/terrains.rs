//! Editing the heights and cells of a terrain, along with the bodies that are made of them.

use b3d_physics::{HeightField, MAX_SIZE};

use super::{ShapeSource, Simulation};
use crate::error::{Fault, Outcome, Site};
use crate::scene::{NodeId, Scene};

impl Simulation {
    /// Edits a terrain and its shallow copies. `edit` changes nothing if it fails, and sets no height beyond ±`peak`.
    pub fn edit_terrain(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        peak: f32,
        site: Site,
        edit: impl FnOnce(&mut HeightField) -> Result<(), b3d_physics::Error>,
    ) -> Outcome {
        let bodies = scene.models.copies(&scene[node]).iter().filter_map(|&copy| scene[copy].body());
        let mut bodies = Vec::from_iter(
            bodies.filter(|&body| matches!(self.bodies().source(body), Ok(ShapeSource::Terrain(_)))),
        );
        // By age, because the order of the copies is not part of a snapshot.
        bodies.sort_unstable();
        for &body in &bodies {
            let scaled = (peak * self.bodies().scale(body)?.y).abs();
            if scaled > MAX_SIZE {
                return Err(Fault::new(format!(
                    "a height comes to {scaled} m in body {}, over the limit of {MAX_SIZE} m",
                    body.0
                )));
            }
        }
        if !bodies.is_empty() {
            self.flush_edits(scene, site);
        }
        let field = &mut scene.models.edit_terrain(&scene.graph, node).field;
        edit(field)?;
        bodies.into_iter().try_for_each(|body| self.bodies_mut().update_terrain(body, field))
    }
}
