//! One pair of nearby bodies, and its manifolds.

use glam::{DVec3, Quat, Vec3};
use smallvec::SmallVec;

use super::Manifold;
use super::forecast::Forecast;
use crate::body::Body;
use crate::collide::{Collider, PairCache, Patch, Tolerance};
use crate::math::Pose;
use crate::tuning::{
    MIN_SUBSTEPS, RECAST_SHARE, RECYCLE_DISTANCE, RECYCLE_SHARE, ROLLING_LEAD, ROLLING_RECYCLE_SHARE,
    SIMILAR_NORMAL, SLOP, SLOP_SHARE, SPECULATIVE_GAP, SWEEP_DISTANCE, SWEEP_SHARE,
};

#[derive(Clone, Debug)]
#[repr(C)] // What a pair that is apart needs comes first.
pub(crate) struct Contact {
    /// The body that cannot be pushed, or else the larger.
    pub a: u32,
    /// Dynamic, unless one of the two is a sensor.
    pub b: u32,
    /// The scale of its tolerances: the least half-size of a body that moves (m).
    pub thickness: f32,
    /// How far B may move in A's space before the manifolds must be found again (m).
    leeway: f32,
    /// B's pose in A's space when they were last looked for.
    found_at: Pose,
    /// If the shapes were apart then, a normal in A's axes and the gap along it.
    clearance: Option<(Vec3, f32)>,
    /// Whether both shapes are.
    convex: bool,
    /// Whether they touched with a curved side.
    rolls: bool,
    pub sensor: bool,
    /// Whether it makes no events, because it is a character's, which reports for itself.
    pub silent: bool,
    /// Whether it has been reported as begun, and not yet as ended.
    pub begun: bool,
    /// The graph's link for each manifold.
    pub(super) links: SmallVec<[u32; 2]>,
    pub friction: f32,
    pub restitution: f32,
    pub manifolds: SmallVec<[Manifold; 1]>,
    /// Where it stands in A's and in B's list of contacts.
    pub(super) places: [u32; 2],
    cache: PairCache,
}

impl Contact {
    pub(super) fn new([a, b]: [u32; 2], bodies: [&Body; 2], places: [u32; 2]) -> Self {
        Self {
            a,
            b,
            thickness: bodies[1].thickness.min(if bodies[0].is_dynamic() {
                bodies[0].thickness
            } else {
                f32::MAX
            }),
            leeway: -1.0,
            found_at: Pose { position: DVec3::ZERO, rotation: Quat::IDENTITY },
            clearance: None,
            convex: bodies.iter().all(|body| body.shape.geometry().tree().is_none()),
            rolls: false,
            sensor: bodies[0].sensor || bodies[1].sensor,
            silent: bodies.iter().all(|body| !body.sensor)
                && bodies.iter().any(|body| body.character.is_some()),
            begun: false,
            links: SmallVec::new(),
            friction: 0.0,
            restitution: 0.0,
            manifolds: SmallVec::new(),
            places,
            cache: PairCache::default(),
        }
    }

    /// A difference in depth too small to matter to this pair (m).
    pub fn slop(&self) -> f32 {
        SLOP.min(SLOP_SHARE * self.thickness)
    }

    /// Has the next update start from the bodies, and not from what it knew of them.
    pub(super) fn expire(&mut self) {
        (self.leeway, self.clearance) = (-1.0, None);
    }

    /// Brings the manifolds up to date for a step of `dt`.
    ///
    /// While the pair has hardly moved, the manifolds are recycled: only their gaps are worked out
    /// again. That is cheaper, and steadier, than finding new points. The idea is Box3D's.
    #[inline]
    pub(super) fn update(&mut self, a: &Body, b: &Body, dt: f32, collider: &mut Collider) {
        let pose = b.pose.relative_to(&a.pose);
        let drift = (pose.position - self.found_at.position).as_vec3();
        // The vector part of a quaternion is the sine of half its angle: twice that is the chord.
        let chord = 2.0 * (pose.rotation * self.found_at.rotation.conjugate()).xyz().length();
        let swing = chord * b.swing();

        let clear = self.clearance.map(|(normal, gap)| (normal, gap + normal.dot(drift) - swing));
        let most_travel =
            if b.ccd || a.ccd && a.is_dynamic() { (a.top_speed + b.top_speed) * dt } else { 0.0 };
        if clear.is_some_and(|(_, gap)| gap > SPECULATIVE_GAP.max(most_travel)) {
            return;
        }
        // Flat convex shapes that have a manifold meet on it, unless they go far enough to get round it.
        let held = self.convex && !self.rolls && !self.manifolds.is_empty();
        let slow = if held {
            RECAST_SHARE * self.thickness
        } else {
            SWEEP_DISTANCE.min(SWEEP_SHARE * self.thickness)
        };
        let forecast =
            (most_travel > slow).then(|| Forecast::new(a, b, dt)).filter(|forecast| forecast.length() > slow);
        let closing =
            |normal: Vec3| forecast.as_ref().map_or(0.0, |forecast| forecast.closing(normal) - self.slop());
        if clear.is_some_and(|(normal, gap)| gap > SPECULATIVE_GAP.max(closing(normal))) {
            return;
        }

        if self.rolls {
            // With a little for each step, so that rounding cannot add up for ever.
            self.leeway -= drift.length() + chord * b.reach + ROLLING_RECYCLE_SHARE * self.thickness / 16.0;
        }
        if forecast.is_some() || self.leeway < if self.rolls { 0.0 } else { drift.length() + swing } {
            self.find_manifolds([a, b], &pose, forecast, dt, collider);
        } else if self.rolls {
            let turned = [std::mem::replace(&mut self.found_at, pose).rotation, pose.rotation];
            self.manifolds.iter_mut().for_each(|manifold| manifold.roll([&a.pose, &b.pose], turned, drift));
        } else {
            self.manifolds
                .iter_mut()
                .for_each(|manifold| manifold.follow([&a.pose, &b.pose], pose.rotation, drift));
        }
    }

