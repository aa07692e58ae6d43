//! The driver's cache of compiled pipelines, and the file that keeps it from run to run.
//!
//! The file is a 64-bit hash and then the driver's data. A driver rejects the data of another, but need not survive damage.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use ash::vk;

use super::VkResultExt;
use crate::error::Result;

/// It must be dropped before its device.
pub struct PipelineCache {
    pub raw: vk::PipelineCache,
    device: ash::Device,
    file: Option<PathBuf>,
}

impl PipelineCache {
    pub fn open(device: &ash::Device, file: Option<PathBuf>) -> Result<Self> {
        let bytes = file
            .as_ref()
            .filter(|file| file.is_file())
            .and_then(|file| fs::read(file).ok())
            .unwrap_or_default();
        let data = bytes
            .split_first_chunk()
            .filter(|(stored, data)| **stored == hash(data))
            .map_or(&[][..], |(_, data)| data);
        let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
        // SAFETY: the data is empty, or is what a driver wrote.
        let raw = unsafe { device.create_pipeline_cache(&info, None) }.checked()?;
        Ok(Self { raw, device: device.clone(), file })
    }

    /// A failure costs only time in the next run, so it is just logged.
    pub fn save(&self) {
        let Some(file) = &self.file else { return };
        // SAFETY: the cache is alive.
        let data = unsafe { self.device.get_pipeline_cache_data(self.raw) };
        if let Ok(Err(error)) = data.map(|data| write(file, &data)) {
            log::warn!("cannot write the pipeline cache {}: {error}", file.display());
        }
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        self.save();
        // SAFETY: pipelines do not need the cache that made them.
        unsafe { self.device.destroy_pipeline_cache(self.raw, None) };
    }
}

fn write(file: &Path, data: &[u8]) -> std::io::Result<()> {
    file.parent().map(fs::create_dir_all).transpose()?;
    fs::write(file, [&hash(data), data].concat())
}

fn hash(data: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    hasher.write(data);
    hasher.finish().to_le_bytes()
}
