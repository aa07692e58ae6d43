//! A file's primitives, as vertices and triangles.

use b3d_render::{Color, MorphDelta, Vertex};
use glam::{Affine3A, Vec2, Vec3};
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::accessor;
use super::document::Document;
use super::material::GltfMaterial;
use super::morphs::MAX_TARGETS;
use crate::assets::builder::{MeshBuilder, check_count, check_position, require_mesh_memory};
use crate::assets::memory::require_memory;
use crate::assets::mesh_data::{normal_matrix, transform_tangent};
use crate::assets::{MeshData, Result};

/// The most primitives in a model, counting each once for every node that shows it.
const MAX_PRIMITIVES: usize = 1 << 20;
/// The most vertices in a model, counting each once for every morph target that moves it.
const MAX_MORPHED: usize = 1 << 27;

/// One node's use of a primitive.
pub(super) struct PrimitiveInstance<'a> {
    pub primitive: &'a Primitive,
    pub transform: Affine3A,
    /// The weights of its morph targets.
    pub weights: &'a [f32],
    /// Whether a skin is going to mirror it.
    pub is_inside_out: bool,
    /// Whether its morph targets are kept, besides being applied at those weights.
    pub keeps_morphs: bool,
}

/// The sizes that a file declares, added up before any memory is allocated.
#[derive(Default)]
pub(super) struct SizeBudget {
    primitives: u64,
    vertices: u64,
    morphed: u64,
    triangles: u64,
}

impl SizeBudget {
    pub fn require_memory(&self) -> Result<()> {
        require_mesh_memory(self.vertices, self.triangles)
    }

    pub fn charge(&mut self, document: &Document, part: &PrimitiveInstance<'_>) -> Result<()> {
        let add = |total: &mut u64, more: u64, limit: usize, noun: &str| {
            *total = total.saturating_add(more);
            check_count(*total, limit, noun)
        };
        add(&mut self.primitives, 1, MAX_PRIMITIVES, "primitives")?;
        let Some(layout) = PrimitiveLayout::of(document, part.primitive)? else { return Ok(()) };
        let triangles = if layout.mode == Mode::Triangles { layout.corners / 3 } else { layout.corners };
        add(&mut self.vertices, layout.vertices, MeshData::MAX_VERTICES, "vertices")?;
        let targets = if part.keeps_morphs {
            part.primitive.targets.as_ref().map_or(0, Vec::len)
        } else {
            part.morphs().count()
        };
        check_count(targets as u64, MAX_TARGETS, "morph targets in a mesh")?;
        let morphed = (layout.vertices * targets as u64).max(part.weights.len() as u64);
        add(&mut self.morphed, morphed, MAX_MORPHED, "morphed vertices")?;
        add(&mut self.triangles, triangles, MeshData::MAX_TRIANGLES, "triangles")
    }
}

struct PrimitiveLayout {
    mode: Mode,
    positions: Index<Accessor>,
    vertices: u64,
    /// The length of the list, strip or fan.
    corners: u64,
}

impl PrimitiveLayout {
    /// `None` for a primitive that is not made of triangles.
    fn of(document: &Document, primitive: &Primitive) -> Result<Option<Self>> {
        let Valid(mode) = primitive.mode else { return Err("a primitive has an unknown mode".into()) };
        let has_area = matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan);
        let Some(positions) = attribute(primitive, Semantic::Positions).filter(|_| has_area) else {
            return Ok(None);
        };
        let count = |index| document.get(index, "accessor").map(|accessor: &Accessor| accessor.count.0);
        let corners = count(primitive.indices.unwrap_or(positions))?;
        Ok(Some(Self { mode, positions, vertices: count(positions)?, corners }))
    }
}

/// Whether a primitive is loaded at all, and so whether its material is.
pub(super) fn has_triangles(document: &Document, primitive: &Primitive) -> bool {
    matches!(PrimitiveLayout::of(document, primitive), Ok(Some(_)))
}

pub(super) fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

