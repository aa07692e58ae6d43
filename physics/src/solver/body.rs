//! The solver's per-body data, and the integration of velocity and position.
//!
//! Angular velocity is stored along the principal axes, each component scaled by the square root of its moment of
//! inertia. In this *solver space* the inertia tensor is the identity, so the angular parts of J and of M⁻¹ Jᵀ are
//! the same three numbers, and the kernels never multiply by a tensor.

use glam::{BVec4A, DVec3, Mat3A, Quat, Vec3, Vec3A, Vec4};

use super::Timing;
use super::gyroscopic::{GyroscopicStep, SolvedSpin, limited};
use crate::base::limits::{MAX_ANGULAR_SPEED, MAX_COORDINATE, MAX_SPEED};
use crate::base::math::{clamp_length, flush_to_zero, rotation_by};
use crate::base::portable::{MinMax, Reduce, Rotation};
use crate::base::tuning::{COASTING_SPEED_FRACTION, COASTING_TIME};
use crate::bodies::Body;

/// A velocity, a change of velocity, or a displacement. The angular part is in solver space.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct SpatialVector {
    pub linear: Vec4,
    pub angular: Vec4,
}

/// Gravity, applied forces and damping, for one sub-step.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct ExternalForces {
    /// The change of velocity. Each `w` is the factor by which damping multiplies the velocity.
    pub velocity_change: SpatialVector,
    /// The velocity in this sub-step before any constraint impulse.
    unconstrained: SpatialVector,
}

/// The state at the start of the step, and other data that the sub-step loop rarely needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InitialState {
    pub velocity: SpatialVector,
    /// Its centre of mass.
    pub position: DVec3,
    gyroscopic: Option<GyroscopicStep>,
    /// Set by [`take_work_of_turning`].
    is_work_undone: bool,
    /// For a body with joints, its displacement over the sub-steps. It leaves out the displacement from restitution,
    /// which would pull the joints apart.
    pub jointed_displacement: Vec3,
}

/// A body's inverse mass, inverse inertia and rotation, packed for gathering.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct InertiaFrame {
    /// The rows of the matrix that takes a world angular impulse to solver space. The `w` components are the inverse
    /// masses along X, Y and Z, which are zero along a locked axis.
    pub to_solver: [Vec4; 3],
    pub rotation: Vec4,
}

impl InertiaFrame {
    /// Converts an angular velocity or a rotation vector from solver space to world space.
    #[inline]
    fn angular_to_world(&self, angular: Vec4) -> Vec3A {
        let [x, y, z] = self.to_solver;
        Vec3A::from_vec4(x * angular.x + y * angular.y + z * angular.z)
    }
}

/// The solver's records of one body.
pub(super) struct SolverBody<'a> {
    pub velocity: &'a mut SpatialVector,
    /// The displacement so far in this step. `linear.w` is 1 if it has joints, and otherwise 0.
    pub displacement: &'a mut SpatialVector,
    pub external: &'a mut ExternalForces,
    pub frame: &'a mut InertiaFrame,
    pub initial: &'a mut InitialState,
}

/// Loads a body, and integrates its velocity for the first sub-step.
#[inline]
pub(super) fn load(
    body: &Body,
    SolverBody { velocity, displacement, external, frame, initial }: SolverBody,
    timing: &Timing,
) {
    // The columns of `from_solver` are the rows of `InertiaFrame::to_solver`.
    let (from_solver, spin, gyroscopic) = if body.locks.rotation.any() {
        let (root, inverse) = body.inertia_roots();
        let spin = (root.transpose() * body.angular_velocity.as_dvec3()).as_vec3a();
        (Mat3A::from(inverse.as_mat3().transpose()), spin, None)
    } else {
        let axes = Mat3A::from_quat(body.pose.rotation.compose(body.inertia.axes));
        let radii = Vec3A::from(body.inertia.radii);
        let mut spin = axes.transpose() * Vec3A::from(body.angular_velocity);
        let roots = radii * body.mass.sqrt();
        let gyroscopic = GyroscopicStep::begin(&mut spin, body, timing.dt);
        let scale = roots.recip();
        (
            Mat3A::from_cols(axes.x_axis * scale.x, axes.y_axis * scale.y, axes.z_axis * scale.z),
            spin * roots,
            gyroscopic,
        )
    };
    let unlocked = Vec3A::from(Vec3::select(body.locks.translation, Vec3::ZERO, Vec3::ONE));
    let inverse_masses = unlocked / body.mass;
    *frame = InertiaFrame {
        to_solver: [0, 1, 2].map(|axis| from_solver.col(axis).extend(inverse_masses[axis])),
        rotation: body.pose.rotation.into(),
    };

    let h = timing.substep;
    let mut acceleration = Vec3A::from(timing.gravity) * body.gravity_scale;
    let mut angular_change = Vec3A::ZERO;
    if let Some(loads) = &body.loads {
        acceleration += Vec3A::from(loads.force + loads.constant_force) / body.mass;
        let velocity_change = from_solver.transpose() * Vec3A::from(loads.torque + loads.constant_torque) * h;
        angular_change =
            clamp_length(velocity_change, MAX_ANGULAR_SPEED * body.bounding_radius * body.mass.sqrt());
    }
    let retained = |damping: f32| 1.0 / (1.0 + h * damping);
    let velocity_change = SpatialVector {
        linear: clamp_length(acceleration * unlocked * h, MAX_SPEED).extend(retained(body.linear_damping)),
        angular: angular_change.extend(retained(body.angular_damping)),
    };
    *velocity = SpatialVector { linear: body.velocity.extend(0.0), angular: spin.extend(0.0) };
    *displacement = SpatialVector { linear: Vec3::ZERO.extend(body.jointed.into()), angular: Vec4::ZERO };
    *external = ExternalForces { velocity_change, unconstrained: *velocity };
    *initial = InitialState {
        velocity: *velocity,
        position: body.pose.position,
        gyroscopic,
        is_work_undone: false,
        jointed_displacement: Vec3::ZERO,
    };
    integrate_velocity(velocity, external);
}

