//! The 2D overlay that is drawn over a finished frame.

use glam::Vec2;

use crate::error::{Result, require};
use crate::{Color, TextLayout, TextureId};

/// A rectangle, an oval or an image of the overlay, for [`Renderer::draw_figure`](crate::Renderer::draw_figure). Its lengths are in pixels.
///
/// A plain rectangle that is not rotated covers whole pixels, so that its neighbours meet it. Any other has smooth edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Its top left corner before it is rotated, from the frame's.
    pub corner: Vec2,
    /// A negative one flips it.
    pub size: Vec2,
    /// It multiplies the texture.
    pub color: Color,
    /// A rectangle with square corners, by default.
    pub outline: Outline,
    /// The width of a band inside its outline, which alone is drawn. By default it is filled.
    pub stroke: Option<f32>,
    /// Clockwise about its centre (rad).
    pub rotation: f32,
    /// None by default.
    pub texture: Option<TextureId>,
    /// The texture coordinates of its top left and its bottom right corner. Nothing outside them is sampled, but by mipmaps.
    pub uvs: [Vec2; 2],
}

/// The shape of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outline {
    /// A rectangle whose corners have this radius, or at most half of its shorter side.
    Rectangle(f32),
    /// An ellipse.
    Oval,
}

impl Figure {
    /// A filled rectangle.
    pub const fn new(corner: Vec2, size: Vec2, color: Color) -> Self {
        let uvs = [Vec2::ZERO, Vec2::ONE];
        Self {
            corner,
            size,
            color,
            outline: Outline::Rectangle(0.0),
            stroke: None,
            rotation: 0.0,
            texture: None,
            uvs,
        }
    }

    /// A line with round ends.
    pub fn line(start: Vec2, end: Vec2, width: f32, color: Color) -> Self {
        let size = Vec2::new(start.distance(end), 0.0) + width;
        let plain = Self::new(start.midpoint(end) - size / 2.0, size, color);
        Self { outline: Outline::Rectangle(width), rotation: (end - start).to_angle(), ..plain }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let &Self { corner, size, color, outline, stroke, rotation, uvs, .. } = self;
        check_placement(corner, color)?;
        require!((corner + size).is_finite(), "the overlay size {size} is not finite");
        require!(
            rotation.is_finite() && (uvs[0] + uvs[1]).is_finite(),
            "the overlay rotation or UVs are not finite"
        );
        let radius = if let Outline::Rectangle(radius) = outline { radius } else { 0.0 };
        require!(
            radius >= 0.0 && stroke.is_none_or(|width| width >= 0.0),
            "the overlay radius or stroke is not 0 or more"
        );
        Ok(())
    }
}

pub fn check_placement(position: Vec2, color: Color) -> Result<()> {
    require!(position.is_finite(), "the overlay position {position} is not finite");
    require!(color.is_finite(), "the overlay colour is not finite");
    Ok(())
}

/// One command of a frame's overlay.
pub enum OverlayItem {
    Figure(Figure),
    Text {
        layout: TextLayout,
        position: Vec2,
        color: Color,
    },
    /// The corners of the area that later items are cut to.
    Clip(Option<[Vec2; 2]>),
}
