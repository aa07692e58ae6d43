//! The capsule that stands for a cloud of points.

use glam::{Affine3, IVec3, Mat3, Quat, Vec3};

use crate::simulate::{Part, Solid};

/// How many times a covariance is squared, which leaves its main axis alone in it.
const SQUARINGS: u32 = 6;
/// The points of one capsule that are tried against another.
const PROBES: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Capsule {
    /// The centres of its two caps.
    pub ends: [Vec3; 2],
    pub radius: f32,
}

impl Capsule {
    /// It lies along the points' main axis, and is as long as they are. It may stand out of their thinnest width by
    /// a quarter.
    pub fn around(points: &[Vec3], least_radius: f32) -> Self {
        let mean = points.iter().sum::<Vec3>() / points.len() as f32;
        let along = main_axis(points.iter().map(|&point| point - mean)).unwrap_or(Vec3::Y);
        let flattened = points.iter().map(|&point| (point - mean).reject_from_normalized(along));
        let across = main_axis(flattened).and_then(|axis| axis.reject_from_normalized(along).try_normalize());
        let across = across.unwrap_or_else(|| along.any_orthonormal_vector());
        let axes = Mat3::from_cols(across, along, across.cross(along));

        let inside = points.iter().map(|&point| axes.transpose() * (point - mean));
        let (min, max) = inside.fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
        let (center, half) = (mean + axes * min.midpoint(max), (max - min) / 2.0);
        let radius = half.x.midpoint(half.z).min(1.25 * half.x.min(half.z)).max(least_radius);
        let reach = along * (half.y - radius).max(0.0);
        Self { ends: [center - reach, center + reach], radius }
    }

    /// Made thinner, by up to half, until it stands out of the points in none of 26 directions.
    pub fn within(self, points: &[Vec3]) -> Self {
        let ways =
            (0..27).filter_map(|n| (IVec3::new(n % 3, n / 3 % 3, n / 9) - 1).as_vec3().try_normalize());
        let furthest =
            |points: &[Vec3], way: Vec3| points.iter().map(|point| point.dot(way)).fold(f32::MIN, f32::max);
        let room =
            ways.map(|way| furthest(points, way) - furthest(&self.ends, way)).fold(self.radius, f32::min);
        Self { radius: room.max(self.radius / 2.0), ..self }
    }

    pub fn center(&self) -> Vec3 {
        self.ends[0].midpoint(self.ends[1])
    }

    /// From cap to cap, in all.
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1]) + 2.0 * self.radius
    }

    pub fn volume(&self) -> f32 {
        std::f32::consts::PI * self.radius * self.radius * (self.length() - self.radius * 2.0 / 3.0)
    }

    /// Its radius stays as it is.
    pub fn moved(&self, transform: &Affine3) -> Self {
        Self { ends: self.ends.map(|end| transform.transform_point3(end)), ..*self }
    }

    /// It errs towards yes.
    pub fn touches(&self, other: &Self) -> bool {
        if 2.0 * self.center().distance(other.center()) > self.length() + other.length() {
            return false;
        }
        let [start, end] = other.ends;
        let slack = self.ends[0].distance(self.ends[1]) / (2 * PROBES) as f32;
        (0..=PROBES).any(|probe| {
            let point = self.ends[0].lerp(self.ends[1], probe as f32 / PROBES as f32);
            let share = (point - start).dot(end - start) / start.distance_squared(end).max(f32::MIN_POSITIVE);
            point.distance(start.lerp(end, share.clamp(0.0, 1.0))) < self.radius + other.radius + slack
        })
    }

    /// As a part of the body of an entity, given the way into that entity's space and its scale.
    pub fn part(&self, to_local: &Affine3, scale: f32) -> Part {
        let local = self.moved(to_local);
        let axis = (local.ends[1] - local.ends[0]).normalize_or(Vec3::Y);
        // Either way up will do, and this way there is no half turn to find an axis for.
        let rotation = Quat::from_rotation_arc(Vec3::Y, axis * axis.y.signum());
        let size = Vec3::new(2.0 * self.radius, self.length(), 2.0 * self.radius) / scale;
        Part { solid: Solid::Capsule, size, position: local.center(), rotation }
    }
}

/// The direction in which offsets spread furthest, if they spread at all.
fn main_axis(offsets: impl Iterator<Item = Vec3>) -> Option<Vec3> {
    let mut spread: Mat3 = offsets.map(|it| Mat3::from_cols(it * it.x, it * it.y, it * it.z)).sum();
    for _ in 0..SQUARINGS {
        spread /= spread.diagonal().element_sum();
        spread *= spread;
    }
    spread.col(spread.diagonal().max_position()).try_normalize()
}
