//! Uploads assets when they are first drawn, and deletes them from the GPU after they are dropped.

use b3d_render::{
    AlphaMode, Error, Map, Material, Mesh, MeshId, Part, Renderer, Texture, TextureId, TextureKind,
};

use crate::assets::{AssetDeletionQueue, ColorSpace, Image, MeshData, ModelMaterial, Pixels, TextureMap};

#[derive(Default)]
pub(super) struct Uploads {
    meshes: AssetDeletionQueue<MeshId>,
    textures: AssetDeletionQueue<TextureId>,
}

impl Uploads {
    pub fn mesh(&self, geometry: &MeshData, renderer: &mut Renderer) -> Result<MeshId, Error> {
        geometry.gpu_handle().id_or_upload(&self.meshes, || {
            let mut parts = Vec::new();
            for (part, end) in geometry.parts() {
                let material = self.material(&part.material, renderer)?;
                parts.push(Part::new(3 * part.first_triangle..3 * end, material));
            }
            let vertices = geometry.vertices();
            let indices = geometry.triangles().as_flattened();
            let mesh = Mesh::new(vertices, indices, &parts);
            match geometry.influences() {
                [] => renderer.add_mesh(mesh),
                influences => renderer.add_skinned_mesh(mesh, influences),
            }
        })
    }

    fn material(&self, material: &ModelMaterial, renderer: &mut Renderer) -> Result<Material, Error> {
        let mut map = |mapping: &Option<TextureMap>, alpha_counts: bool| {
            let Some(TextureMap { image, transform, second_uv }) = mapping else { return Ok(None) };
            let texture =
                if alpha_counts { self.sprite(image, renderer) } else { self.texture(image, renderer) };
            let mut map = Map::new(texture?);
            map.transform = *transform;
            map.uses_second_uv = *second_uv;
            Ok::<_, Error>(Some(map))
        };
        let mut uploaded = material.factors;
        uploaded.color_map = map(&material.color_map, uploaded.alpha_mode != AlphaMode::Opaque)?;
        uploaded.finish_map = map(&material.finish_map, false)?;
        uploaded.normal_map = map(&material.normal_map, false)?;
        uploaded.occlusion_map = map(&material.occlusion_map, false)?;
        uploaded.emissive_map = map(&material.emissive_map, false)?;
        Ok(uploaded)
    }

    /// The texture of a colour image, for a blended or cut-out use.
    pub fn sprite(&self, image: &Image, renderer: &mut Renderer) -> Result<TextureId, Error> {
        if image.pixels().alpha_mode() == AlphaMode::Opaque {
            return self.texture(image, renderer);
        }
        image.sprite_gpu_handle.id_or_upload(&self.textures, || upload(image, TextureKind::Sprite, renderer))
    }

    fn texture(&self, image: &Image, renderer: &mut Renderer) -> Result<TextureId, Error> {
        image.gpu_handle.id_or_upload(&self.textures, || match image.color_space {
            ColorSpace::Srgb => upload(image, TextureKind::Color, renderer),
            ColorSpace::Linear => upload(image, TextureKind::Data, renderer),
        })
    }

    /// Gives each upload of an image its present pixels.
    pub fn update(&self, image: &Image, renderer: &mut Renderer) -> Result<(), Error> {
        let ids = [&image.gpu_handle, &image.sprite_gpu_handle].map(|handle| handle.id(&self.textures));
        ids.into_iter().flatten().try_for_each(|id| renderer.update_texture(id, &image.pixels().rgba))
    }

    pub fn delete_dropped(&self, renderer: &mut Renderer) -> Result<(), Error> {
        self.meshes.take().into_iter().try_for_each(|id| renderer.remove_mesh(id))?;
        self.textures.take().into_iter().try_for_each(|id| renderer.remove_texture(id))
    }
}

fn upload(image: &Image, kind: TextureKind, renderer: &mut Renderer) -> Result<TextureId, Error> {
    let pixels = image.pixels();
    let Pixels { width, height, ref rgba, .. } = *pixels;
    let mut texture = Texture::new(width, height, rgba, image.sampler);
    texture.kind = kind;
    renderer.add_texture(texture)
}
