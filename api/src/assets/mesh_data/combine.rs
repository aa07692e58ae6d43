//! Adding one mesh to another.

use std::rc::Rc;

use b3d_render::{Color, Influence};
use glam::{Affine2, Affine3A};

use super::transform::{is_mirror, transform_vertex};
use super::{MeshData, Submesh};
use crate::assets::ModelMaterial;

/// What an entity makes of its mesh's colours, texture coordinates and materials.
pub(crate) struct Surface {
    pub color: Color,
    pub uv_transform: Affine2,
    /// By part.
    pub materials: Vec<Rc<ModelMaterial>>,
}

impl MeshData {
    /// Adds the vertices and the triangles of another mesh after its own, without any skin or morph targets. With no `surface`, they
    /// join its last part. The caller has checked the limits.
    pub fn append(&mut self, source: &Self, matrix: &Affine3A, surface: Option<&Surface>) {
        self.invalidate();
        let (first_vertex, first_triangle) = (self.vertices.len() as u32, self.triangles.len() as u32);
        for mut vertex in source.vertices.iter().copied() {
            transform_vertex(&mut vertex, matrix);
            if let Some(surface) = surface {
                vertex.color = vertex.color * surface.color;
                vertex.uv = surface.uv_transform.transform_point2(vertex.uv);
            }
            self.vertices.push(vertex);
        }
        if !self.influences.is_empty() {
            self.influences.resize(self.vertices.len(), Influence::rigid(0));
        }
        let order = if is_mirror(matrix) { [0, 2, 1] } else { [0, 1, 2] };
        self.triangles.extend(
            source.triangles.iter().map(|corners| order.map(|corner| first_vertex + corners[corner])),
        );
        for (part, material) in source.parts.iter().zip(surface.iter().flat_map(|surface| &surface.materials))
        {
            self.start_part(first_triangle + part.first_triangle, material);
        }
    }

    /// Equal materials become one, so that they are drawn together.
    fn start_part(&mut self, first_triangle: u32, material: &Rc<ModelMaterial>) {
        let key = material.key();
        let known = self.parts.iter().rev().map(|part| &part.material).find(|known| known.key() == key);
        let material = known.unwrap_or(material).clone();
        self.parts.pop_if(|last| last.first_triangle == first_triangle);
        if self.parts.last().is_none_or(|last| !Rc::ptr_eq(&last.material, &material)) {
            self.parts.push(Submesh { first_triangle, material });
        }
    }
}