impl PrimitiveInstance<'_> {
    /// Adds a primitive that the [`SizeBudget`] has accepted.
    pub fn add_to(
        &self,
        builder: &mut MeshBuilder,
        document: &Document,
        gltf_material: &GltfMaterial,
    ) -> Result<()> {
        let Some(layout) = PrimitiveLayout::of(document, self.primitive)? else { return Ok(()) };
        let first = builder.vertices.len();
        self.add_positions(&mut builder.vertices, document, &layout)?;
        self.add_attributes(&mut builder.vertices[first..], document, gltf_material)?;
        if self.keeps_morphs {
            self.add_morph_deltas(builder, first, document)?;
        }

        let corners = match self.primitive.indices {
            Some(index) => accessor::indices(document, index, layout.corners as usize)?,
            None => (0..layout.vertices as u32).collect(),
        };
        if let Some(corner) = corners.iter().find(|&&corner| u64::from(corner) >= layout.vertices) {
            return Err(format!(
                "a triangle uses vertex {corner} of a primitive that has {}",
                layout.vertices
            ));
        }
        let mirrored = (self.transform.matrix3.as_dmat3().determinant() < 0.0) != self.is_inside_out;
        let outward = |[a, b, c]: [u32; 3]| {
            if mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first as u32 + index)
        };
        let group = builder.group(&gltf_material.material);
        builder.add_triangles(group, triangles(layout.mode, &corners).map(outward));
        Ok(())
    }

    /// For the vertices from `first` on. Those that a target leaves alone get none.
    fn add_morph_deltas(&self, builder: &mut MeshBuilder, first: usize, document: &Document) -> Result<()> {
        let count = builder.vertices.len() - first;
        let has_normals = attribute(self.primitive, Semantic::Normals).is_some();
        let side = if self.is_inside_out { -1.0 } else { 1.0 };
        let read = |index: Option<Index<Accessor>>| {
            index.map_or_else(|| Ok(vec![[0.0; 3]; count]), |index| accessor::floats(document, index, count))
        };
        for (number, target) in self.primitive.targets.iter().flatten().enumerate() {
            if builder.morph_deltas.len() + count > builder.morph_deltas.capacity() {
                require_memory((2 * (builder.morph_deltas.len() + count) * size_of::<MorphDelta>()) as u64)?;
            }
            let shifts =
                read(target.positions)?.into_iter().zip(read(target.normals.filter(|_| has_normals))?);
            for (vertex, (position, normal)) in
                (first as u32..).zip(shifts).filter(|&(_, shift)| shift != ([0.0; 3], [0.0; 3]))
            {
                // The transform is only the mirror, which acts on normals as it does on positions.
                let [position, normal] =
                    [position, normal].map(|shift| self.transform.transform_vector3(shift.into()));
                builder.morph_deltas.push(MorphDelta::new(
                    vertex,
                    number as u16,
                    check_position(position)?,
                    normal * side,
                ));
            }
        }
        Ok(())
    }

    fn morphs(&self) -> impl Iterator<Item = (&MorphTarget, f32)> {
        let targets = self.primitive.targets.iter().flatten();
        targets.zip(self.weights.iter().copied()).filter(|&(_, weight)| weight != 0.0)
    }

    /// An attribute, with the morph targets applied at their default weights.
    fn morphed(
        &self,
        document: &Document,
        (base, count): (Index<Accessor>, usize),
        of_target: fn(&MorphTarget) -> Option<Index<Accessor>>,
    ) -> Result<Vec<Vec3>> {
        let mut vectors: Vec<Vec3> =
            accessor::floats(document, base, count)?.into_iter().map(Vec3::from).collect();
        for (index, weight) in self.morphs().filter_map(|(target, weight)| Some((of_target(target)?, weight)))
        {
            for (vector, shift) in vectors.iter_mut().zip(accessor::floats(document, index, count)?) {
                *vector += Vec3::from(shift) * weight;
            }
        }
        Ok(vectors)
    }

    fn add_positions(
        &self,
        vertices: &mut Vec<Vertex>,
        document: &Document,
        layout: &PrimitiveLayout,
    ) -> Result<()> {
        for position in
            self.morphed(document, (layout.positions, layout.vertices as usize), |target| target.positions)?
        {
            // With no normal the renderer shades flat, which is what the format asks for.
            vertices.push(Vertex::new(
                check_position(self.transform.transform_point3(position))?,
                Vec3::ZERO,
                Vec2::ZERO,
            ));
        }
        Ok(())
    }

    fn add_attributes(
        &self,
        vertices: &mut [Vertex],
        document: &Document,
        gltf_material: &GltfMaterial,
    ) -> Result<()> {
        let count = vertices.len();
        if let Some(index) = attribute(self.primitive, Semantic::Normals) {
            let to_normal = normal_matrix(self.transform.matrix3);
            for (vertex, normal) in
                vertices.iter_mut().zip(self.morphed(document, (index, count), |target| target.normals)?)
            {
                vertex.normal = (to_normal * normal).normalize_or_zero();
            }
            // Damaged tangents are left for the renderer to make.
            let tangents = attribute(self.primitive, Semantic::Tangents)
                .and_then(|index| accessor::floats(document, index, count).ok());
            for (vertex, tangent) in vertices.iter_mut().zip(tangents.unwrap_or_default()) {
                vertex.tangent = transform_tangent(self.transform.matrix3, tangent.into());
            }
        }
        let uvs = |set| {
            attribute(self.primitive, Semantic::TexCoords(set))
                .map_or(Ok(Vec::new()), |index| accessor::floats(document, index, count))
        };
        for (vertex, uv) in vertices.iter_mut().zip(uvs(gltf_material.uv_sets.first().copied().unwrap_or(0))?)
        {
            vertex.uv = uv.into();
            vertex.second_uv = uv.into();
        }
        // A second set that the material does not use is there for a light map.
        let second =
            gltf_material.uv_sets.get(1).map_or_else(|| Ok(uvs(1).unwrap_or_default()), |&set| uvs(set))?;
        vertices.iter_mut().zip(second).for_each(|(vertex, uv)| vertex.second_uv = uv.into());
        if let Some(index) = attribute(self.primitive, Semantic::Colors(0)) {
            for (vertex, color) in vertices.iter_mut().zip(accessor::colors(document, index, count)?) {
                vertex.color = Color::from(color.map(|channel| channel.clamp(0.0, 1.0)));
            }
        }
        vertices.iter_mut().for_each(|vertex| vertex.color = gltf_material.material.bake_color(vertex.color));
        Ok(())
    }
}

fn triangles(mode: Mode, corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let count = if mode == Mode::Triangles { corners.len() / 3 } else { corners.len().saturating_sub(2) };
    let triangle = move |n: usize| match mode {
        Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
        Mode::TriangleFan => [0, n + 1, n + 2],
        _ => [3 * n, 3 * n + 1, 3 * n + 2],
    };
    (0..count).map(move |n| triangle(n).map(|corner| corners[corner]))
}
