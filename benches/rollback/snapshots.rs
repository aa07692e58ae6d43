//! 1,000 awake bodies, saved before every step and rolled back every few, as a networked game does.

use std::collections::VecDeque;

use b3d_api::*;

use crate::{median, timed};

const BODIES: i32 = 1000;
/// How many steps a rollback goes back.
const LAG: usize = 8;

/// Where the body of each cell of a grid starts.
type Layout = fn(Vec3) -> Vec3;

pub fn run() {
    let scenes: [(&str, Layout); 3] = [
        ("heap", |cell| (cell + Vec3::new(0.5, 0.0, 0.5) * (cell.y % 2.0)) * Vec3::new(1.05, 1.0, 1.05)),
        ("stacks", |cell| cell * Vec3::new(2.0, 1.0, 2.0)),
        ("falling", |cell| 3.0 * cell + 1e4 * Vec3::Y),
    ];
    println!(
        "| Scene | Contacts | Step, µs | Save, µs | Restore, µs | Free, µs | Step after a restore, µs |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (name, place) in scenes {
        build(place);
        let times = measure().map(|times| format!("{:.0}", median(times))).join(" | ");
        let stats = b3d_physics_stats();
        assert_eq!(stats.awake_bodies, BODIES as u64);
        println!("| {name} | {} | {times} |", stats.contacts);
        b3d_end();
    }
}

fn build(place: Layout) {
    b3d_init_physics();
    let cube = b3d_create_cube();
    b3d_set_position(cube, 0.0, -1.0, 0.0);
    b3d_create_physics_body(cube, BODY_BOX, 0.0, 200.0, 1.0, 200.0);
    for index in 0..BODIES {
        let Vec3 { x, y, z } = place(glam::ivec3(index % 20, index / 200, index / 20 % 10).as_vec3());
        let copy = b3d_copy_entity(cube);
        b3d_set_position(copy, x, y, z);
        b3d_set_physics_body_can_sleep(b3d_create_physics_body(copy, BODY_BOX, 1.0, 1.0, 1.0, 1.0), false);
    }
    (0..120).for_each(|_| b3d_step_physics());
}

fn measure() -> [Vec<f64>; 5] {
    let [mut steps, mut saves, mut restores, mut frees, mut first_steps] = Default::default();
    let mut history = VecDeque::new();
    for _ in 0..100 {
        for _ in 0..LAG {
            history.push_back(timed(&mut saves, b3d_save_physics));
            timed(&mut steps, b3d_step_physics);
            if let Some(oldest) = (history.len() > LAG).then(|| history.pop_front()).flatten() {
                timed(&mut frees, || b3d_free_snapshot(oldest));
            }
        }
        timed(&mut restores, || b3d_restore_physics(history[0]));
        timed(&mut first_steps, b3d_step_physics);
    }
    [steps, saves, restores, frees, first_steps]
}
