//! The public types that describe a mesh.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use crate::error::{Result, require};
use crate::{Color, Material};

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Its position in the mesh's space, in metres.
    pub position: Vec3,
    /// The outward normal, of any length. Where it is zero, the triangle is shaded flat.
    pub normal: Vec3,
    /// Texture coordinates, with (0, 0) at the top left.
    pub uv: Vec2,
    /// Multiplies the material's colour, so that parts which differ only in colour can be merged into one.
    pub color: Color,
    /// Texture coordinates for the maps that ask for them, such as baked light or occlusion.
    pub second_uv: Vec2,
    /// For a normal map: the direction of rightwards in its image, and in `w` the sign that turns normal × tangent into upwards.
    /// It starts as zero. A part with such a vertex gets MikkTSpace tangents.
    pub tangent: Vec4,
}

impl Vertex {
    /// A white vertex, with `uv` for both sets of texture coordinates.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, color: Color::WHITE, second_uv: uv, tangent: Vec4::ZERO }
    }

    pub(crate) fn is_flat(&self) -> bool {
        self.normal.length_squared() < 1e-12
    }

    pub(crate) fn is_finite(&self) -> bool {
        let Self { position, normal, uv, color, second_uv, tangent } = self;
        position.is_finite()
            && normal.is_finite()
            && uv.is_finite()
            && color.is_finite()
            && second_uv.is_finite()
            && tangent.is_finite()
    }
}

/// The joints that move a vertex of a skinned mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// Indices into the list that [`Renderer::set_instance_joints`](crate::Renderer::set_instance_joints) is
    /// given. One whose weight is 0 is ignored.
    pub joints: [u16; 4],
    /// The weight of each joint: none negative, and not all 0. They are scaled to add up to 1.
    pub weights: [f32; 4],
}

impl Influence {
    /// For a vertex that follows up to four joints, each with its weight.
    pub const fn new(joints: [u16; 4], weights: [f32; 4]) -> Self {
        Self { joints, weights }
    }

    /// For a vertex that follows one joint.
    pub const fn rigid(joint: u16) -> Self {
        Self { joints: [joint; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }
}

/// How one morph target moves one vertex, at a weight of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MorphDelta {
    /// An index into [`Mesh::vertices`].
    pub vertex: u32,
    /// An index into the weights that [`Renderer::set_instance_pose`](crate::Renderer::set_instance_pose) is given.
    pub target: u16,
    /// What is added to the position.
    pub position: Vec3,
    /// What is added to the normal.
    pub normal: Vec3,
}

impl MorphDelta {
    /// A delta of these fields.
    pub const fn new(vertex: u32, target: u16, position: Vec3, normal: Vec3) -> Self {
        Self { vertex, target, position, normal }
    }
}

/// A range of a mesh's triangles that share a material. Each part is one draw call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// A range of [`Mesh::indices`]. Its length is a multiple of three.
    pub indices: Range<u32>,
    /// Its material.
    pub material: Material,
}

impl Part {
    /// The triangles that `indices` covers, in one material.
    pub const fn new(indices: Range<u32>, material: Material) -> Self {
        Self { indices, material }
    }
}

/// A triangle mesh, borrowed while the renderer copies it. It may be empty.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mesh<'a> {
    /// The vertices of all parts.
    pub vertices: &'a [Vertex],
    /// Three for each triangle `a`, `b`, `c`, whose front is the side that (b-a)×(c-a) points to.
    pub indices: &'a [u32],
    /// What to draw. Triangles that are in no part are left out.
    pub parts: &'a [Part],
    /// Its morph targets, in any order. A vertex that a target leaves alone needs no delta.
    pub morph_deltas: &'a [MorphDelta],
    /// Whether parts with no normal map get tangents too, for instances that bring [their own](crate::Instance::normal_map). Such an
    /// instance otherwise has tangents from screen-space derivatives, which show the facets of a curve.
    pub always_tangents: bool,
    /// Whether MikkTSpace makes the tangents that vertices lack, as it does at first. Derivatives are quicker for a mesh that is replaced in each frame.
    pub makes_tangents: bool,
}

impl<'a> Mesh<'a> {
    /// A mesh of these slices. It is checked when a renderer is given it.
    pub const fn new(vertices: &'a [Vertex], indices: &'a [u32], parts: &'a [Part]) -> Self {
        Self { vertices, indices, parts, morph_deltas: &[], always_tangents: false, makes_tangents: true }
    }

    pub(crate) fn corners(&self, part: &Part) -> impl Iterator<Item = &'a Vertex> + use<'a> {
        let vertices = self.vertices;
        self.indices[part.indices.start as usize..part.indices.end as usize]
            .iter()
            .map(move |&index| &vertices[index as usize])
    }

    pub(crate) fn check(&self) -> Result<()> {
        let vertex_count = self.vertices.len();
        let index_count = self.indices.len();
        for (number, vertex) in self.vertices.iter().enumerate() {
            require!(vertex.is_finite(), "vertex {number} is not finite");
        }
        for MorphDelta { vertex, position, normal, .. } in self.morph_deltas {
            require!(
                (*vertex as usize) < vertex_count && position.is_finite() && normal.is_finite(),
                "the morph delta of vertex {vertex} is not finite, or is past the vertices"
            );
        }
        for &index in self.indices {
            require!(
                (index as usize) < vertex_count,
                "index {index} is past the mesh's {vertex_count} vertices"
            );
        }
        for (number, Part { indices, material }) in self.parts.iter().enumerate() {
            require!(
                indices.start <= indices.end && indices.end as usize <= index_count,
                "part {number} covers {indices:?}, which is not within the mesh's {index_count} indices"
            );
            require!(
                indices.len() % 3 == 0,
                "part {number} covers {indices:?}, which is not whole triangles"
            );
            material.check(number)?;
        }
        Ok(())
    }
}
