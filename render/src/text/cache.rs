//! The layouts that have been asked for lately, since a program draws the same text in frame after frame.

use std::collections::HashMap;

use super::{Align, FontId, TextLayout, TextStyle};
use crate::error::Result;

/// What a generation may hold: its bytes of text, and a few more for each entry.
const GENERATION_SIZE: usize = 1 << 17;
const ENTRY_SIZE: usize = 16;

type Key = (String, Option<FontId>, Align, [Option<u32>; 2]);

/// When the newer of its two generations is full, the older is dropped. So what is in use stays.
#[derive(Default)]
pub(super) struct LayoutCache {
    newer: HashMap<Key, TextLayout>,
    older: HashMap<Key, TextLayout>,
    size: usize,
}

impl LayoutCache {
    pub fn get(
        &mut self,
        text: &str,
        style: &TextStyle,
        lay_out: impl FnOnce() -> Result<TextLayout>,
    ) -> Result<TextLayout> {
        let lengths = [Some(style.line_height), style.wrap_width].map(|length| length.map(f32::to_bits));
        let key = (text.to_owned(), style.font, style.align, lengths);
        if let Some(layout) = self.newer.get(&key) {
            return Ok(layout.clone());
        }
        let layout = self.older.remove(&key).map_or_else(lay_out, Ok)?;
        if self.size > GENERATION_SIZE {
            (self.older, self.size) = (std::mem::take(&mut self.newer), 0);
        }
        self.size += text.len() + ENTRY_SIZE;
        self.newer.insert(key, layout.clone());
        Ok(layout)
    }
}
