//! Colours, in linear light.

use std::ops::Mul;

/// A colour in linear light, where 1 is the screen's full brightness. Colours multiply channel by channel.
///
/// ```
/// use b3d_render::Color;
///
/// let grey = Color::from_srgb(128.0, 128.0, 128.0);
/// assert!((grey.r - 0.216).abs() < 1e-3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    /// Red.
    pub r: f32,
    /// Green.
    pub g: f32,
    /// Blue.
    pub b: f32,
    /// Opacity, from 0 to 1.
    pub a: f32,
}

impl Color {
    /// Opaque white, which leaves a colour unchanged when multiplied with it.
    pub const WHITE: Self = Self::linear(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::linear(0.0, 0.0, 0.0);

    /// An opaque colour from linear channels, as glTF stores them.
    pub const fn linear(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// An opaque colour from sRGB channels of 0 to 255, as a paint program shows them.
    pub fn from_srgb(r: f32, g: f32, b: f32) -> Self {
        Self::linear(decode_srgb(r / 255.0), decode_srgb(g / 255.0), decode_srgb(b / 255.0))
    }

    pub(crate) fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    pub(crate) fn is_finite(self) -> bool {
        self.to_array().iter().all(|channel| channel.is_finite())
    }
}

impl From<[f32; 4]> for Color {
    /// Takes linear red, green, blue and opacity.
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }
}

impl Mul for Color {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { r: self.r * other.r, g: self.g * other.g, b: self.b * other.b, a: self.a * other.a }
    }
}

pub fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}
