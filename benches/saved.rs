//! The time and the memory that saving a world as bytes and loading it take, at 10,000 and 100,000 bodies.
//!
//! `cargo bench --bench saved`

use std::time::Instant;

use b3d_physics::{BodyDef, BodyId, JointDef, Result, Shape, Vec3, World};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const RUNS: usize = 9;

/// Adds a number of bodies to a world that has a floor.
type Scene = fn(&mut World, BodyId, u32) -> Result<()>;

/// A point of a square grid of `count`, 2 m apart.
fn place(nth: u32, count: u32) -> Vec3 {
    let side = count.isqrt();
    2.0 * Vec3::new((nth % side) as f32, 0.0, (nth / side) as f32)
}

/// Ten boxes in each, all awake.
fn stacks(world: &mut World, _: BodyId, count: u32) -> Result<()> {
    let block = BodyDef::dynamic(Shape::cuboid([1.0; 3])?, 1.0).can_sleep(false);
    (0..count).try_for_each(|nth| {
        let position = place(nth / 10, count / 10).with_y(0.5 + (nth % 10) as f32);
        world.add_body(block.clone().position(position)).map(drop)
    })
}

/// Ten links in each, which all hang from the floor's body.
fn chains(world: &mut World, floor: BodyId, count: u32) -> Result<()> {
    let (link, mut last) = (BodyDef::dynamic(Shape::capsule(0.1, 0.9)?, 1.0).can_sleep(false), floor);
    for nth in 0..count {
        let position = place(nth / 10, count / 10).with_y(12.0 - (nth % 10) as f32);
        let upper = std::mem::replace(&mut last, world.add_body(link.clone().position(position))?);
        world.add_joint(JointDef::pin(
            if nth % 10 == 0 { floor } else { upper },
            last,
            position + 0.5 * Vec3::Y,
        ))?;
    }
    Ok(())
}

/// Each is static, and has a hull of its own.
fn rocks(world: &mut World, _: BodyId, count: u32) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..count).try_for_each(|nth| {
        let points = [(); 8].map(|()| Vec3::from_array([(); 3].map(|()| random.f32())));
        world.add_body(BodyDef::fixed(Shape::hull(&points)?).position(place(nth, count))).map(drop)
    })
}

/// The least time of some runs (ms), the most memory that one needs with its result (MB), and that result.
fn measure<T>(work: impl Fn() -> T) -> (f64, f64, T) {
    let run = || {
        HEAP.reset_peak_usage();
        let (before, start) = (HEAP.current_usage(), Instant::now());
        let result = work();
        (start.elapsed().as_secs_f64() * 1e3, (HEAP.peak_usage() - before) as f64 / 1e6, result)
    };
    let fastest = (1..RUNS).map(|_| run().0).fold(f64::MAX, f64::min);
    let (time, memory, result) = run();
    (time.min(fastest), memory, result)
}

fn main() -> Result<()> {
    println!(
        "| Scene | Bodies | Caches | Bytes, MB | Save, ms | Its memory, MB | Load, ms | Its memory, MB |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (name, scene) in [("stacks", stacks as Scene), ("chains", chains), ("rocks", rocks)] {
        for count in [10_000, 100_000] {
            let mut world = World::new();
            let floor = BodyDef::fixed(Shape::cuboid([2000.0, 1.0, 2000.0])?).position([0.0, -0.5, 0.0]);
            let floor = world.add_body(floor)?;
            scene(&mut world, floor, count)?;
            (0..10).try_for_each(|_| world.step(1.0 / 60.0))?;

            for (caches, save) in
                [("with", World::to_bytes as fn(&World) -> _), ("without", World::to_durable_bytes)]
            {
                let (save_time, save_memory, bytes) = measure(|| save(&world));
                let (load_time, load_memory, loaded) = measure(|| World::from_bytes(&bytes));
                assert!(
                    save(&loaded?).len() == bytes.len(),
                    "the loaded world is not the one that was saved"
                );
                let size = bytes.len() as f64 / 1e6;
                println!(
                    "| {name} | {count} | {caches} | {size:.1} | {save_time:.1} | {save_memory:.1} | {load_time:.1} | {load_memory:.1} |"
                );
            }
        }
    }
    Ok(())
}
