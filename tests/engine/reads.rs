//! Reading never changes a simulation, and sees the edits that are pending.

use b3d_api::*;
use fastrand::Rng;

use crate::support::*;

const ALL: u32 = u32::MAX;

fn vector(rng: &mut Rng, size: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| size * (2.0 * rng.f32() - 1.0)))
}

/// A crowd of entities, which random calls change.
struct Game {
    entities: Vec<Entity>,
    joints: Vec<Joint>,
    snapshot: Option<(Snapshot, Vec<Entity>, Vec<Joint>)>,
}

impl Game {
    fn new(rng: &mut Rng) -> Self {
        b3d_end();
        ground();
        let entities = (0..16).map(|_| spawn(rng)).collect();
        Self { entities, joints: Vec::new(), snapshot: None }
    }

    fn pick(&self, rng: &mut Rng) -> Entity {
        self.entities[rng.usize(..self.entities.len())]
    }

    /// Many of these calls are refused, which does no harm.
    fn edit(&mut self, rng: &mut Rng) {
        let (entity, other) = (self.pick(rng), self.pick(rng));
        let (body, offset @ Vec3 { x, y, z }) = (b3d_get_entity_body(entity), vector(rng, 0.5));
        let part = rng.i32(0..3);
        match rng.usize(..29) {
            0..=2 => b3d_translate_entity(entity, x, y.abs(), z),
            3..=4 => b3d_turn_entity(entity, 90.0 * x, 90.0 * y, 90.0 * z),
            5 => b3d_set_position(entity, 0.0, 2.0, 0.0),
            6 => b3d_set_position(entity, 0.0, 50.0, 0.0),
            7 => b3d_set_scale(entity, 1.0 + x, 1.0 + y, 1.0 + z),
            8..=9 => b3d_set_parent(entity, if x < -0.3 { Entity::WORLD } else { other }),
            10..=12 => _ = b3d_add_physics_body_shape(body, BODY_BOX, [0.4; 3], offset, 90.0 * offset),
            13 => b3d_set_physics_body_mode(body, rng.i32(0..3)),
            14 => b3d_set_physics_body_velocity(body, 9.0 * x, 9.0 * y, 9.0 * z),
            15 => b3d_set_physics_body_sensor(body, x < 0.0),
            16 => b3d_set_physics_body_enabled(body, x < 0.3),
            17 => b3d_move_character(b3d_get_entity_character(entity), 9.0 * x, 0.0, 9.0 * z),
            18 => {
                self.joints.push(b3d_create_distance_joint(body, b3d_get_entity_body(other), offset, -offset))
            }
            19 => self.entities.push(spawn(rng)),
            20 => give_body(entity, rng),
            21 => {
                b3d_free_entity(entity);
                self.entities.retain(|&entity| b3d_entity_exists(entity));
                self.entities.push(spawn(rng));
            }
            24 => b3d_remove_physics_part(body, part),
            25 => b3d_set_physics_part_pose(body, part, offset, 90.0 * offset),
            26 => b3d_set_physics_part_sensor(body, part, x < 0.0),
            27 => b3d_set_physics_part_friction(body, part, x.abs()),
            28 => b3d_set_character_enabled(b3d_get_entity_character(entity), x < 0.0),
            22 => self.snapshot = Some((b3d_save_physics(), self.entities.clone(), self.joints.clone())),
            _ => {
                if let Some((snapshot, entities, joints)) = self.snapshot.take() {
                    b3d_restore_physics(snapshot);
                    (self.entities, self.joints) = (entities, joints);
                }
            }
        }
    }

    fn read(&self, rng: &mut Rng) {
        let entity = self.pick(rng);
        let (body, character) = (b3d_get_entity_body(entity), b3d_get_entity_character(entity));
        let (point, delta) = (vector(rng, 3.0), vector(rng, 9.0));
        match rng.usize(..12) {
            0 => _ = b3d_ray_cast(point, delta, ALL),
            1 => _ = b3d_ray_cast_all(point, delta, ALL),
            2 => _ = b3d_sphere_cast(point, delta, 0.2, ALL),
            3 => _ = b3d_overlap_sphere(point.x, point.y, point.z, 2.0, ALL),
            4 => _ = (b3d_get_physics_body_position(body), b3d_get_physics_body_velocity(body)),
            5 => _ = (b3d_get_physics_body_center_of_mass(body), b3d_is_physics_body_sleeping(body)),
            6 => _ = (b3d_get_world_position(entity), b3d_get_drawn_position(entity)),
            7 => _ = (b3d_physics_checksum(), b3d_physics_stats()),
            8 => _ = (b3d_get_contacts(entity), b3d_get_contact_points(entity), b3d_contact_events()),
            9 => _ = b3d_character_shape_fits(character, CHARACTER_BOX, 0.5, 1.0),
            10 => _ = (b3d_get_character_position(character), b3d_get_character_ground_entity(character)),
            _ => _ = rng.choice(&self.joints).map(|&joint| b3d_get_joint_position(joint)),
        }
    }
}

fn spawn(rng: &mut Rng) -> Entity {
    let Vec3 { x, y, z } = vector(rng, 1.5);
    let entity = at(b3d_create_pivot(), x, y + 1.8, z);
    give_body(entity, rng);
    entity
}

