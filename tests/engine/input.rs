//! Every key and button, the real clock and the closing of a window, on an X server of the test's own.

use std::time::Duration;

use b3d_api::*;

use crate::support::*;
use crate::x11::{XServer, xdotool};

/// Each with the name that X11 has for what it types on a US keyboard.
#[rustfmt::skip]
const KEYS: &[(i32, &str)] = &[
    (KEY_ESCAPE, "Escape"), (KEY_1, "1"), (KEY_2, "2"), (KEY_3, "3"), (KEY_4, "4"), (KEY_5, "5"),
    (KEY_6, "6"), (KEY_7, "7"), (KEY_8, "8"), (KEY_9, "9"), (KEY_0, "0"), (KEY_MINUS, "minus"),
    (KEY_EQUALS, "equal"), (KEY_BACKSPACE, "BackSpace"), (KEY_TAB, "Tab"), (KEY_Q, "q"), (KEY_W, "w"),
    (KEY_E, "e"), (KEY_R, "r"), (KEY_T, "t"), (KEY_Y, "y"), (KEY_U, "u"), (KEY_I, "i"), (KEY_O, "o"),
    (KEY_P, "p"), (KEY_LEFT_BRACKET, "bracketleft"), (KEY_RIGHT_BRACKET, "bracketright"),
    (KEY_ENTER, "Return"), (KEY_LEFT_CONTROL, "Control_L"), (KEY_A, "a"), (KEY_S, "s"), (KEY_D, "d"),
    (KEY_F, "f"), (KEY_G, "g"), (KEY_H, "h"), (KEY_J, "j"), (KEY_K, "k"), (KEY_L, "l"),
    (KEY_SEMICOLON, "semicolon"), (KEY_APOSTROPHE, "apostrophe"), (KEY_GRAVE, "grave"),
    (KEY_LEFT_SHIFT, "Shift_L"), (KEY_BACKSLASH, "backslash"), (KEY_Z, "z"), (KEY_X, "x"), (KEY_C, "c"),
    (KEY_V, "v"), (KEY_B, "b"), (KEY_N, "n"), (KEY_M, "m"), (KEY_COMMA, "comma"), (KEY_PERIOD, "period"),
    (KEY_SLASH, "slash"), (KEY_RIGHT_SHIFT, "Shift_R"), (KEY_NUMPAD_MULTIPLY, "KP_Multiply"),
    (KEY_LEFT_ALT, "Alt_L"), (KEY_SPACE, "space"), (KEY_CAPS_LOCK, "Caps_Lock"), (KEY_F1, "F1"),
    (KEY_F2, "F2"), (KEY_F3, "F3"), (KEY_F4, "F4"), (KEY_F5, "F5"), (KEY_F6, "F6"), (KEY_F7, "F7"),
    (KEY_F8, "F8"), (KEY_F9, "F9"), (KEY_F10, "F10"), (KEY_NUM_LOCK, "Num_Lock"),
    (KEY_SCROLL_LOCK, "Scroll_Lock"), (KEY_NUMPAD_7, "KP_Home"), (KEY_NUMPAD_8, "KP_Up"),
    (KEY_NUMPAD_9, "KP_Prior"), (KEY_NUMPAD_SUBTRACT, "KP_Subtract"), (KEY_NUMPAD_4, "KP_Left"),
    (KEY_NUMPAD_5, "KP_Begin"), (KEY_NUMPAD_6, "KP_Right"), (KEY_NUMPAD_ADD, "KP_Add"),
    (KEY_NUMPAD_1, "KP_End"), (KEY_NUMPAD_2, "KP_Down"), (KEY_NUMPAD_3, "KP_Next"),
    (KEY_NUMPAD_0, "KP_Insert"), (KEY_NUMPAD_DECIMAL, "KP_Delete"), (KEY_F11, "F11"), (KEY_F12, "F12"),
    (KEY_NUMPAD_ENTER, "KP_Enter"), (KEY_RIGHT_CONTROL, "Control_R"), (KEY_NUMPAD_DIVIDE, "KP_Divide"),
    (KEY_PRINT_SCREEN, "Print"), (KEY_RIGHT_ALT, "Alt_R"), (KEY_PAUSE, "Pause"), (KEY_HOME, "Home"),
    (KEY_UP, "Up"), (KEY_PAGE_UP, "Prior"), (KEY_LEFT, "Left"), (KEY_RIGHT, "Right"), (KEY_END, "End"),
    (KEY_DOWN, "Down"), (KEY_PAGE_DOWN, "Next"), (KEY_INSERT, "Insert"), (KEY_DELETE, "Delete"),
    (KEY_LEFT_SUPER, "Super_L"), (KEY_RIGHT_SUPER, "Super_R"), (KEY_MENU, "Menu"),
];

