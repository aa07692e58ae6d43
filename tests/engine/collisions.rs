//! The classic collisions: methods, responses and the lists of hits.

use b3d_api::*;
use fastrand::Rng;

use crate::support::*;

pub const MOVER: i32 = 1;
pub const WALL: i32 = 2;
const METHODS: [i32; 3] = [COLLIDE_SPHERE, COLLIDE_POLYGON, COLLIDE_BOX];

pub fn typed(entity: Entity, kind: i32) -> Entity {
    b3d_set_entity_type(entity, kind);
    entity
}

/// A sphere of radius 1.
pub fn mover(x: f32, y: f32, z: f32) -> Entity {
    typed(at(b3d_create_pivot(), x, y, z), MOVER)
}

pub fn wall(x: f32, y: f32, z: f32) -> Entity {
    typed(at(b3d_create_cube(), x, y, z), WALL)
}

/// Moves an entity along the world's axes, and gives where the update leaves it.
pub fn push(entity: Entity, x: f32, y: f32, z: f32) -> Vec3 {
    let goal = b3d_get_world_position(entity) + Vec3::new(x, y, z);
    b3d_set_world_position(entity, goal.x, goal.y, goal.z);
    b3d_update_world();
    b3d_get_world_position(entity)
}

pub fn hit_entities(entity: Entity) -> Vec<Entity> {
    b3d_entity_collisions(entity).iter().map(|hit| hit.entity).collect()
}

/// A wide sheet through the origin with no thickness, rolled by some degrees.
fn sheet(roll: f32) -> Entity {
    let sheet = wall(0.0, 0.0, 0.0);
    b3d_set_scale(sheet, 100.0, 0.0, 100.0);
    b3d_set_rotation(sheet, 0.0, 0.0, roll);
    sheet
}

#[test]
fn no_speed_takes_a_mover_through_a_target_and_both_parties_hear_of_it() {
    for method in METHODS {
        b3d_clear_world();
        b3d_collisions(MOVER, WALL, method, RESPONSE_STOP);
        let (ball, target) = (mover(0.0, 0.0, 0.0), wall(0.0, 0.0, 5.0));
        wall(0.0, 0.0, 9.0);
        assert_near(push(ball, 0.0, 0.0, 100_000.0), [0.0, 0.0, 3.0]);
        let (&[hit], &[felt]) = (&b3d_entity_collisions(ball)[..], &b3d_entity_collisions(target)[..]) else {
            panic!("method {method} gave {:?}", b3d_entity_collisions(ball));
        };
        assert_eq!((hit.entity, felt.entity, hit.material), (target, ball, 0));
        assert_near(hit.point, [0.0, 0.0, 4.0]);
        assert_near(hit.normal, Vec3::NEG_Z);
        assert_near(felt.normal, Vec3::Z);
        assert_within(hit.distance, 3.0, 1e-3);
        assert_eq!([WALL, MOVER].map(|kind| b3d_entity_collided(ball, kind)), [target, Entity::NULL]);

        assert_near(push(ball, 0.0, 0.0, 0.01), [0.0, 0.0, 3.0]);
        assert_near(push(ball, 0.0, 0.0, -1.0), [0.0, 0.0, 2.0]);
        assert_eq!([ball, target].map(hit_entities), [[], []]);
    }
    assert_no_error();
}

#[test]
fn each_method_meets_its_own_shape_and_zero_takes_the_targets_mode() {
    let target = wall(0.0, 0.0, 10.0);
    b3d_set_scale(target, 1.0, 1.0, 2.0);
    b3d_set_entity_radius(target, 3.0);
    b3d_set_entity_box(target, [-1.0, -1.0, -2.5], [1.0, 1.0, 0.0]);
    for (shape, stop) in [(COLLIDE_SPHERE, 6.0), (COLLIDE_POLYGON, 7.0), (COLLIDE_BOX, 4.0), (0, 20.0)] {
        for (method, mode) in [(shape, 0), (0, shape)] {
            b3d_collisions(MOVER, WALL, method, RESPONSE_STOP);
            b3d_set_entity_collision_mode(target, mode);
            assert_within(push(mover(0.0, 0.0, 0.0), 0.0, 0.0, 20.0).z, stop, 1e-3);
        }
    }
}

