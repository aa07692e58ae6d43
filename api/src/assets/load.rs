//! Reads a model or an image of any format.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::decode::{AlphaSource, DecodeOptions, decode, detect_format};
use super::file::{FileRef, FileSystem, MAX_FILE_BYTES};
use super::folder::{Dependency, ModelFolder};
use super::gltf::Document;
use super::progress::{Progress, READING};
use super::text::TextDecoder;
use super::warnings::Warnings;
use super::{Image, MeshData, Pixels, Result, Rig, gltf, obj};

/// What to make of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum AssetKind {
    Mesh,
    Rig,
    Texture(AlphaSource),
}

pub(crate) enum Asset {
    Mesh(Rc<MeshData>),
    Rig(Rc<Rig>),
    Pixels(Rc<Pixels>),
}

/// All that is known of a load besides its asset.
pub(super) struct LoadRecord {
    /// What was left out or repaired, in words.
    pub warnings: Vec<String>,
    digest: u128,
    dependencies: Vec<Dependency>,
}

impl Asset {
    /// Those of a model's materials, perhaps more than once.
    pub(super) fn images(&self) -> Vec<&Rc<Image>> {
        let meshes: Vec<&Rc<MeshData>> = match self {
            Self::Mesh(mesh) => vec![mesh],
            Self::Rig(rig) => rig.bones.iter().filter_map(|bone| bone.mesh.as_ref()).collect(),
            Self::Pixels(_) => Vec::new(),
        };
        meshes
            .into_iter()
            .flat_map(|mesh| mesh.parts())
            .flat_map(|(part, _)| part.material.maps())
            .flatten()
            .map(|map| &map.image)
            .collect()
    }
}

impl LoadRecord {
    /// Whether the file, and all that it names, have the bytes that were loaded. Times and sizes would miss a quick change.
    pub fn is_current(&self, files: &FileSystem, file: &FileRef) -> bool {
        let folder = ModelFolder::of(files, file, Arc::default());
        file.read(MAX_FILE_BYTES).is_ok_and(|bytes| xxh3_128(&bytes) == self.digest)
            && self.dependencies.iter().all(|dependency| folder.is_unchanged(dependency))
    }
}

/// The result shares no reference count with anything else.
pub(super) fn load(
    files: &FileSystem,
    file: &FileRef,
    kind: AssetKind,
    progress: Arc<Progress>,
) -> Result<(Asset, LoadRecord)> {
    let bytes = file.read(MAX_FILE_BYTES)?;
    let digest = xxh3_128(&bytes);
    progress.advance(READING, 1, 1)?;
    let folder = Rc::new(ModelFolder::of(files, file, progress));
    let mut warnings = Warnings::default();
    let asset = match kind {
        AssetKind::Texture(alpha) => {
            let format = detect_format(&bytes, Some(&file.path))?;
            Asset::Pixels(Rc::new(decode(&bytes, format, DecodeOptions { upright: true, alpha })?))
        }
        _ => load_model(bytes, &file.path, kind, &folder, &mut warnings)?,
    };
    Ok((asset, LoadRecord { warnings: warnings.into_lines(), digest, dependencies: folder.dependencies() }))
}

/// glTF is recognised by its content, so that a wrong extension does no harm. OBJ has no signature.
fn load_model(
    bytes: Vec<u8>,
    path: &Path,
    kind: AssetKind,
    folder: &Rc<ModelFolder>,
    warnings: &mut Warnings,
) -> Result<Asset> {
    let start = TextDecoder::default().decode(&bytes[..bytes.len().min(1024)]);
    let is_named =
        |format: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format));
    let mesh = if bytes.is_empty() {
        return Err("it is empty".into());
    } else if start.starts_with("version https://git-lfs") {
        return Err("it is a Git LFS pointer and not the model: run `git lfs pull`".into());
    } else if bytes.starts_with(b"glTF") || start.trim_start().starts_with('{') || is_named("gltf") {
        let document = Document::new(bytes, folder.clone(), warnings)?;
        if kind == AssetKind::Rig && !document.root.nodes.is_empty() {
            return Ok(Asset::Rig(Rc::new(gltf::rig(&document, warnings)?)));
        }
        gltf::flatten(&document, warnings)?
    } else if is_named("obj") {
        obj::load(&folder.text.decode(&bytes), path, folder, warnings)?
    } else {
        return Err("it is not a glTF, GLB or OBJ file".into());
    };
    // A file with no nodes gives one bone, which is named after it.
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(if kind == AssetKind::Rig {
        Asset::Rig(Rc::new(Rig::of_one_mesh(&name, mesh)))
    } else {
        Asset::Mesh(Rc::new(mesh))
    })
}
