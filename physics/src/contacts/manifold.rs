//! A contact manifold, stored so that it stays valid while its bodies move a little.

use std::mem::offset_of;
use std::ops::Range;

use glam::{DVec3, Quat, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use crate::base::math::Pose;
use crate::base::portable::{Lanes4, MinMax, Rotation};
use crate::base::stored::{are_finite, is_arm, is_unit};
use crate::base::tuning::{MIN_FRICTION_WEIGHT, SAME_ROLLING_NORMAL, SIMILAR_NORMAL, SPECULATIVE_GAP};
use crate::bodies::Body;
use crate::geometry::shape::Shape;
use crate::geometry::{MAX_POINTS, Patch};

/// Up to four points fixed in body B, over a plane fixed in body A.
///
/// The fields that the solver gathers come last, as sixteen-byte records.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Manifold {
    /// The part of each separation that is not recomputed from the poses when the manifold is recycled (m).
    base_separations: [f32; MAX_POINTS],
    /// The normal in A's axes.
    local_normal: Vec3,
    /// For a time-of-impact contact, the fraction of the step before the impact. Otherwise 0.
    pub impact_fraction: f32,
    /// How far A's surface lies along the normal from its centre of mass (m).
    pub(super) plane_offset: f32,
    /// As in a [`Patch`].
    pub parts: [u32; 2],
    /// Marks the start of the records, and aligns them.
    records: [Vec4; 0],
    /// From A to B, in world axes.
    pub normal: Vec3,
    /// How many of [`Self::points`] are in use.
    pub count: u8,
    /// Whether the solver skips it in this step. It keeps its link and its colour.
    disabled: bool,
    /// Whether a fast body leaves this support within the step.
    pub is_left: bool,
    /// From A's centre of mass to B's, in world axes.
    pub offset: Vec3,
    /// The normal impulse over the whole of the last step (N·s).
    pub impulse: f32,
    /// In B's axes, from its centre of mass. `w` is the separation, negative for a penetration (m).
    pub points: [Vec4; MAX_POINTS],
    /// The warm start: each point's normal force in the last sub-step (N).
    pub forces: Vec4,
    /// The warm start of friction: the force on B in world axes (N), and in `w` the torque about the normal (N·m).
    pub friction: Vec4,
}

impl Manifold {
    /// The bytes that the solver uses.
    pub(super) const SOLVED: Range<usize> = offset_of!(Self, records)..size_of::<Self>();

    /// For a patch of two bodies where they are now. `pose` is B's in A's space.
    #[inline]
    pub(super) fn at_poses(patch: &Patch, pose: &Pose, [a, b]: [&Body; 2]) -> Self {
        let origin = pose.rotation.rotate(Vec3A::from(b.shape_offset));
        let mut manifold = Self::blank(patch, pose.position + origin.as_dvec3());
        for (i, point) in patch.points.iter().enumerate() {
            let arm = point.position + origin;
            manifold.points[i] = pose.rotation.conjugate().rotate(arm).extend(point.separation);
            manifold.base_separations[i] = point.separation - patch.normal.dot(arm);
        }
        manifold.refresh([&a.pose, &b.pose], pose.rotation, Vec3A::ZERO);
        manifold
    }

    /// With the patch's plane and number of points. The points are zero. `origin` is that of B's shape, in A's space.
    #[inline]
    pub(super) fn blank(patch: &Patch, origin: DVec3) -> Self {
        let deepest = &patch.points[0];
        let plane_offset = patch.normal.as_dvec3().dot(origin) as f32
            + (patch.normal.dot(deepest.position) - deepest.separation);
        Self {
            count: patch.points.len() as u8,
            local_normal: patch.normal.into(),
            plane_offset,
            parts: patch.parts,
            ..Self::default()
        }
    }

    /// With only a `normal` in world axes and some [points](Self::points), each with its force. It carries a warm start to the manifold that
    /// replaces it.
    pub fn from_points(normal: Vec3, points: &[(Vec4, f32)], [a, b]: [&Body; 2]) -> Self {
        let mut manifold =
            Self { local_normal: a.pose.rotation.conjugate().rotate(normal), ..Self::default() };
        for (nth, &(point, force)) in points.iter().enumerate().take(MAX_POINTS) {
            (manifold.points[nth], manifold.forces[nth]) = (point, force);
            manifold.count += 1;
        }
        manifold.begin_step(normal, [&a.pose, &b.pose]);
        let first = manifold.points[0];
        manifold.plane_offset =
            normal.dot(manifold.offset + b.pose.rotation.rotate(first.truncate())) - first.w;
        manifold
    }

    /// For one that was read from bytes.
    pub fn is_valid(&self, shapes: [&Shape; 2]) -> bool {
        let is_point = |point: &Vec4| is_arm(point.truncate()) && point.w.is_finite();
        (1..=MAX_POINTS).contains(&self.count.into())
            && (is_unit(self.normal) && is_unit(self.local_normal) && self.offset.is_finite())
            && (0.0..=1.0).contains(&self.impact_fraction)
            && (0..2).all(|side| self.parts[side] < shapes[side].part_count())
            && (self.points.iter().all(is_point) && are_finite(&self.base_separations))
            && (self.forces.is_finite()
                && self.friction.is_finite()
                && are_finite(&[self.plane_offset, self.impulse]))
    }

