//! Uploads assets when they are first drawn, and deletes them from the GPU after they are dropped.

use b3d_render::{
    AlphaMode, Error, Map, Material, Mesh, MeshId, Part, Renderer, Shader, ShaderId, Texture, TextureId,
    TextureKind,
};

use crate::assets::{
    AssetDeletionQueue, ColorSpace, Image, MeshData, ModelMaterial, Pixels, ShaderAsset, TextureMap,
};

#[derive(Default)]
pub(crate) struct Uploads {
    meshes: AssetDeletionQueue<MeshId>,
    textures: AssetDeletionQueue<TextureId>,
    shaders: AssetDeletionQueue<ShaderId>,
}

impl Uploads {
    pub fn mesh(
        &self,
        geometry: &MeshData,
        always_tangents: bool,
        renderer: &mut Renderer,
    ) -> Result<MeshId, Error> {
        geometry.gpu_handle(always_tangents).id_or_upload(&self.meshes, || {
            let mut parts = Vec::new();
            for (part, end) in geometry.parts() {
                let material = self.material(&part.material, renderer)?;
                parts.push(Part::new(3 * part.first_triangle..3 * end, material));
            }
            let vertices = geometry.vertices();
            let indices = geometry.triangles().as_flattened();
            let mut mesh = Mesh::new(vertices, indices, &parts);
            mesh.always_tangents = always_tangents;
            mesh.makes_tangents = !geometry.is_dynamic();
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
        self.upload(image, TextureKind::Sprite, renderer)
    }

    /// The texture of an image in its own colour space.
    pub fn texture(&self, image: &Image, renderer: &mut Renderer) -> Result<TextureId, Error> {
        self.upload(
            image,
            if image.color_space == ColorSpace::Srgb { TextureKind::Color } else { TextureKind::Data },
            renderer,
        )
    }

    /// The texture of an image whose bytes are numbers, as those of a normal map are.
    pub fn data(&self, image: &Image, renderer: &mut Renderer) -> Result<TextureId, Error> {
        self.upload(image, if image.is_target { TextureKind::Color } else { TextureKind::Data }, renderer)
    }

    /// The texture of an image that stands for light, with all the brightness of an HDR file.
    pub fn light(&self, image: &Image, renderer: &mut Renderer) -> Result<TextureId, Error> {
        if image.pixels().hdr.is_some() {
            self.upload(image, TextureKind::Hdr, renderer)
        } else {
            self.texture(image, renderer)
        }
    }

    fn upload(&self, image: &Image, kind: TextureKind, renderer: &mut Renderer) -> Result<TextureId, Error> {
        image.gpu_handles[Image::KINDS.iter().take_while(|&&other| other != kind).count()].id_or_upload(
            &self.textures,
            || {
                let Pixels { width, height, ref rgba, ref hdr, .. } = *image.pixels();
                let mut texture = Texture::new(
                    width,
                    height,
                    hdr.as_ref().filter(|_| kind == TextureKind::Hdr).unwrap_or(rgba),
                    image.sampler,
                );
                texture.kind = kind;
                renderer.add_texture(texture)
            },
        )
    }

    /// The ids of an image's uploads.
    pub fn ids(&self, image: &Image) -> impl Iterator<Item = TextureId> {
        image.gpu_handles.iter().filter_map(|handle| handle.id(&self.textures))
    }

    /// Gives each upload of an image its present pixels.
    pub fn update(&self, image: &Image, renderer: &mut Renderer) -> Result<(), Error> {
        self.ids(image).try_for_each(|id| renderer.update_texture(id, &image.pixels().rgba))
    }

    pub fn shader(&self, asset: &ShaderAsset, renderer: &mut Renderer) -> Result<ShaderId, Error> {
        asset.gpu_handle.id_or_upload(&self.shaders, || {
            self.with_textures(asset, renderer).and_then(|shader| renderer.add_shader(&shader))
        })
    }

    /// Gives the upload of a shader, if it has one, its present code and inputs.
    pub fn update_shader(&self, asset: &ShaderAsset, renderer: &mut Renderer) -> Result<(), Error> {
        let Some(id) = asset.gpu_handle.id(&self.shaders) else { return Ok(()) };
        self.with_textures(asset, renderer).and_then(|shader| renderer.set_shader(id, &shader))
    }

    fn with_textures(&self, asset: &ShaderAsset, renderer: &mut Renderer) -> Result<Shader, Error> {
        let mut shader = asset.shader.borrow().clone();
        for (texture, image) in shader.textures.iter_mut().zip(&*asset.images.borrow()) {
            *texture = image.as_ref().map(|image| self.light(image, renderer)).transpose()?;
        }
        Ok(shader)
    }

    /// Frees the meshes, shaders and textures that the program has dropped.
    pub fn delete_dropped(&self, renderer: &mut Renderer) -> Result<(), Error> {
        self.meshes.take().into_iter().try_for_each(|id| renderer.remove_mesh(id))?;
        self.shaders.take().into_iter().try_for_each(|id| renderer.remove_shader(id))?;
        self.textures.take().into_iter().try_for_each(|id| renderer.remove_texture(id))
    }
}
