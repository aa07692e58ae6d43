//! One run of one scene on one engine.

use std::time::Instant;

use super::figures::Figures;
use super::quality;
use crate::engines::Entry;
use crate::scenes::SceneDef;

/// The scenes whose final state has rays cast into it.
const RAY_SCENES: [&str; 3] = ["terrain", "city", "field"];
const RAYS: usize = 50_000;

pub fn run(engine: &Entry, (name, scene): (&str, &SceneDef), threads: usize) -> Figures {
    let mut engine = (engine.build)(scene, threads);
    let rays = scene.rays_of_run();
    let mut times: Vec<f64> =
        (0..scene.steps).map(|step| 1e3 * seconds(|| scene.play_step(&mut *engine, step, &rays))).collect();
    times.sort_by(f64::total_cmp);
    let peak_mb = peak_megabytes().unwrap_or(0.0);
    let poses: Vec<_> = engine.states().iter().map(|state| (state.position, state.rotation)).collect();
    let mut figures = Figures {
        mean_ms: times.iter().sum::<f64>() / times.len() as f64,
        p99_ms: times[(times.len() * 99).div_ceil(100) - 1],
        worst_ms: times[times.len() - 1],
        peak_mb,
        ..quality::judge(scene, &poses)
    };
    if RAY_SCENES.contains(&name) {
        let (rays, mut hits) = (scene.rays(RAYS), 0);
        let cast_all =
            || hits = rays.iter().filter_map(|&(origin, delta)| engine.cast(origin, delta)).count();
        figures.ray_us = 1e6 * seconds(cast_all) / RAYS as f64;
        figures.ray_hits = hits as f64 / RAYS as f64;
    }
    figures
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The peak memory of the whole process, where the system reports it.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
