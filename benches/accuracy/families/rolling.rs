//! Bodies that roll, slide or drift along X.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec2, Vec3};

use crate::accuracy::parts::{Floor, Solid, Support, mass_of, time_scale};
use crate::accuracy::record::{Frame, Record, degrees_between};
use crate::accuracy::scenery::Terrain;
use crate::accuracy::trial::Trial;
use crate::scenes::{GRAVITY, SceneDef, ShapeDef};

/// Adds a round body that rolls on y = 0 without slipping, with its own Y as its axle. Returns its index.
fn add_roller(scene: &mut SceneDef, shape_def: ShapeDef, radius: f32, x: f32, speed: f32) -> usize {
    let index = scene.solid(shape_def, Vec3::new(x, radius, 0.0), mass_of(2.0 * radius));
    let body = &mut scene.bodies[index];
    body.rotation = Quat::from_rotation_x(FRAC_PI_2);
    (body.velocity, body.spin) = (speed * Vec3::X, speed / radius * Vec3::NEG_Z);
    (body.bullet, body.fast_spin) = (true, true);
    index
}

/// Half a cosine wave rises from one plain to another. A slow body comes back, and a fast one takes off.
pub fn hill(trial: &mut Trial) {
    const FACETS: u8 = 10;
    let size = trial.size();
    let radius = 0.5 * size;
    let solid = trial.choose("shape", Solid::ALL);
    let facet = size * trial.log_uniform("facet over size", 1.5..=4.0);
    let length = f32::from(FACETS) * facet;
    let height = facet * trial.uniform("height over facet", 0.6..=1.2);
    let speed = facet / time_scale(facet) * trial.log_uniform("speed over √(g facet)", 0.6..=5.0);
    let mut scene = trial.scene(2.5 * length / speed);
    scene.steps += 3;
    let stride = speed * scene.dt;
    let start = -facet - stride * trial.fraction();
    let plain = 3.0 * facet + 4.0 * stride;
    let corner = |i| f32::from(i) / f32::from(FACETS);
    let slope =
        (0..=FACETS).map(corner).map(|t| Vec2::new(t * length, 0.5 * height * (1.0 - (PI * t).cos())));
    let profile = [-plain * Vec2::X].into_iter().chain(slope).chain([Vec2::new(length + plain, height)]);
    let terrain = Terrain { profile: profile.collect(), half_width: 5.0 * facet, bottom: -facet };
    terrain.add(&mut scene, trial.choose("support", Support::PIECED));
    let slides = matches!(solid, Solid::Box | Solid::Hull);
    let index = if slides {
        let index =
            scene.solid(solid.shape_def(size, radius), Vec3::new(start, 0.5 * radius, 0.0), mass_of(size));
        let body = &mut scene.bodies[index];
        body.rotation = Quat::from_rotation_y(trial.choose("yaw (rad)", &[0.0, 0.1, 0.7]));
        (body.velocity, body.bullet) = (speed * Vec3::X, true);
        index
    } else {
        let shape_def = match solid {
            Solid::Cylinder => solid.shape_def(size, size * trial.uniform("length over size", 0.35..=1.5)),
            Solid::Capsule => solid.shape_def(size, 2.0 * size),
            _ => solid.shape_def(size, size),
        };
        add_roller(&mut scene, shape_def, radius, start, speed)
    };
    scene.bodies[index].mass *= trial.log_uniform("mass factor", 0.01..=10.0);
    scene.for_all(|body| body.friction = if slides { 0.0 } else { 0.5 });

    let record = trial.run_until(&scene, |frame| !(start..length).contains(&frame[index].position.x));
    // The reference goes on for one more step, so that a landing at the very end counts in both or only in it.
    let frames = record.frames.len();
    let body = &scene.bodies[index];
    let kinetic = record.energy(&record.frames[0]) - body.mass * GRAVITY * body.position.y;
    let lost = |run: &Record| (run.energy(&run.frames[0]) - run.energy(run.last())) / kinetic;
    let (loss, gain) = (lost(&record), record.energy_gain() / kinetic);
    scene.steps = frames as u32;
    let fine_loss = lost(&trial.fine_reference(&scene, |_| false));
    trial.at_most("energy lost, beyond the fine step's loss", loss - fine_loss, 0.03);
    trial.at_most("energy gain", gain, 0.01);
    // An engine that trips on the facets at every step rate is not right either. A box that tips over each ridge
    // and slaps down loses up to a quarter by right.
    trial.at_most("energy lost", loss, if slides { 0.3 } else { 0.1 });
}

