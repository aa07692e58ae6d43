//! Collects a file's triangles into one mesh, with as few submeshes as their materials allow.

use std::rc::Rc;

use b3d_render::{Color, Influence, MorphDelta, Vertex};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::memory::require_memory;
use super::warnings::Warnings;
use super::{MeshData, ModelMaterial, Result, Submesh};
use crate::limits::MAX_COORDINATE;

/// Model files are right-handed and the engine is left-handed. Mirrored in Z, a model looks as it did in the
/// modeller.
pub(super) const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);

#[derive(Default)]
pub(super) struct MeshBuilder {
    pub vertices: Vec<Vertex>,
    /// One for each vertex, or none.
    pub influences: Vec<Influence>,
    pub morph_deltas: Vec<MorphDelta>,
    groups: Vec<(Rc<ModelMaterial>, Vec<[u32; 3]>)>,
    group_numbers: FxHashMap<Vec<u64>, usize>,
    /// How many points and lines have been left out.
    pub skipped: usize,
}

impl MeshBuilder {
    /// The group for the triangles of a material, whose colour must be [baked](ModelMaterial::bake_color) into
    /// their vertices.
    pub fn group(&mut self, material: &ModelMaterial) -> usize {
        *self.group_numbers.entry(material.key()).or_insert_with(|| {
            let mut white = material.clone();
            white.factors.base_color = Color::WHITE;
            self.groups.push((Rc::new(white), Vec::new()));
            self.groups.len() - 1
        })
    }

    pub fn add_triangles(&mut self, group: usize, triangles: impl Iterator<Item = [u32; 3]>) {
        // Drops the degenerate triangles that strips use to jump a gap.
        self.groups[group].1.extend(triangles.filter(|[a, b, c]| a != b && b != c && c != a));
    }

    pub fn finish(self, warnings: &mut Warnings) -> Result<MeshData> {
        let skipped = self.skipped;
        let geometry = self.geometry();
        check_content(geometry.is_some(), skipped, warnings)?;
        Ok(geometry.unwrap_or_default())
    }

    /// `None` if there are no triangles.
    pub fn geometry(self) -> Option<MeshData> {
        let mut parts = Vec::new();
        let mut triangles = Vec::new();
        for (material, group) in self.groups.into_iter().filter(|(_, group)| !group.is_empty()) {
            parts.push(Submesh { first_triangle: triangles.len() as u32, material });
            triangles.extend(group);
        }
        (!parts.is_empty()).then(|| {
            MeshData::new(self.vertices, triangles, parts).deformable(self.influences, self.morph_deltas)
        })
    }
}

/// Rejects a file that has nothing to draw. Otherwise warns of any `skipped` points and lines.
pub(super) fn check_content(has_content: bool, skipped: usize, warnings: &mut Warnings) -> Result<()> {
    if !has_content {
        let note = if skipped > 0 { ", only points or lines" } else { "" };
        return Err(format!("it has no triangles{note}"));
    }
    if skipped > 0 {
        warnings.leave_out(format!("points and lines ({skipped} primitives)"));
    }
    Ok(())
}

pub(super) fn check_position(position: Vec3) -> Result<Vec3> {
    match position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        true => Ok(position),
        false => Err(format!("a vertex is at {position}, beyond the limit of {MAX_COORDINATE}")),
    }
}

pub(super) fn check_count(count: u64, limit: usize, noun: &str) -> Result<()> {
    if count <= limit as u64 { Ok(()) } else { Err(format!("it has more than the limit of {limit} {noun}")) }
}

/// Fails if meshes of so many vertices and triangles would not fit in memory, with the slack of growing lists and what they are built from.
pub(super) fn require_mesh_memory(vertices: u64, triangles: u64) -> Result<()> {
    require_memory(vertices * 3 * size_of::<Vertex>() as u64 + triangles * 5 * size_of::<[u32; 3]>() as u64)
}