/// Starts a sub-step: applies damping, gravity and forces, and warm starts.
///
/// Contact Jacobians are constant over a step, so applying every accumulated impulse again equals repeating the
/// body's total change of velocity from the last sub-step. That needs no pass over the constraints. Joint Jacobians
/// do change, so joints add a warm-start correction.
#[inline]
pub(super) fn integrate_velocity(velocity: &mut SpatialVector, external: &mut ExternalForces) {
    let integrate = |velocity: &mut Vec4, unconstrained: &mut Vec4, velocity_change: Vec4| {
        let constraint_change = *velocity - *unconstrained;
        *unconstrained = *velocity * velocity_change.w
            + Vec4::select(BVec4A::new(true, true, true, false), velocity_change, Vec4::ZERO);
        *velocity = *unconstrained + constraint_change;
    };
    integrate(&mut velocity.linear, &mut external.unconstrained.linear, external.velocity_change.linear);
    integrate(&mut velocity.angular, &mut external.unconstrained.angular, external.velocity_change.angular);
}

/// Adds one sub-step to the displacement.
#[inline]
pub(super) fn integrate_position(displacement: &mut SpatialVector, velocity: &SpatialVector, h: f32) {
    displacement.linear += velocity.linear * h;
    displacement.angular += velocity.angular * h;
}

/// Integrates the quaternion of a body with joints. Their Jacobians depend on it, and a sum of rotation vectors is
/// not accurate enough.
#[inline]
pub(super) fn integrate_rotation(
    frame: &mut InertiaFrame,
    displacement: &SpatialVector,
    velocity: &SpatialVector,
    h: f32,
) {
    if displacement.linear.w > 0.0 {
        let rotation_vector = clamped(frame.angular_to_world(velocity.angular), MAX_ANGULAR_SPEED) * h;
        frame.rotation = rotation_by(rotation_vector).compose(Quat::from_vec4(frame.rotation)).into();
    }
}

/// Adds the effect of impacts on the displacement. The velocity already includes `velocity_change`, which this keeps
/// the warm start from repeating.
pub(super) fn apply_rebound(
    records: SolverBody,
    velocity_change: &SpatialVector,
    displacement: &SpatialVector,
) {
    records.external.unconstrained.linear += velocity_change.linear;
    records.external.unconstrained.angular += velocity_change.angular;
    integrate_position(records.displacement, displacement, 1.0);
    integrate_rotation(records.frame, records.displacement, displacement, 1.0);
}

#[inline]
fn clamped(vector: Vec3A, limit: f32) -> Vec3A {
    clamp_length(flush_to_zero(vector), limit)
}

