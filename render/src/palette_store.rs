//! The store of joint matrices. Each posed instance has a palette: a contiguous range of them in one buffer.
//!
//! The record of a posed instance holds the transform of the pose's AABB, and not its own. Culling and sorting
//! therefore see a plain cube, and need no special case for skins. The instance's own transform is the first
//! matrix of its palette, and its morph weights come before that. The morph deltas of meshes are in the same buffer.

use std::ops::Range;

use ash::vk;
use glam::Affine3A;
use slotmap::{DefaultKey, SecondaryMap};

use crate::InstanceId;
use crate::error::{Result, require};
use crate::free_ranges::FreeRanges;
use crate::gpu::{Device, GpuQueue, SyncedBuffer};
use crate::gpu_instance::{pack, unpack};
use crate::packed::PackedMatrix;
use crate::skin::SkinBounds;

const WEIGHTS_PER_MATRIX: usize = 12;

struct Palette {
    /// From the cube of ±1 to the pose's AABB, in the mesh's space.
    bounds: Affine3A,
    first: usize,
    /// The number of joints, and one for the transform.
    len: usize,
    /// How many matrices before the first hold morph weights.
    weight_matrices: usize,
}

pub struct PaletteStore {
    matrices: SyncedBuffer<PackedMatrix>,
    palettes: SecondaryMap<DefaultKey, Palette>,
    free: FreeRanges,
    /// How many matrices are allocated.
    used: usize,
    limit: usize,
}

impl PaletteStore {
    pub fn new(device: &Device) -> Self {
        let limit = device.adapter.limits.max_storage_buffer_range as usize / size_of::<PackedMatrix>();
        let matrices = SyncedBuffer::new(vk::BufferUsageFlags::STORAGE_BUFFER, limit);
        Self { matrices, palettes: SecondaryMap::new(), free: FreeRanges::default(), used: 0, limit }
    }

    pub fn buffer(&self) -> vk::Buffer {
        self.matrices.buffer()
    }

    pub fn owners(&self) -> impl Iterator<Item = InstanceId> {
        self.palettes.keys().map(InstanceId)
    }

    /// Allocates a palette, and returns the index of its first matrix.
    pub fn add(&mut self, id: InstanceId, transform: &Affine3A, skin: &SkinBounds) -> Result<u32> {
        let (len, weight_matrices) = (1 + skin.joint_count, skin.target_count().div_ceil(WEIGHTS_PER_MATRIX));
        let first = self.allocate(weight_matrices + len)?.start + weight_matrices;
        *self.matrices.edit(first) = pack(transform);
        self.palettes.insert(id.0, Palette { bounds: Affine3A::IDENTITY, first, len, weight_matrices });
        Ok(first as u32)
    }

    /// Stores the morph deltas of a mesh, and returns the range to [free](Self::free) with it.
    pub fn add_deltas(&mut self, deltas: &[PackedMatrix]) -> Result<Range<usize>> {
        if deltas.is_empty() {
            return Ok(0..0);
        }
        let range = self.allocate(deltas.len())?;
        self.matrices.edit_range(range.clone()).copy_from_slice(deltas);
        Ok(range)
    }

    fn allocate(&mut self, len: usize) -> Result<Range<usize>> {
        let end = self.matrices.items().len();
        let first = self.free.take(len).unwrap_or(end);
        require!(
            first + len <= self.limit,
            "this adapter holds at most {} joints and morph deltas in all",
            self.limit
        );
        (end..first + len).for_each(|_| self.matrices.push(PackedMatrix::default()));
        self.used += len;
        Ok(first..first + len)
    }

    pub fn free(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        self.used -= range.len();
        self.free.insert(range);
        if self.used == 0 {
            self.matrices.clear();
            self.free = FreeRanges::default();
        }
    }

    /// Returns the new transform for the instance's record.
    pub fn set_pose(
        &mut self,
        id: InstanceId,
        joints: &[Affine3A],
        weights: &[f32],
        bounds: Affine3A,
    ) -> Affine3A {
        let palette = &mut self.palettes[id.0];
        palette.bounds = bounds;
        let run =
            self.matrices.edit_range(palette.first - palette.weight_matrices..palette.first + palette.len);
        let (before, run) = run.split_at_mut(palette.weight_matrices);
        let slots = before.iter_mut().rev().flatten().flat_map(AsMut::<[f32; 4]>::as_mut);
        slots.zip(weights.iter().chain(std::iter::repeat(&0.0))).for_each(|(slot, &weight)| *slot = weight);
        run[1..].iter_mut().zip(joints).for_each(|(packed, joint)| *packed = pack(joint));
        unpack(&run[0]) * bounds
    }

    /// Returns the new transform for the instance's record.
    pub fn set_transform(&mut self, id: InstanceId, transform: &Affine3A) -> Affine3A {
        let palette = &self.palettes[id.0];
        *self.matrices.edit(palette.first) = pack(transform);
        *transform * palette.bounds
    }

    /// Returns the instance's transform, if it had a palette.
    pub fn remove(&mut self, id: InstanceId) -> Option<Affine3A> {
        let Palette { first, len, weight_matrices, .. } = self.palettes.remove(id.0)?;
        let transform = unpack(&self.matrices.items()[first]);
        self.free(first - weight_matrices..first + len);
        Some(transform)
    }

    /// Records copies of all that has changed, and returns their size in bytes. The caller adds the barriers.
    pub fn flush(&mut self, queue: &mut GpuQueue) -> Result<usize> {
        self.matrices.flush(queue)
    }
}
