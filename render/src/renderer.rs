//! The public face of the crate.

use std::sync::Arc;

use ash::vk::Extent2D;
use glam::{Affine3A, Quat, Vec2, Vec3A};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::error::{Result, require};
use crate::frame::{Frame, Stores};
use crate::gpu::{self, Device, Queue, Surface};
use crate::instance::{check_joints, check_pose, check_transform};
use crate::instances::Instances;
use crate::meshes::Meshes;
use crate::overlay::{Mark, Shape};
use crate::target::{Canvas, Target};
use crate::textures::{Content, Textures};
use crate::{
    Camera, Color, Influence, Instance, InstanceId, Lighting, Line, Mesh, MeshId, Options, Sampler,
    Screenshot, Stats, TextureId, ValidationLog,
};

/// Holds meshes, textures and instances on the GPU, and draws them to a window or off screen.
///
/// A frame is any number of [`draw`](Self::draw) calls, then one [`present`](Self::present). A call that
/// fails with [`Error::Invalid`](crate::Error::Invalid) has changed nothing. Renderers share no objects,
/// so each thread may have its own.
pub struct Renderer {
    // First, because dropping it waits for the GPU to finish with the rest.
    queue: Queue,
    frame: Frame,
    stores: Stores,
    target: Target,
}

impl Renderer {
    /// Starts a renderer whose frames are only read back. It needs no display.
    pub fn offscreen(width: u32, height: u32, options: &Options) -> Result<Self> {
        require!(width > 0 && height > 0, "the size {width}×{height} is empty");
        let device = Device::new(gpu::Instance::new(&[], options.validation)?, None, options)?;
        Self::new(&device, None, Extent2D { width, height }, options)
    }

