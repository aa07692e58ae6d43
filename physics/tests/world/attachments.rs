//! Bodies that are attached to a parent.

use crate::kit::*;

/// A spinning parent in flight, and a child 2 m above it.
fn pair(child: BodyDef) -> (World, BodyId, BodyId) {
    let mut world = World::new();
    let parent =
        world.add(dynamic(cube(1.0), 1.0).velocity([100.0, 0.0, 0.0]).angular_velocity([0.0, 0.0, 5.0]));
    let child = world.add(child.position([0.0, 2.0, 0.0]));
    world.edit(child).attach_to(parent).unwrap();
    (world, parent, child)
}

fn offset(world: &World, parent: BodyId, child: BodyId) -> Vec3 {
    world.get(parent).rotation().conjugate() * (world.at(child) - world.at(parent)).as_vec3()
}

#[test]
fn a_child_keeps_its_place_through_steps_teleports_and_changes_of_shape() {
    for def in [BodyDef::kinematic(cube(0.5)), fixed(cube(0.5))] {
        let (mut world, parent, child) = pair(def);
        let mode = world.get(child).mode();
        for step in 0..30 {
            match step {
                10 => world.edit(parent).set_position([0.0, 1e6, 0.0]).unwrap(),
                15 => world.edit(parent).set_local_center_of_mass(Some(Vec3::X)).unwrap(),
                20 => world.edit(child).set_shape(cube(1.0).with_offset(Vec3::Z).unwrap()),
                _ => world.run(DT),
            }
            assert_near(offset(&world, parent, child).distance(2.0 * Vec3::Y), 0.0, 1e-5);
        }
        assert!(world.moved_bodies().any(|body| body.id() == child));
        world.remove_body(parent).unwrap();
        let left_at = world.at(child);
        world.run(0.1);
        assert_eq!(
            (world.at(child), world.get(child).mode(), world.get(child).parent()),
            (left_at, mode, None)
        );
    }
}

#[test]
fn a_target_is_relative_to_the_parent_and_a_velocity_detaches() {
    let (mut world, parent, child) = pair(BodyDef::kinematic(cube(0.5)));
    world.edit(child).move_to([0.0, 3.0, 0.0], Quat::IDENTITY).unwrap();
    world.run(0.5);
    assert_near(offset(&world, parent, child).distance(3.0 * Vec3::Y), 0.0, 1e-5);
    world.edit(child).set_velocity(Vec3::Z).unwrap();
    world.run(0.5);
    assert_eq!((world.get(child).parent(), world.get(child).velocity()), (None, Vec3::Z));
}

#[test]
fn attachments_are_flattened_and_cannot_form_a_cycle() {
    let (mut world, parent, child) = pair(fixed(cube(0.5)));
    let [second, third] = [(); 2].map(|()| world.add(fixed(cube(0.5))));
    world.edit(third).attach_to(second).unwrap();
    assert_eq!(world.edit(second).attach_to(third), Err(Error::SameBody));
    world.edit(second).attach_to(child).unwrap();
    assert_eq!([second, third].map(|body| world.get(body).parent()), [Some(parent); 2]);
    let other = world.add(fixed(cube(0.5)));
    assert!(matches!(world.edit(parent).attach_to(other), Err(Error::WrongMode { .. })));
    assert!(matches!(world.edit(child).set_velocity(Vec3::X), Err(Error::WrongMode { .. })));
}

#[test]
fn a_child_collides_with_its_parent_again_once_it_is_detached() {
    let mut world = World::new();
    let parent = world.add(dynamic(cube(1.0), 1.0).position([0.0, 1.0, 0.0]));
    let child = world.add(fixed(cube(1.0)).sensor(true));
    world.edit(child).attach_to(parent).unwrap();
    world.edit(child).set_sensor(false);
    world.run(0.2);
    assert_near(world.get(parent).velocity().y, -0.2 * G, 1e-3);
    world.edit(child).detach();
    world.run(1.0);
    assert_near((world.at(parent) - world.at(child)).y, 1.0, 0.01);
}

#[test]
fn nothing_leaves_a_shut_box_whose_parent_hits_a_wall() {
    for (size, speed) in [(0.1, 20.0), (1.0, 100.0), (10.0, 300.0)] {
        let mut world = weightless();
        let velocity = Vec3::new(1.0, -0.5, 0.2) * speed;
        let parent = world.add(dynamic(sphere(size), 1.0).velocity(velocity).friction(0.0));
        world.add(fixed(cuboid([size, 900.0, 900.0])).position(Vec3::X * 0.21 * speed).restitution(0.5));
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let walls =
            sides.map(|side| (cuboid((1.0 - 0.95 * side.abs()) * size), 0.5 * size * side, Quat::IDENTITY));
        let container = world.add(BodyDef::kinematic(Shape::compound(walls).unwrap()));
        world.edit(container).attach_to(parent).unwrap();
        let ball = world.add(dynamic(sphere(0.1 * size), 0.1).velocity(velocity));
        world.set_ignored(ball, parent, true).unwrap();
        world.watch(1.0, |world| {
            let offset = offset(world, container, ball) / size;
            assert!(offset.abs().max_element() < 0.5, "{offset} at {size} m and {speed} m/s");
        });
        assert!(world.get(parent).velocity().x < 0.0);
    }
}

#[test]
fn a_step_with_attachments_allocates_nothing() {
    let (mut world, ..) = pair(BodyDef::kinematic(cube(0.5)));
    world.set_threads(1).unwrap();
    world.run(1.0);
    assert_eq!(allocation_counter::measure(|| world.run(1.0)).count_total, 0);
}
