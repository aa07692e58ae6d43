//! What is done to the scene at each step. It keeps no state, so it can go on from any step of a copy of the world.

use b3d_physics::*;

use super::random::{Mixer, turn};
use super::scene::{self, Cast, LOOSE, PIT, POOL, YARD};

/// The length of the replay.
pub const STEPS: u32 = 400;
const DT: f32 = 1.0 / 60.0;

/// Takes the step with this number. Returns a hash of the world after it, and of all that it reported.
pub fn drive(world: &mut World, cast: &Cast, step: u32) -> Result<u64> {
    let mut hash = Mixer::default();
    steer(world, cast, step)?;
    disturb(world, cast, step, &mut hash)?;
    query(world, cast, step, &mut hash)?;
    world.step(DT)?;
    for event in world.take_events() {
        hash.add(u64::from(event.began) | u64::from(event.sensor) << 1);
        hash.add_numbers(event.point.to_array());
        hash.add_numbers(event.normal.to_array().into_iter().chain([event.speed, event.impulse]));
    }
    world.take_joint_breaks().for_each(|broken| hash.add_numbers(broken.force.to_array()));
    hash.add(world.checksum());
    Ok(hash.0)
}

/// One hash for those of many steps.
pub fn combine(hashes: &[u64]) -> u64 {
    let mut hash = Mixer::default();
    hashes.iter().for_each(|&step| hash.add(step));
    hash.0
}

fn steer(world: &mut World, cast: &Cast, step: u32) -> Result<()> {
    let time = step as f32 * DT;
    let (sine, cosine) = libm::sincosf(time);
    world.body_mut(cast.paddle)?.set_angular_velocity([0.0, 1.5 * cosine, 0.0])?;
    let lift_at = YARD + Vec3::new(5.0, 0.6 - 0.5 * cosine, 0.0);
    world.body_mut(cast.lift)?.move_to(lift_at, turn(Vec3::Y, 0.5 * time))?;
    let grasp = PIT + Vec3::new(2.0 * sine, 3.0 + 2.5 * cosine, 0.0);
    for (hand, side) in cast.hands.into_iter().zip([-0.7, 0.7]) {
        let position = grasp + side * Vec3::new(1.0, 0.3 * sine, 0.0);
        world.body_mut(hand)?.set_target(Target::new(position, turn(Vec3::X, time), 400.0, 40.0))?;
    }
    if step == STEPS / 2 - 5 {
        world.remove_joint(cast.grip)?;
    }
    world.joint_mut(cast.servo)?.set_servo((step / 100 * 2) as f32, Servo::new(3.0, 1.0, 400.0))?;
    world
        .joint_mut(cast.shoulder)?
        .set_target_orientation(turn(Vec3::Z, sine), Servo::new(4.0, 1.0, 30.0))?;

    for (nth, &id) in (0..).zip(&cast.characters) {
        let mut character = world.character_mut(id)?;
        character.walk([0.5 * sine, 0.0, 2.5 * cosine])?;
        character.set_heading(time)?;
        if step % 120 == 70 + 10 * nth {
            character.jump(4.0)?;
        }
    }
    for &id in &cast.vehicles {
        let (throttle, brake) = if step < 300 { (0.7, 0.0) } else { (0.0, 0.6) };
        let handbrake = if (240..260).contains(&step) { 1.0 } else { 0.0 };
        world.vehicle_mut(id)?.drive(Controls { throttle, brake, steering: 0.5 * sine, handbrake })?;
    }
    Ok(())
}

/// Bullets, blasts, new and removed bodies, and ground that moves.
fn disturb(world: &mut World, cast: &Cast, step: u32, hash: &mut Mixer) -> Result<()> {
    let mut random = Mixer(step.into());
    if step % 16 == 5 {
        let shape = cast.shapes[(step / 16) as usize % cast.shapes.len()].clone();
        let (aim, from) = match step {
            ..200 => (PIT, Vec3::new(3.0, 12.0, 2.0)),
            _ => (Vec3::new(20.8, 1.2, 0.0), Vec3::new(1.0, 1.0, -6.0)),
        };
        let def = BodyDef::dynamic(shape, 0.5).position(aim + from).rotation(random.rotation());
        let def = def.velocity((random.vector() - from) * 12.0).angular_velocity(40.0 * random.vector());
        world.add_body(def.user_data(LOOSE))?;
    }
    if step == 150 || step == 330 {
        let center = if step == 150 { PIT } else { POOL } + Vec3::new(0.5, 1.5, 0.3);
        for (_, impulse) in world.explode(Explosion::new(center, 5.0, 120.0))? {
            hash.add_numbers(impulse.to_array());
        }
    }
    if step == 180 {
        world.body_mut(cast.hills)?.set_height_field(scene::hills(0.1)?)?;
    }
    Ok(())
}

/// Casts into the heap, and pushes or removes what is found.
fn query(world: &mut World, cast: &Cast, step: u32, hash: &mut Mixer) -> Result<()> {
    let mut random = Mixer(!u64::from(step));
    let (origin, down) = (PIT + Vec3::Y * 8.0 + 3.0 * random.vector(), Vec3::Y * -14.0 + random.vector());
    let (shape, rotation) = (&cast.shapes[step as usize % cast.shapes.len()], random.rotation());
    let is_loose = |body: BodyRef| body.user_data() == LOOSE;

    let mut hits = world.ray_cast_all(origin, down, |_| true)?;
    hits.extend(world.shape_cast(shape, origin, rotation, down, |_| true)?);
    hits.extend(world.queries().nearest_body(origin, 10.0, is_loose)?);
    for hit in hits {
        hash.add_numbers(hit.point.to_array());
        hash.add_numbers(hit.normal.extend(hit.distance).to_array());
        if is_loose(world.body(hit.body)?) {
            world.body_mut(hit.body)?.apply_impulse_at(hit.normal * -0.5, hit.point)?;
        }
    }
    let found = world.overlap(shape, origin.with_y(1.0), rotation, is_loose)?;
    hash.add(found.len() as u64);
    if let [first, second, ..] = found[..] {
        hash.add_numbers(world.queries().separation(first, second)?.map(|gap| gap.distance));
        if step.is_multiple_of(10) {
            world.remove_body(first)?;
        }
    }
    Ok(())
}
