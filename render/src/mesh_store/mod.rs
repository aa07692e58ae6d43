//! The store of meshes.

mod edits;
mod levels;
mod terrain;
mod terrain_texels;

use std::ops::{Range, RangeInclusive};

use ash::vk;

use slotmap::{DefaultKey, SlotMap};

pub use self::terrain::StoredTerrain;
use crate::bounds::MeshBounds;
use crate::error::{Result, require};
use crate::gpu::{Buffer, GpuQueue};
use crate::morph::PackedMorphs;
use crate::packed::PackedInfluence;
use crate::packed::PackedVertex;
use crate::palette_store::PaletteStore;
use crate::skin::SkinBounds;
use crate::tangents::{WithTangents, wants_tangents};
use crate::{Influence, Level, Material, Mesh, MeshId, Part, Vertex};

pub struct StoredMesh {
    /// The indices, then the vertices, then any influences and tangents. The indices come first because lavapipe ignores the
    /// offset of an index buffer in an indirect draw.
    pub buffer: Buffer,
    pub vertex_offset: u64,
    pub influence_offset: u64,
    /// That of the vertices if it has no tangents, since a program's own shader has them bound and does not use them.
    pub tangent_offset: u64,
    pub skin: Option<SkinBounds>,
    /// If it has one, its triangles are the grid of one patch, and its bounds are the whole terrain's.
    pub terrain: Option<Box<StoredTerrain>>,
    /// None of them is empty.
    pub parts: Vec<StoredPart>,
    pub bounds: MeshBounds,
    levels: Vec<Level>,
    /// Its morph deltas among the palettes.
    deltas: Range<usize>,
    /// The numbers of vertices and indices that it was given.
    counts: (usize, usize),
    /// Whether any of its tangents are MikkTSpace's, which may have split vertices.
    has_made_tangents: bool,
    /// How many vertices have been updated since its bounds were exact.
    updated_vertices: usize,
}

pub struct StoredPart {
    pub indices: Range<u32>,
    pub material: Material,
    /// Its AABB, by which it is sorted if it is blended.
    pub bounds: MeshBounds,
    /// Whether every vertex is on a face of that AABB.
    pub is_box: bool,
    pub has_tangents: bool,
    /// Whether any of its vertices has no normal.
    pub has_flat_triangles: bool,
    /// Whether it encloses a volume, so that its front faces alone cast all of its shadow.
    pub is_closed: bool,
    /// From the lowest index that it uses to the highest.
    vertices: RangeInclusive<u32>,
}

#[derive(Default)]
pub struct MeshStore {
    meshes: SlotMap<DefaultKey, StoredMesh>,
    bytes: u64,
}

