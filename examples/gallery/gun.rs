//! The gun, its bullets, and the tracers and sparks that show where they went.

use b3d_api::*;
use common::sounds::{burst, clang};
use fastrand::Rng;

use crate::art::*;

/// The layer that bodies start in. Bullets have their own, and sparks are in none, so they collide with nothing.
pub const SCENERY: u32 = 1;
pub const BULLETS: u32 = 2;
/// In m/s.
const MUZZLE_SPEED: f32 = 400.0;
/// From the breech to the muzzle, in metres.
const BARREL: f32 = 1.0;
const FLAME: Color = [255.0, 236.0, 150.0];

struct Bullet {
    entity: Entity,
    /// Where it left the muzzle, until its tracer has been drawn.
    from: Option<Vec3>,
    /// Whether it scores. It does not after the frame of its first hit.
    is_live: bool,
    age: f32,
}

/// A spark or a tracer, which shrinks to nothing.
struct Glow {
    entity: Entity,
    scale: Vec3,
    /// In seconds.
    life: f32,
    age: f32,
}

pub struct Gun {
    breech: Entity,
    sight: Entity,
    bullets: Vec<Bullet>,
    glows: Vec<Glow>,
    shots: usize,
    bang: Sound,
    ping: Sound,
}

impl Gun {
    pub fn new(camera: Entity) -> Self {
        let breech = b3d_create_pivot();
        for (color, width, length, z) in [
            (NAVY, 0.07, BARREL, 0.5),
            (GOLD, 0.09, 0.05, 0.96),
            (WOOD, 0.12, 0.7, 0.3),
            (GOLD, 0.13, 0.03, 0.64),
        ] {
            let part = dress(b3d_create_cylinder(24), [width, length, width], [0.0, 0.0, z], color);
            b3d_set_rotation(part, 90.0, 0.0, 0.0);
            b3d_set_parent(part, breech);
        }
        let at = b3d_transform_point(0.42, -0.52, 1.1, camera, Entity::WORLD);
        b3d_set_position(breech, at.x, at.y, at.z);
        let (bang, ping) = (burst(6000.0, 0.3), clang(900.0, 0.5));
        b3d_set_sound_range(ping, 10.0);
        Self {
            breech,
            bang,
            ping,
            sight: b3d_create_pivot(),
            bullets: Vec::new(),
            glows: Vec::new(),
            shots: 0,
        }
    }

    pub fn shots(&self) -> usize {
        self.shots
    }

    pub fn aim_at(&self, point: Vec3) {
        b3d_set_position(self.sight, point.x, point.y, point.z);
        b3d_point_entity(self.breech, self.sight);
    }

    pub fn fire(&mut self, random: &mut Rng) {
        let muzzle = b3d_transform_point(0.0, 0.0, BARREL, self.breech, Entity::WORLD);
        let aim = b3d_transform_vector(0.0, 0.0, 1.0, self.breech, Entity::WORLD) + 0.001 * scatter(random);
        let entity = dress(b3d_create_sphere(4), [0.03; 3], muzzle, NAVY);
        launch(entity, 0.03, BULLETS, MUZZLE_SPEED * aim.normalize());
        self.bullets.push(Bullet { entity, from: Some(muzzle), is_live: true, age: 0.0 });
        self.shots += 1;
        b3d_emit_sound(self.bang, self.breech);
    }

    /// If the event is a live bullet's, shows the hit and says what was hit.
    pub fn strike(&mut self, event: &ContactEvent, random: &mut Rng) -> Option<Entity> {
        let bullet = self
            .bullets
            .iter_mut()
            .filter(|bullet| bullet.is_live)
            .find(|bullet| [event.a, event.b].contains(&bullet.entity))?;
        let (target, outwards) =
            if bullet.entity == event.b { (event.a, event.normal) } else { (event.b, -event.normal) };
        if let Some(from) = bullet.from.take_if(|_| !event.sensor) {
            self.trace(from, event.point);
            b3d_set_channel_pitch(b3d_emit_sound_at(self.ping, event.point), 0.7 + 0.8 * random.f32());
            for _ in 0..12 {
                let spark = dress(b3d_create_sphere(3), [0.08; 3], event.point + 0.06 * outwards, FLAME);
                launch(spark, 1e-4, 0, 1.5 * outwards + 3.0 * scatter(random));
                self.light(spark, 0.25 + 0.3 * random.f32());
            }
        }
        Some(target)
    }

    fn trace(&mut self, from: Vec3, to: Vec3) {
        // A cone with its tip at the muzzle looks equally wide all the way.
        let tracer = dress(b3d_create_cone(6), [0.09, from.distance(to), 0.09], from.midpoint(to), FLAME);
        b3d_set_world_orientation(
            tracer,
            Quat::from_rotation_arc(Vec3::Y, (from - to).normalize_or(Vec3::Y)),
        );
        self.light(tracer, 0.22);
    }

    fn light(&mut self, entity: Entity, life: f32) {
        b3d_set_entity_fx(entity, FX_FULL_BRIGHT | FX_NO_SHADOW);
        self.glows.push(Glow { entity, scale: b3d_get_scale(entity), life, age: 0.0 });
    }

    pub fn update(&mut self, seconds: f32) {
        for index in 0..self.bullets.len() {
            let bullet = &mut self.bullets[index];
            let at = b3d_get_world_position(bullet.entity);
            (bullet.age, bullet.is_live) = (bullet.age + seconds, bullet.from.is_some());
            if let Some(from) = bullet.from.take_if(|from| from.distance(at) > 30.0) {
                self.trace(from, at);
            }
        }
        self.bullets
            .extract_if(.., |bullet| bullet.age > 2.0)
            .for_each(|bullet| b3d_free_entity(bullet.entity));
        self.glows.extract_if(.., |glow| glow.age >= glow.life).for_each(|glow| b3d_free_entity(glow.entity));
        for Glow { entity, scale, life, age } in &mut self.glows {
            // A spark shrinks all over, and a tracer keeps its length.
            let width = scale.x * (1.0 - *age / *life);
            b3d_set_scale(*entity, width, if scale.y > scale.x { scale.y } else { width }, width);
            *age += seconds;
        }
    }
}

fn launch(entity: Entity, mass: f32, layers: u32, velocity: Vec3) {
    let body = solid(entity, BODY_SPHERE, mass);
    b3d_set_physics_body_layers(body, layers, SCENERY);
    b3d_set_physics_body_velocity(body, velocity.x, velocity.y, velocity.z);
}

/// Each component is from -1 to 1.
fn scatter(random: &mut Rng) -> Vec3 {
    2.0 * Vec3::new(random.f32(), random.f32(), random.f32()) - 1.0
}
