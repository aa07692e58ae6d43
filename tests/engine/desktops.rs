//! A window on a whole desktop: under the window manager openbox, and under the Wayland compositor weston.

use std::any::type_name_of_val;
use std::process::Command;

use b3d_api::glam::IVec2;
use b3d_api::*;

use crate::support::*;
use crate::x11::{FOLDER_VARIABLE, XServer, run, screen, xdotool};

const TITLE: &str = "b3d desktop test";
const SIZE: (i32, i32) = (360, 200);
const SCREEN: (i32, i32) = (640, 480);

fn under_openbox(depth: u32, scale: &str, test: impl FnOnce()) {
    let mut server = (!is_child()).then(|| XServer::with_depth(depth));
    if let Some(server) = &mut server {
        server.start_client(Command::new("openbox").args(["--startup", "touch ready"]), "ready");
    }
    in_a_window(server, ("WINIT_X11_SCALE_FACTOR", scale), test);
}

/// It fills the screen of an X server, which gives it its input.
fn under_weston(scale: i32, test: impl FnOnce()) {
    let mut server = (!is_child()).then(XServer::start);
    if let Some(server) = &mut server {
        let settings = "[shell]\npanel-position=none\nstartup-animation=none\nclose-animation=none\n";
        std::fs::write(server.folder.join("weston.ini"), settings).unwrap();
        // It draws with OpenGL, since version 10 crashed with pixman when a window was resized.
        let mut weston = Command::new("weston");
        weston.args(["--backend=x11-backend.so", "--socket=wayland", "--idle-time=0"]);
        weston.args(
            [("width", SCREEN.0 / scale), ("height", SCREEN.1 / scale), ("scale", scale)]
                .map(|(name, value)| format!("--{name}={value}")),
        );
        server.start_client(&mut weston, "wayland");
    }
    in_a_window(server, ("WAYLAND_DISPLAY", "wayland"), test);
}

fn in_a_window(server: Option<XServer>, variable: (&str, &str), test: impl FnOnce()) {
    let (display, folder) =
        server.as_ref().map_or(("", ""), |server| (&server.display, server.folder.to_str().unwrap()));
    let variables = [("DISPLAY", display), (FOLDER_VARIABLE, folder), ("B3D_VALIDATE", "1"), variable];
    isolated_as(type_name_of_val(&test), &variables, || {
        b3d_set_window_title(TITLE);
        b3d_set_multisampling(false);
        b3d_graphics_3d(SIZE.0, SIZE.1, GRAPHICS_WINDOWED).unwrap();
        b3d_set_camera_clear_color(b3d_create_camera(), 200.0, 100.0, 50.0);
        run_until(b3d_window_focused);
        test();
        b3d_end();
        assert_no_error();
    });
}

fn size() -> (i32, i32) {
    (b3d_graphics_width(), b3d_graphics_height())
}

/// The first and the last pixel of the screen that have the camera's colour, as well as five bits can hold it.
fn picture() -> Option<[IVec2; 2]> {
    let screen = screen();
    let is_clear = |&(_, _, pixel): &(u32, u32, &image::Rgb<u8>)| {
        pixel.0.iter().zip([200, 100, 50]).all(|(a, b)| a.abs_diff(b) <= 4)
    };
    let pixels: Vec<_> =
        screen.enumerate_pixels().filter(is_clear).map(|(x, y, _)| IVec2::new(x as i32, y as i32)).collect();
    (pixels.len() > 1000).then(|| [pixels[0], pixels[pixels.len() - 1]])
}

/// Waits for the whole picture to be on the screen, pixel for pixel, and returns where its top left is.
#[track_caller]
fn shown() -> IVec2 {
    let mut corner = None;
    run_until(|| {
        frames(3);
        corner = picture().filter(|[first, last]| last - first + 1 == size().into());
        corner.is_some()
    });
    corner.unwrap()[0]
}

fn click(IVec2 { x, y }: IVec2) {
    // weston follows only the motion of the server's pointer. The corners of the screen bring the two together.
    xdotool(&format!("mousemove,639,479,mousemove,0,0,mousemove,{x},{y}"));
    frames(3);
    xdotool("click,1");
}

/// It is in pixels of the window whatever the scale.
fn check_pointer() {
    click(shown() + IVec2::new(50, 40));
    run_until(|| b3d_mouse_released(MOUSE_LEFT));
    assert_eq!((b3d_mouse_x(), b3d_mouse_y()), (50.0, 40.0));
}

fn check_ten_changes_of_mode() {
    check_pointer();
    b3d_capture_mouse(true);
    for change in 0..10 {
        let (is_full, windowed) = (change % 2 == 0, (400 + change / 4 * 20, 300));
        match change % 4 {
            0 => b3d_graphics_3d(windowed.0, windowed.1, GRAPHICS_FULLSCREEN).unwrap(),
            3 => b3d_graphics_3d(windowed.0, windowed.1, GRAPHICS_WINDOWED).unwrap(),
            _ => b3d_set_fullscreen(is_full),
        }
        b3d_set_vsync(change % 3 == 0);
        run_until(|| size() == if is_full { SCREEN } else { windowed } && b3d_window_focused());
        assert_eq!((b3d_get_fullscreen(), b3d_get_vsync()), (is_full, change % 3 == 0));
        frames(3);
        let (motion, mut travel) = (if is_full { 9 } else { -9 }, 0.0);
        xdotool(&format!("mousemove_relative,--,{motion},0"));
        run_until(|| {
            travel += b3d_mouse_x_speed();
            travel == motion as f32
        });
    }
    b3d_capture_mouse(false);
    b3d_set_window_size(SIZE.0, SIZE.1);
    run_until(|| size() == SIZE);
    shown();
}

