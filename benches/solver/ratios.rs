//! Benchmarks that are a ratio of two times. The two take turns, so that noise affects both alike.

use std::time::{Duration, Instant};

use b3d_api::{b3d_end, b3d_physics_stats, b3d_step_physics};
use b3d_physics::{BodyDef, Result, Shape, Vec3, World};

use crate::scenes::catalogue::{STANDARD, cell};
use crate::scenes::games::GAMES;
use crate::scenes::random::Random;
use crate::scenes::{DT, mixed::MIXED};
use crate::{entities, scene};

/// Runs those whose names are `wanted`.
pub fn run(wanted: &dyn Fn(&str) -> bool) -> Result<()> {
    for name in ["pyramids", "drum"].into_iter().filter(|name| wanted(&format!("ccd_cost/{name}"))) {
        println!("ccd_cost/{name}: on takes {:.3} times as long as off", ccd_cost(name)?);
    }
    for (name, _) in STANDARD.iter().chain(MIXED).filter(|(name, _)| wanted(&format!("handles/{name}"))) {
        println!(
            "handles/{name}: b3d_step_physics takes {:.3} times as long as its World::step",
            handles(name)
        );
    }
    for (name, _) in STANDARD.iter().filter(|(name, _)| wanted(&format!("serial/{name}"))) {
        println!(
            "serial/{name}: {:.1}% of a step on one thread is not shared on two",
            100.0 * serial_share(name)?
        );
    }
    let names = STANDARD.iter().map(|entry| entry.0).chain(GAMES.iter().map(|game| game.0));
    for name in names.filter(|name| wanted(&format!("lanes/{name}"))) {
        let [four, eight, widest] = by_lanes(name)?;
        let [four, eight] = [four, eight].map(|time| time.div_duration_f64(widest));
        println!("lanes/{name}: 4 lanes take {four:.2} times as long as the widest, and 8 lanes {eight:.2}");
    }
    if wanted("scale/asleep") {
        let [few, many] =
            in_turns([sleepers(1000)?, sleepers(100_000)?], 200_000)?.map(|time| time / 200_000);
        println!("scale/asleep: a step takes {few:?} with 1,000 sleepers, and {many:?} with 100,000");
    }
    if wanted("scale/pyramids") {
        let (one, ten) = (scene("pyramids"), scene("pyramids_x10"));
        let [one, ten] = in_turns([one.build(1)?.world, ten.build(1)?.world], one.steps)?;
        println!("scale/pyramids: ten times the stacks take {:.2} times as long", ten.div_duration_f64(one));
    }
    for size in [0.1, 0.016, 0.005].into_iter().filter(|size| wanted(&format!("scale/marbles/{size}"))) {
        let [large, small] = in_turns([marbles(0.5)?, marbles(size)?], 240)?;
        println!(
            "scale/marbles/{size}: they take {:.2} times as long as balls of 0.5 m",
            small.div_duration_f64(large)
        );
    }
    Ok(())
}

/// The serial time on two threads over the whole time on one, which bounds the gain from any number (Amdahl's law).
fn serial_share(name: &str) -> Result<f64> {
    let scene = scene(name);
    let [mut one, mut two] = [scene.build(1)?.world, scene.build(2)?.world];
    let [mut whole, mut serial] = [Duration::ZERO; 2];
    for _ in 0..scene.steps {
        one.step(DT)?;
        two.step(DT)?;
        whole += one.stats().step_time;
        serial += two.stats().serial_time;
    }
    Ok(serial.div_duration_f64(whole))
}

/// The time of a run on one thread with 4 lanes, 8, and the most that the processor has.
fn by_lanes(name: &str) -> Result<[Duration; 3]> {
    let scene = scene(name);
    let (mut engines, rays) = ([scene.build(1)?, scene.build(1)?, scene.build(1)?], scene.rays_of_run());
    engines.iter_mut().zip([4, 8]).for_each(|(engine, lanes)| engine.world.set_simd_lanes(lanes));
    let mut times = [Duration::ZERO; 3];
    for step in 0..scene.steps {
        for (engine, time) in engines.iter_mut().zip(&mut times) {
            scene.play_step(engine, step, &rays);
            *time += engine.world.stats().step_time;
        }
    }
    Ok(times)
}

/// 2,000 balls of a diameter, which settle in a bin about six deep, and stay awake.
fn marbles(size: f32) -> Result<World> {
    let (mut world, mut random) = (World::new(), Random::new());
    world.set_threads(1)?;
    for side in [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let wall = Shape::cuboid(size * (Vec3::splat(40.0) - 38.0 * side.abs()))?;
        world.add_body(BodyDef::fixed(wall).position(size * 10.5 * side))?;
    }
    let ball = BodyDef::dynamic(Shape::sphere(0.5 * size)?, 0.01).can_sleep(false);
    for i in 0..2000 {
        let place = cell(i % 17 - 8, i / 289, i / 17 % 17 - 8) * Vec3::new(1.1, 1.2, 1.1) - 8.9 * Vec3::Y;
        world.add_body(ball.clone().position(size * (place + random.jitter(0.04))))?;
    }
    Ok(world)
}

fn in_turns(mut worlds: [World; 2], steps: u32) -> Result<[Duration; 2]> {
    let mut times = [Duration::ZERO; 2];
    for _ in 0..steps {
        for (world, time) in worlds.iter_mut().zip(&mut times) {
            world.step(DT)?;
            *time += world.stats().step_time;
        }
    }
    Ok(times)
}

fn ccd_cost(name: &str) -> Result<f64> {
    let scene = scene(name);
    let mut worlds = [scene.build(1)?.world, scene.build(1)?.world];
    for id in worlds[1].bodies().map(|body| body.id()).collect::<Vec<_>>() {
        worlds[1].body_mut(id)?.set_ccd(false);
    }
    let [on, off] = in_turns(worlds, scene.steps)?;
    Ok(on.div_duration_f64(off))
}

/// Uses every core, since the serial work on entities is then the largest part of a step.
fn handles(name: &str) -> f64 {
    let (scene, mut whole, mut inner) = (scene(name), 0.0, 0.0);
    entities::build(&scene);
    // This flushes the pending edits, so that they are not timed.
    b3d_physics_stats();
    for _ in 0..scene.steps {
        let start = Instant::now();
        b3d_step_physics();
        whole += start.elapsed().as_secs_f64();
        inner += f64::from(b3d_physics_stats().step_ms) / 1e3;
    }
    b3d_end();
    whole / inner
}

fn sleepers(count: u32) -> Result<World> {
    let (mut world, cube) = (World::new(), Shape::cuboid([1.0; 3])?);
    world.add_body(BodyDef::fixed(Shape::cuboid([2000.0, 1.0, 2000.0])?))?;
    for i in 0..count {
        world.add_body(
            BodyDef::dynamic(cube.clone(), 1.0).position([2 * (i % 400), 1, 2 * (i / 400)].map(f64::from)),
        )?;
    }
    while world.stats().awake_bodies > 0 {
        world.step(DT)?;
    }
    Ok(world)
}
