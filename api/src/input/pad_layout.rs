//! The buttons and the axes of the standard gamepad. They are named by where they are on an Xbox pad, whatever is printed on them.

/// A button: the lower face button: A on an Xbox pad, and the cross on a PlayStation one.
pub const PAD_A: i32 = 0;

/// A button: the right face button.
pub const PAD_B: i32 = 1;

/// A button: the left face button.
pub const PAD_X: i32 = 2;

/// A button: the upper face button.
pub const PAD_Y: i32 = 3;

/// A button: the left shoulder button.
pub const PAD_LEFT_SHOULDER: i32 = 4;

/// A button: the right shoulder button.
pub const PAD_RIGHT_SHOULDER: i32 = 5;

/// A button: the left trigger, when it is pulled over half-way.
pub const PAD_LEFT_TRIGGER: i32 = 6;

/// A button: the right trigger, likewise.
pub const PAD_RIGHT_TRIGGER: i32 = 7;

/// A button: the small button on the left: Back, Select or Share.
pub const PAD_BACK: i32 = 8;

/// A button: the small button on the right: Start, Menu or Options.
pub const PAD_START: i32 = 9;

/// A button: the button with the maker's logo.
pub const PAD_GUIDE: i32 = 10;

/// A button: a press of the left stick.
pub const PAD_LEFT_STICK: i32 = 11;

/// A button: a press of the right stick.
pub const PAD_RIGHT_STICK: i32 = 12;

/// A button: up on the directional pad.
pub const PAD_UP: i32 = 13;

/// A button: down on the directional pad.
pub const PAD_DOWN: i32 = 14;

/// A button: left on the directional pad.
pub const PAD_LEFT: i32 = 15;

/// A button: right on the directional pad.
pub const PAD_RIGHT: i32 = 16;

/// An axis: the left stick, from -1 at the left to 1 at the right.
pub const PAD_AXIS_LEFT_X: i32 = 0;

/// An axis: the left stick, from -1 down to 1 up.
pub const PAD_AXIS_LEFT_Y: i32 = 1;

/// An axis: the right stick, from -1 at the left to 1 at the right.
pub const PAD_AXIS_RIGHT_X: i32 = 2;

/// An axis: the right stick, from -1 down to 1 up.
pub const PAD_AXIS_RIGHT_Y: i32 = 3;

/// An axis: the left trigger, from 0 to 1.
pub const PAD_AXIS_LEFT_TRIGGER: i32 = 4;

/// An axis: the right trigger, from 0 to 1.
pub const PAD_AXIS_RIGHT_TRIGGER: i32 = 5;

/// By their codes.
pub(crate) const BUTTON_NAMES: [&str; 17] = [
    "A",
    "B",
    "X",
    "Y",
    "Left Shoulder",
    "Right Shoulder",
    "Left Trigger",
    "Right Trigger",
    "Back",
    "Start",
    "Guide",
    "Left Stick",
    "Right Stick",
    "Up",
    "Down",
    "Left",
    "Right",
];
