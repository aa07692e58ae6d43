//! The calls on textures and meshes.

use super::Renderer;
use crate::target::download;
use crate::{Error, Influence, Level, Mesh, MeshId, Screenshot, Texture, TextureId};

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
        self.resources.meshes.add(&mut self.queue, &mut self.resources.instances.palettes, mesh, None)
    }

    /// As [`add_mesh`](Self::add_mesh), with an influence for each vertex, so that its instances can be
    /// [posed](Self::set_instance_joints).
    ///
    /// # Errors
    /// As [`add_mesh`](Self::add_mesh), and [`Error::Invalid`] if there is not one influence for each vertex,
    /// or one's weights are negative, all 0 or not finite.
    pub fn add_skinned_mesh(&mut self, mesh: Mesh<'_>, influences: &[Influence]) -> Result<MeshId, Error> {
        self.check_mesh(&mesh)?;
        self.resources.meshes.add(
            &mut self.queue,
            &mut self.resources.instances.palettes,
            mesh,
            Some(influences),
        )
    }

    /// Gives a mesh new vertices, triangles and materials, which all its instances then show. The mesh loses
    /// any skin, levels and terrain, and its instances lose their joints.
    ///
    /// # Errors
    /// As [`add_mesh`](Self::add_mesh), and [`Error::Invalid`] if the mesh has been removed. The old one then
    /// stays.
    pub fn replace_mesh(&mut self, id: MeshId, mesh: Mesh<'_>) -> Result<(), Error> {
        self.check_mesh(&mesh)?;
        let was_skinned = self.resources.meshes.get(id).is_some_and(|old| old.skin.is_some());
        let terrain_textures = self.terrain_textures(id);
        self.resources.meshes.replace(&mut self.queue, &mut self.resources.instances.palettes, id, mesh)?;
        self.remove_terrain_textures(terrain_textures)?;
        if was_skinned {
            self.resources.instances.remove_palettes_of(id);
        }
        Ok(())
    }

    /// Sends only the vertices that have `changed`, in a time that depends on their number. `mesh` has the triangles and the parts that
    /// the mesh was made with.
    ///
    /// It returns false, and changes nothing, for a mesh that must be [replaced](Self::replace_mesh) instead: one that has a skin or morph
    /// targets, or whose tangents would have to be made again.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the mesh has been removed or has other numbers of vertices or indices, or a changed vertex is missing or not finite.
    pub fn update_vertices(&mut self, id: MeshId, mesh: Mesh<'_>, changed: &[u32]) -> Result<bool, Error> {
        self.resources.meshes.update_vertices(&mut self.queue, id, mesh, changed)
    }

    /// Gives a mesh levels of detail, from the finest, in place of any that it had. The GPU chooses one for each instance, and each part of
    /// each level is one draw.
    ///
    /// A level is skipped once its mesh has been removed. A posed instance also skips one that does not have the mesh's skin.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a mesh has been removed, a number is negative or not finite, or there are more than [`MAX_LEVELS`](crate::MAX_LEVELS).
    pub fn set_mesh_levels(&mut self, id: MeshId, levels: &[Level]) -> Result<(), Error> {
        self.resources.meshes.set_levels(id, levels)
    }

    /// Frees a mesh. Its instances draw nothing, and remain until they are removed or given another mesh.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it has been removed already.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<(), Error> {
        let terrain_textures = self.terrain_textures(mesh);
        self.resources.meshes.remove(&mut self.queue, &mut self.resources.instances.palettes, mesh)?;
        self.remove_terrain_textures(terrain_textures)
    }

    pub(super) fn check_mesh(&self, mesh: &Mesh<'_>) -> Result<(), Error> {
        mesh.check()?;
        let mut maps = mesh.parts.iter().flat_map(|part| part.material.maps()).flatten();
        maps.try_for_each(|map| self.resources.textures.check(Some(map.texture)))
    }
}
