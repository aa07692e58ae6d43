//! VR on a real OpenXR runtime, with scripted poses.

use std::f32::consts::FRAC_PI_2;
use std::path::Path;

use b3d_api::glam::Vec2;
use b3d_api::*;
use image::RgbImage;

use super::monado::*;
use crate::support::*;

/// Of the remote driver's headset: the distance between its eyes (m), and each one's horizontal field of view (degrees).
const EYE_DISTANCE: f32 = 0.063;
const FIELD_OF_VIEW: f32 = 85.0;
/// The width of a pixel over its height. Its display of 1920 × 1080 measures 13 × 7 cm.
const PIXEL_ASPECT: f32 = (13.0 / 1920.0) / (7.0 / 1080.0);

/// Validation messages are errors, and some come only as the renderer is dropped.
fn finish() {
    assert_no_error();
    b3d_end();
    assert_no_error();
}

fn marker(position: [f32; 3], radius: f32, [r, g, b]: [u8; 3]) -> Entity {
    let ball = at(b3d_create_sphere(16), position[0], position[1], position[2]);
    b3d_set_scale(ball, radius, radius, radius);
    b3d_set_entity_color(ball, r.into(), g.into(), b.into());
    b3d_set_entity_fx(ball, FX_FULL_BRIGHT);
    ball
}

/// The middle of the pixels of a colour in each half of a picture, as fractions of that half's width from its middle.
fn find(picture: &RgbImage, color: [u8; 3]) -> [Vec2; 2] {
    let half = Vec2::new(picture.width() as f32 / 2.0, picture.height() as f32);
    [0.0, 1.0].map(|side| {
        let pixels = picture.enumerate_pixels().filter(|(.., pixel)| {
            pixel.0.iter().zip(color).all(|(found, wanted)| found.abs_diff(wanted) < 70)
        });
        let points = pixels.map(|(x, y, _)| Vec2::new(x as f32 + 0.5 - side * half.x, y as f32 + 0.5));
        let points = Vec::from_iter(points.filter(|point| (0.0..half.x).contains(&point.x)));
        (points.iter().sum::<Vec2>() / points.len() as f32 - 0.5 * half) / half.x
    })
}

/// Where each eye of a head at the origin sees a point, in those units.
fn projected([x, y, z]: [f32; 3]) -> [Vec2; 2] {
    [-0.5, 0.5].map(|side| {
        Vec2::new(x - side * EYE_DISTANCE, -y * PIXEL_ASPECT)
            / z
            / (2.0 * (0.5 * FIELD_OF_VIEW).to_radians().tan())
    })
}

#[track_caller]
fn assert_seen(picture: &RgbImage, color: [u8; 3], point: [f32; 3]) {
    let (found, expected) = (find(picture, color), projected(point));
    println!(
        "{color:?} at {point:?} has a disparity of {:.4}, and by the geometry {:.4}",
        found[0].x - found[1].x,
        expected[0].x - expected[1].x
    );
    assert!((0..2).all(|side| found[side].distance(expected[side]) < 0.003), "{found:?} is not {expected:?}");
}

fn mirror(name: &str) -> RgbImage {
    assert!(b3d_save_screenshot(scratch(name)));
    image::open(scratch(name)).unwrap().into_rgb8()
}

