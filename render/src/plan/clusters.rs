//! Clustered lighting: divides a camera's frustum into clusters and lists the local lights that reach each, so
//! that a fragment loops over only the lights near it.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use super::CameraView;
use crate::bounds::normalize_plane;

/// `CLUSTERS` in `lights.wgsl`: tiles across and down the viewport, and slices in depth.
pub const COLUMNS: usize = 24;
pub const ROWS: usize = 14;
const SLICES: usize = 24;
const COUNT: usize = COLUMNS * ROWS * SLICES;
/// Slices are spaced exponentially in depth, over at most this ratio of far to near.
const MAX_DEPTH_RATIO: f32 = 256.0;

/// The bounding sphere of a light, relative to the camera.
#[derive(Clone, Copy)]
pub struct LightSphere {
    pub offset: Vec3,
    pub radius: f32,
}

#[derive(Default)]
pub struct Clusters {
    /// `clusters` in `lights.wgsl`.
    pub table: Vec<u32>,
    /// The scale and shift from log2(depth) to a slice.
    pub slices: Vec2,
}

impl Clusters {
    pub fn new(camera_view: &CameraView, spheres: &[LightSphere]) -> Self {
        let depths = |sphere: &LightSphere| {
            [-1.0, 1.0].map(|it| sphere.offset.dot(camera_view.view.axes.z_axis) + it * sphere.radius)
        };
        let (near, far) = (camera_view.camera.near, camera_view.camera.far);
        let far = spheres.iter().map(|sphere| depths(sphere)[1]).fold(near, f32::max).min(far);
        let near =
            spheres.iter().map(|sphere| depths(sphere)[0]).fold(far, f32::min).max(far / MAX_DEPTH_RATIO);
        // The first and last slices are unbounded, so they are kept outside the lights' range of depths where
        // possible.
        let scale = (SLICES - 2) as f32 / (far / near).log2().max(0.1);
        let slices = Vec2::new(scale, 1.0 - near.log2() * scale);
        let slice = |depth: f32| ((depth.max(1e-9).log2() * slices.x + slices.y) as usize).min(SLICES - 1);

        let (columns, rows) = (tile_planes(camera_view, 0, COLUMNS), tile_planes(camera_view, 1, ROWS));
        let ranges = |sphere: &LightSphere| {
            let [first, last] = depths(sphere).map(slice);
            [tiles(&columns, sphere), tiles(&rows, sphere), first..last + 1]
        };
        let cluster_ranges: Vec<_> = spheres.iter().map(ranges).collect();

        // A counting sort: count each cluster's lights, take prefix sums, and fill each list from its end,
        // which leaves the entry at its start.
        let mut table = vec![0; COUNT + 1];
        cluster_ranges.iter().for_each(|ranges| each_cluster(ranges, |cluster| table[cluster] += 1));
        let mut end = table.len() as u32;
        for entry in &mut table {
            end += *entry;
            *entry = end;
        }
        table.resize(end as usize, 0);
        for (light, ranges) in (0..).zip(&cluster_ranges) {
            each_cluster(ranges, |cluster| {
                table[cluster] -= 1;
                let index = table[cluster] as usize;
                table[index] = light;
            });
        }
        Self { table, slices }
    }
}

/// The planes between and around the tiles along one axis of clip space, each facing the later tiles.
fn tile_planes(camera_view: &CameraView, axis: usize, tiles: usize) -> Vec<Vec4> {
    let [along, w] = [axis, 3].map(|row| camera_view.view.view_projection.row(row));
    (0..=tiles).map(|index| normalize_plane(along - w * (2.0 * index as f32 / tiles as f32 - 1.0))).collect()
}

fn tiles(tile_planes: &[Vec4], sphere: &LightSphere) -> Range<usize> {
    let distance = |plane: Vec4| plane.dot(sphere.offset.extend(1.0));
    let touches =
        |sides: &[Vec4]| distance(sides[0]) >= -sphere.radius && distance(sides[1]) <= sphere.radius;
    let (first, last) = (tile_planes.windows(2).position(touches), tile_planes.windows(2).rposition(touches));
    first.zip(last).map_or(0..0, |(first, last)| first..last + 1)
}

fn each_cluster([columns, rows, slices]: &[Range<usize>; 3], mut visit: impl FnMut(usize)) {
    for slice in slices.clone() {
        for row in rows.clone() {
            columns.clone().for_each(|column| visit((slice * ROWS + row) * COLUMNS + column));
        }
    }
}
