//! A game with every shape, joint and character, which must give the same bits however it is run.

use std::ops::Range;

use b3d_api::*;
use fastrand::Rng;

use crate::support::*;

/// The hash of the whole game. Only a change that is meant to alter results may alter this.
const PINNED: u64 = 0xb89b_a09b_15b9_bd8c;
const STEPS: usize = 600;
const SOLIDS: [i32; 8] =
    [BODY_BOX, BODY_SPHERE, BODY_CAPSULE, BODY_CYLINDER, BODY_CONE, BODY_HULL, BODY_COMPOUND, BODY_MESH];

/// The program's own state, which it rolls back along with the physics.
#[derive(Clone)]
struct Game {
    /// A tetrahedron, which hulls and meshes are copies of.
    model: Entity,
    /// Every entity that has had a body or a character, oldest first. Events are compared by index into this.
    cast: Vec<Entity>,
    loose: Vec<Entity>,
    characters: Vec<Character>,
    carousel: Entity,
    random: Rng,
}

impl Game {
    fn new() -> Self {
        b3d_init_physics();
        let (model, carousel) = (tetrahedron(), b3d_create_pivot());
        let (cast, loose, characters) = Default::default();
        let mut game = Self { model, cast, loose, characters, carousel, random: Rng::with_seed(36) };
        let bowl = game.enlist(bowl(), BODY_MESH, 0.0, [0.0; 3]);
        b3d_set_physics_part_friction(bowl, 0, 0.05);
        b3d_copy_physics_part_settings(bowl, 0, 0, b3d_count_physics_parts(bowl) / 2);
        let paddle = game.enlist(at(child_of(carousel), 2.0, 0.6, 0.0), BODY_BOX, 0.0, [2.0, 0.6, 0.3]);
        b3d_set_physics_body_mode(paddle, MODE_KINEMATIC);
        b3d_set_physics_body_surface_velocity(paddle, 1.0, 0.0, 0.0);
        let gate = game.enlist(at(b3d_create_pivot(), 0.0, 2.0, 0.0), BODY_BOX, 0.0, [3.0, 1.0, 3.0]);
        b3d_set_physics_body_sensor(gate, true);
        for place in 0..200 {
            let [x, y, z] = [place % 7, place / 49, place / 7 % 7].map(|count| count as f32);
            game.spawn([x - 3.0, 1.0 + 0.8 * y, z - 3.0].into());
        }
        game.add_ragdoll(Vec3::new(0.0, 6.0, 0.0));
        game.add_machine(Vec3::new(-5.0, 3.0, 0.0));
        for (shape, x) in CHARACTER_SHAPES.into_iter().zip([-3.0, -1.0, 1.0, 3.0]) {
            let (entity, character) = walker([x, 2.0, -5.5]);
            b3d_set_character_controller_shape(character, shape, 0.3, 1.6);
            game.cast.push(entity);
            game.characters.push(character);
        }
        game
    }

    fn enlist(&mut self, entity: Entity, shape: i32, mass: f32, [width, height, depth]: [f32; 3]) -> Body {
        self.cast.push(entity);
        b3d_create_physics_body(entity, shape, mass, width, height, depth)
    }

    fn spawn(&mut self, Vec3 { x, y, z }: Vec3) -> Body {
        let (entity, shape) =
            (at(b3d_copy_entity(self.model), x, y, z), SOLIDS[self.cast.len() % SOLIDS.len()]);
        b3d_set_rotation(entity, 360.0 * self.random.f32(), 360.0 * self.random.f32(), 0.0);
        let mass = 1.0 + 4.0 * self.random.f32();
        let body = self.enlist(entity, shape, mass, [0.4, 0.6, 0.5]);
        if shape == BODY_COMPOUND {
            b3d_add_physics_body_shape(body, BODY_BOX, [0.5, 0.2, 0.2], Vec3::ZERO, Vec3::ZERO);
            b3d_add_physics_body_shape(body, BODY_SPHERE, [0.3; 3], [0.2, 0.1, 0.0], Vec3::ZERO);
            b3d_set_physics_part_sensor(body, 1, mass > 4.0);
        }
        if shape == BODY_SPHERE {
            b3d_set_physics_body_rolling_resistance(body, 0.05);
        }
        b3d_set_physics_body_restitution(body, 0.4 * self.random.f32());
        self.loose.push(entity);
        body
    }

