//! Buoyancy and drag, integrated implicitly, so that a balloon is as stable as a log.
//!
//! Velocities are scaled so that the mass matrix is the identity. With the buoyancy B and its stiffness K where they were last
//! measured, the displacement Δx since, the current u, and the speed s through the fluid, a sub-step's impulse is
//!
//! ```text
//! λ = h (B − K (Δx + θ h v) − (C + s Q) (v − u))
//! ```
//!
//! C is linear drag and Q quadratic drag. θ is near 0, which conserves energy, unless the sub-step is long for the bobbing.
//!
//! For a fast body that nothing else holds, s is instead what gives the closed form of its [passage](Immersion::passage): its mean velocity in the solve, and its
//! final one in the relax pass.

use glam::{Vec3, Vec3A};
use nalgebra::{Matrix3, Matrix6, Vector6};

use super::bodies::{GroupBodies, Member, Motion};
use crate::base::limits::MAX_SPEED;
use crate::base::math::Pose;
use crate::base::portable::{Direction, MinMax};
use crate::base::tuning::STANDARD_GRAVITY;
use crate::bodies::Body;
use crate::fluids::{Hydrostatics, Immersion};
use crate::solver::Timing;

/// Q for each unit of ρ × area, by pressure and by skin friction. The first acts on the front and on the back, and gives a cube
/// a drag coefficient of 1.
const QUADRATIC_DRAG: [f64; 2] = [0.25, 0.003];

/// C likewise, over the speed √(g × bounding radius) of a wave of the body's size. They bring a slow body to rest.
const LINEAR_DRAG: [f64; 2] = [0.03, 0.002];

/// C for the waterplane, likewise: the energy that a bobbing body loses to waves. A floating cube has a damping ratio near 0.2.
const RADIATION_DAMPING: f64 = 0.3;

/// The body is measured again when it has risen or tilted by this fraction of its draught, or of its inner radius if that is less.
const REMEASURE_FRACTION: f32 = 0.1;

/// A body is swept if it moves through the fluid by its inner radius in a sub-step, and all but drag changes its velocity by less than this fraction.
const MAX_SWEPT_CHANGE: f32 = 0.02;
/// The speed s is iterated until it is right to this fraction.
const SPEED_TOLERANCE: f64 = 0.05;
const MAX_SPEED_ITERATIONS: u32 = 6;

pub(super) struct BuoyancyRows {
    member: Member,
    /// Whether other constraints act on the body.
    is_coupled: bool,
    /// √m.
    root_mass: f64,
    /// Takes a scaled velocity to the world's. Its transpose scales an impulse.
    to_world: Matrix6<f64>,
    up: Vec3A,
    /// The magnitude of its gravity (m/s²).
    gravity: f32,
    /// Converts a rate of turning to a typical speed of its surface (m).
    arm: f64,
    /// How far it may move before it is measured again (m).
    tolerance: f32,
    /// Its displacement when it was last measured.
    measured_at: Motion,
    /// The region, if it was measured as wholly submerged there and not where it is.
    submerged_in: Option<usize>,
    /// Set if it is fast in this sub-step.
    swept: Option<Swept>,
    /// `None` while it is dry.
    law: Option<Law>,
    /// λ.
    impulse: Vector6<f64>,
}

#[derive(Clone, Copy)]
struct Swept {
    /// s for the solve, and for the relax pass.
    speeds: [f64; 2],
    /// The fraction of the sub-step that it is in a fluid.
    wet_time: f64,
}

/// Each is scaled, and multiplied by h.
struct Law {
    buoyancy: Vector6<f64>,
    stiffness: Matrix6<f64>,
    linear: Matrix6<f64>,
    quadratic: Matrix6<f64>,
    /// u, not multiplied.
    current: Vector6<f64>,
    /// θ h (s).
    lead: f64,
    /// h (B − K Δx) in this sub-step.
    explicit: Vector6<f64>,
}

