//! Parents, children, names and lifetimes.

use b3d_api::*;

use crate::support::*;

fn corner(entity: Entity) -> Vec3 {
    b3d_transform_point(1.0, 2.0, 3.0, entity, Entity::WORLD)
}

#[test]
fn a_child_follows_its_parent() {
    let parent = b3d_create_pivot();
    let child = at(child_of(parent), 0.0, 0.0, 1.0);
    assert_near(b3d_get_world_position(child), Vec3::Z);
    b3d_set_position(parent, 10.0, 0.0, 0.0);
    b3d_set_rotation(parent, 0.0, 90.0, 0.0);
    b3d_set_scale(parent, 3.0, 3.0, 3.0);
    assert_near(b3d_get_world_position(child), [7.0, 0.0, 0.0]);
    assert_near(b3d_get_world_orientation(child) * Vec3::Z, Vec3::NEG_X);

    b3d_set_world_position(child, 10.0, 6.0, 0.0);
    b3d_set_world_orientation(child, Quat::IDENTITY);
    assert_near(position(child), [0.0, 2.0, 0.0]);
    assert_near(angles(child), [0.0, -90.0, 0.0]);
}

#[test]
fn changing_parent_keeps_the_world_transform() {
    // Uniform, mirrored, and non-uniform with a quarter turn: the scales that can be kept without a shear.
    for (scale, turn) in [
        ([2.0; 3], [20.0, 30.0, 40.0]),
        ([-2.0, 2.0, 2.0], [20.0, 30.0, 40.0]),
        ([2.0, 3.0, 4.0], [0.0, 90.0, 0.0]),
    ] {
        let (parent, entity) =
            (at(b3d_create_pivot(), 1.0, 2.0, 3.0), at(b3d_create_pivot(), -4.0, 5.0, 6.0));
        b3d_set_scale(parent, scale[0], scale[1], scale[2]);
        b3d_set_rotation(parent, turn[0], turn[1], turn[2]);
        b3d_set_scale(entity, 1.0, 0.5, 2.0);
        let before = corner(entity);
        for parent in [parent, Entity::WORLD] {
            b3d_set_parent(entity, parent);
            assert_eq!(b3d_get_parent(entity), parent);
            assert_near(corner(entity), before);
        }
        assert_near(b3d_get_scale(entity), [1.0, 0.5, 2.0]);
    }
}

#[test]
fn a_cycle_is_refused() {
    let top = b3d_create_pivot();
    for parent in [top, child_of(child_of(top))] {
        b3d_set_parent(top, parent);
        assert_error("cycle");
        assert_eq!(b3d_get_parent(top), Entity::WORLD);
    }
}

#[test]
fn nothing_can_be_placed_under_a_scale_of_zero() {
    let (flat, entity) = (b3d_create_pivot(), b3d_create_pivot());
    b3d_set_scale(flat, 1.0, 0.0, 1.0);
    assert_no_error();
    b3d_set_parent(entity, flat);
    assert_error("scale of zero");
    assert_eq!(b3d_transform_point(1.0, 1.0, 1.0, Entity::WORLD, flat), Vec3::ZERO);
    assert_error("`to`");
}

#[test]
fn children_keep_their_order_and_are_found_at_any_depth() {
    let top = b3d_create_pivot();
    let [a, b, c] = [(); 3].map(|()| child_of(top));
    b3d_set_parent(b, c);
    b3d_set_entity_name(b, "wheel");
    assert_eq!((b3d_get_children(top), b3d_get_children(Entity::WORLD)), (vec![a, c], vec![top]));
    assert_eq!([b3d_find_child(top, "wheel"), b3d_find_child(Entity::WORLD, "wheel")], [b, b]);
    assert_eq!(b3d_find_child(b, "wheel"), Entity::NULL);
    assert_error("\"wheel\"");
}

#[test]
fn freeing_takes_the_subtree_and_nothing_else() {
    let top = b3d_create_pivot();
    let [doomed, sibling] = [(); 2].map(|()| child_of(top));
    let below = child_of(doomed);
    b3d_free_entity(doomed);
    assert_eq!([top, doomed, below, sibling].map(b3d_entity_exists), [true, false, false, true]);
    assert_eq!(b3d_get_children(top), [sibling]);
    assert_no_error();
}

#[test]
fn a_chain_of_fifty_thousand_needs_no_stack() {
    let top = b3d_create_pivot();
    let bottom = (0..50_000).fold(top, |parent, _| at(child_of(parent), 1.0, 0.0, 0.0));
    b3d_set_entity_name(bottom, "bottom");
    b3d_set_position(top, 0.0, 7.0, 0.0);
    let cloned = b3d_find_child(b3d_clone_entity(top), "bottom");
    assert_eq!([bottom, cloned].map(b3d_get_world_position), [Vec3::new(50_000.0, 7.0, 0.0); 2]);
    b3d_free_entity(top);
    assert_eq!([bottom, cloned].map(b3d_entity_exists), [false, true]);
}

