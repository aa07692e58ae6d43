//! Breaking a shaped paragraph into lines, and putting each in the order in which it is seen.
//!
//! cosmic-text's own line layout loses glyphs in text of mixed directions, so only its shaping is used.

use cosmic_text::{ShapeGlyph, ShapeLine};

const SPACES_PER_TAB: f32 = 4.0;
/// A line that was measured at some width still fits that width.
const FIT_TOLERANCE: f32 = 1.0001;

/// Glyphs that no break may part, such as a letter and its accents.
#[derive(Clone, Copy)]
pub(super) struct Cluster<'a> {
    /// From left to right.
    pub glyphs: &'a [ShapeGlyph],
    /// In em.
    pub width: f32,
    /// Its bidirectional embedding level, which is odd for right to left.
    level: u8,
    /// Those between two chances of a break have the same.
    word: usize,
    is_blank: bool,
}

/// The clusters of each line, from left to right. `text` was shaped with a space for each tab, and `limit` is in em.
pub(super) fn break_lines<'a>(shaped: &'a mut ShapeLine, text: &str, limit: f32) -> Vec<Vec<Cluster<'a>>> {
    let (mut lines, mut line, mut width) = (Vec::new(), Vec::<Cluster<'_>>::new(), 0.0);
    for word in clusters(shaped, text).chunk_by(|a, b| a.word == b.word) {
        // A word that fits no line is broken between its clusters.
        let mut word_width = Some(word.iter().filter(|it| !it.is_blank).map(|it| it.width).sum());
        for mut cluster in word.iter().copied() {
            let tab = SPACES_PER_TAB * cluster.width;
            if text.as_bytes().get(cluster.glyphs[0].start) == Some(&b'\t') && tab > 0.0 {
                cluster.width = ((width / tab + 1e-3).floor() + 1.0) * tab - width;
            }
            let overflows = width + word_width.take().unwrap_or(cluster.width) > limit * FIT_TOLERANCE;
            if overflows && !cluster.is_blank && !line.is_empty() {
                while line.pop_if(|last| last.is_blank).is_some() {}
                lines.push(std::mem::take(&mut line));
                width = 0.0;
            }
            width += cluster.width;
            line.extend((!overflows || !cluster.is_blank).then_some(cluster));
        }
    }
    lines.push(line);
    lines.iter_mut().for_each(|line| reorder(line));
    lines
}

/// In the order of the text.
fn clusters<'a>(shaped: &'a mut ShapeLine, text: &str) -> Vec<Cluster<'a>> {
    let breaks = Vec::from_iter(unicode_linebreak::linebreaks(text).map(|(offset, _)| offset));
    let (is_reversed, mut clusters) = (shaped.rtl, Vec::new());
    let words =
        shaped.spans.iter_mut().flat_map(|span| std::iter::repeat(span.level.number()).zip(&mut span.words));
    for (level, word) in words {
        if is_reversed {
            word.glyphs.reverse();
        }
        clusters.extend(word.glyphs.chunk_by(|a, b| a.start == b.start).map(|glyphs| Cluster {
            glyphs,
            width: glyphs.iter().map(|glyph| glyph.x_advance).sum(),
            level,
            word: breaks.partition_point(|&offset| offset <= glyphs[0].start),
            is_blank: word.blank,
        }));
    }
    clusters.sort_by_key(|cluster| cluster.glyphs[0].start);
    clusters
}

/// Rule L2 of the Unicode bidirectional algorithm: from the highest level down, each run at that level or above is reversed.
fn reorder(line: &mut [Cluster<'_>]) {
    for level in (1..=line.iter().map(|cluster| cluster.level).max().unwrap_or(0)).rev() {
        line.split_mut(|cluster| cluster.level < level).for_each(<[_]>::reverse);
    }
}

#[cfg(test)]
mod tests {
    use ab_glyph::{Font, FontRef};

    use crate::{Fonts, TextStyle};

    /// The letters of each line as they are seen from left to right.
    fn seen(text: &str, wrap_width: Option<f32>) -> Vec<String> {
        let layout =
            Fonts::default().lay_out(text, &TextStyle { wrap_width, ..TextStyle::new(20.0) }).unwrap();
        let font = FontRef::try_from_slice(dejavu::sans::regular()).unwrap();
        let letter =
            |id| text.chars().find(|&letter| letter.is_alphanumeric() && font.glyph_id(letter).0 == id);
        let lines = layout.glyphs.chunk_by(|a, b| a.pen.y == b.pen.y);
        assert!(lines.clone().all(|line| line.is_sorted_by_key(|glyph| glyph.pen.x)));
        lines.map(|line| line.iter().filter_map(|glyph| letter(glyph.id)).collect()).collect()
    }

    #[test]
    fn mixed_directions_keep_every_letter_in_its_place() {
        let [alef, bet] = ['\u{5d0}', '\u{5d1}'];
        assert_eq!(seen(&format!("12 {alef}{bet}"), None), [format!("{bet}{alef}12")]);
        assert_eq!(seen(&format!("xy {alef} 12 {bet} z"), None), [format!("xy{bet}12{alef}z")]);
        assert_eq!(
            seen(&format!("xyz {alef}{bet}{alef}xyz"), Some(70.0)),
            ["xyz".into(), format!("{alef}{bet}{alef}xyz")]
        );
        let long = "abcdeghjkmnopqrsuvwxyz";
        let lines = seen(&format!("{alef}{bet} 7 {long}"), Some(100.0));
        assert_eq!((lines[0].clone(), lines[1..].concat()), (format!("7{bet}{alef}"), long.into()));
        assert_eq!(seen(&("\u{202b}".repeat(70) + long), Some(100.0)).concat(), long);
    }
}
