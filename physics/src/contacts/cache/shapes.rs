//! What the narrow phase keeps for a pair of shapes: GJK's simplex, the triangles near a convex shape, or the
//! last contacts of two meshes.

use glam::{Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::base::aabb::Aabb;
use crate::base::arena::set_bits;
use crate::base::simd::prefetch;
use crate::geometry::convex::{Capsule, ConvexPart, Cuboid, Triangle};
use crate::geometry::pairs::Untangler;
use crate::geometry::shape::Geometry;
use crate::geometry::{LocalPart, SimplexCache};

/// How much further than needed the triangles are fetched, as a fraction of the shape's size.
const FETCH_MARGIN: f32 = 0.25;

/// It is valid for one pair of shapes. When either changes, start from the default again.
#[derive(Clone, Debug)]
pub(crate) struct ShapeCache(Cached);

#[derive(Clone, Debug)]
enum Cached {
    Simplex(SimplexCache),
    /// Fetched from the BVH again only when the shape leaves the region.
    Triangles(Region, Vec<CachedTriangle>),
    Meshes(Box<Untangler>),
}

/// The [`Envelope`] that triangles were fetched for, without padding.
#[derive(Clone, Copy, Debug, Default)]
struct Region {
    center: Vec3,
    half_axes: [Vec3; 3],
    radius: f32,
}

/// A copy of a triangle, since in the mesh it is several cache misses away.
#[derive(Clone, Debug)]
pub(crate) struct CachedTriangle {
    /// Takes a point, relative to the region's centre, to its distances outside the three edges and above the face.
    planes: Mat4,
    corners: [Vec3; 3],
    /// The last axis that separated the shape from it, or zero.
    pub separating_axis: Vec3,
}

/// A rounded oriented box around a convex shape: the centre, plus or minus each half-axis, inflated by the radius.
#[derive(Clone, Copy)]
pub(crate) struct Envelope {
    center: Vec3A,
    half_axes: [Vec3A; 3],
    radius: f32,
}

impl Default for ShapeCache {
    fn default() -> Self {
        Self(Cached::Simplex(SimplexCache::default()))
    }
}

impl ShapeCache {
    #[inline]
    pub fn simplex_cache(&mut self) -> &mut SimplexCache {
        let Cached::Simplex(simplex_cache) = &mut self.0 else { unreachable!("a mesh stays a mesh") };
        simplex_cache
    }

    pub fn untangler(&mut self) -> &mut Untangler {
        if let Cached::Simplex(_) = self.0 {
            self.0 = Cached::Meshes(Box::default());
        }
        let Cached::Meshes(untangler) = &mut self.0 else { unreachable!("it was just made one") };
        untangler
    }

    /// Returns the cached triangles around an envelope in the mesh's space, and gives `each` those that may intersect
    /// it, with their indices in that list.
    #[inline(always)]
    pub fn triangles(
        &mut self,
        mesh: &Geometry,
        needed: Envelope,
        mut each: impl FnMut(u32, &CachedTriangle),
    ) -> &mut [CachedTriangle] {
        if let Cached::Simplex(_) = self.0 {
            self.0 = Cached::Triangles(Region::default(), Vec::new());
        }
        let Cached::Triangles(region, triangles) = &mut self.0 else { unreachable!("it was just made one") };
        if !region.contains(&needed) {
            *region = fetch(mesh, needed, triangles);
        }
        let needed = Envelope { center: needed.center - Vec3A::from(region.center), ..needed };
        for (first, some) in (0..).step_by(64).zip(triangles.chunks(64)) {
            // All are tested before any branch is taken, so that they are read from memory together.
            let met = some
                .iter()
                .enumerate()
                .fold(0, |met, (place, triangle)| met | u64::from(triangle.may_intersect(&needed)) << place);
            set_bits(&[met]).for_each(|place| each(first + place, &some[place as usize]));
        }
        triangles
    }

    /// Prefetches its first triangles.
    #[inline]
    pub fn prefetch(&self) {
        if let Cached::Triangles(_, triangles) = &self.0 {
            prefetch(triangles.as_ptr(), size_of_val(&triangles[..]).min(1024));
        }
    }
}

fn fetch(
    mesh: &Geometry,
    Envelope { center, half_axes, radius }: Envelope,
    triangles: &mut Vec<CachedTriangle>,
) -> Region {
    let half = half_axes[0].abs() + half_axes[1].abs() + half_axes[2].abs();
    let radius = radius + FETCH_MARGIN * (half.max_element() + radius);
    let envelope = Envelope { center: Vec3A::ZERO, half_axes, radius };
    triangles.clear();
    mesh.visit_part_indices(&Aabb::from_center(center, half + radius), |index| {
        let LocalPart::Triangle(triangle) = mesh.part(index) else {
            unreachable!("a mesh has only triangles")
        };
        let triangle = CachedTriangle::new(&triangle, center);
        if triangle.may_intersect(&envelope) {
            triangles.push(triangle);
        }
    });
    Region { center: center.into(), half_axes: half_axes.map(Vec3::from), radius }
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

impl CachedTriangle {
    fn new(triangle @ &Triangle { corners, normal, .. }: &Triangle, origin: Vec3A) -> Self {
        let plane = |normal: Vec3A, through: Vec3A| normal.extend(normal.dot(origin - through));
        let [a, b, c] =
            triangle.edges().map(|(from, to)| plane((to - from).cross(normal).normalize_or_zero(), from));
        let planes = Mat4::from_cols(a, b, c, plane(normal, corners[0])).transpose();
        Self { planes, corners: corners.map(Vec3::from), separating_axis: Vec3::ZERO }
    }

    /// With its corners moved by `translation`.
    #[inline]
    pub fn to_part(&self, translation: Vec3A) -> ConvexPart<'static> {
        let (Mat4 { x_axis, y_axis, z_axis, .. }, [a, b, c]) = (self.planes, self.corners);
        let corners =
            [Vec3A::from(a) + translation, Vec3A::from(b) + translation, Vec3A::from(c) + translation];
        // It is tested against no other triangle, so it needs no skin.
        ConvexPart::Triangle(Triangle {
            corners,
            normal: Vec3A::new(x_axis.w, y_axis.w, z_axis.w),
            skin: 0.0,
        })
    }

    /// `false` only if it is certain not to intersect the envelope.
    #[inline(always)]
    fn may_intersect(&self, Envelope { center, half_axes, radius }: &Envelope) -> bool {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = self.planes;
        let along = |vector: Vec3A| x_axis * vector.x + y_axis * vector.y + z_axis * vector.z;
        let middle = along(*center) + w_axis;
        let spread = along(half_axes[0]).abs() + along(half_axes[1]).abs() + along(half_axes[2]).abs();
        // Either side of the face counts, but only the outside of an edge.
        let gaps = (middle.max(middle * Vec4::new(1.0, 1.0, 1.0, -1.0)) - spread).max(Vec4::ZERO);
        (gaps * gaps + (gaps * gaps).wwww()).cmpgt(Vec4::splat(radius * radius)).bitmask() & 0b111 == 0
    }
}

impl Envelope {
    /// Of a shape moved by `translation` and inflated by `margin`.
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
}
