//! Bounding volumes of meshes, and the frustums that they are culled against.

use glam::{Affine3A, Vec3, Vec3A, Vec4};

/// The most planes in a frustum. A camera's has six, and a shadow cascade's has more.
pub const MAX_PLANES: usize = 12;

/// An AABB in the mesh's space, inflated by `radius`.
#[derive(Clone, Copy)]
pub struct MeshBounds {
    pub center: Vec3,
    pub half_size: Vec3,
    pub radius: f32,
}

impl MeshBounds {
    /// From -1 to 1.
    pub const CUBE: Self = Self { center: Vec3::ZERO, half_size: Vec3::ONE, radius: 0.0 };

    /// `points` must not be empty.
    pub fn from_points(points: impl Iterator<Item = Vec3>) -> Self {
        let (min, max) = points.fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
        let (min, max) = (0.5 * min, 0.5 * max);
        Self { center: min + max, half_size: max - min, radius: 0.0 }
    }

    /// The smallest AABB around both.
    pub fn merged(self, other: Self) -> Self {
        let corners =
            [self, other].into_iter().flat_map(|it| [it.center - it.half_size, it.center + it.half_size]);
        Self { radius: self.radius.max(other.radius), ..Self::from_points(corners) }
    }

    /// Grows the AABB, if it must, to contain a point.
    pub fn include(&mut self, point: Vec3) {
        if (point - self.center).abs().cmpgt(self.half_size).any() {
            *self = self.merged(Self { center: point, half_size: Vec3::ZERO, radius: 0.0 });
        }
    }

    /// A sphere about the origin that contains these bounds under any rotation.
    pub fn bounding_sphere(self) -> Self {
        let radius = (self.center.abs() + self.half_size).length() + self.radius;
        Self { center: Vec3::ZERO, half_size: Vec3::ZERO, radius }
    }
}

/// A convex culling volume: a view frustum, or a slice of one that is extruded towards a light.
#[derive(Clone)]
pub struct Frustum {
    pub eye: Vec3,
    /// Camera-relative, with unit normals that point inwards: `plane · (offset from the eye, 1)` is the signed
    /// distance.
    pub planes: Vec<Vec4>,
}

impl Frustum {
    pub fn intersects_sphere(&self, offset: Vec3, radius: f32) -> bool {
        self.planes.iter().all(|plane| plane.dot(offset.extend(1.0)) >= -radius)
    }

    /// The same test as in `cull.wgsl`. It is conservative: a box just outside a corner may pass.
    pub fn intersects_box(&self, bounds: &MeshBounds, transform: &Affine3A) -> bool {
        let Affine3A { matrix3: axes, translation } = *transform;
        let center = translation - Vec3A::from(self.eye) + axes * Vec3A::from(bounds.center);
        let lengths_squared = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3A::length_squared);
        let radius = bounds.radius * Vec3::from(lengths_squared).max_element().sqrt();
        let transposed = axes.transpose();
        self.planes.iter().all(|&plane| {
            let normal = Vec3A::from_vec4(plane);
            let projected_extent = (transposed * normal).abs().dot(bounds.half_size.into());
            normal.dot(center) + plane.w + projected_extent + radius >= 0.0
        })
    }
}

/// Scales a plane to a unit normal. A degenerate plane becomes zero, which culls nothing.
pub fn normalize_plane(plane: Vec4) -> Vec4 {
    Some(plane / plane.truncate().length()).filter(|plane| plane.is_finite()).unwrap_or(Vec4::ZERO)
}
