//! Contacts of two meshes that have sunk into each other.
//!
//! Triangles have no inside, so two that cross do not tell which way their meshes come apart, and two that have passed
//! each other tell the wrong way. So contacts are generated at a nearby pose in which the meshes are clear, and their
//! points are carried back to the true pose, where the separations come out negative. It is the proxy of haptic
//! rendering, and needs no winding and no closed surface.

use glam::{DVec3, Quat, Vec3, Vec3A};

use super::near::{self, ClosestPair, Tangled};
use crate::base::aabb::Aabb;
use crate::base::math::Pose;
use crate::base::tuning::SPECULATIVE_GAP;
use crate::geometry::shape::Shape;
use crate::geometry::{
    ContactPoint, ConvexPart, Patch, PlacedShape, SimplexCache, Tolerance, axis, triangles,
};

/// The clearances that are tried in turn from the last contacts, in skins. More is needed when a new point has sunk in.
const CLEARANCES: [f32; 4] = [0.0, 3.0, 15.0, 60.0];
/// Passes over the last contacts, to find a pose that clears them all.
const PROJECTION_PASSES: usize = 16;
/// A contact holds its point from sinking further than this in a step, so one that did was put there (m).
const MAX_SINKING: f32 = 2.0 * SPECULATIVE_GAP;
/// The last clear pose can stand in while no point has moved further from it than this fraction of B's radius.
const MAX_DRIFT: f32 = 0.5;
/// Halvings of the interval in which the shortest way out lies.
const BISECTIONS: usize = 3;

/// What two meshes remember of their last contacts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Untangler {
    /// B's last pose that was clear of A.
    clear_pose: Option<Pose>,
    points: Vec<KnownPoint>,
}

#[derive(Clone, Copy, Debug)]
struct KnownPoint {
    /// In B's space.
    position: Vec3,
    /// In A's axes.
    normal: Vec3,
    /// At the clear pose (m).
    separation: f32,
}

/// A pose at which B is clear of A, in place of its true one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Untangled {
    pub pose: Pose,
    true_pose: Pose,
    /// The furthest that a point of B is from its true place (m).
    pub lift: f32,
    /// `None` if no parts are within the maximum separation plus the lift.
    pub closest: Option<ClosestPair>,
}

impl Untangled {
    /// Carries a point from the clear pose to the true one.
    pub fn carry_back(&self, normal: Vec3A, point: &mut ContactPoint) {
        let position = self.true_pose.rotation * (self.pose.rotation.conjugate() * point.position);
        let translation = (self.true_pose.position - self.pose.position).as_vec3a();
        point.separation += normal.dot(translation + position - point.position);
        point.position = position;
    }
}

/// Two meshes, with B at its true pose in A's space.
struct MeshPair<'a> {
    shapes: [&'a Shape; 2],
    pose: Pose,
    tolerance: Tolerance,
    skin: f32,
    /// The middle of B in its own space, and its distance from there to the furthest point (m).
    center: Vec3,
    radius: f32,
}

impl Untangler {
    /// The nearest clear pose that it finds to `pose`, which is B's in A's space.
    pub fn untangle(
        &self,
        shapes @ [a, b]: [&Shape; 2],
        pose: &Pose,
        tolerance: Tolerance,
    ) -> Result<Untangled, Tangled> {
        let (center, half) = b.rotated_aabb(Quat::IDENTITY);
        let skin = a.skin().min(b.skin());
        let pair =
            MeshPair { shapes, pose: *pose, tolerance, skin, center: center.into(), radius: half.length() };
        let untouched = pair.try_pose(*pose);
        let from_history = |last: Pose| {
            if untouched.is_ok() && !self.has_passed_through(&pair, &last) {
                return None;
            }
            let projected =
                CLEARANCES.into_iter().filter_map(|skins| self.project(&pair, &last, skins * skin));
            let last = (pair.distance_to(&last) < MAX_DRIFT * pair.radius).then_some(last);
            projected.chain(last).find_map(|pose| pair.try_pose(pose).ok())
        };
        match self.clear_pose.and_then(from_history) {
            Some(untangled) => Ok(untangled),
            None => untouched.or_else(|tangled| pair.find_way_out(tangled).ok_or(tangled)),
        }
    }

    /// Keeps the patches that were made from `untangled`, and carried back.
    pub fn remember(&mut self, untangled: Option<&Untangled>, patches: &[Patch]) {
        self.points.clear();
        self.clear_pose = untangled.map(|untangled| untangled.pose);
        let Some(Untangled { pose, true_pose, .. }) = untangled else { return };
        for Patch { normal, points } in patches {
            // The corners may lie on the very edge of a sheet, and miss it as they pass. The middle does not.
            let share = (points.len() as f32).recip();
            let middle = ContactPoint {
                position: points.iter().map(|point| point.position * share).sum(),
                separation: points.iter().map(|point| point.separation * share).sum(),
            };
            self.points.extend(points.iter().chain([&middle]).map(|point| {
                let position = (true_pose.rotation.conjugate() * point.position).into();
                let lift = normal.dot(motion(position, true_pose, pose));
                KnownPoint { position, normal: (*normal).into(), separation: point.separation + lift }
            }));
        }
    }