    fn limb(&mut self, Vec3 { x, y, z }: Vec3) -> Body {
        self.enlist(at(b3d_create_pivot(), x, y, z), BODY_CAPSULE, 4.0, [0.15, 0.4, 0.0])
    }

    fn add_ragdoll(&mut self, middle: Vec3) {
        let trunk = self.limb(middle);
        b3d_create_pin_joint(trunk, self.limb(middle + 0.4 * Vec3::Y), middle + 0.2 * Vec3::Y);
        for [x, y] in [[-0.3, 0.2], [0.3, 0.2], [-0.1, -0.2], [0.1, -0.2]] {
            let below = |depth: f32| middle + Vec3::new(x, y - depth, 0.0);
            let (upper, lower) = (self.limb(below(0.2)), self.limb(below(0.6)));
            b3d_create_cone_twist_joint(trunk, upper, below(0.0), Vec3::NEG_Y, 60.0, 20.0);
            b3d_set_joint_limits(b3d_create_hinge_joint(upper, lower, below(0.4), Vec3::X), 0.0, 130.0);
        }
    }

    /// The joints that a ragdoll lacks, with drives, a target and a break.
    fn add_machine(&mut self, base: Vec3) {
        let along = |count: f32| base + 0.5 * count * Vec3::Z;
        let [a, b, c, d, hand] = [0.0, 1.0, 2.0, 3.0, 6.0].map(|count| self.limb(along(count)));
        b3d_set_joint_servo(b3d_create_slider_joint(Body::WORLD, a, Vec3::X), 2.0, 1.0, 0.7, 400.0);
        let swivel = b3d_create_6dof_joint(a, b, along(0.5));
        b3d_set_joint_axis_limits(swivel, AXIS_ROTATION_Z, f32::NEG_INFINITY, f32::INFINITY);
        b3d_set_joint_axis_motor(swivel, AXIS_ROTATION_Z, 200.0, 50.0);
        b3d_create_distance_joint(b, c, along(1.0), along(2.0));
        b3d_set_joint_break_limits(b3d_create_weld_joint(c, d), 60.0, f32::INFINITY);
        let [first, second, third] = [8.0, 9.0, 10.0]
            .map(along)
            .map(|at| b3d_create_distance_joint(Body::WORLD, self.limb(at), at + 2.0 * Vec3::ONE, at));
        b3d_create_pulley_joint(first, second, 2.0);
        b3d_create_gear_joint(second, third, -0.5);
        b3d_set_joint_spring(third, 3.0, 300.0, 5.0);
        b3d_set_physics_body_target(hand, [0.0, 1.0, 0.0], Quat::IDENTITY, 90.0, 10.0);
    }

    fn control(&mut self, step: usize) {
        b3d_turn_entity(self.carousel, 0.0, 1.0, 0.0);
        let chosen = self.random.usize(..self.loose.len());
        let Vec3 { x, z, .. } = Vec3::new(self.random.f32(), 0.5, self.random.f32()) * 6.0 - 3.0;
        match step % 12 {
            1 => b3d_free_entity(self.loose.swap_remove(chosen)),
            3 => b3d_set_physics_body_velocity(self.spawn(Vec3::new(x, 6.0, z)), 0.0, -60.0, 0.0),
            5 => b3d_apply_physics_force(b3d_get_entity_body(self.loose[chosen]), x, 900.0, z),
            7 => b3d_set_position(self.loose[chosen], x, 5.0, z),
            8 if step % 60 == 8 => _ = b3d_explode([x, 1.0, z], 3.0, 30.0, u32::MAX, u32::MAX),
            9 => b3d_set_scale(self.loose[chosen], 1.2, 0.9, 1.1),
            10 => b3d_character_jump(self.characters[chosen % 4], 3.0),
            _ => b3d_move_character(self.characters[chosen % 4], x, 0.0, z + 1.0),
        }
    }

