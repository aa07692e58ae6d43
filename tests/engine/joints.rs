//! Making joints, reading them, and what becomes of them when their bodies change or go.

use b3d_api::*;

use crate::support::*;

const WEIGHT: f32 = 2.0 * 9.81;

fn bob(x: f32, y: f32) -> (Entity, Body) {
    block(2.0, [0.2; 3], [x, y, 0.0])
}

fn gap(joint: Joint) -> f32 {
    let (a, b) = b3d_get_joint_anchors(joint);
    a.distance(b)
}

#[test]
fn a_pin_swings_its_body_about_the_anchor() {
    let (entity, body) = bob(1.0, 5.0);
    let pin = b3d_create_pin_joint(Body::WORLD, body, [0.0, 5.0, 0.0]);
    steps(35);
    assert_within(position(entity).distance(Vec3::Y * 5.0), 1.0, 2e-3);
    assert!(position(entity).y < 4.1);
    assert_eq!(b3d_get_joint_bodies(pin), (Body::WORLD, body));
    assert_no_error();
}

#[test]
fn a_hinge_reads_degrees_with_its_whole_turns_and_a_slider_metres() {
    b3d_set_gravity(0.0, 0.0, 0.0);
    let [(_, wheel), (_, drawer)] = [bob(0.0, 0.0), bob(5.0, 0.0)];
    let hinge = b3d_create_hinge_joint(Body::WORLD, wheel, Vec3::ZERO, [0.0, 3.0, 0.0]);
    let slider = b3d_create_slider_joint(Body::WORLD, drawer, Vec3::NEG_Z);
    [wheel, drawer].into_iter().for_each(|body| b3d_set_physics_body_damping(body, 0.0, 0.0));
    b3d_set_physics_body_angular_velocity(wheel, 0.0, 500.0, 0.0);
    b3d_set_physics_body_velocity(drawer, 1.0, 0.0, -2.0);
    steps(120);
    assert_within(b3d_get_joint_position(hinge), 1000.0, 1.0);
    assert_within(b3d_get_joint_speed(hinge), 500.0, 0.5);
    assert_within(b3d_get_joint_position(slider), 4.0, 0.01);
    assert_within(b3d_get_joint_speed(slider), 2.0, 0.01);
}

#[test]
fn a_hinge_and_a_slider_read_zero_at_any_pose_and_fall_as_the_first_body_goes_the_same_way() {
    let [(post, a), (_, b), (_, c)] = [0.0, 3.0, 6.0].map(|x| bob(x, 0.0));
    b3d_set_rotation(post, 20.0, 30.0, 40.0);
    for body in [b, c] {
        b3d_set_physics_body_rotation(body, -50.0, 10.0, 80.0);
    }
    let (hinge, slider) =
        (b3d_create_hinge_joint(a, b, Vec3::X, Vec3::X), b3d_create_slider_joint(a, c, Vec3::X));
    assert_near(Vec3::new(b3d_get_joint_position(hinge), b3d_get_joint_position(slider), 0.0), Vec3::ZERO);
    b3d_set_physics_body_angular_velocity(a, 30.0, 0.0, 0.0);
    b3d_set_physics_body_velocity(a, 2.0, 0.0, 0.0);
    assert_near(Vec3::new(b3d_get_joint_speed(hinge), b3d_get_joint_speed(slider), 0.0), [-30.0, -2.0, 0.0]);
}

#[test]
fn a_joint_breaks_under_a_torque_alone() {
    for (limit, breaks) in [(1.2, false), (0.8, true)] {
        let hinge = b3d_create_hinge_joint(
            Body::WORLD,
            bob(5.0 * limit, 0.0).1,
            [5.0 * limit - 0.5, 0.0, 0.0],
            Vec3::Y,
        );
        steps(20);
        b3d_set_joint_break_limits(hinge, f32::INFINITY, limit * 0.5 * WEIGHT);
        steps(5);
        assert_eq!(b3d_is_joint_broken(hinge), breaks);
    }
}

