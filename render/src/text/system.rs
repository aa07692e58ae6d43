//! The system's fonts, for characters that the program's own lack.

use cosmic_text::fontdb::{Database, FaceInfo};
use cosmic_text::{Attrs, FontSystem};

use super::layout::Shaper;

/// Making it reads the names of every font that is installed.
pub(super) struct SystemFonts(Shaper);

impl Default for SystemFonts {
    fn default() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        // These have pictures and no outlines.
        let colored = database.faces().filter(|face| face.post_script_name.contains("ColorEmoji"));
        Vec::from_iter(colored.map(|face| face.id)).into_iter().for_each(|id| database.remove_face(id));
        let locale = han_locale(&sys_locale::get_locale().unwrap_or_default());
        Self(Shaper::new(FontSystem::new_with_locale_and_db(locale.into(), database)))
    }
}

impl SystemFonts {
    /// The font that the system would set a character in, if any has it.
    pub fn with(&mut self, character: char) -> Option<&FaceInfo> {
        // Shaping needs at least one.
        self.0.fonts.db().faces().next()?;
        let shaped = self.0.shape(&character.to_string(), &Attrs::new()).ok()?;
        let glyph =
            shaped.spans.first()?.words.first()?.glyphs.first().filter(|glyph| glyph.glyph_id != 0)?;
        self.0.fonts.db().face(glyph.font_id)
    }
}

/// The name by which cosmic-text chooses among the Chinese, Japanese and Korean forms of a character.
fn han_locale(locale: &str) -> &'static str {
    match Vec::from_iter(locale.split('-'))[..] {
        ["ja", ..] => "ja",
        ["ko", ..] => "ko",
        ["zh", .., "HK"] => "zh-HK",
        ["zh", "TW" | "Hant", ..] => "zh-TW",
        _ => "zh-CN",
    }
}
