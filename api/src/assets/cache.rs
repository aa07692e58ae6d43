//! Shares the results of loading a file for as long as anything uses them.
//!
//! It holds only weak references. Meshes and pixels are copied on write, which also detaches them from here.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use b3d_render::Sampler;
use rustc_hash::FxHashMap;

use super::image::ImageContent;
use super::load::{Asset, AssetKind, LoadRecord, load};
use super::preload::Preloader;
use super::{FileSystem, Image, MeshData, Pixels, Result, Rig};

enum WeakAsset {
    Mesh(Weak<MeshData>),
    Rig(Weak<Rig>),
    Pixels(Weak<Pixels>),
}

impl WeakAsset {
    fn of(asset: &Asset) -> Self {
        match asset {
            Asset::Mesh(mesh) => Self::Mesh(Rc::downgrade(mesh)),
            Asset::Rig(rig) => Self::Rig(Rc::downgrade(rig)),
            Asset::Pixels(pixels) => Self::Pixels(Rc::downgrade(pixels)),
        }
    }

    fn upgrade(&self) -> Option<Asset> {
        match self {
            Self::Mesh(mesh) => mesh.upgrade().map(Asset::Mesh),
            Self::Rig(rig) => rig.upgrade().map(Asset::Rig),
            Self::Pixels(pixels) => pixels.upgrade().map(Asset::Pixels),
        }
    }
}

#[derive(Default)]
pub(crate) struct AssetCache {
    pub files: FileSystem,
    pub preloader: Preloader,
    /// By the identity of the file.
    loaded: FxHashMap<(PathBuf, AssetKind), (WeakAsset, LoadRecord)>,
    /// By the digest of the pixels, so that models which name one picture share it too.
    contents: FxHashMap<(u128, Sampler), Weak<ImageContent>>,
}

impl AssetCache {
    /// The asset that is of the `kind`, and its warnings.
    pub fn load(&mut self, path: &Path, kind: AssetKind) -> Result<(Asset, Vec<String>)> {
        let file = self.files.locate(path);
        let key = (file.identity(), kind);
        let preloaded = self.preloader.take(&key);
        if let Some((asset, record)) = self.loaded.get(&key)
            && let Some(asset) = asset.upgrade()
            && record.is_current(&self.files, &file)
        {
            return Ok((asset, record.warnings.clone()));
        }
        let (asset, record) = match preloaded.filter(|(_, record)| record.is_current(&self.files, &file)) {
            Some(loaded) => loaded,
            None => load(&self.files, &file, kind, Arc::default())?,
        };
        asset.images().into_iter().for_each(|image| self.share(image));
        let warnings = record.warnings.clone();
        drop_dead(&mut self.loaded, |(asset, _)| asset.upgrade().is_some());
        self.loaded.insert(key, (WeakAsset::of(&asset), record));
        Ok((asset, warnings))
    }

    pub fn preload(&mut self, path: &Path, kind: AssetKind) -> Result<()> {
        self.preloader.start(&self.files, self.files.locate(path), kind)
    }

    /// Gives a new image the pixels and the uploads of an equal one, if there is one.
    pub fn share(&mut self, image: &Image) {
        let key = (image.pixels().digest(), image.sampler);
        match self.contents.get(&key).and_then(Weak::upgrade) {
            Some(known) => image.set_content(known),
            None => {
                drop_dead(&mut self.contents, |content| content.strong_count() > 0);
                self.contents.insert(key, Rc::downgrade(&image.content()));
            }
        }
    }
}

/// Before a map would grow, so that the mean cost of an insertion is constant.
fn drop_dead<K: Eq + Hash, V>(map: &mut FxHashMap<K, V>, is_alive: impl Fn(&V) -> bool) {
    if map.len() == map.capacity() {
        map.retain(|_, value| is_alive(value));
        map.reserve(map.len());
    }
}
