//! What each of a body's settings does to its motion, and which space it is in.

use b3d_api::*;

use crate::bodies::floor;
use crate::body_state::adrift;
use crate::support::*;

fn velocity(body: Body) -> Vec3 {
    b3d_get_physics_body_velocity(body)
}

#[test]
fn a_pair_slides_with_the_root_of_the_product_of_its_frictions() {
    for (below, above, friction) in
        [(None, None, 0.5), (Some(0.9), Some(0.1), 0.3), (Some(1.0), Some(0.0), 0.0)]
    {
        b3d_clear_world();
        let (floor, (_, body)) = (floor(), block(1.0, [2.0, 1.0, 2.0], [0.0, 1.0, 0.0]));
        for (body, friction) in [(floor, below), (body, above)] {
            friction.inspect(|&friction| b3d_set_physics_body_friction(body, friction));
        }
        b3d_set_physics_body_damping(body, 0.0, 0.0);
        b3d_set_physics_body_velocity(body, 5.0, 0.0, 0.0);
        steps(60);
        assert_within(velocity(body).x, 5.0 - 9.81 * friction, 0.05);
    }
}

/// How fast a cube leaves the floor that it hits at a speed.
fn rebound(speed: f32, [below, above]: [f32; 2]) -> f32 {
    b3d_clear_world();
    b3d_set_physics_body_restitution(floor(), below);
    let (entity, body) = adrift();
    b3d_set_position(entity, 0.0, 1.7, 0.0);
    b3d_set_physics_body_restitution(body, above);
    b3d_set_physics_body_velocity(body, 0.0, -speed, 0.0);
    steps(25);
    velocity(body).y
}

#[test]
fn a_pair_bounces_by_the_larger_restitution_from_one_metre_a_second() {
    for (pair, share) in [([0.0, 0.0], 0.0), ([0.7, 0.2], 0.7), ([0.2, 0.7], 0.7), ([0.0, 1.0], 1.0)] {
        assert_within(rebound(4.0, pair), 4.0 * share, 0.1);
    }
    assert_within(rebound(1.1, [1.0; 2]), 1.1, 0.05);
    assert_within(rebound(0.9, [1.0; 2]), 0.0, 0.05);
}

#[test]
fn damping_takes_its_share_of_each_velocity_in_a_second() {
    b3d_set_gravity(0.0, 0.0, 0.0);
    for (x, set, [linear, angular]) in [(0.0, false, [0.05_f32, 0.05]), (9.0, true, [0.5, 2.0])] {
        let (_, body) = block(1.0, [1.0; 3], [x, 0.0, 0.0]);
        if set {
            b3d_set_physics_body_damping(body, linear, angular);
        }
        b3d_set_physics_body_velocity(body, 0.0, 0.0, 100.0);
        b3d_set_physics_body_angular_velocity(body, 0.0, 0.0, 100.0);
        steps(60);
        assert_within(velocity(body).z, 100.0 * (-linear).exp(), 0.2);
        assert_within(b3d_get_physics_body_angular_velocity(body).z, 100.0 * (-angular).exp(), 0.2);
    }
}

#[test]
fn a_rolling_ball_goes_its_speed_over_its_damping() {
    let (_, ball) = (floor(), at(b3d_create_pivot(), 0.0, 1.0, 0.0));
    let body = b3d_create_physics_body(ball, BODY_SPHERE, 1.0, 1.0, 0.0, 0.0);
    b3d_set_physics_body_damping(body, 0.5, 0.5);
    b3d_set_physics_body_velocity(body, 0.0, 0.0, 4.0);
    b3d_set_physics_body_angular_velocity(body, 8_f32.to_degrees(), 0.0, 0.0);
    steps(900);
    assert_within(b3d_entity_z(ball), 8.0, 0.15);
}

#[test]
fn gravity_is_multiplied_by_each_bodys_scale() {
    let (_, body) = adrift();
    b3d_set_gravity(1.0, -2.0, 3.0);
    b3d_set_physics_body_gravity_scale(body, -2.0);
    steps(60);
    assert_near(velocity(body), [-2.0, 4.0, -6.0]);
}

#[test]
fn a_body_that_may_not_sleep_wakes_and_stays_awake() {
    let (_, (_, body)) = (floor(), block(1.0, [1.0; 3], [0.0, 1.0, 0.0]));
    for can in [true, false, true] {
        b3d_set_physics_body_can_sleep(body, can);
        steps(120);
        assert_eq!(
            (b3d_is_physics_body_sleeping(body), b3d_physics_stats().awake_bodies),
            (can, u64::from(!can))
        );
    }
}

