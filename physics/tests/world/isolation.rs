//! Bodies that leave the supported range.

use b3d_physics::{BodyDef, JointDef, MAX_COORDINATE, Vec3};

use crate::kit::*;

#[test]
fn a_body_that_leaves_the_range_is_stopped_disabled_and_reported_once() {
    let run = |with_strays: bool| {
        let mut world = with_floor();
        let stack = [0.5, 1.5, 2.5].map(|y| world.add(dynamic(cube(1.0), 1.0).position([0.0, y, 0.0])));
        let strays = [dynamic(cube(1.0), 1.0), BodyDef::kinematic(cube(1.0))].into_iter().zip([0.0, 9.0]);
        let leaving = |(def, z): (BodyDef, f64)| {
            def.position([MAX_COORDINATE - 20.0, 9.0, z]).velocity(Vec3::X * 400.0)
        };
        let strays: Vec<_> = strays.filter(|_| with_strays).map(|stray| world.add(leaving(stray))).collect();
        world.run(1.0);
        assert_eq!(world.take_isolated().collect::<Vec<_>>().len(), strays.len());
        for &stray in &strays {
            assert!(!world.get(stray).is_enabled() && world.get(stray).velocity() == Vec3::ZERO);
            assert_near(world.at(stray).x, MAX_COORDINATE - 3.5, 3.5);
        }
        world.run(1.0);
        assert_eq!(world.take_isolated().count(), 0);
        stack.map(|body| world.at(body))
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn an_isolated_body_lets_go_of_its_partner_and_can_be_brought_back() {
    let mut world = weightless();
    let flying =
        |x: f64| dynamic(sphere(0.5), 1.0).position([MAX_COORDINATE - x, 0.0, 0.0]).velocity(Vec3::X * 6.0);
    let [first, second] = [0.05, 5.0].map(|x| world.add(flying(x)));
    world.join(JointDef::weld(first, second));
    world.run(0.2);
    assert_eq!(world.take_isolated().collect::<Vec<_>>(), [first]);
    assert!(world.get(second).velocity().x > 5.0);

    world.remove_body(second).unwrap();
    world.edit(first).set_position([0.0; 3]).unwrap();
    world.edit(first).set_enabled(true);
    world.edit(first).set_velocity(Vec3::Y).unwrap();
    world.run(1.0);
    assert_near(world.at(first).y, 1.0, 0.05);
}
