//! The gyroscopic term of Euler's equations, integrated by the implicit midpoint rule.
//!
//! The rule conserves the energy and the magnitude of the angular momentum. An implicit half step gives the angular
//! velocity that the solver uses, and an explicit half step follows the solve. A body with joints keeps the solver's
//! angular velocity, which satisfies them, and takes that half at the start of the next step.
//!
//! All vectors are along the principal axes.

use glam::{Mat3A, Quat, Vec3A, Vec3Swizzles};

use crate::base::portable::{MinMax, Reduce, Rotation, inverse};
use crate::base::tuning::MAX_SPIN_ANGLE;
use crate::bodies::Body;

/// The term is ignored for a body that rotates less than this in a step (rad).
const MIN_ANGLE: f32 = 1e-3;
/// Below this angle a series gives the tangent, fixed-point iteration, which then gains a digit each time,
/// replaces Newton's method, and the momentum needs no balancing (rad).
const SMALL_ANGLE: f32 = 0.12;
const MAX_ITERATIONS: u32 = 7;
/// No coefficient of Euler's equations is above 1 for a real body, since no moment is above the sum of the others. This allows for rounding.
const MAX_COEFFICIENT: f32 = 1.1;
/// The momentum is not balanced if the fraction by which the inertia tensor changes in a step, in world axes, times the
/// tangent of half the step's angle, is above this.
const MAX_INERTIA_CHANGE: f32 = 0.035;
/// For a body with joints that tangent counts as at least this. Balancing an unbalanced rotor would speed it up.
const MIN_JOINTED_TANGENT: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct GyroscopicStep {
    half_step: f32,
    /// Twice the kinetic energy per kilogram that the first half step removed, and the second may restore (m²/s²).
    energy_removed: f32,
    is_fast: bool,
}

/// What the solver did to a body in a step.
pub(super) struct SolvedSpin {
    /// The angular velocity times the radii of gyration, before and after, along the axes at the start.
    pub scaled: [Vec3A; 2],
    /// The last of those as an angular velocity, along the axes at the end.
    pub midpoint: Vec3A,
    /// The principal axes at the end, in the world.
    pub axes: Quat,
}

impl GyroscopicStep {
    /// Advances a body's `spin` to the middle of the step. `None` if the term is negligible or the iteration does not
    /// converge.
    #[inline]
    pub fn begin(spin: &mut Vec3A, body: &Body, dt: f32) -> Option<Self> {
        let speed = spin.length();
        let angle = speed * dt;
        if !body.inertia.is_anisotropic() || angle < MIN_ANGLE {
            return None;
        }
        // The rule rotates by 2 atan(ωt) for a half step t, so t is chosen to make that the true angle.
        let is_fast = angle >= SMALL_ANGLE;
        let half_step = match is_fast {
            false => dt * (0.5 + angle * angle * (1.0 / 24.0 + angle * angle * (1.0 / 240.0))),
            true => libm::tanf(0.5 * angle.fmin(MAX_SPIN_ANGLE)) / speed,
        };
        let radii = Vec3A::from(body.inertia.radii);
        let coefficients = euler_coefficients(radii) * half_step;
        let start = if body.jointed { explicit_step(*spin, coefficients) } else { *spin };
        let midpoint = implicit_step(start, coefficients, is_fast)?;
        let energy = energy_of(*spin, radii);
        *spin = if body.jointed { limited(midpoint, radii, energy) } else { midpoint };
        Some(Self { half_step, energy_removed: (energy - energy_of(midpoint, radii)).fmax(0.0), is_fast })
    }

    /// The angular velocity that the body keeps. `body` is as at the start of the step.
    #[inline]
    pub fn finish(&self, solved: &SolvedSpin, body: &Body) -> Vec3A {
        let radii = Vec3A::from(body.inertia.radii);
        let coefficients = euler_coefficients(radii) * self.half_step;
        let end = || explicit_step(solved.midpoint, coefficients);
        let balanced = if self.is_fast { solved.balance(end(), self.half_step, body) } else { None };
        if body.jointed {
            let midpoint = balanced.and_then(|end| implicit_step(end, -coefficients, true));
            midpoint.map_or(solved.midpoint, |it| {
                it * (energy_of(solved.midpoint, radii) / energy_of(it, radii)).sqrt()
            })
        } else {
            // The solver held the inertia constant. After an impact in mid-step, rotating the tensor could add energy.
            limited(
                balanced.unwrap_or_else(end),
                radii,
                solved.scaled[1].length_squared() + self.energy_removed,
            )
        }
    }
}

