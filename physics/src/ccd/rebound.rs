//! The impulse of one impact between two bodies.
//!
//! It follows the solver's law. The compression stops every point, with Coulomb friction. The restitution then
//! returns the fraction e of each normal impulse (Poisson), but never more energy than the compression took.

use arrayvec::ArrayVec;
use glam::{DVec3, Mat3, Quat, Vec3};

use crate::base::limits::{MAX_ANGULAR_SPEED, MAX_SPEED};
use crate::base::math::clamp_length;
use crate::base::portable::{MinMax, Rotation};

use crate::bodies::Body;
use crate::contacts::modify::Material;
use crate::contacts::{ContactInfo, SweptContact};
use crate::geometry::MAX_POINTS;

/// Gauss-Seidel iterations over the points, and friction. A box that lands flat needs this many to leave with no spin.
const ITERATIONS: u32 = 16;

/// A body at the time of an impact, in world axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct ImpactBody {
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// Along each axis. It is zero if the axis is locked, or the body is not dynamic.
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
}

/// Where two bodies touch, in world axes.
pub(super) struct ImpactPoints {
    /// From A to B.
    pub normal: Vec3,
    /// From A's centre of mass to B's.
    pub offset: Vec3,
    /// From B's centre of mass.
    pub arms: ArrayVec<Vec3, MAX_POINTS>,
    /// The numbers of the parts.
    pub parts: [u32; 2],
}

/// What an impact did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blow {
    /// The closing speed before it (m/s).
    speed: f32,
    /// Along the normal (N·s).
    impulse: f32,
}

impl Blow {
    /// What to report of it, if B's centre of mass was at `center`.
    pub fn to_contact(self, bodies: [u32; 2], points: &ImpactPoints, center: DVec3) -> SweptContact {
        let Self { speed, impulse } = self;
        let info = ContactInfo {
            point: center + points.mean_arm().as_dvec3(),
            normal: points.normal,
            speed,
            impulse,
            parts: points.parts,
        };
        SweptContact { bodies, before_impact: false, info }
    }
}

impl ImpactBody {
    /// A body with its present velocities, as it would be at another rotation.
    pub fn new(body: &Body, rotation: Quat) -> Self {
        let (inverse_mass, inverse_inertia) = if !body.is_dynamic() {
            (Vec3::ZERO, Mat3::ZERO)
        } else {
            let root = if body.locks.rotation.any() {
                body.inertia_roots().1.as_mat3().transpose()
            } else {
                let roots = body.inertia.radii * body.mass.sqrt();
                Mat3::from_quat(rotation.compose(body.inertia.axes)) * Mat3::from_diagonal(roots.recip())
            };
            (
                Vec3::select(body.locks.translation, Vec3::ZERO, Vec3::splat(body.mass.recip())),
                root * root.transpose(),
            )
        };
        let angular_velocity = spin_after_turn(body, body.angular_velocity, body.pose.rotation, rotation);
        Self { velocity: body.velocity, angular_velocity, inverse_mass, inverse_inertia }
    }

    /// Gives its velocities to the body, if that is dynamic. It had this `rotation` in the impact.
    pub fn store(&self, body: &mut Body, rotation: Quat) {
        let spin = spin_after_turn(body, self.angular_velocity, rotation, body.pose.rotation);
        if body.is_dynamic() && (self.velocity + spin).is_finite() {
            body.set_velocities(
                clamp_length(self.velocity, MAX_SPEED),
                clamp_length(spin, MAX_ANGULAR_SPEED),
            );
        }
    }

    fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(arm)
    }

    fn apply(&mut self, impulse: Vec3, arm: Vec3) {
        self.velocity += self.inverse_mass * impulse;
        self.angular_velocity += self.inverse_inertia * arm.cross(impulse);
    }

    /// The change in the velocity at `arm` for a unit impulse there, as a matrix.
    fn compliance(&self, arm: Vec3) -> Mat3 {
        let cross = Mat3::from_cols(arm.cross(Vec3::X), arm.cross(Vec3::Y), arm.cross(Vec3::Z));
        Mat3::from_diagonal(self.inverse_mass) + cross.transpose() * self.inverse_inertia * cross
    }
}

/// The angular velocity of a body whose rotation is changed. It turns with the inertia tensor, which keeps the energy.
pub(super) fn spin_after_turn(body: &Body, spin: Vec3, from: Quat, to: Quat) -> Vec3 {
    let is_isotropic = body.inertia.radii.min_element() == body.inertia.radii.max_element();
    if !body.is_dynamic() || is_isotropic || body.locks.rotation.any() || from == to {
        spin
    } else {
        clamp_length(to.rotate(from.conjugate().rotate(spin)), MAX_ANGULAR_SPEED)
    }
}

