//! Three thousand crates tumble into a pile. They are copies of one mesh, drawn together.
//!
//! `scripts/demo crates [MODEL]`, where a glTF or GLB file can take the place of the crate.
//!
//! A click throws a ball, the arrow keys and the wheel move the camera, Space drops the crates
//! again, and Esc quits.

use std::collections::VecDeque;
use std::env;
use std::path::PathBuf;

use b3d_api::*;
use fastrand::Rng;

const CRATES: i32 = 3000;
/// The triangle budget of all the copies, so a detailed model gets fewer.
const MOST_TRIANGLES: i32 = 12_000_000;
/// Between crates in the air, in metres: room for a one-metre crate to be turned any way.
const SPACING: f32 = 1.8;
const MOST_BALLS: usize = 40;

/// Bare wood, and a few that are painted.
const TINTS: [[f32; 3]; 10] = [
    [250.0, 205.0, 140.0],
    [240.0, 185.0, 115.0],
    [255.0, 222.0, 170.0],
    [222.0, 160.0, 98.0],
    [245.0, 196.0, 128.0],
    [200.0, 138.0, 88.0],
    [235.0, 92.0, 70.0],
    [70.0, 175.0, 185.0],
    [255.0, 200.0, 60.0],
    [250.0, 245.0, 230.0],
];

fn main() -> Result<(), Error> {
    let file = env::args_os().nth(1).map(PathBuf::from);
    let model = match &file {
        Some(path) => b3d_load_mesh(path, 0).checked()?,
        None => create_crate(),
    };
    fit_to_one_metre(model);
    b3d_hide_entity(model);

    b3d_set_window_title("Crates");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    b3d_init_physics();
    create_yard();
    let mut orbit = Orbit::new();
    let mut random = Rng::with_seed(1);
    // A cube is 2 m across before it is scaled. A size of 0 fits each body to a model's mesh.
    let (tints, size): (&[[f32; 3]], _) = if file.is_some() { (&[[255.0; 3]], 0.0) } else { (&TINTS, 2.0) };
    let mut pile = drop_copies(model, size, tints, &mut random);
    let mut balls = VecDeque::new();
    let mut hud = common::Hud::new(&["Click: throw a ball", "Arrows and wheel: look", "Space: drop again"]);

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        orbit.update();
        if b3d_mouse_hit(MOUSE_LEFT) {
            balls.push_back(throw_ball(orbit.camera));
        }
        if balls.len() > MOST_BALLS {
            balls.drain(..1).for_each(b3d_free_entity);
        }
        if b3d_key_hit(KEY_SPACE) {
            b3d_free_entity(pile);
            pile = drop_copies(model, size, tints, &mut random);
        }
        b3d_advance_world();
        hud.finish_frame();
    }

    let (physics, render) = (b3d_physics_stats(), b3d_render_stats());
    println!(
        "{} bodies, {} awake, {:.1} ms a step; {} triangles in {} draw calls",
        physics.bodies, physics.awake_bodies, physics.step_ms, render.triangles, render.draw_calls
    );
    b3d_end();
    Ok(())
}

fn fit_to_one_metre(model: Entity) {
    let (min, max) = b3d_get_mesh_bounds(model);
    let scale = 1.0 / (max - min).max_element();
    b3d_set_scale(model, scale, scale, scale);
}

/// Drops a tall cylindrical column of copies of `model`, and returns the pivot that is their parent.
fn drop_copies(model: Entity, size: f32, tints: &[[f32; 3]], random: &mut Rng) -> Entity {
    let disc = || (-7..=7).flat_map(|x| (-7..=7).map(move |z| (x, z))).filter(|(x, z)| x * x + z * z <= 40);
    let cells = (1..).flat_map(|y| disc().map(move |(x, z)| Vec3::new(x as f32, y as f32, z as f32)));
    let (min, max) = b3d_get_mesh_bounds(model);
    let center = min.midpoint(max);
    let count = (MOST_TRIANGLES / b3d_count_triangles(model)).clamp(1, CRATES);

    let pile = b3d_create_pivot();
    for cell in cells.take(count as usize) {
        let copy = b3d_copy_entity(model);
        b3d_show_entity(copy);
        b3d_set_parent(copy, pile);
        let [r, g, b] = tints[random.usize(..tints.len())];
        b3d_set_entity_tint(copy, r, g, b);

        b3d_set_rotation(copy, 360.0 * random.f32(), 360.0 * random.f32(), 360.0 * random.f32());
        // A model's origin need not be at its centre.
        let at = cell * SPACING - b3d_transform_vector(center.x, center.y, center.z, copy, Entity::WORLD);
        b3d_set_position(copy, at.x, at.y, at.z);

        let body = b3d_create_physics_body(copy, BODY_BOX, 20.0, size, size, size);
        b3d_set_physics_body_friction(body, 0.7);
    }
    pile
}

