//! A world with every kind of thing in it, which must give the same bits on every platform.

mod random;
mod scene;
mod script;

use b3d_physics::{Result, World};
use script::STEPS;

/// The hash of the whole replay. Only a change that is meant to alter results may alter this.
const PINNED: u64 = 0x18e8_c1cd_768f_2336;

fn assert_pinned(lanes: usize, threads: usize) -> Result<()> {
    let (mut world, cast) = scene::build()?;
    world.set_simd_lanes(lanes);
    world.set_threads(threads)?;
    let hashes = (0..STEPS).map(|step| script::drive(&mut world, &cast, step)).collect::<Result<Vec<_>>>()?;
    let found = script::combine(&hashes);
    assert_eq!(found, PINNED, "the hash is {found:#018x}");
    Ok(())
}

#[test]
fn the_widest_lanes_on_three_threads_give_the_pinned_hash() -> Result<()> {
    assert_pinned(0, 3)
}

#[test]
fn four_lanes_on_one_thread_give_the_pinned_hash() -> Result<()> {
    assert_pinned(4, 1)
}

#[test]
fn a_world_that_is_often_saved_and_loaded_gives_the_pinned_hash() -> Result<()> {
    let (mut world, cast) = scene::build()?;
    let hashes = (0..STEPS).map(|step| {
        if step.is_multiple_of(17) {
            world = World::from_bytes(&world.to_bytes())?;
        }
        script::drive(&mut world, &cast, step)
    });
    assert_eq!(script::combine(&hashes.collect::<Result<Vec<_>>>()?), PINNED);
    Ok(())
}

/// A hash would agree just as well if everything had fallen out of the world.
#[test]
fn the_replay_sleeps_floats_breaks_walks_and_drives() -> Result<()> {
    let (mut world, cast) = scene::build()?;
    let (mut most_asleep, mut top_speeds, mut grounded) = (0, [0.0; 3], [0; 4]);
    for step in 0..STEPS {
        script::drive(&mut world, &cast, step)?;
        most_asleep = most_asleep.max(world.bodies().filter(|body| body.is_sleeping()).count());
        for (top, vehicle) in top_speeds.iter_mut().zip(world.vehicles()) {
            *top = vehicle.speed().clamp(*top, f32::MAX);
        }
        for (steps, character) in grounded.iter_mut().zip(world.characters()) {
            *steps += u32::from(character.is_grounded());
        }
        assert!(step < 100 || world.stats().contacts > 100, "{step}: {:?}", world.stats());
    }
    assert!(most_asleep >= 20, "{most_asleep}");
    assert!(top_speeds.iter().all(|&speed| speed > 3.0), "{top_speeds:?}");
    assert!(grounded.iter().all(|steps| (STEPS / 3..STEPS - 30).contains(steps)), "{grounded:?}");
    assert!(world.bodies().filter(|body| body.submerged_volume() > 0.0).count() >= 8);
    assert_eq!(world.joints().filter(|joint| joint.is_broken()).count(), 1);
    assert_eq!(world.take_isolated().count(), 0);
    Ok(())
}
