//! The quality of a run's final state. It is measured from the poses alone, so it is the same for every engine.

use std::collections::HashSet;

use glam::{Quat, Vec3};
use rapier3d::parry::math::Pose;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query;

use super::figures::Figures;
use crate::peers::rapier::to_shape;
use crate::scenes::{BodyKind, Joint, SceneDef};

/// A shift that is too small to show in the figures, along no face of any shape (m).
const NUDGE: Vec3 = Vec3::new(1.3e-5, 2.9e-5, 0.7e-5);

pub fn judge(scene: &SceneDef, poses: &[(Vec3, Quat)]) -> Figures {
    let paths = scene
        .bodies
        .iter()
        .zip(poses)
        .filter(|(body, _)| matches!(body.kind, BodyKind::Dynamic | BodyKind::Character));
    let paths: Vec<_> = paths.map(|(body, &(end, _))| (body.position, end)).collect();
    let gap = |joint: &Joint| {
        let [(a, turn_a), (b, turn_b)] = joint.bodies.map(|body| poses[body]);
        let [arm_a, arm_b] = scene.arms(joint);
        f64::from((b - a + turn_b * arm_b - turn_a * arm_a).length())
    };
    Figures {
        lost: paths.iter().filter(|(_, end)| !end.is_finite() || (scene.is_lost)(*end)).count() as f64,
        height: paths.iter().map(|(_, end)| f64::from(end.y)).sum::<f64>() / paths.len() as f64,
        drift: paths.iter().map(|(start, end)| f64::from(start.distance(*end))).fold(0.0, f64::max),
        gap: scene.joints.iter().map(gap).fold(0.0, f64::max),
        overlap: deepest_overlap(scene, poses).into(),
        ..Figures::default()
    }
}

/// By parry's contact query, over the pairs that are meant to collide.
fn deepest_overlap(scene: &SceneDef, poses: &[(Vec3, Quat)]) -> f32 {
    let shapes: Vec<_> = scene.shape_defs.iter().map(to_shape).collect();
    let shape = |body: usize| &*shapes[scene.bodies[body].shape_def];
    let pose = |body: usize| Pose::from_parts(poses[body].0, poses[body].1);
    let bounds = |body: usize| shape(body).compute_aabb(&pose(body));
    let solid = || {
        (0..poses.len()).filter(|&body| {
            !scene.bodies[body].ghost && !scene.bodies[body].sensor && poses[body].0.is_finite()
        })
    };
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, solid().map(|body| (body, bounds(body))));
    let joined: HashSet<_> =
        scene.joints.iter().flat_map(|&Joint { bodies: [a, b], .. }| [(a, b), (b, a)]).collect();
    let mut deepest = 0f32;
    for b in solid().filter(|&body| scene.bodies[body].kind == BodyKind::Dynamic) {
        for a in tree.intersect_aabb(&bounds(b)).map(|a| a as usize) {
            if a != b && !joined.contains(&(a, b)) {
                let depth = |nudge: Vec3| {
                    let nudged = Pose::from_parts(poses[b].0 + nudge, poses[b].1);
                    let contact =
                        query::contact(&pose(a), shape(a), &nudged, shape(b), 0.0).expect("a known pair");
                    contact.map_or(0.0, |contact| -contact.dist)
                };
                // For faces that touch exactly, the query can give a depth of many metres. A true one survives a nudge.
                deepest = deepest.max(depth(Vec3::ZERO).min(depth(NUDGE) + NUDGE.length()));
            }
        }
    }
    deepest
}
