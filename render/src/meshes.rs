//! The store of meshes.

use ash::vk;
use slotmap::SlotMap;

use crate::error::{Result, require};
use crate::gpu::{Buffer, Queue};
use crate::{Mesh, MeshId, Part};

pub struct StoredMesh {
    /// The vertices, then the indices.
    pub buffer: Buffer,
    pub index_offset: u64,
    /// None of them is empty.
    pub parts: Vec<Part>,
}

#[derive(Default)]
pub struct Meshes {
    meshes: SlotMap<MeshId, StoredMesh>,
    bytes: u64,
}

impl Meshes {
    pub fn get(&self, id: MeshId) -> Option<&StoredMesh> {
        self.meshes.get(id)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Refuses a mesh that has been removed.
    pub fn check(&self, id: MeshId) -> Result<()> {
        require!(self.meshes.contains_key(id), "the mesh does not exist");
        Ok(())
    }

    pub fn add(&mut self, queue: &mut Queue, mesh: Mesh<'_>) -> Result<MeshId> {
        let stored = self.upload(queue, mesh)?;
        Ok(self.meshes.insert(stored))
    }

    /// The new data gets a new buffer, so frames in flight go on reading the old one and nothing waits.
    pub fn replace(&mut self, queue: &mut Queue, id: MeshId, mesh: Mesh<'_>) -> Result<()> {
        self.check(id)?;
        let stored = self.upload(queue, mesh)?;
        let old = std::mem::replace(&mut self.meshes[id], stored);
        self.retire(queue, old);
        Ok(())
    }

    pub fn remove(&mut self, queue: &mut Queue, id: MeshId) -> Result<()> {
        self.check(id)?;
        if let Some(old) = self.meshes.remove(id) {
            self.retire(queue, old);
        }
        Ok(())
    }

    fn upload(&mut self, queue: &mut Queue, mesh: Mesh<'_>) -> Result<StoredMesh> {
        let vertices: &[u8] = bytemuck::cast_slice(mesh.vertices);
        let indices: &[u8] = bytemuck::cast_slice(mesh.indices);
        let usage = vk::BufferUsageFlags::VERTEX_BUFFER | vk::BufferUsageFlags::INDEX_BUFFER;
        let buffer = Buffer::on_device(queue.device(), vertices.len() + indices.len(), usage)?;
        queue.record_upload()?.upload(&buffer, &[(0, vertices), (vertices.len(), indices)])?;
        self.bytes += buffer.size() as u64;
        let parts = mesh.parts.iter().filter(|part| !part.indices.is_empty()).cloned().collect();
        Ok(StoredMesh { buffer, index_offset: vertices.len() as u64, parts })
    }

    fn retire(&mut self, queue: &mut Queue, mesh: StoredMesh) {
        self.bytes -= mesh.buffer.size() as u64;
        queue.retire(mesh.buffer);
    }
}
