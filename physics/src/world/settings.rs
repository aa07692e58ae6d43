//! The settings of a whole world.

use glam::Vec3;

use super::World;
use crate::base::error::Result;
use crate::base::limits::{MAX_SETTING, MAX_SPEED, MAX_THREADS};
use crate::base::parallel::Workers;
use crate::base::simd::Width;
use crate::base::validate::{components_within, within};
use crate::solver::Solver;
use crate::solver::sleep;

impl World {
    /// The acceleration of free fall (m/s²).
    pub fn gravity(&self) -> Vec3 {
        self.state.gravity
    }

    /// Sets the acceleration of free fall (m/s²); 9.81 along -Y by default. A change wakes every body.
    ///
    /// # Errors
    /// If a component is not finite, or is beyond ±10,000.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        let gravity = components_within("the gravity", gravity.into(), MAX_SETTING)?;
        if std::mem::replace(&mut self.state.gravity, gravity) != gravity {
            let dynamic = self.state.stores.bodies.all.iter().filter(|(_, body)| body.is_dynamic());
            for index in dynamic.map(|(index, _)| index).collect::<Vec<_>>() {
                sleep::wake_with_dependents(&mut self.state.stores, index);
            }
        }
        Ok(())
    }

    /// The closing speed below which an impact does not bounce (m/s).
    pub fn bounce_threshold(&self) -> f32 {
        self.state.bounce_threshold
    }

    /// Sets the closing speed below which an impact does not bounce; 1 m/s by default, so that bouncing bodies come to rest.
    ///
    /// # Errors
    /// If it is not from 0 to [`MAX_SPEED`].
    pub fn set_bounce_threshold(&mut self, speed: f32) -> Result<()> {
        self.state.bounce_threshold = within("the bounce threshold", speed, 0.0..=MAX_SPEED)?;
        Ok(())
    }

    /// How many threads a step may use, the caller's included.
    pub fn threads(&self) -> usize {
        self.workers.count()
    }

    /// Sets how many threads a step may use; 0, the default, is one for each core. It changes no result.
    /// WebAssembly has no threads, so there the count stays 1.
    ///
    /// # Errors
    /// If it is above [`MAX_THREADS`].
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        within("the thread count", threads as f32, 0.0..=MAX_THREADS as f32)?;
        let workers = Workers::new(threads);
        if workers.count() != self.workers.count() {
            self.workers = workers;
        }
        Ok(())
    }

    /// How many constraints the solver works on at once: 4 with SSE2, NEON or WebAssembly, 8 with AVX2, and 16 with AVX-512.
    /// By default it is the most that the processor and [`B3D_SIMD`](crate#environment) allow.
    pub fn simd_lanes(&self) -> usize {
        self.solver.width() as usize
    }

    /// Limits the solver to `lanes`, though it never uses fewer than 4. With 0 it goes back to the
    /// default, which is also the most that it can use. It changes no result.
    pub fn set_simd_lanes(&mut self, lanes: usize) {
        let cap = Width::at_most(if lanes == 0 { usize::MAX } else { lanes });
        self.solver = Solver::new(cap.min(Width::allowed()));
    }
}
