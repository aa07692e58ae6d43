//! Impacts that pass through balls that touch, or nearly do. There is no friction.

use glam::Vec3;

use crate::accuracy::parts::{Floor, Solid, mass_of};
use crate::accuracy::record::largest;
use crate::accuracy::trial::Trial;
use crate::scenes::{GRAVITY, JointType, SceneDef};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Setting {
    Weightless,
    OnFloor,
    Hanging,
}

pub fn cradle(trial: &mut Trial) {
    let size = trial.size();
    let count = trial.count("balls", 3..=8);
    // Twice the bounce threshold, at least.
    let speed = trial.log_uniform("speed (m/s)", 2.0..=10.0);
    let gap = size * trial.choose("gap over size", &[0.0, 0.0, 0.001, 0.005, 0.02]);
    // A small ball at such a speed would go over the top of any string that suits it.
    let settings = [Setting::Weightless, Setting::OnFloor, Setting::Hanging];
    let setting = trial.choose("setting", &settings[..if size > 0.1 { 3 } else { 2 }]);
    let run_up = 0.02 * size;
    let mut scene = trial.scene((run_up + count as f32 * gap) / speed);
    // An engine may take a step to pass the impact through each ball.
    scene.steps += count as u32 + 2;
    let places =
        (0..count).map(|i| Vec3::X * if i == 0 { -size - run_up } else { (i - 1) as f32 * (size + gap) });
    let balls = add_balls(trial, &mut scene, setting, (size, speed, 1.0), places.collect());

    let record = trial.run(&scene);
    let (&last, others) = balls.split_last().expect("several balls");
    // A hanging ball has turned some of its speed into height.
    let end = record.last()[last];
    let climbed =
        2.0 * GRAVITY * scene.bodies[last].gravity_scale * record.displacement(record.last(), last).y;
    let launch = (end.velocity.length_squared() + climbed).max(0.0).sqrt().copysign(end.velocity.x);
    trial.at_most("error of last ball's speed", (launch / speed - 1.0).abs(), 0.05);
    let rest = largest(others.iter().map(|&ball| record.last()[ball].velocity.length()));
    trial.at_most("fastest other ball over speed", rest / speed, 0.05);
}

pub fn pool(trial: &mut Trial) {
    let size = trial.size();
    let rows = trial.count("rows", 3..=5) as i32;
    let speed = trial.log_uniform("speed (m/s)", 2.0..=12.0);
    let restitution = trial.choose("restitution", &[0.9, 0.95, 1.0]);
    let pitch = size * (1.0 + trial.choose("gap over size", &[0.0, 0.0, 0.002, 0.01]));
    let aim = size * trial.choose("aim off the axis, over size", &[0.0, 0.0, 0.05, 0.2]);
    let setting = trial.choose("setting", &[Setting::Weightless, Setting::OnFloor]);
    let mut scene = trial.scene(size / speed);
    // An engine may take steps to pass the impact through the pack.
    scene.steps += 12;
    // Many impacts inside the pack are slower than the default.
    scene.bounce_threshold = Some(0.01 * speed);
    let rack = (0..rows).flat_map(|row| (0..=row).map(move |place| (row, 2 * place - row)));
    let rack: Vec<_> = [(-1, 0)].into_iter().chain(rack).collect();
    let place = |&(row, across): &(i32, i32)| match row {
        -1 => Vec3::new(-1.3 * size, 0.0, aim),
        _ => pitch * Vec3::new(row as f32 * 0.75f32.sqrt(), 0.0, 0.5 * across as f32),
    };
    let balls =
        add_balls(trial, &mut scene, setting, (size, speed, restitution), rack.iter().map(place).collect());

    let record = trial.run(&scene);
    // In units of the cue ball's speed, so that momentum starts as X and twice the energy as 1.
    let ends: Vec<_> = balls.iter().map(|&ball| record.last()[ball].velocity / speed).collect();
    trial.at_most("momentum error", ends.iter().sum::<Vec3>().with_y(0.0).distance(Vec3::X), 0.01);
    trial.at_most("energy gain", record.energy_gain() / (0.5 * mass_of(size) * speed * speed), 0.01);
    // A pack that moves as one lump has none, and a sequence of two-ball impacts gives it about half.
    let mean = ends[1..].iter().sum::<Vec3>() / (ends.len() - 1) as f32;
    let scatter = ends[1..].iter().map(|end| end.distance_squared(mean)).sum();
    trial.at_least("share of energy that scatters the pack", scatter, 0.25);
    if aim == 0.0 {
        let asymmetry = rack.iter().zip(&ends).map(|(&(row, across), end)| {
            let twin = rack.iter().position(|&place| place == (row, -across)).expect("a symmetric rack");
            end.distance(ends[twin].with_z(-ends[twin].z))
        });
        trial.at_most("asymmetry over speed", largest(asymmetry), 0.05);
    }
}

/// Adds equal balls at `places`, of which the first moves along X, and returns their indices.
fn add_balls(
    trial: &mut Trial,
    scene: &mut SceneDef,
    setting: Setting,
    (size, speed, restitution): (f32, f32, f32),
    places: Vec<Vec3>,
) -> Vec<usize> {
    if setting == Setting::OnFloor {
        let reach = 10.0 * size + speed * scene.steps as f32 * scene.dt;
        Floor::new(size.max(reach / 8.0), reach).draw(trial, scene);
    }
    let shape_def = scene.shape_def(Solid::Sphere.shape_def(size, size));
    let add = |place: Vec3| {
        let ball = scene.dynamic(shape_def, place.with_y(0.5 * size), mass_of(size));
        if setting == Setting::Hanging {
            // Long enough that the balls meet level with each other, and the last swings for under a quarter period.
            let pivot = place.with_y((20.0 * size).max(6.0));
            let mount = scene.mount(pivot, size);
            scene.join([mount, ball], pivot, JointType::Pin);
        }
        ball
    };
    let balls: Vec<_> = places.into_iter().map(add).collect();
    scene.bodies[balls[0]].velocity = speed * Vec3::X;
    if let Some(joint) = scene.joints.first() {
        scene.bodies[balls[0]].spin = speed / (joint.anchor.y - 0.5 * size) * Vec3::Z;
    }
    scene.for_all(|body| {
        (body.friction, body.restitution) = (0.0, restitution);
        body.gravity_scale = if setting == Setting::Weightless { 0.0 } else { 1.0 };
    });
    // A user would flag the ball that is shot, and not those at rest.
    scene.bodies[balls[0]].bullet = true;
    balls
}