    /// Whether a point has gone through A since the pose `last`. A flat sheet can do so with no triangles crossing.
    fn has_passed_through(&self, pair: &MeshPair, last: &Pose) -> bool {
        let a = PlacedShape::relative_to(pair.shapes[0], pair.pose.position);
        self.points.iter().any(|point| {
            let motion = motion(point.position, last, &pair.pose);
            let distance = point.separation + pair.skin + motion.dot(point.normal.into());
            let mut is_pierced = false;
            if (-MAX_SINKING..0.0).contains(&distance) {
                let end = pair.pose.rotation * Vec3A::from(point.position);
                let path = [end - motion, end];
                a.visit(&Aabb::from_points(path), |_, part| {
                    is_pierced |= matches!(part, ConvexPart::Triangle(it) if triangles::is_pierced(it, path));
                });
            }
            is_pierced
        })
    }

    /// The true pose, moved until each known point has a separation of `clearance`. `None` if it need not move, or if
    /// it is so deep behind them that they say nothing about it.
    fn project(&self, pair: &MeshPair, last: &Pose, clearance: f32) -> Option<Pose> {
        let (mut translation, mut rotation) = (Vec3A::ZERO, Vec3A::ZERO);
        let inertia = pair.radius * pair.radius;
        for _ in 0..PROJECTION_PASSES {
            for point in &self.points {
                let normal = Vec3A::from(point.normal);
                let torque = (pair.pose.rotation * Vec3A::from(point.position - pair.center)).cross(normal);
                // A point that has risen earns no credit: the body may have rolled onto the next.
                let separation =
                    point.separation + normal.dot(motion(point.position, last, &pair.pose)).min(0.0);
                let shortfall = clearance - separation - normal.dot(translation) - torque.dot(rotation);
                let push = shortfall.max(0.0) / (1.0 + torque.length_squared() / inertia);
                translation += normal * push;
                rotation += torque * (push / inertia);
            }
        }
        let mut pose = pair.pose.advanced(translation, rotation);
        pose.position += (pair.pose.rotation * pair.center - pose.rotation * pair.center).as_dvec3();
        let distance = pair.distance_to(&pose);
        (distance > 0.0 && distance < pair.radius + MAX_SINKING).then_some(pose)
    }
}

/// Of a point of B, between two poses.
fn motion(point: Vec3, from: &Pose, to: &Pose) -> Vec3A {
    let point = Vec3A::from(point);
    (to.position - from.position).as_vec3a() + to.rotation * point - from.rotation * point
}

impl MeshPair<'_> {
    /// The furthest that a point of B moves from the true pose to `pose` (m).
    fn distance_to(&self, pose: &Pose) -> f32 {
        if pose.position == self.pose.position && pose.rotation == self.pose.rotation {
            return 0.0;
        }
        let chord = 2.0 * (pose.rotation * self.pose.rotation.conjugate()).xyz().length();
        motion(self.center, &self.pose, pose).length() + chord * self.radius
    }

    fn try_pose(&self, pose: Pose) -> Result<Untangled, Tangled> {
        let lift = self.distance_to(&pose);
        let tolerance = Tolerance { max_separation: self.tolerance.max_separation + lift, ..self.tolerance };
        Ok(Untangled {
            pose,
            true_pose: self.pose,
            lift,
            closest: near::closest(&PlacedShape::pair(self.shapes, &pose), tolerance)?,
        })
    }

    /// For meshes that were put into each other: the shortest of a few translations that clears them.
    #[cold]
    fn find_way_out(&self, Tangled(indices): Tangled) -> Option<Untangled> {
        let shapes = PlacedShape::pair(self.shapes, &self.pose);
        let center_a = shapes[0].origin + self.shapes[0].rotated_aabb(Quat::IDENTITY).0;
        let center_b = self.pose.rotation * Vec3A::from(self.center);
        let [a, b] = [0, 1].map(|side| shapes[side].part(indices[side]));
        let of_a = a.flat_normal(center_b - a.interior_point())?;
        let of_b = b.flat_normal(b.interior_point() - center_b)?;
        let directions = [of_a, -of_b, (center_b - center_a).normalize_or(Vec3A::Y), of_b, -of_a];

        let moved = |direction: Vec3A, distance: f32| {
            let translation: DVec3 = (direction * distance).as_dvec3();
            self.try_pose(Pose { position: self.pose.position + translation, ..self.pose }).ok()
        };
        // Nothing shorter can clear these two triangles.
        let least = axis::search(&a, &b, Tolerance::EXACT, &mut SimplexCache::default());
        if let Some(untangled) = moved(least.normal, -least.separation) {
            return Some(untangled);
        }
        let distances =
            std::iter::successors(Some(self.skin.max(-least.separation)), |distance| Some(2.0 * distance));
        let (direction, mut best) = distances
            .take_while(|&distance| distance < 4.0 * self.radius)
            .find_map(|distance| directions.into_iter().find_map(|way| Some((way, moved(way, distance)?))))?;
        let mut too_short = 0.5 * best.lift;
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (too_short + best.lift);
            match moved(direction, middle) {
                Some(untangled) => best = untangled,
                None => too_short = middle,
            }
        }
        Some(best)
    }
}
