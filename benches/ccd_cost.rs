//! What CCD costs where little is fast. Two worlds take turns step by step, so that noise falls on both alike.

mod scenes;

use std::time::Duration;

use b3d_physics::Result;
use scenes::{DT, SCENES};

const ROUNDS: usize = 3;

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (name, build) in SCENES.iter().filter(|(name, _)| ["pyramids", "drum"].contains(name)) {
        if !format!("ccd_cost/{name}").contains(&filter) {
            continue;
        }
        let (scene, mut times) = (build(), [Duration::ZERO; 2]);
        for _ in 0..ROUNDS {
            let mut worlds = [scene.to_world(1)?, scene.to_world(1)?];
            for id in worlds[1].bodies().map(|body| body.id()).collect::<Vec<_>>() {
                worlds[1].body_mut(id)?.set_ccd(false);
            }
            for _ in 0..scene.steps {
                for (world, time) in worlds.iter_mut().zip(&mut times) {
                    world.step(DT)?;
                    *time += world.stats().step;
                }
            }
        }
        println!("ccd_cost/{name}: on takes {:.3} times as long as off", times[0].div_duration_f64(times[1]));
    }
    Ok(())
}
