//! A file's JSON, and the bytes that it refers to.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};

use super::Result;
use crate::assets::file::{self, MAX_FILE_BYTES};

const SUPPORTED_EXTENSIONS: [&str; 3] =
    ["KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"];

const GLB_HEADER_BYTES: usize = 12;

pub(super) struct Document {
    pub root: Root,
    folder: PathBuf,
    /// Each is read when it is first needed.
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// The bytes in `buffers`, which could else name one large file many times over.
    buffered: Cell<u64>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = file::read(path)?;
        let (root, binary) =
            if bytes.starts_with(b"glTF") { parse_glb(&bytes)? } else { (parse(&bytes)?, None) };
        if !root.asset.version.starts_with("2.") {
            return Err(format!("it is glTF {}, and only version 2 is supported", root.asset.version));
        }
        if let Some(name) =
            root.extensions_required.iter().find(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str()))
        {
            return Err(format!("it requires the extension {name}, which is not supported"));
        }
        let mut buffers = vec![OnceCell::new(); root.buffers.len()];
        if let Some(binary) = binary
            && root.buffers.first().is_some_and(|buffer| buffer.uri.is_none())
        {
            buffers[0] = OnceCell::from(binary);
        }
        Ok(Self {
            root,
            folder: path.parent().unwrap_or(Path::new("")).into(),
            buffers,
            buffered: Cell::new(0),
        })
    }

    pub fn get<T>(&self, index: Index<T>, noun: &str) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| format!("{noun} {index} does not exist"))
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = self.get(index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        let bytes = section(buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        let bytes = bytes.ok_or_else(|| {
            format!(
                "buffer view {index} runs past the end of buffer {} ({} bytes)",
                view.buffer,
                buffer.len()
            )
        })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    fn buffer(&self, index: Index<json::Buffer>) -> Result<&[u8]> {
        let uri = &self.get(index, "buffer")?.uri;
        let slot = &self.buffers[index.value()];
        if let Some(bytes) = slot.get() {
            return Ok(bytes);
        }
        let uri = uri.as_ref().ok_or_else(|| format!("buffer {index} has no data"))?;
        let bytes = self.fetch(uri).map_err(|cause| format!("buffer {index}: {cause}"))?;
        self.buffered.update(|buffered| buffered + bytes.len() as u64);
        if self.buffered.get() > MAX_FILE_BYTES {
            return Err(format!("its buffers are over the limit of {MAX_FILE_BYTES} bytes"));
        }
        Ok(slot.get_or_init(|| bytes))
    }

    /// The bytes of a data URI, or of a file named relative to the model. Nothing else is followed.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").ok_or("its data URI is not base64")?;
            let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(encoded);
            return decoded.map_err(|error| format!("its base64 is damaged: {error}"));
        }
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        // This refuses schemes and drive letters, and `//host/share`, which Windows would fetch.
        if name.starts_with('/') || name.split('/').next().is_some_and(|first| first.contains(':')) {
            return Err(format!("\"{uri}\" is not a path relative to the model, and nothing else is opened"));
        }
        let path = self.folder.join(name);
        file::read(&path).map_err(|cause| format!("\"{}\": {cause}", path.display()))
    }
}

/// `length` bytes from `offset`, if there are so many.
pub(super) fn section(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn parse(text: &[u8]) -> Result<Root> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err("it is not a glTF or GLB file".into());
    }
    Root::from_slice(text).map_err(|error| format!("its JSON is not valid glTF: {error}"))
}

fn parse_glb(bytes: &[u8]) -> Result<(Root, Option<Vec<u8>>)> {
    // `Glb::from_slice` subtracts the header from this length without a check.
    let claimed =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length) as usize);
    let claimed = claimed.filter(|&length| length >= GLB_HEADER_BYTES).ok_or("its GLB header is damaged")?;
    let whole = bytes.get(..claimed);
    let whole = whole.ok_or_else(|| format!("it is cut short: {} of {claimed} bytes", bytes.len()))?;
    let glb = gltf::Glb::from_slice(whole).map_err(|error| format!("it is not a valid GLB file: {error}"))?;
    Ok((parse(&glb.json)?, glb.bin.map(Into::into)))
}
