//! A file's JSON, and the bytes that it refers to.

use std::cell::Cell;
use std::cell::OnceCell;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};
use serde_json::Value;

use super::json::parse;
use super::{draco, meshopt};
use crate::assets::Result;
use crate::assets::file::MAX_FILE_BYTES;
use crate::assets::folder::ModelFolder;
use crate::assets::memory::require_memory;
use crate::assets::warnings::Warnings;

const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

pub(in crate::assets) struct Document {
    pub root: Root,
    /// The cameras, `extensions` and `extras`, where they are in the file's JSON.
    pub(super) untyped: Value,
    pub(super) folder: Rc<ModelFolder>,
    /// Each is read when it is first needed, and not tried again.
    buffers: Vec<OnceCell<Result<Vec<u8>>>>,
    /// The same for each buffer view that is compressed.
    decompressed: Vec<OnceCell<Result<Vec<u8>>>>,
    decompressed_bytes: Cell<u64>,
}

impl Document {
    pub fn new(mut bytes: Vec<u8>, folder: Rc<ModelFolder>, warnings: &mut Warnings) -> Result<Self> {
        let (text, binary) =
            if bytes.starts_with(b"glTF") { glb_chunks(&bytes)? } else { (0..bytes.len(), None) };
        let (root, untyped) = parse(&folder.text.decode(&bytes[text]), warnings)?;
        let mut buffers = vec![OnceCell::new(); root.buffers.len()];
        if let Some(binary) = binary
            && root.buffers.first().is_some_and(|buffer| buffer.uri.is_none())
        {
            bytes.truncate(binary.end);
            bytes.drain(..binary.start);
            buffers[0] = OnceCell::from(Ok(bytes));
        }
        let decompressed = vec![OnceCell::new(); root.buffer_views.len()];
        let mut document =
            Self { root, untyped, folder, buffers, decompressed, decompressed_bytes: Cell::new(0) };
        draco::decompress_all(&mut document)?;
        Ok(document)
    }

    /// An extension of one item of a list, such as `nodes`. It is null if there is none.
    pub(super) fn extension<T>(&self, list: &str, index: Index<T>, name: &str) -> &Value {
        &self.untyped[list][index.value()]["extensions"][name]
    }

    /// Counts bytes that are about to be decompressed against the limit.
    pub(super) fn charge_decompressed(&self, bytes: u64) -> Result<()> {
        self.decompressed_bytes.update(|total| total.saturating_add(bytes));
        if self.decompressed_bytes.get() > MAX_FILE_BYTES {
            return Err(format!("its data decompresses to more than the limit of {MAX_FILE_BYTES} bytes"));
        }
        require_memory(2 * bytes)
    }

    /// Adds a buffer of decompressed bytes, and a view of it.
    pub(super) fn add_view(&mut self, bytes: Vec<u8>) -> Index<json::buffer::View> {
        let byte_length = bytes.len().into();
        let buffer = self.root.push(json::Buffer {
            byte_length,
            name: None,
            uri: None,
            extensions: None,
            extras: Default::default(),
        });
        self.buffers.push(OnceCell::from(Ok(bytes)));
        self.decompressed.push(OnceCell::new());
        self.root.push(json::buffer::View {
            buffer,
            byte_length,
            byte_offset: None,
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: Default::default(),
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
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        if let Some(compression) = meshopt::compression_of(self, index) {
            let decompress = || {
                meshopt::decompress(self, compression)
                    .map_err(|cause| format!("buffer view {index}: {cause}"))
            };
            return Ok((
                self.decompressed[index.value()].get_or_init(decompress).as_deref().map_err(String::clone)?,
                stride,
            ));
        }
        let buffer = self.buffer(view.buffer)?;
        let bytes = section(buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        let bytes = bytes.ok_or_else(|| {
            format!(
                "buffer view {index} runs past the end of buffer {} ({} bytes)",
                view.buffer,
                buffer.len()
            )
        })?;
        Ok((bytes, stride))
    }

    pub(super) fn buffer(&self, index: Index<json::Buffer>) -> Result<&[u8]> {
        let json::Buffer { uri, byte_length, .. } = self.get(index, "buffer")?;
        let read = || {
            let uri = uri.as_ref().ok_or_else(|| format!("buffer {index} has no data"))?;
            let (bytes, _) =
                self.fetch(uri, ModelFolder::find).map_err(|cause| format!("buffer {index}: {cause}"))?;
            if (bytes.len() as u64) < byte_length.0 {
                return Err(format!(
                    "buffer {index} is cut short: {} of {} bytes",
                    bytes.len(),
                    byte_length.0
                ));
            }
            Ok(bytes)
        };
        self.buffers[index.value()].get_or_init(read).as_deref().map_err(String::clone)
    }

    /// The bytes of a data URI, or the bytes and the path of a file that `find` finds.
    pub fn fetch(
        &self,
        uri: &str,
        find: fn(&ModelFolder, &str) -> Result<PathBuf>,
    ) -> Result<(Vec<u8>, Option<PathBuf>)> {
        let unescaped = |text| percent_encoding::percent_decode_str(text);
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, encoded) = data.split_once(";base64,").ok_or("its data URI is not base64")?;
            require_memory(3 * encoded.len() as u64)?;
            let encoded: Vec<u8> = unescaped(encoded).filter(|byte| !byte.is_ascii_whitespace()).collect();
            let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(encoded);
            return Ok((decoded.map_err(|error| format!("its base64 is damaged: {error}"))?, None));
        }
        // Not every exporter escapes its names, so a `%` may be literal.
        let name = self.folder.text.decode(&unescaped(uri).collect::<Vec<_>>()).into_owned();
        let path = find(&self.folder, &name).or_else(|cause| find(&self.folder, uri).map_err(|_| cause))?;
        Ok((self.folder.read(&path)?, Some(path)))
    }
}

/// `length` bytes from `offset`, if there are so many.
pub(super) fn section(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// Where the JSON and any binary chunk are in a GLB file.
fn glb_chunks(bytes: &[u8]) -> Result<(Range<usize>, Option<Range<usize>>)> {
    // `Glb::from_slice` subtracts the header from this length without a check.
    let claimed =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length) as usize);
    let claimed = claimed.filter(|&length| length >= GLB_HEADER_BYTES).ok_or("its GLB header is damaged")?;
    let whole = bytes.get(..claimed);
    let whole = whole.ok_or_else(|| format!("it is cut short: {} of {claimed} bytes", bytes.len()))?;
    let glb = gltf::Glb::from_slice(whole).map_err(|error| format!("it is not a valid GLB file: {error}"))?;
    let text = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES..GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + glb.json.len();
    let start = text.end + CHUNK_HEADER_BYTES;
    Ok((text, glb.bin.map(|binary| start..start + binary.len())))
}
