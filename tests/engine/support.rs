//! What the tests share.

use std::any::type_name_of_val;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use b3d_api::*;

/// Set in a process that [`isolated`] has started.
const CHILD: &str = "B3D_TEST_CHILD";

pub fn is_child() -> bool {
    env::var_os(CHILD).is_some()
}

/// Keeps a program from the desktop and the speakers, and from inheriting any engine variable but `B3D_ADAPTER`.
pub fn seclude(command: &mut Command) {
    for variable in
        ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "B3D_FRAMES", "B3D_SCREENSHOT", "B3D_VALIDATE"]
    {
        command.env_remove(variable);
    }
    // A title bar would take its buttons from the desktop's settings.
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    command.env("ALSA_CONFIG_PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/sounds/null.conf"));
}

/// Runs the closure of a test in a process of its own, and returns what that wrote to stderr.
///
/// The process has no display, frame limit, screenshot or validation, unless `variables` sets it. It is this
/// program again, running the same test, and there this function runs the closure and gives `None`.
pub fn isolated(variables: &[(&str, &str)], test: impl FnOnce()) -> Option<String> {
    isolated_as(type_name_of_val(&test), variables, test)
}

/// As [`isolated`], for the test whose closure has this type name.
pub fn isolated_as(closure_name: &str, variables: &[(&str, &str)], test: impl FnOnce()) -> Option<String> {
    isolated_by(Command::new(env::current_exe().unwrap()), closure_name, variables, test)
}

/// As [`isolated_as`], by a `command` that starts this program.
pub fn isolated_by(
    mut command: Command,
    closure_name: &str,
    variables: &[(&str, &str)],
    test: impl FnOnce(),
) -> Option<String> {
    if is_child() {
        test();
        return None;
    }
    let name = closure_name.trim_start_matches("engine::").trim_end_matches("::{{closure}}");
    seclude(&mut command);
    command.args(["--exact", name, "--nocapture"]).env(CHILD, "1").envs(variables.iter().copied());
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success() && stdout.contains(" 1 passed"), "{}\n{stdout}\n{stderr}", output.status);
    assert!(!stderr.contains("Vulkan validation:"), "{stderr}");
    Some(stderr)
}

pub const SIDE: i32 = 64;
pub const BACKGROUND: [u8; 3] = [10, 20, 30];

/// Runs a test off screen and under validation, with a camera at Z = -5 that sees ±5 at Z = 0.
pub fn off_screen(test: impl FnOnce(Entity)) {
    isolated_as(type_name_of_val(&test), &[("B3D_VALIDATE", "1")], || {
        b3d_graphics_3d(SIDE, SIDE, GRAPHICS_OFFSCREEN).unwrap();
        let camera = b3d_create_camera();
        b3d_set_position(camera, 0.0, 0.0, -5.0);
        b3d_set_camera_fov(camera, 90.0);
        let [r, g, b] = BACKGROUND.map(f32::from);
        b3d_set_camera_clear_color(camera, r, g, b);
        test(camera);
        b3d_end();
        assert_no_error();
    });
}

pub fn frame() {
    b3d_render_world();
    b3d_flip();
}

pub fn frames(count: usize) {
    (0..count).for_each(|_| frame());
}

/// Runs frames until `has_happened`. The limit only keeps a failure from hanging.
#[track_caller]
pub fn run_until(mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    let happened = std::iter::repeat_with(Instant::now).take_while(|&now| now < deadline).any(|_| {
        frame();
        std::thread::sleep(Duration::from_millis(5));
        has_happened()
    });
    assert!(happened, "the event never came");
}

/// The colour, in the last frame, of the point (x, y, 0) as the camera of [`off_screen`] sees it.
pub fn color_at(x: f32, y: f32) -> [u8; 3] {
    let pixel = |metres: f32| (SIDE as f32 * (0.5 + metres / 10.0)) as i32;
    let [r, g, b, _] = b3d_read_pixel(pixel(x), pixel(-y));
    [r, g, b]
}

