//! Criterion benchmarks of the solver. An iteration is a whole run of a scene; the throughput is in steps.

mod scenes;

use std::num::NonZero;
use std::time::Duration;

use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput};
use scenes::{DT, SCENES};

fn main() {
    let mut criterion =
        Criterion::default().warm_up_time(Duration::from_secs(1)).sample_size(10).configure_from_args();
    let mut thread_counts = vec![1, std::thread::available_parallelism().map_or(1, NonZero::get)];
    thread_counts.dedup();
    for (name, build) in SCENES {
        let scene = build();
        let mut group = criterion.benchmark_group(*name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(scene.steps.into()));
        for &threads in &thread_counts {
            group.bench_function(BenchmarkId::new("threads", threads), |bencher| {
                bencher.iter_batched_ref(
                    || scene.to_world(threads).expect("a valid scene"),
                    |world| (0..scene.steps).for_each(|_| world.step(DT).expect("a valid step")),
                    BatchSize::PerIteration,
                );
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
