//! A real window, on an X server of the test's own, driven by `xdotool`.

use b3d_api::*;

use crate::support::*;
use crate::x11::{XServer, xdotool};

const TITLE: &str = "b3d window test";

/// Opens a window, gives it the focus, and returns its X id.
fn open() -> String {
    b3d_set_window_title(TITLE);
    b3d_graphics_3d(200, 100, GRAPHICS_WINDOWED).unwrap();
    b3d_set_camera_clear_color(b3d_create_camera(), 200.0, 100.0, 50.0);
    frame();
    let window = xdotool(&format!("search,--sync,--onlyvisible,--name,{TITLE}"));
    xdotool(&format!("windowfocus,--sync,{window}"));
    frames(3);
    window
}

fn take_keys() {
    xdotool("key,space");
    run_until(|| b3d_key_hit(KEY_SPACE));
    frame();
    assert!(!b3d_key_hit(KEY_SPACE));
    xdotool("keydown,Escape");
    run_until(|| b3d_key_down(1) && !b3d_key_down(57));
    xdotool("keyup,Escape");
    run_until(|| !b3d_key_down(KEY_ESCAPE));
}

fn take_mouse(window: &str) {
    xdotool(&format!("mousemove,--window,{window},30,40,click,1"));
    run_until(|| b3d_mouse_hit(MOUSE_LEFT));
    assert_eq!((b3d_mouse_x(), b3d_mouse_y()), (30.0, 40.0));
    xdotool("mousemove_relative,7,5");
    run_until(|| (b3d_mouse_x_speed(), b3d_mouse_y_speed()) == (7.0, 5.0));
    xdotool("mousedown,3");
    run_until(|| b3d_mouse_down(MOUSE_RIGHT));
    xdotool("mouseup,3,click,4");
    run_until(|| b3d_mouse_z_speed() > 0.0);

    // Far past the edge of the window, and of the screen.
    b3d_capture_mouse(true);
    xdotool("mousemove_relative,900,0");
    run_until(|| b3d_mouse_x_speed() == 900.0);
    assert!(b3d_mouse_x() < 200.0);
    b3d_capture_mouse(false);
}

fn survive_resize(window: &str) {
    xdotool(&format!("windowsize,{window},320,240"));
    assert_fills(320, 240);
}

/// This is what minimising does to a window under X11.
fn survive_unmapping(window: &str) {
    xdotool(&format!("windowunmap,--sync,{window}"));
    frames(5);
    xdotool(&format!("windowsize,{window},150,170,windowmap,--sync,{window}"));
    assert_fills(150, 170);
}

/// With no window manager to do it, the test gives the window the screen's size.
fn survive_going_fullscreen() {
    b3d_set_window_title("b3d fullscreen test");
    b3d_graphics_3d(200, 100, GRAPHICS_FULLSCREEN).unwrap();
    frame();
    xdotool("search,--sync,--onlyvisible,--name,b3d fullscreen test,windowsize,640,480");
    assert_fills(640, 480);
}

#[track_caller]
fn assert_fills(width: i32, height: i32) {
    run_until(|| (b3d_graphics_width(), b3d_graphics_height()) == (width, height));
    frames(3);
    let corner = b3d_read_pixel(width - 1, height - 1);
    assert!(
        corner.iter().zip([200, 100, 50]).all(|(found, expected)| found.abs_diff(expected) <= 2),
        "{corner:?}"
    );
}

#[test]
fn a_window_takes_keys_and_clicks_survives_changes_of_size_and_opens_again() {
    let server = (!is_child()).then(XServer::start);
    let display = server.as_ref().map_or("", |server| &server.display);
    isolated(&[("DISPLAY", display), ("B3D_VALIDATE", "1")], || {
        let window = open();
        take_keys();
        take_mouse(&window);
        survive_resize(&window);
        b3d_set_multisampling(false);
        survive_unmapping(&window);
        survive_going_fullscreen();
        assert!(b3d_running());

        let elsewhere = std::thread::spawn(|| b3d_graphics_3d(64, 64, GRAPHICS_WINDOWED)).join().unwrap();
        assert!(elsewhere.unwrap_err().reason().contains("only the first thread"));

        b3d_end();
        assert_ne!(open(), window);
        take_keys();
        b3d_end();
        assert_no_error();
    });
}
