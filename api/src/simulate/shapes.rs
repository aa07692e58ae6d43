//! Collision shapes, made from a body's form and its entity's scale.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use b3d_physics::{Error, MIN_SIZE, Shape};
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::assets::Geometry;

/// A body's shape before scaling. Sizes are full sizes.
pub(crate) enum Form {
    Box {
        size: Vec3,
        center: Vec3,
    },
    Sphere {
        diameter: f32,
        center: Vec3,
    },
    /// The triangles as they were when the body was made.
    Mesh(Rc<Geometry>),
}

/// The stamp of a geometry, and the bits of a scale.
type MeshKey = (u64, [u32; 3]);

struct SharedMesh {
    shape: Shape,
    users: usize,
}

/// Makes shapes, and shares those of meshes, which are slow to build and large.
#[derive(Default)]
pub(super) struct Shapes {
    meshes: FxHashMap<MeshKey, SharedMesh>,
}

impl Shapes {
    /// Each shape that this gives must be [released](Self::release) when its body is done with it.
    pub fn acquire(&mut self, form: &Form, scale: Vec3) -> Result<Shape, Error> {
        // A flat mesh, or an entity that has shrunk away, still needs some thickness.
        match form {
            Form::Box { size, center } => {
                Shape::cuboid((size * scale.abs()).max(Vec3::splat(MIN_SIZE)))?.with_center(center * scale)
            }
            Form::Sphere { diameter, center } => {
                Shape::sphere((diameter * scale.x.abs()).max(MIN_SIZE) / 2.0)?.with_center(center * scale)
            }
            Form::Mesh(geometry) => {
                let shared = match self.meshes.entry(mesh_key(geometry, scale)) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        entry.insert(SharedMesh { shape: mesh(geometry, scale)?, users: 0 })
                    }
                };
                shared.users += 1;
                Ok(shared.shape.clone())
            }
        }
    }

    pub fn release(&mut self, form: &Form, scale: Vec3) {
        if let Form::Mesh(geometry) = form
            && let Entry::Occupied(mut entry) = self.meshes.entry(mesh_key(geometry, scale))
        {
            entry.get_mut().users -= 1;
            if entry.get().users == 0 {
                entry.remove();
            }
        }
    }

    #[cfg(test)]
    pub fn mesh_count(&self) -> usize {
        self.meshes.len()
    }
}

fn mesh_key(geometry: &Geometry, scale: Vec3) -> MeshKey {
    (geometry.stamp(), scale.to_array().map(f32::to_bits))
}

fn mesh(geometry: &Geometry, scale: Vec3) -> Result<Shape, Error> {
    let vertices: Vec<Vec3> = geometry.vertices().iter().map(|vertex| vertex.position * scale).collect();
    Shape::mesh(&vertices, geometry.triangles())
}
