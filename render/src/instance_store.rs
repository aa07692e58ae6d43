//! The store of instances.
//!
//! Each instance has a `GpuInstance` record at a fixed index of the GPU's buffers. The record names its batch:
//! the instances that can be drawn with it. Culling compacts the visible records, batch by batch.

use std::collections::BTreeMap;

use ash::vk;
use bytemuck::Zeroable;
use glam::{Affine3A, Quat, Vec3A};
use slotmap::{DefaultKey, SlotMap};

use crate::batch::{BatchKey, mirrors};
use crate::error::{Result, require};
use crate::gpu::{Device, GpuQueue, SyncedBuffer};
use crate::gpu_instance::{GpuInstance, InstanceAppearance, InstanceTransform};
use crate::palette_store::PaletteStore;
use crate::skin::SkinBounds;
use crate::{Error, Instance, InstanceId, MeshId};

/// The batch of records that are not in use. No view draws it.
const NO_BATCH: u32 = 0;

#[derive(Default)]
struct Batch {
    key: Option<BatchKey>,
    /// The indices of its records.
    members: Vec<u32>,
}

#[derive(Clone, Copy)]
struct InstanceEntry {
    /// The index of its record.
    index: u32,
    /// A copy from its batch's key, so that a move need not load the record first.
    mirrored: bool,
    /// Also a copy from its batch's key.
    posed: bool,
}

pub struct InstanceStore {
    entries: SlotMap<DefaultKey, InstanceEntry>,
    transforms: SyncedBuffer<InstanceTransform>,
    appearances: SyncedBuffer<InstanceAppearance>,
    pub palettes: PaletteStore,
    /// For each record, its index in its batch's members.
    member_indices: Vec<u32>,
    free_records: Vec<u32>,
    batches: Vec<Batch>,
    free_batches: Vec<u32>,
    /// Ordered, so that batches are drawn in the same order on every run.
    batch_numbers: BTreeMap<BatchKey, u32>,
    limit: usize,
}

impl InstanceStore {
    pub fn new(device: &Device) -> Self {
        let limit = device.adapter.limits.max_storage_buffer_range as usize / size_of::<GpuInstance>();
        Self {
            entries: SlotMap::default(),
            transforms: SyncedBuffer::new(vk::BufferUsageFlags::STORAGE_BUFFER, limit),
            appearances: SyncedBuffer::new(vk::BufferUsageFlags::STORAGE_BUFFER, limit),
            palettes: PaletteStore::new(device),
            member_indices: Vec::new(),
            free_records: Vec::new(),
            batches: vec![Batch::default()],
            free_batches: Vec::new(),
            batch_numbers: BTreeMap::new(),
            limit,
        }
    }

    pub fn transforms(&self) -> &SyncedBuffer<InstanceTransform> {
        &self.transforms
    }

    pub fn appearances(&self) -> &SyncedBuffer<InstanceAppearance> {
        &self.appearances
    }

    pub fn mesh(&self, id: InstanceId) -> Result<MeshId> {
        Ok(self.entries.get(id.0).and_then(|entry| self.key(entry.index)).ok_or_else(no_instance)?.mesh)
    }

    /// One more than the highest number that a record's batch may have.
    pub fn batch_count(&self) -> usize {
        self.batches.len()
    }

    /// Each batch's key, its number, and the indices of its records, of which there is at least one.
    pub fn batches(&self) -> impl Iterator<Item = (&BatchKey, usize, &[u32])> {
        self.batch_numbers.iter().map(|(key, &it)| (key, it as usize, &*self.batches[it as usize].members))
    }

    pub fn add(&mut self, instance: &Instance) -> Result<InstanceId> {
        require!(self.entries.len() < self.limit, "this adapter holds at most {} instances", self.limit);
        let index = self.free_records.pop().unwrap_or_else(|| {
            self.transforms.push(InstanceTransform::zeroed());
            self.appearances.push(InstanceAppearance::zeroed());
            self.member_indices.push(0);
            self.member_indices.len() as u32 - 1
        });
        self.write(index, instance, false);
        let entry = InstanceEntry { index, mirrored: mirrors(&instance.transform), posed: false };
        Ok(InstanceId(self.entries.insert(entry)))
    }

    pub fn set(&mut self, id: InstanceId, instance: &Instance) -> Result<()> {
        if self.mesh(id)? != instance.mesh {
            self.remove_palette(id);
        }
        let InstanceEntry { index, posed, .. } = self.entries[id.0];
        let mirrored = mirrors(&instance.transform);
        self.entries[id.0].mirrored = mirrored;
        self.write(index, instance, posed);
        self.finish_move(id, mirrored);
        Ok(())
    }

    /// `skin` is that of the instance's mesh, and `joints` has as many as it needs.
    pub fn set_pose(
        &mut self,
        id: InstanceId,
        skin: &SkinBounds,
        joints: &[Affine3A],
        weights: &[f32],
    ) -> Result<()> {
        let InstanceEntry { index, posed, .. } = *self.entry(id)?;
        if !posed {
            let transform = self.transforms.items()[index as usize].matrix();
            self.transforms.edit(index as usize).palette = self.palettes.add(id, &transform, skin)?;
            self.mark_posed(id, true);
        }
        let aabb_transform = self.palettes.set_pose(id, joints, weights, skin.posed_aabb(joints, weights));
        self.transforms.edit(index as usize).set_transform(&aabb_transform);
        Ok(())
    }