#[test]
fn edges_and_corners_are_round_to_a_sphere_under_any_turn_and_mirror() {
    for method in [COLLIDE_POLYGON, COLLIDE_BOX] {
        b3d_clear_world();
        b3d_collisions(MOVER, WALL, method, RESPONSE_STOP);
        let target = wall(0.0, 0.0, 0.0);
        assert_within(push(mover(1.6, 0.0, -9.0), 0.0, 0.0, 20.0).z, -1.8, 1e-3);
        assert_within(push(mover(1.48, 1.64, -9.0), 0.0, 0.0, 20.0).z, -1.6, 1e-3);
        assert_within(push(mover(1.8, 1.8, -9.0), 0.0, 0.0, 20.0).z, 11.0, 1e-3);
        b3d_set_scale(target, -3.0, 1.0, 1.0);
        b3d_set_rotation(target, 0.0, 90.0, 0.0);
        assert_within(push(mover(0.0, 0.0, -9.0), 0.0, 0.0, 20.0).z, -4.0, 1e-3);
    }
}

#[test]
fn a_fall_onto_a_slope_stops_slides_or_holds_by_the_response() {
    sheet(45.0);
    let (rest, half) = (2.0_f32.sqrt(), 2.0_f32.sqrt() / 2.0);
    for (response, expected) in [
        (RESPONSE_STOP, [0.0, rest, 0.0]),
        (RESPONSE_SLIDE, [-2.0 - half, half - 2.0, 0.0]),
        (RESPONSE_SLIDE_NO_CREEP, [0.0, rest, 0.0]),
    ] {
        b3d_collisions(MOVER, WALL, COLLIDE_POLYGON, response);
        assert_near(push(mover(0.0, 6.0, 0.0), 0.0, -10.0, 0.0), expected);
    }
}

#[test]
fn without_creep_a_walker_crosses_and_climbs_a_slope_but_falls_down_a_wall() {
    b3d_collisions(MOVER, WALL, COLLIDE_POLYGON, RESPONSE_SLIDE_NO_CREEP);
    let (slope, walker) = (sheet(30.0), mover(0.0, 2.0, 0.0));
    (0..100).for_each(|_| _ = push(walker, 0.0, -0.3, 0.1));
    assert_near(position(walker), [0.0, 1.0 / 30.0_f32.to_radians().cos(), 10.0]);
    assert_within(push(walker, 1.0, -0.3, 0.0).x, 0.75, 1e-3);

    b3d_set_rotation(slope, 0.0, 0.0, 90.0);
    assert_near(push(mover(-2.0, 0.0, 0.0), 3.0, -3.0, 0.0), [-1.0, -3.0, 0.0]);
}

#[test]
fn a_slider_keeps_its_speed_over_the_seams_of_a_tiled_floor() {
    (0..20).for_each(|tile| _ = wall(2.0 * tile as f32, -1.0, 0.0));
    for method in [COLLIDE_POLYGON, COLLIDE_BOX] {
        for (response, fall) in [(RESPONSE_SLIDE, 0.2), (RESPONSE_SLIDE_NO_CREEP, 0.2), (RESPONSE_STOP, 0.0)]
        {
            b3d_collisions(MOVER, WALL, method, response);
            let ball = mover(0.0, 1.0, 0.3);
            (0..100).for_each(|_| _ = push(ball, 0.37, -fall, 0.0));
            assert_near(position(ball), [37.0, 1.0, 0.3]);
        }
    }
}

#[test]
fn a_slider_follows_a_crease_and_rests_in_a_corner() {
    b3d_collisions(MOVER, WALL, COLLIDE_POLYGON, RESPONSE_SLIDE);
    let sides = [sheet(60.0), sheet(-60.0)];
    let ball = mover(0.5, 9.0, 0.0);
    assert_near(push(ball, 0.0, -20.0, 7.0), [0.0, 2.0, 7.0]);
    assert_eq!(hit_entities(ball), sides);

    b3d_clear_world();
    b3d_set_scale(wall(0.0, 0.0, 0.0), 5.0, 5.0, 5.0);
    let inside = mover(0.0, 0.0, 0.0);
    for _ in 0..3 {
        assert_near(push(inside, 30.0, -20.0, 10.0), [4.0, -4.0, 4.0]);
        assert_eq!(b3d_entity_collisions(inside).len(), 3);
    }
}

#[test]
fn a_mover_that_starts_in_a_target_may_leave_and_is_lifted_out_if_it_presses_in() {
    wall(0.0, 0.0, 0.0);
    for method in METHODS {
        b3d_collisions(MOVER, WALL, method, RESPONSE_SLIDE);
        assert_near(push(mover(0.0, 1.3, 0.0), 0.0, 0.1, 0.0), [0.0, 1.4, 0.0]);
        assert_near(push(mover(0.0, 1.3, 0.0), 0.0, -0.1, 0.0), [0.0, 2.0, 0.0]);
    }
    assert_near(push(mover(0.0, 0.7, 0.0), 0.0, -0.1, 0.0), [0.0, 2.0, 0.0]);
}