#[test]
fn a_weld_reports_the_weight_and_the_moment_that_it_bears() {
    let [(_, wall), (entity, shelf)] =
        [block(0.0, [1.0; 3], [-0.5, 0.0, 0.0]), block(2.0, [0.6, 0.1, 0.1], [0.3, 0.0, 0.0])];
    let weld = b3d_create_weld_joint(wall, shelf);
    steps(30);
    assert!(position(entity).distance(Vec3::X * 0.3) < 2e-3);
    assert_within(b3d_get_joint_force(weld).y, WEIGHT, 0.2);
    assert_within(b3d_get_joint_torque(weld).z, WEIGHT * 0.3, 0.1);
    assert_eq!(b3d_get_joint_bodies(weld), (wall, shelf));
}

#[test]
fn a_distance_joint_is_a_rod_until_limits_make_it_a_rope() {
    let (entity, body) = bob(0.0, -1.0);
    let rope = b3d_create_distance_joint(Body::WORLD, body, Vec3::ZERO, [0.0, -0.9, 0.0]);
    steps(30);
    assert_within(b3d_get_joint_position(rope), 0.9, 2e-3);
    b3d_set_joint_limits(rope, 0.0, 2.0);
    steps(90);
    assert_within(position(entity).y, -2.1, 5e-3);
}

#[test]
fn a_cone_holds_its_swing_in_degrees_and_can_be_widened() {
    let (entity, body) = bob(1.0, 0.0);
    b3d_set_physics_body_damping(body, 2.0, 2.0);
    let cone = b3d_create_cone_twist_joint(Body::WORLD, body, Vec3::ZERO, Vec3::X, 30.0, 10.0);
    let droop = || position(entity).angle_between(Vec3::X).to_degrees();
    steps(120);
    assert_within(droop(), 30.0, 0.5);
    b3d_set_joint_cone(cone, 55.0, f32::INFINITY);
    steps(120);
    assert_within(droop(), 55.0, 0.5);
}

#[test]
fn a_joint_breaks_past_its_limit_and_keeps_its_handle() {
    let (entity, body) = bob(0.0, 0.0);
    let pin = b3d_create_pin_joint(Body::WORLD, body, [0.0, 0.5, 0.0]);
    assert_eq!(b3d_get_joint_break_limits(pin), (f32::INFINITY, f32::INFINITY));
    b3d_set_joint_break_limits(pin, 1.5 * WEIGHT, f32::INFINITY);
    steps(30);
    assert!(!b3d_is_joint_broken(pin));
    b3d_set_joint_break_limits(pin, 0.9 * WEIGHT, 7.0);
    steps(30);
    assert!(b3d_is_joint_broken(pin) && b3d_joint_exists(pin) && position(entity).y < -1.0);
    assert_eq!(b3d_get_joint_break_limits(pin), (0.9 * WEIGHT, 7.0));
}

#[test]
fn joined_bodies_pass_through_each_other_unless_told_to_collide() {
    for collide in [false, true] {
        let [(_, floor), (entity, body)] = [block(0.0, [4.0, 1.0, 4.0], [0.0, -0.5, 0.0]), bob(0.0, 0.2)];
        let slider = b3d_create_slider_joint(floor, body, Vec3::Y);
        assert!(!b3d_get_joint_collide_connected(slider));
        b3d_set_joint_collide_connected(slider, collide);
        steps(40);
        assert_eq!((position(entity).y > 0.0, b3d_get_joint_collide_connected(slider)), (collide, collide));
        b3d_clear_world();
    }
}