#[test]
#[ignore = "needs Monado"]
fn poses_and_velocities_arrive_left_handed_under_the_rig() {
    let mut monado = Monado::start(false);
    monado.enter(64, 64, GRAPHICS_OFFSCREEN);
    assert!(
        b3d_vr_available() && b3d_vr_active() && b3d_vr_name().is_some_and(|name| name.contains("Remote"))
    );
    let (head, hand) = (b3d_vr_head(), b3d_vr_hand(VR_RIGHT));

    // A step forward and to the right, looking to the left. The hand points up, and turns to the left.
    monado.set_pose(HEAD, [0.3, 1.7, -0.5], Quat::from_rotation_y(FRAC_PI_2));
    monado.set_pose(HANDS[0], [-0.2, 1.0, -0.4], Quat::from_rotation_z(0.5));
    monado.set_pose(HANDS[1], [0.25, 1.2, -0.6], Quat::from_rotation_x(FRAC_PI_2));
    monado.set(HANDS[1] + VELOCITIES, &[1.0, 0.0, -2.0, 0.0, 0.0, 0.0]);
    monado.set(HANDS[0] + VELOCITIES, &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    monado.frame();
    assert_near(position(head), [0.3, 1.7, 0.5]);
    assert_near(b3d_entity_forward(head), Vec3::NEG_X);
    assert_near(position(hand), [0.25, 1.2, 0.6]);
    assert_near(b3d_entity_forward(hand), Vec3::Y);
    assert_near(b3d_vr_velocity(hand), [1.0, 0.0, 2.0]);
    // Its right side is up, and rising.
    assert_near(angles(b3d_vr_hand(VR_LEFT)), [0.0, 0.0, 0.5f32.to_degrees()]);
    assert_near(b3d_vr_angular_velocity(b3d_vr_hand(VR_LEFT)), Vec3::Z * 1f32.to_degrees());
    assert!(b3d_vr_tracked(head) && position(b3d_vr_aim(VR_RIGHT)).distance(position(hand)) < 0.2);

    // A jump of the rig has no velocity, and a walk has.
    b3d_set_frame_time(0.1);
    b3d_set_rotation(at(b3d_vr_rig(), 10.0, 0.0, 0.0), 0.0, 90.0, 0.0);
    monado.frame();
    assert_near(b3d_get_world_position(hand), [9.4, 1.2, 0.25]);
    assert_near(b3d_vr_velocity(hand), [-2.0, 0.0, 1.0]);
    b3d_set_frame_time(0.0);
    for _ in 0..3 {
        b3d_translate_entity(b3d_vr_rig(), 0.0, 3.0 * b3d_delta_time(), 0.0);
        monado.frame();
    }
    assert_near(b3d_vr_velocity(hand), [-2.0, 3.0, 1.0]);
    finish();
}

#[test]
#[ignore = "needs Monado"]
fn buttons_axes_and_vibration_reach_their_own_hand() {
    let mut monado = Monado::start(false);
    monado.enter(64, 64, GRAPHICS_OFFSCREEN);
    let buttons = [
        (VR_TRIGGER, TRIGGER),
        (VR_GRIP, SQUEEZE),
        (VR_MENU, TRACKPAD_FORCE),
        (VR_A, A_CLICK),
        (VR_B, B_CLICK),
        (VR_STICK, STICK_CLICK),
    ];
    let all = |test: fn(i32, i32) -> bool| {
        Vec::from_iter(
            [VR_LEFT, VR_RIGHT]
                .into_iter()
                .flat_map(|hand| buttons.map(|(button, _)| (hand, button)))
                .filter(|&(hand, button)| test(hand, button)),
        )
    };
    for (hand, start) in [VR_LEFT, VR_RIGHT].into_iter().zip(HANDS) {
        for (button, offset) in buttons {
            for (down, changed) in [(true, b3d_vr_hit as fn(i32, i32) -> bool), (false, b3d_vr_released)] {
                if offset < ACTIVE {
                    monado.set(start + offset, &[down.into()])
                } else {
                    monado.set_flag(start + offset, down)
                }
                monado.frame();
                assert_eq!((all(changed), all(b3d_vr_down).len()), (vec![(hand, button)], down.into()));
            }
        }
        assert!(b3d_vr_vibrate(hand, 0.5, 0.1) && b3d_vr_vibrate(hand, 0.0, 0.0));
    }
    b3d_set_pad_dead_zone(0.0);
    monado.set(HANDS[1] + TRIGGER, &[0.25, 0.375]);
    monado.set(HANDS[1] + STICK, &[-0.3, 0.4]);
    monado.frame();
    for (axis, value) in [(VR_AXIS_X, -0.3), (VR_AXIS_Y, 0.4), (VR_AXIS_TRIGGER, 0.25), (VR_AXIS_GRIP, 0.375)]
    {
        assert_within(b3d_vr_axis(VR_RIGHT, axis), value, 1e-5);
        assert_eq!(b3d_vr_axis(VR_LEFT, axis), 0.0);
    }
    finish();
}

#[test]
#[ignore = "needs Monado"]
fn the_eyes_have_the_disparity_of_the_geometry_in_the_mirror_and_in_the_compositor() {
    let mut monado = Monado::start(true);
    monado.enter(960, 540, GRAPHICS_OFFSCREEN);
    let markers =
        [([255, 0, 0], [-0.1, 0.05, 0.4]), ([0, 255, 0], [0.3, -0.2, 1.0]), ([0, 0, 255], [2.0, 4.0, 12.0])];
    // The head is away from the origin, and looks along -X.
    monado.set_pose(HEAD, [0.5, 1.5, -1.0], Quat::from_rotation_y(FRAC_PI_2));
    markers
        .into_iter()
        .for_each(|(color, [x, y, z])| _ = marker([0.5 - z, 1.5 + y, 1.0 + x], 0.04 * z, color));
    b3d_set_vr_mirror(VR_MIRROR_BOTH);
    (0..3).for_each(|_| monado.frame());
    let both = mirror("eyes.png");
    markers.into_iter().for_each(|(color, point)| assert_seen(&both, color, point));
    assert_eq!(b3d_get_vr_mirror(), VR_MIRROR_BOTH);

    // The middle of this square is 0.35 m left of the panel's, and as far below it.
    b3d_attach_entity(b3d_vr_panel(), b3d_vr_head());
    for _ in 0..10 {
        b3d_set_color(255.0, 255.0, 0.0, 1.0);
        b3d_rect(220.0, 490.0, 40.0, 40.0);
        b3d_set_color(255.0, 255.0, 255.0, 1.0);
        b3d_set_text_size(60.0);
        b3d_text(480.0, 20.0, "The overlay");
        monado.frame();
    }
    let shown = capture("compositor.png");
    markers.into_iter().for_each(|(color, point)| assert_seen(&shown, color, point));
    assert_seen(&shown, [255, 255, 0], [-0.35, -0.35, 1.5]);

    b3d_set_window_size(480, 540);
    for (mode, left) in [(VR_MIRROR_LEFT, 0), (VR_MIRROR_RIGHT, 480)] {
        b3d_set_vr_mirror(mode);
        monado.frame();
        assert!(mirror("eye.png") == image::imageops::crop_imm(&both, left, 0, 480, 540).to_image());
    }
    finish();
}

#[test]
#[ignore = "needs Monado"]
fn a_game_with_its_own_camera_is_seen_from_there_and_in_its_window() {
    let mut monado = Monado::start(true);
    let camera = at(b3d_create_camera(), 100.0, 20.0, 0.0);
    b3d_set_rotation(camera, 30.0, -90.0, 0.0);
    b3d_set_camera_clear_color(camera, 0.0, 0.0, 255.0);
    marker([102.0, 20.5, 0.0], 0.1, [255, 0, 0]);
    b3d_set_vr_mirror(VR_MIRROR_BOTH);
    monado.enter(960, 540, GRAPHICS_WINDOWED);
    (0..3).for_each(|_| monado.frame());
    assert_near(b3d_get_world_position(b3d_vr_head()), [100.0, 20.0, 0.0]);
    assert_seen(&mirror("seated.png"), [255, 0, 0], [0.0, 0.5, 2.0]);
    assert_eq!(capture("window.png").get_pixel(20, 20).0, [0, 0, 255]);
    finish();
}

#[test]
#[ignore = "needs Monado"]
fn a_hand_grabs_lifts_throws_and_stops_at_a_wall() {
    let mut monado = Monado::start(false);
    let mut place = Vec3::new(0.0, 1.0, 0.0);
    monado.set_pose(HANDS[1], place.into(), Quat::IDENTITY);
    monado.enter(64, 64, GRAPHICS_OFFSCREEN);
    // This compositor has 20 frames a second. Fixed frames keep a missed one from slowing the script.
    assert_within(b3d_get_physics_rate(), 60.0, 0.01);
    assert_within((b3d_delta_time() * 20.0).round(), b3d_delta_time() * 20.0, 1e-4);
    b3d_set_frame_time(1.0 / 60.0);
    let (palm, hand) = block(0.4, [0.1; 3], place.into());
    b3d_set_physics_body_gravity_scale(hand, 0.0);
    block(0.0, [0.3, 0.1, 0.3], [0.0, 0.9, 0.4]);
    block(0.0, [0.1, 4.0, 9.0], [-0.45, 1.0, 0.0]);
    let (_, stone) = block(1.0, [0.1; 3], [0.0, 1.0, 0.4]);

    let mut play = |frames: i32, velocity: Vec3, squeeze: f32| {
        for _ in 0..frames {
            place += velocity / 60.0;
            monado.set_pose(HANDS[1], [place.x, place.y, -place.z], Quat::IDENTITY);
            monado.set(HANDS[1] + SQUEEZE, &[squeeze]);
            let controller = b3d_vr_hand(VR_RIGHT);
            b3d_set_physics_body_target(
                hand,
                b3d_get_world_position(controller),
                b3d_get_world_orientation(controller),
                90.0,
                10.0,
            );
            if b3d_vr_hit(VR_RIGHT, VR_GRIP) {
                b3d_grab(hand, stone);
            } else if b3d_vr_released(VR_RIGHT, VR_GRIP) {
                b3d_let_go(hand);
            }
            monado.frame();
        }
    };
    play(18, Vec3::Z, 0.0);
    play(5, Vec3::ZERO, 1.0);
    play(30, Vec3::Y, 1.0);
    play(10, Vec3::ZERO, 1.0);
    assert_within(b3d_get_physics_body_position(stone).y, 1.5, 0.005);
    (1..=4).for_each(|speed| play(4, Vec3::Z * speed as f32, 1.0));
    play(4, Vec3::Z * 4.0, 1.0);
    play(6, Vec3::Z * 4.0, 0.0);
    assert_within(b3d_get_physics_body_velocity(stone).z, 4.0, 0.12);
    assert!(b3d_get_grabbed(hand) == Body::NULL && b3d_get_physics_body_velocity(stone).y < -0.5);

    play(25, Vec3::X * -2.0, 0.0);
    assert!(b3d_get_world_position(b3d_vr_hand(VR_RIGHT)).x < -0.8);
    assert_within(b3d_get_drawn_position(palm).x, -0.35, 0.002);
    finish();
}

#[test]
#[ignore = "needs Monado"]
fn every_body_is_drawn_at_its_latest_step_and_none_moves_the_view() {
    let mut monado = Monado::start(true);
    monado.enter(960, 540, GRAPHICS_OFFSCREEN);
    let (stone, _) = block(1.0, [0.1; 3], [0.0, 0.0, -5.0]);
    b3d_create_physics_body(b3d_vr_head(), BODY_SPHERE, 5.0, 0.2, 0.0, 0.0);
    marker([0.0, 1.6, 1.0], 0.04, [255, 0, 0]);
    b3d_set_vr_mirror(VR_MIRROR_BOTH);
    for _ in 0..20 {
        b3d_advance_world();
        assert_eq!(b3d_get_drawn_position(stone), position(stone));
        monado.frame();
    }
    assert!(position(stone).y < -4.0);
    assert_seen(&mirror("head.png"), [255, 0, 0], [0.0, 0.0, 1.0]);
    finish();
}

#[test]
#[ignore = "needs Monado"]
fn the_game_survives_losing_a_controller_the_focus_and_the_runtime() {
    let mut monado = Monado::start(false);
    monado.set_pose(HANDS[1], [0.3, 1.0, 0.0], Quat::IDENTITY);
    monado.set(HANDS[1] + TRIGGER, &[1.0]);
    monado.enter(64, 64, GRAPHICS_OFFSCREEN);
    b3d_set_camera_clear_color(b3d_vr_head(), 0.0, 200.0, 0.0);
    assert!(b3d_graphics_vr(64, 64, GRAPHICS_OFFSCREEN).is_err() && b3d_last_error().is_some());

    let hand = b3d_vr_hand(VR_RIGHT);
    monado.set_flag(HANDS[1] + ACTIVE, false);
    monado.set_pose(HANDS[1], [0.0; 3], Quat::IDENTITY);
    monado.frame();
    assert!(!b3d_vr_tracked(hand) && b3d_vr_released(VR_RIGHT, VR_TRIGGER));
    assert_near(position(hand), [0.3, 1.0, 0.0]);
    monado.set_flag(HANDS[1] + ACTIVE, true);

    // Another game takes the focus for as long as it runs.
    let demo = Path::new(&std::env::args().next().unwrap()).with_file_name("../examples/hands");
    let other = Process(with_libraries(&demo).env("B3D_SCREENSHOT", scratch("other.png")).spawn().unwrap());
    for (other, is_focused) in [(Some(other), false), (None, true)] {
        run_until(|| {
            monado.frame();
            b3d_vr_focused() == is_focused
        });
        monado.frame();
        assert!(
            b3d_vr_active()
                && b3d_vr_down(VR_RIGHT, VR_TRIGGER) == is_focused
                && b3d_vr_vibrate(VR_RIGHT, 1.0, 0.1) == is_focused
        );
        drop(other);
    }
    assert_no_error();

    drop(monado);
    frames(3);
    assert_error("OpenXR");
    assert!(b3d_running() && !b3d_vr_active() && !b3d_vr_down(VR_RIGHT, VR_TRIGGER) && !b3d_vr_available());
    assert_color_at(0.5, 0.5, [0, 200, 0]);
    assert!(b3d_graphics_vr(64, 64, GRAPHICS_OFFSCREEN).unwrap_err().reason().contains("start it"));
    b3d_last_error();

    Monado::start(false).enter(64, 64, GRAPHICS_OFFSCREEN);
    assert!(b3d_vr_active() && b3d_vr_hand(VR_RIGHT) == hand);
    finish();
}

#[test]
#[ignore = "needs Monado"]
fn the_hands_demo_runs_in_the_headset() {
    let mut monado = Monado::start(true);
    monado.set_pose(HEAD, [0.0, 1.62, 0.0], Quat::from_rotation_x(-0.5));
    for (hand, x) in HANDS.into_iter().zip([-0.24, 0.24]) {
        monado.set_pose(hand, [x, 1.25, -0.44], Quat::IDENTITY);
    }
    monado.frame();
    let demo = Path::new(&std::env::args().next().unwrap()).with_file_name("../examples/hands");
    let output = with_libraries(&demo)
        .env("B3D_SCREENSHOT", scratch("hands_vr.png"))
        .env("B3D_FRAMES", "20")
        .output()
        .unwrap();
    let [said, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(
        output.status.success() && said.contains("Remote") && !errors.contains("b3d error"),
        "{said}{errors}"
    );
}
