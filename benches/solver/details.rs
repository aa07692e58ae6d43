//! Detailed meshes and large compounds on each other. Their cost must follow the area in contact.

use std::f32::consts::TAU;
use std::time::Duration;

use b3d_physics::{BodyDef, Quat, Result, Shape, Vec3, World};

use crate::scenes::DT;

const STEPS: u32 = 120;

/// A name, the counts of triangles or parts to run it with, and what it adds to a world with a floor.
type Detail = (&'static str, [u32; 3], fn(&mut World, u32) -> Result<()>);

const DETAILS: [Detail; 5] = [
    ("tyre", [200, 2000, 20_000], |world, count| drop_all(world, &[tyre(count)?])),
    ("tyres", [200, 2000, 20_000], |world, count| drop_all(world, &[tyre(count)?, tyre(count)?])),
    ("bowls", [200, 2000, 20_000], |world, count| drop_all(world, &[bowl(count)?, bowl(count)?])),
    ("compounds", [125, 1000, 8000], |world, count| drop_all(world, &vec![bricks(count)?; 4])),
    ("tyre_on_compound", [200, 2000, 20_000], |world, count| {
        drop_all(world, &[bricks(count)?, tyre(count)?])
    }),
];

/// Runs those whose names are `wanted`, on one thread.
pub fn run(wanted: &dyn Fn(&str) -> bool) -> Result<()> {
    for (name, counts, build) in DETAILS {
        for count in counts.into_iter().filter(|count| wanted(&format!("detail/{name}/{count}"))) {
            // A run is deterministic, so the least time of each step over a few runs leaves out the machine's noise.
            let mut times = [Duration::MAX; STEPS as usize];
            for _ in 0..5 {
                let mut world = World::new();
                world.set_threads(1)?;
                world.add_body(
                    BodyDef::fixed(Shape::cuboid([200.0, 2.0, 200.0])?).position([0.0, -1.0, 0.0]),
                )?;
                build(&mut world, count)?;
                for time in &mut times {
                    world.step(DT)?;
                    *time = world.stats().step_time.min(*time);
                }
            }
            let (worst, total) =
                (times.into_iter().max().unwrap_or_default(), times.iter().sum::<Duration>());
            println!("detail/{name}/{count}: worst step {worst:.2?}, mean {:.2?}", total / STEPS);
        }
    }
    Ok(())
}

/// One above the other, each a little askew.
fn drop_all(world: &mut World, shapes: &[Shape]) -> Result<()> {
    for (level, shape) in (0u8..).map(f32::from).zip(shapes) {
        let turn = Quat::from_rotation_y(0.2 * level) * Quat::from_rotation_x(0.1 - 0.07 * level);
        let position = Vec3::new(0.03 * level, 0.35 + 0.8 * level, 0.02 * level);
        world.add_body(BodyDef::dynamic(shape.clone(), 10.0).position(position).rotation(turn))?;
    }
    Ok(())
}

/// A grid of about `count` triangles over the unit square, which `map` puts in place.
fn surface(count: u32, aspect: u32, map: impl Fn(f32, f32) -> Vec3) -> Result<Shape> {
    let columns = (count / 2 / aspect).isqrt();
    let (rows, n) = (aspect * columns, columns + 1);
    let vertex = |i: u32| map((i / n) as f32 / rows as f32, (i % n) as f32 / columns as f32);
    let corners = (0..rows * columns).map(|i| i / columns * n + i % columns);
    let triangles: Vec<_> = corners.flat_map(|a| [[a, a + 1, a + n], [a + n, a + 1, a + n + 1]]).collect();
    Shape::mesh(&Vec::from_iter((0..(rows + 1) * n).map(vertex)), &triangles)
}

/// A torus, 1.1 m across.
fn tyre(count: u32) -> Result<Shape> {
    let tube = |v: f32| 0.4 * Vec3::X + Quat::from_rotation_z(TAU * v) * Vec3::X * 0.15;
    surface(count, 2, |u, v| Quat::from_rotation_y(TAU * u) * tube(v))
}

/// Two of them nest, and are then close over their whole area.
fn bowl(count: u32) -> Result<Shape> {
    surface(count, 1, |u, v| {
        let flat = Vec3::new(u - 0.5, 0.0, v - 0.5);
        flat.with_y((1.5 * flat.length_squared()).max(0.05) - 0.2)
    })
}

/// A block of 1.2 × 0.5 × 1.2 m, made of about `count` boxes.
fn bricks(count: u32) -> Result<Shape> {
    let (n, size) = ((count as f32).cbrt().round() as u32, Vec3::new(1.2, 0.5, 1.2));
    let brick = Shape::cuboid(size / n as f32)?;
    let cell =
        |i: u32| Vec3::from([i % n, i / n % n, i / n / n].map(|place| (place as f32 + 0.5) / n as f32 - 0.5));
    Shape::compound((0..n * n * n).map(|i| (brick.clone(), cell(i) * size, Quat::IDENTITY)))
}