impl BuoyancyRows {
    pub fn new(immersion: &Immersion, is_coupled: bool, bodies: &mut GroupBodies, timing: &Timing) -> Self {
        let (body, member) =
            (bodies.get(immersion.body), bodies.member(immersion.body).expect("a body of the group"));
        let mut to_world = Matrix6::zeros();
        (0..3).for_each(|axis| to_world[(axis, axis)] = f64::from(member.inverse_mass[axis]).sqrt());
        to_world
            .fixed_view_mut::<3, 3>(3, 3)
            .copy_from(&Matrix3::from(member.to_solver.as_dmat3().transpose()));
        let gravity = Vec3A::from(timing.gravity) * body.gravity_scale;
        let buoyant_mass = immersion.density() * body.shape.volume();
        let mut rows = Self {
            member,
            is_coupled,
            root_mass: f64::from(body.mass).sqrt(),
            to_world,
            up: -gravity.normalize_or(Vec3A::NEG_Y),
            gravity: gravity.length(),
            arm: 0.5 * f64::from(body.bounding_radius),
            tolerance: REMEASURE_FRACTION * body.inner_radius * (2.0 * body.mass / buoyant_mass).fmin(1.0),
            measured_at: Motion::default(),
            submerged_in: None,
            swept: None,
            law: None,
            impulse: Vector6::zeros(),
        };
        rows.measure(immersion, bodies, timing);
        if let Some(law) = &rows.law {
            let drag = spatial(immersion.drag[0].into(), immersion.drag[1].into());
            let impulse = law.buoyancy + to_world.tr_mul(&drag) * f64::from(timing.substep);
            rows.apply(impulse.cap_magnitude(rows.root_mass * f64::from(MAX_SPEED)), bodies);
        }
        rows
    }

    pub fn solve(&mut self, immersion: &Immersion, bodies: &mut GroupBodies, timing: &Timing) {
        let (was_swept, displacement) = (self.swept.is_some(), bodies.displacement(&self.member));
        self.swept = self.sweep(immersion, bodies, timing);
        if let Some(swept) = self.swept {
            return self.iterate(bodies, Some((swept.speeds[0], swept.wet_time)));
        }
        let rise = (displacement.linear - self.measured_at.linear).dot(self.up).abs();
        let tilt = (self.member.to_solver.transpose() * (displacement.angular - self.measured_at.angular))
            .crossed(self.up);
        if was_swept
            || immersion.is_at_surface()
                && rise + tilt.length() * bodies.get(immersion.body).angular_bound > self.tolerance
        {
            self.measure(immersion, bodies, timing);
        }
        let moved = self.scaled(displacement) - self.scaled(self.measured_at);
        if let Some(law) = &mut self.law {
            law.explicit = law.buoyancy - law.stiffness * moved;
        }
        self.iterate(bodies, None);
    }

    pub fn relax(&mut self, bodies: &mut GroupBodies) {
        if self.is_coupled || self.swept.is_some() {
            self.iterate(bodies, self.swept.map(|swept| (swept.speeds[1], swept.wet_time)));
        }
    }

    pub fn store(&self, immersion: &mut Immersion, timing: &Timing) {
        let drag = self
            .law
            .as_ref()
            .map_or(Vector6::zeros(), |law| (self.impulse - law.explicit) / f64::from(timing.substep));
        let [force, torque] = halves(&drag);
        // A locked axis makes the matrix singular, and then the warm start of the torque is dropped.
        let torque = self.member.to_solver.as_dmat3().inverse() * torque.as_dvec3();
        immersion.drag = [Vec3::from(force) * self.root_mass as f32, torque.as_vec3()]
            .map(|it| if it.is_finite() { it } else { Vec3::ZERO });
    }

