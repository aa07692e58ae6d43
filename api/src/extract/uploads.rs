//! Assets go to the GPU when they are first drawn, and leave it after they are dropped.

use b3d_render::{Error, Map, Material, Mesh, MeshId, Part, Renderer, TextureId};

use crate::assets::{Content, Geometry, Image, Mapping, Pixels, Retired, Surface};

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
                let material = self.material(&part.surface, renderer)?;
                parts.push(Part { indices: 3 * part.first_triangle..3 * end, material });
            }
            let (vertices, indices) = (geometry.vertices(), geometry.triangles().as_flattened());
            renderer.add_mesh(Mesh { vertices, indices, parts: &parts })
        })
    }

    fn material(&self, surface: &Surface, renderer: &mut Renderer) -> Result<Material, Error> {
        let mut map = |mapping: &Option<Mapping>| {
            let Some(Mapping { image, transform, second_uv }) = mapping else { return Ok(None) };
            let mut map = Map::new(self.texture(image, renderer)?);
            (map.transform, map.second_uv) = (*transform, *second_uv);
            Ok::<_, Error>(Some(map))
        };
        let mut material = surface.material;
        material.color_map = map(&surface.color_map)?;
        material.finish_map = map(&surface.finish_map)?;
        material.normal_map = map(&surface.normal_map)?;
        material.occlusion_map = map(&surface.occlusion_map)?;
        material.emissive_map = map(&surface.emissive_map)?;
        Ok(material)
    }

    pub fn texture(&self, image: &Image, renderer: &mut Renderer) -> Result<TextureId, Error> {
        let Pixels { width, height, ref rgba, .. } = *image.pixels;
        image.residence.id_or_upload(&self.textures, || match image.content {
            Content::Color => renderer.add_texture(width, height, rgba, image.sampler),
            Content::Data => renderer.add_data_texture(width, height, rgba, image.sampler),
        })
    }

    pub fn free_retired(&self, renderer: &mut Renderer) -> Result<(), Error> {
        self.meshes.take().into_iter().try_for_each(|id| renderer.remove_mesh(id))?;
        self.textures.take().into_iter().try_for_each(|id| renderer.remove_texture(id))
    }
}
