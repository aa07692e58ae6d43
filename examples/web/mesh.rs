//! The triangles that a shape is drawn with.

use std::f32::consts::{FRAC_PI_2, TAU};

use b3d_physics::{Shape, ShapeKind};
use glam::{Vec2, Vec3};

/// The sides of a round shape.
const SIDES: u32 = 16;

/// A position and a normal.
type Corner = [Vec3; 2];

/// Three for each triangle. It draws the kinds of shape that the page's scenes have.
pub fn corners(shape: &Shape) -> Vec<Corner> {
    match shape.kind() {
        ShapeKind::Sphere { radius } => capsule(radius, 0.0),
        ShapeKind::Capsule { radius, ends } => capsule(radius, ends[1].y.abs()),
        ShapeKind::Cylinder { radius, height } => {
            let (y, rim) = (0.5 * height, |y| Vec2::new(radius, y));
            let (bottom, top) = ([Vec2::Y * -y, rim(-y)], [rim(y), Vec2::Y * y]);
            let faces = [(bottom, -Vec2::Y), ([rim(-y), rim(y)], Vec2::X), (top, Vec2::Y)];
            lathe(&faces.map(|(points, normal)| points.map(|point| [point, normal])).concat())
        }
        ShapeKind::Cuboid { size } => {
            let signs = |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
            let points = Vec::from_iter((0..8).map(|bits| size * signs(bits)));
            Shape::hull(&points).map_or(Vec::new(), |hull| corners(&hull))
        }
        ShapeKind::Hull { vertices, triangles } | ShapeKind::Mesh { vertices, triangles } => {
            let flat = |triangle: [u32; 3]| {
                let [a, b, c] = triangle.map(|index| vertices[index as usize]);
                [a, b, c].map(|point| [point, (b - a).cross(c - a).normalize_or_zero()])
            };
            triangles.into_iter().flat_map(flat).collect()
        }
        ShapeKind::Compound { parts } => {
            let placed = parts.into_iter().flat_map(|(part, at, turn)| {
                corners(&part).into_iter().map(move |[point, normal]| [at + turn * point, turn * normal])
            });
            placed.collect()
        }
        _ => Vec::new(),
    }
}

fn capsule(radius: f32, half_length: f32) -> Vec<Corner> {
    let ring = |quarter: f32, y: f32, nth: u8| {
        let normal = Vec2::from_angle((quarter + f32::from(nth) / 4.0) * FRAC_PI_2);
        [normal * radius + Vec2::Y * y, normal]
    };
    let [lower, upper] = [(-1.0, -half_length), (0.0, half_length)]
        .map(|(quarter, y)| (0..=4).map(move |nth| ring(quarter, y, nth)));
    lathe(&Vec::from_iter(lower.chain(upper)))
}

/// Turns an outline about Y. Each of its points has a normal, and they go upwards.
fn lathe(outline: &[[Vec2; 2]]) -> Vec<Corner> {
    let turned = |point: &[Vec2; 2], side: u32| {
        let (sine, cosine) = (TAU * side as f32 / SIDES as f32).sin_cos();
        point.map(|Vec2 { x, y }| Vec3::new(x * cosine, y, x * sine))
    };
    let quads = outline.array_windows().flat_map(|[low, high]| {
        (0..SIDES).map(move |side| [(low, side), (high, side), (high, side + 1), (low, side + 1)])
    });
    quads.flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).map(|(point, side)| turned(point, side)).collect()
}
