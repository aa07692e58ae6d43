//! Clipping a motion or a velocity against contact planes.

use arrayvec::ArrayVec;
use glam::Vec3;

use crate::base::portable::MinMax;

/// Also the most iterations of collide and slide. Any motion that remains after those is dropped.
pub(super) const MAX_PLANES: usize = 8;

/// Each is a `(normal, offset)`, and allows the motions for which `normal · motion ≥ offset`.
#[derive(Default)]
pub(super) struct ClipPlanes(ArrayVec<(Vec3, f32), MAX_PLANES>);

impl ClipPlanes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns whether it was merged with a plane of the same normal. If the set is full, the oldest is dropped.
    pub fn add(&mut self, normal: Vec3, offset: f32) -> bool {
        if let Some(duplicate) = self.0.iter_mut().find(|plane| plane.0.dot(normal) > 1.0 - 1e-6) {
            *duplicate = (normal, duplicate.1.fmax(offset));
            return true;
        }
        if self.0.is_full() {
            self.0.remove(0);
        }
        self.0.push((normal, offset));
        false
    }

    /// The motion nearest to `desired` that all planes allow, or `None` if they conflict. It lies on at most three
    /// planes, so every such combination is tried.
    pub fn clip(&self, desired: Vec3) -> Option<Vec3> {
        let planes = &self.0;
        let tolerance = 2e-6 * planes.iter().fold(desired.length(), |max, plane| max.fmax(plane.1.abs()));
        let mut best: Option<Vec3> = None;
        let mut consider = |motion: Vec3| {
            let allowed = planes.iter().all(|&(normal, offset)| normal.dot(motion) >= offset - tolerance);
            if allowed
                && best.is_none_or(|best| motion.distance_squared(desired) < best.distance_squared(desired))
            {
                best = Some(motion);
            }
        };
        consider(desired);
        for (i, &(first, offset)) in planes.iter().enumerate() {
            let on_one = desired + first * (offset - first.dot(desired));
            consider(on_one);
            for (j, &(second, offset)) in planes[..i].iter().enumerate() {
                let Some(crease) = first.cross(second).try_normalize() else { continue };
                let Some(on_two) = intersect_line(on_one, crease.cross(first), second, offset) else {
                    continue;
                };
                consider(on_two);
                for &(third, offset) in &planes[..j] {
                    if let Some(on_three) = intersect_line(on_two, crease, third, offset) {
                        consider(on_three);
                    }
                }
            }
        }
        best
    }
}

/// The intersection of a line with a plane, unless they are nearly parallel.
fn intersect_line(origin: Vec3, direction: Vec3, normal: Vec3, offset: f32) -> Option<Vec3> {
    let slope = direction.dot(normal);
    (slope.abs() > 1e-4).then(|| origin + direction * ((offset - normal.dot(origin)) / slope))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planes(all: &[(Vec3, f32)]) -> ClipPlanes {
        let mut planes = ClipPlanes::default();
        for &(normal, offset) in all {
            planes.add(normal.normalize(), offset);
        }
        planes
    }

    #[test]
    fn a_motion_slides_along_a_wall_a_crease_or_not_at_all() {
        let (desired, all) = (Vec3::new(-1.0, -2.0, -3.0), Vec3::AXES.map(|axis| (axis, 0.0)));
        for (count, clipped) in
            [desired, desired.with_x(0.0), Vec3::Z * -3.0, Vec3::ZERO].into_iter().enumerate()
        {
            assert_eq!(planes(&all[..count]).clip(desired), Some(clipped));
        }
    }

    #[test]
    fn a_wedge_pushes_towards_its_opening_and_opposed_planes_allow_nothing() {
        let wedge = planes(&[(Vec3::new(0.6, 0.0, 0.8), 0.3), (Vec3::new(0.6, 0.0, -0.8), 0.3)]);
        assert!(wedge.clip(Vec3::ZERO).unwrap().abs_diff_eq(Vec3::X * 0.5, 1e-6));
        assert_eq!(planes(&[(Vec3::Y, 0.1), (Vec3::NEG_Y, 0.1)]).clip(Vec3::ZERO), None);
    }
}
