//! A hash and random numbers whose bits depend on no platform and on no library's version.

use b3d_physics::glam::DQuat;
use b3d_physics::{Quat, Vec3};

/// SplitMix64, both as a hash of the words that it is given and as a generator.
#[derive(Clone, Copy, Default)]
pub struct Mixer(pub u64);

impl Mixer {
    pub fn add(&mut self, word: u64) {
        let mut state = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = state ^ state >> 31;
    }

    pub fn add_numbers<T: Into<f64>>(&mut self, numbers: impl IntoIterator<Item = T>) {
        numbers.into_iter().for_each(|number| self.add(number.into().to_bits()));
    }

    /// From -1 to 1.
    pub fn number(&mut self) -> f32 {
        self.add(0);
        (self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// In the cube from -1 to 1.
    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    pub fn rotation(&mut self) -> Quat {
        DQuat::from_vec4(self.vector().extend(self.number()).as_dvec4()).normalize().as_quat()
    }
}

/// A turn about a unit `axis`. glam's own calls the system's sine.
pub fn turn(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(0.5 * angle);
    Quat::from_vec4((axis * sine).extend(cosine))
}
