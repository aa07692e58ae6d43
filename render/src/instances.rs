//! The store of instances.
//!
//! Each instance has a record, at a fixed place in one GPU array. Instances that can be drawn together form
//! a batch, which lists their records. A draw reads records through such a list, so the records never move
//! and any other list of them can be drawn in the same way.

use std::collections::BTreeMap;

use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2};
use slotmap::SlotMap;

use crate::error::{Result, require};
use crate::gpu::{Device, Mirror, Queue};
use crate::{Color, Error, Instance, InstanceId, MeshId, TextureId};

const FULL_BRIGHT: u32 = 1;
const MIRRORED: u32 = 2;

/// `Instance` in `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Record {
    /// Each axis, followed by one coordinate of the translation.
    axes: [[f32; 4]; 3],
    color: Color,
    uv_scale: Vec2,
    uv_offset: Vec2,
    flags: u32,
    padding: [u32; 3],
}

/// What the instances of one draw must have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BatchKey {
    pub mesh: MeshId,
    pub texture: Option<TextureId>,
    pub two_sided: bool,
    /// Mirroring reverses the winding of triangles on the screen.
    pub mirrored: bool,
}

pub struct Batch {
    /// The index of each member's record.
    pub records: Mirror<u32>,
    members: Vec<InstanceId>,
}

#[derive(Clone, Copy)]
struct Entry {
    key: BatchKey,
    record: u32,
    place_in_batch: u32,
}

pub struct Instances {
    entries: SlotMap<InstanceId, Entry>,
    records: Mirror<Record>,
    free_records: Vec<u32>,
    /// Ordered, so that surfaces at the same depth overlap in the same way on every run.
    batches: BTreeMap<BatchKey, Batch>,
    limit: usize,
}

impl Instances {
    pub fn new(device: &Device) -> Self {
        let limit = device.adapter.limits.max_storage_buffer_range as usize / size_of::<Record>();
        Self {
            entries: SlotMap::default(),
            records: Mirror::new(vk::BufferUsageFlags::STORAGE_BUFFER, limit),
            free_records: Vec::new(),
            batches: BTreeMap::new(),
            limit,
        }
    }

    /// The array of records, as of the last [`flush`](Self::flush).
    pub fn records(&self) -> vk::Buffer {
        self.records.buffer()
    }

    /// The batches, of which none is empty after a [`flush`](Self::flush).
    pub fn batches(&self) -> impl Iterator<Item = (&BatchKey, &Batch)> {
        self.batches.iter()
    }

    pub fn add(&mut self, instance: &Instance) -> Result<InstanceId> {
        require!(self.entries.len() < self.limit, "this adapter holds at most {} instances", self.limit);
        let record = self.free_records.pop().unwrap_or_else(|| {
            self.records.push(Record::zeroed());
            self.records.len() as u32 - 1
        });
        let key = BatchKey::of(instance);
        *self.records.edit(record as usize) = Record::new(instance, key.mirrored);
        let id = self.entries.insert(Entry { key, record, place_in_batch: 0 });
        self.join_batch(id, key);
        Ok(id)
    }

    pub fn set(&mut self, id: InstanceId, instance: &Instance) -> Result<()> {
        let (entry, key) = (self.entry(id)?, BatchKey::of(instance));
        *self.records.edit(entry.record as usize) = Record::new(instance, key.mirrored);
        if key != entry.key {
            self.leave_batch(entry);
            self.join_batch(id, key);
        }
        Ok(())
    }

    pub fn set_transform(&mut self, id: InstanceId, transform: &Affine3A) -> Result<()> {
        let (entry, mirrored) = (self.entry(id)?, mirrors(transform));
        let record = self.records.edit(entry.record as usize);
        record.axes = pack(transform);
        if mirrored != entry.key.mirrored {
            record.flags ^= MIRRORED;
            self.leave_batch(entry);
            self.join_batch(id, BatchKey { mirrored, ..entry.key });
        }
        Ok(())
    }

    pub fn remove(&mut self, id: InstanceId) -> Result<()> {
        let entry = self.entry(id)?;
        self.leave_batch(entry);
        self.free_records.push(entry.record);
        self.entries.remove(id);
        Ok(())
    }

    /// Records copies of all that has changed, and returns their size in bytes. The caller adds the barriers.
    pub fn flush(&mut self, queue: &mut Queue) -> Result<usize> {
        for (_, empty) in self.batches.extract_if(.., |_, batch| batch.members.is_empty()) {
            queue.retire(empty);
        }
        let mut bytes = self.records.flush(queue)?;
        for batch in self.batches.values_mut() {
            bytes += batch.records.flush(queue)?;
        }
        Ok(bytes)
    }

    fn entry(&self, id: InstanceId) -> Result<Entry> {
        self.entries.get(id).copied().ok_or_else(|| Error::Invalid("the instance does not exist".into()))
    }

    fn join_batch(&mut self, id: InstanceId, key: BatchKey) {
        let batch = self.batches.entry(key).or_insert_with(|| Batch {
            records: Mirror::new(vk::BufferUsageFlags::VERTEX_BUFFER, self.limit),
            members: Vec::new(),
        });
        let entry = &mut self.entries[id];
        entry.key = key;
        entry.place_in_batch = batch.members.len() as u32;
        batch.members.push(id);
        batch.records.push(entry.record);
    }

    /// The last member fills the gap, which keeps the list dense.
    fn leave_batch(&mut self, entry: Entry) {
        let Some(batch) = self.batches.get_mut(&entry.key) else { return };
        let place = entry.place_in_batch as usize;
        batch.members.swap_remove(place);
        batch.records.swap_remove(place);
        if let Some(&moved) = batch.members.get(place) {
            self.entries[moved].place_in_batch = entry.place_in_batch;
        }
    }
}

impl BatchKey {
    fn of(instance: &Instance) -> Self {
        let &Instance { mesh, texture, two_sided, .. } = instance;
        Self { mesh, texture, two_sided, mirrored: mirrors(&instance.transform) }
    }
}

impl Record {
    fn new(instance: &Instance, mirrored: bool) -> Self {
        Self {
            axes: pack(&instance.transform),
            color: instance.color,
            uv_scale: instance.uv_scale,
            uv_offset: instance.uv_offset,
            flags: (u32::from(instance.full_bright) * FULL_BRIGHT) | (u32::from(mirrored) * MIRRORED),
            padding: [0; 3],
        }
    }
}

fn mirrors(transform: &Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}

fn pack(Affine3A { matrix3, translation }: &Affine3A) -> [[f32; 4]; 3] {
    [
        matrix3.x_axis.extend(translation.x).to_array(),
        matrix3.y_axis.extend(translation.y).to_array(),
        matrix3.z_axis.extend(translation.z).to_array(),
    ]
}