    /// Sets the law for a fast, free body. `None` if it is not one, or skims along a surface.
    fn sweep(&mut self, immersion: &Immersion, bodies: &GroupBodies, timing: &Timing) -> Option<Swept> {
        let (body, h) = (bodies.get(immersion.body), timing.substep);
        let [impulse, spin_impulse] = halves(&self.impulse);
        let velocity = bodies.velocity(&self.member);
        let free = velocity.linear - impulse * self.member.inverse_mass * self.root_mass as f32;
        let (relative, is_unlocked) =
            (free - immersion.current(), self.member.inverse_mass.cmpgt(Vec3A::ZERO));
        let force = body.loads.as_ref().map_or(0.0, |loads| (loads.force + loads.constant_force).length());
        let other = (self.gravity + force / body.mass) * h
            + Vec3A::select(is_unlocked, Vec3A::ZERO, relative).length();
        if self.is_coupled || relative.length() <= (body.inner_radius / h).fmax(other / MAX_SWEPT_CHANGE) {
            return None;
        }
        let pose = self.pose(body, bodies);
        let passage = immersion.passage(body, &pose, free * h)?;
        match passage.region {
            None => self.law = None,
            Some(_) if passage.region == self.submerged_in => (),
            Some(region) => {
                self.set_law(&immersion.submerged(region, body, &pose, self.up), immersion, body, timing)
            }
        }
        self.submerged_in = passage.region;
        let Some(law) = &mut self.law else { return Some(Swept { speeds: [0.0; 2], wet_time: 0.0 }) };

        let relative = spatial(free, Vec3A::ZERO) - law.current / self.root_mass;
        let (speed, direction) = (relative.norm(), relative.try_normalize(0.0).unwrap_or_default());
        let drag = direction.dot(&(law.quadratic * direction)).fmax(f64::EPSILON);
        let slowing = passage.slowing(drag * speed);
        let spin = self.member.to_solver.transpose() * (velocity.angular - spin_impulse);
        let turning = self.arm * f64::from(spin.length()) * slowing.wet_time;
        law.explicit = law.buoyancy * slowing.wet_time;
        let speeds = [slowing.distance, slowing.speed]
            .map(|fraction| (fraction.recip() - 1.0).fmax(0.0) / drag + turning);
        Some(Swept { speeds, wet_time: slowing.wet_time })
    }

    /// Where it is now.
    fn pose(&self, body: &Body, bodies: &GroupBodies) -> Pose {
        let Motion { linear, angular } = bodies.displacement(&self.member);
        body.pose.advanced(linear, self.member.to_solver.transpose() * angular)
    }

    fn measure(&mut self, immersion: &Immersion, bodies: &GroupBodies, timing: &Timing) {
        let body = bodies.get(immersion.body);
        (self.measured_at, self.submerged_in) = (bodies.displacement(&self.member), None);
        // What could fall in within a sub-step has drag already, as a speculative contact would.
        let margin = (self.gravity * timing.substep * timing.substep).fmin(0.5 * body.inner_radius);
        self.set_law(
            &immersion.hydrostatics(body, &self.pose(body, bodies), self.up, margin),
            immersion,
            body,
            timing,
        );
    }

    fn set_law(&mut self, sums: &Hydrostatics, immersion: &Immersion, body: &Body, timing: &Timing) {
        let h = f64::from(timing.substep);
        self.law = sums.is_wet().then(|| {
            let scaled = |matrix: Matrix6<f64>| self.to_world.tr_mul(&(matrix * self.to_world)) * h;
            let (gravity, waterplane) = (f64::from(self.gravity), sums.stiffness(self.up));
            let wave_speed = f64::from(STANDARD_GRAVITY * body.bounding_radius).sqrt();
            let drags = [sums.pressure_drag(), sums.skin_friction()];
            let mixed = |factors: [f64; 2]| drags[0] * factors[0] + drags[1] * factors[1];
            let radiation = waterplane * (RADIATION_DAMPING * f64::from(immersion.drag_coefficient()));
            let stiffness = scaled(waterplane) * gravity;
            let squared_angle = stiffness.trace() * h;
            let buoyancy = self.to_world.tr_mul(&spatial(self.up * sums.mass, sums.moment.crossed(self.up)))
                * (gravity * h);
            // Damping slows a body towards the current, and not towards rest, as far as the fluid carries its weight.
            let current = self.scaled(Motion { linear: sums.current(), angular: Vec3A::ZERO });
            let damping = f64::from(body.linear_damping * (sums.mass / body.mass).fmin(1.0)) * h;
            let buoyancy = (buoyancy + current * (damping / (1.0 + damping)))
                .cap_magnitude(self.root_mass * f64::from(MAX_SPEED));
            Law {
                buoyancy,
                stiffness,
                linear: scaled((mixed(LINEAR_DRAG) + radiation) * wave_speed),
                quadratic: scaled(mixed(QUADRATIC_DRAG)),
                current,
                lead: h * squared_angle / (1.0 + squared_angle),
                explicit: buoyancy,
            }
        });
    }

