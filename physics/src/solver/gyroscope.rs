//! The wobble of a spinning body whose moments differ, by the implicit midpoint rule.
//!
//! That rule keeps both the energy and the angular momentum. It is an implicit half step, which gives
//! the angular velocity that the solver works with, and an explicit half step afterwards. All is
//! along the principal axes.

use glam::{Mat3, Vec3};

/// A body that turns less than this in a step has no wobble to speak of (rad).
const LEAST_TURN: f32 = 1e-3;
/// The rule has no answer for half a turn in a step, so faster spins wobble as one of this much would (rad).
const MOST_TURN: f32 = 2.0;
const NEWTON_ITERATIONS: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Gyroscope {
    half_step: f32,
    /// Twice the energy of a kilogram that the first half took out, and the second may put back (m²/s²).
    pub borrowed: f32,
}

impl Gyroscope {
    /// Takes `spin` to the middle of the step. `None` if there is nothing to do.
    #[inline]
    pub fn first_half(spin: &mut Vec3, radii: Vec3, dt: f32) -> Option<Self> {
        let speed = spin.length();
        if radii.min_element() > 0.999 * radii.max_element() || speed * dt < LEAST_TURN {
            return None;
        }
        // The rule turns by twice the arc tangent of what it is given, and the body by the angle itself.
        let half_step = libm::tanf(0.5 * (speed * dt).min(MOST_TURN)) / speed;
        let gains = gains(radii) * half_step;
        let mut middle = *spin;
        for _ in 0..NEWTON_ITERATIONS {
            let error = middle - *spin - gains * products(middle);
            if error.length() < 1e-6 * speed {
                let borrowed = (*spin * radii).length_squared() - (middle * radii).length_squared();
                *spin = middle;
                return Some(Self { half_step, borrowed });
            }
            let Vec3 { x, y, z } = middle;
            let slopes = Mat3::from_cols(
                gains * Vec3::new(0.0, z, y),
                gains * Vec3::new(z, 0.0, x),
                gains * Vec3::new(y, x, 0.0),
            );
            middle -= (Mat3::IDENTITY - slopes).inverse() * error;
        }
        None
    }

    /// Takes `middle` to the end of the step.
    pub fn second_half(&self, middle: Vec3, radii: Vec3) -> Vec3 {
        middle + gains(radii) * self.half_step * products(middle)
    }
}

/// Euler's equations say that the spin changes at `gains * products`.
fn gains(radii: Vec3) -> Vec3 {
    let Vec3 { x, y, z } = radii * radii;
    Vec3::new((y - z) / x, (z - x) / y, (x - y) / z)
}

fn products(Vec3 { x, y, z }: Vec3) -> Vec3 {
    Vec3::new(y * z, z * x, x * y)
}
