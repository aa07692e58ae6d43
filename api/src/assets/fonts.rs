//! The program's fonts, by their handles.

use b3d_render::{FontId, Fonts};
use rustc_hash::FxHashMap;

use crate::error::Outcome;
use crate::handle::Font;

#[derive(Default)]
pub(crate) struct FontLibrary {
    /// `None` until text is first used.
    set: Option<Fonts>,
    pub ids: FxHashMap<Font, FontId>,
}

impl FontLibrary {
    pub fn set(&mut self) -> &mut Fonts {
        self.set.get_or_insert_default()
    }

    /// `None` is the built-in one.
    pub fn find(&self, font: Font) -> Outcome<Option<FontId>> {
        match font {
            Font::BUILT_IN => Ok(None),
            _ => self.ids.get(&font).copied().map(Some).ok_or_else(|| font.unknown("font")),
        }
    }
}
