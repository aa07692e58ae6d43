//! 200,000 steps of a world whose bodies, joints and characters keep being made and freed.

use crate::turnover::{Turnover, resident_kibibytes};
use crate::{median, timed};

const ROWS: usize = 10;
const STEPS_A_ROW: usize = 20_000;

pub fn run() {
    let mut world = Turnover::new(60);
    println!("| Steps | Resident memory, KiB | Median step, µs |\n|---|---|---|");
    for row in 1..=ROWS {
        let mut times = Vec::with_capacity(STEPS_A_ROW);
        for _ in 0..STEPS_A_ROW {
            world.edit();
            timed(&mut times, b3d_api::b3d_step_physics);
        }
        let memory = resident_kibibytes().map_or("unknown".into(), |size| size.to_string());
        println!("| {} | {memory} | {:.0} |", row * STEPS_A_ROW, median(times));
    }
}
