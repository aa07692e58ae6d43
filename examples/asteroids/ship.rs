//! The ship and its bullets.

use b3d_api::*;
use common::key_axis;
use common::sounds::{burst, roar, sweep};
use fastrand::Rng;

use crate::field::{self, BULLET, SHIP};
use crate::sparks::Sparks;

/// Degrees a second.
const TURN_RATE: f32 = 230.0;
/// m/s².
const THRUST: f32 = 34.0;
/// The fraction of its speed that it loses in a second, roughly.
const DRAG: f32 = 0.6;
const BULLET_SPEED: f32 = 58.0;
/// These are in seconds.
const BULLET_LIFE: f32 = 0.9;
const RELOAD: f32 = 0.17;
const SHIELD: f32 = 2.5;
const PLASMA: Vec3 = Vec3::new(96.0, 220.0, 255.0);

#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// From -1 for right to 1 for left.
    turn: f32,
    thrust: bool,
    fire: bool,
}

impl Controls {
    /// From the keys and any gamepad.
    pub fn read() -> Self {
        let pad = |button| b3d_pad_down(PAD_ANY, button) || b3d_pad_hit(PAD_ANY, button);
        let turn = key_axis(KEY_RIGHT, KEY_LEFT) - b3d_pad_axis(PAD_ANY, PAD_AXIS_LEFT_X)
            + f32::from(pad(PAD_LEFT))
            - f32::from(pad(PAD_RIGHT));
        Self {
            turn: turn.clamp(-1.0, 1.0),
            thrust: b3d_key_down(KEY_UP) || pad(PAD_RIGHT_TRIGGER),
            fire: b3d_key_down(KEY_SPACE) || b3d_key_hit(KEY_SPACE) || pad(PAD_A),
        }
    }
}

struct Bullet {
    entity: Entity,
    velocity: Vec3,
    life: f32,
}

pub struct Ship {
    /// Points along its +Y, and is hidden after a crash.
    entity: Entity,
    bubble: Entity,
    velocity: Vec3,
    shield: f32,
    reload: f32,
    bolt: Entity,
    bullets: Vec<Bullet>,
    laser: Sound,
    wreck: Sound,
    engine: Channel,
}

impl Ship {
    pub fn new() -> Self {
        let entity =
            create_dart([Vec3::new(0.0, 2.5, 0.0), Vec3::new(1.0, -1.2, 0.0), Vec3::new(0.0, -0.7, -0.9)]);
        b3d_set_entity_color(entity, 232.0, 238.0, 248.0);
        b3d_set_entity_radius(entity, 1.3);
        let wings =
            create_dart([Vec3::new(0.0, 1.1, 0.1), Vec3::new(2.1, -1.9, 0.1), Vec3::new(0.0, -0.7, -0.3)]);
        b3d_set_entity_color(wings, 236.0, 72.0, 60.0);
        let [bubble, bolt] = [(); 2].map(|()| field::create_glow());
        for glow in [bubble, bolt] {
            b3d_set_entity_color(glow, PLASMA.x, PLASMA.y, PLASMA.z);
        }
        b3d_set_scale(bubble, 7.0, 7.0, 1.0);
        b3d_show_entity(bubble);
        [wings, bubble].into_iter().for_each(|part| b3d_set_parent(part, entity));
        b3d_set_scale(bolt, 0.8, 2.4, 1.0);
        b3d_set_entity_radius(bolt, 0.3);
        b3d_set_entity_type(bolt, BULLET);
        let [laser, wreck, roar] =
            [sweep(1800.0, 300.0, 0.2), burst(2500.0, 1.8), roar(160.0)].map(field::audible);
        let engine = b3d_emit_sound(roar, entity);
        Self {
            entity,
            bubble,
            velocity: Vec3::ZERO,
            shield: 0.0,
            reload: 0.0,
            bolt,
            bullets: Vec::new(),
            laser,
            wreck,
            engine,
        }
    }

    pub fn position(&self) -> Vec3 {
        b3d_get_world_position(self.entity)
    }

    pub fn is_flying(&self) -> bool {
        !b3d_is_entity_hidden(self.entity)
    }

    fn heading(&self) -> Vec3 {
        b3d_get_world_orientation(self.entity) * Vec3::Y
    }

    /// Puts it in the middle, where its shield lets rocks pass through it for a while.
    pub fn launch(&mut self) {
        b3d_set_position(self.entity, 0.0, 0.0, 0.0);
        b3d_set_rotation(self.entity, 0.0, 0.0, 0.0);
        b3d_show_entity(self.entity);
        (self.velocity, self.shield) = (Vec3::ZERO, SHIELD);
    }

