//! Springs, soft limits, frames, uneven cones, gears, pulleys and the events of joints that break.

use b3d_api::*;

use crate::support::*;

/// A 1 m cube of 6 kg, whose moment of inertia is 1 kg·m², with no damping.
fn cube(x: f32) -> Body {
    let (_, body) = block(6.0, [1.0; 3], [x, 0.0, 0.0]);
    b3d_set_physics_body_damping(body, 0.0, 0.0);
    body
}

fn hinged(x: f32) -> (Body, Joint) {
    let body = cube(x);
    (body, b3d_create_hinge_joint(Body::WORLD, body, [x, 0.0, 0.0], Vec3::Y))
}

#[test]
fn a_hinges_spring_and_its_soft_limits_are_in_newton_metres_a_degree() {
    let [(first, sprung), (second, limited)] = [0.0, 3.0].map(hinged);
    b3d_set_joint_spring(sprung, 10.0, 2.0, 0.4);
    b3d_set_joint_limits(limited, -5.0, 5.0);
    b3d_set_joint_limit_spring(limited, 4.0, 0.5);
    [first, second].into_iter().for_each(|body| b3d_set_physics_body_constant_torque(body, 0.0, 40.0, 0.0));
    steps(120);
    assert_within(b3d_get_joint_position(sprung), 30.0, 0.1);
    assert_within(b3d_get_joint_position(limited), 15.0, 0.1);
    assert_near(b3d_get_joint_spring(sprung).into(), [10.0, 2.0, 0.4]);
    assert_eq!(b3d_get_joint_limit_spring(limited), (4.0, 0.5));
    b3d_set_joint_motor(sprung, 0.0, 1.0);
    assert_eq!(b3d_get_joint_spring(sprung), (0.0, 0.0, 0.0));
    b3d_set_joint_spring(sprung, 0.0, -1.0, 0.0);
    assert_blames("stiffness");
}

#[test]
fn an_axis_of_a_6dof_joint_has_its_own_springs() {
    let joint = b3d_create_6dof_joint(Body::WORLD, cube(0.0), Vec3::ZERO);
    b3d_set_joint_axis_limits(joint, AXIS_Y, -0.1, 0.1);
    b3d_set_joint_axis_spring(joint, AXIS_Y, 0.0, 200.0, 60.0);
    b3d_set_joint_axis_limit_spring(joint, AXIS_Y, 400.0, 40.0);
    steps(180);
    assert_within(b3d_get_joint_axis_position(joint, AXIS_Y), -(6.0 * 9.81 + 40.0) / 600.0, 0.002);
    assert_eq!(b3d_get_joint_axis_spring(joint, AXIS_Y), (0.0, 200.0, 60.0));
    assert_eq!(
        [AXIS_X, AXIS_Y].map(|axis| b3d_get_joint_axis_limit_spring(joint, axis)),
        [(0.0, 0.0), (400.0, 40.0)]
    );
}

#[test]
fn a_cone_is_oval_and_twists_unevenly() {
    for (axis, degrees) in [(Vec3::X, 70.0), (Vec3::NEG_X, 10.0), (Vec3::Y, 60.0), (Vec3::Z, 20.0)] {
        b3d_clear_world();
        let body = cube(0.0);
        let joint = b3d_create_cone_twist_joint(Body::WORLD, body, Vec3::ZERO, Vec3::X, 45.0, 45.0);
        b3d_set_joint_twist_limits(joint, -10.0, 70.0);
        b3d_set_joint_oval_cone(joint, Vec3::Z, 60.0, 20.0);
        b3d_set_physics_body_constant_torque(body, 5.0 * axis.x, 5.0 * axis.y, 5.0 * axis.z);
        steps(90);
        let turn = b3d_get_world_orientation(b3d_get_physics_body_entity(body)).to_scaled_axis();
        assert_within(turn.dot(axis).to_degrees(), degrees, 0.5);
        let (direction, along, across) = b3d_get_joint_oval_cone(joint);
        assert_near(direction, Vec3::Z);
        assert_eq!((b3d_get_joint_twist_limits(joint), along, across), ((-10.0, 70.0), 60.0, 20.0));
    }
}

#[test]
fn frames_give_a_hinge_the_angle_that_its_bodies_are_at() {
    let body = cube(0.0);
    b3d_set_physics_body_rotation(body, 25.0, 0.0, 0.0);
    let hinge = b3d_create_hinge_joint(Body::WORLD, body, Vec3::ZERO, Vec3::Y);
    b3d_set_joint_frames(hinge, Vec3::Y, Quat::IDENTITY, Vec3::X, Quat::IDENTITY);
    assert_eq!(b3d_get_joint_frames(hinge), (Vec3::Y, Quat::IDENTITY, Vec3::X, Quat::IDENTITY));
    assert_within(b3d_get_joint_position(hinge), 25.0, 1e-3);
    steps(60);
    assert_near(b3d_get_physics_body_position(body), [-1.0, 1.0, 0.0]);
}

