//! Cuts a camera's view into clusters, and lists the local lights that reach each, so that a pixel pays
//! only for the lights near it.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use super::Shot;
use crate::bounds::normalized;

/// `CLUSTERS` in `lights.wgsl`: tiles across and down the viewport, and slices in depth.
pub const COLUMNS: usize = 24;
pub const ROWS: usize = 14;
const SLICES: usize = 24;
const COUNT: usize = COLUMNS * ROWS * SLICES;
/// The slices grow evenly in ratio, over at most this ratio of depths.
const MAX_DEPTH_RATIO: f32 = 256.0;

/// The reach of a light, from the eye.
#[derive(Clone, Copy)]
pub struct Ball {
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
    pub fn new(shot: &Shot<'_>, balls: &[Ball]) -> Self {
        let depths =
            |ball: &Ball| [-1.0, 1.0].map(|it| ball.offset.dot(shot.view.axes.z_axis) + it * ball.radius);
        let (near, far) = (shot.camera.near, shot.camera.far);
        let far = balls.iter().map(|ball| depths(ball)[1]).fold(near, f32::max).min(far);
        let near = balls.iter().map(|ball| depths(ball)[0]).fold(far, f32::min).max(far / MAX_DEPTH_RATIO);
        // The first and last slices go on for ever, so they are left outside the lights where they can be.
        let scale = (SLICES - 2) as f32 / (far / near).log2().max(0.1);
        let slices = Vec2::new(scale, 1.0 - near.log2() * scale);
        let slice = |depth: f32| ((depth.max(1e-9).log2() * slices.x + slices.y) as usize).min(SLICES - 1);

        let (columns, rows) = (dividers(shot, 0, COLUMNS), dividers(shot, 1, ROWS));
        let reach = |ball: &Ball| {
            let [first, last] = depths(ball).map(slice);
            [tiles(&columns, ball), tiles(&rows, ball), first..last + 1]
        };
        let boxes: Vec<_> = balls.iter().map(reach).collect();

        // Each entry first counts its list, then marks its end, and is brought to its start by filling it.
        let mut table = vec![0; COUNT + 1];
        boxes.iter().for_each(|reach| each_cluster(reach, |cluster| table[cluster] += 1));
        let mut end = table.len() as u32;
        for entry in &mut table {
            end += *entry;
            *entry = end;
        }
        table.resize(end as usize, 0);
        for (light, reach) in (0..).zip(&boxes) {
            each_cluster(reach, |cluster| {
                table[cluster] -= 1;
                let place = table[cluster] as usize;
                table[place] = light;
            });
        }
        Self { table, slices }
    }
}

/// The planes between and around the tiles along one axis of clip space, each facing the later tiles.
fn dividers(shot: &Shot<'_>, axis: usize, tiles: usize) -> Vec<Vec4> {
    let [along, w] = [axis, 3].map(|row| shot.view.clip_from_offset.row(row));
    (0..=tiles).map(|index| normalized(along - w * (2.0 * index as f32 / tiles as f32 - 1.0))).collect()
}

fn tiles(dividers: &[Vec4], ball: &Ball) -> Range<usize> {
    let past = |plane: Vec4| plane.dot(ball.offset.extend(1.0));
    let touches = |sides: &[Vec4]| past(sides[0]) >= -ball.radius && past(sides[1]) <= ball.radius;
    let (first, last) = (dividers.windows(2).position(touches), dividers.windows(2).rposition(touches));
    first.zip(last).map_or(0..0, |(first, last)| first..last + 1)
}

fn each_cluster([columns, rows, slices]: &[Range<usize>; 3], mut visit: impl FnMut(usize)) {
    for slice in slices.clone() {
        for row in rows.clone() {
            columns.clone().for_each(|column| visit((slice * ROWS + row) * COLUMNS + column));
        }
    }
}