impl MeshStore {
    pub fn get(&self, id: MeshId) -> Option<&StoredMesh> {
        self.meshes.get(id.0)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Fails for a mesh that has been removed.
    pub fn check(&self, id: MeshId) -> Result<()> {
        require!(self.meshes.contains_key(id.0), "the mesh does not exist");
        Ok(())
    }

    pub fn add(
        &mut self,
        queue: &mut GpuQueue,
        palettes: &mut PaletteStore,
        mesh: Mesh<'_>,
        influences: Option<&[Influence]>,
    ) -> Result<MeshId> {
        let stored = self.upload(queue, palettes, mesh, influences)?;
        Ok(MeshId(self.meshes.insert(stored)))
    }

    /// The new data gets a new buffer, so frames in flight can still read the old one and nothing waits.
    pub fn replace(
        &mut self,
        queue: &mut GpuQueue,
        palettes: &mut PaletteStore,
        id: MeshId,
        mesh: Mesh<'_>,
    ) -> Result<()> {
        self.check(id)?;
        let stored = self.upload(queue, palettes, mesh, None)?;
        let old = std::mem::replace(&mut self.meshes[id.0], stored);
        self.defer_delete(queue, palettes, old);
        Ok(())
    }

    pub fn remove(&mut self, queue: &mut GpuQueue, palettes: &mut PaletteStore, id: MeshId) -> Result<()> {
        self.check(id)?;
        if let Some(old) = self.meshes.remove(id.0) {
            self.defer_delete(queue, palettes, old);
        }
        Ok(())
    }

    fn upload(
        &mut self,
        queue: &mut GpuQueue,
        palettes: &mut PaletteStore,
        mesh: Mesh<'_>,
        influences: Option<&[Influence]>,
    ) -> Result<StoredMesh> {
        let is_posable = influences.is_some() || !mesh.morph_deltas.is_empty();
        let (skin, influences) = is_posable.then(|| SkinBounds::new(&mesh, influences)).transpose()?.unzip();
        let mut influences = influences.unwrap_or_default();
        let morphs = PackedMorphs::new(mesh.morph_deltas);
        let deltas = palettes.add_deltas(&morphs.deltas)?;
        for (vertex, first) in morphs.firsts {
            influences[vertex as usize].first_delta = (1 + deltas.start + first) as u32;
        }
        let stored =
            StoredMesh::new(queue, mesh, influences).inspect_err(|_| palettes.free(deltas.clone()))?;
        self.bytes += stored.buffer.size() as u64;
        Ok(StoredMesh { skin, deltas, ..stored })
    }

    fn defer_delete(&mut self, queue: &mut GpuQueue, palettes: &mut PaletteStore, mesh: StoredMesh) {
        self.bytes -= mesh.buffer.size() as u64;
        queue.defer_delete(mesh.buffer);
        palettes.free(mesh.deltas);
    }
}

impl StoredMesh {
    fn new(queue: &mut GpuQueue, given: Mesh<'_>, mut influences: Vec<PackedInfluence>) -> Result<Self> {
        let (split, mut tangents) = (WithTangents::of(&given), Vec::new());
        let mut mesh = given;
        if let Some(WithTangents { vertices, indices, origins }) = &split {
            mesh = Mesh { vertices, indices, ..given };
            influences =
                origins.iter().filter_map(|&origin| influences.get(origin as usize).copied()).collect();
            tangents.extend(vertices.iter().map(|vertex| vertex.tangent));
        }
        let tangents: &[u8] = bytemuck::cast_slice(&tangents);
        let influences: &[u8] = bytemuck::cast_slice(&influences);
        let vertices: Vec<_> = mesh.vertices.iter().map(PackedVertex::new).collect();
        let vertices: &[u8] = bytemuck::cast_slice(&vertices);
        let indices: &[u8] = bytemuck::cast_slice(mesh.indices);
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let vertices_end = indices.len() + vertices.len();
        let influences_end = vertices_end + influences.len();
        let buffer = Buffer::on_device(queue.device(), influences_end + tangents.len(), usage)?;
        let pieces =
            [(0, indices), (indices.len(), vertices), (vertices_end, influences), (influences_end, tangents)];
        queue.record_upload()?.upload(&buffer, &pieces)?;

        let bounds = MeshBounds::from_points(mesh.vertices.iter().map(|vertex| vertex.position));
        let parts = mesh.parts.iter().filter(|part| !part.indices.is_empty());
        Ok(Self {
            buffer,
            vertex_offset: indices.len() as u64,
            influence_offset: vertices_end as u64,
            tangent_offset: if tangents.is_empty() { indices.len() } else { influences_end } as u64,
            skin: None,
            terrain: None,
            parts: parts.map(|part| StoredPart::new(&mesh, part, &bounds)).collect(),
            bounds,
            levels: Vec::new(),
            deltas: 0..0,
            counts: (given.vertices.len(), given.indices.len()),
            has_made_tangents: split.is_some() && mesh.vertices != given.vertices,
            updated_vertices: 0,
        })
    }
}

impl StoredPart {
    fn new(mesh: &Mesh<'_>, part: &Part, mesh_bounds: &MeshBounds) -> Self {
        let indices = &mesh.indices[part.indices.start as usize..part.indices.end as usize];
        let bounds = MeshBounds::from_points(mesh.corners(part).map(|vertex| vertex.position));
        let is_on_face =
            |vertex: &Vertex| (vertex.position - bounds.center).abs().cmpge(0.99 * bounds.half_size).any();
        Self {
            indices: part.indices.clone(),
            material: part.material,
            bounds,
            is_box: mesh.corners(part).all(is_on_face),
            has_tangents: wants_tangents(mesh, part),
            has_flat_triangles: mesh.corners(part).any(Vertex::is_flat),
            is_closed: is_closed(mesh, indices, mesh_bounds),
            vertices: indices.iter().copied().min().unwrap_or(0)..=indices.iter().copied().max().unwrap_or(0),
        }
    }
}

/// Whether every directed edge has an opposite one. If so, the sum of an antisymmetric hash of the edges is
/// zero. Vertices are matched by quantised position, since seams duplicate them.
fn is_closed(mesh: &Mesh<'_>, indices: &[u32], bounds: &MeshBounds) -> bool {
    let steps_per_metre = 65_536.0 / bounds.half_size.max_element();
    let hash = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let position_hash = |index: u32| {
        let quantised = (mesh.vertices[index as usize].position - bounds.center) * steps_per_metre;
        let [x, y, z] = (quantised + 65_536.37).as_u64vec3().to_array();
        hash(x << 40 | y << 20 | z)
    };
    let edge =
        |from: u64, to: u64| hash(from.rotate_left(17) ^ to).wrapping_sub(hash(to.rotate_left(17) ^ from));
    let triangles = indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(position_hash));
    triangles.flat_map(|[a, b, c]| [edge(a, b), edge(b, c), edge(c, a)]).fold(0, u64::wrapping_add) == 0
}
