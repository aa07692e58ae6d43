//! Drawing in units of a picture that is 720 high, so that the menu keeps its shape in any window and at any scale.

use b3d_api::glam::{Vec2, vec2};
use b3d_api::*;

/// Red, green and blue from 0 to 255, and alpha from 0 to 1.
pub type Ink = [f32; 4];

pub const NIGHT: Ink = [22.0, 20.0, 44.0, 1.0];
pub const PAPER: Ink = [248.0, 244.0, 238.0, 1.0];
pub const AMBER: Ink = [255.0, 190.0, 84.0, 1.0];

pub const fn faint([r, g, b, _]: Ink, alpha: f32) -> Ink {
    [r, g, b, alpha]
}

#[derive(Clone, Copy, Default)]
pub struct Area {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Area {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { corner: vec2(x, y), size: vec2(width, height) }
    }

    /// The point at fractions of its width and its height.
    pub fn at(&self, x: f32, y: f32) -> Vec2 {
        self.corner + self.size * vec2(x, y)
    }

    /// The nearest point of it.
    pub fn clamp(&self, point: Vec2) -> Vec2 {
        point.clamp(self.corner, self.corner + self.size)
    }
}

/// Pixels to a unit.
pub fn scale() -> f32 {
    (b3d_graphics_height().min(b3d_graphics_width()) as f32 / 720.0).clamp(0.25, 4.0)
}

fn dip([r, g, b, alpha]: Ink) {
    b3d_set_color(r, g, b, alpha);
}

pub fn plate(Area { corner, size }: Area, radius: f32, ink: Ink) {
    let (corner, size) = (corner * scale(), size * scale());
    dip(ink);
    b3d_rounded_rect(corner.x, corner.y, size.x, size.y, radius * scale());
}

pub fn frame(area: Area, radius: f32, ink: Ink) {
    b3d_set_outline(2.0 * scale());
    plate(area, radius, ink);
    b3d_set_outline(0.0);
}

pub fn disc(centre: Vec2, radius: f32, ink: Ink) {
    let (corner, width) = ((centre - radius) * scale(), 2.0 * radius * scale());
    dip(ink);
    b3d_oval(corner.x, corner.y, width, width);
}

/// An arrowhead that points right for a `side` of 1, and left for -1.
pub fn chevron(tip: Vec2, side: f32, ink: Ink) {
    dip(ink);
    for rise in [-7.0, 7.0] {
        let [from, to] = [tip, tip + vec2(-7.0 * side, rise)].map(|point| point * scale());
        b3d_line(from.x, from.y, to.x, to.y, 2.5 * scale());
    }
}

/// The middle of its first line is at the height of `at`. It returns its width.
pub fn write(at: Vec2, align: i32, size: f32, ink: Ink, text: &str) -> f32 {
    dip(ink);
    b3d_set_text_align(align);
    b3d_set_text_size(size * scale());
    b3d_text(at.x * scale(), (at.y - size / 2.0) * scale(), text);
    b3d_measure_text(text).0 / scale()
}
