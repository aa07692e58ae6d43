//! Tangents for normal maps, by MikkTSpace, which is what the tools that bake such maps assume.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Affine2, Vec4};

use crate::{Mesh, Part, Vertex};

/// A mesh in which each vertex has one tangent. Those that needed several have been split.
pub struct WithTangents {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// For each vertex, the one that it was made from.
    pub origins: Vec<u32>,
}

/// Whether a part is to have tangents. Flat-shaded triangles take theirs from derivatives, which are then exact.
pub fn wants_tangents(mesh: &Mesh<'_>, part: &Part) -> bool {
    (mesh.always_tangents || part.material.normal_map.is_some())
        && mesh
            .corners(part)
            .all(|vertex| !vertex.is_flat() && (mesh.makes_tangents || vertex.tangent.w != 0.0))
}

impl WithTangents {
    /// `None` if no part wants any.
    pub fn of(mesh: &Mesh<'_>) -> Option<Self> {
        let mut parts = mesh.parts.iter().filter(|part| wants_tangents(mesh, part)).peekable();
        parts.peek()?;
        let mut result = Self {
            vertices: mesh.vertices.to_vec(),
            indices: mesh.indices.to_vec(),
            origins: (0..mesh.vertices.len() as u32).collect(),
        };
        for part in parts.filter(|part| mesh.corners(part).any(|vertex| vertex.tangent.w == 0.0)) {
            let mut corners = Corners { mesh, part, tangents: vec![Vec4::ZERO; part.indices.len()] };
            // It has no way to fail on triangles.
            let _ = generate_tangents(&mut corners);
            let mut copies = HashMap::new();
            for (index, tangent) in part.indices.clone().zip(corners.tangents) {
                let origin = mesh.indices[index as usize];
                let copy = copies
                    .entry((origin, tangent.to_array().map(f32::to_bits)))
                    .or_insert_with(|| result.with_tangent(origin, tangent));
                result.indices[index as usize] = *copy;
            }
        }
        Some(result)
    }

    /// The vertex itself if it has no tangent yet, and otherwise a copy.
    fn with_tangent(&mut self, origin: u32, tangent: Vec4) -> u32 {
        let vertex = &mut self.vertices[origin as usize];
        if vertex.tangent.w == 0.0 {
            vertex.tangent = tangent;
            return origin;
        }
        let copy = Vertex { tangent, ..*vertex };
        self.vertices.push(copy);
        self.origins.push(origin);
        self.vertices.len() as u32 - 1
    }
}

struct Corners<'a> {
    mesh: &'a Mesh<'a>,
    part: &'a Part,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.mesh.vertices[self.mesh.indices[self.part.indices.start as usize + 3 * face + corner] as usize]
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.tangents.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.normalize_or_zero().into()
    }

    /// MikkTSpace has V upwards.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let (vertex, map) = (self.vertex(face, corner), self.part.material.normal_map);
        let uv = if map.is_some_and(|map| map.uses_second_uv) { vertex.second_uv } else { vertex.uv };
        let uv = map.map_or(Affine2::IDENTITY, |map| map.transform).transform_point2(uv);
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded())).filter(|it| it.is_finite());
        self.tangents[3 * face + corner] = tangent.unwrap_or(Vec4::W);
    }
}
