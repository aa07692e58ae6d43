//! The normals, texture coordinates and colours of vertices.

use b3d_render::Color;
use glam::{Vec2, Vec3};

use super::vertices::{edit_vertex, read_vertex};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::{check, units};

fn checked_uv(u: f32, v: f32) -> Outcome<Vec2> {
    Ok(Vec2::new(check::finite("u", u)?, check::finite("v", v)?))
}

/// Sets a vertex's normal, which may have any length. Where it is zero, triangles are shaded flat.
#[doc(alias = "b3dSetVertexNormal")]
#[track_caller]
pub fn b3d_set_vertex_normal(mesh: Entity, index: i32, x: f32, y: f32, z: f32) {
    let normal = check::vector(x, y, z).map(|normal| normal.as_dvec3().normalize_or_zero().as_vec3());
    edit_vertex("b3d_set_vertex_normal", mesh, index, normal, |vertex, normal| vertex.normal = normal)
}

/// A vertex's unit normal, or zero if it has none.
#[doc(alias = "b3dGetVertexNormal")]
#[track_caller]
pub fn b3d_get_vertex_normal(mesh: Entity, index: i32) -> Vec3 {
    read_vertex("b3d_get_vertex_normal", mesh, index, |vertex| vertex.normal)
}

/// Sets a vertex's texture coordinates. (0, 0) is the top left.
#[doc(alias = "b3dSetVertexUv")]
#[track_caller]
pub fn b3d_set_vertex_uv(mesh: Entity, index: i32, u: f32, v: f32) {
    edit_vertex("b3d_set_vertex_uv", mesh, index, checked_uv(u, v), |vertex, uv| vertex.uv = uv)
}

/// A vertex's texture coordinates.
#[doc(alias = "b3dGetVertexUv")]
#[track_caller]
pub fn b3d_get_vertex_uv(mesh: Entity, index: i32) -> (f32, f32) {
    read_vertex("b3d_get_vertex_uv", mesh, index, |vertex| vertex.uv.into())
}

/// Sets the texture coordinates by which a vertex takes a [light map](crate::MAP_LIGHT). They start as its first, or as a glTF file's
/// second set.
#[doc(alias = "b3dSetVertexSecondUv")]
#[track_caller]
pub fn b3d_set_vertex_second_uv(mesh: Entity, index: i32, u: f32, v: f32) {
    edit_vertex("b3d_set_vertex_second_uv", mesh, index, checked_uv(u, v), |vertex, uv| vertex.second_uv = uv)
}

/// The texture coordinates by which a vertex takes a light map.
#[doc(alias = "b3dGetVertexSecondUv")]
#[track_caller]
pub fn b3d_get_vertex_second_uv(mesh: Entity, index: i32) -> (f32, f32) {
    read_vertex("b3d_get_vertex_second_uv", mesh, index, |vertex| vertex.second_uv.into())
}

/// Sets a vertex's colour, 0 to 255, which multiplies the entity's. It starts white, or as the colour of its material in a file.
///
/// `alpha` is from 0 to 1, and shows where the mesh is [blended](crate::b3d_set_entity_blend). Numbers that overshoot are clamped.
#[doc(alias = "b3dSetVertexColor")]
#[track_caller]
pub fn b3d_set_vertex_color(mesh: Entity, index: i32, r: f32, g: f32, b: f32, alpha: f32) {
    let color = check::color(r, g, b).and_then(|color| {
        Ok(Color { a: check::finite("alpha", alpha)?.clamp(0.0, 1.0), ..units::linear(color) })
    });
    edit_vertex("b3d_set_vertex_color", mesh, index, color, |vertex, color| vertex.color = color)
}

/// A vertex's colour, to the nearest of 0 to 255, and its alpha.
#[doc(alias = "b3dGetVertexColor")]
#[track_caller]
pub fn b3d_get_vertex_color(mesh: Entity, index: i32) -> (Vec3, f32) {
    read_vertex("b3d_get_vertex_color", mesh, index, |vertex| {
        let [r, g, b, _] = vertex.color.to_srgb().map(f32::from);
        (Vec3::new(r, g, b), vertex.color.a)
    })
}
