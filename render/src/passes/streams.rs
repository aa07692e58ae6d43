//! The vertex buffers that meshes are drawn from.

use std::mem::offset_of;

use ash::vk;

use crate::gpu::{Stream, VEC2, VEC3, VEC4};
use crate::packed::{PackedInfluence, PackedVertex};
use crate::record::Record;

/// `Vertex` and `Instance` in `vertex.wgsl`, then `Influence` in `skin.wgsl`.
pub const STREAMS: [Stream; 3] = [
    Stream {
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
    Stream {
        stride: size_of::<Record>(),
        rate: vk::VertexInputRate::INSTANCE,
        attributes: &[
            (offset_of!(Record, placement.axes), VEC4),
            (offset_of!(Record, placement.axes) + 16, VEC4),
            (offset_of!(Record, placement.axes) + 32, VEC4),
            (offset_of!(Record, paint.color), VEC4),
            (offset_of!(Record, paint.uv_scale_and_offset), VEC4),
            (offset_of!(Record, placement.finish), vk::Format::R16G16_SNORM),
            (offset_of!(Record, placement.palette), vk::Format::R32_UINT),
        ],
    },
    Stream {
        stride: size_of::<PackedInfluence>(),
        rate: vk::VertexInputRate::VERTEX,
        attributes: &[
            (offset_of!(PackedInfluence, joints), vk::Format::R16G16B16A16_UINT),
            (offset_of!(PackedInfluence, weights), VEC4),
        ],
    },
];
