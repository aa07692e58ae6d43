//! Skies and reflection probes.

use glam::{Affine3A, Mat3, Vec3};

use crate::error::{Result, is_amount, require};
use crate::{Color, TextureId};

/// The most reflection probes that one draw takes. Another version may take more.
pub const MAX_PROBES: usize = 8;

/// The right, up and forward of each face of a cube map, as in `cube.wgsl`.
pub(crate) const CUBE_FACES: [Mat3; 6] = [
    Mat3::from_cols(Vec3::NEG_Z, Vec3::Y, Vec3::X),
    Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X),
    Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y),
    Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y),
    Mat3::IDENTITY,
    Mat3::from_cols(Vec3::NEG_X, Vec3::Y, Vec3::NEG_Z),
];

/// What surrounds a scene. It is drawn behind everything, lights the scene, and is mirrored by smooth surfaces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// What it shows.
    pub source: SkySource,
    /// Multiplies its light on the scene, and not its picture. It starts at 1.
    pub intensity: f32,
    /// Turns a panorama or a cube map about +Y, in radians, so that what was ahead moves to the right. It starts at 0.
    pub rotation: f32,
}

/// What a [`Sky`] shows. An atmosphere and an HDR texture are tone mapped, and the others reach the screen as given.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SkySource {
    /// Three colours, which blend into each other near the horizon.
    Gradient {
        /// Straight up.
        zenith: Color,
        /// All around.
        horizon: Color,
        /// Straight down.
        ground: Color,
    },
    /// The Earth's clear sky, whose sun is the first directional light. That light reddens as it sets.
    Atmosphere,
    /// An equirectangular picture, whose middle lies along +Z.
    Panorama(TextureId),
    /// Six square faces, as they are seen from inside: +X, -X and +Y across the upper half of the picture, and -Y, +Z and -Z across
    /// the lower. The top and the bottom face both adjoin +Z.
    CubeMap(TextureId),
}

impl Sky {
    /// A sky of intensity 1 that is not turned.
    pub const fn new(source: SkySource) -> Self {
        Self { source, intensity: 1.0, rotation: 0.0 }
    }

    pub(crate) fn texture(&self) -> Option<TextureId> {
        match self.source {
            SkySource::Panorama(texture) | SkySource::CubeMap(texture) => Some(texture),
            _ => None,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        require!(is_amount(self.intensity), "the sky's intensity is negative or not finite");
        require!(self.rotation.is_finite(), "the sky's rotation is not finite");
        if let SkySource::Gradient { zenith, horizon, ground } = self.source {
            require!(
                [zenith, horizon, ground].into_iter().all(Color::is_finite),
                "a colour of the sky is not finite"
            );
        }
        Ok(())
    }
}

/// The share of the sun's light that an atmosphere lets through, relative to a sun overhead. The optical depths are those of
/// `atmosphere.wgsl`, and the air mass is Rozenberg's.
pub(crate) fn sun_transmittance(towards_sun: Vec3) -> Vec3 {
    const OPTICAL_DEPTH: Vec3 = Vec3::new(0.061, 0.141, 0.271);
    let height = towards_sun.y.max(0.0);
    let air_mass = 1.0 / (height + 0.025 * (-11.0 * height).exp());
    (OPTICAL_DEPTH * (1.0 - air_mass)).exp() * (1.0 + 100.0 * towards_sun.y).clamp(0.0, 1.0)
}

/// A box, such as a room, in which surfaces mirror and are lit by a picture that is taken from its centre.
///
/// The picture is taken by the first draw that has the probe, and again whenever a field changes. It shows what that
/// draw's cameras for the screen can see, by their layers and ranges. Where boxes overlap, the smallest counts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// From a box of -1 to 1 to the world.
    pub transform: Affine3A,
    /// Change it to take the picture again.
    pub revision: u64,
}

impl Probe {
    /// A probe of revision 0.
    pub const fn new(transform: Affine3A) -> Self {
        Self { transform, revision: 0 }
    }
}
