//! The costs of editing meshes and terrains, and what levels of detail and occlusion culling save. Run it with `cargo bench --bench meshes [edits|forest|town|terrain]`.

mod edits;
mod forest;
mod terrain;
mod town;

use std::time::Instant;

use b3d_api::*;

fn main() {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    for (name, run) in [
        ("edits", edits::run as fn()),
        ("forest", forest::run),
        ("town", town::run),
        ("terrain", terrain::run),
    ] {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            run();
            assert_eq!(b3d_last_error(), None);
            b3d_end();
        }
    }
}

/// The median time of so many runs, in milliseconds.
fn median_ms(runs: usize, mut work: impl FnMut(usize)) -> f64 {
    let mut times = Vec::from_iter((0..runs).map(|run| {
        let start = Instant::now();
        work(run);
        1e3 * start.elapsed().as_secs_f64()
    }));
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

/// Draws a frame, and waits for the GPU to finish it.
fn finished_frame() {
    b3d_render_world();
    b3d_flip();
    b3d_read_pixel(0, 0);
}

/// Saves the last frame under `target/tmp`, and returns it.
fn picture(name: &str) -> image::RgbImage {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    assert!(b3d_save_screenshot(&path));
    image::open(path).unwrap().into_rgb8()
}
