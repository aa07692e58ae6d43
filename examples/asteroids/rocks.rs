//! Rocks, which break into smaller ones.

use std::collections::BTreeMap;

use b3d_api::*;
use common::art::{blend, noise};
use fastrand::Rng;

use crate::field::{self, HALF, ROCK};
use crate::sparks::Sparks;

/// The radius in metres, the speed in m/s and the points of each size, largest first.
const SIZES: [(f32, f32, u32); 3] = [(4.4, 4.0, 20), (2.5, 7.0, 50), (1.3, 10.0, 100)];
/// No wave starts nearer to the ship than this, in metres.
const BERTH: f32 = 20.0;

struct Rock {
    size: usize,
    velocity: Vec3,
    /// Degrees a second.
    spin: Vec3,
}

pub struct Rocks {
    sources: [Entity; 4],
    rocks: BTreeMap<Entity, Rock>,
    blast: Sound,
}

impl Rocks {
    pub fn new(random: &mut Rng) -> Self {
        Self {
            sources: [(); 4].map(|()| create_rock(100.0 * random.f32())),
            rocks: BTreeMap::new(),
            blast: field::audible(common::sounds::burst(700.0, 0.9)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rocks.is_empty()
    }

    /// Replaces any rocks that are left.
    pub fn start_wave(&mut self, wave: u32, ship: Vec3, random: &mut Rng) {
        std::mem::take(&mut self.rocks).into_keys().for_each(b3d_free_entity);
        while self.rocks.len() < (2 + 2 * wave as usize).min(14) {
            let at = HALF * (2.0 * Vec3::new(random.f32(), random.f32(), 0.0) - 1.0);
            if at.distance(ship) > BERTH {
                self.add(0, at, field::any_direction(random), random);
            }
        }
    }

    pub fn update(&self, seconds: f32) {
        for (&entity, Rock { size, velocity, spin }) in &self.rocks {
            field::drift(entity, seconds * velocity, SIZES[*size].0);
            b3d_turn_entity(entity, seconds * spin.x, seconds * spin.y, seconds * spin.z);
        }
    }

    /// The position and velocity of the rock that is nearest to a point.
    pub fn nearest(&self, point: Vec3) -> Option<(Vec3, Vec3)> {
        let rocks = self.rocks.iter().map(|(&entity, rock)| (b3d_get_world_position(entity), rock.velocity));
        rocks.min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)))
    }

    /// Breaks a rock and returns its points, unless something else has broken it in this frame.
    pub fn shatter(&mut self, entity: Entity, sparks: &mut Sparks, random: &mut Rng) -> u32 {
        let Some(Rock { size, .. }) = self.rocks.remove(&entity) else { return 0 };
        let (at, (radius, _, points)) = (b3d_get_world_position(entity), SIZES[size]);
        b3d_free_entity(entity);
        // A smaller rock sounds higher and shorter.
        b3d_set_channel_pitch(b3d_emit_sound_at(self.blast, at), 3.5 / radius);
        sparks.explode(at, radius, Vec3::new(255.0, 140.0, 48.0), random);
        if size + 1 < SIZES.len() {
            let away = field::any_direction(random);
            for way in [away, -away] {
                self.add(size + 1, at + 0.5 * radius * way, way, random);
            }
        }
        points
    }

    fn add(&mut self, size: usize, at: Vec3, direction: Vec3, random: &mut Rng) {
        let (entity, (radius, speed, _)) = (field::spawn(self.sources[random.usize(..4)], at), SIZES[size]);
        let color = blend(Vec3::new(176.0, 136.0, 108.0), Vec3::new(140.0, 142.0, 156.0), random.f32());
        b3d_set_entity_color(entity, color.x, color.y, color.z);
        b3d_set_scale(entity, radius, radius, radius);
        b3d_set_rotation(entity, 360.0 * random.f32(), 360.0 * random.f32(), 0.0);
        b3d_set_entity_radius(entity, 0.95 * radius);
        let spin = 20.0 * speed * (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5);
        self.rocks
            .insert(entity, Rock { size, velocity: speed * (0.6 + 0.8 * random.f32()) * direction, spin });
    }
}

/// A hidden lump of radius about 1: an octahedron whose faces are subdivided, and displaced in and out.
fn create_rock(seed: f32) -> Entity {
    const CUTS: i32 = 4;
    let rock = b3d_create_mesh();
    for octant in 0..8 {
        let signs = Vec3::from_array([1, 2, 4].map(|bit| if octant & bit == 0 { 1.0 } else { -1.0 }));
        let vertex = |(x, y): (i32, i32)| {
            let way = (signs * Vec3::new(x as f32, y as f32, (CUTS - x - y) as f32)).normalize();
            let bump = |scale: f32| {
                noise(seed + scale * (way.x + 0.7 * way.z), seed + scale * (way.y - 0.6 * way.z))
            };
            let Vec3 { x, y, z } = way * (0.66 + 0.45 * bump(1.3) + 0.22 * bump(5.0));
            b3d_add_vertex(rock, x, y, z, 0.0, 0.0)
        };
        for (x, y) in (0..CUTS).flat_map(|x| (0..CUTS - x).map(move |y| (x, y))) {
            let pair = [[(x, y), (x + 1, y), (x, y + 1)], [(x + 1, y), (x + 1, y + 1), (x, y + 1)]];
            for [a, b, c] in
                pair.into_iter().take(if x + y + 1 < CUTS { 2 } else { 1 }).map(|it| it.map(vertex))
            {
                let (b, c) = if signs.element_product() > 0.0 { (b, c) } else { (c, b) };
                b3d_add_triangle(rock, a, b, c);
            }
        }
    }
    b3d_set_entity_surface(rock, 0.0, 0.9);
    b3d_set_entity_type(rock, ROCK);
    b3d_hide_entity(rock);
    rock
}
