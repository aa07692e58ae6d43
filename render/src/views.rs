//! What the shaders are told about a camera and the light.

use std::sync::Arc;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3};

use crate::error::Result;
use crate::gpu::{Binding, Descriptors, Device, Queue};
use crate::{Camera, Color, Lighting, MAX_DIRECTIONAL_LIGHTS, Viewport};

/// `DirectionalLight` in `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LightUniform {
    towards_light: Vec3,
    padding: u32,
    color: Color,
}

/// `View` in `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ViewUniform {
    clip_from_offset: Mat4,
    eye: Vec3,
    light_count: u32,
    sky: Color,
    ground: Color,
    lights: [LightUniform; MAX_DIRECTIONAL_LIGHTS],
}

/// A camera, ready for the passes of the submission that is recording.
pub struct View {
    /// The part of its viewport that is inside the frame.
    pub area: Viewport,
    pub background: Color,
    /// Group 0 in `scene.wgsl`.
    pub set: vk::DescriptorSet,
}

pub struct Views {
    descriptors: Descriptors,
}

impl Views {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let kinds = &[vk::DescriptorType::UNIFORM_BUFFER, vk::DescriptorType::STORAGE_BUFFER];
        let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
        Ok(Self { descriptors: Descriptors::new(device, kinds, stages)? })
    }

    pub fn layout(&self) -> vk::DescriptorSetLayout {
        self.descriptors.layout()
    }

    /// `None` if no part of the camera's viewport is inside `frame`.
    pub fn prepare(
        &mut self,
        queue: &mut Queue,
        camera: &Camera,
        lighting: &Lighting,
        frame: vk::Extent2D,
        instance_records: vk::Buffer,
    ) -> Result<Option<View>> {
        let viewport = camera.viewport.unwrap_or(Viewport::whole(frame.width, frame.height));
        let Some(area) = viewport.clipped(frame.width, frame.height) else { return Ok(None) };
        let uniform = ViewUniform {
            clip_from_offset: camera.clip_from_offset(viewport, area),
            eye: camera.position,
            light_count: lighting.directional.len() as u32,
            sky: lighting.ambient.sky,
            ground: lighting.ambient.ground,
            lights: pack_lights(lighting),
        };
        let staged = queue.record()?.staging.write([bytemuck::bytes_of(&uniform)])?;
        let set = self.descriptors.create(&[
            Binding::buffer(staged.buffer, staged.offset, staged.size),
            Binding::buffer(instance_records, 0, vk::WHOLE_SIZE),
        ])?;
        let view = View { area, background: camera.clear_color, set: set.raw };
        queue.retire(set);
        Ok(Some(view))
    }
}

fn pack_lights(lighting: &Lighting) -> [LightUniform; MAX_DIRECTIONAL_LIGHTS] {
    let mut packed = [LightUniform::zeroed(); MAX_DIRECTIONAL_LIGHTS];
    for (packed, light) in packed.iter_mut().zip(&lighting.directional) {
        packed.towards_light = -light.direction.normalize();
        packed.color = light.color * Color::from([light.intensity; 4]);
    }
    packed
}