/// A velocity after falling for `time` through `displacement`. It keeps the energy, even if the path is not quite a
/// parabola.
pub(super) fn fallen(velocity: Vec3, gravity: Vec3, displacement: DVec3, time: f32) -> Vec3 {
    let down = gravity.normalize_or_zero();
    let (speed, change) = (velocity.dot(down), gravity.length() * time);
    let by_energy = (speed * speed + 2.0 * gravity.dot(displacement.as_vec3())).fmax(0.0).sqrt();
    let most = 2.0 * change.abs();
    velocity + down * (by_energy.copysign(speed + change) - speed).clamp(-most, most)
}

/// Changes the velocities of A and B by their impact. One slower than `bounce_threshold` does not bounce (m/s).
pub(super) fn collide(
    pair: &mut [ImpactBody; 2],
    points: &ImpactPoints,
    material: Material,
    bounce_threshold: f32,
) -> Blow {
    let normal = points.normal;
    let speed =
        points.arms.iter().map(|&arm| -points.relative_velocity(pair, arm).dot(normal)).fold(0.0, f32::fmax);
    if speed == 0.0 {
        return Blow::default();
    }
    let before = *pair;
    let mut impulses = [0.0; MAX_POINTS];
    let mut friction = Vec3::ZERO;
    let center = points.mean_arm();
    let compliance = |arm: Vec3| before[0].compliance(arm + points.offset) + before[1].compliance(arm);
    let masses: ArrayVec<_, MAX_POINTS> =
        points.arms.iter().map(|&arm| effective_mass(&compliance(arm), normal)).collect();
    let at_center = compliance(center);
    for _ in 0..ITERATIONS {
        for ((&arm, impulse), mass) in points.arms.iter().zip(&mut impulses).zip(&masses) {
            let new = (*impulse - mass * points.relative_velocity(pair, arm).dot(normal)).fmax(0.0);
            points.apply(pair, normal * (new - std::mem::replace(impulse, new)), arm);
        }
        let sliding = (points.relative_velocity(pair, center) - material.surface_velocity)
            .reject_from_normalized(normal);
        let new = friction - sliding * effective_mass(&at_center, sliding.normalize_or_zero());
        let new = new.clamp_length_max(material.friction * impulses.iter().sum::<f32>());
        points.apply(pair, new - std::mem::replace(&mut friction, new), center);
    }

    let compression: f32 = impulses.iter().sum();
    let mut restitution = if speed > bounce_threshold { material.restitution } else { 0.0 };
    if restitution > 0.0 {
        // The work of an impulse is its product with the mean of the velocities before and after.
        let normal_impulses =
            || points.arms.iter().zip(impulses).map(|(&arm, impulse)| (arm, normal * impulse));
        let work = |states: [&[ImpactBody; 2]; 2], (arm, impulse): (Vec3, Vec3)| {
            0.5 * impulse.dot(states.iter().map(|pair| points.relative_velocity(pair, arm)).sum())
        };
        let taken: f32 =
            normal_impulses().chain([(center, friction)]).map(|it| -work([&before, pair], it)).sum();
        // A moving surface does work of its own.
        let taken = taken + friction.dot(material.surface_velocity);
        let mut elastic = *pair;
        normal_impulses().for_each(|(arm, impulse)| points.apply(&mut elastic, impulse, arm));
        let returned: f32 = normal_impulses().map(|it| work([pair, &elastic], it)).sum();
        restitution = restitution.fmin((taken.fmax(0.0) / returned.fmax(f32::MIN_POSITIVE)).sqrt());
        normal_impulses().for_each(|(arm, impulse)| points.apply(pair, impulse * restitution, arm));
    }
    Blow { speed, impulse: compression * (1.0 + restitution) }
}

impl ImpactPoints {
    fn mean_arm(&self) -> Vec3 {
        self.arms.iter().sum::<Vec3>() / self.arms.len() as f32
    }

    fn relative_velocity(&self, [a, b]: &[ImpactBody; 2], arm: Vec3) -> Vec3 {
        b.velocity_at(arm) - a.velocity_at(arm + self.offset)
    }

    fn apply(&self, [a, b]: &mut [ImpactBody; 2], impulse: Vec3, arm: Vec3) {
        a.apply(-impulse, arm + self.offset);
        b.apply(impulse, arm);
    }
}

/// Along a unit vector, or 0 if locks leave the bodies almost no freedom that way (kg).
fn effective_mass(compliance: &Mat3, direction: Vec3) -> f32 {
    let along = direction.dot(*compliance * direction);
    let trace = compliance.x_axis.x + compliance.y_axis.y + compliance.z_axis.z;
    if along > 1e-6 * trace { along.recip() } else { 0.0 }
}
