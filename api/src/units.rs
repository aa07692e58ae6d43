//! The program's degrees and sRGB colours, converted to and from what the engine works in.
//!
//! Trigonometry comes from `libm`, so that the same angles give a body the same bits everywhere.

use std::f64::consts::FRAC_PI_2;

use b3d_render::Color;
use glam::{DQuat, Quat, Vec3};
use libm::{atan2, hypot, sincos};

/// The rotation Ry(-yaw)·Rx(pitch)·Rz(roll) of (pitch, yaw, roll) in degrees.
pub(crate) fn rotation(angles: Vec3) -> Quat {
    let half = |degrees: f32| sincos((f64::from(degrees) % 360.0).to_radians() / 2.0);
    let (pitch, yaw, roll) = (half(angles.x), half(-angles.y), half(angles.z));
    let pitch = DQuat::from_xyzw(pitch.0, 0.0, 0.0, pitch.1);
    let yaw = DQuat::from_xyzw(0.0, yaw.0, 0.0, yaw.1);
    let roll = DQuat::from_xyzw(0.0, 0.0, roll.0, roll.1);
    (yaw * pitch * roll).as_quat()
}

/// The inverse of [`rotation`]: pitch within ±90, yaw and roll within ±180.
pub(crate) fn angles(rotation: Quat) -> Vec3 {
    /// Below this, an angle is only rounding error.
    const POLE: f64 = 1e-6;

    // One pair of components holds half of -yaw - roll and the other half of -yaw + roll. Their
    // lengths give the pitch, with none of the precision that an arcsine loses near ±90°.
    let [x, y, z, w] = rotation.as_dquat().to_array();
    let (down, up) = (hypot(y - z, w + x), hypot(y + z, w - x));
    let (difference, sum) = (atan2(y - z, w + x), atan2(y + z, w - x));
    // Looking straight down or up, yaw and roll are the same turn: call it yaw.
    let sum = if up < POLE { difference } else { sum };
    let difference = if down < POLE { sum } else { difference };
    let pitch = 2.0 * atan2(down, up) - FRAC_PI_2;
    Vec3::new(wrapped_degrees(pitch), wrapped_degrees(-sum - difference), wrapped_degrees(sum - difference))
}

fn wrapped_degrees(radians: f64) -> f32 {
    (180.0 - (180.0 - radians.to_degrees()).rem_euclid(360.0)) as f32
}

/// The rotation with no roll that turns +Z to `direction`.
pub(crate) fn facing(direction: Vec3) -> Quat {
    // Adding zero turns -0 into +0, which would otherwise read as half a turn when looking straight down.
    let [x, y, z] = (direction.as_dvec3() + 0.0).to_array();
    let (pitch, yaw) = (-atan2(y, hypot(x, z)), -atan2(x, z));
    rotation(Vec3::new(pitch.to_degrees() as f32, yaw.to_degrees() as f32, 0.0))
}

/// A `fraction` of the shortest rotation that takes one unit vector to another.
pub(crate) fn turn_towards(from: Vec3, to: Vec3, fraction: f32) -> Quat {
    let (from, to) = (from.as_dvec3(), to.as_dvec3());
    let across = from.cross(to);
    let (sine, cosine) = sincos(0.5 * f64::from(fraction) * atan2(across.length(), from.dot(to)));
    // Any axis across them will do for two that are opposite.
    let axis = across.try_normalize().unwrap_or_else(|| from.any_orthogonal_vector().normalize());
    DQuat::from_vec4((axis * sine).extend(cosine)).as_quat()
}

/// An angle that the program has set, to four decimal places, so that it reads back without the rounding of its
/// radians.
pub(crate) fn rounded_degrees(radians: f32) -> f32 {
    ((f64::from(radians).to_degrees() * 1e4).round() / 1e4) as f32
}

pub(crate) const WHITE: Vec3 = Vec3::splat(255.0);

/// Linear light, from sRGB channels of 0 to 255.
pub(crate) fn linear(color: Vec3) -> Color {
    Color::from_srgb(color.x, color.y, color.z)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn same_pose(a: Quat, b: Quat) -> bool {
        Vec3::AXES.iter().all(|&axis| (a * axis).abs_diff_eq(b * axis, 1e-5))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn angles_read_back_give_the_same_pose(
            pitch in prop_oneof![-720.0..720.0_f32, 89.99..90.01_f32, Just(90.0), Just(-90.0)],
            yaw in -720.0..720.0_f32,
            roll in -720.0..720.0_f32,
        ) {
            let pose = rotation(Vec3::new(pitch, yaw, roll));
            prop_assert!(same_pose(pose, rotation(angles(pose))));
        }

        #[test]
        fn ordinary_angles_read_back_as_set(pitch in -85.0..85.0_f32, yaw in -179.0..179.0_f32, roll in -179.0..179.0_f32) {
            let set = Vec3::new(pitch, yaw, roll);
            prop_assert!(angles(rotation(set)).abs_diff_eq(set, 1e-3));
        }
    }

    #[test]
    fn straight_down_reads_back_with_its_yaw_and_no_roll() {
        let set = Vec3::new(90.0, 40.0, 0.0);
        assert!(angles(rotation(set)).abs_diff_eq(set, 1e-3));
    }
}
