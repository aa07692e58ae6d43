//! Turning a text into placed glyphs, with cosmic-text.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ab_glyph::{Font, FontRef, GlyphId, OutlinedGlyph, point};
use cosmic_text::{Attrs, AttrsList, Family, FontSystem, Hinting, ShapeLine, Shaping, Wrap, fontdb};
use glam::{Vec2, vec2};

use super::{FontId, MAX_LINE_HEIGHT};
use crate::error::{Result, require};

const SPACES_PER_TAB: u16 = 4;

/// Which point of each line is at the position that a text is drawn at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// Its left end.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// How [`Fonts::lay_out`](super::Fonts::lay_out) sets a text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// `None`, the default, is the built-in font.
    pub font: Option<FontId>,
    /// From 1 to [`MAX_LINE_HEIGHT`] pixels.
    pub line_height: f32,
    /// Left by default.
    pub align: Align,
    /// The width in pixels at which lines are broken, between words where that is possible. By default they are not.
    pub wrap_width: Option<f32>,
}

impl TextStyle {
    /// The default style, at a height.
    pub const fn new(line_height: f32) -> Self {
        Self { font: None, line_height, align: Align::Left, wrap_width: None }
    }

    pub(super) fn check(&self) -> Result<()> {
        let &Self { line_height, wrap_width, .. } = self;
        require!(
            (1.0..=MAX_LINE_HEIGHT).contains(&line_height),
            "the text height {line_height} is not from 1 to {MAX_LINE_HEIGHT} pixels"
        );
        require!(
            wrap_width.is_none_or(|width| width > 0.0 && width.is_finite()),
            "the wrap width is not positive and finite"
        );
        Ok(())
    }
}

/// A text that is ready for [`Renderer::draw_layout`](crate::Renderer::draw_layout). A clone shares its glyphs.
#[derive(Clone)]
pub struct TextLayout {
    pub(crate) glyphs: Arc<[PlacedGlyph]>,
    size: Vec2,
}

impl fmt::Debug for TextLayout {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "TextLayout({} glyphs, {})", self.glyphs.len(), self.size)
    }
}

impl TextLayout {
    /// The width of its longest line and the height of all of them, in pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Whether some font had each of its characters.
    pub(super) fn is_complete(&self) -> bool {
        self.glyphs.iter().all(|glyph| glyph.id != 0)
    }
}

pub struct PlacedGlyph {
    pub face: Arc<Face>,
    pub id: u16,
    /// The font's size (pixels).
    pub em: f32,
    /// Its origin on the baseline, from the text's position.
    pub pen: Vec2,
}

/// One font of a file.
pub struct Face {
    /// No other in the process has it.
    pub serial: u64,
    font: Arc<cosmic_text::Font>,
    index: u32,
    /// From the lowest descender to the highest ascender, and from the baseline to that (em).
    height: f32,
    ascent: f32,
}

impl PlacedGlyph {
    /// With its origin `phase` to the right of a pixel's corner.
    pub fn outline(&self, phase: f32) -> Option<OutlinedGlyph> {
        let font = FontRef::try_from_slice_and_index(self.face.font.data(), self.face.index).ok()?;
        font.outline_glyph(
            GlyphId(self.id).with_scale_and_position(self.em * self.face.height, point(phase, 0.0)),
        )
    }
}

pub(super) struct Shaper {
    pub fonts: FontSystem,
    /// `None` for one that cannot be read.
    pub faces: HashMap<fontdb::ID, Option<Arc<Face>>>,
}

impl Shaper {
    pub fn face(&mut self, id: fontdb::ID) -> Option<Arc<Face>> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let load = || {
            let &fontdb::FaceInfo { index, weight, .. } = self.fonts.db().face(id)?;
            let font = self.fonts.get_font(id, weight)?;
            let metrics = FontRef::try_from_slice_and_index(font.data(), index).ok()?;
            let em = metrics.units_per_em()?;
            let (height, ascent) = (metrics.height_unscaled() / em, metrics.ascent_unscaled() / em);
            Some(Arc::new(Face {
                serial: SERIAL.fetch_add(1, Ordering::Relaxed),
                font,
                index,
                height,
                ascent,
            }))
        };
        self.faces.entry(id).or_insert_with(load).clone()
    }

    /// `font` is one that [`Self::face`] can read.
    pub fn lay_out(&mut self, text: &str, font: fontdb::ID, style: &TextStyle) -> TextLayout {
        let (face, info) =
            self.face(font).zip(self.fonts.db().face(font)).expect("it was checked when it was added");
        let attrs = Attrs::new().family(Family::Name(&info.families[0].0));
        let attrs = AttrsList::new(&attrs.weight(info.weight).style(info.style).stretch(info.stretch));
        let em = style.line_height / face.height;
        let wrap = if style.wrap_width.is_some() { Wrap::WordOrGlyph } else { Wrap::None };
        let anchor = match style.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let (mut glyphs, mut size) = (Vec::new(), Vec2::ZERO);
        for paragraph in text.split(['\n', '\u{2028}', '\u{2029}']) {
            let paragraph =
                paragraph.replace(|character: char| character.is_control() && character != '\t', "");
            let shaped =
                ShapeLine::new(&mut self.fonts, &paragraph, &attrs, Shaping::Advanced, SPACES_PER_TAB);
            for line in shaped.layout(em, style.wrap_width, wrap, None, None, Hinting::Disabled) {
                let (left, right) = line.glyphs.iter().fold((f32::MAX, f32::MIN), |(left, right), glyph| {
                    (left.min(glyph.x), right.max(glyph.x + glyph.w))
                });
                let width = (right - left).max(0.0);
                let origin = vec2(-left - anchor * width, size.y + em * face.ascent);
                for glyph in line.glyphs {
                    let pen = origin + vec2(glyph.x, glyph.y) + vec2(glyph.x_offset, -glyph.y_offset) * em;
                    glyphs.extend(self.face(glyph.font_id).map(|face| PlacedGlyph {
                        face,
                        id: glyph.glyph_id,
                        em,
                        pen,
                    }));
                }
                size = vec2(size.x.max(width), size.y + style.line_height);
            }
        }
        TextLayout { glyphs: glyphs.into(), size }
    }
}