#[test]
fn static_bodies_are_never_awake_and_never_meet_each_other() {
    let bodies = [0.0, 0.3, 0.6].map(|x| block(0.0, [1.0; 3], [x, 0.0, 0.0]));
    b3d_set_physics_body_sensor(bodies[2].1, true);
    b3d_translate_entity(bodies[0].0, 0.1, 0.0, 0.0);
    steps(3);
    let stats = b3d_physics_stats();
    assert_eq!((stats.bodies, stats.awake_bodies, stats.contacts, b3d_contact_events()), (3, 0, 0, vec![]));
    for push in [b3d_set_physics_body_velocity, b3d_apply_physics_impulse, b3d_apply_physics_torque] {
        push(bodies[1].1, 1.0, 0.0, 0.0);
        assert_error("`body`: a static body cannot");
    }
    steps(3);
    assert_eq!(b3d_entity_x(bodies[1].0), 0.3);
}

#[test]
fn each_shape_has_the_inertia_of_its_mass_spread_evenly() {
    b3d_init_physics();
    b3d_set_gravity(0.0, 0.0, 0.0);
    // About Y, for 6 kg within a cube of 2 m. The capsule is as wide as it is tall, and so is a ball.
    let shapes = [
        (BODY_BOX, 4.0),
        (BODY_HULL, 4.0),
        (BODY_MESH, 4.0),
        (BODY_SPHERE, 2.4),
        (BODY_CAPSULE, 2.4),
        (BODY_CYLINDER, 3.0),
    ];
    let entity = b3d_create_cube();
    for (shape, inertia) in shapes {
        let body = b3d_create_physics_body(entity, shape, 12.0, 0.0, 0.0, 0.0);
        b3d_set_physics_body_mass(body, 6.0);
        b3d_apply_physics_impulse_at(body, Vec3::X, Vec3::Z);
        assert_within(b3d_get_physics_body_angular_velocity(body).y.to_radians(), 1.0 / inertia, 1e-3);
    }
}

#[test]
fn the_centre_of_mass_is_in_the_bodys_space_and_locks_are_in_the_worlds() {
    let (entity, body) = adrift();
    b3d_set_rotation(entity, 0.0, 90.0, 0.0);
    b3d_set_physics_body_center_of_mass(body, 0.0, 0.0, 0.5);
    b3d_apply_physics_impulse_at(body, [0.0, 6.0, 0.0], [-0.5, 0.0, 0.0]);
    assert_near(b3d_get_physics_body_angular_velocity(body), Vec3::ZERO);

    b3d_set_physics_body_locks(body, LOCK_X | LOCK_ROTATION_X);
    b3d_apply_physics_force(body, 360.0, 0.0, 360.0);
    b3d_apply_physics_torque(body, 9.0, 0.0, 9.0);
    steps(1);
    assert_near(velocity(body), [0.0, 1.0, 1.0]);
    let spin = b3d_get_physics_body_angular_velocity(body);
    assert!(spin.x.abs() < 1e-5 && spin.z > 1.0, "{spin}");
}

#[test]
fn a_bodys_own_pose_is_set_in_world_space_and_a_teleport_keeps_its_velocities() {
    for mode in [MODE_STATIC, MODE_KINEMATIC, MODE_DYNAMIC] {
        let ((entity, body), parent) = (adrift(), at(b3d_create_pivot(), 10.0, 0.0, 0.0));
        b3d_set_rotation(parent, 0.0, 90.0, 0.0);
        b3d_set_parent(entity, parent);
        b3d_set_physics_body_mode(body, mode);
        let speed = if mode == MODE_STATIC { 0.0 } else { 3.0 };
        if mode != MODE_STATIC {
            b3d_set_physics_body_velocity(body, speed, 0.0, 0.0);
        }
        b3d_set_physics_body_position(body, 10.0, 1.0, 2.0);
        b3d_set_physics_body_rotation(body, 0.0, 100.0, 0.0);
        assert_near(b3d_get_physics_body_position(body), [10.0, 1.0, 2.0]);
        assert_near(position(entity), [2.0, 1.0, 0.0]);
        assert_near(angles(entity), [0.0, 10.0, 0.0]);
        assert_eq!(velocity(body), Vec3::X * speed);
        b3d_clear_world();
    }
    assert_no_error();
}
