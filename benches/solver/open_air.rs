//! What height fields and fluids cost.

use std::time::Instant;

use b3d_physics::{BodyDef, Fluid, HeightField, Result, Shape, Vec3, World};

use crate::scenes::DT;

pub fn run(wanted: &dyn Fn(&str) -> bool) -> Result<()> {
    if wanted("crater") {
        let [small, large] = [crater(256)?, crater(4096)?];
        for (nth, case) in ["alone", "after a snapshot"].into_iter().enumerate() {
            let [small, large] = [small[nth], large[nth]];
            println!(
                "crater, {case}: {small:.1} µs in 256², {large:.1} µs in 4,096², ratio {:.2}",
                large / small
            );
        }
    }
    if wanted("floating") {
        for shape in [Shape::cuboid([0.8; 3])?, Shape::cylinder(0.3, 0.9)?, Shape::sphere(0.4)?] {
            println!("floating {shape:?}: {:.1} µs a body in a step", floating(shape.clone())?);
        }
    }
    Ok(())
}

/// The median time to dig a bowl of 9 × 9 heights somewhere in a field, give it to the body and take a step: with no snapshot, and with
/// one that shares the field (µs).
fn crater(cells: u32) -> Result<[f64; 2]> {
    let mut field =
        HeightField::from_fn(cells, cells, |x, z| (0.2 * x as f32).sin() * (0.2 * z as f32).cos())?;
    let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(1));
    let ground = world.add_body(BodyDef::fixed(Shape::height_field(field.clone(), Vec3::ONE)?))?;
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..4000 {
        let snapshot = (round % 2 == 1).then(|| world.save());
        let [left, top] = [(); 2].map(|()| random.u32(0..cells - 8));
        let start = Instant::now();
        for (x, z) in (0..81).map(|i| (i % 9, i / 9)) {
            let depth = 0.5 - (u32::abs_diff(x, 4).pow(2) + u32::abs_diff(z, 4).pow(2)) as f32 / 40.0;
            field.set_height(left + x, top + z, field.height(left + x, top + z)? - depth.max(0.0))?;
        }
        world.body_mut(ground)?.set_height_field(field.clone())?;
        world.step(DT)?;
        times[round % 2].push(1e6 * start.elapsed().as_secs_f64());
        drop(snapshot);
    }
    Ok(times.map(|mut times| *times.select_nth_unstable_by(1000, f64::total_cmp).1))
}

/// For 1,000 bodies that drift on a river, on one thread (µs).
fn floating(shape: Shape) -> Result<f64> {
    let (mut world, mut river) = (World::new(), Fluid::WATER);
    river.current = Vec3::X;
    world.set_threads(1)?;
    let water = world.add_body(
        BodyDef::fixed(Shape::cuboid([400.0, 10.0, 400.0])?).position([0.0, -5.0, 0.0]).sensor(true),
    )?;
    world.body_mut(water)?.set_fluid(Some(river))?;
    for i in 0..1000 {
        let position = [3.0 * f64::from(i % 32), 0.5, 3.0 * f64::from(i / 32)];
        world.add_body(BodyDef::dynamic(shape.clone(), 400.0 * shape.volume()).position(position))?;
    }
    let start = Instant::now();
    (0..300).try_for_each(|_| world.step(DT))?;
    Ok(1e6 * start.elapsed().as_secs_f64() / 300e3)
}
