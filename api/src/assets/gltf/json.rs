//! Parses a file's JSON, in every form that the format allows and not only those that the `gltf` crate does.

use gltf::json::{Index, Root};
use serde_json::{Map, Value};

use crate::assets::Result;
use crate::assets::builder::check_count;
use crate::assets::memory::require_memory;
use crate::assets::warnings::Warnings;

/// The most values in the JSON. Each takes many times the memory of its text.
const MAX_VALUES: usize = 1 << 24;

/// What parsing takes for a value, and for an object besides, in bytes.
const VALUE_BYTES: u64 = 128;
const OBJECT_BYTES: u64 = 1400;

const SUPPORTED_EXTENSIONS: [&str; 15] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Returns the core of the format, and all that is read untyped: a tree of the same shape, with only the cameras, the `extensions` and the `extras`.
pub(super) fn parse(text: &str, warnings: &mut Warnings) -> Result<(Root, Value)> {
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count() as u64;
    let values = count(b",{[");
    check_count(values, MAX_VALUES, "JSON values")?;
    require_memory(text.len() as u64 + VALUE_BYTES * values + OBJECT_BYTES * count(b"{"))?;
    let invalid = |error| format!("its JSON is not valid glTF: {error}");
    // Some exporters pad a GLB's JSON with zeros in place of spaces.
    let mut json: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(invalid)?;

    // These checks come first, because a file that fails them would probably fail to deserialise too.
    let version = json["asset"]["version"].as_str().ok_or("it is JSON with no glTF version")?;
    if !version.starts_with("2.") {
        return Err(format!("it is glTF {version}, and only version 2 is supported"));
    }
    let unsupported = |list: &str| {
        json[list]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .filter(|name| !SUPPORTED_EXTENSIONS.contains(name))
    };
    // A model is still usable without a refinement of its materials.
    let lacking: Vec<&str> =
        unsupported("extensionsRequired").filter(|name| !name.starts_with("KHR_materials_")).collect();
    if !lacking.is_empty() {
        return Err(format!("it requires the extension {}, which is not supported", lacking.join(" and ")));
    }

    for name in unsupported("extensionsUsed").chain(unsupported("extensionsRequired")) {
        warnings.leave_out(format!("the extension {name}"));
    }
    normalise(&mut json);
    let cameras = json.as_object_mut().and_then(|members| members.remove("cameras"));
    let mut untyped = split_off_untyped(&mut json);
    untyped["cameras"] = cameras.unwrap_or_default();
    Ok((serde_json::from_value(json).map_err(invalid)?, untyped))
}

/// Moves every `extensions` and `extras` to a tree of the same shape, which is null where there are none. They may hold anything, and the
/// `gltf` crate refuses much of that.
fn split_off_untyped(json: &mut Value) -> Value {
    match json {
        Value::Array(items) if items.iter().any(Value::is_object) => {
            items.iter_mut().map(split_off_untyped).collect()
        }
        Value::Object(members) => {
            let mut untyped = Map::from_iter(
                ["extensions", "extras"].into_iter().filter_map(|key| members.remove_entry(key)),
            );
            for (key, member) in members {
                let inner = split_off_untyped(member);
                if !inner.is_null() {
                    untyped.insert(key.clone(), inner);
                }
            }
            if untyped.is_empty() { Value::Null } else { untyped.into() }
        }
        _ => Value::Null,
    }
}

/// A number that is kept from `low` to `high`, or a default.
pub(super) fn number(json: &Value, default: f32, low: f32, high: f32) -> f32 {
    json.as_f64().map_or(default, |number| (number as f32).clamp(low, high))
}

/// Numbers from 0 to 1, each of which is 1 by default.
pub(super) fn factors<const N: usize>(json: &Value) -> [f32; N] {
    std::array::from_fn(|index| number(&json[index], 1.0, 0.0, 1.0))
}

pub(super) fn index<T>(json: &Value) -> Option<Index<T>> {
    Some(Index::new(json.as_u64()?.try_into().ok()?))
}

fn normalise(json: &mut Value) {
    make_integers(json);
    for scene in items(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    // An extension's image is used where there is no plain one.
    for texture in
        items(json, "textures").filter(|texture| texture.is_object() && texture["source"].is_null())
    {
        let source = ["EXT_texture_webp", "KHR_texture_basisu"]
            .into_iter()
            .find_map(|name| texture["extensions"][name].get("source"));
        if let Some(source) = source.cloned() {
            texture["source"] = source;
        }
    }
    // Drops the channels of extensions, which have no target node.
    for channels in
        items(json, "animations").filter_map(|animation| animation.get_mut("channels")?.as_array_mut())
    {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
}

fn items<'a>(json: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

/// An integer may be written `3.0` or `3e0`. The parser has bounded the depth.
fn make_integers(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(members) => members.values_mut().for_each(make_integers),
        _ => {
            if let Some(whole) = json.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *json = (whole as u32).into();
            }
        }
    }
}
