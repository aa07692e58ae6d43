//! The triangles of a mesh or a height field that are near one convex shape.
//!
//! They are copies, since in the mesh each is several cache misses away. Reading them is most of their cost, so only the
//! corners are kept, and the planes are computed four at a time.

use glam::{Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::base::aabb::Aabb;
use crate::base::portable::{MinMax, Reduce};
use crate::base::simd::prefetch;
use crate::base::stored::{is_arm, is_unit};
use crate::geometry::Vec3x4;
use crate::geometry::convex::{Capsule, ConvexPart, Cuboid, Triangle};
use crate::geometry::shape::Geometry;

/// How much further than needed the triangles are fetched, as a fraction of the shape's size.
const FETCH_MARGIN: f32 = 0.25;
/// A region grows for an impact. It shrinks once it has been twice as large as needed for this many visits.
const MAX_OVERSIZED_VISITS: u16 = 3;
/// The most that is prefetched (bytes).
const PREFETCHED: usize = 1536;

/// It is fetched from the BVH again only when the shape leaves its region.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TriangleCache {
    region: Region,
    /// That of a height field, when they were fetched.
    revision: u32,
    count: u32,
    oversized_visits: u16,
    quads: Vec<Quad>,
}

/// One of its triangles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CachedTriangle {
    /// Its position in the cache.
    pub index: u32,
    /// Its index in the mesh.
    pub part: u32,
    pub triangle: Triangle,
    /// Their axis of maximum separation when it was last searched for, or zero.
    pub axis: Vec3A,
}

/// Four triangles, in the mesh's space.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Quad {
    corners: [Vec3x4; 3],
    axes: [Vec3; 4],
    parts: [u32; 4],
}

/// The [`Envelope`] that triangles were fetched for, without padding.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Region {
    center: Vec3,
    half_axes: [Vec3; 3],
    radius: f32,
}

/// A rounded oriented box around a convex shape: the centre, plus or minus each half-axis, inflated by the radius.
#[derive(Clone, Copy)]
pub(crate) struct Envelope {
    center: Vec3A,
    half_axes: [Vec3A; 3],
    radius: f32,
}

impl TriangleCache {
    /// Gives `each` the triangles that may intersect an envelope. The mesh's origin is at `origin` in the envelope's space,
    /// and so they are placed.
    #[inline(always)]
    pub fn visit(
        &mut self,
        mesh: &Geometry,
        origin: Vec3A,
        envelope: Envelope,
        mut each: impl FnMut(CachedTriangle),
    ) {
        let envelope = Envelope { center: envelope.center - origin, ..envelope };
        let revision = if let Geometry::HeightField(surface) = mesh { surface.revision } else { 0 };
        self.oversized_visits =
            if self.region.radius > 2.0 * envelope.fetch_radius() { self.oversized_visits + 1 } else { 0 };
        if std::mem::replace(&mut self.revision, revision) != revision
            || self.oversized_visits > MAX_OVERSIZED_VISITS
            || !self.region.contains(&envelope)
        {
            self.fetch(mesh, envelope);
        }
        for (first, quad) in (0..).step_by(4).zip(&self.quads) {
            let (normals, mut met) = quad.test(&envelope);
            met &= (1 << (self.count - first).min(4)) - 1;
            while met != 0 {
                let lane = met.trailing_zeros() as usize % 4;
                met &= met - 1;
                let [a, b, c] = &quad.corners;
                let corners = [a.lane(lane) + origin, b.lane(lane) + origin, c.lane(lane) + origin];
                each(CachedTriangle {
                    index: first + lane as u32,
                    part: quad.parts[lane],
                    // It is tested against no other triangle, so it needs no skin.
                    triangle: Triangle { corners, normal: normals.lane(lane), skin: 0.0 },
                    axis: quad.axes[lane].into(),
                });
            }
        }
    }

    /// For one that was deserialised.
    pub fn is_valid(&self, mesh: &Geometry) -> bool {
        let Region { center, half_axes, radius } = self.region;
        let is_sound = |quad: &Quad, lane: usize| {
            quad.parts[lane] < mesh.part_count()
                && quad.corners.iter().all(|corner| is_arm(corner.lane(lane)))
                && (quad.axes[lane] == Vec3::ZERO || is_unit(quad.axes[lane]))
        };
        self.quads.len() == self.count.div_ceil(4) as usize
            && self.oversized_visits <= MAX_OVERSIZED_VISITS + 1
            && (center.is_finite() && half_axes.into_iter().all(is_arm) && radius.is_finite())
            && self.quads.iter().all(|quad| (0..4).all(|lane| is_sound(quad, lane)))
    }

