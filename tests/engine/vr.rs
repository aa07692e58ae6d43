//! VR with no headset. The tests that need one are ignored here, and `scripts/test-xr` runs them on Monado.

#[cfg(target_os = "linux")]
mod headset;
#[cfg(target_os = "linux")]
mod monado;

use b3d_api::*;

use crate::support::*;

#[test]
fn with_no_runtime_the_call_says_what_to_install_and_changes_nothing() {
    isolated(&[("XR_RUNTIME_JSON", "missing.json")], || {
        assert!(!b3d_vr_available());
        assert_no_error();
        let error = b3d_graphics_vr(64, 64, GRAPHICS_WINDOWED).unwrap_err();
        assert!(
            error.reason().contains("OpenXR")
                && ["install", ".dll"].iter().any(|word| error.reason().contains(word)),
            "{error}"
        );
        assert_eq!(
            (b3d_graphics_width(), b3d_vr_active(), b3d_vr_focused(), b3d_vr_name()),
            (0, false, false, None)
        );
        assert_eq!(b3d_graphics_vr(0, 64, GRAPHICS_WINDOWED).unwrap_err().argument(), Some("width"));
    });
}

#[test]
fn with_no_headset_the_player_stands_still_on_a_rig_that_outlasts_the_world() {
    for _ in 0..2 {
        b3d_set_position(b3d_vr_rig(), 5.0, 0.0, 0.0);
        frame();
        assert_near(b3d_get_world_position(b3d_vr_head()), [5.0, 1.6, 0.0]);
        assert_near(b3d_get_world_position(b3d_vr_panel()), [5.0, 1.6, 1.5]);
        for (hand, x) in [(VR_LEFT, 4.8), (VR_RIGHT, 5.2)] {
            for entity in [b3d_vr_hand(hand), b3d_vr_aim(hand)] {
                assert_near(b3d_get_world_position(entity), [x, 1.1, 0.3]);
                assert_eq!(
                    (b3d_vr_tracked(entity), b3d_vr_velocity(entity), b3d_vr_angular_velocity(entity)),
                    (false, Vec3::ZERO, Vec3::ZERO)
                );
            }
            for button in [VR_TRIGGER, VR_GRIP, VR_A, VR_B, VR_STICK, VR_MENU] {
                assert!(
                    !b3d_vr_down(hand, button) && !b3d_vr_hit(hand, button) && !b3d_vr_released(hand, button)
                );
            }
            assert_eq!(
                [VR_AXIS_X, VR_AXIS_Y, VR_AXIS_TRIGGER, VR_AXIS_GRIP].map(|axis| b3d_vr_axis(hand, axis)),
                [0.0; 4]
            );
            assert!(!b3d_vr_vibrate(hand, 1.0, 0.1));
        }
        b3d_clear_world();
    }
    assert_no_error();

    let calls: [(&dyn Fn() -> bool, &str); 5] = [
        (&|| b3d_vr_hand(2) != Entity::NULL, "hand"),
        (&|| b3d_vr_down(VR_LEFT, VR_MENU + 1), "button"),
        (&|| b3d_vr_axis(VR_LEFT, VR_AXIS_GRIP + 1) != 0.0, "axis"),
        (&|| b3d_vr_vibrate(VR_LEFT, 1.5, 1.0), "strength"),
        (&|| b3d_vr_tracked(b3d_vr_rig()), "entity"),
    ];
    for (call, argument) in calls {
        assert!(!call());
        assert_blames(argument);
    }
}

#[test]
fn with_no_headset_the_head_draws_unless_the_game_has_a_camera() {
    off_screen(|camera| {
        b3d_set_camera_clear_color(b3d_vr_head(), 200.0, 0.0, 0.0);
        frame();
        assert_color_at(0.5, 0.5, BACKGROUND);
        b3d_free_entity(camera);
        frame();
        assert_color_at(0.5, 0.5, [200, 0, 0]);
    });
}

#[test]
fn a_hand_points_at_a_pixel_of_the_panel() {
    off_screen(|_| {
        // It is 1.4 m wide, and its middle is 0.2 m to the left of the right hand, and 0.5 m above it.
        let (x, y) = b3d_vr_pointer(VR_RIGHT).unwrap();
        assert_near(Vec3::new(x, y, 0.0) / SIDE as f32, [0.5 + 0.2 / 1.4, 0.5 + 0.5 / 1.4, 0.0]);
        b3d_hide_entity(b3d_vr_panel());
        assert_eq!(b3d_vr_pointer(VR_RIGHT), None);
        b3d_show_entity(b3d_vr_panel());
        for yaw in [80.0, 100.0] {
            b3d_turn_entity(b3d_vr_panel(), 0.0, yaw, 0.0);
            assert_eq!(b3d_vr_pointer(VR_RIGHT), None);
        }
    });
}

#[test]
fn the_mirror_can_be_chosen_before_there_is_a_headset() {
    assert_eq!(b3d_get_vr_mirror(), VR_MIRROR_LEFT);
    for mode in [VR_MIRROR_RIGHT, VR_MIRROR_BOTH] {
        b3d_set_vr_mirror(mode);
        b3d_set_vr_mirror(3);
        assert_blames("mode");
        assert_eq!(b3d_get_vr_mirror(), mode);
    }
}
