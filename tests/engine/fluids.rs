//! Fluids through the handle functions. The solver's own tests have the closed forms.

use b3d_api::*;

use crate::support::*;

/// Its surface is at y = 1.
fn pond() -> Body {
    let water =
        b3d_create_physics_body(at(b3d_create_pivot(), 0.0, 0.5, 0.0), BODY_BOX, 0.0, 60.0, 1.0, 60.0);
    b3d_set_physics_body_sensor(water, true);
    b3d_set_physics_body_fluid(water, 1000.0, 1.0);
    water
}

#[test]
fn a_raft_floats_drifts_and_sinks_when_the_pond_is_drained() {
    ground();
    let (water, entity) = (pond(), at(b3d_create_pivot(), 0.0, 2.0, 0.0));
    let raft = b3d_create_physics_body(entity, BODY_BOX, 400.0, 2.0, 0.4, 2.0);
    let hero = b3d_create_character_controller(at(b3d_create_pivot(), -5.0, 0.0, 0.0), 0.3, 1.8);
    steps(600);
    assert!(
        (b3d_entity_y(entity) - 1.1).abs() < 0.002
            && (b3d_get_physics_body_submerged_volume(raft) - 0.4).abs() < 0.004
    );
    assert!(
        (b3d_get_character_depth(hero) - 1.0).abs() < 0.01
            && (b3d_fluid_depth(3.0, 0.25, 0.0) - 0.75).abs() < 1e-4
    );

    b3d_set_physics_body_current(water, 1.0, 0.0, 0.0);
    b3d_set_physics_body_fluid(water, 1025.0, 2.0);
    assert_eq!(
        (b3d_get_physics_body_fluid(water), b3d_get_physics_body_current(water)),
        ((1025.0, 2.0), Vec3::X)
    );
    steps(400);
    assert!((b3d_get_physics_body_velocity(raft).x - 1.0).abs() < 0.05);

    b3d_set_physics_body_fluid(water, 0.0, 0.0);
    steps(120);
    assert!((b3d_entity_y(entity) - 0.2).abs() < 0.01 && b3d_get_character_depth(hero) == 0.0);
    assert_no_error();
}

#[test]
fn only_a_sensor_holds_a_fluid() {
    b3d_init_physics();
    let (water, solid) = (pond(), b3d_create_physics_body(b3d_create_pivot(), BODY_BOX, 0.0, 1.0, 1.0, 1.0));
    b3d_set_physics_body_fluid(solid, 1000.0, 1.0);
    assert!(b3d_last_error().unwrap().to_string().contains("needs a sensor"));
    b3d_set_physics_body_current(solid, 1.0, 0.0, 0.0);
    assert!(b3d_last_error().unwrap().to_string().contains("has no fluid"));
    b3d_set_physics_body_fluid(water, 500.0, -1.0);
    assert!(b3d_last_error().unwrap().to_string().contains("drag"));
    assert_eq!(b3d_get_physics_body_fluid(water), (1000.0, 1.0));
}
