//! The public face of the crate.

use std::sync::Arc;

use glam::Affine3A;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::error::Result;
use crate::{
    Camera, Error, Instance, InstanceId, Lighting, Mesh, MeshId, Options, Sampler, Screenshot, Stats,
    TextureId, ValidationLog,
};

/// Holds meshes, textures and instances on the GPU, and draws them to a window or off screen.
///
/// A frame is any number of [`draw`](Self::draw) calls, then one [`present`](Self::present). A call that
/// fails with [`Error::Invalid`] has changed nothing. Renderers share no objects, so each thread may have
/// its own.
pub struct Renderer(std::convert::Infallible);

impl Renderer {
    /// Starts a renderer whose frames are only read back. It needs no display.
    pub fn offscreen(width: u32, height: u32, options: &Options) -> Result<Self> {
        Err(Error::NoDriver("this build has no Vulkan back end".into()))
    }

    /// Starts a renderer that presents to `window`, whose inside measures `width` by `height` pixels.
    pub fn for_window<W>(window: Arc<W>, width: u32, height: u32, options: &Options) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        Err(Error::NoDriver("this build has no Vulkan back end".into()))
    }

    /// The name of the GPU or software driver in use.
    pub fn adapter_name(&self) -> &str {
        match self.0 {}
    }

    /// The validation layer's messages. There are none unless [`Options::validation`] is on.
    pub fn validation_log(&self) -> ValidationLog {
        match self.0 {}
    }

    /// The width and height of frames, in pixels, as last set.
    pub fn size(&self) -> (u32, u32) {
        match self.0 {}
    }

    /// Sets the size of frames, from the next one that has not been drawn to. Call it whenever the window's
    /// size changes.
    ///
    /// A zero stands for a minimised window: drawing and presenting then show nothing and do not wait.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        match self.0 {}
    }

    /// Copies a texture to the GPU and builds its mipmaps. `rgba` has four bytes a pixel, in sRGB, row by
    /// row from the top left.
    pub fn add_texture(
        &mut self,
        width: u32,
        height: u32,
        rgba: &[u8],
        sampler: Sampler,
    ) -> Result<TextureId> {
        match self.0 {}
    }

    /// Frees a texture. Whatever still names it is drawn as if the texture were white.
    pub fn remove_texture(&mut self, texture: TextureId) -> Result<()> {
        match self.0 {}
    }

    /// Copies a mesh to the GPU. It is not drawn until it has an instance.
    pub fn add_mesh(&mut self, mesh: Mesh<'_>) -> Result<MeshId> {
        match self.0 {}
    }

    /// Gives a mesh new vertices, triangles and materials, which all its instances then show.
    pub fn replace_mesh(&mut self, id: MeshId, mesh: Mesh<'_>) -> Result<()> {
        match self.0 {}
    }

    /// Frees a mesh. Its instances draw nothing, and remain until they are removed or given another mesh.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<()> {
        match self.0 {}
    }

    /// Adds an instance, which is in every draw until it is removed.
    ///
    /// Adding, changing and removing an instance all take constant time, so hide one by removing it.
    pub fn add_instance(&mut self, instance: &Instance) -> Result<InstanceId> {
        match self.0 {}
    }

    /// Changes everything about an instance.
    pub fn set_instance(&mut self, id: InstanceId, instance: &Instance) -> Result<()> {
        match self.0 {}
    }

    /// Moves an instance, for less than [`set_instance`](Self::set_instance) costs.
    pub fn set_instance_transform(&mut self, id: InstanceId, transform: Affine3A) -> Result<()> {
        match self.0 {}
    }

    /// Removes an instance.
    pub fn remove_instance(&mut self, instance: InstanceId) -> Result<()> {
        match self.0 {}
    }

    /// Draws the instances, as they are now, through each camera in turn.
    ///
    /// A frame starts black. Each camera clears and fills its own viewport, over whatever earlier cameras
    /// and earlier draws of the frame put there.
    pub fn draw(&mut self, cameras: &[Camera], lighting: &Lighting) -> Result<()> {
        match self.0 {}
    }

    /// Ends the frame, and shows it if there is a window. It waits only when the GPU is two frames behind,
    /// or for the display.
    pub fn present(&mut self) -> Result<()> {
        match self.0 {}
    }

    /// The last presented frame, whatever has been drawn since. It fails if there has been none.
    ///
    /// The first call after a [`present`](Self::present) waits for the GPU, and further ones cost nothing.
    pub fn screenshot(&mut self) -> Result<&Screenshot> {
        match self.0 {}
    }

    /// What the latest frame cost: the one being drawn if it has had a draw, else the last presented.
    pub fn stats(&self) -> Stats {
        match self.0 {}
    }
}