    /// `swept` is a fast body's s, and the fraction of the sub-step that it is wet.
    fn iterate(&mut self, bodies: &mut GroupBodies, swept: Option<(f64, f64)>) {
        let Some(law) = &self.law else { return self.apply(Vector6::zeros(), bodies) };
        let free = self.scaled(bodies.velocity(&self.member)) - self.impulse;
        let speed_of = |velocity: &Vector6<f64>| {
            let world = self.to_world * (velocity - law.current);
            world.fixed_rows::<3>(0).norm() + self.arm * world.fixed_rows::<3>(3).norm()
        };
        let (mut velocity, mut speed) = (free, speed_of(&(free + self.impulse)).fmin(MAX_SPEED.into()));
        for _ in 0..MAX_SPEED_ITERATIONS {
            let (drag_speed, wet_time) = swept.unwrap_or((speed, 1.0));
            let drag = law.linear * wet_time + law.quadratic * drag_speed;
            let mut matrix = drag + law.stiffness * law.lead;
            // The terms were summed in `f32`, so a very light body's identity could be lost in their rounding.
            matrix += Matrix6::identity() * (1.0 + 1e-6 * matrix.trace());
            let Some(factors) = matrix.cholesky() else { break };
            let present = free + self.impulse;
            let residual = free + law.explicit
                - drag * (present - law.current)
                - law.stiffness * present * law.lead
                - present;
            velocity = present + factors.solve(&residual);
            let found = speed_of(&velocity);
            if swept.is_some()
                || (found - speed).abs() * law.quadratic.trace()
                    <= SPEED_TOLERANCE * (speed * law.quadratic.trace()).fmax(0.1)
            {
                break;
            }
            // The geometric mean is exact for a body with no mass.
            speed = (found * speed.fmax(0.01 * found)).sqrt();
        }
        // No body is faster than this, whatever its density, so the other constraints see only what they can hold.
        let excess = speed_of(&velocity) / f64::from(2.0 * MAX_SPEED);
        self.apply(if excess > 1.0 { velocity / excess } else { velocity } - free, bodies);
    }

    /// Makes λ this.
    fn apply(&mut self, impulse: Vector6<f64>, bodies: &mut GroupBodies) {
        let [linear, angular] = halves(&(impulse - std::mem::replace(&mut self.impulse, impulse)));
        let mut velocity = bodies.velocity(&self.member);
        velocity.linear += linear * self.member.inverse_mass * self.root_mass as f32;
        velocity.angular += angular;
        bodies.set_velocity(&self.member, velocity);
    }

    fn scaled(&self, motion: Motion) -> Vector6<f64> {
        let mut scaled = spatial(motion.linear, motion.angular);
        scaled.fixed_rows_mut::<3>(0).scale_mut(self.root_mass);
        scaled
    }
}

fn spatial(linear: Vec3A, angular: Vec3A) -> Vector6<f64> {
    Vector6::new(linear.x, linear.y, linear.z, angular.x, angular.y, angular.z).map(f64::from)
}

fn halves(vector: &Vector6<f64>) -> [Vec3A; 2] {
    [0, 3].map(|first| Vec3A::from([0, 1, 2].map(|axis| vector[first + axis] as f32)))
}
