//! Finds the files that a model names, wherever the machine that exported it had them.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::file::{FileRef, FileSystem, Listings, MAX_FILE_BYTES};
use super::progress::Progress;
use super::text::TextDecoder;

/// Where asset packs keep the files that their models name, from the model's folder.
const SEARCH_FOLDERS: [&str; 3] = ["", "textures/", "../textures/"];

/// The folder of a model. It opens only paths that are relative to it, and so never reaches the network.
pub(super) struct ModelFolder {
    path: PathBuf,
    pub text: TextDecoder,
    files: FileSystem,
    /// A mounted model names only mounted files.
    is_mounted: bool,
    pub progress: Arc<Progress>,
    listings: RefCell<Listings>,
    /// Each name that has been looked for, and where it led.
    found: RefCell<FxHashMap<String, Option<PathBuf>>>,
    /// The hash of each file that has been read.
    digests: RefCell<FxHashMap<PathBuf, u128>>,
    /// The bytes read, because a small model could name one large file many times over.
    bytes_read: Cell<u64>,
}

impl ModelFolder {
    pub fn of(files: &FileSystem, model: &FileRef, progress: Arc<Progress>) -> Self {
        let path = model.path.parent().filter(|path| !path.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Self {
            path: path.into(),
            text: TextDecoder::default(),
            files: files.clone(),
            is_mounted: model.mounted.is_some(),
            progress,
            listings: RefCell::default(),
            found: RefCell::default(),
            digests: RefCell::default(),
            bytes_read: Cell::new(0),
        }
    }

    /// The file at a relative path, with either slash and in any letter case.
    pub fn find(&self, name: &str) -> Result<PathBuf, String> {
        let slashed = name.replace('\\', "/");
        // This refuses schemes and drive letters, and `//host/share`, which Windows would fetch.
        if slashed.starts_with('/') || slashed.contains(':') {
            return Err(format!(
                "\"{name}\" is not a path relative to the model, and nothing else is opened"
            ));
        }
        let mut steps = slashed.split('/').filter(|step| !matches!(*step, "" | "."));
        let mut on_disk = || {
            let mut listings = self.listings.borrow_mut();
            let found = steps.try_fold(self.path.clone(), |folder, step| {
                listings.entry(&folder, step.as_ref(), &self.text)
            });
            found.filter(|path| path.is_file())
        };
        let found = match self.files.find_mounted(&self.path.join(&slashed)) {
            Some(mounted) => Some(mounted.path),
            None if self.is_mounted => None,
            None => on_disk(),
        };
        self.found.borrow_mut().insert(name.into(), found.clone());
        let place = if self.is_mounted { "mounted in" } else { "in" };
        found.ok_or_else(|| format!("\"{name}\" is not {place} \"{}\"", self.path.display()))
    }

    /// Like [`find`](Self::find), but failing that, a file of the same name in [`SEARCH_FOLDERS`].
    pub fn search(&self, name: &str) -> Result<PathBuf, String> {
        self.find(name).or_else(|cause| {
            let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
            SEARCH_FOLDERS.iter().find_map(|folder| self.find(&format!("{folder}{last}")).ok()).ok_or(cause)
        })
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        let bytes = self.files.locate(path).read(MAX_FILE_BYTES.saturating_sub(self.bytes_read.get()));
        let bytes = bytes.map_err(|cause| format!("\"{}\": {cause}", path.display()))?;
        self.bytes_read.update(|bytes_read| bytes_read + bytes.len() as u64);
        self.digests.borrow_mut().insert(path.into(), xxh3_128(&bytes));
        Ok(bytes)
    }

    /// All that the model has named so far.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let digests = self.digests.borrow();
        let digest = |path: &Option<PathBuf>| digests.get(path.as_ref()?).copied();
        self.found
            .borrow()
            .iter()
            .map(|(name, path)| Dependency { name: name.clone(), digest: digest(path) })
            .collect()
    }

    /// Whether a name still leads to the same bytes, or still to none.
    pub fn is_unchanged(&self, Dependency { name, digest }: &Dependency) -> bool {
        let path = self.find(name).ok();
        let known = |path: &PathBuf| self.digests.borrow().get(path).copied();
        *digest
            == path.and_then(|path| known(&path).or_else(|| self.read(&path).ok().and_then(|_| known(&path))))
    }
}

/// A name in a model, and the hash of the file that it led to, if that could be read.
pub(super) struct Dependency {
    name: String,
    digest: Option<u128>,
}
