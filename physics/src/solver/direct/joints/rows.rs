//! One joint's rows in a cluster: what each does, and its equation in each pass.
//!
//! ```text
//! locked, solve    λ = −ρ (u + β C + d)          d is the drift: the curvature of C over the sub-step
//! locked, relax    λ = λ₀ − ρ u                  with the Jacobian at the end of the sub-step
//! limit            as a contact
//! motor            λ = λ₀ − ρ (u − speed)        within its force
//! servo            λ = −m (r u + k (x − target)) r and k follow from its frequency; m is the mass that it moves
//! spring           λ = −h (c u + k (x − rest))   a soft limit is the same beyond its bound, and only pushes
//! ```
//!
//! The two passes of a locked row are RATTLE (Andersen 1983), which conserves the energy of a spinning linkage.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DMat3, DVec3};

use crate::base::portable::MinMax;
use crate::base::tuning::{MAX_ERROR_FRACTION, MAX_JOINT_BIAS_SPEEDS};
use crate::solver::direct::row::Row;
use crate::solver::direct::scale::ClusterScale;
use crate::solver::direct::vector_limit::VectorLimit;

/// β h: the fraction of an error that a sub-step removes.
pub(super) const CORRECTION: f64 = 0.8;
/// An error beyond this fraction of the joint's extent, or this angle (rad), is not one that a load has caused. It may
/// conflict with other rows, so its excess is removed slowly.
pub(super) const SMALL_ERROR: f64 = 1e-3;
const LARGE_CORRECTION: f64 = 0.25;
/// No impulse keeps a lever arm on its circle beyond a quarter turn in a sub-step. The drift fades out over this angle
/// before that (rad).
const DRIFT_FADE: f64 = 0.3;
/// A drive with no spring has a gain of this many times the cluster's mass. That is far below a rigid row's, so a
/// limit or a contact prevails over it.
const DRIVE_GAIN: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    Locked,
    /// `sign` is 1 for a low limit, and −1 for a high one.
    Limit {
        bound: f64,
        sign: f64,
    },
    /// `stiffness` is as for a servo. The `gains` are ρ within the limit and beyond it, where its damper acts too.
    SoftLimit {
        bound: f64,
        sign: f64,
        stiffness: f64,
        gains: [f64; 2],
    },
    /// It slows down as it reaches the limits `range`.
    Motor {
        speed: f64,
        range: [f64; 2],
    },
    /// Or a spring. `stiffness` is the impulse in a sub-step for each unit of error.
    Servo {
        target: f64,
        stiffness: f64,
    },
    /// One of the rows of a [`VectorDrive`].
    Vector,
    /// The [geometric stiffness](super::geometric_stiffness) of a distance joint, along this world axis.
    Transverse(usize),
    /// It applies nothing, and only has the Jacobian and the position for the `row` of a gear or a pulley, of which it is the part
    /// `weight`. `rigid_gain` is what it would have if it were locked.
    Coupled {
        row: usize,
        weight: f64,
        rigid_gain: f64,
    },
}

/// What a row of the system is to its joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct JointRow {
    pub role: Role,
    /// The row of the joint's layout that it acts along.
    pub source: usize,
    pub is_angular: bool,
    /// d (m/s or rad/s).
    pub drift: f64,
    /// Its direction in world axes: of a force, or of a torque if it is angular.
    pub direction: DVec3,
}

impl JointRow {
    pub fn sign(&self) -> f64 {
        if let Role::Limit { sign, .. } | Role::SoftLimit { sign, .. } = self.role { sign } else { 1.0 }
    }

    /// The row's position, from its joint's `coordinate`.
    pub fn position(&self, coordinate: f64) -> f64 {
        if let Role::Limit { bound, sign } | Role::SoftLimit { bound, sign, .. } = self.role {
            (coordinate - bound) * sign
        } else {
            coordinate
        }
    }

