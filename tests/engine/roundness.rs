//! A round body warns when its entity's scale would stretch it.

use b3d_api::*;

use crate::support::*;

fn named(name: &str) -> Entity {
    b3d_init_physics();
    let entity = b3d_create_sphere(8);
    eprintln!("{name} is entity {}.", entity.0);
    entity
}

fn give(entity: Entity, shape: i32) -> Body {
    b3d_create_physics_body(entity, shape, 1.0, 2.0, 2.0, 2.0)
}

#[test]
fn each_way_to_stretch_a_round_body_warns_once_and_names_the_entity_and_the_remedy() {
    let Some(log) = isolated(&[], || {
        let before = named("before");
        b3d_set_scale(before, 1.0, 0.3, 1.0);
        give(before, BODY_SPHERE);

        let after = named("after");
        give(after, BODY_CYLINDER);
        (1..9).for_each(|depth| b3d_set_scale(after, 0.01, 0.01, 0.02 * depth as f32));

        let (child, parent) = (named("child"), b3d_create_pivot());
        b3d_set_parent(child, parent);
        b3d_set_physics_body_mode(give(child, BODY_CONE), MODE_KINEMATIC);
        b3d_set_scale(parent, 100.0, 100.0, 90.0);

        let compound = named("compound");
        b3d_set_scale(compound, 1.0, 3.0, 1.0);
        let body = give(compound, BODY_COMPOUND);
        (0..3).for_each(|_| {
            _ = b3d_add_physics_body_shape(body, BODY_CAPSULE, [1.0; 3], Vec3::ZERO, [90.0, 0.0, 0.0])
        });
        steps(2);
        assert_no_error();
    }) else {
        return;
    };
    let entities: Vec<&str> =
        log.lines().filter_map(|line| line.split_once(" is ")?.1.strip_suffix('.')).collect();
    let warnings: Vec<&str> = log.lines().filter(|line| line.contains("stays round")).collect();
    assert_eq!((entities.len(), warnings.len()), (4, 4), "{log}");
    for (entity, warning) in entities.iter().zip(warnings) {
        assert!(warning.contains(&format!("{entity} has")) && warning.contains("BODY_HULL"), "{warning}");
    }
}

#[test]
fn a_scale_that_the_body_can_take_is_silent() {
    let Some(log) = isolated(&[], || {
        let cases = [
            (BODY_SPHERE, [-3.0, 3.0, 3.001]),
            (BODY_CYLINDER, [0.4, 0.05, 0.4]),
            (BODY_CAPSULE, [1.0, 5.0, -1.0]),
            (BODY_BOX, [1.0, 0.3, 2.0]),
            (BODY_HULL, [1.0, 0.3, 1.0]),
        ];
        for (shape, [x, y, z]) in cases {
            let entity = named("it");
            give(entity, shape);
            b3d_set_scale(entity, x, y, z);
        }
    }) else {
        return;
    };
    assert!(!log.contains("stays round"), "{log}");
}

#[test]
fn a_hull_of_a_squashed_sphere_rests_as_it_is_drawn() {
    ground();
    let disc = at(b3d_create_sphere(16), 0.0, 1.0, 0.0);
    b3d_set_scale(disc, 1.0, 0.3, 1.0);
    give(disc, BODY_HULL);
    steps(120);
    assert_within(b3d_entity_y(disc), 0.3, 0.01);
}