    pub fn set_axis(&mut self, index: u32, axis: Vec3A) {
        self.quads[index as usize / 4].axes[index as usize % 4] = axis.into();
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch(self.quads.as_ptr(), size_of_val(&self.quads[..]).min(PREFETCHED));
    }

    fn fetch(&mut self, mesh: &Geometry, needed: Envelope) {
        let envelope @ Envelope { center, half_axes, radius } =
            Envelope { radius: needed.fetch_radius(), ..needed };
        let half = envelope.half_extents();
        self.region = Region { center: center.into(), half_axes: half_axes.map(Vec3::from), radius };

        let mut found = SmallVec::<[([Vec3; 3], u32); 64]>::new();
        mesh.visit_triangles(&Aabb::from_center(center, half + radius), |index, corners| {
            found.push((corners.map(Vec3::from), index))
        });
        let mut count = 0;
        for first in (0..found.len()).step_by(4) {
            let (_, met) = Quad::new(&found[first..]).test(&envelope);
            for index in first..found.len().min(first + 4) {
                found[count] = found[index];
                count += (met >> (index - first) & 1) as usize;
            }
        }
        self.count = count as u32;
        // Their axes would take longer to find again than the triangles do.
        let axes = self.quads.iter().flat_map(|quad| quad.parts.into_iter().zip(quad.axes));
        let mut axes: SmallVec<[(u32, Vec3); 32]> = axes.filter(|(_, axis)| *axis != Vec3::ZERO).collect();
        axes.sort_unstable_by_key(|&(part, _)| part);
        self.quads.clear();
        self.quads.reserve_exact(count.div_ceil(4));
        self.quads.extend(found[..count].chunks(4).map(Quad::new));
        for (index, (_, part)) in (0..).zip(&found[..count]).take_while(|_| !axes.is_empty()) {
            if let Ok(nth) = axes.binary_search_by_key(part, |&(part, _)| part) {
                self.set_axis(index, axes[nth].1.into());
            }
        }
    }
}

impl Quad {
    /// Of the first four of some triangles, each with its index. If there are fewer, the last is repeated.
    #[inline]
    fn new(triangles: &[([Vec3; 3], u32)]) -> Self {
        let lanes = [0, 1, 2, 3].map(|lane: usize| &triangles[lane.min(triangles.len() - 1)]);
        let [a, b, c, d] = lanes.map(|lane| &lane.0);
        let corner = |nth: usize| {
            Vec3x4::from_fn(|axis| Vec4::new(a[nth][axis], b[nth][axis], c[nth][axis], d[nth][axis]))
        };
        Self {
            corners: [corner(0), corner(1), corner(2)],
            axes: [Vec3::ZERO; 4],
            parts: lanes.map(|lane| lane.1),
        }
    }

    /// Their unit normals, and a bit for each that is clear only if it is certain not to intersect the envelope.
    #[inline(always)]
    fn test(&self, Envelope { center, half_axes: [x, y, z], radius }: &Envelope) -> (Vec3x4, u32) {
        let [a, b, c] = self.corners;
        let center = Vec3x4::splat(*center);
        let spread = |axis: &Vec3x4| axis.dot(*x).abs() + axis.dot(*y).abs() + axis.dot(*z).abs();

        let normal = (b - a).cross(&(c - a)).normalize_or(Vec3A::Y);
        let height = (normal.dot_lanes(&(center - a)).abs() - spread(&normal)).fmax(Vec4::ZERO);
        // The square of the distance beyond an edge that the radius still reaches.
        let reach = radius * radius - height * height;
        let reaches = |from: Vec3x4, to: Vec3x4| {
            let outwards = (to - from).cross(&normal);
            let gap = (outwards.dot_lanes(&(center - from)) - spread(&outwards)).fmax(Vec4::ZERO);
            (gap * gap).cmple(reach * outwards.dot_lanes(&outwards))
        };
        (normal, (reaches(a, b) & reaches(b, c) & reaches(c, a)).bitmask())
    }
}

