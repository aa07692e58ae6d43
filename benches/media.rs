//! What sound and the overlay cost the calling thread. `cargo bench --bench media` prints the median of 31 frames for each case.

use std::time::Instant;

use b3d_api::*;

/// `frame` makes the calls of a frame, given its number. The `note` is read after each flip.
fn measure(name: &str, mut frame: impl FnMut(usize), mut note: impl FnMut() -> String) {
    let mut last_note = String::new();
    let mut times = Vec::from_iter((0..31).map(|number| {
        let start = Instant::now();
        frame(number);
        b3d_flip();
        let time = start.elapsed();
        last_note = note();
        time
    }));
    times.sort();
    println!("{name:<52} {:8.2} ms   {last_note}", 1e3 * times[times.len() / 2].as_secs_f64());
}

fn main() -> Result<(), Error> {
    // While it is recorded, the mixing is in the flip, and so is measured too.
    b3d_record_sound(true);
    let knock =
        b3d_create_sound(&Vec::from_iter((0..11_025).map(|index| (index as f32 * 0.1).sin())), 1, 44_100);
    for count in [10, 100, 1000, 10_000] {
        b3d_clear_world();
        let impacts =
            |_| (0..count).for_each(|index| _ = b3d_emit_sound_at(knock, [index as f32 % 7.0, 0.0, 1.0]));
        let peak = || {
            format!("peak {:.2}", b3d_take_recorded_sound().iter().fold(0.0, |peak, it| it.abs().max(peak)))
        };
        measure(&format!("{count} impacts of 0.25 s in every frame, mixed"), impacts, peak);
    }
    b3d_end();

    b3d_graphics_3d(1280, 720, GRAPHICS_OFFSCREEN)?;
    // Reading a pixel waits for the GPU, so that the next frame need not.
    let draws = || (b3d_read_pixel(0, 0), format!("{} draws", b3d_render_stats().draw_calls)).1;
    let atlas = b3d_create_texture(64, 64, &[200; 4 * 64 * 64]);
    for count in [1000, 10_000, 100_000] {
        let sprite = |index: i32| {
            let (part, x, y) = ([(index % 8 * 8) as f32, 0.0, 8.0, 8.0], index % 1280, index % 719);
            b3d_draw_sprite(atlas, part, x as f32, y as f32, 8.0, 8.0, index as f32);
        };
        measure(&format!("{count} sprites from one atlas"), |_| (0..count).for_each(sprite), draws);
    }
    for (name, change) in [("the same", 0), ("new", 1)] {
        let line =
            |row: usize, frame: usize| format!("Line {row} of the frame with the number {}", change * frame);
        let text = |frame| (0..40).for_each(|row| b3d_text(0.0, 18.0 * row as f32, &line(row, frame)));
        measure(&format!("40 lines of text, {name} in every frame"), text, draws);
    }
    for side in [256, 1024] {
        let map = b3d_create_texture(side, side, &vec![128; (4 * side * side) as usize]);
        let edit = |frame| {
            b3d_set_texture_pixels(map, frame as i32, 0, 1, 1, &[255; 4]);
            b3d_draw_image(map, 0.0, 0.0);
        };
        measure(&format!("an edit of a transparent texture of {side} × {side}"), edit, draws);
    }
    b3d_last_error().map_or(Ok(()), Err)
}
