//! Vehicles. Unless a test says otherwise, a car has its default settings and the road a friction of 1.

mod closed_forms;
mod grounds;
mod handling;
mod kinds;
mod state;

use crate::kit::*;

/// Lengths (m) and masses (kg).
const SIZES: [(f32, f32); 4] = [(1.0, 1200.0), (0.05, 0.2), (5.0, 200_000.0), (1.0, 1.0)];

/// Of a car of length 1 (m).
const WHEELBASE: f32 = 2.6;
const TRACK: f32 = 1.6;
const RADIUS: f32 = 0.35;
/// Of the centre of mass.
const HEIGHT: f32 = 0.6;

struct Drive {
    world: World,
    car: VehicleId,
    chassis: BodyId,
    /// Steps a second.
    rate: f32,
}

fn road() -> World {
    let mut world = World::new();
    world.add(fixed(cuboid([60_000.0, 2.0, 60_000.0])).position([0.0, -1.0, 0.0]).friction(1.0));
    world
}

/// With its tyres on the plane y = 0 of a `frame`, and rear-wheel drive.
pub fn add_car(world: &mut World, (size, mass): (f32, f32), frame: (Vec3, Quat)) -> (VehicleId, BodyId) {
    let def = BodyDef::dynamic(cuboid(Vec3::new(1.8, 0.5, 4.0) * size), mass);
    let chassis = world.add(def.position(frame.0 + frame.1 * Vec3::Y * HEIGHT * size).rotation(frame.1));
    let car = world.add_vehicle(chassis).unwrap();
    for (x, z) in [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)] {
        let def = WheelDef::new(Vec3::new(x * TRACK, RADIUS - HEIGHT, z * WHEELBASE) * size, RADIUS * size);
        world.vehicle_mut(car).unwrap().add_wheel(def.steered(z > 0.0).driven(z < 0.0)).unwrap();
    }
    (car, chassis)
}

impl Drive {
    fn at(mut world: World, size: (f32, f32), frame: (Vec3, Quat)) -> Self {
        let (car, chassis) = add_car(&mut world, size, frame);
        Self { world, car, chassis, rate: 60.0 }
    }

    fn on(world: World) -> Self {
        Self::at(world, SIZES[0], (Vec3::ZERO, Quat::IDENTITY))
    }

    fn sized(size: (f32, f32), rate: f32) -> Self {
        Self { rate, ..Self::at(road(), size, (Vec3::ZERO, Quat::IDENTITY)) }
    }

    fn get(&self) -> VehicleRef<'_> {
        self.world.vehicle(self.car).unwrap()
    }

    fn edit(&mut self) -> VehicleMut<'_> {
        self.world.vehicle_mut(self.car).unwrap()
    }

    fn body(&self) -> BodyRef<'_> {
        self.world.get(self.chassis)
    }

    fn position(&self) -> Vec3 {
        self.body().position().as_vec3()
    }

    fn up(&self) -> Vec3 {
        self.body().rotation() * Vec3::Y
    }

    /// The tangent of the angle between where it points and where it goes.
    fn slide(&self) -> f32 {
        let local = self.body().rotation().conjugate() * self.body().velocity();
        local.x / local.z
    }

    fn loads(&self) -> Vec<f32> {
        self.get().wheels().map(|wheel| wheel.contact.map_or(0.0, |contact| contact.load)).collect()
    }

    fn set(&mut self, change: impl FnOnce(&mut VehicleSettings)) {
        let mut settings = self.get().settings().clone();
        change(&mut settings);
        self.edit().set_settings(settings).unwrap();
    }

    fn drive(&mut self, throttle: f32, brake: f32, steering: f32, handbrake: f32) {
        self.edit().drive(Controls { throttle, brake, steering, handbrake }).unwrap();
    }

    fn launch(&mut self, speed: f32) {
        let velocity = self.body().rotation() * Vec3::Z * speed;
        self.world.edit(self.chassis).set_velocity(velocity).unwrap();
    }

    fn watch(&mut self, seconds: f32, mut watch: impl FnMut(&mut Self)) {
        for _ in 0..(seconds * self.rate).round() as u32 {
            self.world.step(self.rate.recip()).unwrap();
            watch(self);
        }
    }

    fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| ());
    }

    /// Holds a speed with the pedals.
    fn cruise(&mut self, speed: f32, steering: f32, seconds: f32, mut watch: impl FnMut(&mut Self)) {
        self.watch(seconds, |drive| {
            // A higher gain would make the pedals oscillate.
            let lack = (speed - drive.get().speed()) / (speed / 8.0).max(2.0 * G / drive.rate);
            drive.drive(lack.clamp(0.0, 1.0), (-lack - 0.2).clamp(0.0, 1.0), steering, 0.0);
            watch(drive);
        });
    }
}
