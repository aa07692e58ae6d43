//! The levels of detail of stored meshes.

use super::{MeshStore, StoredMesh};
use crate::error::{Result, is_amount, require};
use crate::level::LevelThreshold;
use crate::{Level, MAX_LEVELS, MeshId};

impl MeshStore {
    pub fn set_levels(&mut self, id: MeshId, levels: &[Level]) -> Result<()> {
        self.check(id)?;
        require!(levels.len() <= MAX_LEVELS, "a mesh has at most {MAX_LEVELS} levels of detail");
        for level in levels {
            self.check(level.mesh)?;
            require!(
                is_amount(level.error) && is_amount(level.distance),
                "a level's error or distance is negative or not finite"
            );
        }
        self.meshes[id.0].levels = levels.to_vec();
        Ok(())
    }

    /// A mesh, and then those of its levels that can be drawn. It is empty for a mesh that has been removed.
    pub fn levels(&self, id: MeshId, posed: bool) -> Vec<(&StoredMesh, LevelThreshold)> {
        let Some(full) = self.get(id) else { return Vec::new() };
        // A posed record maps the cube of ±1 to the mesh's bounds.
        let unit = if posed { full.bounds.half_size.max_element().max(f32::MIN_POSITIVE) } else { 1.0 };
        let mut threshold = LevelThreshold::default();
        let mut levels = vec![(full, threshold)];
        for level in &full.levels {
            let Some(mesh) = self.get(level.mesh) else { continue };
            let fits = mesh
                .skin
                .as_ref()
                .zip(full.skin.as_ref())
                .is_some_and(|(own, full)| own.fits_palette_of(full));
            if !posed || fits || mesh.parts.is_empty() {
                threshold.error = threshold.error.max(level.error / unit);
                threshold.distance = threshold.distance.max(level.distance);
                levels.push((mesh, threshold));
            }
        }
        levels
    }
}
