//! Starting on a machine that lacks something, and the environment variables.

use b3d_api::*;

use crate::support::*;

fn assert_physics_runs() {
    b3d_init_physics();
    let stone = b3d_create_sphere(4);
    b3d_create_physics_body(stone, BODY_SPHERE, 1.0, 1.0, 0.0, 0.0);
    frames(60);
    assert!(b3d_running() && b3d_entity_y(stone) < -4.0);
}

#[track_caller]
fn assert_cannot_start(mode: i32, advice: &str) {
    let error = b3d_graphics_3d(64, 64, mode).unwrap_err().to_string();
    assert!(error.contains(advice), "{error}");
}

#[test]
fn a_bad_size_or_mode_is_refused() {
    assert_eq!(b3d_graphics_3d(0, 64, GRAPHICS_OFFSCREEN).unwrap_err().argument(), Some("width"));
    assert_eq!(b3d_graphics_3d(64, i32::MAX, GRAPHICS_OFFSCREEN).unwrap_err().argument(), Some("height"));
    assert_cannot_start(3, "`mode`");
}

#[test]
fn with_no_driver_the_error_says_what_to_install_and_physics_runs() {
    let absent = scratch("no driver.json").display().to_string();
    isolated(&[("VK_DRIVER_FILES", &absent), ("VK_ICD_FILENAMES", &absent)], || {
        assert_cannot_start(GRAPHICS_OFFSCREEN, "install");
        assert_cannot_start(GRAPHICS_OFFSCREEN, "install");
        assert_physics_runs();
    });
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_error_says_what_to_set_and_all_else_runs() {
    isolated(&[], || {
        assert_cannot_start(GRAPHICS_WINDOWED, "Set DISPLAY");
        assert_cannot_start(GRAPHICS_FULLSCREEN, "B3D_SCREENSHOT");
        assert_physics_runs();
        b3d_graphics_3d(64, 64, GRAPHICS_OFFSCREEN).unwrap();
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_display_that_cannot_be_opened_gives_the_same_advice_on_every_attempt_and_thread() {
    isolated(&[("DISPLAY", "nonsense")], || {
        let attempt = || assert_cannot_start(GRAPHICS_WINDOWED, "Set DISPLAY (now \"nonsense\")");
        attempt();
        attempt();
        std::thread::spawn(attempt).join().unwrap();
    });
}

fn count_frames_in_red() {
    b3d_graphics_3d(32, 16, GRAPHICS_WINDOWED).unwrap();
    let camera = b3d_create_camera();
    for number in (1..=5).take_while(|_| b3d_running()) {
        b3d_set_camera_clear_color(camera, 50.0 * number as f32, 0.0, 0.0);
        frame();
    }
}

/// Takes the file away, so that it cannot pass for the work of another run.
fn take_red_of(path: &str) -> f32 {
    let saved = image::open(path).unwrap().into_rgb8();
    std::fs::remove_file(path).unwrap();
    assert_eq!(saved.dimensions(), (32, 16));
    saved.get_pixel(5, 5)[0].into()
}

#[test]
fn the_environment_can_end_the_loop_and_save_its_last_frame() {
    let path = scratch("third frame.png").display().to_string();
    isolated(&[("B3D_FRAMES", "3"), ("B3D_SCREENSHOT", &path)], || {
        count_frames_in_red();
        assert_within(take_red_of(&path), 150.0, 2.0);
    });
}

#[test]
fn a_thread_that_exits_without_ending_saves_its_last_frame_and_shuts_down_cleanly() {
    let path = scratch("last frame.png").display().to_string();
    isolated(&[("B3D_SCREENSHOT", &path), ("B3D_VALIDATE", "1")], || {
        std::thread::spawn(count_frames_in_red).join().unwrap();
        assert_within(take_red_of(&path), 250.0, 2.0);
    });
}

#[test]
fn a_frame_limit_that_is_not_a_number_is_ignored_with_a_warning() {
    let stderr = isolated(&[("B3D_FRAMES", "many")], || {
        assert_physics_runs();
        assert_no_error();
    });
    assert!(stderr.is_none_or(|stderr| stderr.contains("B3D_FRAMES is ignored")));
}

#[test]
fn validation_is_really_asked_for() {
    let nowhere = scratch("no layers").display().to_string();
    isolated(&[("B3D_VALIDATE", "1"), ("VK_LAYER_PATH", &nowhere)], || {
        assert_cannot_start(GRAPHICS_OFFSCREEN, "validation layer is missing");
    });
}
