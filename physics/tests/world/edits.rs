//! Changing a world between steps.

use crate::kit::*;

#[test]
fn sleepers_fall_when_their_support_goes() {
    let changes: [fn(&mut World, BodyId); 6] = [
        |world, shelf| world.remove_body(shelf).unwrap(),
        |world, shelf| world.edit(shelf).set_position([50.0, 0.0, 0.0]).unwrap(),
        |world, shelf| world.edit(shelf).set_shape(cube(0.1).with_offset([3.0, 0.0, 0.0]).unwrap()),
        |world, shelf| world.edit(shelf).set_layers(2, 2),
        |world, shelf| world.edit(shelf).set_sensor(true),
        |world, shelf| world.edit(shelf).set_enabled(false),
    ];
    for change in changes {
        let mut world = World::new();
        let shelf = world.add(fixed(cuboid([8.0, 1.0, 4.0])).position([0.0, 4.5, 0.0]));
        let stack = [5.5, 6.5, 7.5].map(|y| world.add(dynamic(cube(1.0), 1.0).position([0.0, y, 0.0])));
        world.run(2.0);
        assert_eq!(world.stats().awake_bodies, 0);
        let before = stack.map(|body| world.at(body).y);
        change(&mut world, shelf);
        world.run(0.5);
        for (body, before) in stack.into_iter().zip(before) {
            assert_near(before - world.at(body).y, 1.23, 0.08);
        }
    }
}

#[test]
fn a_static_body_placed_into_a_sleeper_pushes_it_out() {
    let mut world = with_floor();
    let block = world.add(dynamic(cube(1.0), 1.0).position([0.0, 0.5, 0.0]));
    world.run(1.0);
    world.add(fixed(cuboid([3.0, 0.4, 3.0])));
    world.run(2.0);
    assert_near(world.at(block).y, 0.7, 0.005);
}

#[test]
fn new_gravity_or_friction_reaches_a_sleeper() {
    let mut world = with_floor();
    let block = world.add(dynamic(cube(1.0), 1.0).position([0.0, 0.5, 0.0]));
    world.set_gravity([2.0, -G, 0.0]).unwrap();
    world.run(1.0);
    assert!(world.get(block).is_sleeping());
    world.edit(block).set_friction(0.0).unwrap();
    world.run(1.0);
    assert_near(world.get(block).velocity().x, 2.0, 0.02);

    world.edit(block).set_friction(1.0).unwrap();
    world.run(2.0);
    assert!(world.get(block).is_sleeping());
    world.set_gravity([0.0, 1.0, 0.0]).unwrap();
    world.run(1.0);
    assert_near(world.get(block).velocity().y, 1.0, 0.05);
}

#[test]
fn a_resting_body_made_lighter_is_not_thrown() {
    let mut world = with_floor();
    let block = world.add(dynamic(cube(1.0), 1000.0).position([0.0, 0.5, 0.0]));
    world.run(0.3);
    world.edit(block).set_mass(0.01).unwrap();
    world.watch(1.0, |world| assert_near(world.at(block).y, 0.5, 0.002));
}

#[test]
fn an_id_is_refused_after_removal_though_its_place_is_taken() {
    let mut world = World::new();
    let first = world.add(dynamic(cube(1.0), 1.0));
    world.run(DT);
    world.remove_body(first).unwrap();
    let second = world.add(dynamic(cube(1.0), 1.0).user_data(7));
    assert_eq!(world.body(first).unwrap_err(), Error::UnknownBody);
    assert_eq!(world.remove_body(first), Err(Error::UnknownBody));
    assert_eq!(world.get(second).user_data(), 7);
    assert_eq!(world.moved_bodies().count(), 0);
}
