//! The fonts that text can be laid out in.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use ab_glyph::{Font, FontRef};
use cosmic_text::FontSystem;
use cosmic_text::fontdb::{self, Database, Language, Source};

use super::cache::LayoutCache;
use super::layout::Shaper;
use super::{TextLayout, TextStyle};
use crate::Error;
use crate::error::{Result, require};

/// A font that has been [added](Fonts::add).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontId(fontdb::ID);

/// A set of fonts, which lays text out. It needs no renderer.
///
/// It starts with the built-in DejaVu Sans, which covers Latin, Greek, Cyrillic, Hebrew, Arabic and many symbols. A character
/// that the chosen font lacks comes from another of the set, or else from the system's fonts, or else shows as a box.
///
/// ```
/// use b3d_render::{Align, Fonts, TextStyle};
///
/// let mut style = TextStyle::new(20.0);
/// (style.align, style.wrap_width) = (Align::Center, Some(90.0));
/// let layout = Fonts::default().lay_out("Press any key", &style)?;
/// assert!(layout.size().x <= 90.0 && layout.size().y == 40.0);
/// # Ok::<(), b3d_render::Error>(())
/// ```
pub struct Fonts {
    own: Shaper,
    /// With the system's fonts too. It is made when a character is first missing, since that reads them all.
    with_system: Option<Shaper>,
    built_in: fontdb::ID,
    /// How many have been added, which gives each a family name of its own.
    added: u64,
    cache: LayoutCache,
}

impl Default for Fonts {
    fn default() -> Self {
        let mut database = Database::new();
        let built_in = database.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())))[0];
        Self { own: shaper(database), with_system: None, built_in, added: 0, cache: LayoutCache::default() }
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Fonts({})", self.own.fonts.db().len())
    }
}

impl Fonts {
    /// Adds a TrueType or OpenType file, or the first font of a collection.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is no such file, or has no outlines.
    pub fn add(&mut self, bytes: Vec<u8>) -> Result<FontId> {
        let invalid = || Error::Invalid("it is not a TrueType or OpenType font, or is damaged".into());
        let font = FontRef::try_from_slice(&bytes).map_err(|_| invalid())?;
        let has_outlines =
            (0..font.glyph_count()).any(|glyph| font.outline(ab_glyph::GlyphId(glyph as u16)).is_some());
        require!(has_outlines && font.height_unscaled() > 0.0, "the font has no outlines");
        let mut file = Database::new();
        file.load_font_data(bytes);
        let mut face = file.faces().next().ok_or_else(invalid)?.clone();
        self.added += 1;
        face.families = vec![(format!("b3d {}", self.added), Language::English_UnitedStates)];
        let mut database = self.own.fonts.db().clone();
        let id = database.push_face_info(face);
        let mut own = shaper(database);
        own.face(id).ok_or_else(invalid)?;
        self.replace(own);
        Ok(FontId(id))
    }

    /// Removes a font. The layouts that use it can still be drawn.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed already.
    pub fn remove(&mut self, font: FontId) -> Result<()> {
        let mut database = self.own.fonts.db().clone();
        database.remove_face(self.find(Some(font))?);
        self.replace(shaper(database));
        Ok(())
    }

    /// Lays out a text, which may hold line breaks and tabs. Doing so again for the same text costs only a look-up.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the font has been removed, or a length is out of its range.
    pub fn lay_out(&mut self, text: &str, style: &TextStyle) -> Result<TextLayout> {
        style.check()?;
        let font = self.find(style.font)?;
        let Self { own, with_system, cache, .. } = self;
        Ok(cache.get(text, style, || {
            let layout = own.lay_out(text, font, style);
            if layout.is_complete() {
                return layout;
            }
            let with_system =
                with_system.get_or_insert_with(|| shaper(with_system_fonts(own.fonts.db().clone())));
            with_system.lay_out(text, font, style)
        }))
    }

    fn find(&self, font: Option<FontId>) -> Result<fontdb::ID> {
        let id = font.map_or(self.built_in, |font| font.0);
        require!(self.own.fonts.db().face(id).is_some(), "the font does not exist");
        Ok(id)
    }

    fn replace(&mut self, own: Shaper) {
        (self.own, self.with_system, self.cache) = (own, None, LayoutCache::default());
    }
}

fn shaper(database: Database) -> Shaper {
    // It decides among the Chinese, Japanese and Korean forms of a character.
    let locale = sys_locale::get_locale().unwrap_or_default();
    Shaper { fonts: FontSystem::new_with_locale_and_db(locale, database), faces: HashMap::new() }
}

fn with_system_fonts(mut database: Database) -> Database {
    database.load_system_fonts();
    // These have pictures and no outlines.
    let colored: Vec<_> = database
        .faces()
        .filter(|face| face.post_script_name.contains("ColorEmoji"))
        .map(|face| face.id)
        .collect();
    colored.into_iter().for_each(|id| database.remove_face(id));
    database
}