impl Region {
    #[inline]
    fn contains(&self, Envelope { center, half_axes, radius }: &Envelope) -> bool {
        let moved = |now: Vec3A, then: Vec3| (now - Vec3A::from(then)).abs();
        let [x, y, z] = self.half_axes;
        let most = moved(*center, self.center)
            + moved(half_axes[0], x)
            + moved(half_axes[1], y)
            + moved(half_axes[2], z);
        most.length() + radius < self.radius
    }
}

impl Envelope {
    /// Of a shape moved by `translation`, and inflated by `margin`.
    #[inline]
    pub fn new(shape: &ConvexPart, translation: Vec3A, margin: f32) -> Self {
        let bounds = shape.aabb();
        let half_axes = match shape {
            ConvexPart::Sphere(_) => [Vec3A::ZERO; 3],
            ConvexPart::Capsule(Capsule { ends: [from, to], .. }) => {
                [0.5 * (to - from), Vec3A::ZERO, Vec3A::ZERO]
            }
            ConvexPart::Cuboid(Cuboid { axes, half, .. }) => {
                [axes.x_axis * half.x, axes.y_axis * half.y, axes.z_axis * half.z]
            }
            _ => Vec3A::AXES.map(|axis| axis * bounds.half_extents()),
        };
        Self { center: bounds.center() + translation, half_axes, radius: shape.radius() + margin }
    }

    /// Without its radius.
    #[inline]
    fn half_extents(&self) -> Vec3A {
        self.half_axes[0].abs() + self.half_axes[1].abs() + self.half_axes[2].abs()
    }

    #[inline]
    fn fetch_radius(&self) -> f32 {
        self.radius + FETCH_MARGIN * (self.half_extents().fmax_element() + self.radius)
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::geometry::shape::Shape;
    use crate::geometry::{PlacedShape, Tolerance, axis};

    #[test]
    fn a_wandering_shape_is_given_every_triangle_that_it_is_near() {
        for (seed, scale) in (0..).zip([0.01, 1.0, 100.0]) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut next = || Vec3::from_array([(); 3].map(|()| random.f32() - 0.5));
            let centers: Vec<_> = (0..400).map(|_| 4.0 * next()).collect();
            let corners: Vec<_> =
                centers.iter().flat_map(|&it| [(); 3].map(|()| scale * (it + next()))).collect();
            let indices: Vec<_> = (0..400).map(|nth| [0, 1, 2].map(|corner| 3 * nth + corner)).collect();
            let soup = Shape::mesh(&corners, &indices).unwrap();
            let mesh = soup.geometry();

            let sizes = scale * Vec3::new(0.3, 1.5, 0.8);
            for shape in [
                Shape::sphere(sizes.x),
                Shape::capsule(sizes.x, sizes.y),
                Shape::cuboid(sizes),
                Shape::cylinder(sizes.x, sizes.y),
            ] {
                let (shape, mut cache, margin) = (shape.unwrap(), TriangleCache::default(), 0.05 * scale);
                let (mut origin, mut turn, mut near) = (Vec3A::ZERO, Vec3::ZERO, 0);
                for _ in 0..60 {
                    origin += Vec3A::from(0.1 * scale * next());
                    turn += 0.1 * next();
                    let axes = glam::Mat3A::from_quat(Quat::from_scaled_axis(turn));
                    let part = PlacedShape::new(&shape, axes, Vec3A::ZERO).part(0);
                    let mut given = Vec::new();
                    cache.visit(mesh, origin, Envelope::new(&part, Vec3A::ZERO, margin), |cached| {
                        given.push(cached.triangle.corners);
                    });
                    for other in PlacedShape::new(&soup, glam::Mat3A::IDENTITY, origin).parts() {
                        let ConvexPart::Triangle(triangle) = other else {
                            unreachable!("a mesh has only triangles")
                        };
                        // SAT understates a distance, so only what touches is certain to be within the margin.
                        if axis::within(&other, &part, Tolerance::within(0.0)).is_some() {
                            assert!(given.contains(&triangle.corners), "scale {scale}");
                            near += 1;
                        }
                    }
                    assert!(given.len() < 100, "{} at scale {scale}", given.len());
                }
                assert!(near > 20, "{near} at scale {scale}");
            }
        }
    }
}
