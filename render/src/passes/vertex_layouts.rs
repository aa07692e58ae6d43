//! The layouts of the vertex buffers that meshes are drawn from.

use std::mem::offset_of;

use ash::vk;

use crate::gpu::{VEC2, VEC3, VEC4, VertexLayout};
use crate::gpu_instance::GpuInstance;
use crate::packed::{PackedInfluence, PackedVertex};
use crate::plan::GpuPatch;

/// The vertices, the instances, the influences and the tangents, for `MeshVertex` and `Instance` in `vertex.wgsl`.
pub const VERTEX_LAYOUTS: [VertexLayout; 4] = [
    VertexLayout {
        binding: 0,
        location: 0,
        stride: size_of::<PackedVertex>(),
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (offset_of!(PackedVertex, position), VEC3),
            (offset_of!(PackedVertex, normal), VEC3),
            (offset_of!(PackedVertex, uv), VEC2),
            (offset_of!(PackedVertex, color), VEC4),
            (offset_of!(PackedVertex, second_uv), VEC2),
        ],
    },
    VertexLayout {
        binding: 1,
        location: 5,
        stride: size_of::<GpuInstance>(),
        rate: vk::VertexInputRate::INSTANCE,
        attributes: &[
            (offset_of!(GpuInstance, transform.axes), VEC4),
            (offset_of!(GpuInstance, transform.axes) + 16, VEC4),
            (offset_of!(GpuInstance, transform.axes) + 32, VEC4),
            (offset_of!(GpuInstance, appearance.color), VEC4),
            (offset_of!(GpuInstance, appearance.uv_scale_and_offset), VEC4),
            (offset_of!(GpuInstance, transform.finish), vk::Format::R16G16_SNORM),
            (offset_of!(GpuInstance, transform.palette), vk::Format::R32_UINT),
        ],
    },
    VertexLayout {
        binding: 2,
        location: 12,
        stride: size_of::<PackedInfluence>(),
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (offset_of!(PackedInfluence, joints), vk::Format::R16G16B16A16_UINT),
            (offset_of!(PackedInfluence, weights), VEC4),
            (offset_of!(PackedInfluence, first_delta), vk::Format::R32_UINT),
        ],
    },
    VertexLayout {
        binding: 3,
        location: 15,
        stride: size_of::<[f32; 4]>(),
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[(0, VEC4)],
    },
];

/// What a terrain has in place of the influences.
pub const PATCH_LAYOUT: VertexLayout = VertexLayout {
    binding: 2,
    location: 12,
    stride: size_of::<GpuPatch>(),
    rate: vk::VertexInputRate::INSTANCE,
    attributes: &[(0, vk::Format::R32G32B32A32_UINT)],
};
