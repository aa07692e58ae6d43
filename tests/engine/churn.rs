//! Bodies, joints and characters that are made, edited, replaced and freed at random.

use b3d_api::*;
use fastrand::Rng;

use crate::support::*;

#[test]
fn no_order_of_edits_leaks_a_handle_or_parts_a_character_from_its_entity() {
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        ground();
        let mut entities = [(); 8].map(|()| b3d_create_pivot());
        let (mut joints, mut characters) = (Vec::new(), Vec::new());
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| entities[random.usize(..entities.len())]);
            let (body, other) = (b3d_get_entity_body(a), b3d_get_entity_body(b));
            let point @ Vec3 { x, y, z } = Vec3::new(random.f32(), random.f32(), random.f32()) * 3.0;
            match random.u8(..14) {
                0 | 1 => _ = b3d_create_physics_body(a, BODY_BOX, 10.0 * x, 0.5, 0.5, 0.5),
                2 => characters.push(b3d_create_character_controller(a, 0.3, 0.2 + y)),
                3 => joints.push(b3d_create_hinge_joint(body, other, point, Vec3::Y)),
                4 => joints.push(b3d_create_weld_joint(body, other)),
                5 => b3d_set_physics_body_target(body, point, Quat::IDENTITY, 90.0, 10.0),
                6 => b3d_set_physics_body_mode(body, random.i32(0..3)),
                7 => b3d_set_world_position(a, x, y, z),
                8 => b3d_set_scale(a, 0.8 + 0.1 * x, 0.8 + 0.1 * y, 1.0),
                9 => b3d_set_parent(a, b),
                10 => b3d_move_character(b3d_get_entity_character(a), x - 1.5, 0.0, z - 1.5),
                11 => b3d_set_character_controller_shape(
                    b3d_get_entity_character(a),
                    random.i32(0..4),
                    0.3,
                    0.2 + y,
                ),
                12 if random.u8(..3) == 0 => b3d_free_entity(a),
                _ => frames(2),
            }
            entities =
                entities.map(|entity| if b3d_entity_exists(entity) { entity } else { b3d_create_pivot() });
            joints.retain(|&joint| b3d_joint_exists(joint));
            characters.retain(|&character| b3d_character_exists(character));

            let stats = b3d_physics_stats();
            let bodies = entities.iter().filter(|&&entity| !b3d_get_entity_body(entity).is_null()).count();
            assert_eq!(
                [stats.bodies, stats.joints, stats.characters],
                [bodies + 1, joints.len(), characters.len()].map(|count| count as u64)
            );
            assert!(joints.iter().all(|&joint| b3d_get_physics_body_joints(b3d_get_joint_bodies(joint).1).contains(&joint)));
            for &character in &characters {
                assert_near(b3d_get_world_position(b3d_get_character_entity(character)), feet(character));
            }
            assert!(entities.iter().all(|&entity| b3d_get_world_position(entity).is_finite()));
        }
        b3d_clear_world();
    }
}
