//! Morph targets, as the vertex shader reads them.

use glam::Vec4;

use crate::MorphDelta;
use crate::packed::PackedMatrix;

/// The deltas of a mesh, grouped by vertex. `morphed` in `skin.wgsl` has the layout.
pub struct PackedMorphs {
    pub deltas: Vec<PackedMatrix>,
    /// Each vertex that has deltas, with the index of its first.
    pub firsts: Vec<(u32, usize)>,
}

impl PackedMorphs {
    pub fn new(deltas: &[MorphDelta]) -> Self {
        let mut sorted = deltas.to_vec();
        sorted.sort_by_key(|delta| delta.vertex);
        let mut packed = Self { deltas: Vec::with_capacity(deltas.len()), firsts: Vec::new() };
        for of_vertex in sorted.chunk_by(|one, other| one.vertex == other.vertex) {
            packed.firsts.push((of_vertex[0].vertex, packed.deltas.len()));
            for (index, delta) in of_vertex.iter().enumerate() {
                let has_more = index + 1 < of_vertex.len();
                packed.deltas.push([
                    delta.position.extend(delta.target.into()),
                    delta.normal.extend(has_more.into()),
                    Vec4::ZERO,
                ]);
            }
        }
        packed
    }
}
