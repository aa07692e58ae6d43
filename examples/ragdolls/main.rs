//! Ragdolls tumble down a staircase, a rope bridge takes a load, and a chain breaks under a growing weight.
//!
//! Drag anything with the mouse. Space starts again.

mod bridge;
mod chain;
mod doll;

use std::collections::VecDeque;

use b3d_api::*;
use common::props::*;
use fastrand::Rng;

use crate::bridge::Bridge;
use crate::chain::Chain;

const STAIRS: i32 = 14;
/// The rise and the run of a stair (m).
const STAIR: (f32, f32) = (0.3, 0.36);
const STAIRS_X: f32 = -5.2;
const MOST_DOLLS: usize = 16;
/// Seconds between dolls.
const INTERVAL: f32 = 0.55;

fn main() -> Result<(), Error> {
    b3d_set_window_title("Ragdolls");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    b3d_init_physics();
    let mut hud = common::Hud::new(&["Drag: pull", "Space: start again"]);
    let mut yard = Yard::new();

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        if b3d_key_hit(KEY_SPACE) {
            b3d_clear_world();
            yard = Yard::new();
        }
        yard.send_dolls();
        yard.drag();
        yard.chain.update();
        b3d_advance_world();
        yard.bridge.draw_ropes();
        for (Vec3 { x, y, z }, text) in [yard.bridge.caption(), yard.chain.caption()] {
            b3d_camera_project(yard.camera, x, y, z).into_iter().for_each(|pixel| label(pixel, 16.0, &text));
        }
        hud.finish_frame();
    }

    println!("{}\n{}", yard.bridge.caption().1, yard.chain.caption().1);
    let down = yard.dolls.iter().filter(|&&doll| b3d_entity_y(b3d_get_children(doll)[0]) < 1.0).count();
    println!("{down} of {} dolls are at the foot of the stairs", yard.dolls.len());
    b3d_end();
    Ok(())
}

struct Yard {
    camera: Entity,
    bridge: Bridge,
    chain: Chain,
    dolls: VecDeque<Entity>,
    until_next_doll: f32,
    random: Rng,
    /// What the mouse holds, and how far that is from the camera.
    held: Option<(Entity, f32)>,
}

impl Yard {
    fn new() -> Self {
        let camera = outdoors(16.0, 0.0, [150.0, 176.0, 190.0]);
        place(camera, [0.6, 5.2, -12.0]);
        b3d_set_rotation(camera, 13.0, 5.0, 0.0);
        b3d_set_camera_fov(camera, 40.0);
        for stair in 0..STAIRS {
            let (height, front) = ((stair + 1) as f32 * STAIR.0, stair as f32 * STAIR.1);
            let depth = if stair + 1 == STAIRS { 1.5 } else { STAIR.1 };
            let step = block([3.4, height, depth], [STAIRS_X, height / 2.0, front + depth / 2.0], STONE, 0.0);
            b3d_set_physics_body_friction(b3d_get_entity_body(step), 0.15);
        }
        Self {
            camera,
            bridge: Bridge::new(Vec3::new(-2.3, 2.4, 3.0)),
            chain: Chain::new(Vec3::new(5.2, 4.3, 0.0)),
            dolls: VecDeque::new(),
            until_next_doll: 0.0,
            random: Rng::with_seed(1),
            held: None,
        }
    }

    fn send_dolls(&mut self) {
        self.until_next_doll -= b3d_delta_time();
        if self.until_next_doll > 0.0 {
            return;
        }
        self.until_next_doll = INTERVAL;
        let mut spread = |width: f32| width * (self.random.f32() - 0.5);
        let feet = Vec3::new(STAIRS_X + spread(2.2), STAIRS as f32 * STAIR.0, STAIRS as f32 * STAIR.1);
        let (yaw, shove) = (spread(360.0), Vec3::new(spread(0.6), 0.3, -2.6));
        let color = [CORAL, TEAL, GOLD][self.random.usize(..3)];
        self.dolls.push_back(doll::create(feet, yaw, shove, color));
        if self.dolls.len() > MOST_DOLLS {
            self.dolls.drain(..1).for_each(b3d_free_entity);
        }
    }

    fn drag(&mut self) {
        let is_loose = |hit: &Hit| b3d_get_physics_body_mode(b3d_get_entity_body(hit.entity)) == MODE_DYNAMIC;
        if b3d_mouse_hit(MOUSE_LEFT) && self.held.is_none() {
            let hit = b3d_camera_pick(self.camera, b3d_mouse_x(), b3d_mouse_y());
            self.held = hit.filter(is_loose).map(|hit| (hit.entity, hit.distance));
        }
        self.held = self.held.filter(|&(entity, _)| b3d_entity_exists(entity));
        let Some((entity, distance)) = self.held else { return };
        let body = b3d_get_entity_body(entity);
        if b3d_mouse_down(MOUSE_LEFT) {
            b3d_set_physics_body_target(
                body,
                common::pointed_at(self.camera, distance),
                Quat::IDENTITY,
                2500.0,
                0.0,
            );
        } else {
            b3d_clear_physics_body_target(body);
            self.held = None;
        }
    }
}