#[test]
fn a_joint_goes_with_either_body_however_that_goes() {
    let ways: [fn(Entity, Body, Joint); 6] = [
        |_, _, joint| b3d_free_joint(joint),
        |_, body, _| b3d_free_physics_body(body),
        |entity, _, _| b3d_free_entity(entity),
        |entity, _, _| b3d_free_entity(b3d_get_parent(entity)),
        |entity, _, _| _ = b3d_create_physics_body(entity, BODY_SPHERE, 1.0, 0.2, 0.0, 0.0),
        |_, _, _| b3d_clear_world(),
    ];
    for (way, side) in ways.into_iter().flat_map(|way| [(way, 0), (way, 1)]) {
        let ends = [bob(0.0, 0.0), bob(1.0, 0.0)];
        let (entity, body) = ends[side];
        b3d_set_parent(entity, b3d_create_pivot());
        b3d_set_physics_body_target(body, Vec3::ZERO, Quat::IDENTITY, 1.0, 1.0);
        let joint = b3d_create_weld_joint(ends[0].1, ends[1].1);
        assert_eq!((b3d_get_physics_body_joints(body), b3d_physics_stats().joints), (vec![joint], 1));
        way(entity, body, joint);
        steps(2);
        assert!(!b3d_joint_exists(joint) && b3d_physics_stats().joints == 0);
        assert_no_error();
        b3d_free_joint(joint);
        assert_error("does not exist");
    }
}

#[test]
fn a_joint_sees_the_poses_that_its_entities_were_just_given() {
    for mode in [MODE_STATIC, MODE_KINEMATIC, MODE_DYNAMIC] {
        let [(post, a), (load, b)] = [bob(0.0, 0.0), bob(1.0, 0.0)];
        b3d_set_physics_body_mode(a, mode);
        b3d_set_physics_body_gravity_scale(a, 0.0);
        b3d_set_physics_body_gravity_scale(b, 0.0);
        b3d_set_rotation(at(post, 10.0, 3.0, 0.0), 0.0, 70.0, 0.0);
        b3d_set_scale(at(load, 10.0, 2.0, 0.0), 2.0, 2.0, 2.0);
        let hinge = b3d_create_hinge_joint(a, b, [10.0, 2.5, 0.0], Vec3::X);
        frames(10);
        assert_near(position(load), [10.0, 2.0, 0.0]);
        assert_near(b3d_get_joint_anchors(hinge).0, [10.0, 2.5, 0.0]);
        b3d_clear_world();
    }
}

#[test]
fn scaling_an_entity_keeps_its_joints_and_their_anchors() {
    let (entity, body) = bob(0.0, -1.0);
    b3d_set_physics_body_center_of_mass(body, 0.0, -0.05, 0.0);
    let pin = b3d_create_pin_joint(Body::WORLD, body, Vec3::ZERO);
    steps(10);
    b3d_set_scale(entity, 3.0, 3.0, 3.0);
    assert!(gap(pin) < 1e-3);
    steps(60);
    assert_near(position(entity), [0.0, -1.0, 0.0]);
    assert_within(b3d_get_joint_force(pin).y, WEIGHT, 0.2);
}

#[test]
fn a_joint_that_cannot_be_made_names_the_argument_and_leaves_nothing() {
    assert!(b3d_create_weld_joint(Body::WORLD, Body(1)).is_null());
    assert_error("b3d_init_physics");
    let [(_, a), (_, b)] = [bob(0.0, 0.0), bob(1.0, 0.0)];
    let refused = |joint: Joint, argument| {
        assert!(joint.checked().is_err());
        assert_blames(argument);
    };
    refused(b3d_create_weld_joint(a, a), "b");
    refused(b3d_create_weld_joint(a, Body::WORLD), "b");
    refused(b3d_create_weld_joint(Body::NULL, b), "a");
    refused(b3d_create_pin_joint(a, b, Vec3::NAN), "anchor");
    refused(b3d_create_6dof_joint(a, b, Vec3::INFINITY), "anchor");
    refused(b3d_create_hinge_joint(a, b, Vec3::ZERO, Vec3::ZERO), "axis");
    refused(b3d_create_slider_joint(a, b, Vec3::NAN), "axis");
    refused(b3d_create_cone_twist_joint(a, b, Vec3::ZERO, Vec3::X, -1.0, 0.0), "swing");
    refused(b3d_create_cone_twist_joint(a, b, Vec3::ZERO, Vec3::X, 1.0, f32::NAN), "twist");
    refused(b3d_create_distance_joint(a, b, Vec3::ZERO, Vec3::NAN), "anchor_b");
    assert!(b3d_create_pin_joint(a, b, Vec3::X * 1e6).is_null());
    assert_error("the distance from a body to its anchor");
    assert_eq!(b3d_physics_stats().joints, 0);
}