fn check_minimizing(minimize: impl FnOnce(), restore: impl FnOnce()) {
    let (entity, _) = block(1.0, [1.0; 3], [0.0, 0.0, 9.0]);
    b3d_set_vsync(true);
    minimize();
    run_until(|| b3d_window_minimized() && !b3d_window_focused() && picture().is_none());
    let height = b3d_entity_y(entity);
    run_until(|| b3d_entity_y(entity) < height - 1.0 && b3d_render_stats().draw_calls == 0);
    assert!(b3d_running() && size() == SIZE);
    restore();
    run_until(|| !b3d_window_minimized() && b3d_window_focused());
    shown();
}

fn check_closing(ask: impl Fn()) {
    b3d_set_auto_close(false);
    ask();
    run_until(b3d_close_requested);
    frame();
    assert!(b3d_running() && !b3d_close_requested() && !b3d_get_auto_close());
    b3d_set_auto_close(true);
    ask();
    run_until(|| !b3d_running());
}

fn check_display(scale: f32) {
    run_until(|| b3d_window_scale() == scale && size() == SIZE);
    check_pointer();
    let [display] = &b3d_displays()[..] else { panic!("there is not one display") };
    assert_eq!(((display.width, display.height), display.scale), (SCREEN, scale));
    b3d_set_display(1);
    assert_error("no display 1");
    b3d_set_display(0);
    b3d_set_fullscreen(true);
    run_until(|| size() == SCREEN);
    assert_eq!((shown(), b3d_get_display()), (IVec2::ZERO, 0));
    b3d_set_fullscreen(false);
    run_until(|| size() == SIZE);
    shown();
}

#[test]
fn under_openbox_it_changes_mode_is_minimized_and_may_refuse_to_close() {
    under_openbox(24, "1", || {
        let find = || xdotool(&format!("search,--name,{TITLE}"));
        let window = find();
        check_ten_changes_of_mode();
        assert_eq!(find(), window);
        let send = |command: &str| _ = xdotool(&format!("{command},{window}"));
        check_minimizing(|| send("windowminimize"), || send("windowactivate"));
        b3d_graphics_3d(SIZE.0, SIZE.1, GRAPHICS_OFFSCREEN).unwrap();
        run_until(|| picture().is_none());
        b3d_graphics_3d(SIZE.0, SIZE.1, GRAPHICS_WINDOWED).unwrap();
        run_until(b3d_window_focused);
        shown();
        check_closing(|| _ = xdotool("key,alt+F4"));
    });
}

#[test]
fn under_weston_it_changes_mode_and_its_own_title_bar_minimizes_and_closes_it() {
    under_weston(1, || {
        // The buttons are counted from the right.
        let press = |button: i32| click(shown() + IVec2::new(SIZE.0 - 17 - 37 * button, -17));
        check_ten_changes_of_mode();
        press(1);
        run_until(|| picture().is_some_and(|[first, last]| last.x - first.x + 1 == SCREEN.0));
        b3d_set_window_size(SIZE.0, SIZE.1);
        run_until(|| size() == SIZE);
        // A slow frame is not a hidden one, and moving the pointer is no motion.
        run_until(|| {
            std::thread::sleep(std::time::Duration::from_millis(400));
            frame();
            !b3d_window_minimized()
        });
        check_pointer();
        b3d_move_mouse(300.0, 40.0);
        frames(3);
        xdotool("mousemove_relative,2,0,mousemove_relative,2,0");
        run_until(|| {
            assert_within(b3d_mouse_x_speed(), 2.0, 2.0);
            b3d_mouse_x() == 304.0
        });
        check_minimizing(|| press(2), || _ = xdotool("key,super+Tab"));
        check_closing(|| press(0));
    });
}

#[test]
fn at_scale_2_under_openbox_sizes_are_in_real_pixels() {
    under_openbox(24, "2", || check_display(2.0));
}

#[test]
fn at_scale_2_under_weston_sizes_are_in_real_pixels() {
    under_weston(2, || check_display(2.0));
}

#[test]
fn a_screen_of_30_or_16_bits_shows_the_right_colour() {
    for depth in [30, 16].into_iter().take(if is_child() { 1 } else { 2 }) {
        under_openbox(depth, "1", || check_display(1.0));
    }
}

#[test]
fn the_pointer_can_be_moved_with_no_motion_of_the_mouse() {
    under_openbox(24, "1", || {
        check_pointer();
        let IVec2 { x, y } = shown() + IVec2::new(120, 90);
        b3d_move_mouse(120.0, 90.0);
        run_until(|| {
            assert_eq!((b3d_mouse_x(), b3d_mouse_x_speed()), (120.0, 0.0));
            xdotool("getmouselocation").starts_with(&format!("x:{x} y:{y} "))
        });
    });
}

#[test]
fn typed_text_and_the_names_of_keys_follow_the_layout() {
    under_openbox(24, "1", || {
        // The server gives its keyboard for tests a layout of its own, once that has been used.
        xdotool("key,space");
        run_until(|| b3d_key_hit(KEY_SPACE));
        run(&mut Command::new("setxkbmap"), "de");
        frames(3);
        let mut text = String::new();
        xdotool("key,Z,o,x,BackSpace,dead_acute,e,ctrl+c,Return,odiaeresis,ssharp");
        run_until(|| {
            text = b3d_edit_text(&text, 20);
            text.ends_with('ß')
        });
        assert_eq!(text, "Zoéöß");
        assert_eq!([KEY_Y, KEY_SEMICOLON, KEY_MINUS].map(b3d_key_name), ["Z", "Ö", "ß"]);
        xdotool("keydown,Down");
        run_until(|| b3d_key_repeated(KEY_DOWN) && !b3d_key_hit(KEY_DOWN));
        xdotool("keyup,Down");
    });
}