/// Writes the new pose and velocity to the body. If they are not finite or are out of range, it stops the body
/// instead, and returns `false`.
#[inline]
pub(super) fn store(
    body: &mut Body,
    SolverBody { velocity, displacement, frame, initial, .. }: SolverBody,
    dt: f32,
) -> bool {
    let translation = if body.jointed {
        initial.jointed_displacement.into()
    } else {
        Vec3A::from_vec4(displacement.linear)
    };
    let translation = clamped(translation, MAX_SPEED * dt);
    let rotation_vector = clamped(frame.angular_to_world(displacement.angular), MAX_ANGULAR_SPEED * dt);
    let mut pose = body.pose.advanced(translation, if body.jointed { Vec3A::ZERO } else { rotation_vector });
    if body.jointed && frame.rotation != body.pose.rotation.into() {
        pose.rotation = Quat::from_vec4(frame.rotation).normalized();
    }
    let angular = clamped(
        final_angular_velocity(body, pose.rotation, velocity.angular, initial, frame),
        MAX_ANGULAR_SPEED,
    );
    let linear = clamped(Vec3A::from_vec4(velocity.linear), MAX_SPEED);

    let before = [body.velocity, body.angular_velocity].map(Vec3A::from);
    let finite = pose.rotation.is_finite() && (translation + linear + angular).is_finite();
    let valid = finite && pose.position.abs().max_element() <= MAX_COORDINATE;
    if valid {
        body.pose = pose;
        body.last_displacement = translation.into();
        body.set_velocities(linear.into(), angular.into());
    } else {
        body.last_displacement = Vec3::ZERO;
        body.set_velocities(Vec3::ZERO, Vec3::ZERO);
    }

    // A slow body under a steady force may be accelerating, so it never counts as resting.
    let driven = body.loads.as_deref_mut().is_some_and(|loads| {
        (loads.force, loads.torque) = Default::default();
        (loads.constant_force, loads.constant_torque) != Default::default()
    });
    // Depenetration moves a body but leaves it no velocity, so the displacement is tested too.
    let fastest_point =
        |linear: Vec3A, angular: Vec3A| linear.length() + angular.length() * body.bounding_radius;
    let speed = || {
        fastest_point(body.velocity.into(), body.angular_velocity.into())
            .fmax(fastest_point(translation, rotation_vector) / dt)
    };
    let is_coasting = || {
        is_steady(before[0], linear, 1.0, body, dt)
            || is_steady(before[1], angular, body.angular_bound, body, dt)
    };
    let resting = body.can_sleep && !driven && speed() < body.sleep_speed() && !is_coasting();
    body.rest_time = if resting { body.rest_time + dt } else { 0.0 };
    valid
}

/// Whether a velocity changed so little in a step that the motion will go on, as rolling does and jitter does not.
/// `reach` converts it to the speed of a point.
#[inline]
fn is_steady(before: Vec3A, after: Vec3A, reach: f32, body: &Body, dt: f32) -> bool {
    let least = COASTING_SPEED_FRACTION * body.sleep_speed();
    let squared = after.length_squared();
    squared * reach * reach > least * least
        && before.distance_squared(after) * (COASTING_TIME * COASTING_TIME) < squared * dt * dt
}

/// The world angular velocity at the final `rotation`, from `spin` in solver space.
#[inline]
fn final_angular_velocity(
    body: &Body,
    rotation: Quat,
    spin: Vec4,
    initial: &InitialState,
    frame: &InertiaFrame,
) -> Vec3A {
    let in_world = frame.angular_to_world(spin);
    let radii = Vec3A::from(body.inertia.radii);
    if body.locks.rotation.any() || radii.fmin_element() == radii.fmax_element() {
        return in_world;
    }
    let axes = rotation.compose(body.inertia.axes);
    let root = body.mass.sqrt().recip();
    let scaled = [initial.velocity.angular, spin].map(|it| Vec3A::from_vec4(it) * root);
    let mut solved = SolvedSpin { scaled, midpoint: axes.conjugate().rotate(in_world), axes };
    if initial.gyroscopic.is_none() || body.jointed && !initial.is_work_undone {
        // The solver held the inertia constant, and rotating the tensor could add kinetic energy.
        solved.midpoint = limited(solved.midpoint, radii, scaled[1].length_squared());
    }
    axes.rotate(initial.gyroscopic.map_or(solved.midpoint, |gyroscopic| gyroscopic.finish(&solved, body)))
}

/// The angular velocity of a body with joints before the gyroscopic term changed it, in solver space. `None` if it did not.
pub(super) fn last_solved_spin(body: &Body, initial: &InitialState) -> Option<Vec3A> {
    (body.jointed && initial.gyroscopic.is_some()).then(|| {
        let spin = body.pose.rotation.compose(body.inertia.axes).conjugate().rotate(body.angular_velocity);
        (spin * body.inertia.radii * body.mass.sqrt()).into()
    })
}

/// Twice the kinetic energy that such a body gains as its inertia tensor, which the solver held constant, turns to the
/// final rotation (J). The caller undoes that, so [`store`] does not.
pub(super) fn take_work_of_turning(
    body: &Body,
    SolverBody { velocity, frame, initial, .. }: SolverBody,
) -> f32 {
    initial.is_work_undone = body.jointed && initial.gyroscopic.is_some();
    if !initial.is_work_undone {
        return 0.0;
    }
    let axes = Quat::from_vec4(frame.rotation).normalized().compose(body.inertia.axes);
    let turned =
        axes.conjugate().rotate(frame.angular_to_world(velocity.angular)) * Vec3A::from(body.inertia.radii);
    body.mass * turned.length_squared() - velocity.angular.truncate().length_squared()
}
