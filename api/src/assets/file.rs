//! Finding and reading files, on disk or mounted in memory. Their size and kind cannot be trusted.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Result;
use super::memory::require_memory;
use super::text::{TextDecoder, fold_name};

/// The most bytes that are read from one file, and from all the files that one model names.
pub(super) const MAX_FILE_BYTES: u64 = 1 << 31;

/// The disk, and the mounted files, which take precedence. A clone is cheap, and sees no later mounts.
#[derive(Clone, Default)]
pub(crate) struct FileSystem {
    /// By [`mount_key`].
    mounted: Arc<FxHashMap<String, Arc<[u8]>>>,
}

/// A file, which may not exist.
#[derive(Clone)]
pub(crate) struct FileRef {
    pub path: PathBuf,
    pub mounted: Option<Arc<[u8]>>,
}

impl FileSystem {
    pub fn mount(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let key = mount_key(path);
        if key.is_empty() {
            return Err("it names no file".into());
        }
        require_memory(bytes.len() as u64)?;
        Arc::make_mut(&mut self.mounted).insert(key, bytes.into());
        Ok(())
    }

    /// Returns whether it was mounted.
    pub fn unmount(&mut self, path: &Path) -> bool {
        Arc::make_mut(&mut self.mounted).remove(&mount_key(path)).is_some()
    }

    pub fn find_mounted(&self, path: &Path) -> Option<FileRef> {
        Some(FileRef { mounted: Some(self.mounted.get(&mount_key(path))?.clone()), path: path.into() })
    }

    /// The file at a path, with either slash and in any letter case.
    pub fn locate(&self, path: &Path) -> FileRef {
        self.find_mounted(path).unwrap_or_else(|| {
            let respelled = if path.exists() { None } else { respell(path) };
            FileRef::on_disk(respelled.unwrap_or_else(|| path.into()))
        })
    }
}

/// The path of a file whose name differs from `path` only in its slashes and its letter case.
fn respell(path: &Path) -> Option<PathBuf> {
    let slashed = PathBuf::from(path.to_str()?.replace('\\', "/"));
    let (mut listings, text) = (Listings::default(), TextDecoder::default());
    slashed.components().try_fold(PathBuf::new(), |folder, step| match step {
        Component::Normal(name) => listings.entry(&folder, name, &text),
        other => Some(folder.join(other)),
    })
}

/// A path with its slashes, `.`, `..` and letter case resolved.
fn mount_key(path: &Path) -> String {
    let path = fold_name(&path.to_string_lossy());
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        if step != ".." || steps.pop_if(|last| *last != "..").is_none() {
            steps.push(step);
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    root.to_owned() + &steps.join("/")
}

impl FileRef {
    pub fn on_disk(path: PathBuf) -> Self {
        Self { path, mounted: None }
    }

    /// Its size in bytes. It fails for what is not a regular file, since a pipe or a device might never end.
    pub fn size(&self) -> Result<u64> {
        if let Some(bytes) = &self.mounted {
            return Ok(bytes.len() as u64);
        }
        let metadata = fs::metadata(&self.path).map_err(|error| error.to_string())?;
        if metadata.is_file() { Ok(metadata.len()) } else { Err("it is not a regular file".into()) }
    }

    /// Its bytes, if they are within `limit`. The error leaves the path to the caller.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>> {
        let size = self.size()?;
        if size > limit {
            return Err(format!("its {size} bytes are over the limit of {limit}"));
        }
        require_memory(size)?;
        if let Some(bytes) = &self.mounted {
            return Ok(bytes.to_vec());
        }
        let mut bytes = Vec::with_capacity(size as usize);
        File::open(&self.path)
            .and_then(|file| file.take(size).read_to_end(&mut bytes))
            .map_err(|error| error.to_string())?;
        Ok(bytes)
    }

    /// The same for every spelling of its path, and after a change of the current directory.
    pub(super) fn identity(&self) -> PathBuf {
        match self.mounted {
            Some(_) => mount_key(&self.path).into(),
            None => self.path.canonicalize().unwrap_or_else(|_| self.path.clone()),
        }
    }
}

/// The entries of each folder that has been searched, keyed by [`fold_name`].
#[derive(Default)]
pub(super) struct Listings(FxHashMap<PathBuf, FxHashMap<String, OsString>>);

impl Listings {
    /// The entry of a folder that has a name, in any letter case.
    pub fn entry(&mut self, folder: &Path, name: &OsStr, text: &TextDecoder) -> Option<PathBuf> {
        let exact = folder.join(name);
        if exact.exists() {
            return Some(exact);
        }
        let canonical = folder.join(".").canonicalize().ok()?;
        let listing = self.0.entry(canonical).or_insert_with_key(|folder| list(folder, text));
        listing.get(&fold_name(name.to_str()?)).map(|found| folder.join(found))
    }
}

fn list(folder: &Path, text: &TextDecoder) -> FxHashMap<String, OsString> {
    let mut names: Vec<OsString> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
    // So that the choice between two spellings is the same on every machine.
    names.sort_unstable();
    // A clone, because the name of an unrelated file must not decide the model's encoding.
    names.into_iter().map(|name| (fold_name(&text.clone().decode(name.as_encoded_bytes())), name)).collect()
}
