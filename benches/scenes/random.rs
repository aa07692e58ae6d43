//! Seeded random numbers. They are those of Python's `random.Random(1)`, so that a scene can be
//! made again, body for body, in a script.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use rand_mt::Mt;

pub struct Random {
    twister: Mt,
    /// The Box-Muller transform makes two numbers at a time.
    spare: Option<f64>,
}

impl Random {
    pub fn new() -> Self {
        Self::with_key([1])
    }

    /// Each key gives a sequence of its own.
    pub fn with_key(key: impl IntoIterator<Item = u32, IntoIter: Clone>) -> Self {
        Self { twister: Mt::new_with_key(key), spare: None }
    }

    /// A point of the cube `±size`.
    pub fn jitter(&mut self, size: f64) -> Vec3 {
        DVec3::from([(); 3].map(|()| size * (2.0 * self.uniform() - 1.0))).as_vec3()
    }

    /// A point of the sphere of radius `length`.
    pub fn direction(&mut self, length: f64) -> Vec3 {
        (DVec3::from([(); 3].map(|()| self.normal())).normalize() * length).as_vec3()
    }

    /// From 0 to 1.
    pub fn uniform(&mut self) -> f64 {
        let (high, low) = (self.twister.next_u32() >> 5, self.twister.next_u32() >> 6);
        (u64::from(high) << 26 | u64::from(low)) as f64 / (1u64 << 53) as f64
    }

    fn normal(&mut self) -> f64 {
        self.spare.take().unwrap_or_else(|| {
            let (angle, radius) = (TAU * self.uniform(), (-2.0 * (1.0 - self.uniform()).ln()).sqrt());
            self.spare = Some(radius * angle.sin());
            radius * angle.cos()
        })
    }
}