    /// Starts a renderer that presents to `window`, whose inside measures `width` by `height` pixels.
    pub fn for_window<W>(window: Arc<W>, width: u32, height: u32, options: &Options) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let surface = Surface::new(window, options.validation)?;
        let device = Device::new(surface.instance.clone(), Some(&surface), options)?;
        Self::new(&device, Some(surface), Extent2D { width, height }, options)
    }

    fn new(
        device: &Arc<Device>,
        surface: Option<Surface>,
        size: Extent2D,
        options: &Options,
    ) -> Result<Self> {
        let mut queue = Queue::new(device)?;
        let target = Target::new(&queue, size, surface, options)?;
        let stores = Stores {
            meshes: Meshes::default(),
            textures: Textures::new(&mut queue)?,
            instances: Instances::new(device),
            lines: Vec::new(),
            overlay: Vec::new(),
        };
        let frame = Frame::new(&queue, &stores.textures, target.attachments)?;
        Ok(Self { queue, frame, stores, target })
    }

    /// The name of the GPU or software driver in use.
    pub fn adapter_name(&self) -> &str {
        &self.queue.device().adapter.name
    }

    /// The validation layer's messages. There are none unless [`Options::validation`] is on.
    pub fn validation_log(&self) -> ValidationLog {
        ValidationLog::clone(&self.queue.device().instance.log)
    }

    /// The width and height of frames, in pixels, as last set.
    pub fn size(&self) -> (u32, u32) {
        let Extent2D { width, height } = self.target.size();
        (width, height)
    }

    /// Sets the size of frames, from the next one that has not been drawn to. Call it whenever the window's
    /// size changes.
    ///
    /// A zero stands for a minimised window: drawing and presenting then show nothing and do not wait.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        self.target.resize(&self.queue, Extent2D { width, height })
    }

    /// Changes [`Options::multisampling`]. A change waits for the GPU, and loses what has been drawn since the
    /// last [`present`](Self::present).
    pub fn set_multisampling(&mut self, on: bool) -> Result<()> {
        let attachments = Canvas::attachments(on);
        if attachments.samples != self.target.attachments.samples {
            self.queue.drain()?;
            let frame = Frame::new(&self.queue, &self.stores.textures, attachments)?;
            self.target.set_attachments(&self.queue, attachments)?;
            self.frame = frame;
        }
        Ok(())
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
        self.upload(Content::Color, Extent2D { width, height }, rgba, sampler)
    }

    /// As [`add_texture`](Self::add_texture), for a picture that is cut out or blended by its alpha. The colour
    /// of its clear texels is dropped, so that it leaves no fringe. Its mipmaps are made on the CPU.
    pub fn add_sprite_texture(
        &mut self,
        width: u32,
        height: u32,
        rgba: &[u8],
        sampler: Sampler,
    ) -> Result<TextureId> {
        self.upload(Content::Sprite, Extent2D { width, height }, rgba, sampler)
    }

    /// As [`add_texture`](Self::add_texture), for bytes that are not colours and are read as they are:
    /// normals, finishes and occlusion.
    pub fn add_data_texture(
        &mut self,
        width: u32,
        height: u32,
        rgba: &[u8],
        sampler: Sampler,
    ) -> Result<TextureId> {
        self.upload(Content::Data, Extent2D { width, height }, rgba, sampler)
    }

    /// Frees a texture. Whatever still names it is drawn as if the texture were white.
    pub fn remove_texture(&mut self, texture: TextureId) -> Result<()> {
        self.stores.textures.remove(&mut self.queue, texture)
    }

    /// Copies a mesh to the GPU. It is not drawn until it has an instance.
    pub fn add_mesh(&mut self, mesh: Mesh<'_>) -> Result<MeshId> {
        self.check_mesh(&mesh)?;
        self.stores.meshes.add(&mut self.queue, mesh, None)
    }

    /// As [`add_mesh`](Self::add_mesh), with an influence for each vertex, so that its instances can be
    /// [posed](Self::set_instance_joints).
    pub fn add_skinned_mesh(&mut self, mesh: Mesh<'_>, influences: &[Influence]) -> Result<MeshId> {
        self.check_mesh(&mesh)?;
        self.stores.meshes.add(&mut self.queue, mesh, Some(influences))
    }

    /// Gives a mesh new vertices, triangles and materials, which all its instances then show. It loses
    /// any skin, and they their joints.
    pub fn replace_mesh(&mut self, id: MeshId, mesh: Mesh<'_>) -> Result<()> {
        self.check_mesh(&mesh)?;
        let was_skinned = self.stores.meshes.get(id).is_some_and(|old| old.skin.is_some());
        self.stores.meshes.replace(&mut self.queue, id, mesh)?;
        if was_skinned {
            self.stores.instances.unpose_all(id);
        }
        Ok(())
    }

    /// Frees a mesh. Its instances draw nothing, and remain until they are removed or given another mesh.
    pub fn remove_mesh(&mut self, mesh: MeshId) -> Result<()> {
        self.stores.meshes.remove(&mut self.queue, mesh)
    }

    /// Adds an instance, which is in every draw until it is removed.
    ///
    /// Adding, changing and removing an instance all take constant time, so hide one by removing it.
    pub fn add_instance(&mut self, instance: &Instance) -> Result<InstanceId> {
        self.check_instance(instance)?;
        self.stores.instances.add(instance)
    }

    /// Changes everything about an instance. It keeps its joints, unless its mesh changes.
    pub fn set_instance(&mut self, id: InstanceId, instance: &Instance) -> Result<()> {
        self.check_instance(instance)?;
        self.stores.instances.set(id, instance)
    }

    /// Moves an instance, for less than [`set_instance`](Self::set_instance) costs.
    #[inline]
    pub fn set_instance_transform(&mut self, id: InstanceId, transform: Affine3A) -> Result<()> {
        check_transform(&transform)?;
        self.stores.instances.set_transform(id, &transform)
    }

    /// Moves an instance that is scaled, then turned by a unit quaternion, then placed. This is the cheapest move.
    #[inline(always)]
    pub fn set_instance_pose(
        &mut self,
        id: InstanceId,
        position: Vec3A,
        rotation: Quat,
        scale: Vec3A,
    ) -> Result<()> {
        check_pose(position, rotation, scale)?;
        self.stores.instances.set_pose(id, position, rotation, scale)
    }

    /// Poses an instance of a skinned mesh, which until then shows the vertices as they were given.
    ///
    /// Each joint takes its vertices from there to their posed places in the mesh's space, and the instance's
    /// transform then takes them to the world. Shadows and culling follow the pose. Spare joints are ignored.
    pub fn set_instance_joints(&mut self, id: InstanceId, joints: &[Affine3A]) -> Result<()> {
        let Stores { meshes, instances, .. } = &mut self.stores;
        let Some(skin) = meshes.get(instances.mesh(id)?).and_then(|mesh| mesh.skin.as_ref()) else {
            return Err(crate::Error::Invalid("the instance's mesh has no skin, or does not exist".into()));
        };
        check_joints(joints, skin.joint_count)?;
        instances.set_joints(id, skin, joints)
    }

    /// Removes an instance.
    pub fn remove_instance(&mut self, instance: InstanceId) -> Result<()> {
        self.stores.instances.remove(instance)
    }

    /// Adds lines to the next [`draw`](Self::draw), and to that one only.
    pub fn add_lines(&mut self, lines: &[Line]) -> Result<()> {
        if let Some(number) = lines.iter().position(|line| !line.is_finite()) {
            return Err(crate::Error::Invalid(format!("line {number} is not finite")));
        }
        self.stores.lines.extend_from_slice(lines);
        Ok(())
    }

    /// Draws the instances, as they are now, through each camera in turn.
    ///
    /// A frame starts black. Each camera clears and fills its own viewport, over whatever earlier cameras
    /// and earlier draws of the frame put there.
    pub fn draw(&mut self, cameras: &[Camera], lighting: &Lighting) -> Result<()> {
        cameras.iter().try_for_each(Camera::check)?;
        lighting.check()?;
        self.frame.draw(&mut self.queue, &mut self.target, &mut self.stores, cameras, lighting)
    }

    /// Adds a filled rectangle to this frame's overlay.
    ///
    /// The overlay is drawn by [`present`](Self::present), over every camera and in the order of the calls.
    /// Its places are in pixels from the frame's top left corner.
    pub fn draw_rect(&mut self, corner: Vec2, size: Vec2, color: Color) -> Result<()> {
        self.mark(corner, color, Shape::Rectangle { size })
    }

    /// Adds a texture to this frame's overlay, stretched to `size` and multiplied by `color`. A negative
    /// size flips it.
    pub fn draw_image(&mut self, texture: TextureId, corner: Vec2, size: Vec2, color: Color) -> Result<()> {
        self.stores.textures.check(Some(texture))?;
        self.mark(corner, color, Shape::Image { size, texture })
    }

    /// Adds text to this frame's overlay, in the built-in font, with lines from 1 to 512 pixels high.
    ///
    /// It may hold line breaks and tabs. A character that the font lacks shows as a box.
    /// [`text_size`](crate::text_size) measures it.
    pub fn draw_text(&mut self, text: &str, corner: Vec2, line_height: f32, color: Color) -> Result<()> {
        self.mark(corner, color, Shape::Text { line_height, text: text.into() })
    }

    /// Ends the frame, and shows it if there is a window. It waits only when the GPU is two frames behind,
    /// or for the display.
    pub fn present(&mut self) -> Result<()> {
        self.frame.present(&mut self.queue, &mut self.target, &mut self.stores)
    }

    /// The last presented frame, whatever has been drawn since. It fails if there has been none.
    ///
    /// The first call after a [`present`](Self::present) waits for the GPU, and further ones cost nothing.
    pub fn screenshot(&mut self) -> Result<&Screenshot> {
        self.target.screenshot(&mut self.queue)
    }

    /// What the latest frame cost: the one being drawn if it has had a draw, else the last presented.
    ///
    /// Only the GPU knows what culling left. Off screen, this waits for it, and the counts are exact. With a
    /// window it never waits, so `instances`, `triangles` and `shadow_casters` are about two frames old.
    pub fn stats(&self) -> Stats {
        let census = &self.frame.census;
        let counts = if self.target.has_window() { census.settled } else { census.wait(&self.queue) };
        Stats {
            instances: counts.instances,
            triangles: counts.triangles,
            shadow_casters: counts.shadow_casters,
            mesh_bytes: self.stores.meshes.bytes(),
            gpu_bytes: self.queue.device().heap.used_bytes(),
            gpu_ms: self.queue.frame_ms,
            ..self.frame.stats
        }
    }

    fn upload(
        &mut self,
        content: Content,
        size: Extent2D,
        rgba: &[u8],
        sampler: Sampler,
    ) -> Result<TextureId> {
        self.stores.textures.add(&mut self.queue, size, content, rgba, sampler)
    }

    fn mark(&mut self, corner: Vec2, color: Color, shape: Shape) -> Result<()> {
        let mark = Mark { corner, color, shape };
        mark.check()?;
        self.stores.overlay.push(mark);
        Ok(())
    }

    fn check_mesh(&self, mesh: &Mesh<'_>) -> Result<()> {
        mesh.check()?;
        let mut maps = mesh.parts.iter().flat_map(|part| part.material.maps()).flatten();
        maps.try_for_each(|map| self.stores.textures.check(Some(map.texture)))
    }

    fn check_instance(&self, instance: &Instance) -> Result<()> {
        instance.check()?;
        self.stores.meshes.check(instance.mesh)?;
        self.stores.textures.check(instance.texture)
    }
}
