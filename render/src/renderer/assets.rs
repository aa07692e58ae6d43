//! The calls on textures and meshes.

use super::Renderer;
use crate::target::download;
use crate::{Error, Influence, Mesh, MeshId, Screenshot, Texture, TextureId};

/// # Textures and meshes
impl Renderer {
    /// Copies a texture to the GPU, and builds its mipmaps if its sampler reads them.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a side is 0 or past the adapter's limit, or the bytes are not four for each texel.
    /// [`Error::OutOfMemory`] if it does not fit.
    pub fn add_texture(&mut self, texture: Texture<'_>) -> Result<TextureId, Error> {
        self.resources.textures.add(&mut self.queue, texture)
    }

    /// Gives a texture new texels, of the size that it has, and builds its mipmaps again.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed, or the bytes are not four for each texel.
    pub fn update_texture(&mut self, texture: TextureId, rgba: &[u8]) -> Result<(), Error> {
        self.resources.textures.update(&mut self.queue, texture, rgba)
    }

    /// The texels of a texture, with what cameras have drawn on it. It waits for the GPU.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed, and [`Error::OutOfMemory`] if there is no room for the copy.
    pub fn read_texture(&mut self, texture: TextureId) -> Result<Screenshot, Error> {
        let image = &self.resources.textures.find(texture)?.image;
        let texels = download(&mut self.queue, image);
        image.sampled(self.queue.record()?);
        texels
    }

    /// Frees a texture. Whatever still names it is drawn as if the texture were white.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed already.
    pub fn remove_texture(&mut self, texture: TextureId) -> Result<(), Error> {
        self.resources.textures.remove(&mut self.queue, texture)
    }

    /// Copies a mesh to the GPU. It is not drawn until it has an instance.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a number is not finite or is out of its range, an index is past the vertices, a
    /// part is not whole triangles within the indices, or a map names a removed texture.
    /// [`Error::OutOfMemory`] if it does not fit.
    pub fn add_mesh(&mut self, mesh: Mesh<'_>) -> Result<MeshId, Error> {
        self.check_mesh(&mesh)?;
        self.resources.meshes.add(&mut self.queue, mesh, None)
    }

    /// As [`add_mesh`](Self::add_mesh), with an influence for each vertex, so that its instances can be
    /// [posed](Self::set_instance_joints).
    ///
    /// # Errors
    /// As [`add_mesh`](Self::add_mesh), and [`Error::Invalid`] if there is not one influence for each vertex,
    /// or one's weights are negative, all 0 or not finite.
    pub fn add_skinned_mesh(&mut self, mesh: Mesh<'_>, influences: &[Influence]) -> Result<MeshId, Error> {
        self.check_mesh(&mesh)?;
        self.resources.meshes.add(&mut self.queue, mesh, Some(influences))
    }

    /// Gives a mesh new vertices, triangles and materials, which all its instances then show. The mesh loses
    /// any skin, and its instances lose their joints.
    ///
    /// # Errors
    /// As [`add_mesh`](Self::add_mesh), and [`Error::Invalid`] if the mesh has been removed. The old one then
    /// stays.
    pub fn replace_mesh(&mut self, id: MeshId, mesh: Mesh<'_>) -> Result<(), Error> {
        self.check_mesh(&mesh)?;
        let was_skinned = self.resources.meshes.get(id).is_some_and(|old| old.skin.is_some());
        self.resources.meshes.replace(&mut self.queue, id, mesh)?;
        if was_skinned {
            self.resources.instances.remove_palettes_of(id);
        }
        Ok(())
    }

    /// Frees a mesh. Its instances draw nothing, and remain until they are removed or given another mesh.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed already.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<(), Error> {
        self.resources.meshes.remove(&mut self.queue, mesh)
    }

    fn check_mesh(&self, mesh: &Mesh<'_>) -> Result<(), Error> {
        mesh.check()?;
        let mut maps = mesh.parts.iter().flat_map(|part| part.material.maps()).flatten();
        maps.try_for_each(|map| self.resources.textures.check(Some(map.texture)))
    }
}