    /// For each step, a hash of the state, of the entities' positions and of the events in their order.
    fn play(&mut self, steps: Range<usize>) -> Vec<u64> {
        let play_one = |step| {
            self.control(step);
            b3d_step_physics();
            let bits = |vector: Vec3| vector.to_array().map(|number| u64::from(number.to_bits()));
            let mut words = vec![b3d_physics_checksum()];
            words.extend(self.loose.iter().flat_map(|&entity| bits(b3d_get_world_position(entity))));
            for ContactEvent { began, sensor, a, b, point, normal, speed, impulse, .. } in
                b3d_contact_events()
            {
                words.extend([a, b].map(|entity| self.cast.binary_search(&entity).unwrap() as u64));
                words.extend([began, sensor].map(u64::from));
                words.extend([point, normal, Vec3::new(speed, impulse, 0.0)].into_iter().flat_map(bits));
            }
            hash(&words)
        };
        let hashes = steps.map(play_one).collect();
        assert_no_error();
        hashes
    }
}

fn hash(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash, word| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

fn tetrahedron() -> Entity {
    let mesh = b3d_create_mesh();
    for [x, y, z] in [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]] {
        b3d_add_vertex(mesh, 0.2 * x, 0.2 * y, 0.2 * z, 0.0, 0.0);
    }
    for [a, b, c] in [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]] {
        b3d_add_triangle(mesh, a, b, c);
    }
    mesh
}

fn bowl() -> Entity {
    let (mesh, side) = (b3d_create_mesh(), 21);
    for index in 0..side * side {
        let [x, z] = [index / side, index % side].map(|count| 1.5 * (count - side / 2) as f32);
        b3d_add_vertex(mesh, x, 0.03 * (x * x + z * z), z, 0.0, 0.0);
    }
    for corner in (0..side * (side - 1)).filter(|corner| corner % side < side - 1) {
        b3d_add_triangle(mesh, corner, corner + 1, corner + side);
        b3d_add_triangle(mesh, corner + side, corner + 1, corner + side + 1);
    }
    mesh
}

#[track_caller]
fn assert_same(found: &[u64], expected: &[u64]) {
    let differs = found.iter().zip(expected).position(|(found, expected)| found != expected);
    assert_eq!((differs, found.len()), (None, expected.len()), "the first step that differs");
}

/// Each runs in a process of its own, with the lanes capped as it says.
fn assert_pinned(threads: i32) {
    b3d_set_physics_threads(threads);
    let found = hash(&Game::new().play(0..STEPS));
    assert_eq!(found, PINNED, "the hash is {found:#018x}");
}

#[test]
fn four_lanes_on_one_thread_give_the_pinned_hash() {
    isolated(&[("B3D_SIMD", "sse2")], || assert_pinned(1));
}

#[test]
fn eight_lanes_on_three_threads_give_the_pinned_hash() {
    isolated(&[("B3D_SIMD", "avx2")], || assert_pinned(3));
}

#[test]
fn a_game_restored_at_any_point_repeats_every_step_and_every_event() {
    let (mut game, mut hashes, mut saves) = (Game::new(), Vec::new(), Vec::new());
    for step in [30, 90, 300] {
        hashes.extend(game.play(hashes.len()..step));
        assert!(b3d_physics_stats().contacts > 50, "{:?}", b3d_physics_stats());
        saves.push((step, b3d_save_physics(), game.clone()));
    }
    hashes.extend(game.play(hashes.len()..STEPS));

    for (index, threads) in [(1, 4), (0, 1), (2, 2)] {
        let (step, snapshot, mut game) = saves[index].clone();
        b3d_set_physics_threads(threads);
        assert!(b3d_restore_physics(snapshot));
        assert_same(&game.play(step..STEPS), &hashes[step..]);
    }
    assert_eq!(hash(&hashes), PINNED, "the hash is {:#018x}", hash(&hashes));
}

#[test]
fn engines_on_several_threads_do_not_disturb_each_other() {
    let play = |meddles: bool| {
        let mut game = Game::new();
        let play_one = |step| {
            if meddles {
                // A mispredicted input, which is rolled back, and calls with the handles of other threads.
                let snapshot = b3d_save_physics();
                game.clone().play(step + 2..step + 3);
                b3d_restore_physics(snapshot);
                b3d_free_snapshot(snapshot);
                b3d_free_entity(Entity(1));
                b3d_last_error();
            }
            game.play(step..step + 1)
        };
        (0..60).flat_map(play_one).collect::<Vec<u64>>()
    };
    isolated(&[], || {
        let alone = play(false);
        for thread in [false, true, true].map(|meddles| std::thread::spawn(move || play(meddles))) {
            assert_same(&thread.join().unwrap(), &alone);
        }
        assert!(b3d_entity_exists(Entity(1)));
    });
}
