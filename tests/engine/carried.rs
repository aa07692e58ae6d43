//! Static and kinematic bodies below an entity that a body or a character drives.

use b3d_api::*;

use crate::support::*;

const MODES: [i32; 2] = [MODE_STATIC, MODE_KINEMATIC];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Carrier {
    Dynamic,
    Kinematic,
    Character,
}

impl Carrier {
    pub const ALL: [Self; 3] = [Self::Dynamic, Self::Kinematic, Self::Character];

    /// A new world with no gravity, and in it one of these: `size` across, with its centre at the origin.
    pub fn launch(self, size: f32, Vec3 { x, y, z }: Vec3) -> Entity {
        b3d_end();
        b3d_init_physics();
        b3d_set_gravity(0.0, 0.0, 0.0);
        let entity = b3d_create_pivot();
        if self == Self::Character {
            b3d_set_position(entity, 0.0, -size / 2.0, 0.0);
            b3d_move_character(b3d_create_character_controller(entity, size / 2.0, size), x, y, z);
            return entity;
        }
        let body = b3d_create_physics_body(entity, BODY_SPHERE, 1.0, size, 0.0, 0.0);
        b3d_set_physics_body_damping(body, 0.0, 0.0);
        b3d_set_physics_body_mode(body, if self == Self::Dynamic { MODE_DYNAMIC } else { MODE_KINEMATIC });
        b3d_set_physics_body_velocity(body, x, y, z);
        entity
    }
}

/// A box on a new child of `parent`.
fn carried(parent: Entity, mode: i32, size: impl Into<Vec3>, offset: impl Into<Vec3>) -> (Entity, Body) {
    let (size, offset) = (size.into(), offset.into());
    let entity = at(child_of(parent), offset.x, offset.y, offset.z);
    let body = b3d_create_physics_body(entity, BODY_BOX, 0.0, size.x, size.y, size.z);
    b3d_set_physics_body_mode(body, mode);
    (entity, body)
}

fn world_position(entity: Entity) -> Vec3 {
    b3d_get_world_position(entity)
}

#[track_caller]
fn assert_at_entity(body: Body, size: f32) {
    let expected = world_position(b3d_get_physics_body_entity(body));
    let gap = b3d_get_physics_body_position(body).distance(expected);
    assert!(gap <= 1e-5 * size + 1e-6 * expected.length(), "it is {gap} m from its entity at {expected}");
}

#[test]
fn a_body_ends_each_step_at_its_entity_whatever_carries_it() {
    for (carrier, mode) in Carrier::ALL.into_iter().flat_map(|carrier| MODES.map(|mode| (carrier, mode))) {
        for (size, speed, rate, depth) in
            [(0.1, 2.0, 144.0, 0), (1.0, 300.0, 60.0, 3), (10.0, 40.0, 24.0, 40)]
        {
            let root = carrier.launch(size, Vec3::X * speed);
            b3d_set_frame_time(1.0 / rate);
            b3d_set_gravity(0.0, -9.81, 0.0);
            block(0.0, [size, 500.0, 500.0], [0.3 * speed + size, 0.0, 0.0]);
            if carrier != Carrier::Character {
                b3d_set_physics_body_angular_velocity(b3d_get_entity_body(root), 300.0, 700.0, -100.0);
            }
            let parent = (0..depth)
                .fold(root, |parent, _| carried(parent, mode, [size; 3], [0.0, 0.05 * size, 0.0]).0);
            let (_, body) = carried(parent, mode, [size; 3], [0.0, size, 2.0 * size]);
            for _ in 0..rate as usize {
                frame();
                assert_at_entity(body, size);
            }
            assert!(world_position(root).x > 0.1 * speed, "{carrier:?} went nowhere");
            assert_eq!((b3d_get_physics_body_mode(body), b3d_last_error()), (mode, None));
        }
    }
}

#[test]
fn a_sensor_never_loses_its_carrier_and_reports_only_what_its_mode_allows() {
    for (carrier, mode) in Carrier::ALL.into_iter().flat_map(|carrier| MODES.map(|mode| (carrier, mode))) {
        for (size, speed) in [(0.05, 19.0), (0.5, 19.0), (0.5, 300.0), (5.0, 300.0)] {
            let root = carrier.launch(size, Vec3::X * speed);
            let (wall, body) = block(0.0, [size, 99.0, 99.0], [0.31 * speed, 0.0, 0.0]);
            b3d_set_physics_body_restitution(body, 0.8);
            let centre = b3d_get_world_position(root).y.abs();
            let (sensor, body) = carried(root, mode, [1.5 * size; 3], [0.0, centre, 0.0]);
            b3d_set_physics_body_sensor(body, true);
            steps(60);
            let events = b3d_contact_events();
            let with = |other| events.iter().filter(move |it| it.sensor && [it.a, it.b].contains(&other));
            let began: Vec<bool> = with(root).map(|event| event.began).collect();
            assert_eq!(began, [true], "{carrier:?}, mode {mode}, {size} m, {speed} m/s");
            assert!(with(root).all(|event| event.b == sensor));
            assert!(mode == MODE_KINEMATIC || with(wall).count() == 0);
        }
    }
}

