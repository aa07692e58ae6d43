//! The shapes of format 1. Each entry of a table is stored once, and is named by its position there.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Shapes {
    pub tiles: Vec<Tile>,
    /// A compound comes after its parts.
    pub geometries: Vec<Geometry>,
    pub shapes: Vec<Shape>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Shape {
    pub geometry: u32,
    pub offset: Vec3,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Geometry {
    Sphere {
        radius: f32,
    },
    /// With a border, this and the next two are parry's rounded shapes, and the sizes are those of their cores.
    Cuboid {
        half_size: Vec3,
        border: Option<f32>,
    },
    Cylinder {
        radius: f32,
        half_height: f32,
        border: Option<f32>,
    },
    Cone {
        radius: f32,
        half_height: f32,
        border: Option<f32>,
    },
    Capsule {
        radius: f32,
        ends: [Vec3; 2],
    },
    /// Some of the points may be inside it.
    Hull {
        points: Vec<Vec3>,
    },
    RoundHull {
        points: Vec<Vec3>,
        border: f32,
    },
    RoundTriangle {
        corners: [Vec3; 3],
        border: f32,
    },
    /// The program's own, with the first body that has it and its part there.
    Custom {
        body: crate::BodyId,
        user_data: u64,
        part: u32,
    },
    /// Each part is a convex geometry, at a position and a rotation.
    Compound {
        parts: Vec<(u32, Vec3, Quat)>,
    },
    Mesh {
        vertices: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
        /// For each triangle that has a number but was dropped, how many were kept before it.
        left_out: Vec<u32>,
    },
    /// It keeps the mass, and the middle of the open edges, that it had before its triangles were moved.
    DeformedMesh {
        triangles: Vec<[Vec3; 3]>,
        left_out: Vec<u32>,
        mass: Mass,
        rim_center: Vec3,
    },
    /// Its tiles are row by row. It keeps the mass that it had before it was edited.
    HeightField {
        cells: [u32; 2],
        tiles: Vec<u32>,
        scale: Vec3,
        origin: Vec3,
        mass: Mass,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Mass {
    pub volume: f32,
    pub center: Vec3,
    /// The principal axes, and the radius of gyration about each.
    pub axes: Quat,
    pub radii: Vec3,
}

/// 64 × 64 cells of a height field, or fewer at its far edges.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tile {
    /// Its columns and rows.
    pub size: [u32; 2],
    /// Of its corners, row by row. Tiles repeat those that they share.
    pub heights: Vec<f32>,
    /// Row by row: the material, plus [`Self::HOLE`] for a hole. Those that are missing at the end are 0.
    pub cells: Vec<u8>,
}

impl Tile {
    pub const HOLE: u8 = 128;
}
