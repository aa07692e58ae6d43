//! Buffer views that are compressed by meshoptimizer.

use gltf::json::Index;
use gltf::json::buffer::View;
use meshoptimizer_rs::{Error, Limits, Workspace, codec};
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
    let [mode, filter] = ["mode", "filter"].map(|name| compression[name].as_str());
    decode(source, count as usize, stride as usize, mode, filter)
        .map_err(|error| format!("its meshopt data is damaged: {error}"))
}

fn decode(
    source: &[u8],
    count: usize,
    stride: usize,
    mode: Option<&str>,
    filter: Option<&str>,
) -> std::result::Result<Vec<u8>, Error> {
    // The size has been checked against our own limit.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, ..Limits::default() });
    let mut bytes = match mode {
        Some("ATTRIBUTES") => codec::decode_vertex_buffer(count, stride, source, workspace),
        Some("TRIANGLES") => codec::decode_index_buffer(count, stride, source, workspace),
        Some("INDICES") => codec::decode_index_sequence(count, stride, source, workspace),
        _ => Err(Error::InvalidParameter),
    }?;
    match filter {
        None | Some("NONE") => Ok(()),
        Some("OCTAHEDRAL") => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        Some("QUATERNION") => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        Some("EXPONENTIAL") => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        Some("COLOR") => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        Some(_) => Err(Error::InvalidParameter),
    }?;
    Ok(bytes)
}
