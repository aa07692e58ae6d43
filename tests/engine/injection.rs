//! Injected keys, text and mouse, and the window's settings, with no window.

use b3d_api::*;

use crate::support::*;

#[test]
fn an_injected_key_or_button_acts_from_the_next_flip_as_a_real_one() {
    let key = || [b3d_key_down, b3d_key_hit, b3d_key_repeated, b3d_key_released].map(|read| read(KEY_W));
    let button = || [b3d_mouse_down, b3d_mouse_hit, b3d_mouse_released].map(|read| read(MOUSE_RIGHT));
    let (yes, no) = (true, false);
    let frames: [(&[bool], _); 6] = [
        (&[yes], [yes, yes, yes, no]),
        (&[], [yes, no, no, no]),
        (&[yes], [yes, no, yes, no]),
        (&[no], [no, no, no, yes]),
        (&[yes, no], [no, yes, yes, yes]),
        (&[no], [no; 4]),
    ];
    for (changes, expected @ [down, hit, _, released]) in frames {
        let before = (key(), button());
        for &change in changes {
            b3d_inject_key(KEY_W, change);
            b3d_inject_mouse_button(MOUSE_RIGHT, change);
        }
        assert_eq!((key(), button()), before);
        b3d_flip();
        assert_eq!((key(), button()), (expected, [down, hit, released]));
    }
    b3d_inject_key(256, true);
    assert_blames("key");
}

#[test]
fn the_keys_that_were_hit_are_listed_and_named() {
    [KEY_LEFT_SHIFT, KEY_A, KEY_NUMPAD_7, KEY_F1, 250].into_iter().for_each(|key| b3d_inject_key(key, true));
    b3d_flip();
    let names = Vec::from_iter(b3d_keys_hit().into_iter().map(b3d_key_name));
    assert_eq!(names, ["A", "Left Shift", "F1", "Numpad 7", "Key 250"]);
    b3d_flip();
    assert!(b3d_keys_hit().is_empty());
}

#[test]
fn typing_edits_a_text_in_order_up_to_its_limit() {
    b3d_set_text_input(true);
    b3d_inject_text("\u{8}ab\n\u{8}漢字!");
    b3d_flip();
    assert_eq!((b3d_typed_text().as_str(), b3d_get_text_input()), ("ab漢字!", true));
    assert_eq!(
        [b3d_edit_text("xé", 4), b3d_edit_text("", 9), b3d_edit_text("long", 0)],
        ["xa漢字", "a漢字!", "lo"]
    );
    b3d_flip();
    assert_eq!(b3d_typed_text(), "");
}

#[test]
fn injected_motion_moves_the_pointer_unless_that_is_captured() {
    let mouse = || {
        [b3d_mouse_x, b3d_mouse_y, b3d_mouse_x_speed, b3d_mouse_y_speed, b3d_mouse_z_speed].map(|read| read())
    };
    b3d_move_mouse(100.0, 50.0);
    assert_eq!(mouse(), [100.0, 50.0, 0.0, 0.0, 0.0]);
    for is_captured in [false, true] {
        b3d_capture_mouse(is_captured);
        (0..2).for_each(|_| b3d_inject_mouse_motion(3.0, -2.0, 1.0));
        b3d_flip();
        assert_eq!(mouse(), [106.0, 46.0, 6.0, -4.0, 2.0]);
    }
}

#[test]
fn an_off_screen_picture_can_be_resized_and_counts_as_a_window_in_front() {
    off_screen(|_| {
        b3d_set_window_size(40, 30);
        b3d_set_fullscreen(true);
        frame();
        assert_eq!((b3d_graphics_width(), &b3d_read_pixel(39, 29)[..3]), (40, &BACKGROUND[..]));
        assert!(b3d_window_focused() && !b3d_window_minimized() && !b3d_get_fullscreen());
        assert_eq!(b3d_window_scale(), 1.0);
        // Only Linux can keep a process from its desktop.
        assert_eq!(b3d_displays().is_empty(), cfg!(target_os = "linux"));
    });
}
