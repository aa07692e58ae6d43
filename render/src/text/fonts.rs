//! The fonts that text can be laid out in.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use ab_glyph::{Font, FontRef};
use cosmic_text::FontSystem;
use cosmic_text::fontdb::{self, Database, FaceInfo, Language, Source};

use super::cache::LayoutCache;
use super::layout::Shaper;
use super::system::SystemFonts;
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
    shaper: Shaper,
    /// `None` until a character is first missing.
    system: Option<SystemFonts>,
    /// The characters that it has been asked for, and its fonts that are in the shaper for them.
    sought: HashSet<char>,
    /// From the id of each there to its id here.
    borrowed: HashMap<fontdb::ID, fontdb::ID>,
    built_in: fontdb::ID,
    /// How many have been added, which gives each a family name of its own.
    added: u64,
    cache: LayoutCache,
}

impl Default for Fonts {
    fn default() -> Self {
        let mut database = Database::new();
        let built_in = database.load_font_source(Source::Binary(Arc::new(dejavu::sans::regular())))[0];
        let (system, sought, borrowed) = Default::default();
        Self {
            shaper: shaper(database),
            system,
            sought,
            borrowed,
            built_in,
            added: 0,
            cache: LayoutCache::default(),
        }
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Fonts({})", self.shaper.fonts.db().len() - self.borrowed.len())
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
        let mut database = self.own_fonts();
        let id = database.push_face_info(renamed(file.faces().next().ok_or_else(invalid)?, &mut self.added));
        let mut shaper = shaper(database);
        shaper.face(id).ok_or_else(invalid)?;
        self.replace(shaper);
        Ok(FontId(id))
    }

    /// Removes a font. The layouts that use it can still be drawn.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed already.
    pub fn remove(&mut self, font: FontId) -> Result<()> {
        let mut database = self.own_fonts();
        database.remove_face(self.find(Some(font))?);
        self.replace(shaper(database));
        Ok(())
    }

    /// Lays out a text, which may hold line breaks and tabs. Doing so again for the same text costs only a look-up.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the font has been removed or is damaged, or a length is out of its range.
    pub fn lay_out(&mut self, text: &str, style: &TextStyle) -> Result<TextLayout> {
        style.check()?;
        let font = self.find(style.font)?;
        let Self { shaper, system, sought, borrowed, added, cache, .. } = self;
        cache.get(text, style, || {
            let mut missing = Vec::new();
            let mut layout = shaper.lay_out(text, font, style, &mut missing)?;
            while let Some(character) = missing.pop() {
                if sought.insert(character)
                    && let Some(face) = system.get_or_insert_default().with(character)
                    && !borrowed.contains_key(&face.id)
                {
                    borrowed.insert(face.id, shaper.fonts.db_mut().push_face_info(renamed(face, added)));
                    missing.clear();
                    layout = shaper.lay_out(text, font, style, &mut missing)?;
                }
            }
            Ok(layout)
        })
    }

    fn find(&self, font: Option<FontId>) -> Result<fontdb::ID> {
        let id = font.map_or(self.built_in, |font| font.0);
        require!(
            self.shaper.fonts.db().face(id).is_some() && self.borrowed.values().all(|&other| other != id),
            "the font does not exist"
        );
        Ok(id)
    }

    fn own_fonts(&self) -> Database {
        let mut database = self.shaper.fonts.db().clone();
        self.borrowed.values().for_each(|&id| database.remove_face(id));
        database
    }

    fn replace(&mut self, shaper: Shaper) {
        self.shaper = shaper;
        (self.sought, self.borrowed, self.cache) = Default::default();
    }
}

fn shaper(database: Database) -> Shaper {
    Shaper::new(FontSystem::new_with_locale_and_db(String::new(), database))
}

/// With a family of its own, so that it is chosen exactly, and no list of a platform's favourites puts it before the earlier ones.
fn renamed(face: &FaceInfo, count: &mut u64) -> FaceInfo {
    *count += 1;
    FaceInfo { families: vec![(format!("b3d {count}"), Language::English_UnitedStates)], ..face.clone() }
}