    /// Aims ahead of a rock, given its position and velocity, and closes in if it is far.
    pub fn autopilot(&self, rock: Option<(Vec3, Vec3)>) -> Controls {
        let Some((position, velocity)) = rock else { return Controls::default() };
        let offset = position - self.position();
        let lead = offset + (velocity - self.velocity) * offset.length() / BULLET_SPEED;
        let error = self.heading().truncate().perp_dot(lead.truncate()).atan2(self.heading().dot(lead));
        let is_aimed = error.abs() < 0.3;
        Controls {
            turn: (4.0 * error).clamp(-1.0, 1.0),
            thrust: is_aimed && offset.length() > 17.0,
            fire: is_aimed,
        }
    }

    pub fn update(&mut self, controls: Controls, seconds: f32, sparks: &mut Sparks, random: &mut Rng) {
        for bullet in &mut self.bullets {
            field::drift(bullet.entity, seconds * bullet.velocity, 0.0);
            bullet.life -= seconds;
        }
        b3d_fade_channel(self.engine, f32::from(controls.thrust && self.is_flying()), 0.06);
        if !self.is_flying() {
            return;
        }
        (self.shield, self.reload) = (self.shield - seconds, self.reload - seconds);
        b3d_set_entity_type(self.entity, if self.shield > 0.0 { 0 } else { SHIP });
        b3d_set_entity_alpha(self.bubble, self.shield * (0.4 + 0.1 * (20.0 * self.shield).sin()));

        b3d_turn_entity(self.entity, 0.0, 0.0, TURN_RATE * controls.turn * seconds);
        let heading = self.heading();
        if controls.thrust {
            self.velocity += THRUST * seconds * heading;
            // Random rounding gives the same number of sparks a second at any frame rate.
            for _ in 0..(120.0 * seconds + random.f32()) as u32 {
                let velocity = self.velocity - 20.0 * heading + 3.0 * field::any_direction(random);
                sparks.add(
                    self.position() - (1.1 + 0.4 * random.f32()) * heading,
                    velocity,
                    1.1,
                    PLASMA,
                    0.3,
                );
            }
        }
        self.velocity *= (-DRAG * seconds).exp();
        field::drift(self.entity, seconds * self.velocity, 1.0);

        if controls.fire && self.reload <= 0.0 {
            let entity = field::spawn(self.bolt, self.position() + heading);
            b3d_set_world_orientation(entity, b3d_get_world_orientation(self.entity));
            self.bullets.push(Bullet {
                entity,
                velocity: self.velocity + BULLET_SPEED * heading,
                life: BULLET_LIFE,
            });
            self.reload = RELOAD;
            b3d_emit_sound(self.laser, self.entity);
        }
    }

    /// Frees the bullets that are spent, and returns the rocks that they have hit.
    pub fn take_strikes(&mut self) -> Vec<Entity> {
        let mut rocks = Vec::new();
        self.bullets.retain(|bullet| {
            let rock = b3d_entity_collisions(bullet.entity).first().map(|hit| hit.entity);
            rocks.extend(rock);
            let flies_on = rock.is_none() && bullet.life > 0.0;
            if !flies_on {
                b3d_free_entity(bullet.entity);
            }
            flies_on
        });
        rocks
    }

    /// Blows the ship up if it has met a rock, and returns that rock.
    pub fn crash(&mut self, sparks: &mut Sparks, random: &mut Rng) -> Option<Entity> {
        let rock = b3d_entity_collisions(self.entity).first()?.entity;
        sparks.explode(self.position(), 5.0, PLASMA, random);
        b3d_emit_sound_at(self.wreck, self.position());
        b3d_hide_entity(self.entity);
        Some(rock)
    }
}

/// Two triangles, mirrored in X, from a nose, the right tip and the ridge between the tips.
fn create_dart([nose, tip, ridge]: [Vec3; 3]) -> Entity {
    let mesh = b3d_create_mesh();
    let [nose, right, ridge, left] = [nose, tip, ridge, tip.with_x(-tip.x)]
        .map(|Vec3 { x, y, z }| b3d_add_vertex(mesh, x, y, z, 0.0, 0.0));
    b3d_add_triangle(mesh, nose, right, ridge);
    b3d_add_triangle(mesh, nose, ridge, left);
    mesh
}