/// A ball rolls at a gap. The speed that just drops it is found at the fine step, by bisection.
pub fn putt(trial: &mut Trial) {
    /// The bracket of that speed, over the one at which the ball falls by its radius before it meets the far side.
    const BRACKET: [f32; 2] = [0.7, 2.8];
    let size = trial.size();
    let radius = 0.5 * size;
    let gap = size * trial.uniform("gap over size", 1.5..=3.0);
    let friction = trial.uniform("friction", 0.1..=0.5);
    let should_drop = trial.choose("should drop", &[true, false]);
    let margin = trial.uniform("margin of speed", 1.1..=1.5);
    let unit = (gap - radius) / time_scale(size);
    let mut scene = trial.scene(12.0 * time_scale(size));
    scene.steps += 3;
    let green = 2.0 * size + 15.0 * unit * scene.dt;
    let depth = 2.5 * size;
    let profile = [(-green, 0.0), (0.0, 0.0), (0.0, -depth), (gap, -depth), (gap, 0.0), (gap + green, 0.0)];
    let terrain =
        Terrain { profile: profile.map(Vec2::from).into(), half_width: 4.0 * size, bottom: -depth - size };
    terrain.add(&mut scene, trial.choose("support", Support::PIECED));
    let ball = scene.bodies.len();
    let phase = trial.fraction();
    let aim = |scene: &mut SceneDef, speed: f32| {
        scene.bodies.truncate(ball);
        add_roller(scene, ShapeDef::Sphere(radius), radius, -radius - phase * speed * scene.dt, speed);
        scene.for_all(|body| body.friction = friction);
    };
    let is_decided =
        |frame: &Frame| frame[ball].position.y < -radius || frame[ball].position.x > gap + radius;

    let [mut drops, mut crosses] = BRACKET;
    for _ in 0..6 {
        let middle = (drops * crosses).sqrt();
        aim(&mut scene, middle * unit);
        if trial.fine_reference(&scene, is_decided).last()[ball].position.x < gap {
            drops = middle;
        } else {
            crosses = middle;
        }
    }
    let speed = if should_drop { drops / margin } else { crosses * margin };
    aim(&mut scene, trial.note("speed (m/s)", speed * unit));
    let end = trial.run_until(&scene, is_decided).last()[ball].position;
    if should_drop {
        trial.at_most("distance past the far side over size", (end.x - gap) / size, 0.0);
        trial.at_most("height over size", end.y / size, 0.0);
    } else {
        trial.at_least("distance past the far side over size", (end.x - gap) / size, 0.0);
        trial.at_least("height over size", end.y / size, 0.0);
    }
    // An engine whose ball always drops, or never does, ends at one side of the bracket.
    trial.at_least(
        "fine step's threshold, from the bracket's nearer end",
        (drops / BRACKET[0]).min(BRACKET[1] / crosses),
        1.01,
    );
}

#[derive(Clone, Copy, Debug)]
enum Coast {
    Slope,
    Drift,
    Turn,
}

/// Sleep is on, and nothing slows the body for good.
pub fn coast(trial: &mut Trial) {
    let size = trial.size();
    match trial.choose("case", &[Coast::Slope, Coast::Slope, Coast::Drift, Coast::Turn]) {
        Coast::Slope => roll_back(trial, size),
        Coast::Drift => {
            let velocity = trial.log_uniform("speed (m/s)", 0.002..=0.1) * trial.direction();
            drift(trial, size, velocity, 0.0);
        }
        Coast::Turn => {
            let spin = trial.log_uniform("spin (rad/s)", 0.01..=1.0);
            drift(trial, size, Vec3::ZERO, spin);
        }
    }
}

/// The ball should pass its start again at the speed that it had.
fn roll_back(trial: &mut Trial, size: f32) {
    let slope = trial.log_uniform("slope (°)", 0.2..=2.0).to_radians();
    let mut scene = SceneDef { sleep: true, ..trial.scene(0.0) };
    scene.steps = (trial.uniform("time there and back (s)", 2.0..=6.0) / scene.dt) as u32;
    let climb = 0.5 * scene.steps as f32 * scene.dt;
    let speed = 5.0 / 7.0 * GRAVITY * slope.sin() * climb;
    let half = Vec2::new(0.5 * speed * climb, 0.0) + 2.0 * size;
    Floor { half, ..Floor::new(size, 0.0) }.draw(trial, &mut scene);
    let ball = add_roller(&mut scene, ShapeDef::Sphere(0.5 * size), 0.5 * size, 0.0, speed);
    let tilt = Quat::from_rotation_z(slope);
    scene.for_all(|body| {
        body.position = tilt * body.position;
        body.rotation = tilt * body.rotation;
        body.velocity = tilt * body.velocity;
    });

    let end = trial.run(&scene).last()[ball];
    trial.at_most(
        "velocity error over speed",
        end.velocity.distance(-scene.bodies[ball].velocity) / speed,
        0.1,
    );
}

/// A weightless body, which turns about a principal axis.
fn drift(trial: &mut Trial, size: f32, velocity: Vec3, spin: f32) {
    let mut scene = SceneDef { sleep: true, ..trial.scene(3.0) };
    let seconds = scene.steps as f32 * scene.dt;
    let solid = trial.choose("shape", Solid::ALL);
    let index = scene.solid(solid.shape_def(size, size), Vec3::ZERO, mass_of(size));
    let body = &mut scene.bodies[index];
    (body.velocity, body.spin, body.gravity_scale) = (velocity, spin * Vec3::Y, 0.0);

    let end = trial.run(&scene).last()[index];
    if spin == 0.0 {
        trial.at_most(
            "error over distance",
            (end.position / seconds).distance(velocity) / velocity.length(),
            0.02,
        );
    } else {
        let error = degrees_between(end.rotation, Quat::from_rotation_y(spin * seconds));
        trial.at_most("error over angle", error.to_radians() / (spin * seconds), 0.02);
    }
}
