//! Dust and spray from the wheels, as a pool of billboards.

use b3d_api::*;
use common::art::{noise, paint};
use common::props::{Color, place, tint};
use fastrand::Rng;

use crate::car::Car;
use crate::land::DIRT;

const POOL: usize = 400;

struct Kind {
    color: Color,
    alpha: f32,
    /// Its radius at its start and at its end (m).
    radii: (f32, f32),
    /// In seconds.
    life: f32,
    /// Upwards, in m/s².
    acceleration: f32,
}

const DUST: Kind =
    Kind { color: [212.0, 184.0, 146.0], alpha: 0.34, radii: (0.22, 1.2), life: 1.0, acceleration: 0.4 };
const TURF: Kind =
    Kind { color: [66.0, 84.0, 40.0], alpha: 1.0, radii: (0.09, 0.07), life: 0.6, acceleration: -9.8 };
const SPRAY: Kind =
    Kind { color: [236.0, 246.0, 252.0], alpha: 0.8, radii: (0.12, 0.55), life: 0.8, acceleration: -9.8 };

struct Particle {
    billboard: Entity,
    /// None while it is hidden.
    kind: Option<&'static Kind>,
    velocity: Vec3,
    age: f32,
}

pub struct Particles {
    pool: Vec<Particle>,
    /// The oldest, which is used next.
    next: usize,
    random: Rng,
}

impl Particles {
    pub fn new() -> Self {
        let puff = paint(32, |u, v| {
            let falloff = (1.0 - 2.0 * (u - 0.5).hypot(v - 0.5)).max(0.0);
            Vec3::splat(255.0).extend((falloff * (0.6 + 1.2 * noise(7.0 * u, 7.0 * v))).min(1.0))
        });
        let source = b3d_create_billboard(puff, BILLBOARD_FACING);
        b3d_hide_entity(source);
        let particle =
            |_| Particle { billboard: b3d_copy_entity(source), kind: None, velocity: Vec3::ZERO, age: 0.0 };
        Self { pool: (0..POOL).map(particle).collect(), next: 0, random: Rng::with_seed(3) }
    }

    pub fn follow(&mut self, car: &Car) {
        let seconds = b3d_delta_time();
        let velocity = b3d_get_physics_body_velocity(car.body);
        let (speed, right) = (velocity.length(), b3d_entity_right(car.entity));
        for (wheel, side) in car.wheels().into_iter().zip([-1.0, 1.0, -1.0, 1.0]) {
            let bottom = b3d_get_drawn_position(wheel.entity) - wheel.radius * Vec3::Y;
            let (depth, slip) =
                (b3d_fluid_depth(bottom.x, bottom.y, bottom.z), wheel.slip.hypot(wheel.side_slip));
            // The rates are particles a second.
            let (kind, rate, throw) = if depth > 0.0 {
                (
                    &SPRAY,
                    8.0 * speed,
                    0.6 * velocity + speed.min(16.0) * (0.22 * side * right + 0.26 * Vec3::Y),
                )
            } else if wheel.ground == Entity::NULL {
                continue;
            } else if wheel.part == DIRT {
                (&DUST, 0.6 * speed + 10.0 * slip, 0.45 * velocity + 0.6 * Vec3::Y)
            } else {
                (&TURF, 0.5 * speed + 10.0 * slip, 0.5 * velocity + 2.5 * Vec3::Y)
            };
            // Rounded at random, so that the mean is the same at any frame rate.
            for _ in 0..(rate.min(110.0) * seconds + self.random.f32()) as u32 {
                let scatter = Vec3::from([(); 3].map(|()| self.random.f32() - 0.5));
                let position = bottom + (depth + 0.15) * Vec3::Y - velocity * seconds * self.random.f32();
                self.emit(kind, position, throw + scatter * (1.0 + 0.2 * throw.length()));
            }
        }
        self.pool.iter_mut().for_each(|particle| particle.advance(seconds));
    }

    fn emit(&mut self, kind: &'static Kind, position: Vec3, velocity: Vec3) {
        let billboard = self.pool[self.next].billboard;
        self.pool[self.next] = Particle { billboard, kind: Some(kind), velocity, age: 0.0 };
        self.next = (self.next + 1) % POOL;
        place(billboard, position);
        tint(billboard, kind.color);
        b3d_set_rotation(billboard, 0.0, 0.0, 360.0 * self.random.f32());
        b3d_show_entity(billboard);
    }
}

impl Particle {
    fn advance(&mut self, seconds: f32) {
        let Some(kind) = self.kind else { return };
        self.age += seconds;
        let fraction = self.age / kind.life;
        if fraction >= 1.0 {
            self.kind = None;
            b3d_hide_entity(self.billboard);
            return;
        }
        self.velocity = self.velocity * (-seconds).exp() + kind.acceleration * seconds * Vec3::Y;
        b3d_translate_entity_vec(self.billboard, self.velocity * seconds);
        b3d_set_scale_vec(
            self.billboard,
            Vec3::splat(kind.radii.0 + (kind.radii.1 - kind.radii.0) * fraction),
        );
        b3d_set_entity_alpha(self.billboard, kind.alpha * (1.0 - fraction));
    }
}
