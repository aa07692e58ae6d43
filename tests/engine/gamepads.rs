//! Gamepads, injected and faked. A real one that is plugged in takes a low number, so the injected ones have high numbers.

use b3d_api::*;

use crate::support::*;

const BUTTONS: [(i32, &str); 17] = [
    (PAD_A, "A"),
    (PAD_B, "B"),
    (PAD_X, "X"),
    (PAD_Y, "Y"),
    (PAD_LEFT_SHOULDER, "Left Shoulder"),
    (PAD_RIGHT_SHOULDER, "Right Shoulder"),
    (PAD_LEFT_TRIGGER, "Left Trigger"),
    (PAD_RIGHT_TRIGGER, "Right Trigger"),
    (PAD_BACK, "Back"),
    (PAD_START, "Start"),
    (PAD_GUIDE, "Guide"),
    (PAD_LEFT_STICK, "Left Stick"),
    (PAD_RIGHT_STICK, "Right Stick"),
    (PAD_UP, "Up"),
    (PAD_DOWN, "Down"),
    (PAD_LEFT, "Left"),
    (PAD_RIGHT, "Right"),
];

#[test]
fn each_button_is_hit_held_and_released_on_its_own_pad_and_on_any() {
    for (button, name) in BUTTONS {
        let state = |pad| [b3d_pad_down, b3d_pad_hit, b3d_pad_released].map(|read| read(pad, button));
        b3d_inject_pad_button(6, button, true);
        b3d_flip();
        assert_eq!([6, PAD_ANY, 7].map(state), [[true, true, false], [true, true, false], [false; 3]]);
        assert_eq!((b3d_pad_buttons_hit(6), b3d_pad_button_name(button)), (vec![button], name.into()));
        b3d_flip();
        assert_eq!(state(6), [true, false, false]);
        b3d_inject_pad_button(6, button, false);
        b3d_flip();
        assert_eq!(state(6), [false, false, true]);
    }
    assert_no_error();
    b3d_inject_pad_button(7, 17, true);
    assert_blames("button");
    b3d_flip();
    assert_eq!(b3d_pad_name(7), None);
}

#[test]
fn a_sticks_dead_zone_is_round_and_keeps_the_direction() {
    assert_eq!(b3d_get_pad_dead_zone(), 0.2);
    for (dead_zone, length, expected) in [
        (0.2, 0.19, 0.0),
        (0.2, 0.21, 0.0125),
        (0.2, 0.6, 0.5),
        (0.2, 1.25, 1.0),
        (0.0, 0.1, 0.1),
        (0.5, 0.6, 0.2),
    ] {
        b3d_set_pad_dead_zone(dead_zone);
        for [x, y] in [[PAD_AXIS_LEFT_X, PAD_AXIS_LEFT_Y], [PAD_AXIS_RIGHT_X, PAD_AXIS_RIGHT_Y]] {
            b3d_inject_pad_axis(7, x, 0.6 * length);
            b3d_inject_pad_axis(7, y, -0.8 * length);
            b3d_flip();
            assert_near(
                Vec3::new(b3d_pad_axis(7, x), b3d_pad_axis(7, y), 0.0),
                expected * Vec3::new(0.6, -0.8, 0.0),
            );
        }
    }
}

#[test]
fn a_trigger_is_an_axis_and_a_button_that_does_not_chatter() {
    for (axis, button) in
        [(PAD_AXIS_LEFT_TRIGGER, PAD_LEFT_TRIGGER), (PAD_AXIS_RIGHT_TRIGGER, PAD_RIGHT_TRIGGER)]
    {
        for (pull, is_down) in
            [(0.04, false), (0.52, false), (0.6, true), (0.48, true), (1.0, true), (0.4, false)]
        {
            b3d_inject_pad_axis(7, axis, pull);
            b3d_flip();
            assert_eq!(b3d_pad_down(7, button), is_down);
            assert_within(b3d_pad_axis(7, axis), ((pull - 0.05) / 0.95).max(0.0), 1e-6);
        }
    }
}

#[test]
fn unplugging_a_pad_lets_go_of_it() {
    b3d_inject_pad_button(7, PAD_A, true);
    b3d_inject_pad_axis(7, PAD_AXIS_LEFT_X, 1.0);
    b3d_flip();
    assert!(b3d_pad_plugged(7) && b3d_pads().contains(&7));
    b3d_inject_pad_unplug(7);
    b3d_flip();
    assert!(
        b3d_pad_unplugged(7) && !b3d_pad_plugged(7) && b3d_pad_released(7, PAD_A) && !b3d_pads().contains(&7)
    );
    assert_eq!((b3d_pad_axis(7, PAD_AXIS_LEFT_X), b3d_rumble_pad(7, 1.0, 1.0, 0.1)), (0.0, false));
    assert_no_error();
}

#[cfg(target_os = "linux")]
#[test]
fn a_device_is_found_read_in_the_standard_layout_unplugged_and_plugged_in_again() {
    use crate::fake_pad::{NAME, SOUTH, with_pad};

    let test = || {
        assert_eq!((b3d_pads(), b3d_pad_name(0)), (vec![0], Some(NAME.into())));
        run_until(|| b3d_pad_down(0, PAD_A));
        let held = BUTTONS.into_iter().filter(|&(button, _)| b3d_pad_down(0, button)).map(|(_, name)| name);
        assert_eq!(Vec::from_iter(held), ["A", "X", "Right Trigger", "Left"]);
        for (axis, expected) in (0..).zip([0.0, 1.0, 0.5, 0.0, 0.0, 1.0]) {
            assert_within(b3d_pad_axis(0, axis), expected, 1e-3);
        }
        assert!(!b3d_rumble_pad(0, 1.0, 1.0, 0.1), "it has no motors");

        let folder = std::path::PathBuf::from(std::env::var_os("UMOCKDEV_DIR").unwrap()).join("dev/input");
        std::fs::rename(folder.join("event0"), folder.join("away")).unwrap();
        run_until(|| b3d_pad_unplugged(0));
        assert!(b3d_pads().is_empty() && b3d_pad_released(0, PAD_A));
        std::fs::rename(folder.join("away"), folder.join("event0")).unwrap();
        run_until(|| b3d_pad_plugged(0));
        assert_no_error();
    };
    let events =
        [((3, 1), -32768), ((3, 3), 19660), ((3, 5), 255), ((3, 16), -1), ((1, 0x133), 1), (SOUTH, 1)];
    let name = if is_child() { "unused" } else { "layout" };
    let command = with_pad(name, &events, &std::env::current_exe().unwrap());
    isolated_by(command, std::any::type_name_of_val(&test), &[], test);
}
