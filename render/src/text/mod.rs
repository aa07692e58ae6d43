//! Fonts, and the layout of text: shaping, bidirectional order, fallback, wrapping and alignment.

mod cache;
mod fonts;
mod layout;
mod lines;
mod system;

use std::sync::{LazyLock, Mutex, PoisonError};

use glam::Vec2;

pub use self::fonts::{FontId, Fonts};
pub use self::layout::{Align, PlacedGlyph, TextLayout, TextStyle};
use crate::error::Result;

/// The largest line height of text, in pixels. Another version may take more.
// Larger glyphs would not fit in one atlas.
pub const MAX_LINE_HEIGHT: f32 = 512.0;

/// The width and height in pixels that [`Renderer::draw_text`](crate::Renderer::draw_text) gives `text`.
///
/// It needs no renderer. The result is zero for a `line_height` that `draw_text` does not take.
///
/// ```
/// let (one, two) = (b3d_render::measure_text("Score", 20.0), b3d_render::measure_text("Score\n12", 20.0));
/// assert_eq!((one.x, one.y, two.y), (two.x, 20.0, 40.0));
/// ```
pub fn measure_text(text: &str, line_height: f32) -> Vec2 {
    lay_out_plain(text, line_height).map_or(Vec2::ZERO, |layout| layout.size())
}

/// In the built-in font.
pub fn lay_out_plain(text: &str, line_height: f32) -> Result<TextLayout> {
    static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(Mutex::default);
    FONTS.lock().unwrap_or_else(PoisonError::into_inner).lay_out(text, &TextStyle::new(line_height))
}
