//! Approximating a concave mesh by convex hulls.
//!
//! The mesh is cut into up to twice as many pieces as are wanted. They are then merged, starting with the pair whose
//! hull adds the least volume.

use std::panic::catch_unwind;

use glam::{Quat, Vec3};

use super::cuts::cut;
use super::{Geometry, Shape};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_HULLS, MIN_SIZE};
use crate::base::portable::{MinMax, Reduce};
use crate::base::validate::within;

/// Pieces are merged even below the limit on their number, if that adds under this fraction to their volume.
const FREE_MERGE_FRACTION: f32 = 0.01;
/// A flat piece is made this thick, as a fraction of the mesh's length.
const SHEET_FRACTION: f32 = 1e-3;
/// A narrow side of the mesh is stretched to this fraction of its length, so that the voxels resolve it. Convexity does not change with scale.
const MIN_ASPECT: f32 = 2.0 / 3.0;
/// The most that it is stretched, since a sheet has no thickness to resolve.
const MAX_STRETCH: f32 = 16.0;

impl Shape {
    /// A compound of at most `max_hulls` convex hulls that follows a mesh, hollows and all.
    ///
    /// It is solid where the mesh is closed, and is faster to collide than a mesh on a dynamic body. It resolves features of about
    /// a fiftieth of the mesh's size along each axis, and takes about a second to make, so make it once and clone it.
    ///
    /// # Errors
    /// As for [`Self::mesh`], or if `max_hulls` is not from 1 to [`MAX_HULLS`].
    #[doc(alias = "vhacd", alias = "convex_decomposition")]
    pub fn decomposed(vertices: &[Vec3], triangles: &[[u32; 3]], max_hulls: usize) -> Result<Self> {
        within("the number of hulls", max_hulls as f32, 1.0..=MAX_HULLS as f32)?;
        let whole = Self::mesh(vertices, triangles)?;
        let Geometry::Mesh(mesh) = whole.geometry() else { unreachable!("it was made as one") };
        // The tolerances of parry's voxeliser are absolute.
        let (center, length) = (Vec3::from(mesh.bounds.0), 2.0 * mesh.bounds.1.fmax_element());
        let unit = Vec3::from(mesh.bounds.1)
            .map(|half| (2.0 * half / MIN_ASPECT).clamp(length / MAX_STRETCH, length));
        let scaled: Vec<Vec3> = mesh.vertices.iter().map(|vertex| (vertex - center) / unit).collect();
        let pieces = match max_hulls {
            1 => vec![scaled],
            _ => catch_unwind(|| cut(&scaled, &mesh.triangles, 2 * max_hulls))
                .map_err(|_| Error::UnsupportedShape { reason: "parry cannot voxelise this mesh" })?,
        };

        let thickness = MIN_SIZE.fmax(SHEET_FRACTION * length);
        let hulls = pieces.into_iter().filter(|points| !points.is_empty()).map(|points| {
            thick_hull(&points.iter().map(|point| point * unit + center).collect::<Vec<_>>(), thickness)
        });
        let hulls = merged(hulls.collect::<Result<_>>()?, max_hulls)?;
        Self::compound(hulls.into_iter().map(|hull| (hull, Vec3::ZERO, Quat::IDENTITY)))
    }
}

fn thick_hull(points: &[Vec3], thickness: f32) -> Result<Shape> {
    Shape::hull(points).or_else(|_| {
        let offsets = Vec3::AXES.map(|axis| [axis * thickness, -axis * thickness]);
        let padded =
            points.iter().flat_map(|point| offsets.as_flattened().iter().map(move |offset| point + offset));
        Shape::hull(&padded.collect::<Vec<_>>())
    })
}

fn merged(mut hulls: Vec<Shape>, max_hulls: usize) -> Result<Vec<Shape>> {
    let added_volume = |a: &Shape, b: &Shape| Ok(hull_of_both(a, b)?.volume() - a.volume() - b.volume());
    // For each hull, the cost of merging it with each earlier one.
    let mut costs = Vec::<Vec<f32>>::new();
    loop {
        while let Some(hull) = hulls.get(costs.len()) {
            costs.push(
                hulls[..costs.len()].iter().map(|other| added_volume(hull, other)).collect::<Result<_>>()?,
            );
        }
        let is_needed = |&(pair, cost): &([usize; 2], f32)| {
            hulls.len() > max_hulls
                || cost < FREE_MERGE_FRACTION * pair.iter().map(|&it| hulls[it].volume()).sum::<f32>()
        };
        let rows = costs.iter().enumerate();
        let pairs = rows.flat_map(|(later, row)| {
            row.iter().enumerate().map(move |(earlier, &cost)| ([later, earlier], cost))
        });
        let Some((pair, _)) = pairs.filter(is_needed).min_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Ok(hulls);
        };
        let [a, b] = pair.map(|index| {
            costs.remove(index);
            costs[index..].iter_mut().for_each(|row| _ = row.remove(index));
            hulls.remove(index)
        });
        hulls.push(hull_of_both(&a, &b)?);
    }
}

fn hull_of_both(a: &Shape, b: &Shape) -> Result<Shape> {
    let vertices = [a, b].into_iter().flat_map(|shape| match shape.geometry() {
        Geometry::Hull(hull) => &hull.vertices[..],
        _ => &[],
    });
    Shape::hull(&vertices.map(|&vertex| vertex.into()).collect::<Vec<_>>())
}
