//! Fitting a capsule to a point cloud.

use glam::{Affine3, IVec3, Mat3, Quat, Vec3};

use crate::simulate::{PartShape, PartSource, Solid};

/// How many times the covariance matrix is squared, so that its principal eigenvector dominates.
const SQUARINGS: u32 = 6;
/// The number of intervals in which a capsule's axis is sampled for an overlap test.
const AXIS_INTERVALS: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct FittedCapsule {
    /// The centres of its two caps.
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl FittedCapsule {
    /// It lies along the points' principal axis, and is as long as they are. Its diameter may exceed their smallest
    /// width by a quarter.
    pub fn around(points: &[Vec3], min_radius: f32) -> Self {
        let mean = points.iter().sum::<Vec3>() / points.len() as f32;
        let along = principal_axis(points.iter().map(|&point| point - mean)).unwrap_or(Vec3::Y);
        let flattened = points.iter().map(|&point| (point - mean).reject_from_normalized(along));
        let across =
            principal_axis(flattened).and_then(|axis| axis.reject_from_normalized(along).try_normalize());
        let across = across.unwrap_or_else(|| along.any_orthonormal_vector());
        let axes = Mat3::from_cols(across, along, across.cross(along));

        let inside = points.iter().map(|&point| axes.transpose() * (point - mean));
        let (min, max) = inside.fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
        let (center, half) = (mean + axes * min.midpoint(max), (max - min) / 2.0);
        let radius = half.x.midpoint(half.z).min(1.25 * half.x.min(half.z)).max(min_radius);
        let half_axis = along * (half.y - radius).max(0.0);
        Self { ends: [center - half_axis, center + half_axis], radius }
    }

    /// Reduces the radius, by up to half, until it protrudes beyond the points in none of 26 directions.
    pub fn shrunk_into(self, points: &[Vec3]) -> Self {
        let directions =
            (0..27).filter_map(|n| (IVec3::new(n % 3, n / 3 % 3, n / 9) - 1).as_vec3().try_normalize());
        let support = |points: &[Vec3], direction: Vec3| {
            points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max)
        };
        let clearance = directions
            .map(|direction| support(points, direction) - support(&self.ends, direction))
            .fold(self.radius, f32::min);
        Self { radius: clearance.max(self.radius / 2.0), ..self }
    }

    pub fn center(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// Including the caps.
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1]) + 2.0 * self.radius
    }

    pub fn volume(&self) -> f32 {
        std::f32::consts::PI * self.radius * self.radius * (self.length() - self.radius * 2.0 / 3.0)
    }

    /// Its radius stays as it is.
    pub fn transformed(&self, transform: &Affine3) -> Self {
        Self { ends: self.ends.map(|end| transform.transform_point3(end)), ..*self }
    }

    /// Conservative: it may report an overlap for a near miss.
    pub fn overlaps(&self, other: &Self) -> bool {
        if 2.0 * self.center().distance(other.center()) > self.length() + other.length() {
            return false;
        }
        let [start, end] = other.ends;
        let slack = self.ends[0].distance(self.ends[1]) / (2 * AXIS_INTERVALS) as f32;
        (0..=AXIS_INTERVALS).any(|probe| {
            let point = self.ends[0].lerp(self.ends[1], probe as f32 / AXIS_INTERVALS as f32);
            let fraction =
                (point - start).dot(end - start) / start.distance_squared(end).max(f32::MIN_POSITIVE);
            point.distance(start.lerp(end, fraction.clamp(0.0, 1.0))) < self.radius + other.radius + slack
        })
    }

    /// As a part of an entity's body, given the transform into that entity's space and its scale.
    pub fn to_part(self, to_local: &Affine3, scale: f32) -> PartSource {
        let local = self.transformed(to_local);
        let axis = (local.ends[1] - local.ends[0]).normalize_or(Vec3::Y);
        // A capsule is symmetric, so flipping its axis upwards avoids a half turn, whose axis is ambiguous.
        let rotation = Quat::from_rotation_arc(Vec3::Y, axis * axis.y.signum());
        let size = Vec3::new(2.0 * self.radius, self.length(), 2.0 * self.radius) / scale;
        PartSource { shape: PartShape::Solid(Solid::Capsule, size), position: local.center(), rotation }
    }
}

/// The principal axis of some offsets, by power iteration. `None` if they are all zero.
fn principal_axis(offsets: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let mut covariance: Mat3 = offsets.map(|it| Mat3::from_cols(it * it.x, it * it.y, it * it.z)).sum();
    for _ in 0..SQUARINGS {
        covariance /= covariance.diagonal().element_sum();
        covariance *= covariance;
    }
    covariance.col(covariance.diagonal().max_position()).try_normalize()
}