#[test]
fn a_sensor_does_not_report_what_lies_beyond_the_wall_that_stops_its_carrier() {
    let root = Carrier::Dynamic.launch(0.5, Vec3::X * 300.0);
    b3d_set_physics_body_sensor(carried(root, MODE_STATIC, [0.6; 3], Vec3::ZERO).1, true);
    block(0.0, [0.2, 9.0, 9.0], [11.0, 0.0, 0.0]);
    let (hidden, _) = block(1.0, [0.5; 3], [13.0, 0.0, 0.0]);
    steps(10);
    assert!(b3d_contact_events().iter().all(|event| event.b != hidden));
}

/// A deck on a carrier, with a crate on it. Gravity acts only on the crate.
fn loaded_deck(carrier: Carrier, mode: i32, size: f32) -> (Entity, Entity, Body) {
    let root = carrier.launch(size, Vec3::ZERO);
    b3d_set_gravity(0.0, -9.81, 0.0);
    match carrier {
        Carrier::Character => b3d_set_character_gravity_scale(b3d_get_entity_character(root), 0.0),
        _ => b3d_set_physics_body_gravity_scale(b3d_get_entity_body(root), 0.0),
    }
    let (deck, body) = carried(root, mode, Vec3::new(8.0, 0.1, 8.0) * size, Vec3::Y * 2.0 * size);
    b3d_set_physics_body_friction(body, 1.0);
    let (_, rider) = block(5.0, [size; 3], (world_position(deck) + Vec3::new(-1.0, 0.55, 0.0) * size).into());
    b3d_set_physics_body_friction(rider, 1.0);
    b3d_set_physics_body_damping(rider, 0.0, 0.0);
    (root, deck, rider)
}

/// Where a body is in an entity's axes.
fn offset_of(body: Body, entity: Entity) -> Vec3 {
    b3d_get_world_orientation(entity).conjugate()
        * (b3d_get_physics_body_position(body) - world_position(entity))
}

#[test]
fn a_deck_carries_its_rider_as_the_carrier_speeds_up() {
    for (carrier, mode) in Carrier::ALL.into_iter().flat_map(|carrier| MODES.map(|mode| (carrier, mode))) {
        for size in [0.1, 1.0, 10.0] {
            let (root, deck, rider) = loaded_deck(carrier, mode, size);
            let (engine, acceleration) = (b3d_get_entity_body(root), Vec3::new(4.0, 2.0, 0.0));
            steps(60);
            let start = offset_of(rider, deck);
            for step in 1..=300 {
                let Vec3 { x, y, z } = acceleration * step as f32 / 60.0;
                match carrier {
                    Carrier::Dynamic => b3d_apply_physics_force(engine, acceleration.x, acceleration.y, 0.0),
                    Carrier::Kinematic => b3d_set_physics_body_velocity(engine, x, y, z),
                    Carrier::Character => b3d_move_character(b3d_get_entity_character(root), x, y, z),
                }
                b3d_step_physics();
            }
            let slip = offset_of(rider, deck).distance(start);
            assert!(slip < 0.01, "{carrier:?}, mode {mode}, {size} m: it slipped {slip} m");
            assert!(b3d_get_physics_body_velocity(rider).distance(5.0 * acceleration) < 0.05);
            assert_near(b3d_get_physics_body_velocity(b3d_get_entity_body(deck)), 5.0 * acceleration);
        }
    }
}

#[test]
fn a_turning_deck_carries_a_rider_and_a_character_as_one_that_drives_itself_does() {
    let ride = |mode, is_carried| {
        let (root, deck, rider) = loaded_deck(Carrier::Dynamic, mode, 1.0);
        let (passenger, _) = walker([2.0, 2.05, 0.0]);
        let engine = b3d_get_entity_body(if is_carried { root } else { deck });
        b3d_set_physics_body_angular_velocity(engine, 0.0, 45.0, 0.0);
        b3d_set_physics_body_velocity(engine, 0.0, 0.0, 0.5);
        steps(300);
        assert_within(b3d_get_physics_body_angular_velocity(rider).y, 45.0, 0.1);
        [b3d_get_physics_body_position(rider), position(passenger)]
    };
    let expected = ride(MODE_KINEMATIC, false);
    for mode in MODES {
        ride(mode, true).into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected));
    }
}

