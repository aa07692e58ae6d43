//! A world that is loaded with its caches goes on with the same bits.

use super::scene::{GROUPS, world_of};
use super::{assert_same_lines, load, readings, settings};
use crate::kit::*;

/// One step of a game that adds, moves and removes things by what it finds. Returns what it saw.
fn play(world: &mut World, step: u32) -> String {
    let from = DVec3::new(f64::from(step % 13), 6.0, f64::from(5 * (step % 10)));
    let near = world.overlap(&cube(4.0), from.with_y(2.1), Quat::IDENTITY, |body| body.is_dynamic()).unwrap();
    let added = step
        .is_multiple_of(3)
        .then(|| world.add(dynamic(cube(0.4), 3.0).position(from).velocity([0.0, -8.0, 0.0])));
    let joined = match (step % 7, near.first(), added) {
        (0, Some(&body), _) => world.remove_body(body).map(|()| None),
        (1, ..) => world.explode(Explosion::new(from.with_y(0.0), 3.0, 5.0)).map(|_| None),
        (2, Some(&body), Some(added)) => world.add_joint(JointDef::pin(body, added, from)).map(Some),
        (3, Some(&body), _) => world.edit(body).sleep().map(|()| None),
        _ => Ok(None),
    };
    world.step(DT).unwrap();
    let (checksum, breaks) = (world.checksum(), Vec::from_iter(world.take_joint_breaks()));
    format!("{checksum} {near:?} {added:?} {joined:?} {breaks:?} {:?}", Vec::from_iter(world.take_events()))
}

#[test]
fn a_loaded_world_reads_as_the_one_that_was_saved() {
    let world = world_of(&GROUPS);
    let touches = |world: &World| {
        Vec::from_iter(
            world.bodies().map(|it| format!("{:?} {:?}", Vec::from_iter(it.contacts()), it.contact_points())),
        )
    };
    for bytes in [world.to_bytes(), world.to_durable_bytes()] {
        assert_same_lines(&settings(&load(&bytes)), &settings(&world));
        assert_same_lines(&readings(&load(&bytes)), &readings(&world));
    }
    assert_same_lines(&touches(&load(&world.to_bytes())), &touches(&world));
}

#[test]
fn a_game_that_is_saved_and_loaded_at_every_step_is_the_same_game() {
    let (mut world, mut loaded) = (world_of(&GROUPS), world_of(&GROUPS));
    for step in 0..150 {
        loaded = load(&loaded.to_bytes());
        loaded.set_threads(1 + step as usize % 2).unwrap();
        loaded.set_simd_lanes(4 << (step % 3));
        assert_eq!(play(&mut loaded, step), play(&mut world, step), "in step {step}");
    }
    assert!(loaded.to_bytes() == world.to_bytes());
}

#[test]
fn so_is_a_heap_that_settles_and_falls_asleep() {
    for (size, mass) in SCALES {
        let mut world = with_floor();
        let shapes = [
            cube(size),
            Shape::cylinder(0.6 * size, 0.5 * size).unwrap(),
            cuboid([size, 0.4 * size, 0.7 * size]),
        ];
        for nth in 0..60u8 {
            let place =
                Vec3::new(f32::from(nth % 3), 1.0 + f32::from(nth / 9), f32::from(nth / 3 % 3)) * 1.3 * size;
            let def = BodyDef::dynamic(shapes[usize::from(nth % 7 % 3)].clone(), mass).damping(0.1, 1.0);
            world.add(def.position(place + Vec3::X * 0.05 * size * f32::from(nth / 9)));
        }
        let mut loaded = world.clone();
        while world.stats().awake_bodies > 0 {
            loaded = load(&loaded.to_bytes());
            [&mut world, &mut loaded].into_iter().for_each(|world| world.run(7.0 * DT));
            assert_eq!(loaded.checksum(), world.checksum());
        }
    }
}

#[test]
fn an_id_that_was_stored_names_the_same_thing_in_the_loaded_world() {
    let world = world_of(&GROUPS);
    let ids = (
        world.bodies().last().unwrap().id(),
        world.joints().last().unwrap().id(),
        world.vehicles().last().unwrap().id(),
    );
    let (body, joint, vehicle) = postcard::from_bytes(&postcard::to_allocvec(&ids).unwrap()).unwrap();
    let loaded = load(&world.to_durable_bytes());
    assert_eq!((loaded.get(body).id(), loaded.read(joint).id(), loaded.vehicle(vehicle).unwrap().id()), ids);
}

#[test]
fn an_empty_world_and_one_that_has_not_stepped_are_saved() {
    let mut unstepped = with_floor();
    GROUPS.iter().for_each(|add| add(&mut unstepped));
    for mut world in [World::new(), unstepped] {
        let mut loaded = load(&world.to_bytes());
        (0..20).for_each(|step| assert_eq!(play(&mut loaded, step), play(&mut world, step)));
    }
}
