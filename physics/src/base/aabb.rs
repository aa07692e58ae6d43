//! Axis-aligned bounding boxes.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::base::portable::MinMax;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    /// Inverted, so that it intersects nothing, and merging with it changes nothing.
    pub const EMPTY: Self = Self { min: Vec3A::MAX, max: Vec3A::MIN };

    #[inline]
    pub fn from_center(center: impl Into<Vec3A>, half_extents: impl Into<Vec3A>) -> Self {
        let (center, half_extents) = (center.into(), half_extents.into());
        Self { min: center - half_extents, max: center + half_extents }
    }

    /// From a centre in world space, rounded outwards to `f32`.
    #[inline]
    pub fn in_world(center: DVec3, half_extents: impl Into<Vec3A>) -> Self {
        let center = center.as_vec3a();
        Self::from_center(center, half_extents.into() + center.abs() * (2.0 * f32::EPSILON))
    }

    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = impl Into<Vec3A>>) -> Self {
        points
            .into_iter()
            .map(Into::into)
            .fold(Self::EMPTY, |all, point| all.merged(Self { min: point, max: point }))
    }

    #[inline]
    pub fn center(&self) -> Vec3A {
        0.5 * (self.min + self.max)
    }

    #[inline]
    pub fn size(&self) -> Vec3A {
        self.max - self.min
    }

    #[inline]
    pub fn half_extents(&self) -> Vec3A {
        0.5 * self.size()
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub fn merged(self, other: Self) -> Self {
        Self { min: self.min.fmin(other.min), max: self.max.fmax(other.max) }
    }

    #[inline]
    pub fn loosened(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn translated(self, translation: impl Into<Vec3A>) -> Self {
        let translation = translation.into();
        Self { min: self.min + translation, max: self.max + translation }
    }

    /// The AABB of the volume that it sweeps when moved by `translation`.
    #[inline]
    pub fn swept(self, translation: impl Into<Vec3A>) -> Self {
        self.merged(self.translated(translation))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_aabb_far_from_the_origin_still_contains_its_box() {
        let center = DVec3::splat(9_999_999.4);
        let aabb = Aabb::in_world(center, Vec3A::splat(0.01));
        assert!(f64::from(aabb.min.x) <= center.x - 0.01 && f64::from(aabb.max.x) >= center.x + 0.01);
    }
}
