//! A line of controls, statistics, and the keys that every demo has.

use std::time::Instant;

use b3d_api::*;

const TEXT_SIZE: f32 = 16.0;
/// Between a panel and the edge of the picture, and between its own edge and its text (pixels).
const MARGIN: f32 = 10.0;
const PADDING: (f32, f32) = (10.0, 6.0);
/// Seconds between readings, so that the figures stand still for long enough to be read.
const READING_PERIOD: f32 = 0.5;
/// The frames that are drawn at the end of an off-screen run: more than the renderer keeps in flight.
const LAST_FRAMES: u64 = 3;

/// The panels over a demo, which also draws the world and ends each frame.
pub struct Hud {
    controls: String,
    shows_statistics: bool,
    statistics: String,
    notes: String,
    read_at: Instant,
    frames_since_reading: u32,
    frames_unseen: u64,
}

impl Hud {
    /// `controls` is the demo's own keys, such as `["Click: throw", "Space: reset"]`.
    pub fn new(controls: &[&str]) -> Self {
        Self {
            controls: [controls, &["F1: statistics", "F2: physics", "Esc: quit"]].concat().join("   ·   "),
            shows_statistics: !crate::is_off_screen(),
            statistics: String::new(),
            notes: String::new(),
            read_at: Instant::now(),
            frames_since_reading: 0,
            frames_unseen: frames_to_skip(),
        }
    }

    /// The demo's own lines, which go under the statistics from the next reading.
    pub fn set_notes(&mut self, notes: String) {
        self.notes = notes;
    }

    /// Ends a frame whose world has been advanced: draws the world and the panels, and flips.
    pub fn finish_frame(&mut self) {
        self.shows_statistics ^= b3d_key_hit(KEY_F1);
        if b3d_key_hit(KEY_F2) {
            b3d_set_physics_debug_draw(!b3d_get_physics_debug_draw());
        }
        if self.frames_unseen > 0 {
            self.frames_unseen -= 1;
        } else {
            b3d_draw_world();
            self.draw_panels();
        }
        b3d_flip();
    }

    fn draw_panels(&mut self) {
        b3d_set_text_size(TEXT_SIZE);
        // In a narrow window, the controls shrink to fit.
        let room = b3d_graphics_width() as f32 - 2.0 * (MARGIN + PADDING.0);
        let size = (TEXT_SIZE * room / b3d_measure_text(&self.controls).0).clamp(8.0, TEXT_SIZE).floor();
        b3d_set_text_size(size);
        panel(b3d_graphics_height() as f32 - MARGIN - size - 2.0 * PADDING.1, &self.controls);
        b3d_set_text_size(TEXT_SIZE);

        self.frames_since_reading += 1;
        let seconds = self.read_at.elapsed().as_secs_f32();
        if self.statistics.is_empty() || seconds >= READING_PERIOD {
            // The first frame builds pipelines, so its times would mislead.
            let rate = (!self.statistics.is_empty()).then(|| self.frames_since_reading as f32 / seconds);
            let text = format!("{}\n{}", statistics(rate), self.notes).trim_end().into();
            (self.statistics, self.read_at, self.frames_since_reading) = (text, Instant::now(), 0);
        }
        if self.shows_statistics {
            panel(MARGIN, &self.statistics);
        }
    }
}

/// A run that only saves its last frame need not draw all the others, which takes minutes without a GPU.
fn frames_to_skip() -> u64 {
    let frames = std::env::var("B3D_FRAMES").ok().and_then(|frames| frames.trim().parse::<u64>().ok());
    frames.filter(|_| crate::is_off_screen()).map_or(0, |frames| frames.saturating_sub(LAST_FRAMES))
}

fn statistics(frames_a_second: Option<f32>) -> String {
    let RenderStats { instances, triangles, draw_calls, cpu_ms, gpu_ms, .. } = b3d_render_stats();
    let PhysicsStats { bodies, awake_bodies, step_ms, .. } = b3d_physics_stats();
    let [instances, triangles] = [instances, triangles].map(grouped);
    let mut text = format!("{instances} in view, {triangles} triangles, {draw_calls} draws");
    if bodies > 0 {
        text +=
            &format!("\n{} bodies, {} awake, {step_ms:.1} ms a step", grouped(bodies), grouped(awake_bodies));
    }
    if let Some(rate) = frames_a_second {
        text += &format!("\n{rate:.0} frames a second, CPU {cpu_ms:.1} ms, GPU {gpu_ms:.1} ms");
    }
    text
}

fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn panel(top: f32, text: &str) {
    let (width, height) = b3d_measure_text(text);
    b3d_set_color(12.0, 16.0, 24.0, 0.94);
    b3d_rect(MARGIN, top, width.ceil() + 2.0 * PADDING.0, height + 2.0 * PADDING.1);
    b3d_set_color(236.0, 240.0, 246.0, 1.0);
    b3d_text(MARGIN + PADDING.0, top + PADDING.1, text);
}
