//! Turns the overlay's items into quads, in runs that each need one texture.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};

use crate::glyph_atlas::GlyphAtlas;
use crate::overlay::OverlayItem;
use crate::{Color, Figure, Outline, TextLayout, TextureId};

/// The furthest that a glyph extends from its pen position (em).
const MAX_GLYPH_EXTENT: f32 = 3.0;

// As in `overlay.wgsl`: how a quad's edge is found, and where its colour comes from.
const EDGE_HARD: f32 = 0.0;
const EDGE_RECTANGLE: f32 = 1.0;
const EDGE_OVAL: f32 = 2.0;
const FILL_PLAIN: f32 = 0.0;
const FILL_GLYPH: f32 = 1.0;
const FILL_IMAGE: f32 = 2.0;

/// The inputs of `quad_vertex`. A pair is a top left corner and a bottom right. *Local* coordinates are those of the frame's pixels,
/// turned about its corner so that the figure is upright.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Quad {
    /// What is rasterised, and the figure's own bounds, both local.
    area: [Vec2; 2],
    bounds: [Vec2; 2],
    /// At the corners of the area, and those of the bounds.
    uvs: [Vec2; 2],
    uv_bounds: [Vec2; 2],
    clip: [Vec2; 2],
    color: [f32; 4],
    /// The cosine and the sine of its rotation, and 2 over the frame's size.
    transform: [Vec2; 2],
    /// The edge, the fill, the radius of the corners, and the width of the stroke.
    style: [f32; 4],
}

pub struct Quads {
    pub quads: Vec<Quad>,
    /// The texture of each run, if any of its quads has one, and their number.
    pub runs: Vec<(Option<TextureId>, usize)>,
    frame: Vec2,
    clip: [Vec2; 2],
}

impl Quads {
    pub fn of(items: &[OverlayItem], frame: Vec2, glyphs: &mut GlyphAtlas) -> Self {
        let whole = [Vec2::ZERO, frame];
        let mut quads = Self { quads: Vec::with_capacity(items.len()), runs: Vec::new(), frame, clip: whole };
        for item in items {
            match item {
                OverlayItem::Figure(figure) => {
                    quads.push(figure, if figure.texture.is_some() { FILL_IMAGE } else { FILL_PLAIN })
                }
                OverlayItem::Text { layout, position, color } => {
                    quads.push_text(layout, *position, *color, glyphs)
                }
                OverlayItem::Clip(corners) => {
                    quads.clip =
                        ordered(corners.unwrap_or(whole)).map(|corner| corner.clamp(Vec2::ZERO, frame));
                }
            }
        }
        quads
    }

    fn push_text(&mut self, layout: &TextLayout, position: Vec2, color: Color, glyphs: &mut GlyphAtlas) {
        for glyph in layout.glyphs.iter() {
            let pen = position + glyph.pen;
            let outside = pen.clamp(self.clip[0], self.clip[1]) - pen;
            if outside.abs().max_element() < MAX_GLYPH_EXTENT * glyph.em
                && let Some(placed) = glyphs.atlas_glyph(glyph, pen)
            {
                let uvs = [placed.in_atlas, placed.in_atlas + placed.size].map(|texel| texel / glyphs.side());
                self.push(&Figure { uvs, ..Figure::new(placed.corner, placed.size, color) }, FILL_GLYPH);
            }
        }
    }

    fn push(&mut self, figure: &Figure, fill: f32) {
        let &Figure { corner, size, color, outline, stroke, rotation, texture, uvs } = figure;
        let turn = Vec2::from_angle(rotation);
        let to_local = |point: Vec2| vec2(turn.x, -turn.y).rotate(point);
        let corner = if rotation == 0.0 { corner } else { to_local(corner + size / 2.0) - size / 2.0 };
        let bounds = ordered([corner, corner + size]);
        let (edge, radius) = match outline {
            Outline::Oval => (EDGE_OVAL, 0.0),
            Outline::Rectangle(0.0) if rotation == 0.0 && stroke.is_none() => (EDGE_HARD, 0.0),
            Outline::Rectangle(radius) => (EDGE_RECTANGLE, radius.min(size.abs().min_element() / 2.0)),
        };
        // It is cut to the clip area's local bounds, because rasterisers lose precision on huge triangles.
        let [near, far] = self.clip;
        let clip = [near, far, vec2(near.x, far.y), vec2(far.x, near.y)].map(to_local);
        let margin = if edge == EDGE_HARD { 0.0 } else { 1.0 };
        let area = [
            (bounds[0] - margin).max(clip.into_iter().fold(Vec2::MAX, Vec2::min)),
            (bounds[1] + margin).min(clip.into_iter().fold(Vec2::MIN, Vec2::max)),
        ];
        if !(area[0].cmplt(area[1]).all() && bounds[0].cmplt(bounds[1]).all()) {
            return;
        }
        self.quads.push(Quad {
            area,
            bounds,
            uvs: area.map(|point| uvs[0] + (uvs[1] - uvs[0]) * ((point - corner) / size)),
            uv_bounds: ordered(uvs),
            clip: self.clip,
            color: color.to_array(),
            transform: [turn, 2.0 / self.frame],
            style: [edge, fill, radius, stroke.map_or(-1.0, |width| width.min(size.abs().max_element()))],
        });
        match self.runs.last_mut() {
            Some((bound, count)) if texture.is_none() || bound.is_none() || *bound == texture => {
                (*bound, *count) = (bound.or(texture), *count + 1);
            }
            _ => self.runs.push((texture, 1)),
        }
    }
}

fn ordered([a, b]: [Vec2; 2]) -> [Vec2; 2] {
    [a.min(b), a.max(b)]
}