    /// The patches of the shapes when B has `pose` in A's space.
    pub(super) fn patches<'c>(
        &mut self,
        [a, b]: [&Body; 2],
        pose: &Pose,
        gap: f32,
        collider: &'c mut Collider,
    ) -> &'c [Patch] {
        let pose = Pose { position: pose.point(b.shape_offset) - a.shape_offset.as_dvec3(), ..*pose };
        collider.collide((&a.shape, &b.shape), &pose, Tolerance { gap, slop: self.slop() }, &mut self.cache)
    }

    fn find_manifolds(
        &mut self,
        [a, b]: [&Body; 2],
        pose: &Pose,
        forecast: Option<Forecast>,
        dt: f32,
        collider: &mut Collider,
    ) {
        let mut found = SmallVec::<[Manifold; 4]>::new();
        let rolling = self.rolls && forecast.is_none();
        if rolling {
            // Taken at the start of the step, a rolling contact would always lag, which feeds a rocking motion.
            let ahead = Forecast::new(a, b, dt);
            let [then_a, then_b] = ahead.poses(ROLLING_LEAD);
            let patches = self.patches([a, b], &then_b.relative_to(&then_a), SPECULATIVE_GAP, collider);
            found.extend(patches.iter().map(|patch| ahead.manifold(patch, ROLLING_LEAD)));
        } else {
            // A body that turns while it touches may bring down corners that are still far off.
            let swing = forecast
                .as_ref()
                .filter(|_| !self.manifolds.is_empty())
                .map_or(0.0, |forecast| forecast.swing);
            for patch in self.patches([a, b], pose, SPECULATIVE_GAP + swing.min(b.reach), collider) {
                let mut manifold = Manifold::new(patch, pose.rotation, pose.rotation * b.shape_offset);
                manifold.follow([&a.pose, &b.pose], pose.rotation, Vec3::ZERO);
                found.extend((manifold.least_gap() <= SPECULATIVE_GAP).then_some(manifold));
            }
        }
        // The last force of an impact is no guide to the next step's.
        for old in self.manifolds.iter().filter(|old| old.time == 0.0) {
            let likest = found.iter_mut().max_by(|x, y| x.likeness(old).total_cmp(&y.likeness(old)));
            if let Some(new) = likest.filter(|new| new.likeness(old) > SIMILAR_NORMAL) {
                new.inherit(old);
            }
        }
        self.manifolds.clear();
        self.manifolds.extend(found);
        (self.found_at, self.clearance) = (*pose, collider.clearance().filter(|_| !rolling));
        (self.friction, self.restitution) =
            ((a.friction * b.friction).sqrt(), a.restitution.max(b.restitution));

        // The point on which a body rolls is fixed in neither, so it is kept only while they are all but still.
        self.rolls = collider.touched_curve();
        self.leeway = match (self.rolls, rolling) {
            (false, false) => RECYCLE_DISTANCE.min(RECYCLE_SHARE * self.thickness),
            (true, true) if !self.manifolds.is_empty() => ROLLING_RECYCLE_SHARE * self.thickness,
            _ => -1.0,
        };
        if self.rolls {
            self.manifolds.iter_mut().for_each(Manifold::start_rolling);
        }
        if let Some(forecast) = forecast {
            self.anticipate([a, b], &forecast, dt, collider);
        }
    }

    /// For a fast pair, replaces guesses across a gap with what a sweep finds.
    fn anticipate(&mut self, [a, b]: [&Body; 2], forecast: &Forecast, dt: f32, collider: &mut Collider) {
        // The plane of a contact across a gap would deflect a body that is only passing by.
        // The solver's last pass looks one sub-step past the end of the step.
        let horizon = dt + dt / MIN_SUBSTEPS as f32;
        let (slop, count) = (self.slop(), self.manifolds.len());
        self.manifolds.retain(|manifold| {
            let arrives = |point: &glam::Vec4| {
                manifold.closing_speed(a, b, b.pose.rotation * point.truncate()) * horizon > point.w
            };
            manifold.force() > 0.0 || manifold.least_gap() <= slop || !manifold.points().iter().any(arrives)
        });
        if self.manifolds.len() < count {
            self.expire();
        }
        let stays_clear = self.clearance.is_some_and(|(normal, gap)| gap + slop > forecast.closing(normal));
        if stays_clear || self.convex && count > 0 && self.manifolds.len() == count {
            return;
        }
        let Some(time) = forecast.time_of_impact(slop, self.thickness) else { return };

        // With the far corners of the face too, since a blow on one corner swings the others in.
        let [then_a, then_b] = forecast.poses(time);
        for patch in self.patches([a, b], &then_b.relative_to(&then_a), SPECULATIVE_GAP + b.swing(), collider)
        {
            let manifold = forecast.manifold(patch, time);
            if patch.points.iter().any(|point| point.separation <= SPECULATIVE_GAP)
                && manifold.least_gap() > slop
            {
                self.manifolds.push(manifold.due_at(time));
                self.expire();
            }
        }
    }
}
