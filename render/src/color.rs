//! Colours, in linear light.

use std::ops::Mul;

use glam::Vec3;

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

    /// The colour as four bytes of sRGB and alpha, clipped to their range.
    pub fn to_srgb(self) -> [u8; 4] {
        [encode_srgb(self.r), encode_srgb(self.g), encode_srgb(self.b), self.a]
            .map(|channel| (255.0 * channel).round() as u8)
    }

    /// The colour as a texel of a [`TextureKind::Hdr`](crate::TextureKind::Hdr) texture. Channels are clamped to 0 to 65,408.
    pub fn to_hdr_texel(self) -> [u8; 4] {
        // RGB9E5: three mantissas of nine bits, and an exponent that they share.
        let rgb = self.rgb().max(Vec3::ZERO).min(Vec3::splat(65_408.0));
        let exponent = ((rgb.max_element() * (1024.0 / 1023.0)).to_bits() >> 23).saturating_sub(111).min(31);
        let [r, g, b] =
            (rgb * 2f32.powi(24 - exponent as i32)).round().as_uvec3().to_array().map(|it| it.min(511));
        (r | g << 9 | b << 18 | exponent << 27).to_le_bytes()
    }

    pub(crate) fn rgb(self) -> Vec3 {
        Vec3::new(self.r, self.g, self.b)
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
