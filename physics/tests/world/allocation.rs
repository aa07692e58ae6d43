//! Working memory is kept from step to step.

use b3d_physics::{BodyDef, CharacterShape, JointDef, Shape, Vec3, World};

use crate::kit::*;

#[test]
fn a_settled_step_allocates_nothing() {
    let mut world = World::new();
    world.set_threads(1).unwrap();
    world.add(fixed(flat_mesh(60)));
    let corners: Vec<_> = Vec3::AXES.into_iter().flat_map(|axis| [0.5 * axis, -0.5 * axis]).collect();
    let shapes = [cube(1.0), sphere(0.5), Shape::hull(&corners).unwrap(), Shape::cylinder(0.5, 1.0).unwrap()];
    let awake =
        |shape: &Shape, at: [f32; 3]| dynamic(shape.clone(), 5.0).position(Vec3::from(at)).can_sleep(false);
    for i in 0..24 {
        let [x, z] = [i % 6, i / 6].map(|cell| 2.3 * cell as f32);
        world.add(awake(&shapes[0], [x, 0.5, z]));
        world.add(awake(&shapes[i % 4], [x, 1.5, z]));
    }
    let mut above = world.add(fixed(sphere(0.1)).position([-5.0, 9.0, 0.0]));
    for y in [8.0, 7.0, 6.0] {
        let link = world.add(awake(&sphere(0.2), [-5.0, y, 0.0]));
        world.join(JointDef::cone_twist(above, link, Vec3::new(-5.0, y + 0.5, 0.0), Vec3::Y, 1.0, 1.0));
        above = link;
    }
    world.add(BodyDef::kinematic(shapes[3].clone()).position([-9.0, 0.5, 0.0]).angular_velocity(Vec3::Y));
    world.add(awake(&cube(0.5), [-9.0, 1.25, 0.0]));
    world.add(fixed(cube(3.0)).sensor(true));
    world.add_character(CharacterShape::Capsule { radius: 0.4, height: 1.8 }, [-12.3, 0.1, 0.4]).unwrap();
    world.run(8.0);

    assert!(world.stats().awake_bodies > 50);
    assert_eq!(allocation_counter::measure(|| world.run(1.0)).count_total, 0);
}
