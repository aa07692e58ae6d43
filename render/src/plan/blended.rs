//! Culls a camera's blended parts on the CPU, and sorts them back to front.

use std::cmp::Reverse;
use std::ops::Range;

use super::painter::{self, Volume};
use super::{BatchDraws, CameraView, DrawList};
use crate::Blend;
use crate::features::GLASS;
use crate::gpu_instance::GpuInstance;

/// How many times a view's picture is copied for glass to refract. The nearest glass gets the copies.
const MAX_BACKDROPS: usize = 4;

/// What a run of parts refracts.
#[derive(Clone, Copy, PartialEq)]
pub enum Backdrop {
    /// The last copy, if it is glass.
    Last,
    /// A copy that is made just before it.
    New,
    /// Nothing, although it is glass. It is blended instead, so that what is behind it still shows.
    Missing,
}

#[derive(Clone, Copy)]
struct SortEntry {
    order: i32,
    distance: f32,
    record: u32,
    draw: u32,
    volume: u32,
    backdrop: Backdrop,
}

/// The parts of one draw call.
pub struct BlendedRun {
    /// An index into [`DrawList::blended`].
    pub draw: usize,
    pub records: Range<usize>,
    pub backdrop: Backdrop,
}

#[derive(Default)]
pub struct BlendedQueue {
    pub records: Vec<GpuInstance>,
    /// From the highest order to the lowest.
    pub runs: Vec<BlendedRun>,
    /// The instances that have no opaque part, and so are not counted by the GPU.
    pub instances: u64,
    pub triangles: u64,
}

impl BlendedQueue {
    pub fn new(list: &DrawList<'_>, CameraView { camera, view, selector, .. }: &CameraView) -> Self {
        let batches = Vec::from_iter(
            list.batches
                .iter()
                .filter(|batch| !batch.blended.is_empty() && batch.layers & camera.layers != 0),
        );
        // Particles alone are in order once they are sorted.
        let is_glass = |draw: usize| list.blended[draw].features & GLASS != 0;
        let has_volume = |batch: &&BatchDraws<'_>| {
            batch.moving_bounds.is_none() || batch.blended.iter().any(|&draw| is_glass(draw))
        };
        let needs_volumes = batches.iter().any(has_volume)
            && list
                .blended
                .iter()
                .any(|draw| draw.blend != list.blended[0].blend || draw.blend == Some(Blend::Alpha));

        let (mut sorted, mut items, mut volumes) = (Self::default(), Vec::new(), Vec::new());
        for batch in batches {
            for &member in batch.members {
                let transform = list.transforms[member as usize].matrix();
                if list.appearances[member as usize].color[3] <= 0.0
                    || !view.frustum.intersects_box(&batch.bounds, &transform)
                    || !batch.is_chosen(selector, &transform, 0.0)
                {
                    continue;
                }
                sorted.instances += u64::from(batch.opaque.is_empty());
                for &draw in &batch.blended {
                    let (part, order) = (list.blended[draw].part, list.blended[draw].order);
                    let bounds = batch.moving_bounds.as_ref().unwrap_or(&part.bounds);
                    let offset = transform.transform_point3(bounds.center) - view.frustum.eye;
                    // Unlike depth, distance does not change as the camera turns.
                    let distance = if view.is_orthographic {
                        offset.dot(view.axes.z_axis)
                    } else {
                        offset.length_squared()
                    };
                    items.push(SortEntry {
                        order,
                        distance,
                        record: member,
                        draw: draw as u32,
                        volume: volumes.len() as u32,
                        backdrop: Backdrop::Last,
                    });
                    if needs_volumes {
                        volumes.push(Volume::new(
                            view,
                            &transform,
                            bounds,
                            batch.moving_bounds.is_none().then_some(part.is_box),
                        ));
                    }
                }
            }
        }
        items.sort_unstable_by(|one, other| {
            let by_order = Reverse(one.order).cmp(&Reverse(other.order));
            by_order
                .then(other.distance.total_cmp(&one.distance))
                .then_with(|| (one.record, one.draw).cmp(&(other.record, other.draw)))
        });
        if needs_volumes {
            for of_one_order in items.chunk_by_mut(|one, other| one.order == other.order) {
                painter::resolve(of_one_order, |item| &volumes[item.volume as usize]);
            }
        }

        // Additive and multiplicative blends are each commutative, so a run of either is regrouped by draw.
        let blend = |item: &SortEntry| list.blended[item.draw as usize].blend;
        for neighbours in
            items.chunk_by_mut(|one, other| (one.order, blend(one)) == (other.order, blend(other)))
        {
            if blend(&neighbours[0]) != Some(Blend::Alpha) {
                neighbours.sort_by_key(|item| item.draw);
            }
        }
        if needs_volumes && (0..list.blended.len()).any(is_glass) {
            assign_backdrops(&mut items, &volumes, is_glass);
        }
        sorted.add_runs(list, &items);
        sorted
    }

    fn add_runs(&mut self, list: &DrawList<'_>, items: &[SortEntry]) {
        self.records.reserve(items.len());
        for run in items.chunk_by(|one, other| one.draw == other.draw && other.backdrop != Backdrop::New) {
            let (draw, start) = (run[0].draw as usize, self.records.len());
            self.records.extend(run.iter().map(|item| list.record(item.record)));
            self.runs.push(BlendedRun {
                draw,
                records: start..self.records.len(),
                backdrop: run[0].backdrop,
            });
            self.triangles += (list.blended[draw].instance_indices().len() / 3 * run.len()) as u64;
        }
    }
}

/// Glass needs a new copy if something has been drawn behind it since the last.
fn assign_backdrops(items: &mut [SortEntry], volumes: &[Volume], is_glass: impl Fn(usize) -> bool) {
    let (mut copies, mut drawn, mut order) = (Vec::new(), [0; 32], None);
    for (place, item) in items.iter().enumerate() {
        if order.replace(item.order) != Some(item.order) {
            drawn.fill(u32::MAX);
        }
        let (rows, columns) = volumes[item.volume as usize].cells();
        if is_glass(item.draw as usize)
            && (copies.is_empty() || rows.clone().any(|row| drawn[row] & columns != 0))
        {
            copies.push(place);
            drawn.fill(0);
        }
        rows.for_each(|row| drawn[row] |= columns);
    }
    let made = &copies[copies.len().saturating_sub(MAX_BACKDROPS)..];
    made.iter().for_each(|&place| items[place].backdrop = Backdrop::New);
    let before = &mut items[..made.first().copied().unwrap_or(0)];
    before
        .iter_mut()
        .filter(|item| is_glass(item.draw as usize))
        .for_each(|item| item.backdrop = Backdrop::Missing);
}
