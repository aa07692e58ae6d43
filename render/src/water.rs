//! The look of a water surface.

use glam::Vec2;

use crate::Glass;
use crate::error::is_amount;

/// Makes a [`Material`](crate::Material) the surface of deep water, seen from above or below. The material's colour is
/// that of the depths. Waves tilt its normals, and move no vertex. They are laid out along the world's X and Z, and follow
/// [the renderer's time](crate::Renderer::set_time).
///
/// Like glass, it is sorted with the blended parts, and casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// From trough to crest, in metres. The default is 0.2.
    pub wave_height: f32,
    /// That of the longest waves, in metres, from 0.001. The default is 4.
    pub wavelength: f32,
    /// The velocity at which waves and foam drift, in metres a second. The default is none.
    pub flow: Vec2,
    /// How far they have drifted at time 0. Changing it along with the flow keeps them from jumping.
    pub origin: Vec2,
    /// The depth at which the bottom can no longer be seen, in metres, from 0.001. The default is 6.
    pub clarity: f32,
    /// The depth up to which there is foam, in metres. The default is 0.25.
    pub foam_depth: f32,
}

impl Default for Water {
    fn default() -> Self {
        Self {
            wave_height: 0.2,
            wavelength: 4.0,
            flow: Vec2::ZERO,
            origin: Vec2::ZERO,
            clarity: 6.0,
            foam_depth: 0.25,
        }
    }
}

impl Water {
    /// It needs a backdrop as glass does, but finds for itself how much of that shows.
    pub(crate) const GLASS: Glass = Glass { transmission: 0.0, index_of_refraction: 1.33, thickness: 0.0 };

    pub(crate) fn is_valid(self) -> bool {
        [self.wave_height, self.foam_depth, self.wavelength - 1e-3, self.clarity - 1e-3]
            .into_iter()
            .all(is_amount)
            && self.flow.is_finite()
            && self.origin.is_finite()
    }

    /// `Water` in `water.wgsl`.
    pub(crate) fn packed(self) -> [f32; 8] {
        let Self { wave_height, wavelength, flow, origin, clarity, foam_depth } = self;
        [flow.x, flow.y, origin.x, origin.y, wave_height, wavelength, clarity, foam_depth]
    }
}