impl SolvedSpin {
    /// The rule turns an angular impulse about the spin by half the step's angle, which would topple a gyroscope. This
    /// corrects the angular velocity at the `end` of a step, so that the angular momentum has changed by just that impulse.
    ///
    /// The correction lags by a step, so it fades out where that would be unstable: in an impact, and if the inertia
    /// tensor changes as the body turns.
    fn balance(&self, end: Vec3A, half_step: f32, body: &Body) -> Option<Vec3A> {
        let ([before, after], radii) = (self.scaled, Vec3A::from(body.inertia.radii));
        let start_axes = body.pose.rotation.compose(body.inertia.axes);
        let (moments, turn) = (radii * radii, Mat3A::from_quat(self.axes.conjugate().compose(start_axes)));
        let change =
            |axis: usize| (turn * (moments * turn.row(axis)) / moments - Vec3A::AXES[axis]).length_squared();
        let least = if body.jointed { MIN_JOINTED_TANGENT } else { 0.0 };
        let weight = 1.0
            - (change(0) + change(1) + change(2))
                * (self.midpoint * half_step).length_squared().fmax(least * least)
                / (MAX_INERTIA_CHANGE * MAX_INERTIA_CHANGE)
            - after.distance(before) / before.length();
        (weight > 0.0).then(|| {
            let spin = start_axes.conjugate().rotate(Vec3A::from(body.angular_velocity));
            let start =
                if body.jointed { explicit_step(spin, euler_coefficients(radii) * half_step) } else { spin };
            end.lerp(turn * (start * moments + (after - before) * radii) / moments, weight)
        })
    }
}

/// Twice the kinetic energy for each kilogram (m²/s²).
#[inline]
fn energy_of(spin: Vec3A, radii: Vec3A) -> f32 {
    (spin * radii).length_squared()
}

/// Scales an angular velocity down to an energy, as [`energy_of`] gives it.
#[inline]
pub(super) fn limited(spin: Vec3A, radii: Vec3A, allowed: f32) -> Vec3A {
    let energy = energy_of(spin, radii);
    if energy > allowed * (1.0 + 1e-5) { spin * (allowed / energy).sqrt() } else { spin }
}

#[inline]
fn explicit_step(spin: Vec3A, coefficients: Vec3A) -> Vec3A {
    spin + coefficients * products(spin)
}

/// Solves ω = `spin` + `coefficients` × [`products`] of ω. `None` if the iteration does not converge.
#[inline]
fn implicit_step(spin: Vec3A, coefficients: Vec3A, is_fast: bool) -> Option<Vec3A> {
    let mut solution = spin;
    for _ in 0..MAX_ITERATIONS {
        let residual = solution - spin - coefficients * products(solution);
        if residual.length_squared() < 1e-12 * spin.length_squared() {
            return Some(solution);
        }
        if !is_fast {
            solution -= residual;
            continue;
        }
        let [x, y, z] = solution.to_array();
        let jacobian = Mat3A::from_cols(
            coefficients * Vec3A::new(0.0, z, y),
            coefficients * Vec3A::new(z, 0.0, x),
            coefficients * Vec3A::new(y, x, 0.0),
        );
        solution -= inverse(&(Mat3A::IDENTITY - jacobian)) * residual;
    }
    None
}

/// Euler's equations with no torque: dω/dt is these coefficients times [`products`].
#[inline]
fn euler_coefficients(radii: Vec3A) -> Vec3A {
    let moments = radii * radii;
    let coefficients = (moments.yzx() - moments.zxy()) / moments;
    // Moments that the program has set may be those of no real body, and precess too fast to follow. Slowing all three
    // alike still conserves the energy.
    coefficients / (coefficients.abs().fmax_element() / MAX_COEFFICIENT).fmax(1.0)
}

#[inline]
fn products(spin: Vec3A) -> Vec3A {
    spin.yzx() * spin.zxy()
}