#[test]
fn two_movers_cannot_swap_places_and_each_has_one_hit() {
    b3d_collisions(MOVER, MOVER, COLLIDE_SPHERE, RESPONSE_STOP);
    let (left, right) = (mover(-5.0, 0.0, 0.0), mover(5.0, 0.0, 0.0));
    b3d_set_position(right, -5.0, 0.0, 0.0);
    push(left, 10.0, 0.0, 0.0);
    assert_within(b3d_entity_x(right) - b3d_entity_x(left), 2.0, 1e-3);
    assert_eq!([left, right].map(hit_entities), [[right], [left]]);
}

#[test]
fn a_point_far_from_the_origin_does_not_leak_through_a_floor() {
    b3d_collisions(MOVER, WALL, COLLIDE_POLYGON, RESPONSE_SLIDE);
    let point = mover(5000.0, 5001.0, 5000.0);
    at(sheet(10.0), 5000.0, 5000.0, 5000.0);
    b3d_set_entity_radius(point, 0.0);
    for _ in 0..500 {
        let Vec3 { x, y, .. } = push(point, 0.1, -0.05, 0.0) - 5000.0;
        assert!(y >= x * 10.0_f32.to_radians().tan(), "({x}, {y}) is under the floor");
    }
}

#[test]
fn a_crowd_in_a_closed_room_never_escapes_or_overlaps() {
    b3d_collisions(MOVER, MOVER, COLLIDE_SPHERE, RESPONSE_SLIDE);
    b3d_collisions(MOVER, WALL, COLLIDE_POLYGON, RESPONSE_SLIDE);
    b3d_set_scale(typed(b3d_create_sphere(6), WALL), 9.0, 7.0, 9.0);
    let crowd: Vec<Entity> = (0..36)
        .map(|n| mover(2.1 * (n % 3 - 1) as f32, 2.1 * (n / 3 % 3 - 1) as f32, 2.1 * (n / 9 - 2) as f32))
        .collect();
    let mut random = Rng::with_seed(1);
    for _ in 0..100 {
        for &entity in &crowd {
            let reach = [0.2, 3.0, 50.0][random.usize(..3)];
            let [x, y, z] = [(); 3].map(|()| reach * (random.f32() - 0.5));
            b3d_translate_entity(entity, x, y - 0.5, z);
        }
        b3d_update_world();
        let places: Vec<Vec3> = crowd.iter().copied().map(position).collect();
        for (n, place) in places.iter().enumerate() {
            assert!((place / Vec3::new(9.0, 7.0, 9.0)).length() < 0.9, "{place} has escaped");
            assert!(
                places[..n].iter().all(|other| other.distance(*place) > 1.999),
                "{place} overlaps another"
            );
        }
    }
    assert_no_error();
}

#[test]
fn bad_rules_and_shapes_are_refused_and_change_nothing() {
    let entity = b3d_create_pivot();
    let attempts: [(&dyn Fn(), &str); 10] = [
        (&|| b3d_collisions(0, WALL, COLLIDE_BOX, RESPONSE_STOP), "`source`"),
        (&|| b3d_collisions(MOVER, -1, COLLIDE_BOX, RESPONSE_STOP), "`target`"),
        (&|| b3d_collisions(MOVER, WALL, 4, RESPONSE_STOP), "`method`"),
        (&|| b3d_collisions(MOVER, WALL, COLLIDE_BOX, 0), "`response`"),
        (&|| b3d_set_entity_type(entity, -1), "`kind`"),
        (&|| b3d_set_entity_collision_mode(entity, 9), "`mode`"),
        (&|| b3d_set_entity_radius(entity, f32::NAN), "`radius`"),
        (&|| b3d_set_entity_box(entity, Vec3::NAN, Vec3::ONE), "`min`"),
        (&|| b3d_set_entity_box(entity, Vec3::Y, Vec3::X), "`max`"),
        (&|| b3d_reset_entity(Entity::NULL), "`entity`"),
    ];
    for (attempt, argument) in attempts {
        attempt();
        assert_error(argument);
    }
    assert_eq!((b3d_get_entity_type(entity), b3d_get_entity_collision_mode(entity)), (0, 0));
    assert_eq!(
        (b3d_get_entity_radius(entity), b3d_get_entity_box(entity)),
        (1.0, (Vec3::NEG_ONE, Vec3::ONE))
    );
}
