//! Turning a text into placed glyphs, with cosmic-text.

use std::collections::HashMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ab_glyph::{Font, FontRef, GlyphId, OutlinedGlyph, point};
use cosmic_text::{Attrs, AttrsList, Family, FontSystem, ShapeLine, Shaping, fontdb};
use glam::{Vec2, vec2};

use super::lines::break_lines;
use super::{FontId, MAX_LINE_HEIGHT};
use crate::Error;
use crate::error::{Result, require};

/// Longer words are shaped in parts, since the search for fallback fonts is quadratic in a word's length (characters).
const MAX_WORD: usize = 256;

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
    faces: HashMap<fontdb::ID, Option<Arc<Face>>>,
}

impl Shaper {
    pub fn new(fonts: FontSystem) -> Self {
        Self { fonts, faces: HashMap::new() }
    }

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

    pub fn shape(&mut self, paragraph: &str, attrs: &Attrs<'_>) -> Result<ShapeLine> {
        let shape =
            || ShapeLine::new(&mut self.fonts, paragraph, &AttrsList::new(attrs), Shaping::Advanced, 1);
        // cosmic-text can panic on a damaged font.
        catch_unwind(AssertUnwindSafe(shape)).map_err(|_| Error::Invalid("a font is damaged".into()))
    }

    /// `font` is one that [`Self::face`] can read. The characters that no font has are added to `missing`.
    pub fn lay_out(
        &mut self,
        text: &str,
        font: fontdb::ID,
        style: &TextStyle,
        missing: &mut Vec<char>,
    ) -> Result<TextLayout> {
        let (face, info) = self
            .face(font)
            .zip(self.fonts.db().face(font).cloned())
            .expect("it was checked when it was added");
        let attrs = Attrs::new()
            .family(Family::Name(&info.families[0].0))
            .weight(info.weight)
            .style(info.style)
            .stretch(info.stretch);
        let em = style.line_height / face.height;
        let anchor = match style.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let (mut glyphs, mut size) = (Vec::new(), Vec2::ZERO);
        for paragraph in text.split(['\n', '\u{2028}', '\u{2029}']).map(shapeable) {
            let mut shaped = self.shape(&paragraph.replace('\t', " "), &attrs)?;
            for line in break_lines(&mut shaped, &paragraph, style.wrap_width.unwrap_or(f32::MAX) / em) {
                let width = em * line.iter().map(|cluster| cluster.width).sum::<f32>();
                let mut origin = vec2(-anchor * width, size.y + em * face.ascent);
                for cluster in line {
                    let mut advance = 0.0;
                    for glyph in cluster.glyphs {
                        let (id, pen) =
                            (glyph.glyph_id, origin + em * vec2(advance + glyph.x_offset, -glyph.y_offset));
                        glyphs.extend(self.face(glyph.font_id).map(|face| PlacedGlyph { face, id, em, pen }));
                        missing.extend(
                            paragraph
                                .get(glyph.start..glyph.end)
                                .filter(|_| id == 0)
                                .unwrap_or_default()
                                .chars(),
                        );
                        advance += glyph.x_advance;
                    }
                    origin.x += em * cluster.width;
                }
                size = vec2(size.x.max(width), size.y + style.line_height);
            }
        }
        Ok(TextLayout { glyphs: glyphs.into(), size })
    }
}

/// A paragraph with no control character but tabs, and with a zero-width space wherever a word is too long.
fn shapeable(paragraph: &str) -> String {
    let (mut text, mut run) = (String::with_capacity(paragraph.len()), 0);
    for character in paragraph.chars().filter(|&character| !character.is_control() || character == '\t') {
        run = if character == ' ' { 0 } else { run + 1 };
        text.extend((run % MAX_WORD == MAX_WORD - 1).then_some('\u{200b}'));
        text.push(character);
    }
    text
}