#[test]
fn a_character_stays_on_a_thin_deck_whose_carrier_lands_hard() {
    for height in [1.0, 10.0, 100.0] {
        b3d_end();
        ground();
        let (root, body) = block(100.0, [2.0; 3], [0.0, height + 1.0, 0.0]);
        b3d_set_physics_body_damping(body, 0.0, 0.0);
        let (deck, _) = carried(root, MODE_KINEMATIC, [6.0, 0.05, 6.0], [0.0, 3.0, 0.0]);
        let (_, character) = walker([2.0, height + 4.025, 0.0]);
        for _ in 0..360 {
            b3d_step_physics();
            let above = feet(character).y - world_position(deck).y;
            assert!(above > 0.0, "{above} m after a fall of {height} m");
        }
        assert_within(feet(character).y, 4.025, 0.01);
    }
}

#[test]
fn riders_stay_on_a_thin_deck_whose_carrier_crashes() {
    for (mode, size, speed) in
        [(MODE_STATIC, 0.1, 10.0), (MODE_KINEMATIC, 1.0, 60.0), (MODE_STATIC, 10.0, 250.0)]
    {
        let (root, deck, lower) = loaded_deck(Carrier::Dynamic, mode, size);
        let (_, upper) =
            block(5.0, [size; 3], (b3d_get_physics_body_position(lower) + Vec3::Y * size).into());
        b3d_set_physics_body_damping(upper, 0.0, 0.0);
        block(0.0, [size; 3], [0.0, -0.505 * speed - size, 0.0]);
        for body in [b3d_get_entity_body(root), lower, upper] {
            b3d_set_physics_body_velocity(body, 0.0, -speed, 0.0);
        }
        for _ in 0..60 {
            b3d_step_physics();
            let heights = [lower, upper].map(|rider| offset_of(rider, deck).y / size);
            assert!(heights[0] > 0.4 && heights[1] > 1.3, "{heights:?} at {size} m and {speed} m/s");
        }
        assert!(b3d_get_physics_body_velocity(b3d_get_entity_body(root)).length() < 0.1);
    }
}

#[test]
fn a_solid_child_does_not_push_its_carrier_and_all_fall_asleep() {
    for mode in MODES {
        b3d_end();
        ground();
        let (root, body) = block(10.0, [4.0, 1.0, 4.0], [0.0, 0.7, 0.0]);
        carried(root, mode, [1.0, 2.0, 1.0], [0.0, 0.8, 0.0]);
        // It lies on the carrier, against the child.
        let (_, load) = block(1.0, [1.0; 3], [1.0, 1.7, 0.0]);
        steps(180);
        assert!(position(root).distance(0.5 * Vec3::Y) < 0.01, "{}", position(root));
        assert!(b3d_is_physics_body_sleeping(body) && b3d_is_physics_body_sleeping(load));
        assert_eq!(b3d_physics_stats().awake_bodies, 0);
    }
}

#[test]
fn a_sleeping_carrier_that_is_struck_takes_its_child_along_in_that_step() {
    let root = Carrier::Dynamic.launch(1.0, Vec3::ZERO);
    let (_, child) = carried(root, MODE_KINEMATIC, [0.5; 3], [0.0, 3.0, 0.0]);
    steps(60);
    assert_eq!(b3d_physics_stats().awake_bodies, 0);
    b3d_set_physics_body_velocity(block(50.0, [0.5; 3], [-9.0, 0.0, 0.0]).1, 100.0, 0.0, 0.0);
    for _ in 0..20 {
        b3d_step_physics();
        assert_at_entity(child, 1.0);
    }
    assert!(position(root).x > 10.0);
}

#[test]
fn a_kinematic_child_moves_on_its_carrier_at_an_even_speed_at_any_frame_rate() {
    for carrier in Carrier::ALL {
        for rate in [20.0, 60.0, 144.0] {
            let (arm, body) =
                carried(carrier.launch(1.0, Vec3::X * 50.0), MODE_KINEMATIC, [0.5; 3], Vec3::ZERO);
            b3d_set_frame_time(1.0 / rate);
            for number in 1..=rate as usize / 2 {
                b3d_translate_entity(arm, 0.0, 0.0, 3.0 / rate);
                frame();
                let velocity = b3d_get_physics_body_velocity(body);
                assert!(number < 3 || velocity.abs_diff_eq(Vec3::new(50.0, 0.0, 3.0), 0.01), "{velocity}");
            }
            steps(1);
            assert_at_entity(body, 1.0);
        }
    }
}

#[test]
fn a_child_is_teleported_with_its_carrier_and_sweeps_nothing_aside() {
    for (carrier, mode) in
        [Carrier::Dynamic, Carrier::Character].into_iter().flat_map(|it| MODES.map(|mode| (it, mode)))
    {
        let root = carrier.launch(1.0, Vec3::ZERO);
        let (_, body) = carried(root, mode, [1.0; 3], [0.0, 3.0, 0.0]);
        let (bystander, _) = block(1.0, [1.0; 3], [3.0, 3.0, 0.0]);
        b3d_translate_entity(root, 6.0, 0.0, 0.0);
        assert_at_entity(body, 1.0);
        steps(2);
        assert_at_entity(body, 1.0);
        assert_eq!(position(bystander), Vec3::new(3.0, 3.0, 0.0));
    }
}

