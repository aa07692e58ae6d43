//! Two spur gears with involute teeth, on hinges about Z. A motor drives the first, and a brake loads the second.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::accuracy::parts::mass_of;
use crate::accuracy::record::Frame;
use crate::accuracy::trial::Trial;
use crate::scenes::engine::State;
use crate::scenes::{JointType, ShapeDef};

/// At 25°, a gear of twelve teeth or more needs no undercut (rad).
const PRESSURE_ANGLE: f32 = 25.0 * PI / 180.0;
/// A tooth's share of the pitch, on the pitch circle. The rest of a half is backlash.
const TOOTH_SHARE: f32 = 0.46;
/// The motor reaches its speed within this time (s).
const RUN_UP: f32 = 0.05;

struct Gear {
    teeth: f32,
    /// The pitch diameter for each tooth (m).
    module: f32,
    mass: f32,
}

impl Gear {
    /// Of the pitch circle (m).
    fn radius(&self) -> f32 {
        0.5 * self.teeth * self.module
    }

    /// That of a disc, which is a little more than its own (kg·m²).
    fn inertia(&self) -> f32 {
        0.5 * self.mass * self.radius().powi(2)
    }

    /// A hull for each tooth, of which the first points at the angle `first`, and one for the hub.
    fn shape_def(&self, first: f32, half_width: f32) -> ShapeDef {
        let base = self.radius() * PRESSURE_ANGLE.cos();
        let involute = |angle: f32| angle.tan() - angle;
        let flank = |radius: f32| {
            TOOTH_SHARE * PI / self.teeth + involute(PRESSURE_ANGLE)
                - involute((base / radius).min(1.0).acos())
        };
        let radii =
            [-1.25, -0.7, -0.45, -0.2, 0.1, 0.4, 0.7, 1.0].map(|height| self.radius() + height * self.module);
        let both_faces = |at: Vec2| [at.extend(-half_width), at.extend(half_width)];
        let angles = (0..self.teeth as u32).map(|tooth| first + TAU * tooth as f32 / self.teeth);
        let tooth = |angle: f32| {
            let sides =
                |radius: f32| [-1.0, 1.0].map(|side| radius * Vec2::from_angle(angle + side * flank(radius)));
            radii.into_iter().flat_map(sides).flat_map(both_faces).collect()
        };
        let hub = angles.clone().map(|angle| radii[0] * Vec2::from_angle(angle)).flat_map(both_faces);
        ShapeDef::Hulls(angles.map(tooth).chain([hub.collect()]).collect())
    }
}

/// From the angles, since teeth that rattle make the spin itself vary. That only counts the whole turns in a step (rad/s).
fn mean_spin(frames: &[Frame], body: usize, dt: f32) -> f32 {
    let turn = |pair: &[Frame]| {
        let [from, to] = [pair[0][body], pair[1][body]];
        let within_turn = angle(&to) - angle(&from);
        within_turn + TAU * ((0.5 * (from.spin.z + to.spin.z) * dt - within_turn) / TAU).round()
    };
    frames.windows(2).map(turn).sum::<f32>() / ((frames.len() - 1) as f32 * dt)
}

/// About Z, apart from whole turns (rad).
fn angle(state: &State) -> f32 {
    2.0 * state.rotation.z.atan2(state.rotation.w)
}

pub fn gears(trial: &mut Trial) {
    let size = trial.size();
    let module = 0.1 * size;
    let driver = Gear { teeth: trial.count("driver's teeth", 12..=20) as f32, module, mass: mass_of(size) };
    let teeth = trial.count("follower's teeth", 12..=24) as f32;
    let follower = Gear { teeth, module, mass: driver.mass * trial.log_uniform("mass ratio", 0.03..=30.0) };
    let ratio = driver.teeth / follower.teeth;
    // The teeth move at 100 m/s at most.
    let most_rpm = (100.0 / driver.radius() * 60.0 / TAU).min(1200.0);
    let speed = trial.uniform("rpm", 60.0..=most_rpm) * TAU / 60.0;
    let mut scene = trial.scene(0.5);
    let brake = 0.3 * follower.inertia() * ratio * speed / RUN_UP;
    let drive =
        1.5 * ((driver.inertia() + follower.inertia() * ratio * ratio) * speed / RUN_UP + brake * ratio);
    let mut add = |gear: &Gear, shape_def, at: Vec3, joint_type| {
        let mount = scene.mount(at, size);
        let body = scene.solid(shape_def, at, gear.mass);
        (scene.bodies[body].friction, scene.bodies[body].fast_spin) = (0.1, true);
        scene.join([mount, body], at, joint_type);
        body
    };
    let motor = JointType::Motor { speed, max_torque: drive };
    let first = add(&driver, driver.shape_def(0.0, 1.5 * module), Vec3::ZERO, motor);
    // A gap of the follower faces the driver's first tooth.
    let shape_def = follower.shape_def(PI + PI / follower.teeth, 2.0 * module);
    let at = (driver.radius() + follower.radius()) * Vec3::X;
    let second = add(&follower, shape_def, at, JointType::Motor { speed: 0.0, max_torque: brake });

    let record = trial.run(&scene);
    let mean_spin = |body| mean_spin(&record.frames[record.frames.len() / 2..], body, scene.dt);
    trial.at_most("error of driver's speed", (mean_spin(first) / speed - 1.0).abs(), 0.05);
    trial.at_most("error of follower's speed", (mean_spin(second) / (ratio * speed) + 1.0).abs(), 0.05);
    // The backlash allows 0.04 each way.
    let mismatch = record.worst(|frame| {
        let slip = (driver.teeth * angle(&frame[first]) + follower.teeth * angle(&frame[second])) / TAU;
        (slip - slip.round()).abs()
    });
    trial.at_most("mismatch over pitch", mismatch, 0.25);
}
