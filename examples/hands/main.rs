//! A VR player's body: hands and a torso that follow the controllers and the headset with limited force, and arms of hinge motors.
//!
//! In a headset it is yours: the grips grab the weights or climb the wall, the left stick walks, and the right one turns.
//!
//! Without one, a script presses the wall, lifts what it can, and hugs a friend. The blue boxes are the controllers. Move the mouse to take the
//! right one: the wheel pushes it away, and the left button grabs. Space gives it back to the script.

mod art;
mod figure;
mod hand;
mod headset;
mod script;

use b3d_api::*;
use common::props::*;

use crate::figure::{Figure, GRABBABLE, Pose};
use crate::hand::Hand;
use crate::headset::Headset;
use crate::script::{Act, Moment};

/// Without a headset (Hz).
const RATE: f32 = 90.0;
/// How far the mouse can take a controller from the headset (m).
const REACH: f32 = 0.95;
const BENCH_HEIGHT: f32 = 0.98;
const WEIGHT_SIZE: f32 = 0.16;

fn main() -> Result<(), Error> {
    b3d_set_window_title("Hands");
    let is_vr = b3d_vr_available();
    if is_vr {
        b3d_graphics_vr(1280, 720, GRAPHICS_WINDOWED)?;
    } else {
        b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
        b3d_set_physics_rate(RATE);
    }
    b3d_init_physics();
    b3d_set_physics_auto_step(false);

    let camera = outdoors(5.0, 0.0, [150.0, 176.0, 190.0]);
    // The figures then lie within the third of the four shadow maps, which is sharper than the last.
    b3d_set_shadow_distance(16.0);
    art::furnish();
    if is_vr {
        play_in_headset(camera)
    } else {
        play_on_screen(camera)
    }
    b3d_end();
    Ok(())
}

fn play_in_headset(camera: Entity) {
    let mut headset = Headset::new(camera);
    let room = Room::new(headset.controls(1.0).head);
    b3d_hide_entity(room.player.head);
    let mut time = 0.0;
    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        headset.begin_frame();
        let steps = b3d_physics_steps_due();
        for step in 1..=steps {
            room.step(headset.controls(step as f32 / steps as f32), &mut time);
        }
        headset.end_frame(&room);
        if time < 10.0 {
            label(
                (b3d_graphics_width() as f32 / 2.0, 90.0),
                36.0,
                "Grip: grab or climb. Sticks: walk and turn",
            );
        }
        b3d_render_world();
        b3d_flip();
    }
}

fn play_on_screen(camera: Entity) {
    place(camera, [0.6, 1.9, -3.0]);
    b3d_set_rotation(camera, 14.0, 8.0, 0.0);
    b3d_set_camera_fov(camera, 36.0);
    let mut hud =
        common::Hud::new(&["Mouse and wheel: right hand", "Click: grab", "Space: back to the script"]);
    let room = Room::new(script::at(0.0).player.head);
    let mut time = 0.0;
    // How far the right controller is from the camera, while the mouse has it.
    let mut depth: Option<f32> = None;

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        if b3d_key_hit(KEY_SPACE) {
            depth = None;
        } else if depth.is_some() || b3d_mouse_x_speed().abs() + b3d_mouse_y_speed().abs() > 2.0 {
            let now = depth.unwrap_or_else(|| b3d_entity_distance(camera, room.hands[1].palm));
            depth = Some((now + 0.05 * b3d_mouse_z_speed()).clamp(1.5, 4.5));
        }
        for _ in 0..b3d_physics_steps_due() {
            let moment @ Moment { act, .. } = script::at(time);
            room.step(
                Controls::scripted(moment, depth.map(|depth| common::pointed_at(camera, depth))),
                &mut time,
            );
            if act != Act::Move && act != script::at(time).act {
                println!("{}", room.caption(act));
            }
        }
        b3d_advance_world();

        for weight in room.weights {
            let Vec3 { x, y, z } = b3d_get_drawn_position(weight);
            let mass = b3d_get_physics_body_mass(b3d_get_entity_body(weight));
            if let Some(pixel) = b3d_camera_project(camera, x, y, z) {
                label(pixel, 14.0, &format!("{mass} kg"));
            }
        }
        let act = script::at(time).act;
        if act != Act::Move {
            label((b3d_graphics_width() as f32 / 2.0, 90.0), 22.0, &room.caption(act));
        }
        hud.finish_frame();
    }
}

/// What a headset and two controllers report, left and right.
#[derive(Clone, Copy)]
struct Controls {
    head: Pose,
    hands: [Pose; 2],
    grips: [bool; 2],
}

