//! Casts and picks from a camera that a body or a character carries.

use b3d_api::*;

use crate::carried::Carrier;
use crate::support::*;

const ALL: u32 = u32::MAX;

fn camera(size: f32) -> Entity {
    let camera = b3d_create_camera();
    b3d_set_camera_viewport(camera, 0, 0, 640, 360);
    b3d_set_camera_range(camera, 0.2 * size, 1e4);
    b3d_set_rotation(camera, 0.0, -90.0, 0.0);
    camera
}

/// What each kind of query finds straight ahead of a camera.
fn seen_by(camera: Entity, size: f32) -> [Option<Entity>; 6] {
    let (eye, ahead) = (b3d_get_drawn_position(camera), Vec3::X * 1e4);
    let (near, line) = b3d_camera_ray(camera, 320.0, 180.0).unwrap();
    let hits = [
        b3d_camera_pick(camera, 320.0, 180.0),
        b3d_ray_cast(eye, ahead, ALL),
        b3d_ray_cast(eye + Vec3::new(-0.2, 0.1, 0.1) * size, ahead, ALL),
        b3d_ray_cast(near, line, ALL),
        b3d_ray_cast_all(eye, ahead, ALL).first().copied(),
        b3d_sphere_cast(eye, ahead, 0.05 * size, ALL),
    ];
    hits.map(|hit| hit.map(|hit| hit.entity))
}

#[test]
fn no_query_from_a_camera_hits_its_carrier_at_any_speed_or_frame_rate() {
    let cases = [(0.05, 5.0, 144.0), (0.7, 16.0, 60.0), (0.7, 300.0, 25.0), (5.0, 480.0, 90.0)];
    for (carrier, (size, speed, rate)) in Carrier::ALL.into_iter().flat_map(|it| cases.map(|case| (it, case)))
    {
        for (is_child, is_manual) in [(false, false), (true, false), (false, true), (true, true)] {
            let root = carrier.launch(size, Vec3::X * speed);
            b3d_set_frame_time(1.0 / rate);
            b3d_set_physics_auto_step(!is_manual);
            let (target, _) = block(0.0, [1.0, 50.0, 50.0], [2000.0, 0.0, 0.0]);
            // The eye is so far forward that its near plane is outside.
            let eye = Vec3::X * 0.4 * size - position(root);
            let camera = at(camera(size), 0.4 * size, 0.0, 0.0);
            if is_child {
                b3d_set_parent(camera, root);
            }
            for _ in 0..30 {
                steps(b3d_physics_steps_due() as usize);
                b3d_advance_world();
                if !is_child {
                    let Vec3 { x, y, z } = b3d_get_drawn_position(root) + eye;
                    b3d_set_position(camera, x, y, z);
                }
                let context = format!("{carrier:?}, {size} m, {speed} m/s, {is_child}, {is_manual}");
                assert_eq!(seen_by(camera, size), [Some(target); 6], "{context}");
                b3d_flip();
                assert_eq!(seen_by(camera, size), [Some(target); 6], "after the flip: {context}");
            }
        }
    }
}

#[test]
fn a_pick_skips_the_collision_shape_of_the_carrier_and_the_bodies_that_it_carries() {
    for mode in [COLLIDE_SPHERE, COLLIDE_BOX] {
        let root = Carrier::Dynamic.launch(1.0, Vec3::X * 200.0);
        b3d_set_entity_collision_mode(root, mode);
        let seat = at(child_of(root), -1.0, 0.0, 0.0);
        b3d_create_physics_body(seat, BODY_BOX, 0.0, 0.2, 2.0, 2.0);
        let camera = camera(1.0);
        b3d_set_parent(camera, root);
        for _ in 0..10 {
            frame();
            assert_eq!(b3d_camera_pick(camera, 320.0, 180.0), None);
        }
    }
}

#[test]
fn a_camera_that_follows_its_parent_from_outside_can_pick_it() {
    let root = Carrier::Dynamic.launch(1.0, Vec3::X * 100.0);
    let camera = at(camera(1.0), -5.0, 0.0, 0.0);
    b3d_set_parent(camera, root);
    frames(5);
    assert_eq!(seen_by(camera, 1.0), [Some(root); 6]);
}

#[test]
fn other_casts_find_a_moving_body_at_its_entity_and_not_where_it_is_drawn() {
    let lift = Carrier::Kinematic.launch(1.0, Vec3::NEG_Y * 20.0);
    b3d_set_parent(at(camera(1.0), 0.0, 2.0, 0.0), lift);
    frames(5);
    let above = position(lift) + Vec3::new(0.0, 0.6, 0.01);
    assert!(above.distance(b3d_get_drawn_position(lift)) < 0.5);
    assert_eq!(b3d_ray_cast(above, Vec3::NEG_Y, ALL).map(|hit| hit.entity), Some(lift));
}
