//! A program's own shader, with the images that it reads.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use b3d_render::{Shader, ShaderId};

use super::text::TextDecoder;
use super::{FileRef, GpuHandle, Image, Result};

/// Room for the longest source in any encoding.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A clone is independent, and shares the compiled code.
#[derive(Clone)]
pub(crate) struct ShaderAsset {
    /// Without its textures, which have no ids until they are uploaded.
    pub shader: RefCell<Shader>,
    pub images: RefCell<[Option<Rc<Image>>; 4]>,
    /// The file that it is from, if any.
    pub path: Option<PathBuf>,
    pub gpu_handle: GpuHandle<ShaderId>,
}

impl ShaderAsset {
    pub fn new(shader: Shader, path: Option<PathBuf>) -> Self {
        Self {
            shader: RefCell::new(shader),
            images: RefCell::default(),
            path,
            gpu_handle: GpuHandle::default(),
        }
    }

    pub fn read_source(file: &FileRef) -> Result<String> {
        Ok(TextDecoder::default().decode(&file.read(MAX_FILE_BYTES)?).into_owned())
    }
}