#[track_caller]
pub fn assert_color_at(x: f32, y: f32, expected: [u8; 3]) {
    let found = color_at(x, y);
    assert!(
        found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2),
        "({x}, {y}) is {found:?}, not {expected:?}"
    );
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_within(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_no_error() {
    assert_eq!(b3d_last_error(), None);
}

/// Takes the latest error, whose text must hold `words`.
#[track_caller]
pub fn assert_error(words: &str) {
    let error = b3d_last_error().unwrap_or_else(|| panic!("there was no error about {words}"));
    assert!(error.to_string().contains(words), "\"{error}\" does not say \"{words}\"");
}

pub fn position(entity: Entity) -> Vec3 {
    Vec3::new(b3d_entity_x(entity), b3d_entity_y(entity), b3d_entity_z(entity))
}

pub fn angles(entity: Entity) -> Vec3 {
    Vec3::new(b3d_entity_pitch(entity), b3d_entity_yaw(entity), b3d_entity_roll(entity))
}

pub fn vertices_of(mesh: Entity) -> Vec<Vec3> {
    (0..b3d_count_vertices(mesh)).map(|index| b3d_get_vertex_position(mesh, index)).collect()
}

pub fn triangles_of(mesh: Entity) -> Vec<[Vec3; 3]> {
    let corners = |index| {
        <[i32; 3]>::from(b3d_get_triangle(mesh, index)).map(|corner| b3d_get_vertex_position(mesh, corner))
    };
    (0..b3d_count_triangles(mesh)).map(corners).collect()
}

pub fn at(entity: Entity, x: f32, y: f32, z: f32) -> Entity {
    b3d_set_position(entity, x, y, z);
    entity
}

/// A pivot with a box for a body.
pub fn block(mass: f32, [width, height, depth]: [f32; 3], [x, y, z]: [f32; 3]) -> (Entity, Body) {
    b3d_init_physics();
    let entity = at(b3d_create_pivot(), x, y, z);
    (entity, b3d_create_physics_body(entity, BODY_BOX, mass, width, height, depth).checked().unwrap())
}

/// The height of the topmost body at (x, z).
pub fn top_at(x: f32, z: f32) -> Option<f32> {
    b3d_ray_cast([x, 50.0, z], [0.0, -100.0, 0.0], u32::MAX).map(|hit| hit.point.y)
}

/// A new pivot at its parent's origin.
pub fn child_of(parent: Entity) -> Entity {
    let child = b3d_create_pivot();
    b3d_set_parent(child, parent);
    b3d_set_rotation(child, 0.0, 0.0, 0.0);
    b3d_set_scale(child, 1.0, 1.0, 1.0);
    at(child, 0.0, 0.0, 0.0)
}

/// A path for a test's file. No two tests may use one name.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn write(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = scratch(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

/// An image of four squares: red and green above, blue and white below.
pub fn quarters() -> image::RgbaImage {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    image::RgbaImage::from_fn(16, 16, |x, y| image::Rgba(colors[(y / 8 * 2 + x / 8) as usize]))
}

/// The picture shows [`quarters`] the right way round, about the origin, and 4 m or more across.
#[track_caller]
pub fn assert_quarters() {
    assert_color_at(-1.0, 1.0, [255, 0, 0]);
    assert_color_at(1.0, 1.0, [0, 255, 0]);
    assert_color_at(-1.0, -1.0, [0, 0, 255]);
    assert_color_at(1.0, -1.0, [255, 255, 255]);
}

pub fn steps(count: usize) {
    (0..count).for_each(|_| b3d_step_physics());
}

/// Takes the latest error, which must blame `argument`.
#[track_caller]
pub fn assert_blames(argument: &str) {
    assert_error(&format!("argument `{argument}`"));
}

pub const CHARACTER_SHAPES: [i32; 4] =
    [CHARACTER_CAPSULE, CHARACTER_CYLINDER, CHARACTER_SPHERE, CHARACTER_BOX];

/// A floor whose top is at Y = 0.
pub fn ground() -> Entity {
    block(0.0, [200.0, 1.0, 200.0], [0.0, -0.5, 0.0]).0
}

/// A pivot with a character 0.6 m wide and 1.8 m tall, whose feet are at a point.
pub fn walker([x, y, z]: [f32; 3]) -> (Entity, Character) {
    b3d_init_physics();
    let entity = at(b3d_create_pivot(), x, y, z);
    (entity, b3d_create_character_controller(entity, 0.3, 1.8).checked().unwrap())
}

pub fn feet(character: Character) -> Vec3 {
    b3d_get_character_position(character)
}
