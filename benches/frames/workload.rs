//! What both engines draw, and how a run is timed. Space is b3d's: left-handed, with +Y up.

use std::f32::consts::TAU;
use std::time::{Duration, Instant};

pub type Point = [f32; 3];

pub const SIZE: (u32, u32) = (1280, 720);
pub const FIELD_OF_VIEW: f32 = 60.0;
pub const NEAR: f32 = 0.5;
pub const SUN_RAYS: Point = [-0.4, -0.8, 0.5];
/// The side of each of the four cascades. They reach as far as the camera sees.
pub const SHADOW_TEXELS: u32 = 2048;
const COPIES: usize = 50_000;
/// Between neighbours, in metres.
const SPACING: f32 = 4.0;

#[derive(Default)]
pub struct IndexedMesh {
    pub vertices: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
}

pub struct Workload {
    pub mesh: IndexedMesh,
    /// The position and the sRGB colour, 0 to 1, of each copy.
    pub copies: Vec<(Point, Point)>,
    pub ground: IndexedMesh,
    pub eye: Point,
    pub target: Point,
    pub far: f32,
    /// Whether there is 4× MSAA, and shadows.
    pub is_full: bool,
    /// Whether there is ambient occlusion and bloom too.
    pub has_effects: bool,
}

impl Workload {
    pub fn new(name: &str, quality: &str) -> Self {
        let (mesh, eye, target, far) = match name {
            "cubes" => (cube(), [0.0, 560.0, -620.0], [0.0, 0.0, -175.0], 1400.0),
            "forest" => (tree(), [2.0, 14.0, 2.0], [2.0, 0.0, 80.0], 280.0),
            _ => panic!("there is no scene called {name}"),
        };
        let side = COPIES.isqrt() + 1;
        let half = 0.5 * SPACING * side as f32;
        let copy = |index: usize| {
            let [x, z] = [index % side, index / side].map(|cell| SPACING * cell as f32 - half);
            ([x, 0.0, z], [37, 91, 53].map(|stride| 0.3 + (index * stride % 101) as f32 / 150.0))
        };
        let mut ground = IndexedMesh::default();
        ground.add_face(&[[-half, 0.0, -half], [-half, 0.0, half], [half, 0.0, half], [half, 0.0, -half]]);
        Self {
            mesh,
            copies: (0..COPIES).map(copy).collect(),
            ground,
            eye,
            target,
            far,
            is_full: quality != "plain",
            has_effects: quality == "effects",
        }
    }
}

impl IndexedMesh {
    /// Adds a fan of triangles about the first corner, with vertices of its own.
    fn add_face(&mut self, corners: &[Point]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners);
        self.triangles.extend((first + 2..self.vertices.len() as u32).map(|last| [first, last - 1, last]));
    }
}

/// Twelve triangles, 2 m across, that stand on the ground.
fn cube() -> IndexedMesh {
    let mut mesh = IndexedMesh::default();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        mesh.add_face(&[(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(u, v)| {
            let mut corner = [side, u, side * v];
            corner.rotate_right(axis);
            [corner[0], corner[1] + 1.0, corner[2]]
        }));
    }
    mesh
}

/// A trunk and three tiers, each a cone of eight triangles.
fn tree() -> IndexedMesh {
    let mut mesh = IndexedMesh::default();
    for (radius, foot, tip) in [(0.3, 0.0, 3.0), (1.7, 1.0, 3.6), (1.3, 2.4, 4.8), (0.9, 3.8, 6.0)] {
        let rim = (0..=8).map(|step| (TAU * step as f32 / 8.0).sin_cos());
        let rim = rim.map(|(sine, cosine)| [radius * sine, foot, radius * cosine]);
        mesh.add_face(&[[0.0, tip, 0.0]].into_iter().chain(rim).collect::<Vec<_>>());
    }
    mesh
}

/// The shortest time of `frame` in milliseconds, after the first call has built the pipelines. It waits for the GPU.
pub fn best_time(mut frame: impl FnMut()) -> f64 {
    const MAX_FRAMES: usize = 6;
    const TIME_LIMIT: Duration = Duration::from_secs(4);
    frame();
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 2 || (times.len() < MAX_FRAMES && start.elapsed() < TIME_LIMIT) {
        let begun = Instant::now();
        frame();
        times.push(begun.elapsed().as_secs_f64() * 1e3);
    }
    times.into_iter().fold(f64::INFINITY, f64::min)
}