#[test]
fn a_racks_ratio_is_in_metres_a_degree_and_it_is_freed_with_its_joints() {
    let ((wheel, hinge), rack) = (hinged(0.0), cube(3.0));
    let slider = b3d_create_slider_joint(Body::WORLD, rack, Vec3::Z);
    let gear = b3d_create_gear_joint(hinge, slider, 0.01);
    b3d_set_joint_motor(hinge, 90.0, 1e4);
    steps(60);
    assert_within(b3d_get_joint_position(slider), 0.9, 0.01);
    b3d_set_joint_ratio(gear, -0.02);
    steps(60);
    assert_within(b3d_get_joint_position(slider), -0.9, 0.01);
    assert_within(b3d_get_joint_ratio(gear), -0.02, 1e-8);
    assert_eq!(
        (b3d_get_coupled_joints(gear), b3d_get_joint_couplings(slider)),
        ((hinge, slider), vec![gear])
    );

    let snapshot = b3d_save_physics();
    let frees: [&dyn Fn(); _] = [&|| b3d_free_joint(slider), &|| b3d_free_physics_body(wheel)];
    for free in frees {
        free();
        assert!(!b3d_joint_exists(gear) && b3d_physics_stats().joints == 1);
        b3d_restore_physics(snapshot);
        assert!(b3d_joint_exists(gear));
    }
    assert_no_error();
    b3d_create_gear_joint(hinge, gear, 1.0);
    assert_blames("second");
    b3d_create_pulley_joint(hinge, slider, 1.0);
    assert_blames("first");
}

#[test]
fn a_pulley_lifts_the_lighter_load_until_its_rope_breaks() {
    let [light, heavy] = [0.0, 3.0].map(cube);
    b3d_set_physics_body_mass(heavy, 18.0);
    let ropes = [(light, 0.0), (heavy, 3.0)]
        .map(|(load, x)| b3d_create_distance_joint(Body::WORLD, load, [x, 5.0, 0.0], [x, 0.0, 0.0]));
    let pulley = b3d_create_pulley_joint(ropes[0], ropes[1], 1.0);
    b3d_set_joint_break_limits(pulley, 200.0, f32::INFINITY);
    steps(30);
    assert_within(b3d_get_physics_body_velocity(light).y, 0.25 * 9.81, 0.02);
    assert_eq!((b3d_get_joint_rope_length(pulley), b3d_joint_breaks()), (10.0, Vec::new()));
    b3d_set_joint_rope_length(pulley, 9.9);
    steps(10);
    assert_within(ropes.map(b3d_get_joint_position).iter().sum(), 9.9, 0.002);
    b3d_set_physics_body_mass(light, 60.0);
    steps(10);
    let breaks = b3d_joint_breaks();
    assert!(
        matches!(breaks[..], [JointBreak { joint, force, .. }] if joint == pulley && force.length() > 199.0),
        "{breaks:?}"
    );
}

#[test]
fn a_hinge_that_breaks_leaves_alone_the_wheel_that_its_broken_gear_once_turned() {
    // The faster one breaks within a collision step.
    for spin in [200.0, 30_000.0] {
        b3d_clear_world();
        let [(first, hinge), (second, other_hinge)] = [0.0, 9.0].map(|x| {
            let (_, body) = block(1.0, [1.0, 0.2, 0.1], [x, 0.0, 0.0]);
            (body, b3d_create_hinge_joint(Body::WORLD, body, [x, 0.0, 0.0], Vec3::Z))
        });
        let gear = b3d_create_gear_joint(other_hinge, hinge, 1.0);
        b3d_set_joint_break_limits(gear, 1e-3, 1e-3);
        b3d_set_physics_body_angular_velocity(first, 0.0, 0.0, 90.0);
        steps(2);
        b3d_set_physics_body_angular_velocity(second, 0.0, 0.0, 0.0);
        b3d_set_physics_body_angular_velocity(first, 0.0, 0.0, spin);
        b3d_set_joint_break_limits(hinge, 100.0, f32::INFINITY);
        steps(90);
        assert!(
            b3d_is_joint_broken(gear) && !b3d_is_joint_broken(hinge) && b3d_is_physics_body_sleeping(second)
        );
        b3d_apply_physics_force(first, 0.0, -1000.0, 0.0);
        steps(2);
        assert!(b3d_is_joint_broken(hinge) && b3d_is_physics_body_sleeping(second));
    }
}
