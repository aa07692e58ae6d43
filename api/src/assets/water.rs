//! The mesh of a water surface.

use std::rc::Rc;

use b3d_render::{Finish, Vertex, Water};
use glam::{Vec2, Vec3};

use super::{MeshData, ModelMaterial, Submesh};

/// A level rectangle about the origin, whose material is water.
pub(crate) fn water_mesh(width: f32, depth: f32) -> MeshData {
    let vertex =
        |uv: Vec2| Vertex::new(Vec3::new((uv.x - 0.5) * width, 0.0, (0.5 - uv.y) * depth), Vec3::Y, uv);
    let mut material = ModelMaterial::default();
    material.factors.water = Some(Water::default());
    material.factors.finish = Finish::new(0.0, 0.08);
    material.factors.two_sided = true;
    let vertices = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(vertex);
    MeshData::new(
        vertices.into(),
        vec![[0, 1, 2], [0, 2, 3]],
        vec![Submesh { first_triangle: 0, material: Rc::new(material) }],
    )
}
