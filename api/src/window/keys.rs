//! Key and button codes. Keys are physical: `KEY_W` is the key above `KEY_S` in every layout.

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// The left mouse button.
pub const MOUSE_LEFT: i32 = 1;
/// The right mouse button.
pub const MOUSE_RIGHT: i32 = 2;
/// The middle mouse button, or a press of the wheel.
pub const MOUSE_MIDDLE: i32 = 3;
/// The side button that goes back in a browser.
pub const MOUSE_BACK: i32 = 4;
/// The side button that goes forward in a browser.
pub const MOUSE_FORWARD: i32 = 5;

pub(super) fn button_code(button: MouseButton) -> Option<usize> {
    let code = match button {
        MouseButton::Left => MOUSE_LEFT,
        MouseButton::Right => MOUSE_RIGHT,
        MouseButton::Middle => MOUSE_MIDDLE,
        MouseButton::Back => MOUSE_BACK,
        MouseButton::Forward => MOUSE_FORWARD,
        MouseButton::Other(_) => return None,
    };
    Some(code as usize)
}

/// In English, from its constant: `KEY_LEFT_SHIFT` is "Left Shift".
pub(crate) fn key_name(code: u8) -> String {
    let Some(constant) = constant_name(code) else { return format!("Key {code}") };
    let words = constant.split('_').skip(1).map(|word| word[..1].to_owned() + &word[1..].to_lowercase());
    words.collect::<Vec<_>>().join(" ")
}

macro_rules! keys {
    ($($name:ident = $code:literal, $key:ident;)*) => {
        $(
            #[doc = concat!("The scan code of the key that is `", stringify!($key), "` on a US keyboard.")]
            pub const $name: i32 = $code;
        )*

        fn constant_name(code: u8) -> Option<&'static str> {
            match code {
                $($code => Some(stringify!($name)),)*
                _ => None,
            }
        }

        pub(super) fn scan_code(key: KeyCode) -> Option<u8> {
            match key {
                $(KeyCode::$key => Some($code),)*
                _ => None,
            }
        }
    };
}

keys! {
    KEY_ESCAPE = 1, Escape;
    KEY_1 = 2, Digit1;
    KEY_2 = 3, Digit2;
    KEY_3 = 4, Digit3;
    KEY_4 = 5, Digit4;
    KEY_5 = 6, Digit5;
    KEY_6 = 7, Digit6;
    KEY_7 = 8, Digit7;
    KEY_8 = 9, Digit8;
    KEY_9 = 10, Digit9;
    KEY_0 = 11, Digit0;
    KEY_MINUS = 12, Minus;
    KEY_EQUALS = 13, Equal;
    KEY_BACKSPACE = 14, Backspace;
    KEY_TAB = 15, Tab;
    KEY_Q = 16, KeyQ;
    KEY_W = 17, KeyW;
    KEY_E = 18, KeyE;
    KEY_R = 19, KeyR;
    KEY_T = 20, KeyT;
    KEY_Y = 21, KeyY;
    KEY_U = 22, KeyU;
    KEY_I = 23, KeyI;
    KEY_O = 24, KeyO;
    KEY_P = 25, KeyP;
    KEY_LEFT_BRACKET = 26, BracketLeft;
    KEY_RIGHT_BRACKET = 27, BracketRight;
    KEY_ENTER = 28, Enter;
    KEY_LEFT_CONTROL = 29, ControlLeft;
    KEY_A = 30, KeyA;
    KEY_S = 31, KeyS;
    KEY_D = 32, KeyD;
    KEY_F = 33, KeyF;
    KEY_G = 34, KeyG;
    KEY_H = 35, KeyH;
    KEY_J = 36, KeyJ;
    KEY_K = 37, KeyK;
    KEY_L = 38, KeyL;
    KEY_SEMICOLON = 39, Semicolon;
    KEY_APOSTROPHE = 40, Quote;
    KEY_GRAVE = 41, Backquote;
    KEY_LEFT_SHIFT = 42, ShiftLeft;
    KEY_BACKSLASH = 43, Backslash;
    KEY_Z = 44, KeyZ;
    KEY_X = 45, KeyX;
    KEY_C = 46, KeyC;
    KEY_V = 47, KeyV;
    KEY_B = 48, KeyB;
    KEY_N = 49, KeyN;
    KEY_M = 50, KeyM;
    KEY_COMMA = 51, Comma;
    KEY_PERIOD = 52, Period;
    KEY_SLASH = 53, Slash;
    KEY_RIGHT_SHIFT = 54, ShiftRight;
    KEY_NUMPAD_MULTIPLY = 55, NumpadMultiply;
    KEY_LEFT_ALT = 56, AltLeft;
    KEY_SPACE = 57, Space;
    KEY_CAPS_LOCK = 58, CapsLock;
    KEY_F1 = 59, F1;
    KEY_F2 = 60, F2;
    KEY_F3 = 61, F3;
    KEY_F4 = 62, F4;
    KEY_F5 = 63, F5;
    KEY_F6 = 64, F6;
    KEY_F7 = 65, F7;
    KEY_F8 = 66, F8;
    KEY_F9 = 67, F9;
    KEY_F10 = 68, F10;
    KEY_NUM_LOCK = 69, NumLock;
    KEY_SCROLL_LOCK = 70, ScrollLock;
    KEY_NUMPAD_7 = 71, Numpad7;
    KEY_NUMPAD_8 = 72, Numpad8;
    KEY_NUMPAD_9 = 73, Numpad9;
    KEY_NUMPAD_SUBTRACT = 74, NumpadSubtract;
    KEY_NUMPAD_4 = 75, Numpad4;
    KEY_NUMPAD_5 = 76, Numpad5;
    KEY_NUMPAD_6 = 77, Numpad6;
    KEY_NUMPAD_ADD = 78, NumpadAdd;
    KEY_NUMPAD_1 = 79, Numpad1;
    KEY_NUMPAD_2 = 80, Numpad2;
    KEY_NUMPAD_3 = 81, Numpad3;
    KEY_NUMPAD_0 = 82, Numpad0;
    KEY_NUMPAD_DECIMAL = 83, NumpadDecimal;
    KEY_F11 = 87, F11;
    KEY_F12 = 88, F12;
    KEY_NUMPAD_ENTER = 156, NumpadEnter;
    KEY_RIGHT_CONTROL = 157, ControlRight;
    KEY_NUMPAD_DIVIDE = 181, NumpadDivide;
    KEY_PRINT_SCREEN = 183, PrintScreen;
    KEY_RIGHT_ALT = 184, AltRight;
    KEY_PAUSE = 197, Pause;
    KEY_HOME = 199, Home;
    KEY_UP = 200, ArrowUp;
    KEY_PAGE_UP = 201, PageUp;
    KEY_LEFT = 203, ArrowLeft;
    KEY_RIGHT = 205, ArrowRight;
    KEY_END = 207, End;
    KEY_DOWN = 208, ArrowDown;
    KEY_PAGE_DOWN = 209, PageDown;
    KEY_INSERT = 210, Insert;
    KEY_DELETE = 211, Delete;
    KEY_LEFT_SUPER = 219, SuperLeft;
    KEY_RIGHT_SUPER = 220, SuperRight;
    KEY_MENU = 221, ContextMenu;
}
