//! Sweeping two bodies along the paths that they took.

use glam::{Mat3A, Quat, Vec3, Vec3A};

use super::path::Path;
use super::time_of_impact::{Impact, ImpactRule, Segment, first_impact};
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::{MinMax, Rotation};
use crate::base::tuning::{RESWEEP_FRACTION, SIMILAR_NORMAL};
use crate::bodies::Body;
use crate::contacts::modify::{Material, Touch, may_bounce};
use crate::contacts::{Contact, Manifold, PairScale};
use crate::geometry::advance::InitialContact;
use crate::geometry::{ConvexPart, PlacedShape};

/// How far a chord may leave the path, as a fraction of the inner radius. It is less than the radius of a core.
const MAX_CHORD_ERROR: f32 = 0.1;
/// The shortest segment, as a fraction of the step, which bounds the cost of a very fast spin.
const MIN_SEGMENT_TIME: f32 = 1.0 / 64.0;
/// The most that B turns in a segment, well short of the half turn at which the direction is ambiguous (rad).
const MAX_SEGMENT_TURN: f32 = 2.0;

/// Two bodies, ordered as in a [`Contact`], and their paths. They are swept in the space of A.
pub(super) struct PairPaths<'a> {
    pub indices: [u32; 2],
    pub bodies: [&'a Body; 2],
    pub paths: [&'a Path; 2],
    /// Their contact, if both are still on the paths that the solver gave them.
    pub solved: Option<&'a Contact>,
    /// Whether collision steps have swept these paths already, in more detail, or the two began deep in each other.
    pub is_exempt: bool,
    /// How deep B began the step in anything (m).
    pub penetration: &'a dyn Fn() -> f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PairHit {
    /// From 0 to 1.
    pub time: f32,
    /// B's pose in A's space.
    pub pose: Pose,
    pub impact: Impact,
}

impl PairPaths<'_> {
    /// The first time in `from..until` at which they penetrate too far.
    pub fn first_collision(&self, from: f32, until: f32) -> Option<PairHit> {
        let scale = PairScale::of(self.bodies);
        if self.is_exempt || self.solved.is_some_and(|contact| self.is_held_apart(contact, scale)) {
            return None;
        }
        // A rebound moves one body and would stretch its joints, so more is left to the next solve.
        let is_linkage = self.bodies.iter().all(|body| body.jointed || !body.is_dynamic());
        let rule = ImpactRule {
            initial_contact: InitialContact::HitAtDepth,
            depth: if is_linkage { RESWEEP_FRACTION * scale.inner_radius } else { 2.0 * scale.slop() },
            angular_tolerance: 0.5 * scale.inner_radius,
            sweeps_cores: true,
        };
        let hit = self.first_hit(from, until, rule, scale)?;
        // A body that has sunk into its support meets the internal edges of that at the same depth.
        let sunk = (self.penetration)().fmin(RESWEEP_FRACTION * scale.inner_radius);
        if sunk < 0.1 * rule.depth || hit.impact.is_of_core {
            return Some(hit);
        }
        self.first_hit(from, until, ImpactRule { depth: rule.depth + sunk, ..rule }, scale)
    }

    /// The first time at which they begin to overlap.
    pub fn first_overlap(&self) -> Option<PairHit> {
        let scale = PairScale::of(self.bodies);
        let rule = ImpactRule {
            initial_contact: InitialContact::Ignore,
            depth: 0.0,
            angular_tolerance: scale.inner_radius,
            sweeps_cores: false,
        };
        self.first_hit(0.0, 1.0, rule, scale)
    }

    /// The pose of A's space. That of a ball does not rotate.
    pub fn frame_at(&self, time: f32) -> Pose {
        let pose = self.paths[0].pose_at(time);
        if self.bodies[0].angular_bound == 0.0 { Pose { rotation: Quat::IDENTITY, ..pose } } else { pose }
    }

    /// At an impact. `None` if the bodies pass through each other there.
    pub fn material(&self, impact: &Impact, time: f32) -> Option<Material> {
        if self.bodies.iter().all(|body| body.surface.is_none()) {
            return Some(Material::plain(self.bodies));
        }
        let frame = self.frame_at(time).rotation;
        let touch = Touch {
            point: self.paths[1].pose_at(time).position + frame.rotate(impact.point).as_dvec3(),
            normal: frame.rotate(impact.normal).into(),
            separation: impact.initial_separation,
            parts: impact.parts,
            was_held: self.solved_normals().any(|solved| solved.dot(impact.normal) > SIMILAR_NORMAL),
        };
        Material::at(self.indices, self.bodies, &touch)
    }

    fn relative_pose(&self, time: f32) -> Pose {
        self.paths[1].pose_at(time).relative_to(&self.frame_at(time))
    }

    fn first_hit(&self, from: f32, until: f32, rule: ImpactRule, scale: PairScale) -> Option<PairHit> {
        let mut time = from;
        let mut start = self.relative_pose(from);
        while time < until {
            let next = self.segment_end(time, &start, scale);
            let end = self.relative_pose(next);
            let turns = self.bodies[1].angular_bound > 0.0;
            let rotation = if turns {
                rotation_vector(end.rotation.compose(start.rotation.conjugate()))
            } else {
                Vec3::ZERO
            };
            let translation = (end.position - start.position).as_vec3a();
            let segment = Segment { start, translation, rotation: rotation.into() };
            let counts =
                |parts: [&ConvexPart; 2], normal| !self.is_resolved(parts, normal, &start, rule.depth);
            let is_solid = |impact: &Impact| {
                self.bodies.iter().any(|body| body.sensor)
                    || self.material(impact, time + (next - time) * impact.fraction).is_some()
            };
            if let Some(impact) = first_impact(self.bodies, &segment, rule, None, counts, is_solid) {
                let time = time + (next - time) * impact.fraction;
                let mut pose = start.advanced(translation * impact.fraction, rotation * impact.fraction);
                if !turns {
                    pose.rotation = self.relative_pose(time).rotation;
                }
                return (time <= until).then_some(PairHit { time, pose, impact });
            }
            time = next;
            start = end;
        }
        None
    }

    /// The end of the segment that starts at `time`. In a rotating space B's path is a curve, and a segment is a chord
    /// that stays close to it.
    fn segment_end(&self, time: f32, start: &Pose, scale: PairScale) -> f32 {
        let knot = self.paths[0].next_knot(time).fmin(self.paths[1].next_knot(time));
        let [a, b] = self.paths.map(|path| path.rates_at(time));
        let spin = |angular: Vec3, body: &Body| if body.angular_bound > 0.0 { angular.length() } else { 0.0 };
        let (spin_a, spin_b) = (spin(a.angular, self.bodies[0]), spin(b.angular, self.bodies[1]));
        // The Coriolis and centrifugal accelerations. A chord of duration t misses by an eighth of that times t².
        let acceleration =
            spin_a * (2.0 * a.linear.distance(b.linear) + spin_a * start.position.length() as f32);
        let duration = (8.0 * MAX_CHORD_ERROR * scale.inner_radius / acceleration)
            .sqrt()
            .fmin(MAX_SEGMENT_TURN / (spin_a + spin_b));
        knot.fmin(time + duration.fmax(MIN_SEGMENT_TIME))
    }

    /// Whether the contact shows that a sweep is needless: the pair moved too little to tunnel or to miss a bounce, or it is convex and
    /// ends in front of a plane that the solver enforced.
    fn is_held_apart(&self, contact: &Contact, scale: PairScale) -> bool {
        let [a, b] = self.bodies;
        let (start, end) = (self.relative_pose(0.0), self.relative_pose(1.0));
        if moves_too_little(contact, self.bodies, [&start, &end]) {
            return true;
        }
        let Some(normal) = self.solved_normals().next().filter(|_| contact.convex) else { return false };
        let axes = Mat3A::from_quat(end.rotation);
        let part_a = PlacedShape::new(
            &a.shape,
            Mat3A::IDENTITY,
            Vec3A::from(a.shape_offset) - end.position.as_vec3a(),
        );
        let part_b = PlacedShape::new(&b.shape, axes, axes * Vec3A::from(b.shape_offset));
        gap([&part_a.part(0), &part_b.part(0)], normal) > -RESWEEP_FRACTION * scale.inner_radius
    }

    /// Whether a hit is on a plane that the solver enforced, and the parts end the step in front of it. The solver
    /// moved them along curves, so the hit is an error of the straight path.
    fn is_resolved(&self, [a, b]: [&ConvexPart; 2], normal: Vec3A, start: &Pose, depth: f32) -> bool {
        self.solved_normals().any(|solved| solved.dot(normal) > SIMILAR_NORMAL) && {
            let end = self.relative_pose(1.0);
            let rotation = Mat3A::from_quat(end.rotation.compose(start.rotation.conjugate()));
            gap([a, &b.transformed(&rotation, (end.position - start.position).as_vec3a())], normal) > -depth
        }
    }

    /// The normals along which the solver pushed the pair, in A's axes.
    fn solved_normals(&self) -> impl Iterator<Item = Vec3A> {
        let manifolds = self.solved.into_iter().flat_map(|contact| &contact.manifolds);
        let pushed = manifolds.filter(|manifold| manifold.impulse > 0.0);
        pushed.map(|manifold| {
            self.frame_at(manifold.impact_fraction).rotation.conjugate().rotate(Vec3A::from(manifold.normal))
        })
    }
}

/// Whether B moves too little between two poses in A's space to tunnel, or to miss a bounce.
#[inline]
pub(super) fn moves_too_little(contact: &Contact, [a, b]: [&Body; 2], [start, end]: [&Pose; 2]) -> bool {
    let chord = 2.0 * end.rotation.compose(start.rotation.conjugate()).xyz().length();
    let motion = start.position.distance(end.position) as f32 + chord * b.angular_bound;
    let penetration = contact.manifolds.iter().map(Manifold::min_separation).fold(0.0, f32::fmin);
    // A sunk mesh has no core to guard, and a sweep would only stop it from coming out.
    let penetration = if b.shape.skin() > 0.0 { 0.0 } else { penetration };
    let is_elastic = may_bounce(a, b);
    motion
        < if is_elastic { 2.0 * contact.slop() } else { RESWEEP_FRACTION * contact.inner_radius }
            + penetration
}

/// The separation of two parts along a normal (m).
fn gap([a, b]: [&ConvexPart; 2], normal: Vec3A) -> f32 {
    normal.dot(b.support(-normal) - a.support(normal))
}
