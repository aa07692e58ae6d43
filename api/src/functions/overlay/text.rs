//! Text and fonts.

use std::path::Path;

use b3d_render::{Align, MAX_LINE_HEIGHT, TextLayout};

use super::{corner, length};

use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Font;

/// For [`b3d_set_text_align`]: each line starts at the position.
pub const ALIGN_LEFT: i32 = 0;
/// For [`b3d_set_text_align`]: each line is centred on the position.
pub const ALIGN_CENTER: i32 = 1;
/// For [`b3d_set_text_align`]: each line ends at the position.
pub const ALIGN_RIGHT: i32 = 2;

const ALIGNMENTS: [(i32, Align); 3] =
    [(ALIGN_LEFT, Align::Left), (ALIGN_CENTER, Align::Center), (ALIGN_RIGHT, Align::Right)];
const MAX_FONT_BYTES: u64 = 1 << 28;

fn lay_out(engine: &mut Engine, text: &str) -> Outcome<TextLayout> {
    Ok(engine.fonts.set().lay_out(text, &engine.settings.overlay_style.text)?)
}

/// Loads a TrueType or OpenType font, or the first of a collection, for text of any size. It needs no graphics.
///
/// It returns a null font for a file that is missing or damaged, or has no outlines; [`checked`](Font::checked) gives the cause.
#[doc(alias("b3dLoadFont", "LoadFont"))]
#[track_caller]
pub fn b3d_load_font(path: impl AsRef<Path>) -> Font {
    let path = path.as_ref();
    call("b3d_load_font", |engine| {
        let bytes = engine
            .assets
            .files
            .locate(path)
            .read(MAX_FONT_BYTES)
            .map_err(|cause| Fault::unreadable(path, cause))?;
        let font = Font::next()?;
        let id = engine.fonts.set().add(bytes).map_err(|cause| Fault::unreadable(path, cause))?;
        engine.fonts.ids.insert(font, id);
        Ok(font)
    })
}

/// Frees a font that was loaded. If text is set in it, that goes back to the built-in one.
#[doc(alias("b3dFreeFont", "FreeFont"))]
#[track_caller]
pub fn b3d_free_font(font: Font) {
    call("b3d_free_font", |engine| {
        let id = engine.fonts.ids.remove(&font).ok_or_else(|| font.unknown("font"))?;
        let style = &mut engine.settings.overlay_style;
        if style.font == font {
            (style.font, style.text.font) = (Font::BUILT_IN, None);
        }
        Ok(engine.fonts.set().remove(id)?)
    })
}

/// Sets the font of the text that follows. It starts as [`Font::BUILT_IN`].
///
/// A character that it lacks comes from the built-in font or any other that is loaded, or else from the system's fonts, or else shows
/// as a box.
#[doc(alias("b3dSetFont", "SetFont"))]
#[track_caller]
pub fn b3d_set_font(font: Font) {
    call("b3d_set_font", |engine| {
        let style = &mut engine.settings.overlay_style;
        (style.text.font, style.font) = (engine.fonts.find(font)?, font);
        Ok(())
    })
}

/// The font of the text that follows.
#[doc(alias = "b3dGetFont")]
#[track_caller]
pub fn b3d_get_font() -> Font {
    call("b3d_get_font", |engine| Ok(engine.settings.overlay_style.font))
}

/// Sets the height of a line of the text that follows, from 1 to 512 pixels. It starts at 18.
#[doc(alias = "b3dSetTextSize")]
#[track_caller]
pub fn b3d_set_text_size(pixels: f32) {
    call("b3d_set_text_size", |engine| {
        engine.settings.overlay_style.text.line_height =
            check::within("pixels", pixels, 1.0..=MAX_LINE_HEIGHT)?;
        Ok(())
    })
}

/// The height of a line of text, in pixels.
#[doc(alias("b3dGetTextSize", "FontHeight"))]
#[track_caller]
pub fn b3d_get_text_size() -> f32 {
    call("b3d_get_text_size", |engine| Ok(engine.settings.overlay_style.text.line_height))
}

/// Sets which point of each line is at the X of the text that follows, as one of `ALIGN_*`. It starts at the left.
#[doc(alias = "b3dSetTextAlign")]
#[track_caller]
pub fn b3d_set_text_align(align: i32) {
    call("b3d_set_text_align", |engine| {
        engine.settings.overlay_style.text.align =
            check::choice("align", align, &ALIGNMENTS, "one of ALIGN_*")?;
        Ok(())
    })
}

/// How text is aligned, as one of `ALIGN_*`.
#[doc(alias = "b3dGetTextAlign")]
#[track_caller]
pub fn b3d_get_text_align() -> i32 {
    call("b3d_get_text_align", |engine| {
        Ok(check::number_of(engine.settings.overlay_style.text.align, &ALIGNMENTS))
    })
}

/// Breaks the lines of the text that follows at a width in pixels, between words where it can. At 0, where it starts, they are not broken.
#[doc(alias = "b3dSetTextWrap")]
#[track_caller]
pub fn b3d_set_text_wrap(width: f32) {
    call("b3d_set_text_wrap", |engine| {
        engine.settings.overlay_style.text.wrap_width =
            Some(length("width", width)?).filter(|&width| width > 0.0);
        Ok(())
    })
}

/// The width at which lines are broken, or 0.
#[doc(alias = "b3dGetTextWrap")]
#[track_caller]
pub fn b3d_get_text_wrap() -> f32 {
    call("b3d_get_text_wrap", |engine| Ok(engine.settings.overlay_style.text.wrap_width.unwrap_or(0.0)))
}

/// The width and the height in pixels that [`b3d_text`] would give `text`. It needs no graphics.
#[doc(alias("b3dMeasureText", "StringWidth", "StringHeight"))]
#[track_caller]
pub fn b3d_measure_text(text: &str) -> (f32, f32) {
    call("b3d_measure_text", |engine| Ok(lay_out(engine, text)?.size().into()))
}

/// Writes text over this frame, with the top of its first line at a pixel. It may hold line breaks and tabs.
///
/// Scripts that join their letters, or run from right to left, are set as they should be.
///
/// ```
/// use b3d_api::*;
///
/// let (width, height) = b3d_measure_text("Score: 120");
/// b3d_set_color(0.0, 0.0, 0.0, 0.6);
/// b3d_rect(10.0, 10.0, width + 12.0, height + 8.0);
/// b3d_set_color(255.0, 220.0, 80.0, 1.0);
/// b3d_text(16.0, 14.0, "Score: 120");
/// b3d_flip();
/// ```
#[doc(alias("b3dText", "Text"))]
#[track_caller]
pub fn b3d_text(x: f32, y: f32, text: &str) {
    call("b3d_text", |engine| {
        let corner = corner(x, y)?;
        if engine.graphics.is_none() {
            return Ok(());
        }
        let (layout, color) = (lay_out(engine, text)?, engine.settings.overlay_style.color);
        Ok(engine.require_graphics()?.renderer.draw_layout(&layout, corner, color)?)
    })
}
