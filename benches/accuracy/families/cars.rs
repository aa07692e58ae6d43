//! Cars made of bodies and joints. They face along X, and their size is the diameter of a wheel.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3};

use super::servos::Spring;
use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::{largest, unit_inertia};
use crate::accuracy::trial::Trial;
use crate::scenes::{GRAVITY, JointType, SceneDef, Servo, ShapeDef};

/// Of the tyres and of the floor.
pub const FRICTION: f32 = 1.0;
/// What the motors can give, as a share of gravity. It is far from slipping or lifting the front wheels.
const ACCELERATION: f32 = 0.3;

pub struct Car {
    pub size: f32,
    /// The mass of the chassis over that of a wheel.
    pub ratio: f32,
    pub wheel: Solid,
}

impl Car {
    fn draw(trial: &mut Trial, wheels: &[Solid]) -> Self {
        // Smaller wheels would pass the greatest spin of a body at a walking pace.
        let size = trial.log_uniform("size (m)", 0.03..=5.0);
        Self { size, ratio: trial.mass_ratio(), wheel: trial.choose("wheel", wheels) }
    }

    fn wheel_mass(&self) -> f32 {
        mass_of(self.size) / 10.0
    }

    fn wheel_width(&self) -> f32 {
        0.3 * self.size
    }

    fn wheel_shape(&self) -> ShapeDef {
        self.wheel
            .shape_def(self.size, if self.wheel == Solid::Sphere { self.size } else { self.wheel_width() })
    }

    /// The weight on each wheel's contact (N).
    fn wheel_load(&self) -> f32 {
        (1.0 + self.ratio / 4.0) * self.wheel_mass() * GRAVITY
    }

    /// Adds the chassis and then the wheels over the point `at` of the floor, not yet joined. The front pair is first.
    fn add_bodies(&self, scene: &mut SceneDef, at: Vec3) -> (usize, [usize; 4]) {
        let shape_def = ShapeDef::Cuboid(self.size * Vec3::new(2.5, 0.25, 1.0));
        let chassis = scene.solid(shape_def, at + 1.1 * self.size * Vec3::Y, self.ratio * self.wheel_mass());
        let shape_def = scene.shape_def(self.wheel_shape());
        let wheels = [(2.0, 1.6), (2.0, -1.6), (-2.0, 1.6), (-2.0, -1.6)].map(|(x, z)| {
            let wheel = scene.dynamic(shape_def, at + self.size * Vec3::new(x, 0.5, z), self.wheel_mass());
            scene.bodies[wheel].rotation = Quat::from_rotation_x(FRAC_PI_2);
            scene.bodies[wheel].fast_spin = true;
            wheel
        });
        (chassis, wheels)
    }

    /// Adds it with sprung wheels whose motors aim at `speed` (m/s), and returns its chassis.
    pub fn add(&self, scene: &mut SceneDef, at: Vec3, spring: Spring, speed: f32) -> usize {
        let (chassis, wheels) = self.add_bodies(scene, at);
        let radius = 0.5 * self.size;
        let joint_type = JointType::Wheel {
            hertz: spring.hertz(),
            // The stops keep the chassis off the floor however soft the springs turn out.
            travel: 0.5 * self.size,
            speed: -speed / radius,
            max_torque: ACCELERATION * self.wheel_load() * radius,
        };
        for wheel in wheels {
            scene.join([chassis, wheel], scene.bodies[wheel].position, joint_type);
        }
        chassis
    }
}

pub fn suspension(trial: &mut Trial) {
    let car = Car::draw(trial, &[Solid::Cylinder, Solid::Sphere]);
    let spring = Spring::draw(trial, car.size);
    let mut scene = trial.scene(spring.settling_time());
    Floor::new(car.size, 4.0 * car.size).draw(trial, &mut scene);
    car.add(&mut scene, Vec3::ZERO, spring, 0.0);
    spring.judge(trial, &scene);
}

pub fn car(trial: &mut Trial) {
    let car = Car::draw(trial, &[Solid::Cylinder, Solid::Sphere]);
    let size = car.size;
    let speed = size / time_scale(size) * trial.uniform("speed over √(g size)", 0.5..=2.0);
    let spring = Spring(0.1 * size);
    // The wheels' own inertia can make the acceleration take 1.4 times as long.
    let seconds = 2.0 * speed / (ACCELERATION * GRAVITY) + spring.settling_time();
    let mut scene = trial.scene(seconds);
    let half = Vec2::new(0.5 * speed * seconds + 4.0 * size, 4.0 * size);
    Floor { half, ..Floor::new(2.0 * size, 0.0) }.draw(trial, &mut scene);
    let chassis = car.add(&mut scene, -0.5 * speed * seconds * Vec3::X, spring, speed);
    scene.for_all(|body| body.friction = FRICTION);

    let record = trial.run(&scene);
    trial.at_most(
        "speed error",
        record.settled(|frame| (frame[chassis].velocity.x / speed - 1.0).abs()),
        0.03,
    );
    let path = record.displacement(record.last(), chassis);
    trial.at_most("drift over distance", (path.z / path.x).abs(), 0.02);
    trial.at_most("gap over size", record.widest_gap() / size, 0.01);
}

/// A car stands still, and a servo turns each front wheel through a small, light knuckle.
pub fn steering(trial: &mut Trial) {
    let car = Car::draw(trial, &[Solid::Cylinder]);
    let size = car.size;
    let angle = trial.uniform("angle (rad)", 0.2..=0.6);
    let knuckle_mass = car.wheel_mass() * trial.log_uniform("knuckle's mass over wheel's", 0.05..=0.5);
    // Friction resists with at most this torque, if all the weight is on the rims (N·m).
    let scrub = FRICTION * (car.wheel_load() + knuckle_mass * GRAVITY) * 0.5 * car.wheel_width();
    // A servo is a spring, so friction stops it short. This one, on the wheel's inertia, is stopped within 10%.
    let inertia = car.wheel_mass() * unit_inertia(&car.wheel_shape()).x;
    let hertz = trial.note("hertz", (scrub / (0.1 * angle * inertia)).sqrt() / TAU);
    let servo = Some(Servo { target: angle, hertz, max_torque: 10.0 * scrub });
    let mut scene = trial.scene(1.0 + 2.0 * time_scale(size));
    Floor::new(size, 4.0 * size).draw(trial, &mut scene);
    let (chassis, wheels) = car.add_bodies(&mut scene, Vec3::ZERO);
    let cube = scene.shape_def(Solid::Box.shape_def(0.2 * size, 0.2 * size));
    for (place, wheel) in wheels.into_iter().enumerate() {
        let at = scene.bodies[wheel].position;
        let mut carrier = chassis;
        if place < 2 {
            carrier = scene.dynamic(cube, at, knuckle_mass);
            scene.join([chassis, carrier], at, JointType::Axle { axis: Vec3::Y, servo });
        }
        scene.join([carrier, wheel], at, JointType::Axle { axis: Vec3::Z, servo: None });
    }
    scene.for_all(|body| body.friction = FRICTION);

    let record = trial.run(&scene);
    let error = record.settled(|frame| {
        largest(wheels[..2].iter().map(|&wheel| {
            let axle = frame[chassis].rotation.inverse() * frame[wheel].rotation * Vec3::Y;
            (axle.x.atan2(axle.z) - angle).abs()
        }))
    });
    trial.at_most("error over angle", error / angle, 0.15);
    trial.at_most("gap over size", record.widest_gap() / size, 0.01);
}
