//! What a sensor can be filled with.

use glam::Vec3;

use super::check;
use crate::base::error::Result;
use crate::base::limits::{MAX_DENSITY, MAX_SETTING};
use crate::base::validate::within;

/// A liquid or a gas that fills a sensor. See [`BodyMut::set_fluid`](crate::BodyMut::set_fluid).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fluid {
    /// In kg/m³, up to [`MAX_DENSITY`].
    pub density: f32,
    /// A factor on its drag, up to 10,000. 1 suits water, and with 0 a body bobs for ever.
    pub drag: f32,
    /// Its velocity in the sensor's axes, besides the sensor's own (m/s).
    pub current: Vec3,
}

impl Fluid {
    /// Still fresh water.
    pub const WATER: Self = Self::new(1000.0, 1.0);

    /// One with no current.
    pub const fn new(density: f32, drag: f32) -> Self {
        Self { density, drag, current: Vec3::ZERO }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        within("the density", self.density, 0.0..=MAX_DENSITY)?;
        within("the drag", self.drag, 0.0..=MAX_SETTING)?;
        check::velocity(self.current).map(|_| self)
    }
}
