//! The game behind the menu: a ball, and towers to knock down.

use std::f32::consts::TAU;

use b3d_api::*;
use common::props::*;

use super::bindings::Bindings;

/// In N·m, and in m/s.
const TORQUE: f32 = 320.0;
const JUMP_SPEED: f32 = 6.0;
const DUSK: Color = [255.0, 186.0, 156.0];

pub struct Game {
    camera: Entity,
    pub ball: Entity,
    /// Each with the height that it starts at.
    blocks: Vec<(Entity, f32)>,
    knock: Sound,
    /// From 0 for the menu's view to 1 for the player's.
    zoom: f32,
    time: f32,
}

impl Game {
    pub fn new() -> Self {
        b3d_init_physics();
        let (camera, [r, g, b]) = (outdoors(16.0, 0.0, [176.0, 140.0, 176.0]), DUSK);
        b3d_set_sky_gradient([86.0, 92.0, 170.0], DUSK, DUSK);
        b3d_set_sky_intensity(1.0);
        b3d_set_camera_fog(camera, 18.0, 75.0, r, g, b);
        b3d_set_camera_fov(camera, 40.0);
        let mut blocks = Vec::new();
        for (tower, floors) in [7, 10, 6, 8, 5].into_iter().enumerate() {
            let base = Quat::from_rotation_y(TAU * tower as f32 / 5.0 - 0.9) * Vec3::Z * 3.6;
            for floor in 0..floors {
                let (height, color) =
                    (0.3 + 0.6 * floor as f32, [CORAL, STONE, TEAL, GOLD][(tower + floor) % 4]);
                let entity = block([1.2, 0.6, 1.2], base.with_y(height), color, 2.0);
                b3d_set_rotation(entity, 0.0, 13.0 * floor as f32, 0.0);
                blocks.push((entity, height));
            }
        }
        let ball = dress(b3d_create_sphere(24), [1.6; 3], [0.0, 0.8, -7.0], [255.0; 3]);
        let stripe =
            |_, v: f32| Vec3::from(if (0.38..0.62).contains(&v) { STONE } else { CORAL }).extend(1.0);
        b3d_set_entity_texture(ball, common::art::paint(128, stripe));
        b3d_set_rotation(ball, 20.0, 0.0, 30.0);
        let body = b3d_create_physics_body(ball, BODY_SPHERE, 30.0, 0.0, 0.0, 0.0);
        b3d_set_physics_body_friction(body, 2.0);
        b3d_set_physics_body_damping(body, 0.1, 2.5);
        let knock = common::sounds::clang(260.0, 0.15);
        b3d_set_sound_range(knock, 12.0);
        Self { camera, ball, blocks, knock, zoom: 0.0, time: 0.0 }
    }

    /// It is paused unless it has the player's `bindings`.
    pub fn update(&mut self, bindings: Option<&Bindings>, name: &str) {
        b3d_set_time_scale(f32::from(bindings.is_some()));
        if let Some((roll, jump)) = bindings.map(Bindings::read) {
            let body = b3d_get_entity_body(self.ball);
            b3d_apply_physics_torque(body, TORQUE * roll.y, 0.0, -TORQUE * roll.x);
            if jump && !b3d_get_contacts(self.ball).is_empty() {
                b3d_set_physics_body_velocity_vec(
                    body,
                    b3d_get_physics_body_velocity(body).with_y(JUMP_SPEED),
                );
            }
        }
        b3d_advance_world();
        for event in b3d_contact_events().iter().filter(|event| event.began && event.speed > 0.5) {
            let channel = b3d_emit_sound_at(self.knock, event.point);
            b3d_set_channel_volume(channel, (event.speed / 6.0).min(1.0));
            b3d_set_channel_pitch(channel, 0.8 + 0.1 * (event.a.0 % 7) as f32);
        }
        self.move_camera(bindings.is_some());
        if bindings.is_some() {
            let fallen =
                self.blocks.iter().filter(|&&(block, height)| b3d_entity_y(block) < height - 0.3).count();
            let scale = super::canvas::scale();
            b3d_set_text_align(ALIGN_LEFT);
            label(
                (b3d_graphics_width() as f32 / 2.0, 40.0 * scale),
                26.0 * scale,
                &format!("{name} has toppled {fallen}"),
            );
        }
    }

    fn move_camera(&mut self, is_playing: bool) {
        let seconds = b3d_unscaled_delta_time();
        self.time += seconds;
        self.zoom += (f32::from(is_playing) - self.zoom) * (1.0 - (-4.0 * seconds).exp());
        // The menu's view keeps the towers to the right of the words.
        let (sway, ball) = (2.0 * (0.2 * self.time).sin(), b3d_get_drawn_position(self.ball).with_y(1.0));
        place(
            self.camera,
            Vec3::new(sway - 3.5, 3.2, -19.0).lerp(ball + Vec3::new(0.0, 6.0, -13.0), self.zoom),
        );
        b3d_point_entity_at_vec(self.camera, Vec3::new(-5.0, 2.3, 0.0).lerp(ball, self.zoom));
    }
}
