//! Fonts from files, and the layout of text, which need no graphics.

use b3d_api::*;

use crate::support::*;

/// No two tests may use one name.
pub fn monospace(name: &str) -> Font {
    b3d_load_font(write(&format!("fonts/{name}.ttf"), dejavu::sans_mono::regular())).checked().unwrap()
}

fn width(text: &str) -> f32 {
    b3d_measure_text(text).0
}

#[test]
fn a_loaded_font_sets_the_text_at_any_size_until_it_is_freed() {
    let (font, built_in) = (monospace("sizes"), width("iiii"));
    b3d_set_font(font);
    for size in [5.0, 500.0, 18.0] {
        b3d_set_text_size(size);
        // Its advance is 1,233 units, and its line 2,384.
        assert_within(width("iiWW") / b3d_get_text_size(), 4.0 * 1233.0 / 2384.0, 1e-3);
    }
    assert_eq!(b3d_get_font(), font);
    b3d_free_font(font);
    assert_eq!((b3d_get_font(), width("iiii")), (Font::BUILT_IN, built_in));
    b3d_set_font(font);
    assert_blames("font");
}

#[test]
fn lines_break_between_words_or_else_within_one() {
    b3d_set_font(monospace("wrap"));
    let letter = width("x");
    b3d_set_text_wrap(10.5 * letter);
    assert_eq!(b3d_get_text_wrap(), 10.5 * letter);
    for (text, letters, lines) in
        [("one two three four", 10.0, 2.0), ("a\r\n\nb", 1.0, 3.0), (&"x".repeat(25), 10.0, 3.0)]
    {
        assert_within(width(text), letters * letter, 0.01);
        assert_eq!(b3d_measure_text(text).1, 18.0 * lines);
    }
    b3d_set_text_wrap(0.0);
    assert_within(width(&"x".repeat(25)), 25.0 * letter, 0.01);
}

#[test]
fn a_script_that_a_font_lacks_comes_from_another_and_letters_join() {
    let hebrew = width("שלום");
    // Joined, these letters are far narrower than when each stands alone.
    assert!(width("ببب") < 0.7 * 3.0 * width("ب"));
    b3d_set_font(monospace("fallback"));
    assert_within(width("שלום"), hebrew, 0.01);
}

#[test]
fn a_file_that_is_no_font_or_is_damaged_is_an_error_that_names_it_or_still_sets_text() {
    let (whole, mut random) = (dejavu::sans_mono::regular(), fastrand::Rng::with_seed(2));
    for path in
        [scratch("fonts/missing.ttf"), write("fonts/empty.ttf", ""), write("fonts/cut.ttf", &whole[..2000])]
    {
        assert!(b3d_load_font(&path).is_null());
        assert_error(path.to_str().unwrap());
    }
    b3d_graphics_3d(32, 32, GRAPHICS_OFFSCREEN).unwrap();
    for round in 0..60 {
        let mut bytes = whole.to_vec();
        let (count, reach) = [(3, 300), (3000, whole.len())][round % 2];
        (0..count).for_each(|_| bytes[random.usize(..reach)] = random.u8(..));
        let Ok(font) = b3d_load_font(write("fonts/damaged.ttf", bytes)).checked() else { continue };
        b3d_set_font(font);
        b3d_text(0.0, 0.0, "The quick fox, é");
        assert!(width("The quick fox, é").is_finite());
        b3d_free_font(font);
        b3d_flip();
    }
}

#[test]
fn tabs_go_to_stops_and_a_flood_of_missing_characters_is_laid_out() {
    b3d_set_font(monospace("tabs"));
    assert_within(width(&format!("ab\tc{}d", "\t".repeat(50))), 205.0 * width("x"), 0.05);
    assert_within(width(&"\u{f0000}".repeat(20_000)) / width("\u{f0000}"), 20_000.0, 20.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_character_that_no_loaded_font_has_comes_from_the_systems() {
    let folder = write("fonts/system/mono.ttf", dejavu::sans_mono::regular()).with_file_name("");
    let settings =
        write("fonts/system.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", folder.display()));
    isolated(&[("FONTCONFIG_FILE", settings.to_str().unwrap())], || {
        // The built-in font lacks this symbol of APL, and has a narrower box.
        let (borrowed, missing) = (width("\u{2336}"), width("\u{f0000}"));
        b3d_set_font(monospace("system"));
        assert!(borrowed == width("\u{2336}") && borrowed != missing, "{borrowed} and {missing}");
    });
}