    /// Recomputes the normal and the separations for new poses. `rotation` is B's relative to A, and
    /// `translation` is how far it has moved in A's space since the manifold was generated.
    #[inline]
    pub(super) fn refresh(&mut self, poses: [&Pose; 2], rotation: Quat, translation: Vec3A) {
        let normal = Vec3A::from(self.local_normal);
        self.begin_step(poses[0].rotation.rotate(normal).into(), poses);
        let normal_in_b = rotation.conjugate().rotate(normal);
        let normal_translation = normal.dot(translation);
        for (point, base) in self.points.iter_mut().zip(self.base_separations) {
            point.w = base + normal_translation + normal_in_b.dot(Vec3A::from_vec4(*point));
        }
    }

    /// Prepares it for [`Self::refresh_rolling`].
    pub(super) fn start_rolling(&mut self) {
        self.base_separations = self.points.map(|point| point.w);
    }

    /// As [`Self::refresh`] for a curved surface, whose contact point stays in place while the body rotates.
    /// `then` and `now` are B's rotations relative to A at the last refresh and at this one, and `translation`
    /// is its motion between them.
    pub(super) fn refresh_rolling(&mut self, poses: [&Pose; 2], [then, now]: [Quat; 2], translation: Vec3A) {
        self.begin_step(poses[0].rotation.rotate(self.local_normal), poses);
        let normal = Vec3A::from(self.local_normal);
        for (point, separation) in
            self.points.iter_mut().zip(&mut self.base_separations).take(self.count.into())
        {
            let arm = then.rotate(Vec3A::from_vec4(*point));
            *separation += normal.dot(translation + now.rotate(Vec3A::from_vec4(*point)) - arm);
            *point = now.conjugate().rotate(arm).extend(*separation);
        }
    }

    #[inline]
    fn begin_step(&mut self, normal: Vec3, [a, b]: [&Pose; 2]) {
        self.normal = normal;
        self.offset = (b.position - a.position).as_vec3();
        self.disabled = false;
    }

    /// Makes it a time-of-impact contact, at a fraction of the step.
    pub fn with_impact_fraction(self, fraction: f32) -> Self {
        Self { impact_fraction: fraction.fmax(f32::MIN_POSITIVE), ..self }
    }

    /// Has the solver skip it in this step.
    pub fn disable(&mut self) {
        self.disabled = true;
        self.clear_warm_start();
    }

    pub fn is_enabled(&self) -> bool {
        !self.disabled
    }

    /// How many of its points the solver acts on.
    #[inline]
    pub fn enabled_count(&self) -> u8 {
        if self.disabled { 0 } else { self.count }
    }

    pub fn points(&self) -> &[Vec4] {
        &self.points[..self.count.into()]
    }

    pub fn min_separation(&self) -> f32 {
        self.points().iter().fold(f32::MAX, |min, point| point.w.fmin(min))
    }

    /// The sum of its points' normal forces (N).
    #[inline]
    pub fn force(&self) -> f32 {
        self.forces.sum_lanes()
    }

    /// Each point's share in the centre of friction. A point that was idle while others pushed has none unless it is
    /// within the `slop`, or the rim of a top would drag on the floor. Any other has less the further it is.
    pub fn friction_weights(&self, slop: f32) -> Vec4 {
        let mut weights = Vec4::ZERO;
        for (index, point) in self.points().iter().enumerate() {
            weights[index] = match self.forces[index] == 0.0 && self.force() > 0.0 {
                true => (1.0 - point.w / slop).clamp(0.0, 1.0),
                false => (1.0 - point.w / SPECULATIVE_GAP).clamp(MIN_FRICTION_WEIGHT, 1.0),
            };
        }
        weights / weights.sum_lanes().fmax(f32::MIN_POSITIVE)
    }

    /// The bodies' closing speed along the normal at `arm` from B's centre of mass (m/s).
    pub fn closing_speed(&self, a: &Body, b: &Body, arm: Vec3) -> f32 {
        (a.velocity_at(arm + self.offset) - b.velocity_at(arm)).dot(self.normal)
    }

    /// The normal in A's axes.
    pub fn local_normal(&self) -> Vec3A {
        self.local_normal.into()
    }

    /// The cosine of the angle between the two normals.
    pub fn normal_cosine(&self, other: &Self) -> f32 {
        self.local_normal.dot(other.local_normal)
    }

    /// Whether they may be the same contact in successive steps.
    pub(super) fn is_similar_to(&self, other: &Self) -> bool {
        self.normal_cosine(other) > SIMILAR_NORMAL
    }

    /// Whether the normals are so nearly equal that a round shape would roll alike on both.
    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.normal_cosine(other) > SAME_ROLLING_NORMAL
    }

    pub(super) fn clear_warm_start(&mut self) {
        self.forces = Vec4::ZERO;
        self.friction = Vec4::ZERO;
    }

    /// Adds the warm start of a manifold that it replaces. Each force goes to the nearest new point, so the
    /// total is kept as points come and go, and no feature ids are needed.
    #[inline]
    pub(super) fn add_warm_start(&mut self, old: &Self) {
        self.friction += old.friction;
        if self.count == 1 {
            self.forces.x += old.force();
            return;
        }
        for (point, force) in old.points().iter().zip(old.forces.to_array()) {
            let distance = |i: &usize| Vec3A::from_vec4(self.points[*i] - *point).length_squared();
            let nearest = (0..self.count.into()).min_by(|i, j| distance(i).total_cmp(&distance(j)));
            self.forces[nearest.unwrap_or(0)] += force;
        }
    }
}
