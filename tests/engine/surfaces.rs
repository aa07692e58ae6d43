//! Rolling resistance, conveyors, one-way surfaces, combine rules and explosions.

use b3d_api::*;

use crate::support::*;

#[test]
fn a_rolling_ball_stops_where_its_resistance_says() {
    ground();
    let ball = at(b3d_create_pivot(), 0.0, 0.5, 0.0);
    let body = b3d_create_physics_body(ball, BODY_SPHERE, 3.0, 1.0, 0.0, 0.0);
    b3d_set_physics_body_damping(body, 0.0, 0.0);
    b3d_set_physics_body_rolling_resistance(body, 0.1);
    b3d_set_physics_body_velocity(body, 0.0, 0.0, 2.0);
    b3d_set_physics_body_angular_velocity(body, 4f32.to_degrees(), 0.0, 0.0);
    steps(300);
    assert_within(
        b3d_entity_z(ball),
        2.0 / (5.0 / 7.0 * b3d_get_physics_body_rolling_resistance(body) * 9.81),
        0.05,
    );
    assert!(b3d_is_physics_body_sleeping(body));
}

#[test]
fn a_belt_carries_a_crate_and_a_character_along_its_own_axes() {
    let belt = ground();
    b3d_set_rotation(belt, 0.0, 90.0, 0.0);
    b3d_set_physics_body_surface_velocity(b3d_get_entity_body(belt), 0.0, 0.0, 2.0);
    let ((_, load), (_, rider)) = (block(5.0, [1.0; 3], [0.0, 0.5, 0.0]), walker([0.0, 0.0, 5.0]));
    steps(60);
    assert_near(b3d_get_physics_body_velocity(load), [-2.0, 0.0, 0.0]);
    assert_near(b3d_get_character_velocity(rider), [-2.0, 0.0, 0.0]);
    assert_eq!(b3d_get_physics_body_surface_velocity(b3d_get_entity_body(belt)), Vec3::Z * 2.0);
}

#[test]
fn a_one_way_platform_lets_a_body_up_until_it_is_solid_again() {
    let (_, deck) = block(0.0, [9.0, 0.2, 9.0], [0.0, 1.9, 0.0]);
    for (up, height) in [(3.0, 2.25), (0.0, 0.25)] {
        b3d_set_physics_body_one_way(deck, 0.0, up, 0.0);
        assert_eq!(b3d_get_physics_body_one_way(deck), Vec3::Y * up.min(1.0));
        ground();
        let (entity, body) = block(1.0, [0.5; 3], [up, 0.25, 0.0]);
        b3d_set_physics_body_velocity(body, 0.0, 8.0, 0.0);
        steps(150);
        assert_within(b3d_entity_y(entity), height, 0.01);
    }
}

#[test]
fn each_rule_gives_its_stopping_distance() {
    let floor = b3d_get_entity_body(ground());
    b3d_set_physics_body_friction(floor, 0.8);
    let rules = [
        (COMBINE_DEFAULT, 0.4),
        (COMBINE_GEOMETRIC_MEAN, 0.4),
        (COMBINE_AVERAGE, 0.5),
        (COMBINE_MIN, 0.2),
        (COMBINE_MULTIPLY, 0.16),
        (COMBINE_MAX, 0.8),
    ];
    for (rule, friction) in rules {
        let (entity, body) = block(1.0, [1.0, 0.2, 1.0], [2.0 * rule as f32, 0.1, 0.0]);
        b3d_set_physics_body_friction(body, 0.2);
        b3d_set_physics_body_damping(body, 0.0, 0.0);
        b3d_set_physics_body_combine(body, rule, COMBINE_MIN);
        b3d_set_physics_body_velocity(body, 0.0, 0.0, 3.0);
        steps(130);
        assert_within(b3d_entity_z(entity), 4.5 / (friction * 9.81), 0.03);
        assert_eq!(b3d_get_physics_body_combine(body), (rule, COMBINE_MIN));
    }
    b3d_set_physics_body_combine(floor, COMBINE_MAX, 6);
    assert_blames("restitution");
}

#[test]
fn an_explosion_pushes_what_its_mask_has_and_no_wall_hides() {
    let [open, hidden, masked] =
        [[5.5, 0.0, 0.0], [-5.5, 0.0, 0.0], [0.0, 0.0, 5.5]].map(|at| block(10.0, [1.0; 3], at));
    b3d_set_physics_body_layers(masked.1, 2, u32::MAX);
    block(0.0, [0.2, 9.0, 9.0], [-3.0, 0.0, 0.0]);
    let pushed =
        |mask, walls| Vec::from_iter(b3d_explode(Vec3::ZERO, 10.0, 100.0, mask, walls).iter().map(|it| it.0));
    assert_eq!(pushed(1, u32::MAX), [open.0]);
    assert_within(b3d_get_physics_body_velocity(open.1).x, 5.0, 0.05);
    assert_eq!(pushed(3, 0), [open.0, hidden.0, masked.0]);
    b3d_explode(Vec3::ZERO, -1.0, 1.0, 1, 1);
    assert_blames("radius");
}
