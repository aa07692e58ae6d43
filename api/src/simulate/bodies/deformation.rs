//! Making a body's mesh, hull or height field follow the edits of its entity.

use std::rc::Rc;

use b3d_physics::HeightField;

use super::BodiesMut;
use crate::assets::MeshData;
use crate::error::{Fault, Outcome};
use crate::handle::Body;
use crate::simulate::ShapeSource;

impl BodiesMut<'_> {
    pub fn update_mesh(&mut self, body: Body, geometry: &Rc<MeshData>) -> Outcome {
        let binding = self.bindings.by_handle.get(body)?;
        // Sharing the entity's mesh would make its next edit copy it, and lose its upload and its BVH.
        let own_copy = || Rc::new(MeshData::clone(geometry));
        let source = match &binding.source {
            ShapeSource::Mesh(own) | ShapeSource::Hull(own) if Rc::ptr_eq(own, geometry) => return Ok(()),
            ShapeSource::Hull(_) => ShapeSource::Hull(own_copy()),
            ShapeSource::Mesh(own) => {
                let moved =
                    geometry.moved_since(binding.mesh_revision).or_else(|| moved_vertices(own, geometry));
                if let Some(moved) = moved
                    && self.move_vertices(body, geometry, &moved)?
                {
                    return Ok(());
                }
                ShapeSource::Mesh(own_copy())
            }
            _ => {
                return Err(Fault::argument(
                    "body",
                    format!("body {} is neither a BODY_MESH nor a BODY_HULL", body.0),
                ));
            }
        };
        let binding = self.bindings.by_handle.get_mut(body)?;
        let shape = self.bindings.shapes.acquire(&source, binding.scale)?;
        self.bindings.shapes.release(&std::mem::replace(&mut binding.source, source), binding.scale);
        binding.mesh_revision = geometry.revision();
        self.set_shape(body, shape)
    }

    /// For a body whose source is a terrain.
    pub(in crate::simulate) fn update_terrain(&mut self, body: Body, field: &HeightField) -> Outcome {
        self.body_mut(body)?.set_height_field(field.clone())?;
        self.bindings.by_handle.get_mut(body)?.source = ShapeSource::Terrain(field.clone());
        Ok(())
    }

    /// Returns false if the shape must be built again.
    fn move_vertices(&mut self, body: Body, geometry: &MeshData, moved: &[u32]) -> Outcome<bool> {
        let binding = self.bindings.by_handle.get_mut(body)?;
        let scale = binding.scale;
        // A mirroring scale reverses the winding, and this restores it.
        let order = if scale.signum().element_product() > 0.0 { [0, 1, 2] } else { [0, 2, 1] };
        let scaled = |triangle| (triangle, order.map(|corner| geometry.corners(triangle)[corner] * scale));
        let triangles = Vec::from_iter(geometry.triangles_around(moved).into_iter().map(scaled));
        if !self.world.body_mut(binding.id)?.move_triangles(&triangles)? {
            return Ok(false);
        }

        self.bindings.shapes.release(&binding.source, scale);
        if let ShapeSource::Mesh(own) = &mut binding.source {
            Rc::make_mut(own).follow(geometry, moved);
        }
        binding.mesh_revision = geometry.revision();
        Ok(true)
    }
}

/// The vertices whose positions differ, if two meshes have the same triangles.
fn moved_vertices(old: &MeshData, new: &MeshData) -> Option<Vec<u32>> {
    let is_alike = old.vertices().len() == new.vertices().len() && old.triangles() == new.triangles();
    let pairs = (0..).zip(old.vertices().iter().zip(new.vertices()));
    is_alike.then(|| {
        pairs.filter(|(_, (old, new))| old.position != new.position).map(|(index, _)| index).collect()
    })
}
