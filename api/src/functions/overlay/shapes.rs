//! Rectangles, ovals and lines.

use b3d_render::{Figure, Line, Outline};
use glam::{Vec2, Vec3};

use super::{draw, figure, length};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;

fn draw_shape(engine: &mut Engine, rectangle: [f32; 4], outline: Outline) -> Outcome {
    let mut figure = figure(engine, rectangle)?;
    (figure.outline, figure.stroke) = (outline, engine.settings.overlay_style.stroke);
    draw(engine, figure, None)
}

/// Draws a rectangle over this frame, in pixels from the top left. It is filled, unless there is an [outline](crate::b3d_set_outline).
#[doc(alias("b3dRect", "Rect"))]
#[track_caller]
pub fn b3d_rect(x: f32, y: f32, width: f32, height: f32) {
    call("b3d_rect", |engine| draw_shape(engine, [x, y, width, height], Outline::Rectangle(0.0)))
}

/// Like [`b3d_rect`], with smooth corners of a `radius`, which is at most half of its shorter side.
#[doc(alias = "b3dRoundedRect")]
#[track_caller]
pub fn b3d_rounded_rect(x: f32, y: f32, width: f32, height: f32, radius: f32) {
    call("b3d_rounded_rect", |engine| {
        draw_shape(engine, [x, y, width, height], Outline::Rectangle(length("radius", radius)?))
    })
}

/// Like [`b3d_rect`], for the ellipse that fits that rectangle.
#[doc(alias("b3dOval", "Oval"))]
#[track_caller]
pub fn b3d_oval(x: f32, y: f32, width: f32, height: f32) {
    call("b3d_oval", |engine| draw_shape(engine, [x, y, width, height], Outline::Oval))
}

/// Draws a smooth line over this frame, with round ends, and `width` pixels wide. The centre of the top left pixel is (0.5, 0.5).
#[doc(alias("b3dLine", "Line"))]
#[track_caller]
pub fn b3d_line(x1: f32, y1: f32, x2: f32, y2: f32, width: f32) {
    call("b3d_line", |engine| {
        let start = Vec2::new(check::coordinate("x1", x1)?, check::coordinate("y1", y1)?);
        let end = Vec2::new(check::coordinate("x2", x2)?, check::coordinate("y2", y2)?);
        draw(
            engine,
            Figure::line(start, end, length("width", width)?, engine.settings.overlay_style.color),
            None,
        )
    })
}

/// Draws a line one pixel wide between two points of the world, in the [colour](crate::b3d_set_color), as for an aim or a path.
///
/// Every camera shows it, once, when the world is next drawn. Where something hides it, it shows faintly. A frame that
/// does not draw the world discards its lines.
#[doc(alias = "b3dLine3D")]
#[track_caller]
pub fn b3d_line_3d(start: impl Into<Vec3>, end: impl Into<Vec3>) {
    let (start, end) = (start.into(), end.into());
    call("b3d_line_3d", |engine| {
        let line = Line::new(
            check::point("start", start)?,
            check::point("end", end)?,
            engine.settings.overlay_style.color,
        );
        if let Some(graphics) = &mut engine.graphics {
            graphics.lines.push(line);
        }
        Ok(())
    })
}
