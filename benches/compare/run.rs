//! One run of one scene on one engine, and how it is judged.

use std::time::Instant;

use b3d_physics::World;
use glam::{Quat, Vec3};

use crate::box3d::Box3d;
use crate::rapier::Rapier;
use crate::scenes::{DT, Joint, Kind, SCENES, Scene};

/// Ours comes first.
pub const ENGINES: [&str; 3] = ["b3d", "box3d", "rapier"];

/// Box3D has only the parts from which a user builds a character controller.
pub fn can_run(engine: &str, scene: &str) -> bool {
    (engine, scene) != ("box3d", "crowd")
}

pub trait Engine {
    fn advance(&mut self);
    /// Of every body, in the scene's order.
    fn poses(&self) -> Vec<(Vec3, Quat)>;
}

impl Engine for World {
    fn advance(&mut self) {
        self.step(DT).expect("a valid step");
    }

    fn poses(&self) -> Vec<(Vec3, Quat)> {
        self.bodies()
            .map(|body| (body.position().as_vec3() + body.shape().center(), body.rotation()))
            .collect()
    }
}

#[derive(Clone, Copy)]
pub struct Figures {
    pub mean_ms: f64,
    pub worst_ms: f64,
    /// Bodies that have left their container or passed through their floor.
    pub lost: f64,
    /// The mean height of the dynamic bodies, which shows a soft heap or a frozen one (m).
    pub height: f64,
    /// The furthest that any has moved (m).
    pub drift: f64,
    /// The widest gap between the two anchors of a joint (m).
    pub gap: f64,
}

impl Figures {
    pub fn to_line(self) -> String {
        [self.mean_ms, self.worst_ms, self.lost, self.height, self.drift, self.gap]
            .map(|figure| figure.to_string())
            .join(" ")
    }

    pub fn from_line(line: &str) -> Option<Self> {
        let figures =
            line.split_whitespace().map(|figure| figure.parse().ok()).collect::<Option<Vec<_>>>()?;
        let [mean_ms, worst_ms, lost, height, drift, gap] = figures.try_into().ok()?;
        Some(Self { mean_ms, worst_ms, lost, height, drift, gap })
    }
}

pub fn run(engine: &str, name: &str, threads: usize) -> Figures {
    let scene = SCENES.iter().find(|scene| scene.0 == name).expect("a known scene").1();
    let mut engine: Box<dyn Engine> = match engine {
        "box3d" => Box::new(Box3d::new(&scene, threads)),
        "rapier" => Box::new(Rapier::new(&scene, threads)),
        _ => Box::new(scene.to_world(threads).expect("a valid scene")),
    };
    let time_step = |_| {
        let start = Instant::now();
        engine.advance();
        start.elapsed().as_secs_f64() * 1e3
    };
    let times: Vec<f64> = (0..scene.steps).map(time_step).collect();
    judge(&scene, &times, &engine.poses())
}

impl Scene {
    /// From each of a joint's bodies to its anchor, at the start.
    pub fn arms(&self, joint: &Joint) -> [Vec3; 2] {
        joint.bodies.map(|body| joint.anchor - self.bodies[body].position)
    }
}

fn judge(scene: &Scene, times: &[f64], poses: &[(Vec3, Quat)]) -> Figures {
    let paths =
        scene.bodies.iter().zip(poses).filter(|(body, _)| matches!(body.kind, Kind::Dynamic | Kind::Walker));
    let paths: Vec<_> = paths.map(|(body, &(end, _))| (body.position, end)).collect();
    let gap = |joint: &Joint| {
        let [(a, turn_a), (b, turn_b)] = joint.bodies.map(|body| poses[body]);
        let [arm_a, arm_b] = scene.arms(joint);
        f64::from((b - a + turn_b * arm_b - turn_a * arm_a).length())
    };
    Figures {
        mean_ms: times.iter().sum::<f64>() / times.len() as f64,
        worst_ms: times.iter().copied().fold(0.0, f64::max),
        lost: paths.iter().filter(|(_, end)| !end.is_finite() || (scene.is_lost)(*end)).count() as f64,
        height: paths.iter().map(|(_, end)| f64::from(end.y)).sum::<f64>() / paths.len() as f64,
        drift: paths.iter().map(|(start, end)| f64::from(start.distance(*end))).fold(0.0, f64::max),
        gap: scene.joints.iter().map(gap).fold(0.0, f64::max),
    }
}
