//! Benchmarks of the solver alone. Name some to run only those: `cargo bench --bench solver scenes/rocks`.

mod crushes;
mod details;
mod edits;
#[path = "../scenes/entities.rs"]
mod entities;
mod open_air;
mod ratios;
#[expect(dead_code, reason = "some of the scene description is only for the accuracy families")]
#[path = "../scenes/mod.rs"]
mod scenes;

use std::cell::LazyCell;
use std::num::NonZero;
use std::time::Duration;

use b3d_physics::{Result, Stats, World};
use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use scenes::engine::build_b3d;
use scenes::games::GAMES;
use scenes::{DT, SceneDef};

type Stage = (&'static str, fn(&Stats) -> Duration);

/// Each stage of a step, with a scene that stresses it.
const STAGES: [(&str, Stage); 8] = [
    ("cars", ("vehicles", |stats| stats.vehicle_time)),
    ("crowd", ("characters", |stats| stats.character_time)),
    ("drum", ("broad_phase", |stats| stats.broad_phase_time)),
    ("terrain", ("narrow_phase", |stats| stats.narrow_phase_time)),
    ("rocks", ("islands", |stats| stats.island_time)),
    ("ragdolls", ("solver", |stats| stats.solver_time)),
    ("bullets", ("ccd", |stats| stats.ccd_time)),
    ("bullets", ("finish", |stats| stats.finish_time)),
];

fn main() -> Result<()> {
    let mut criterion =
        Criterion::default().warm_up_time(Duration::from_secs(1)).sample_size(10).configure_from_args();
    whole_scenes(&mut criterion);
    stages(&mut criterion);
    rays(&mut criterion);
    edits::creation(&mut criterion);
    edits::shape_change(&mut criterion);
    criterion.final_summary();

    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let wanted = |name: &str| name.contains(&filter);
    ratios::run(&wanted)?;
    details::run(&wanted)?;
    open_air::run(&wanted)?;
    crushes::run(&wanted)
}

fn scene(name: &str) -> SceneDef {
    scenes::named(name, 1).expect("a known scene")
}

/// On one thread.
fn stepped(scene: &SceneDef, steps: u32) -> World {
    let mut world = scene.build(1).expect("a valid scene").world;
    (0..steps).for_each(|_| world.step(DT).expect("a valid step"));
    world
}

/// An iteration is a whole run, and the throughput is in steps.
fn whole_scenes(criterion: &mut Criterion) {
    let mut thread_counts = vec![1, std::thread::available_parallelism().map_or(1, NonZero::get)];
    thread_counts.dedup();
    for name in scenes::all().map(|entry| entry.0).chain(GAMES.iter().map(|game| game.0)) {
        let (scene, mut group) = (scene(name), criterion.benchmark_group(format!("scenes/{name}")));
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(scene.steps.into()));
        let rays = scene.rays_of_run();
        for &threads in &thread_counts {
            group.bench_function(BenchmarkId::new("threads", threads), |bencher| {
                bencher.iter_batched_ref(
                    || build_b3d(&scene, threads),
                    |engine| (0..scene.steps).for_each(|step| scene.play_step(&mut **engine, step, &rays)),
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

/// An iteration is one stage of a step in the middle of a run.
fn stages(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("stages");
    group.sampling_mode(SamplingMode::Flat);
    for (name, (stage, time)) in STAGES {
        let middle = LazyCell::new(|| stepped(&scene(name), 150));
        group.bench_function(BenchmarkId::new(stage, name), |bencher| {
            let middle = &*middle;
            bencher.iter_custom(|iterations| {
                let (mut world, mut total) = (middle.clone(), Duration::ZERO);
                for iteration in 0..iterations {
                    // Restarting keeps the world near that step. A clone's first step allocates working
                    // memory, and is not timed.
                    if iteration % 20 == 0 {
                        world = middle.clone();
                        world.step(DT).expect("a valid step");
                    }
                    world.step(DT).expect("a valid step");
                    total += time(&world.stats());
                }
                total
            });
        });
    }
}

fn rays(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rays");
    for name in ["terrain", "city"] {
        let setting = LazyCell::new(|| {
            let scene = scene(name);
            (stepped(&scene, 150), scene.rays(50_000))
        });
        group.bench_function(name, |bencher| {
            let (world, mut rays) = (&setting.0, setting.1.iter().cycle());
            bencher.iter(|| rays.next().map(|&(origin, delta)| world.ray_cast(origin, delta, |_| true)));
        });
    }
}
