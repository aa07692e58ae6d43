//! Contacts of two meshes that have sunk into each other.
//!
//! Triangles have no inside, so two that cross do not tell which way their meshes come apart, and two that have passed
//! each other tell the wrong way. So contacts are generated at a nearby pose in which the meshes are clear, and their
//! points are carried back to the true pose, where the separations come out negative. It is the proxy of haptic
//! rendering, and needs no winding and no closed surface.

use glam::{Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::near::{self, ClosestPair, Tangled};
use crate::base::aabb::Aabb;
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::{Direction, MinMax, Rotation};
use crate::base::stored::{is_arm, is_pose, is_unit};
use crate::base::tuning::SPECULATIVE_GAP;
use crate::geometry::shape::{Geometry, Shape, pair_skin};
use crate::geometry::{
    ContactPoint, ConvexPart, Patch, PlacedShape, SimplexCache, Tolerance, axis, closest, triangles,
};

/// The clearances from the last contacts that are tried in turn, as fractions of the motion since. A point that has
/// newly sunk in needs some, and no more than all of it.
const CLEARANCES: [f32; 4] = [0.0, 0.03, 0.2, 1.0];
/// A clear pose that has turned further than this from the true one has the wrong points in contact (rad).
const MAX_TURN: f32 = 0.5;
/// Passes over the last contacts, to find a pose that clears them all. The first half only translate.
const PROJECTION_PASSES: usize = 24;
/// A contact holds its point from sinking further than this in a step, so one that did was put there (m).
const MAX_SINKING: f32 = 2.0 * SPECULATIVE_GAP;
/// Halvings of a path from a clear pose to a tangled one.
const BISECTIONS: usize = 4;

/// What two meshes remember of their last contacts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Untangler {
    /// B's last pose that was clear of A.
    clear_pose: Option<Pose>,
    /// How far that was from its true pose (m).
    lift: f32,
    points: Vec<KnownPoint>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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
        let position = self.true_pose.rotation.rotate(self.pose.rotation.conjugate().rotate(point.position));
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
    /// For one that was deserialised.
    pub fn is_valid(&self) -> bool {
        let is_known =
            |it: &KnownPoint| is_arm(it.position) && is_unit(it.normal) && it.separation.is_finite();
        self.clear_pose.as_ref().is_none_or(is_pose)
            && self.lift.is_finite()
            && self.points.iter().all(is_known)
    }

    /// The nearest clear pose that it finds to `pose`, which is B's in A's space.
    pub fn untangle(
        &self,
        shapes @ [a, b]: [&Shape; 2],
        pose: &Pose,
        tolerance: Tolerance,
    ) -> Result<Untangled, Tangled> {
        let (center, half) = b.rotated_aabb(Quat::IDENTITY);
        let skin = pair_skin(a.skin(), b.skin());
        let pair =
            MeshPair { shapes, pose: *pose, tolerance, skin, center: center.into(), radius: half.length() };
        let untouched = pair.try_pose(*pose);
        let from_history = |last: Pose| {
            if let Ok(Untangled { closest, .. }) = untouched
                && !self.has_passed_through(&pair, &last)
            {
                return pair.take_back(&last, closest?);
            }
            let drift = pair.distance_to(&last);
            // Further than this, B was put there, and the path from the last pose means nothing.
            let is_near = drift < 2.0 * pair.radius + self.max_depth();
            let tried = CLEARANCES
                .into_iter()
                .filter_map(|share| self.project(&pair, &last, share * drift.fmin(pair.radius)));
            let wedged =
                || is_near.then(|| pair.approach(last, self.project(&pair, &last, 0.0).unwrap_or(*pose)))?;
            let is_aligned = |it: &Pose| pair.turn_to(it) < MAX_TURN;
            tried
                .filter(is_aligned)
                .find_map(|it| pair.try_pose(it).ok())
                .or_else(|| wedged().filter(|it| is_aligned(&it.pose)))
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
        self.lift = untangled.map_or(0.0, |untangled| untangled.lift);
        let Some(Untangled { pose, true_pose, .. }) = untangled else { return };
        for Patch { normal, points, .. } in patches {
            // The corners may lie on the very edge of a sheet, and miss it as they pass. The middle does not.
            let share = (points.len() as f32).recip();
            let middle = ContactPoint {
                position: points.iter().map(|point| point.position * share).sum(),
                separation: points.iter().map(|point| point.separation * share).sum(),
            };
            self.points.extend(points.iter().chain([&middle]).map(|point| {
                let position = true_pose.rotation.conjugate().rotate(point.position).into();
                let lift = normal.dot(motion(position, true_pose, pose));
                KnownPoint { position, normal: (*normal).into(), separation: point.separation + lift }
            }));
        }
    }

    /// How far a known point can have sunk by now (m).
    fn max_depth(&self) -> f32 {
        self.lift + MAX_SINKING
    }

    /// Whether a point has gone through A since the pose `last`. A flat sheet can do so with no triangles crossing.
    fn has_passed_through(&self, pair: &MeshPair, last: &Pose) -> bool {
        self.points.iter().any(|point| {
            let motion = motion(point.position, last, &pair.pose);
            let distance = point.separation + pair.skin + motion.dot(point.normal.into());
            (-self.max_depth()..0.0).contains(&distance) && pair.has_pierced(point.position, last)
        })
    }

    /// The true pose, moved until each known point has a separation of `clearance`. `None` if it need not move, or if
    /// it is so deep behind them that they say nothing about it.
    fn project(&self, pair: &MeshPair, last: &Pose, clearance: f32) -> Option<Pose> {
        let (mut translation, mut rotation) = (Vec3A::ZERO, Vec3A::ZERO);
        for pass in 0..PROJECTION_PASSES {
            let inertia =
                if 2 * pass < PROJECTION_PASSES { f32::INFINITY } else { pair.radius * pair.radius };
            for point in &self.points {
                let normal = Vec3A::from(point.normal);
                let torque =
                    pair.pose.rotation.rotate(Vec3A::from(point.position - pair.center)).crossed(normal);
                // A point that has risen earns no credit: the body may have rolled onto the next.
                let separation =
                    point.separation + normal.dot(motion(point.position, last, &pair.pose)).fmin(0.0);
                let shortfall = clearance - separation - normal.dot(translation) - torque.dot(rotation);
                let push = shortfall.fmax(0.0) / (1.0 + torque.length_squared() / inertia);
                translation += normal * push;
                rotation += torque * (push / inertia);
            }
        }
        let pose = pair.moved(&pair.pose, translation, rotation);
        let distance = pair.distance_to(&pose);
        (distance > 0.0 && distance < pair.radius + clearance + self.max_depth()).then_some(pose)
    }
}

/// Of a point of B, between two poses.
fn motion(point: Vec3, from: &Pose, to: &Pose) -> Vec3A {
    let point = Vec3A::from(point);
    (to.position - from.position).as_vec3a() + to.rotation.rotate(point) - from.rotation.rotate(point)
}

impl MeshPair<'_> {
    /// The furthest that a point of B moves from the true pose to `pose` (m).
    fn distance_to(&self, pose: &Pose) -> f32 {
        if pose.position == self.pose.position && pose.rotation == self.pose.rotation {
            return 0.0;
        }
        motion(self.center, &self.pose, pose).length() + self.turn_to(pose) * self.radius
    }

    /// The chord of the angle from the true pose to `pose`, on a unit circle.
    fn turn_to(&self, pose: &Pose) -> f32 {
        2.0 * pose.rotation.compose(self.pose.rotation.conjugate()).xyz().length()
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

    /// Whether a point of B has gone through A on a straight path from the pose `last`.
    fn has_pierced(&self, point: Vec3, last: &Pose) -> bool {
        let end = self.pose.rotation.rotate(Vec3A::from(point));
        let (path, mut is_pierced) = ([end - motion(point, last, &self.pose), end], false);
        PlacedShape::relative_to(self.shapes[0], self.pose.position).visit(
            &Aabb::from_points(path),
            |_, part| {
                is_pierced |= matches!(part, ConvexPart::Triangle(it) if triangles::is_pierced(it, path));
            },
        );
        is_pierced
    }

    /// If B is thin and has just landed wholly beyond A, before it had a contact: the pose on the side that it came from.
    fn take_back(&self, last: &Pose, ClosestPair { indices, axis }: ClosestPair) -> Option<Untangled> {
        let shapes = PlacedShape::pair(self.shapes, &self.pose);
        let [a, b] = [0, 1].map(|side| shapes[side].part(indices[side]));
        let distance = axis.separation + self.skin;
        // Of the two, the middle of the smaller is the likelier to lie over the other.
        let ConvexPart::Triangle(triangle) = &b else { return None };
        let middle = if b.size() <= a.size() { b.interior_point() } else { a.interior_point() };
        let to_middle = closest::triangle_to_point(triangle, middle);
        let point =
            self.pose.rotation.conjugate().rotate(middle - to_middle.normal * to_middle.separation).into();
        if motion(point, last, &self.pose).dot(axis.normal) < distance || !self.has_pierced(point, last) {
            return None;
        }
        let Geometry::Mesh(mesh) = shapes[1].geometry else { return None };
        let depth = distance + mesh.width_along(self.pose.rotation.conjugate().rotate(axis.normal));
        let pose = self.pose.advanced(axis.normal * -(depth + self.skin), Vec3A::ZERO);
        (depth < MAX_SINKING).then(|| self.try_pose(pose).ok())?
    }

    /// With the middle of B translated, and B turned about that by a rotation vector.
    fn moved(&self, from: &Pose, translation: Vec3A, rotation: Vec3A) -> Pose {
        let mut pose = from.advanced(translation, rotation);
        pose.position += (from.rotation.rotate(self.center) - pose.rotation.rotate(self.center)).as_dvec3();
        pose
    }

    /// The last clear pose on the way from a clear one to a tangled one. What has newly sunk in is about to touch there.
    fn approach(&self, clear: Pose, tangled: Pose) -> Option<Untangled> {
        let translation = motion(self.center, &clear, &tangled);
        let rotation = Vec3A::from(rotation_vector(tangled.rotation.compose(clear.rotation.conjugate())));
        let (mut best, mut reached, mut stride) = (None, 0.0, 1.0);
        for _ in 0..BISECTIONS {
            stride *= 0.5;
            let fraction = reached + stride;
            if let Ok(untangled) =
                self.try_pose(self.moved(&clear, translation * fraction, rotation * fraction))
            {
                (best, reached) = (Some(untangled), fraction);
            }
        }
        best.or_else(|| self.try_pose(clear).ok())
    }

    /// For meshes that were put into each other: the shortest of a few translations that clears them.
    #[cold]
    fn find_way_out(&self, Tangled(indices): Tangled) -> Option<Untangled> {
        let shapes = PlacedShape::pair(self.shapes, &self.pose);
        let center_a = shapes[0].origin + self.shapes[0].rotated_aabb(Quat::IDENTITY).0;
        let center_b = self.pose.rotation.rotate(Vec3A::from(self.center));
        let [a, b] = [0, 1].map(|side| shapes[side].part(indices[side]));
        let of_a = a.flat_normal(center_b - a.interior_point())?;
        let of_b = b.flat_normal(b.interior_point() - center_b)?;
        let directions = [of_a, -of_b, (center_b - center_a).normalize_or(Vec3A::Y), of_b, -of_a];

        let moved = |direction: Vec3A, distance: f32| {
            self.try_pose(self.pose.advanced(direction * distance, Vec3A::ZERO)).ok()
        };
        // Nothing shorter can clear these two triangles.
        let least = axis::search(&a, &b, Tolerance::EXACT, &mut SimplexCache::default());
        if let Some(untangled) = moved(least.normal, -least.separation) {
            return Some(untangled);
        }
        let distances =
            std::iter::successors(Some(self.skin.fmax(-least.separation)), |distance| Some(2.0 * distance));
        let clear = distances
            .take_while(|&distance| distance < 4.0 * self.radius)
            .find_map(|distance| directions.into_iter().find_map(|way| moved(way, distance)))?;
        let halfway = Pose { position: clear.pose.position.midpoint(self.pose.position), ..self.pose };
        self.approach(clear.pose, halfway)
    }
}