/// Throws a heavy ball from the camera, through the pointer.
fn throw_ball(camera: Entity) -> Entity {
    let aim = common::pointer_direction(camera);
    let (from, velocity) = (b3d_get_world_position(camera) + 4.0 * aim, 50.0 * aim + 3.0 * Vec3::Y);

    let ball = b3d_create_sphere(16);
    b3d_set_entity_color(ball, 70.0, 90.0, 150.0);
    b3d_set_scale(ball, 1.3, 1.3, 1.3);
    b3d_set_position(ball, from.x, from.y, from.z);
    let body = b3d_create_physics_body(ball, BODY_SPHERE, 1500.0, 2.0, 0.0, 0.0);
    b3d_set_physics_body_velocity(body, velocity.x, velocity.y, velocity.z);
    b3d_set_physics_body_damping(body, 0.05, 1.0);
    ball
}

/// A camera on the end of an arm that turns about the pile.
struct Orbit {
    arm: Entity,
    camera: Entity,
    pitch: f32,
    yaw: f32,
    distance: f32,
}

impl Orbit {
    fn new() -> Self {
        let (arm, camera) = (b3d_create_pivot(), b3d_create_camera());
        b3d_set_parent(camera, arm);
        b3d_set_position(arm, 0.0, 1.0, 0.0);
        b3d_set_camera_fov(camera, 45.0);
        b3d_set_camera_range(camera, 0.5, 3000.0);
        b3d_set_camera_fog(camera, 90.0, 420.0, 196.0, 214.0, 230.0);
        Self { arm, camera, pitch: 17.0, yaw: 0.0, distance: 47.0 }
    }

    fn update(&mut self) {
        let seconds = b3d_delta_time();
        self.yaw += (6.0 + 70.0 * common::key_axis(KEY_LEFT, KEY_RIGHT)) * seconds;
        self.pitch = (self.pitch + 40.0 * common::key_axis(KEY_DOWN, KEY_UP) * seconds).clamp(2.0, 85.0);
        self.distance = (self.distance * 0.9_f32.powf(b3d_mouse_z_speed())).clamp(20.0, 150.0);
        b3d_set_rotation(self.arm, self.pitch, self.yaw, 0.0);
        b3d_set_position(self.camera, 0.0, 0.0, -self.distance);
    }
}

/// A paved floor whose top is at Y = 0, the sun and the sky.
fn create_yard() {
    let floor = b3d_create_cube();
    b3d_set_scale(floor, 1000.0, 5.0, 1000.0);
    b3d_set_position(floor, 0.0, -5.0, 0.0);
    b3d_set_entity_color(floor, 140.0, 156.0, 170.0);
    b3d_set_entity_uv(floor, 250.0, 250.0, 0.0, 0.0);
    let paving = paint(|u, v| {
        let joint = [u, v].iter().any(|at| (2.0 * at).fract() < 0.016);
        if joint { 0.78 } else { 0.93 + 0.07 * f32::from((u < 0.5) == (v < 0.5)) }
    });
    b3d_set_entity_texture(floor, paving);
    b3d_set_physics_body_friction(b3d_create_physics_body(floor, BODY_BOX, 0.0, 2.0, 2.0, 2.0), 0.9);

    let sun = b3d_create_light(LIGHT_DIRECTIONAL);
    b3d_set_rotation(sun, 42.0, -52.0, 0.0);
    b3d_set_light_color(sun, 255.0, 244.0, 224.0);
    b3d_set_light_intensity(sun, 1.25);
    b3d_set_sky_gradient([92.0, 146.0, 222.0], [196.0, 214.0, 230.0], [150.0, 146.0, 140.0]);
    b3d_set_sky_intensity(0.6);
}

/// A cube of planks, with a frame and a brace.
fn create_crate() -> Entity {
    const FRAME: f32 = 0.13;
    const HALF_BRACE: f32 = 0.09;

    let wood = paint(|u, v| {
        let grain = |along: f32, across: f32| {
            0.96 + 0.04 * (140.0 * across + 2.5 * (9.0 * along + 31.0 * across).sin()).sin()
        };
        let (from_side, from_end) = (u.min(1.0 - u), v.min(1.0 - v));
        let (from_edge, from_brace) = (from_side.min(from_end), (u - v).abs());
        if from_edge < FRAME {
            let bevel = (0.6 + from_edge * 20.0).min(1.0);
            bevel * if from_side < from_end { grain(v, u) } else { grain(u, v) }
        } else if from_brace < HALF_BRACE {
            0.95 * grain(u + v, u - v)
        } else {
            let shadow = (0.55 + 9.0 * (from_edge - FRAME).min(from_brace - HALF_BRACE)).min(1.0);
            let gap = if (5.0 * v).fract() < 0.07 { 0.65 } else { 1.0 };
            0.82 * shadow * gap * grain(u, v)
        }
    });
    let cube = b3d_create_cube();
    b3d_set_entity_texture(cube, wood);
    cube
}

/// A grey texture, for a colour or a tint to multiply. `shade` takes U and V, and gives 0 to 1.
fn paint(shade: impl Fn(f32, f32) -> f32) -> Texture {
    common::art::paint(256, |u, v| Vec3::splat(255.0 * shade(u, v)).extend(1.0))
}
