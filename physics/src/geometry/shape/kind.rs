//! Reading a shape back.

use glam::{Quat, Vec3};

use super::faces::Polyhedron;
use super::mesh::drop_unused;
use super::{ConvexHull, Geometry, HeightField, Shape};
use crate::base::error::Result;

/// What a [`Shape`] is, from [`Shape::kind`]. Sizes are in metres, and points leave out the shape's [offset](Shape::offset).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ShapeKind {
    /// See [`Shape::sphere`].
    Sphere {
        /// Half its width.
        radius: f32,
    },
    /// See [`Shape::cuboid`].
    Cuboid {
        /// Its full sizes along X, Y and Z.
        size: Vec3,
    },
    /// See [`Shape::capsule`]. One of parry's may lie along any axis.
    Capsule {
        /// Half its width.
        radius: f32,
        /// The centres of its two hemispheres.
        ends: [Vec3; 2],
    },
    /// See [`Shape::cylinder`].
    Cylinder {
        /// Half its width.
        radius: f32,
        /// Along Y.
        height: f32,
    },
    /// See [`Shape::cone`].
    Cone {
        /// Of its base.
        radius: f32,
        /// Along Y.
        height: f32,
    },
    /// See [`Shape::hull`].
    Hull {
        /// Its corners, without the points that were inside.
        vertices: Vec<Vec3>,
        /// Its surface. For each `[a, b, c]`, (b − a) × (c − a) points outwards.
        triangles: Vec<[u32; 3]>,
    },
    /// See [`Shape::mesh`].
    Mesh {
        /// After welding.
        vertices: Vec<Vec3>,
        /// Those that it collides with, in the order in which they were given.
        triangles: Vec<[u32; 3]>,
    },
    /// See [`Shape::height_field`].
    HeightField {
        /// It shares the shape's data.
        field: HeightField,
        /// The size of a cell, and the factor on the heights.
        scale: Vec3,
        /// Where its first corner is at the height 0. That is zero unless it came from parry's, which is centred.
        origin: Vec3,
    },
    /// See [`Shape::compound`].
    Compound {
        /// Each is convex, and has its position and rotation.
        parts: Vec<(Shape, Vec3, Quat)>,
    },
    /// A rounded or a custom shape, which [`Shape::to_parry`] gives back.
    Parry,
}

impl Shape {
    /// Its kind and its measures. The vertices of a hull or a mesh are copied.
    ///
    /// ```
    /// use b3d_physics::{Shape, ShapeKind};
    ///
    /// assert!(matches!(Shape::sphere(0.5)?.kind(), ShapeKind::Sphere { radius: 0.5 }));
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    pub fn kind(&self) -> ShapeKind {
        match self.geometry() {
            Geometry::Sphere(ball) => ShapeKind::Sphere { radius: ball.radius },
            Geometry::Cuboid(cuboid) => ShapeKind::Cuboid { size: 2.0 * cuboid.half_extents },
            Geometry::Capsule(capsule) => {
                ShapeKind::Capsule { radius: capsule.radius, ends: [capsule.segment.a, capsule.segment.b] }
            }
            Geometry::Cylinder(cylinder) => {
                ShapeKind::Cylinder { radius: cylinder.radius, height: 2.0 * cylinder.half_height }
            }
            Geometry::SupportMapped(shape) => shape.parry.as_cone().map_or(ShapeKind::Parry, |cone| {
                ShapeKind::Cone { radius: cone.radius, height: 2.0 * cone.half_height }
            }),
            Geometry::Hull(hull) => {
                let (vertices, triangles) = hull.surface().unwrap_or_default();
                ShapeKind::Hull { vertices, triangles }
            }
            Geometry::Mesh(mesh) => {
                ShapeKind::Mesh { vertices: mesh.vertices.clone(), triangles: mesh.triangles.clone() }
            }
            Geometry::HeightField(surface) => ShapeKind::HeightField {
                field: surface.field.clone(),
                scale: surface.scale.into(),
                origin: surface.origin.into(),
            },
            Geometry::Compound(compound) => {
                let parts = compound.parts.iter();
                ShapeKind::Compound {
                    parts: parts
                        .map(|part| (Self::new(part.geometry.clone()), part.position, part.rotation))
                        .collect(),
                }
            }
        }
    }
}

impl ConvexHull {
    /// Its vertices, and triangles that cover its faces.
    pub(super) fn surface(&self) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
        let points: Vec<Vec3> = self.vertices.iter().map(|&vertex| vertex.into()).collect();
        let Polyhedron { mut vertices, mut triangles, .. } = Polyhedron::hull_of(&points)?;
        drop_unused(&mut vertices, &mut triangles);
        Ok((vertices, triangles))
    }
}
