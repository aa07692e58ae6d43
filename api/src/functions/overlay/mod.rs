//! Text, shapes and images, drawn flat over the frame, and [lines in the world](b3d_line_3d).
//!
//! Positions and sizes are in pixels, from the top left. The next [`b3d_flip`](crate::b3d_flip) draws them in the order
//! of the calls and then discards them, so make the calls in every frame, before or after the world is drawn. Without
//! graphics they draw nothing, and that is not an error.
//!
//! Alpha mixes as in a paint program. Everything shares one draw call until an image needs another texture.
//!
//! | To | Call |
//! |---|---|
//! | write | [`b3d_text`], [`b3d_set_font`], [`b3d_set_text_size`], [`b3d_set_text_align`], [`b3d_set_text_wrap`] |
//! | draw a shape | [`b3d_rect`], [`b3d_rounded_rect`], [`b3d_oval`], [`b3d_line`], [`b3d_set_outline`] |
//! | draw a picture, or part of one | [`b3d_draw_image`], [`b3d_draw_image_part`], [`b3d_draw_sprite`] |
//! | cut it all to an area | [`b3d_set_clip`] |

mod images;
mod shapes;
mod style;
mod text;

use std::rc::Rc;

use b3d_render::Figure;
use glam::Vec2;

pub use self::images::*;
pub use self::shapes::*;
pub use self::style::*;
pub use self::text::*;
use crate::assets::Image;
use crate::check;
use crate::engine::Engine;
use crate::error::Outcome;

fn corner(x: f32, y: f32) -> Outcome<Vec2> {
    Ok(Vec2::new(check::coordinate("x", x)?, check::coordinate("y", y)?))
}

/// The corner and the size.
fn area([x, y, width, height]: [f32; 4]) -> Outcome<[Vec2; 2]> {
    Ok([corner(x, y)?, Vec2::new(check::coordinate("width", width)?, check::coordinate("height", height)?)])
}

/// A length that is not negative.
fn length(name: &'static str, pixels: f32) -> Outcome<f32> {
    check::not_negative(name, check::coordinate(name, pixels)?)
}

/// A rectangle in the present colour.
fn figure(engine: &Engine, rectangle: [f32; 4]) -> Outcome<Figure> {
    area(rectangle).map(|[corner, size]| Figure::new(corner, size, engine.settings.overlay_style.color))
}

fn draw(engine: &mut Engine, figure: Figure, image: Option<Rc<Image>>) -> Outcome {
    engine.graphics.as_mut().map_or(Ok(()), |graphics| graphics.draw_figure(figure, image))
}