impl Controls {
    /// `mouse` takes the place of the right controller.
    fn scripted(Moment { player, grips, .. }: Moment, mouse: Option<Vec3>) -> Self {
        let head = player.head;
        let mut controls =
            Self { head, hands: player.hands.map(|position| Pose { position, ..head }), grips: [grips; 2] };
        if let Some(point) = mouse {
            controls.hands[1].position = head.position + (point - head.position).clamp_length_max(REACH);
            controls.grips[1] = b3d_mouse_down(MOUSE_LEFT);
        }
        controls
    }
}

struct Room {
    wall: Entity,
    weights: [Entity; 2],
    player: Figure,
    hands: [Hand; 2],
    friend: Figure,
}

impl Room {
    fn new(head: Pose) -> Self {
        let wall = block([0.2, 1.9, 1.1], [-1.05, 0.95, 0.1], STONE, 0.0);
        art::lay_bricks(wall, 1.0, 2.5);
        b3d_set_physics_body_layers(b3d_get_entity_body(wall), 1 | GRABBABLE, u32::MAX);
        block([1.0, 0.05, 0.4], [0.0, BENCH_HEIGHT - 0.025, -0.5], WOOD, 0.0);
        for x in [-0.44, 0.44] {
            block([0.05, BENCH_HEIGHT - 0.05, 0.32], [x, BENCH_HEIGHT / 2.0 - 0.025, -0.5], SLATE, 0.0);
        }
        let weights = [(0.24, 5.0, GOLD), (-0.24, 15.0, SLATE)].map(|(x, mass, color)| {
            let weight = block([WEIGHT_SIZE; 3], [x, BENCH_HEIGHT + WEIGHT_SIZE / 2.0, -0.44], color, mass);
            b3d_set_physics_body_layers(b3d_get_entity_body(weight), GRABBABLE, u32::MAX);
            weight
        });

        let (player, friend) = (Figure::new(head, TEAL), Figure::new(script::at(0.0).friend.head, CORAL));
        for arm in &friend.arms {
            b3d_create_weld_joint(b3d_get_entity_body(arm.forearm), b3d_get_entity_body(arm.palm));
        }
        let hands = player.arms.each_ref().map(|arm| Hand::new(arm, player.torso));
        Self { wall, weights, player, hands, friend }
    }

    /// Gives every drive its target, and runs a step. The friend always follows the script.
    fn step(&self, Controls { head, hands, grips }: Controls, time: &mut f32) {
        let friend = script::at(*time).friend;
        (0..2).for_each(|side| self.hands[side].chase(hands[side], grips[side]));
        // The player's arms follow the hands and not the controllers, so they add nothing to the hands' strength.
        self.player.steer(head, self.hands.each_ref().map(|hand| b3d_get_world_position(hand.palm)), 2.0);
        self.friend.steer(friend.head, friend.hands, 12.0);
        b3d_step_physics();
        *time += 1.0 / b3d_get_physics_rate();
    }

    fn caption(&self, act: Act) -> String {
        let palms = self.hands.each_ref().map(|hand| hand.palm);
        match act {
            Act::Move => String::new(),
            Act::Press => {
                let [left, right] = palms.map(|palm| force_between(palm, self.wall));
                format!("The hands stop at the wall, and press with {left:.0} N and {right:.0} N")
            }
            Act::Lift => {
                let rise =
                    |weight| 100.0 * (b3d_entity_y(weight) - BENCH_HEIGHT - WEIGHT_SIZE / 2.0).max(0.0);
                let [light, heavy] = self.weights.map(rise);
                format!("90 N lifts 5 kg by {light:.0} cm, and 15 kg by {heavy:.0} cm")
            }
            Act::Hug => {
                let chests = force_between(self.player.torso, self.friend.torso);
                let arms = self.friend.arms.iter().flat_map(|arm| [arm.forearm, arm.palm]);
                let squeeze: f32 = arms.map(|part| force_between(part, self.player.torso)).sum();
                format!(
                    "The chests meet with {chests:.0} N, and the friend's motors squeeze with {squeeze:.0} N"
                )
            }
            Act::Rest => {
                let force: f32 = palms.iter().map(|&palm| force_between(palm, self.player.torso)).sum();
                format!("The palms rest on the chest with {force:.0} N, while the forearms ignore it")
            }
        }
    }
}

/// The contact force between two entities in the last step (N).
fn force_between(a: Entity, b: Entity) -> f32 {
    b3d_get_contacts(a).iter().filter(|touch| touch.b == b).fold(0.0, |sum, touch| sum + touch.impulse * RATE)
}
