//! Buffer views that are compressed by meshoptimizer.

use gltf::json::Index;
use gltf::json::buffer::View;
use meshoptimizer_rs::codec::{Filter, Mode, decode_buffer_view};
use meshoptimizer_rs::{Limits, Workspace};
use serde_json::Value;

use super::document::{Document, section};
use super::json;
use crate::assets::Result;

/// The extension's object, under either of its names.
pub(super) fn compression_of(document: &Document, view: Index<View>) -> Option<&Value> {
    let names = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
    names
        .into_iter()
        .map(|name| document.extension("bufferViews", view, name))
        .find(|found| found.is_object())
}

pub(super) fn decompress(document: &Document, compression: &Value) -> Result<Vec<u8>> {
    let number = |name: &str| {
        compression[name].as_u64().ok_or_else(|| format!("its meshopt compression has no {name}"))
    };
    let (count, stride) = (number("count")?, number("byteStride")?);
    document.charge_decompressed(count.saturating_mul(stride))?;
    let buffer = document
        .buffer(json::index(&compression["buffer"]).ok_or("its meshopt compression has no buffer")?)?;
    let source = section(buffer, number("byteOffset").unwrap_or(0), number("byteLength")?);
    let source = source.ok_or("its meshopt data runs past the end of its buffer")?;
    let decode = || {
        let mode = Mode::parse(compression["mode"].as_str().unwrap_or_default())?;
        let filter = Filter::parse(compression["filter"].as_str().unwrap_or("NONE"))?;
        // The size has been checked against our own limit.
        let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, ..Limits::default() });
        decode_buffer_view(mode, filter, count as usize, stride as usize, source, &mut workspace)
    };
    decode().map_err(|error| format!("its meshopt data is damaged: {error}"))
}