/// Each with its number in X11.
const BUTTONS: [(i32, u8); 5] =
    [(MOUSE_LEFT, 1), (MOUSE_MIDDLE, 2), (MOUSE_RIGHT, 3), (MOUSE_BACK, 8), (MOUSE_FORWARD, 9)];

/// Runs a test with the X id of a window that has the focus and the pointer.
fn in_a_window(test: impl FnOnce(&str)) {
    let server = (!is_child()).then(XServer::start);
    let display = server.as_ref().map_or("", |server| &server.display);
    isolated_as(std::any::type_name_of_val(&test), &[("DISPLAY", display)], || {
        b3d_graphics_3d(32, 32, GRAPHICS_WINDOWED).unwrap();
        b3d_set_window_title("b3d input test");
        frame();
        let window = xdotool("search,--sync,--onlyvisible,--name,b3d input test");
        xdotool(&format!("windowfocus,--sync,{window},mousemove,--window,{window},9,9"));
        run_until(|| b3d_mouse_x() == 9.0);
        test(&window);
    });
}

#[test]
fn each_key_and_button_has_its_own_constant() {
    in_a_window(|_| {
        for &(key, name) in KEYS {
            xdotool(&format!("key,--delay,0,{name}"));
            run_until(|| b3d_key_hit(key));
        }
        for (button, number) in BUTTONS {
            xdotool(&format!("mousedown,{number}"));
            run_until(|| b3d_mouse_hit(button));
            frame();
            let state = BUTTONS.map(|(other, _)| (b3d_mouse_down(other), b3d_mouse_hit(other)));
            assert_eq!(state, BUTTONS.map(|(other, _)| (other == button, false)));
            xdotool(&format!("mouseup,{number}"));
        }
    });
}

#[test]
fn letting_go_of_a_key_or_a_button_counts_for_one_frame() {
    in_a_window(|_| {
        let released = || (b3d_key_released(KEY_SPACE), b3d_mouse_released(MOUSE_LEFT));
        xdotool("keydown,space,mousedown,1");
        run_until(|| b3d_key_down(KEY_SPACE) && b3d_mouse_down(MOUSE_LEFT));
        // Long enough for the held key to auto-repeat, which must not count as a release.
        for _ in 0..50 {
            std::thread::sleep(Duration::from_millis(20));
            frame();
            assert_eq!(released(), (false, false));
        }
        xdotool("keyup,space");
        run_until(|| released() == (true, false));
        xdotool("mouseup,1");
        run_until(|| released() == (false, true));
        frame();
        assert_eq!(released(), (false, false));
    });
}

#[test]
fn with_a_window_a_frame_lasts_real_time_unless_that_is_fixed() {
    in_a_window(|_| {
        b3d_set_frame_time(0.001);
        std::thread::sleep(Duration::from_millis(50));
        b3d_flip();
        assert_eq!(b3d_delta_time(), 0.001);
        b3d_set_frame_time(0.0);
        assert!((0.05..=0.25).contains(&b3d_delta_time()));
    });
}

#[test]
fn the_window_outlasts_clearing_the_world_and_the_loop_ends_when_it_is_closed() {
    in_a_window(|window| {
        b3d_clear_world();
        frames(2);
        assert!(b3d_running() && xdotool(&format!("getwindowname,{window}")) == "b3d input test");
        xdotool(&format!("windowclose,{window}"));
        run_until(|| !b3d_running());
        frames(2);
        assert!(!b3d_running());
        b3d_end();
    });
}
