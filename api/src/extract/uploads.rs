//! Uploads assets when they are first drawn, and deletes them from the GPU after they are dropped.

use std::borrow::Cow;
use std::rc::Rc;

use b3d_render::{
    AlphaMode, Error, Level, Map, Material, Mesh, MeshId, Part, Renderer, Shader, ShaderId, Texture,
    TextureId, TextureKind,
};
use rustc_hash::FxHashMap;

use crate::assets::{
    AssetDeletionQueue, ColorSpace, Image, MeshData, MeshLevel, ModelMaterial, Pixels, ShaderAsset,
    TextureMap,
};

#[derive(Default)]
pub(crate) struct Uploads {
    pub(super) meshes: AssetDeletionQueue<MeshId>,
    textures: AssetDeletionQueue<TextureId>,
    shaders: AssetDeletionQueue<ShaderId>,
}

impl Uploads {
    /// The mesh as it is now, with its levels of detail.
    pub fn mesh(
        &self,
        geometry: &MeshData,
        always_tangents: bool,
        renderer: &mut Renderer,
    ) -> Result<MeshId, Error> {
        let upload = &geometry.uploads()[usize::from(always_tangents)];
        if upload.handle.is_uploaded() && upload.revision.get() != geometry.revision() {
            self.update_vertices(geometry, renderer)?;
        }
        upload.handle.id_or_upload(&self.meshes, || {
            let mut levels = Vec::new();
            for MeshLevel { geometry, error, distance } in geometry.levels() {
                levels.push(Level::new(self.mesh(geometry, always_tangents, renderer)?, *error, *distance));
            }
            let (indices, parts) = self.parts(geometry, renderer)?;
            let mut mesh = Mesh::new(geometry.vertices(), &indices, &parts);
            mesh.morph_deltas = geometry.morph_deltas();
            mesh.always_tangents = always_tangents;
            mesh.makes_tangents = !geometry.is_dynamic();
            let id = match geometry.influences() {
                [] => renderer.add_mesh(mesh),
                influences => renderer.add_skinned_mesh(mesh, influences),
            }?;
            upload.revision.set(geometry.revision());
            upload.regrouped_indices.replace(if let Cow::Owned(indices) = indices {
                Some(indices)
            } else {
                None
            });
            renderer.set_mesh_levels(id, &levels).map(|()| id)
        })
    }

    /// The indices of a mesh, and a part for each of its materials. Triangles that share one are brought together.
    fn parts<'a>(
        &self,
        geometry: &'a MeshData,
        renderer: &mut Renderer,
    ) -> Result<(Cow<'a, [u32]>, Vec<Part>), Error> {
        let (mut groups, mut numbers) = (Vec::new(), FxHashMap::default());
        for (part, end) in geometry.parts() {
            let number = *numbers.entry(Rc::as_ptr(&part.material)).or_insert(groups.len());
            if number == groups.len() {
                groups.push((&part.material, Vec::new()));
            }
            groups[number]
                .1
                .push(geometry.triangles()[part.first_triangle as usize..end as usize].as_flattened());
        }
        let (mut parts, mut first) = (Vec::new(), 0);
        for (material, runs) in &groups {
            let end = first + runs.iter().map(|run| run.len() as u32).sum::<u32>();
            parts.push(Part::new(first..end, self.material(material, renderer)?));
            first = end;
        }
        let indices = if groups.len() == geometry.parts().count() {
            geometry.triangles().as_flattened().into()
        } else {
            groups.iter().flat_map(|(_, runs)| runs.concat()).collect()
        };
        Ok((indices, parts))
    }

    /// Sends the vertices that have been edited to each upload of a mesh. Returns whether its instances are still valid: they are not if it
    /// has no upload, or has had to drop them.
    pub fn update_vertices(&self, geometry: &MeshData, renderer: &mut Renderer) -> Result<bool, Error> {
        let mut has_upload = false;
        for upload in geometry.uploads() {
            let Some(id) = upload.handle.id(&self.meshes) else { continue };
            let is_updated = match geometry.edited_since(upload.revision.get()) {
                Some(changed) if changed.is_empty() => true,
                Some(changed) => {
                    let regrouped = upload.regrouped_indices.borrow();
                    let indices = regrouped.as_deref().unwrap_or(geometry.triangles().as_flattened());
                    renderer.update_vertices(id, Mesh::new(geometry.vertices(), indices, &[]), &changed)?
                }
                None => false,
            };
            if !is_updated {
                geometry.drop_uploads();
                return Ok(false);
            }
            upload.revision.set(geometry.revision());
            has_upload = true;
        }
        Ok(has_upload)
    }

    fn material(&self, material: &ModelMaterial, renderer: &mut Renderer) -> Result<Material, Error> {
        type Upload = fn(&Uploads, &Image, &mut Renderer) -> Result<TextureId, Error>;
        let mut map = |mapping: &Option<TextureMap>, upload: Upload| {
            let Some(TextureMap { image, transform, second_uv }) = mapping else { return Ok(None) };
            let texture = upload(self, image, renderer);
            let mut map = Map::new(texture?);
            map.transform = *transform;
            map.uses_second_uv = *second_uv;
            Ok::<_, Error>(Some(map))
        };
        let mut uploaded = material.factors;
        uploaded.color_map = map(
            &material.color_map,
            if uploaded.alpha_mode == AlphaMode::Opaque { Self::texture } else { Self::sprite },
        )?;
        uploaded.finish_map = map(&material.finish_map, Self::data)?;
        uploaded.normal_map = map(&material.normal_map, Self::data)?;
        uploaded.occlusion_map = map(&material.occlusion_map, Self::data)?;
        uploaded.emissive_map = map(&material.emissive_map, Self::light)?;
        uploaded.light_map = map(&material.light_map, Self::light)?;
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
        image.content().gpu_handles[Image::KINDS.iter().take_while(|&&other| other != kind).count()]
            .id_or_upload(&self.textures, || {
                let Pixels { width, height, ref rgba, ref hdr, .. } = *image.pixels();
                let mut texture = Texture::new(
                    width,
                    height,
                    hdr.as_ref().filter(|_| kind == TextureKind::Hdr).unwrap_or(rgba),
                    image.sampler,
                );
                texture.kind = kind;
                renderer.add_texture(texture)
            })
    }

    /// The ids of an image's uploads.
    pub fn ids(&self, image: &Image) -> impl Iterator<Item = TextureId> {
        image.content().gpu_handles.each_ref().map(|handle| handle.id(&self.textures)).into_iter().flatten()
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
