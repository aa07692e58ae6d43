//! Several impacts of a weightless ball within one step.

use glam::{Quat, Vec3};

use crate::accuracy::parts::{Floor, Solid, Support, mass_of};
use crate::accuracy::scenery::Room;
use crate::accuracy::trial::Trial;

/// An exact rigid ball, by which the walls are placed.
struct Ball {
    radius: f32,
    position: Vec3,
    velocity: Vec3,
    spin: Vec3,
}

impl Ball {
    /// Newton's restitution and Coulomb's friction. An impulse of 2/7 of the slip, for each kilogram, stops the slip.
    fn rebound(&mut self, normal: Vec3, restitution: f32, friction: f32) {
        let arm = -self.radius * normal;
        let push = -(1.0 + restitution) * self.velocity.dot(normal);
        let slip = (self.velocity + self.spin.cross(arm)).reject_from_normalized(normal);
        let drag = (-2.0 / 7.0 * slip).clamp_length_max(friction * push);
        self.velocity += push * normal + drag;
        self.spin += arm.cross(drag) / (0.4 * self.radius * self.radius);
    }
}

/// The impacts are all in the second step, and far enough apart for the fine step to take them one at a time.
pub fn corner(trial: &mut Trial) {
    let size = trial.size();
    let radius = 0.5 * size;
    let walls = trial.count("walls", 2..=3);
    // Friction spins it at under 800 rad/s.
    let most_speed = (800.0 * radius).min(100.0);
    let speed = trial.log_uniform("speed (m/s)", 0.1 * most_speed..=most_speed);
    let restitution = trial.uniform("restitution", 0.5..=0.95);
    let friction = trial.uniform("friction", 0.1..=0.6);
    let mut scene = trial.scene(0.0);
    scene.steps = 4;
    scene.bounce_threshold = Some(0.01 * speed);
    let velocity = -speed * Vec3::from([(); 3].map(|()| 1.0 + trial.either_way(0.4))).normalize();

    let half = size + scene.steps as f32 * speed * scene.dt;
    let mut centre = Vec3::ZERO;
    let mut exact = Ball { radius, position: Vec3::ZERO, velocity, spin: Vec3::ZERO };
    let mut time = 0.0;
    for axis in 0..walls {
        let impact = scene.dt * (1.0 + (axis as f32 + 0.5 + trial.either_way(0.2)) / walls as f32);
        exact.position += (impact - time) * exact.velocity;
        exact.rebound(Vec3::AXES[axis], restitution, friction);
        centre[axis] = exact.position[axis] - radius + half;
        time = impact;
    }
    let room = Room { half: Vec3::splat(half), wall: size };
    room.add(&mut scene, trial.choose("support", Support::PIECED), centre);
    let mass = mass_of(size) * trial.log_uniform("density over water's", 0.01..=10.0);
    let ball = scene.solid(Solid::Sphere.shape_def(size, size), Vec3::ZERO, mass);
    let body = &mut scene.bodies[ball];
    (body.velocity, body.gravity_scale, body.bullet, body.fast_spin) = (velocity, 0.0, true, true);
    scene.for_all(|body| (body.friction, body.restitution) = (friction, restitution));

    let fine = trial.fine_reference(&scene, |_| false).last()[ball];
    let end = trial.run(&scene).last()[ball];
    trial.at_most("velocity error over speed", end.velocity.distance(fine.velocity) / speed, 0.05);
    trial.at_most("spin error at the rim, over speed", end.spin.distance(fine.spin) * radius / speed, 0.05);
    // An engine that misses a rebound at every step rate is not right either. Models of friction differ by half of this.
    trial.at_most(
        "error from an exact ball, over speed",
        end.velocity.distance(exact.velocity) / speed,
        0.25,
    );
}

/// In the second step the bullet rebounds from the floor, and hits a body squarely. There is no friction.
pub fn ricochet(trial: &mut Trial) {
    let speed = trial.log_uniform("speed (m/s)", 20.0..=300.0);
    let mut scene = trial.scene(0.0);
    scene.steps = 4;
    let stride = speed * scene.dt;
    // The target is then clear of the floor, and of the bullet's way in.
    let size = trial.log_uniform("size (m)", 0.005..=0.05 * stride);
    let width = size * trial.uniform("target over size", 1.0..=2.0);
    let solid = trial.choose("target", Solid::ALL);
    let ratio = trial.log_uniform("target's mass ratio", 0.3..=1000.0);
    let restitution = trial.uniform("restitution", 0.5..=0.95);
    let incidence = trial.uniform("angle from the normal (rad)", 0.5..=0.95);
    let to_floor = scene.dt * trial.uniform("steps to the floor", 1.1..=1.3);
    let to_target = scene.dt * trial.uniform("steps from there to the target", 0.3..=0.6);
    let reach = 2.0 * scene.steps as f32 * stride;
    Floor { thickness: size, ..Floor::new(reach / 4.0, reach) }.draw(trial, &mut scene);

    let incoming = speed
        * (Quat::from_rotation_y(trial.either_way(3.0)) * Quat::from_rotation_z(incidence) * Vec3::NEG_Y);
    let outgoing = incoming.with_y(-restitution * incoming.y);
    let direction = outgoing.normalize();
    let bounce = 0.5 * size * Vec3::Y;
    let at = bounce + to_target * outgoing + 0.5 * (size + width) * direction;
    let target = scene.solid(solid.shape_def(width, width), at, ratio * mass_of(size));
    scene.bodies[target].rotation = Quat::from_rotation_arc(Vec3::Y, direction);
    let bullet =
        scene.solid(Solid::Sphere.shape_def(size, size), bounce - to_floor * incoming, mass_of(size));
    (scene.bodies[bullet].velocity, scene.bodies[bullet].bullet) = (incoming, true);
    scene.for_all(|body| (body.friction, body.restitution, body.gravity_scale) = (0.0, restitution, 0.0));

    let record = trial.run(&scene);
    let expected = (1.0 + restitution) / (1.0 + ratio) * outgoing.length();
    let error = |step: usize| (record.frames[step][target].velocity.dot(direction) / expected - 1.0).abs();
    trial.at_most("error of target's speed in that step", error(2), 0.05);
    trial.at_most("error of target's speed at the end", error(4), 0.05);
}