#[test]
fn a_child_follows_each_change_of_what_carries_it() {
    let changes: [fn(Entity, Entity); 9] = [
        |_, child| b3d_set_parent(child, Entity::WORLD),
        |root, _| b3d_free_physics_body(b3d_get_entity_body(root)),
        |root, _| b3d_set_physics_body_mode(b3d_get_entity_body(root), MODE_STATIC),
        |root, _| b3d_move_character(b3d_create_character_controller(root, 0.3, 1.0), 0.0, 0.0, 9.0),
        |root, _| {
            b3d_set_physics_body_velocity(
                b3d_create_physics_body(root, BODY_SPHERE, 1.0, 1.0, 0.0, 0.0),
                0.0,
                5.0,
                0.0,
            )
        },
        |root, _| b3d_set_scale(root, 2.0, 2.0, 2.0),
        |_, child| b3d_set_physics_body_enabled(b3d_get_entity_body(child), false),
        |_, child| b3d_set_physics_body_mode(b3d_get_entity_body(child), MODE_STATIC),
        |_, child| {
            b3d_set_physics_body_mode(b3d_get_entity_body(child), MODE_KINEMATIC);
            b3d_set_physics_body_velocity(b3d_get_entity_body(child), 0.0, 0.0, 0.0);
        },
    ];
    for (change, mode) in changes.into_iter().flat_map(|change| MODES.map(|mode| (change, mode))) {
        let root = Carrier::Dynamic.launch(1.0, Vec3::X * 30.0);
        let (child, body) = carried(root, mode, [0.5; 3], [0.0, 3.0, 0.0]);
        let (_, grandchild) = carried(child, mode, [0.5; 3], [0.0, 3.0, 0.0]);
        steps(5);
        change(root, child);
        for _ in 0..5 {
            b3d_step_physics();
            assert_at_entity(body, 1.0);
            assert_at_entity(grandchild, 1.0);
        }
        assert_no_error();
    }
}

#[test]
fn a_carrier_below_a_sheared_entity_keeps_its_scale_as_that_turns() {
    let root = Carrier::Dynamic.launch(0.1, Vec3::ZERO);
    b3d_set_scale(root, 1.0, 2.0, 1.0);
    b3d_set_physics_body_angular_velocity(b3d_get_entity_body(root), 100.0, 200.0, 300.0);
    // It keeps an even world scale, to within rounding.
    let sheared = at(b3d_create_pivot(), 9.0, 0.0, 0.0);
    b3d_set_rotation(sheared, 0.0, 0.0, 45.0);
    b3d_set_parent(sheared, root);
    let carrier = child_of(sheared);
    b3d_set_rotation(carrier, 0.0, 0.0, 45.0);
    b3d_create_physics_body(carrier, BODY_BOX, 1.0, 1.0, 1.0, 1.0);
    let (_, body) = carried(carrier, MODE_STATIC, [1.0; 3], [5.0, 0.0, 0.0]);
    for _ in 0..200 {
        b3d_step_physics();
        assert_at_entity(body, 10.0);
    }
}

#[test]
fn a_child_that_becomes_dynamic_is_thrown_with_the_velocity_that_it_had() {
    let root = Carrier::Dynamic.launch(1.0, Vec3::X * 30.0);
    b3d_set_physics_body_angular_velocity(b3d_get_entity_body(root), 0.0, 0.0, 2f32.to_degrees());
    let (child, body) = carried(root, MODE_KINEMATIC, [0.5; 3], [0.0, 3.0, 0.0]);
    steps(7);
    b3d_set_physics_body_mode(body, MODE_DYNAMIC);
    let arm = world_position(child) - world_position(root);
    assert_near(b3d_get_physics_body_velocity(body), Vec3::X * 30.0 + (2.0 * Vec3::Z).cross(arm));
}

#[test]
fn a_snapshot_holds_what_is_carried() {
    let (root, deck, _) = loaded_deck(Carrier::Dynamic, MODE_KINEMATIC, 1.0);
    b3d_set_physics_body_constant_force(b3d_get_entity_body(root), 3.0, 1.0, 0.0);
    steps(20);
    b3d_translate_entity(deck, 0.0, 0.01, 0.0);
    let snapshot = b3d_save_physics();
    let play = || {
        steps(20);
        b3d_set_parent(deck, Entity::WORLD);
        steps(20);
        b3d_free_entity(root);
        b3d_physics_checksum()
    };
    let first = play();
    assert!(b3d_restore_physics(snapshot));
    assert_eq!(play(), first);
}