    /// Removes the joint palettes of all instances of a mesh.
    pub fn remove_palettes_of(&mut self, mesh: MeshId) {
        let users: Vec<_> = self.palettes.owners().filter(|&id| self.mesh(id) == Ok(mesh)).collect();
        users.into_iter().for_each(|id| self.remove_palette(id));
    }

    fn remove_palette(&mut self, id: InstanceId) {
        if let Some(transform) = self.palettes.remove(id) {
            self.transforms.edit(self.entries[id.0].index as usize).set_transform(&transform);
            self.mark_posed(id, false);
        }
    }

    fn mark_posed(&mut self, id: InstanceId, posed: bool) {
        self.entries[id.0].posed = posed;
        let index = self.entries[id.0].index;
        self.move_to_batch(index, self.key(index).map(|key| BatchKey { posed, ..key }));
    }

    #[inline]
    pub fn set_transform(&mut self, id: InstanceId, transform: &Affine3A) -> Result<()> {
        self.move_record(id, mirrors(transform), |record| record.set_transform(transform))
    }

    #[inline(always)]
    pub fn set_placement(
        &mut self,
        id: InstanceId,
        position: Vec3A,
        rotation: Quat,
        scale: Vec3A,
    ) -> Result<()> {
        self.move_record(id, scale.element_product() < 0.0, |record| {
            record.set_placement(position, rotation, scale)
        })
    }

    /// The rare cases are out of line and come last, so that a loop of moves keeps its values in registers.
    #[inline(always)]
    fn move_record(
        &mut self,
        id: InstanceId,
        mirrored: bool,
        change: impl FnOnce(&mut InstanceTransform),
    ) -> Result<()> {
        let entry = *self.entry(id)?;
        self.transforms.change(entry.index as usize, change);
        if (entry.mirrored != mirrored) | entry.posed {
            self.finish_move(id, mirrored);
        }
        Ok(())
    }

    #[cold]
    fn finish_move(&mut self, id: InstanceId, mirrored: bool) {
        let InstanceEntry { index, posed, .. } = self.entries[id.0];
        if posed {
            let record = self.transforms.edit(index as usize);
            record.set_transform(&self.palettes.set_transform(id, &record.matrix()));
        }
        if std::mem::replace(&mut self.entries[id.0].mirrored, mirrored) != mirrored {
            self.move_to_batch(index, self.key(index).map(|key| BatchKey { mirrored, ..key }));
        }
    }

    pub fn remove(&mut self, id: InstanceId) -> Result<()> {
        let index = self.entry(id)?.index;
        self.palettes.remove(id);
        self.move_to_batch(index, None);
        self.free_records.push(index);
        self.entries.remove(id.0);
        // Culling visits free records too, so a small level should not inherit the free records of a large one.
        if self.entries.is_empty() {
            self.transforms.clear();
            self.appearances.clear();
            self.member_indices.clear();
            self.free_records.clear();
        }
        Ok(())
    }

    /// Records copies of all that has changed, and returns their size in bytes. The caller adds the barriers.
    pub fn flush(&mut self, queue: &mut GpuQueue) -> Result<usize> {
        Ok(self.transforms.flush(queue)? + self.appearances.flush(queue)? + self.palettes.flush(queue)?)
    }

    #[inline]
    fn entry(&mut self, id: InstanceId) -> Result<&mut InstanceEntry> {
        self.entries.get_mut(id.0).ok_or_else(no_instance)
    }

    fn key(&self, index: u32) -> Option<BatchKey> {
        self.batches[self.transforms.items()[index as usize].batch as usize].key
    }

    fn write(&mut self, index: u32, instance: &Instance, posed: bool) {
        let record = self.transforms.edit(index as usize);
        record.set_transform(&instance.transform);
        *self.appearances.edit(index as usize) = InstanceAppearance {
            color: instance.color.to_array(),
            uv_scale_and_offset: [instance.uv_scale, instance.uv_offset],
        };
        record.set_finish(instance.finish);
        let key = Some(BatchKey::of(instance, posed));
        if key != self.batches[record.batch as usize].key {
            self.move_to_batch(index, key);
        }
    }

    /// Moves a record to the batch of `key`, or to none.
    #[inline(never)]
    fn move_to_batch(&mut self, index: u32, key: Option<BatchKey>) {
        let number = key.map_or(NO_BATCH, |key| self.batch_number(key));
        let former = std::mem::replace(&mut self.transforms.edit(index as usize).batch, number);
        if former != NO_BATCH {
            let batch = &mut self.batches[former as usize];
            let member_index = self.member_indices[index as usize];
            batch.members.swap_remove(member_index as usize);
            if let Some(&moved) = batch.members.get(member_index as usize) {
                self.member_indices[moved as usize] = member_index;
            } else if batch.members.is_empty() {
                std::mem::take(batch).key.and_then(|key| self.batch_numbers.remove(&key));
                self.free_batches.push(former);
            }
        }
        if number != NO_BATCH {
            let members = &mut self.batches[number as usize].members;
            self.member_indices[index as usize] = members.len() as u32;
            members.push(index);
        }
    }

    fn batch_number(&mut self, key: BatchKey) -> u32 {
        *self.batch_numbers.entry(key).or_insert_with(|| {
            let number = self.free_batches.pop().unwrap_or_else(|| {
                self.batches.push(Batch::default());
                self.batches.len() as u32 - 1
            });
            self.batches[number as usize].key = Some(key);
            number
        })
    }
}

#[cold]
fn no_instance() -> Error {
    Error::Invalid("the instance does not exist".into())
}
