//! Limp ragdolls hold together in an impact.

use crate::kit::*;

/// A joint's bodies, and its anchor in each.
pub type Anchors = [(BodyId, Vec3); 2];

/// A trunk with a head and four limbs of two parts, about 1.8 m tall at a `scale` of 1.
pub fn add_ragdoll(
    world: &mut World,
    scale: f32,
    position: Vec3,
    rotation: Quat,
    velocity: Vec3,
) -> Vec<Anchors> {
    let at = |x: f32, y: f32| position + rotation * Vec3::new(x, y, 0.0) * scale;
    let part = |world: &mut World, radius: f32, length: f32, center: Vec3, mass: f32| {
        let def = dynamic(Shape::capsule(radius * scale, length * scale).unwrap(), mass * scale.powi(3));
        (world.add(def.position(center).rotation(rotation).velocity(velocity).friction(0.6)), center)
    };
    let mut anchors = Vec::new();
    let mut join = |world: &mut World, ends: [(BodyId, Vec3); 2], anchor: Vec3, swing: f32| {
        world
            .add_joint(JointDef::cone_twist(ends[0].0, ends[1].0, anchor, rotation * Vec3::Y, swing, 0.4))
            .unwrap();
        anchors.push(ends.map(|(body, center)| (body, rotation.inverse() * (anchor - center))));
    };
    let hips = part(world, 0.14, 0.38, at(0.0, 0.0), 14.0);
    let chest = part(world, 0.14, 0.38, at(0.0, 0.36), 20.0);
    let head = part(world, 0.1, 0.22, at(0.0, 0.68), 5.0);
    join(world, [hips, chest], at(0.0, 0.18), 0.5);
    join(world, [chest, head], at(0.0, 0.56), 0.6);
    for side in [-1.0, 1.0] {
        for (root, x, top, mass) in [(hips, 0.1 * side, -0.18, 8.0), (chest, 0.24 * side, 0.5, 3.0)] {
            let upper = part(world, 0.06, 0.4, at(x, top - 0.2), mass);
            let lower = part(world, 0.06, 0.4, at(x, top - 0.6), 0.5 * mass);
            join(world, [root, upper], at(x, top), 1.2);
            join(world, [upper, lower], at(x, top - 0.4), 1.0);
        }
    }
    anchors
}

/// The widest that any joint opens when a ragdoll is thrown at the ground, over the scale (m).
fn widest_gap(scale: f32, speed: f32, seed: u64) -> f32 {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut next = || random.f32() - 0.5;
    let mut world = World::new();
    world.add(fixed(cuboid([900.0, 10.0, 900.0])).position([0.0, -5.0, 0.0]));
    let position = Vec3::Y * (1.1 * scale + speed * DT * (0.5 + next()));
    let rotation = Quat::from_array([(); 4].map(|()| next())).normalize();
    let velocity = Vec3::new(next(), -1.0, next()).normalize() * speed;
    let joints = add_ragdoll(&mut world, scale, position, rotation, velocity);
    let mut widest = 0f32;
    world.watch(1.5, |world| {
        for ends in &joints {
            let [a, b] = ends.map(|(body, arm)| world.at(body).as_vec3() + world.get(body).rotation() * arm);
            widest = widest.max(a.distance(b));
        }
    });
    widest / scale
}

#[test]
fn a_thrown_ragdoll_keeps_its_joints_closed() {
    for (scale, speed) in [(1.0, 1.0), (1.0, 10.0), (1.0, 100.0), (0.1, 5.0), (10.0, 50.0)] {
        let mut gaps: Vec<_> = (0..75).map(|seed| widest_gap(scale, speed, seed)).collect();
        gaps.sort_by(f32::total_cmp);
        // About one throw in twenty whips a limb into the ground, where CCD holds it back for a step.
        assert!(
            gaps[37] < 0.006 && gaps[69] < 0.04 && gaps[74] < 0.06,
            "scale {scale}, {speed} m/s: {gaps:?}"
        );
    }
}
