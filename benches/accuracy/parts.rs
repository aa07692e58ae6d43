//! The pieces that several families are built from.

use glam::{Vec2, Vec3};

use super::scenery::grid_triangles;
use super::trial::Trial;
use crate::scenes::catalogue::cell;
use crate::scenes::{Body, BodyKind, GRAVITY, SceneDef, ShapeDef};

/// The mass of a cube of water (kg).
pub fn mass_of(size: f32) -> f32 {
    1000.0 * size.powi(3)
}

/// The time scale of motion under gravity over a length (s).
pub fn time_scale(length: f32) -> f32 {
    (length / GRAVITY).sqrt()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solid {
    Box,
    /// A box that the engine is given as eight points.
    Hull,
    Cylinder,
    Sphere,
    Capsule,
}

impl Solid {
    /// Those that can be stacked.
    pub const FLAT: &[Self] = &[Self::Box, Self::Box, Self::Hull, Self::Cylinder];
    pub const ALL: &[Self] = &[Self::Box, Self::Hull, Self::Cylinder, Self::Sphere, Self::Capsule];

    /// Upright, with a full height. A sphere ignores the width, and a capsule is at most half as wide as it is high.
    pub fn shape_def(self, width: f32, height: f32) -> ShapeDef {
        let half = 0.5 * Vec3::new(width, height, width);
        match self {
            Self::Box => ShapeDef::Cuboid(half),
            Self::Hull => {
                ShapeDef::Hull((0..8).map(|i| half * (2.0 * cell(i % 2, i / 2 % 2, i / 4) - 1.0)).collect())
            }
            Self::Cylinder => ShapeDef::Cylinder { half_height: half.y, radius: half.x },
            Self::Sphere => ShapeDef::Sphere(half.y),
            Self::Capsule => {
                let radius = half.x.min(0.5 * half.y);
                ShapeDef::Capsule { half_segment: half.y - radius, radius }
            }
        }
    }
}

impl SceneDef {
    /// Adds a dynamic body, and returns its index.
    pub(super) fn dynamic(&mut self, shape_def: usize, position: Vec3, mass: f32) -> usize {
        self.body(BodyKind::Dynamic, shape_def, position).mass = mass;
        self.bodies.len() - 1
    }

    /// The same, with a shape of its own.
    pub(super) fn solid(&mut self, shape_def: ShapeDef, position: Vec3, mass: f32) -> usize {
        let shape_def = self.shape_def(shape_def);
        self.dynamic(shape_def, position, mass)
    }

    /// Adds a static cube that collides with nothing, for joints to hang from.
    pub(super) fn mount(&mut self, position: Vec3, size: f32) -> usize {
        let cube = self.shape_def(Solid::Box.shape_def(size, size));
        self.body(BodyKind::Static, cube, position).ghost = true;
        self.bodies.len() - 1
    }

    /// Changes every body so far. With one friction and restitution, it does not matter how an engine mixes them.
    pub(super) fn for_all(&mut self, change: impl FnMut(&mut Body)) {
        self.bodies.iter_mut().for_each(change);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    Box,
    Mesh,
    Compound,
    SeparateBodies,
}

impl Support {
    /// Those that can have any form.
    pub const PIECED: &[Self] = &[Self::Mesh, Self::Compound, Self::SeparateBodies];
}

/// A flat static floor whose top is at y = 0.
pub struct Floor {
    /// It reaches at least this far from the origin, along X and Z (m).
    pub half: Vec2,
    /// The typical width of a tile or a mesh cell (m).
    pub tile: f32,
    pub thickness: f32,
}

impl Floor {
    /// More tiles than this along a side are made larger.
    const MOST_TILES: f32 = 40.0;

    /// For bodies of `size` within `half` of the origin.
    pub fn new(size: f32, half: f32) -> Self {
        Self { half: Vec2::splat(half), tile: size, thickness: size }
    }

    /// Adds it as a drawn kind of support, with its seams at drawn places.
    pub fn draw(self, trial: &mut Trial, scene: &mut SceneDef) {
        let kinds = [Support::Box, Support::Mesh, Support::Compound, Support::SeparateBodies];
        let support = trial.choose("support", &kinds);
        let tile = self.tile * trial.log_uniform("tile over size", 0.7..=4.0);
        let shift = trial.offset(0.5 * tile);
        Self { tile, ..self }.add(scene, support, shift);
    }

    pub fn add(self, scene: &mut SceneDef, support: Support, shift: Vec3) {
        let tile = (2.0 * self.half / Self::MOST_TILES).max(Vec2::splat(self.tile));
        let [columns, rows] = (2.0 * self.half / tile).ceil().to_array().map(|count| count as u32 + 1);
        let pitch = Vec3::new(tile.x, self.thickness, tile.y);
        let whole = pitch * Vec3::new(columns as f32, 1.0, rows as f32);
        let corner =
            |column: u32, row: u32| pitch * cell(column as i32, 0, row as i32) - 0.5 * whole.with_y(0.0);
        let grid = |columns: u32, rows: u32| (0..columns * rows).map(move |i| (i / rows, i % rows));
        let centres =
            grid(columns, rows).map(|(column, row)| corner(column, row) + 0.5 * pitch.with_y(-pitch.y));
        let (shape_def, places) = match support {
            Support::Box => (ShapeDef::Cuboid(0.5 * whole), vec![-0.5 * self.thickness * Vec3::Y]),
            Support::SeparateBodies => (ShapeDef::Cuboid(0.5 * pitch), centres.collect()),
            Support::Compound => {
                (ShapeDef::Cuboids(centres.map(|at| (0.5 * pitch, at)).collect()), vec![Vec3::ZERO])
            }
            Support::Mesh => {
                let vertices = grid(columns + 1, rows + 1).map(|(column, row)| corner(column, row));
                let triangles = grid_triangles(columns as usize + 1, rows as usize + 1);
                (ShapeDef::Mesh(vertices.collect(), triangles), vec![Vec3::ZERO])
            }
        };
        let shape_def = scene.shape_def(shape_def);
        for place in places {
            scene.body(BodyKind::Static, shape_def, place + shift);
        }
    }
}
