//! Reads a model file of any format into one geometry.

use std::path::Path;

use super::file::{self, MAX_FILE_BYTES};
use super::folder::Folder;
use super::{Geometry, Result, gltf, obj, text};

pub(crate) struct Loaded {
    pub geometry: Geometry,
    /// What was left out, in words.
    pub warnings: Vec<String>,
}

/// glTF is known by its content, so that a wrong extension does no harm. OBJ has no signature.
pub(crate) fn load_model(path: &Path) -> Result<Loaded> {
    let (bytes, folder, mut warnings) = (file::read(path, MAX_FILE_BYTES)?, Folder::of(path), Vec::new());
    let start = text::decode(&bytes[..bytes.len().min(1024)]);
    let is_named =
        |format: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format));
    let geometry = if bytes.is_empty() {
        return Err("it is empty".into());
    } else if start.starts_with("version https://git-lfs") {
        return Err("it is a Git LFS pointer and not the model: run `git lfs pull`".into());
    } else if bytes.starts_with(b"glTF") || start.trim_start().starts_with('{') || is_named("gltf") {
        gltf::load(bytes, folder, &mut warnings)?
    } else if is_named("obj") {
        obj::load(&text::decode(&bytes), path, &folder, &mut warnings)?
    } else {
        return Err("it is not a glTF, GLB or OBJ file".into());
    };
    Ok(Loaded { geometry, warnings })
}
