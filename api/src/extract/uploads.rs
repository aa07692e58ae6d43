//! Assets go to the GPU when they are first drawn, and leave it after they are dropped.

use b3d_render::{Error, Material, Mesh, MeshId, Part, Renderer, TextureId};

use crate::assets::{Geometry, Image, Pixels, Retired};

#[derive(Default)]
pub(super) struct Uploads {
    meshes: Retired<MeshId>,
    textures: Retired<TextureId>,
}

impl Uploads {
    pub fn mesh(&self, geometry: &Geometry, renderer: &mut Renderer) -> Result<MeshId, Error> {
        geometry.residence().id_or_upload(&self.meshes, || {
            let mut parts = Vec::new();
            for (part, end) in geometry.parts() {
                let mut material = Material::default();
                material.texture = self.texture(part.image.as_deref(), renderer)?;
                (material.two_sided, material.unlit) = (part.two_sided, part.unlit);
                parts.push(Part { indices: 3 * part.first_triangle..3 * end, material });
            }
            let (vertices, indices) = (geometry.vertices(), geometry.triangles().as_flattened());
            renderer.add_mesh(Mesh { vertices, indices, parts: &parts })
        })
    }

    pub fn texture(
        &self,
        image: Option<&Image>,
        renderer: &mut Renderer,
    ) -> Result<Option<TextureId>, Error> {
        let Some(Image { pixels, sampler, residence }) = image else { return Ok(None) };
        let Pixels { width, height, rgba } = &**pixels;
        residence
            .id_or_upload(&self.textures, || renderer.add_texture(*width, *height, rgba, *sampler))
            .map(Some)
    }

    pub fn free_retired(&self, renderer: &mut Renderer) -> Result<(), Error> {
        self.meshes.take().into_iter().try_for_each(|id| renderer.remove_mesh(id))?;
        self.textures.take().into_iter().try_for_each(|id| renderer.remove_texture(id))
    }
}
