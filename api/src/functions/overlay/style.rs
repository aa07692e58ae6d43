//! The colour, the outline and the clip area of what is drawn next.

use b3d_render::Color;
use glam::Vec2;

use super::{area, length};
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::{check, units};

/// Sets the colour of the text, shapes and lines that follow: 0 to 255, with an alpha from 0 to 1. It starts solid white.
#[doc(alias("b3dSetColor", "Color"))]
#[track_caller]
pub fn b3d_set_color(r: f32, g: f32, b: f32, alpha: f32) {
    call("b3d_set_color", |engine| {
        let color = units::linear(check::color(r, g, b)?);
        let a = check::finite("alpha", alpha)?.clamp(0.0, 1.0);
        engine.settings.overlay_style.color = Color { a, ..color };
        Ok(())
    })
}

/// Makes the rectangles and ovals that follow hollow, with an outline this many pixels wide inside their edge. At 0, where it starts, they are filled.
#[doc(alias = "b3dSetOutline")]
#[track_caller]
pub fn b3d_set_outline(width: f32) {
    call("b3d_set_outline", |engine| {
        engine.settings.overlay_style.stroke = Some(length("width", width)?).filter(|&width| width > 0.0);
        Ok(())
    })
}

/// The width of the outline of rectangles and ovals, or 0 if they are filled.
#[doc(alias = "b3dGetOutline")]
#[track_caller]
pub fn b3d_get_outline() -> f32 {
    call("b3d_get_outline", |engine| Ok(engine.settings.overlay_style.stroke.unwrap_or(0.0)))
}

/// Cuts all that follows in this frame to a rectangle, as for a list that scrolls. It replaces any earlier one, and the flip ends it.
#[doc(alias("b3dSetClip", "Viewport"))]
#[track_caller]
pub fn b3d_set_clip(x: f32, y: f32, width: f32, height: f32) {
    call("b3d_set_clip", |engine| set_clip(engine, Some(area([x, y, width, height])?)))
}

/// Lets what follows cover the whole frame again.
#[doc(alias = "b3dClearClip")]
#[track_caller]
pub fn b3d_clear_clip() {
    call("b3d_clear_clip", |engine| set_clip(engine, None))
}

/// The left, the top, the width and the height of the rectangle that the overlay is cut to, if it is.
#[doc(alias = "b3dGetClip")]
#[track_caller]
pub fn b3d_get_clip() -> Option<[f32; 4]> {
    call("b3d_get_clip", |engine| {
        Ok(engine.settings.overlay_style.clip.map(|[corner, size]| [corner.x, corner.y, size.x, size.y]))
    })
}

fn set_clip(engine: &mut Engine, clip: Option<[Vec2; 2]>) -> Outcome {
    engine.settings.overlay_style.clip = clip;
    let Some(graphics) = &mut engine.graphics else { return Ok(()) };
    Ok(graphics.renderer.set_clip(clip.map(|[corner, size]| [corner, corner + size]))?)
}
