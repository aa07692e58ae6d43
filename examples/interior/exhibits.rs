//! What stands in the room: metal from polished to matte, glass, a hologram, and a screen that shows a security camera's picture.

use std::f32::consts::TAU;

use b3d_api::*;
use common::art::{grid, noise, paint};
use common::props::{Color, dress, place};

use crate::materials::{metal, plain};

const MARBLE: Color = [226.0, 224.0, 218.0];
const BLACK: Color = [24.0, 25.0, 28.0];
const STEEL: Color = [232.0, 234.0, 238.0];
const GOLD: Color = [255.0, 214.0, 130.0];
const COPPER: Color = [246.0, 172.0, 140.0];
/// The demo also runs away from its source, with the text that it was built with.
const HOLOGRAM_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/interior/hologram.wgsl");

pub struct Exhibits {
    knot: Entity,
    globe: Entity,
    hologram: Shader,
    security_camera: Entity,
    seconds: f32,
}

impl Exhibits {
    pub fn new() -> Result<Self, Error> {
        build_table();
        plain(b3d_create_cube(), [0.6, 0.9, 0.6], [-2.3, 0.45, -0.7], MARBLE, 0.35);
        let knot = metal(create_knot(), [0.34; 3], [-2.3, 1.48, -0.7], GOLD, 0.16);
        metal(b3d_create_sphere(48), [1.0; 3], [1.6, 0.5, 1.0], STEEL, 0.0);

        metal(b3d_create_cylinder(32), [0.5, 0.95, 0.5], [3.0, 0.475, 2.4], [90.0, 94.0, 104.0], 0.35);
        let emitter = dress(b3d_create_cylinder(32), [0.4, 0.02, 0.4], [3.0, 0.96, 2.4], BLACK);
        b3d_set_entity_emissive(emitter, 70.0, 190.0, 255.0, 5.0);
        let hologram = b3d_create_shader(include_str!("hologram.wgsl")).checked()?;
        let land = |u: f32, v: f32| {
            f32::from(
                noise(2.2 * (TAU * u).cos() + 7.0 * v, 2.2 * (TAU * u).sin() + 9.0)
                    + 0.3 * noise(40.0 * u, 20.0 * v)
                    > 0.68,
            )
        };
        b3d_set_shader_texture(hologram, 0, paint(256, |u, v| Vec3::splat(255.0 * land(u, v)).extend(1.0)));
        b3d_set_shader_parameter(hologram, "glow", &[0.15, 0.9, 2.0]);
        b3d_set_shader_reach(hologram, 0.1);
        let globe = dress(b3d_create_sphere(48), [0.8; 3], [3.0, 1.5, 2.4], BLACK);
        b3d_set_entity_shader(globe, hologram);
        b3d_set_entity_blend(globe, BLEND_ADD);
        Ok(Self { knot, globe, hologram, security_camera: install_security(), seconds: 0.0 })
    }

    pub fn update(&mut self) {
        self.seconds += b3d_delta_time();
        b3d_set_rotation(self.knot, 0.0, 20.0 * self.seconds - 20.0, 0.0);
        b3d_set_rotation(self.globe, 0.0, 15.0 * self.seconds, 0.0);
        b3d_set_rotation(self.security_camera, 24.0, -135.0 + 18.0 * (0.5 * self.seconds).sin(), 0.0);
        if b3d_key_hit(KEY_R)
            && let Ok(source) = std::fs::read_to_string(HOLOGRAM_FILE)
        {
            // A mistake is logged with its line, and the old code goes on.
            b3d_set_shader_source(self.hologram, &source);
        }
    }
}

/// A row of metal balls that grow rougher, and glass in front of them.
fn build_table() {
    let top = Vec3::new(0.3, 0.78, -1.2);
    plain(b3d_create_cube(), [2.2, 0.05, 1.0], top - 0.025 * Vec3::Y, [70.0, 46.0, 34.0], 0.35);
    for (x, z) in [(-1.0, -0.4), (1.0, -0.4), (-1.0, 0.4), (1.0, 0.4)] {
        plain(b3d_create_cube(), [0.05, 0.73, 0.05], top + Vec3::new(x, -0.415, z), BLACK, 0.5);
    }
    for (index, color) in [STEEL, GOLD, COPPER, STEEL, GOLD].into_iter().enumerate() {
        metal(
            b3d_create_sphere(32),
            [0.3; 3],
            top + Vec3::new(0.4 * index as f32 - 0.85, 0.15, 0.3),
            color,
            0.15 * index as f32,
        );
    }
    let ball = dress(b3d_create_sphere(48), [0.3; 3], top + Vec3::new(0.8, 0.15, -0.3), [255.0; 3]);
    b3d_set_entity_glass(ball, 1.0, 1.5, 0.3);
    let vase = dress(
        b3d_create_cylinder(48),
        [0.2, 0.2, 0.2],
        top + Vec3::new(0.2, 0.101, -0.3),
        [150.0, 226.0, 200.0],
    );
    b3d_set_entity_glass(vase, 1.0, 1.5, 0.15);
    let frosted = plain(
        b3d_create_cube(),
        [0.44, 0.24, 0.03],
        top + Vec3::new(-0.6, 0.121, -0.3),
        [200.0, 226.0, 255.0],
        0.25,
    );
    b3d_set_entity_glass(frosted, 1.0, 1.5, 0.03);
}

/// A tube along a trefoil.
fn create_knot() -> Entity {
    let center = |angle: f32| {
        Vec3::new(
            angle.sin() + 2.0 * (2.0 * angle).sin(),
            angle.cos() - 2.0 * (2.0 * angle).cos(),
            -(3.0 * angle).sin(),
        )
    };
    grid(96, |u, v| {
        let along = (center(TAU * u + 0.01) - center(TAU * u - 0.01)).normalize();
        center(TAU * u) + Quat::from_axis_angle(along, -TAU * v) * along.cross(Vec3::Z).normalize() * 0.55
    })
}

/// Hangs a screen on the brick wall, and returns the camera that draws on it.
fn install_security() -> Entity {
    let (camera, picture) = (b3d_create_camera(), b3d_create_render_texture(400, 240));
    place(camera, [-3.5, 3.1, 4.5]);
    b3d_set_camera_target(camera, picture);
    b3d_set_camera_exposure(camera, 1.6);
    b3d_set_camera_tone_map(camera, TONE_MAP_FILMIC);
    let housing = plain(b3d_create_cube(), [0.14, 0.12, 0.3], Vec3::ZERO, MARBLE, 0.4);
    b3d_set_parent(housing, camera);
    b3d_set_position(housing, 0.0, 0.0, -0.16);

    plain(b3d_create_cube(), [2.08, 1.28, 0.06], [0.0, 1.75, 4.97], BLACK, 0.3);
    let screen = dress(b3d_create_cube(), [2.0, 1.2, 0.01], [0.0, 1.75, 4.938], [216.0, 255.0, 232.0]);
    b3d_set_entity_texture(screen, picture);
    b3d_set_entity_fx(screen, FX_FULL_BRIGHT);
    camera
}
