//! What the iterative solver's soft contacts can bear.

use glam::{DVec3, Vec3};

use crate::base::portable::{MinMax, Rotation};
use crate::base::step::StepContext;
use crate::base::tuning::{MAX_ITERATIVE_SAG, STANDARD_GRAVITY};
use crate::bodies::Body;
use crate::contacts::{Contact, Manifold};
use crate::stores::Stores;

/// A body bears this many times its weight on soft contacts, however large it is, before it acts as a trampoline.
pub(super) const MAX_SOFT_LOAD: f32 = 16.0;

/// The constants of a step that the predictions use.
#[derive(Clone, Copy, Debug)]
pub(super) struct SoftContacts {
    pub dt: f32,
    pub substeps: u32,
    pub bounce_threshold: f32,
    pub up: DVec3,
    gravity: Vec3,
    /// How far a body sinks into a like one under its own weight (m).
    unit_sag: f32,
}

/// What a manifold is about to carry.
#[derive(Debug)]
pub(super) struct ExpectedLoad {
    /// Its last force, and the force that would stop its heavier body in a step (N).
    last_force: f32,
    stopping_force: f32,
    /// The closing speed of its points that may land in this step (m/s).
    pub impact_speed: f32,
}

impl ExpectedLoad {
    /// The mass of that weight, if the manifold has this `share` in stopping the body (kg).
    pub fn mass(&self, share: f32) -> f32 {
        self.last_force.fmax(share * self.stopping_force) / STANDARD_GRAVITY
    }
}

impl SoftContacts {
    pub fn new(step: &StepContext) -> Self {
        Self {
            dt: step.dt,
            substeps: step.substeps(),
            bounce_threshold: step.bounce_threshold,
            up: -step.gravity.normalize_or(Vec3::NEG_Y).as_dvec3(),
            gravity: step.gravity,
            unit_sag: 2.0 * step.gravity.length().fmax(STANDARD_GRAVITY) * step.contact_compliance(),
        }
    }

    /// The same contacts in another number of sub-steps.
    pub fn with_substeps(&self, substeps: u32) -> Self {
        let ratio = self.substeps as f32 / substeps as f32;
        Self { substeps, unit_sag: self.unit_sag * ratio * ratio, ..*self }
    }

    /// The sub-steps that would make them `factor` times as stiff, up to `max`, and never fewer than now.
    #[inline]
    pub fn substeps_for(&self, factor: f32, max: u32) -> u32 {
        if factor > 1.0 {
            ((self.substeps as f32 * factor.sqrt()).round() as u32).min(max).max(self.substeps)
        } else {
            self.substeps
        }
    }

    /// How far a body sinks under `weights` times its weight, over its `inner_radius`.
    #[inline]
    pub fn sag(&self, weights: f32, inner_radius: f32) -> f32 {
        weights * self.unit_sag / inner_radius
    }

    /// A load (kg) over the most that a body can bear.
    #[inline]
    pub fn demand(&self, body: &Body, load: f32) -> f32 {
        let weights = load / body.mass;
        (self.sag(weights, body.inner_radius) / MAX_ITERATIVE_SAG).fmax(weights / MAX_SOFT_LOAD)
    }

    #[inline]
    pub fn expected_load(&self, contact: &Contact, manifold: &Manifold, stores: &Stores) -> ExpectedLoad {
        let [a, b] = [contact.a, contact.b].map(|body| &stores.bodies.all[body]);
        let fall = self.gravity.dot(manifold.normal).abs() * self.dt;
        let mut impact_speed = 0f32;
        for point in manifold.points() {
            let speed = manifold.closing_speed(a, b, b.pose.rotation.rotate(point.truncate())) + fall;
            // The solver looks a little past the end of the step.
            if point.w < 2.0 * speed * self.dt {
                impact_speed = impact_speed.fmax(speed);
            }
        }
        let stopping_force = impact_speed * a.mass.fmax(b.mass) / self.dt;
        ExpectedLoad { last_force: manifold.force(), stopping_force, impact_speed }
    }
}

/// Limits the warm starts on a body that returns to the iterative solver. Rigid rows can hold far greater forces
/// against each other than soft ones could take back.
pub(super) fn limit_warm_starts(
    body: u32,
    island_mass: f32,
    Stores { bodies, contacts, joints, .. }: &mut Stores,
) {
    contacts.limit_warm_start(body, |index| {
        let body = &bodies.all[index];
        STANDARD_GRAVITY
            * if body.is_dynamic() { island_mass.fmin(MAX_SOFT_LOAD * body.mass) } else { island_mass }
    });
    joints.change_all(body, |joint| joint.forget_forces());
}
