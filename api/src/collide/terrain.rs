//! Sweeps against a terrain's triangles, and its height in the world.

use b3d_physics::HeightField;
use glam::{DAffine3, DMat2, DVec2, DVec3, Mat3A, UVec2, Vec3A, Vec3Swizzles};

use super::sweep::{SweepHit, SweptSphere};
use super::swept_aabb::{RELATIVE_MARGIN, SweptAabb};
use crate::assets::{TerrainData, cell_triangles};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holes {
    Open,
    Filled,
}

/// The first hit on a field that `matrix` takes to the world. Its part is the cell's material.
pub(super) fn cast_terrain(
    sweep: &SweptSphere,
    field: &HeightField,
    matrix: DAffine3,
    holes: Holes,
) -> Option<SweepHit> {
    let cells = UVec2::new(field.columns(), field.rows());
    let axes = Mat3A::from(matrix.matrix3.as_mat3());
    let [low, high] = field.height_range(0..cells.x, 0..cells.y);
    let extent = Vec3A::new(cells.x as f32, high.max(-low), cells.y as f32);
    let swept = SweptAabb::new(sweep, matrix.translation, axes.abs() * extent * RELATIVE_MARGIN);
    // When the sweep enters the bounds of a square of cells, which may pass the field's edge.
    let entry = |first: UVec2, side: u32| {
        let end = (first + side).min(cells);
        let [low, high] = field.height_range(first.x..end.x, first.y..end.y);
        let (min, max) =
            (Vec3A::new(first.x as f32, low, first.y as f32), Vec3A::new(end.x as f32, high, end.y as f32));
        let (middle, half) = (axes * min.midpoint(max), axes.abs() * (max - min) * 0.5);
        swept.entry((middle - half, middle + half))
    };

    // A depth-first descent of the quadtree, nearest square first.
    let mut best: Option<SweepHit> = None;
    let mut waiting = vec![(f32::MIN, UVec2::ZERO, cells.max_element().next_power_of_two())];
    while let Some((toi, first, side)) = waiting.pop() {
        if best.is_some_and(|best| best.toi < toi.into()) {
            continue;
        }
        if side > 1 {
            let (start, half) = (waiting.len(), side / 2);
            let quarters = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| first + corner * half);
            let inside = quarters.into_iter().filter(|quarter| quarter.cmplt(cells).all());
            waiting.extend(inside.filter_map(|quarter| Some((entry(quarter, half)?, quarter, half))));
            waiting[start..].sort_by(|one, other| other.0.total_cmp(&one.0));
        } else if holes == Holes::Filled || matches!(field.is_hole(first.x, first.y), Ok(false)) {
            let part = field.material(first.x, first.y).unwrap_or_default().into();
            for triangle in cell_triangles(field, first.x, first.y) {
                let hit = sweep.triangle(triangle.map(|corner| matrix.transform_point3(corner.as_dvec3())));
                if let Some(hit) = hit.filter(|hit| best.is_none_or(|best| hit.toi < best.toi)) {
                    best = Some(SweepHit { part, ..hit });
                }
            }
        }
    }
    best
}

/// The world's Y of the highest point of a terrain that is over or under a point of the world's X and Z, hole or not. Beside
/// the terrain it is that of a point on the edge.
pub(crate) fn terrain_y(terrain: &TerrainData, matrix: DAffine3, point: DVec2) -> f64 {
    let (field, (min, max)) = (&terrain.field, terrain.bounds());
    if matrix.y_axis.xz() != DVec2::ZERO {
        let middle = matrix.transform_point3(min.midpoint(max).as_dvec3()).y;
        let reach = (matrix.matrix3.abs() * (max - min).as_dvec3()).y + 1.0;
        let ray = SweptSphere {
            start: DVec3::new(point.x, middle + reach, point.y),
            delta: DVec3::NEG_Y * 2.0 * reach,
            radius: 0.0,
        };
        if let Some(hit) = cast_terrain(&ray, field, matrix, Holes::Filled) {
            return hit.point.y;
        }
    }
    let cell = DMat2::from_cols(matrix.x_axis.xz(), matrix.z_axis.xz()).inverse()
        * (point - matrix.translation.xz());
    // A terrain that covers no area has no inverse, and `max` turns that NaN into 0.
    let (x, z) = (cell.x.max(0.0).min(max.x.into()), cell.y.max(0.0).min(max.z.into()));
    let height = field.height_at(x as f32, z as f32).unwrap_or_default();
    matrix.transform_point3(DVec3::new(x, height.into(), z)).y
}
