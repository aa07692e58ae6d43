//! Rooms and terrain, each of which can be a mesh, a compound or separate bodies.

use glam::{Vec2, Vec3};

use super::parts::Support;
use crate::scenes::catalogue::cell;
use crate::scenes::{BodyKind, SceneDef, ShapeDef};

/// The triangles of a grid of vertices, which are listed a column at a time. They face the way of the cross product of
/// a step to the next row and a step to the next column.
pub fn grid_triangles(columns: usize, rows: usize) -> Vec<[u32; 3]> {
    let (columns, rows) = (columns as u32, rows as u32);
    let firsts = (0..columns - 1).flat_map(|column| (0..rows - 1).map(move |row| column * rows + row));
    firsts.flat_map(|a| [[a, a + 1, a + rows], [a + rows, a + 1, a + rows + 1]]).collect()
}

/// A shut box.
pub struct Room {
    /// From its centre to the inner face of each wall (m).
    pub half: Vec3,
    /// The thickness of a wall, unless it is a mesh (m).
    pub wall: f32,
}

impl Room {
    /// Each as its half-size and its centre. They overlap at the edges.
    fn walls(&self) -> Vec<(Vec3, Vec3)> {
        let slab = |axis: Vec3, side: f32| {
            let half = (self.half + self.wall) * (1.0 - axis) + 0.5 * self.wall * axis;
            (half, side * (self.half + 0.5 * self.wall) * axis)
        };
        Vec3::AXES.into_iter().flat_map(|axis| [slab(axis, 1.0), slab(axis, -1.0)]).collect()
    }

    /// A mesh faces inward, for the engines whose triangles have one side.
    pub fn shape_def(&self, support: Support) -> ShapeDef {
        const FACES: [[u32; 4]; 6] =
            [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
        if support != Support::Mesh {
            return ShapeDef::Cuboids(self.walls());
        }
        let corners = (0..8).map(|i| self.half * (2.0 * cell(i % 2, i / 2 % 2, i / 4) - 1.0));
        let triangles = FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        ShapeDef::Mesh(corners.collect(), triangles.collect())
    }

    /// Adds it as static bodies.
    pub fn add(&self, scene: &mut SceneDef, support: Support, centre: Vec3) {
        let pieces = match support {
            Support::SeparateBodies => {
                self.walls().into_iter().map(|(half, at)| (ShapeDef::Cuboid(half), at)).collect()
            }
            _ => vec![(self.shape_def(support), Vec3::ZERO)],
        };
        for (shape_def, at) in pieces {
            let shape_def = scene.shape_def(shape_def);
            scene.body(BodyKind::Static, shape_def, centre + at);
        }
    }
}

/// Static ground whose height varies along X alone.
pub struct Terrain {
    /// The corners of its surface, in order of X. Two at the same X make a cliff.
    pub profile: Vec<Vec2>,
    /// It reaches this far each way along Z (m).
    pub half_width: f32,
    /// The height of its underside, unless it is a mesh (m).
    pub bottom: f32,
}

impl Terrain {
    /// The lines of a mesh's vertices along X. The number is even, so that none is at z = 0.
    const LINES: usize = 8;

    /// Unless it is a mesh, each facet is the top of a hull.
    pub fn add(&self, scene: &mut SceneDef, support: Support) {
        let slab = |ends: &[Vec2]| {
            let section = ends.iter().flat_map(|&top| [top, top.with_y(self.bottom)]);
            section.flat_map(|at| [at.extend(-self.half_width), at.extend(self.half_width)]).collect()
        };
        let slabs = self.profile.windows(2).filter(|ends| ends[0].x < ends[1].x).map(slab);
        let shape_defs = match support {
            Support::Mesh => {
                let z = |line| self.half_width * (2.0 * line as f32 / (Self::LINES - 1) as f32 - 1.0);
                let vertices =
                    self.profile.iter().flat_map(|at| (0..Self::LINES).map(|line| at.extend(z(line))));
                vec![ShapeDef::Mesh(vertices.collect(), grid_triangles(self.profile.len(), Self::LINES))]
            }
            Support::Compound => vec![ShapeDef::Hulls(slabs.collect())],
            Support::Box | Support::SeparateBodies => slabs.map(ShapeDef::Hull).collect(),
        };
        for shape_def in shape_defs {
            let shape_def = scene.shape_def(shape_def);
            scene.body(BodyKind::Static, shape_def, Vec3::ZERO);
        }
    }
}
