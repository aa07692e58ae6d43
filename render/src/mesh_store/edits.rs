//! Updating some of a stored mesh's vertices in place.

use super::{MeshStore, StoredMesh, StoredPart};
use crate::bounds::MeshBounds;
use crate::error::{Result, require};
use crate::gpu::{Access, GpuQueue};
use crate::packed::PackedVertex;
use crate::{Mesh, MeshId, Part};

/// An update only grows the bounds. They are made exact again once one vertex has been updated for every so many indices, which keeps
/// the mean cost of an update constant.
const INDICES_PER_UPDATE: usize = 128;

impl MeshStore {
    /// Returns false if the mesh must be uploaded whole.
    pub fn update_vertices(
        &mut self,
        queue: &mut GpuQueue,
        id: MeshId,
        mesh: Mesh<'_>,
        changed: &[u32],
    ) -> Result<bool> {
        self.check(id)?;
        let stored = &mut self.meshes[id.0];
        require!(stored.terrain.is_none(), "the mesh is a terrain");
        require!(
            stored.counts == (mesh.vertices.len(), mesh.indices.len()),
            "the mesh was made with other numbers of vertices and indices"
        );
        let mut changed = changed.to_vec();
        changed.sort_unstable();
        changed.dedup();
        for &index in &changed {
            require!(
                mesh.vertices.get(index as usize).is_some_and(|vertex| vertex.is_finite()),
                "vertex {index} is missing or not finite"
            );
        }
        let lacks_tangent = |part: &StoredPart| {
            part.has_tangents
                && part.among(&changed).iter().any(|&index| mesh.vertices[index as usize].tangent.w == 0.0)
        };
        if stored.skin.is_some() || stored.has_made_tangents || stored.parts.iter().any(lacks_tangent) {
            return Ok(false);
        }
        let is_due = (stored.updated_vertices + changed.len()) * INDICES_PER_UPDATE >= mesh.indices.len();
        if is_due && !changed.is_empty() {
            require!(
                mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()),
                "an index is past the mesh's vertices"
            );
            stored.write_vertices(queue, &mesh, &changed)?;
            stored.measure(&mesh);
        } else {
            stored.write_vertices(queue, &mesh, &changed)?;
            stored.grow(&mesh, &changed);
        }
        Ok(true)
    }
}

impl StoredMesh {
    /// `changed` ascends, so that neighbours are copied together.
    fn write_vertices(&self, queue: &mut GpuQueue, mesh: &Mesh<'_>, changed: &[u32]) -> Result<()> {
        let given = || changed.iter().map(|&index| &mesh.vertices[index as usize]);
        let vertices = Vec::from_iter(given().map(PackedVertex::new));
        let tangents = Vec::from_iter(given().map(|vertex| vertex.tangent));
        let mut pieces = Vec::new();
        let mut first = 0;
        for run in changed.chunk_by(|one, next| one + 1 == *next) {
            let (index, range) = (run[0] as usize, first..first + run.len());
            first = range.end;
            pieces.push((
                self.vertex_offset as usize + index * size_of::<PackedVertex>(),
                bytemuck::cast_slice(&vertices[range.clone()]),
            ));
            if self.tangent_offset != self.vertex_offset {
                pieces.push((
                    self.tangent_offset as usize + index * size_of::<[f32; 4]>(),
                    bytemuck::cast_slice(&tangents[range]),
                ));
            }
        }
        let commands = queue.record_upload()?;
        // Earlier draws may still be reading what is about to be overwritten.
        commands.barrier(Access::GEOMETRY.or(Access::COPY_TO), Access::COPY_TO);
        commands.upload(&self.buffer, &pieces)
    }

    fn measure(&mut self, mesh: &Mesh<'_>) {
        self.updated_vertices = 0;
        self.bounds = MeshBounds::from_points(mesh.vertices.iter().map(|vertex| vertex.position));
        for part in &mut self.parts {
            let measured =
                StoredPart::new(mesh, &Part::new(part.indices.clone(), part.material), &self.bounds);
            *part = StoredPart { has_tangents: part.has_tangents, ..measured };
        }
    }

    fn grow(&mut self, mesh: &Mesh<'_>, changed: &[u32]) {
        self.updated_vertices += changed.len();
        for part in &mut self.parts {
            for vertex in part.among(changed).iter().map(|&index| &mesh.vertices[index as usize]) {
                self.bounds.include(vertex.position);
                part.bounds.include(vertex.position);
                part.has_flat_triangles |= vertex.is_flat();
            }
        }
    }
}

impl StoredPart {
    /// Those of some ascending vertex indices that it may use.
    fn among<'a>(&self, indices: &'a [u32]) -> &'a [u32] {
        &indices[indices.partition_point(|index| index < self.vertices.start())
            ..indices.partition_point(|index| index <= self.vertices.end())]
    }
}