    /// `extent` is the joint's, and `angle` is the most that one of its bodies turns in a sub-step (rad).
    #[inline]
    pub fn begin_solve(&self, row: &mut Row, extent: f64, angle: f64, h: f64) {
        // A tilt of a wheel's axle is carried round with the wheel. Beyond half a turn in a sub-step a correction would
        // make it worse, and the drift cannot be predicted well before that.
        let fade = |limit: f64| if self.is_angular { (1.0 - angle / limit).fmax(0.0) } else { 1.0 };
        let bias = || {
            let unit = if self.is_angular { 1.0 } else { extent };
            let error = row
                .position
                .clamp(-f64::from(MAX_ERROR_FRACTION) * unit, f64::from(MAX_ERROR_FRACTION) * unit);
            let small = error.clamp(-SMALL_ERROR * unit, SMALL_ERROR * unit);
            let max_speed = f64::from(MAX_JOINT_BIAS_SPEEDS[usize::from(self.is_angular)]);
            let speed = (small * CORRECTION + (error - small) * LARGE_CORRECTION) / h;
            speed.clamp(-max_speed, max_speed) * fade(PI)
                + self.drift * fade(FRAC_PI_2).fmin(((FRAC_PI_2 - angle) / DRIFT_FADE).clamp(0.0, 1.0))
        };
        row.offset = match self.role {
            Role::Limit { .. } if row.position > 0.0 => -row.gain * (row.position / h + self.drift),
            Role::Locked | Role::Limit { .. } => -row.gain * bias(),
            Role::Motor { speed, range } => {
                row.impulse + row.gain * motor_speed(speed, range, row.position, h)
            }
            Role::Servo { target, stiffness } => stiffness * (target - row.position),
            Role::SoftLimit { stiffness, gains, .. } => {
                row.gain = gains[usize::from(row.position < 0.0)];
                -stiffness * row.position
            }
            Role::Vector | Role::Transverse(_) | Role::Coupled { .. } => return,
        };
    }

    /// Whether its error is beyond a `fraction` of the joint's extent, or that angle (rad).
    #[inline]
    pub fn has_error(&self, row: &Row, fraction: f64, extent: f64) -> bool {
        let small = fraction * if self.is_angular { 1.0 } else { extent };
        match self.role {
            Role::Locked => row.position.abs() > small,
            Role::Limit { .. } => row.position < -small,
            _ => false,
        }
    }

    /// A spring keeps its equation.
    #[inline]
    pub fn begin_relax(&self, row: &mut Row, h: f64) {
        row.offset = match self.role {
            Role::Locked => row.impulse,
            Role::Transverse(_) => row.impulse + row.gain * row.speed,
            Role::Limit { .. } => row.impulse - row.gain * row.position.fmax(0.0) / h,
            Role::Motor { speed, range } => {
                row.impulse + row.gain * motor_speed(speed, range, row.position, h)
            }
            Role::Servo { .. } | Role::SoftLimit { .. } | Role::Vector | Role::Coupled { .. } => return,
        };
    }

    /// An impact is too brief for a drive to act. The other rows keep their speeds.
    pub fn begin_impact(&self, row: &mut Row, h: f64) {
        match self.role {
            Role::Locked | Role::Transverse(_) => row.offset = row.gain * row.speed,
            Role::Limit { .. } => row.offset = row.gain * row.speed.fmin(-row.position.fmax(0.0) / h),
            Role::Motor { .. } | Role::Servo { .. } | Role::SoftLimit { .. } => row.switch_off(),
            Role::Vector | Role::Coupled { .. } => (),
        }
    }
}

#[inline]
fn motor_speed(speed: f64, [low, high]: [f64; 2], position: f64, h: f64) -> f64 {
    speed.clamp(((low - position) / h).fmin(0.0), ((high - position) / h).fmax(0.0))
}

/// The gain of a motor or a target drive, whose gears add the inertia `reflected`.
pub(super) fn drive_gain(scale: &ClusterScale, is_angular: bool, reflected: f64) -> f64 {
    DRIVE_GAIN * scale.mass * if is_angular { scale.leverage() } else { 1.0 } + DRIVE_GAIN * reflected
}

/// Drives three coordinates to zero: a target position, a target rotation, or a joint's target orientation.
#[derive(Clone, Copy, Debug)]
pub(super) struct VectorDrive {
    /// The impulse in a sub-step for each unit of a small error.
    pub stiffness: DMat3,
    /// 2 over the error at which braking distance starts to limit the speed (1/m or 1/rad).
    pub braking_factor: f64,
}

impl VectorDrive {
    /// The speed is proportional to a small error, and to the square root of a large one, which is the speed from
    /// which the body can just brake.
    pub fn begin_solve(&self, vector: &mut VectorLimit, rows: &[Row]) {
        let error = vector.gather(rows, |row| row.position);
        vector.offset =
            self.stiffness * error * (-2.0 / ((error.length() * self.braking_factor + 1.0).sqrt() + 1.0));
    }
}