fn give_body(entity: Entity, rng: &mut Rng) {
    if rng.usize(..8) == 0 {
        b3d_create_character_controller(entity, 0.3, 1.2);
        return;
    }
    let shape = [BODY_BOX, BODY_SPHERE, BODY_COMPOUND][rng.usize(..3)];
    let body = b3d_create_physics_body(entity, shape, f32::from(rng.u8(..3)), 0.7, 0.7, 0.7);
    if rng.usize(..3) == 0 {
        b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    }
}

/// The checksum after each frame of a game, with reads from `reader` between all its calls.
fn play(seed: u64, mut reader: Option<Rng>) -> Vec<u64> {
    let rng = &mut Rng::with_seed(seed);
    let mut game = Game::new(rng);
    let mut play_frame = || {
        b3d_set_frame_time([0.004, 1.0 / 60.0, 0.05][rng.usize(..3)]);
        for _ in 0..rng.usize(..8) {
            game.edit(rng);
            if let Some(reader) = &mut reader {
                (0..reader.usize(..3)).for_each(|_| game.read(reader));
            }
        }
        frame();
        b3d_physics_checksum()
    };
    (0..60).map(|_| play_frame()).collect()
}

#[test]
fn random_reads_between_random_edits_change_no_checksum() {
    for seed in 0..40 {
        let expected = play(seed, None);
        assert_ne!(expected[0], expected[59]);
        let found = play(seed, Some(Rng::with_seed(!seed)));
        assert_eq!(found.iter().zip(&expected).position(|(a, b)| a != b), None, "seed {seed}");
    }
}

#[test]
fn after_any_edit_a_query_finds_each_convex_body_at_its_entity() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::new(rng);
        for number in 0..200 {
            game.edit(rng);
            if number % 7 == 0 {
                frame();
            }
            for &entity in &game.entities {
                let body = b3d_get_entity_body(entity);
                let is_absent = || !b3d_overlap_sphere(0.0, 0.0, 0.0, 4e4, ALL).contains(&entity);
                let is_centred = || b3d_get_physics_body_center_of_mass(body) == Vec3::ZERO;
                if !body.is_null() && is_centred() && !is_absent() {
                    let Vec3 { x, y, z } = b3d_get_world_position(entity);
                    assert!(
                        b3d_overlap_sphere(x, y, z, 1e-3, ALL).contains(&entity),
                        "seed {seed}, edit {number}"
                    );
                }
            }
        }
    }
}

#[test]
fn after_any_edits_a_step_leaves_each_body_at_its_entity() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::new(rng);
        for number in 0..100 {
            (0..rng.usize(..5)).for_each(|_| game.edit(rng));
            b3d_step_physics();
            for &entity in &game.entities {
                let (body, expected) = (b3d_get_entity_body(entity), b3d_get_world_position(entity));
                let gap = || b3d_get_physics_body_position(body).distance(expected);
                assert!(body.is_null() || gap() < 1e-3, "{} m, seed {seed}, step {number}", gap());
            }
        }
    }
}

#[test]
fn queries_see_each_new_part_of_a_compound_as_they_will_once_it_is_built() {
    for (mode, size) in [(MODE_STATIC, 0.01), (MODE_KINEMATIC, 1.0), (MODE_DYNAMIC, 100.0)] {
        b3d_end();
        b3d_init_physics();
        let entity = b3d_create_pivot();
        let body = b3d_create_physics_body(entity, BODY_COMPOUND, 0.0, 0.0, 0.0, 0.0);
        b3d_set_physics_body_mode(body, mode);
        let place = |index: usize| Vec3::new(2.0 * index as f32, 0.0, 0.0) * size;
        for index in 0..70 {
            b3d_add_physics_body_shape(body, BODY_BOX, [size; 3], place(index), Vec3::ZERO);
            b3d_set_position(entity, 0.0, index as f32 * size, 0.0);
            let lift = position(entity);
            let look = || {
                let down = |part| b3d_ray_cast(lift + place(part) + Vec3::Y * size, Vec3::NEG_Y * size, ALL);
                for part in 0..=index {
                    assert_within(down(part).unwrap().distance / size, 0.5, 1e-3);
                }
                assert_eq!(down(index + 1), None);
                // From inside its first part, and from before that.
                assert_eq!(b3d_ray_cast(lift, place(99), ALL), None);
                assert_eq!(b3d_ray_cast_all(lift - place(1), place(99), ALL).len(), 1);
                assert_within(b3d_get_physics_body_center_of_mass(body).x / size, index as f32, 1e-3);
            };
            look();
            if index % 30 == 20 {
                b3d_set_physics_body_friction(body, 0.5);
                look();
            }
        }
    }
}

#[test]
fn a_character_has_no_room_where_a_part_has_just_been_added() {
    let (_, character) = walker([0.0; 3]);
    let body = b3d_create_physics_body(b3d_create_pivot(), BODY_COMPOUND, 0.0, 0.0, 0.0, 0.0);
    assert!(b3d_character_shape_fits(character, CHARACTER_CAPSULE, 0.3, 3.0));
    b3d_add_physics_body_shape(body, BODY_BOX, [2.0, 0.5, 2.0], [0.0, 2.5, 0.0], Vec3::ZERO);
    assert!(!b3d_character_shape_fits(character, CHARACTER_CAPSULE, 0.3, 3.0));
}