#[test]
fn clearing_the_world_keeps_settings_and_textures() {
    b3d_init_physics();
    b3d_set_gravity(0.0, -1.0, 0.0);
    b3d_set_physics_rate(120.0);
    let (texture, old) = (b3d_create_texture(1, 1, &[0; 4]), b3d_create_cube());
    b3d_create_physics_body(old, BODY_BOX, 1.0, 0.0, 0.0, 0.0);
    b3d_clear_world();
    assert_eq!((b3d_entity_exists(old), b3d_physics_stats().bodies), (false, 0));
    assert_eq!((b3d_get_gravity(), b3d_get_physics_rate()), (Vec3::NEG_Y, 120.0));

    let new = b3d_create_cube();
    b3d_set_entity_texture(new, texture);
    b3d_create_physics_body(new, BODY_BOX, 1.0, 0.0, 0.0, 0.0);
    assert_no_error();
}

#[test]
fn ending_frees_everything_and_the_engine_starts_again() {
    b3d_init_physics();
    let (texture, old) = (b3d_create_texture(1, 1, &[0; 4]), b3d_create_cube());
    b3d_end();
    let new = b3d_create_cube();
    assert!(new > old && !b3d_entity_exists(old) && b3d_running());
    b3d_set_entity_texture(new, texture);
    assert_error("does not exist");
    b3d_step_physics();
    assert_error("b3d_init_physics");
}

#[test]
fn every_setting_outlasts_clearing_the_world_and_none_outlasts_the_end() {
    let settings = || {
        b3d_init_physics();
        let numbers = [
            b3d_get_gravity().y,
            b3d_get_physics_rate(),
            b3d_get_physics_bounce_threshold(),
            b3d_delta_time(),
            b3d_get_shadow_distance(),
            b3d_measure_text("a").1,
        ];
        let switches = [b3d_get_physics_debug_draw(), b3d_get_multisampling()];
        (numbers, switches, b3d_get_shadow_resolution(), b3d_physics_steps_due())
    };
    let defaults = ([-9.81, 60.0, 1.0, 1.0 / 60.0, 200.0, 18.0], [false, true], 0, 0);
    assert_eq!(settings(), defaults);
    b3d_set_gravity(0.0, -2.0, 0.0);
    b3d_set_physics_rate(80.0);
    b3d_set_physics_bounce_threshold(3.0);
    b3d_set_frame_time(0.125);
    b3d_set_shadow_distance(50.0);
    b3d_set_text_size(30.0);
    b3d_set_physics_debug_draw(true);
    b3d_set_multisampling(false);
    b3d_set_shadow_resolution(512);
    b3d_set_physics_auto_step(false);
    b3d_clear_world();
    assert_eq!(settings(), ([-2.0, 80.0, 3.0, 0.125, 50.0, 30.0], [true, false], 512, 10));
    b3d_end();
    assert_eq!(settings(), defaults);
}

#[test]
fn attaching_keeps_the_local_pose_even_of_a_dynamic_body() {
    let hand = at(b3d_create_pivot(), 10.0, 0.0, 0.0);
    b3d_set_rotation(hand, 0.0, 90.0, 0.0);
    let (thrown, body) = block(1.0, [0.1; 3], [0.0, 0.0, 2.0]);
    for entity in [at(b3d_create_pivot(), 0.0, 0.0, 2.0), thrown] {
        b3d_attach_entity(entity, hand);
        assert_near(b3d_get_position(entity), [0.0, 0.0, 2.0]);
        assert_near(b3d_get_world_position(entity), [8.0, 0.0, 0.0]);
        assert_near(b3d_entity_forward(entity), Vec3::NEG_X);
        assert_near(b3d_entity_right(entity), Vec3::Z);
        b3d_attach_entity(hand, entity);
        assert_blames("parent");
    }
    steps(1);
    assert_within(b3d_get_physics_body_position(body).x, 8.0, 1e-4);
}

#[test]
fn aligning_turns_an_axis_by_the_shortest_way_and_by_its_rate() {
    let parent = b3d_create_pivot();
    b3d_set_rotation(parent, 20.0, 70.0, 0.0);
    let car = b3d_create_pivot();
    b3d_set_parent(car, parent);
    b3d_align_to_vector(car, Vec3::Y, [5.0, 0.0, 0.0], 1.0 / 3.0);
    assert_near(b3d_entity_up(car), [0.5, 0.75f32.sqrt(), 0.0]);
    assert_near(b3d_entity_forward(car), Vec3::Z);
    for direction in [Vec3::Y, Vec3::Y, Vec3::NEG_Y] {
        b3d_align_to_vector(car, Vec3::Y, direction, 1.0);
        assert_near(b3d_entity_up(car), direction);
    }
    b3d_align_to_vector(car, Vec3::Y, Vec3::ZERO, 1.0);
    assert_blames("direction");
}
