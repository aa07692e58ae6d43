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

/// A stack of `shape`s with these `masses` falls on a deck, whose parent lands early in a step. Returns them as that ends.
fn land_deck(shape: &Shape, size: f32, speed: f32, restitution: f32, masses: &[f32]) -> (World, Vec<BodyId>) {
    let mut world = weightless();
    world.add(fixed(cuboid([900.0, 10.0, 900.0])).position([0.0, -5.0, 0.0]));
    let at = |height: f32| Vec3::Y * (5.3 * DT * speed + height * size);
    let falling =
        |def: BodyDef, height: f32| def.position(at(height)).velocity(Vec3::NEG_Y * speed).damping(0.0, 0.0);
    let parent = world.add(falling(dynamic(sphere(0.5 * size), 1.0), 0.5));
    let deck = BodyDef::kinematic(cuboid([4.0 * size, 0.2 * size, 4.0 * size])).restitution(restitution);
    let deck = world.add(deck.position(at(20.0)));
    world.edit(deck).attach_to(parent).unwrap();
    let layers = (0u8..).map(f32::from).zip(masses);
    let cargo = layers
        .map(|(layer, &mass)| world.add(falling(dynamic(shape.clone(), mass), 20.7 + 1.01 * layer)))
        .collect();
    world.run(6.0 * DT);
    (world, cargo)
}

#[test]
fn cargo_takes_the_impact_of_its_deck_in_the_same_step() {
    for (size, speed) in [(0.02, 5.0), (0.2, 20.0), (2.0, 200.0)] {
        for shape in [cube(size), sphere(0.5 * size), Shape::cylinder(0.5 * size, size).unwrap()] {
            for (restitution, masses) in [(0.8, &[1.0][..]), (0.0, &[1.0, 1000.0]), (0.0, &[1000.0, 1.0])] {
                let (world, cargo) = land_deck(&shape, size, speed, restitution, masses);
                for body in cargo.into_iter().map(|body| world.get(body)) {
                    let error = (body.velocity() / speed).distance(Vec3::Y * restitution);
                    let spin = body.angular_velocity().length() * size / speed;
                    assert!(
                        error < 0.02 && spin < 0.02,
                        "{shape:?}, {speed} m/s, {masses:?}: {error}, {spin}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_step_with_attachments_allocates_nothing() {
    let (mut world, ..) = pair(BodyDef::kinematic(cube(0.5)));
    world.set_threads(1).unwrap();
    world.run(1.0);
    assert_eq!(allocation_counter::measure(|| world.run(1.0)).count_total, 0);
}
