//! Files that are damaged, that claim false sizes, or that name absolute paths and URLs.

use std::io::ErrorKind;
use std::net::TcpListener;

use b3d_api::*;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::gltf_fixture::*;
use crate::support::*;

#[test]
fn each_fault_gives_the_path_and_the_cause() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "only version 2"),
        ("/extensionsRequired", json!(["KHR_gaussian_splatting"]), "KHR_gaussian_splatting"),
        ("/scene", json!(9), "scene 9 does not exist"),
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), "its own ancestor"),
        ("/nodes/0", json!({"mesh": 0, "scale": [1e30, 1, 1]}), "beyond the limit"),
        ("/nodes/0/mesh", json!("zero"), "not valid glTF"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(50), "accessor 50 does not exist"),
        ("/meshes/0/primitives/0/indices", json!(0), "unsigned integers"),
        ("/meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}, "mode": 0}), "only points or lines"),
        ("/accessors/0/count", json!(5), "past the end of its buffer view"),
        (
            "/accessors/0",
            json!({"count": 4e9 as u64, "componentType": FLOAT, "type": "VEC3"}),
            "more than the limit",
        ),
        ("/accessors/1/componentType", json!(1234), "unknown type"),
        ("/accessors/2/count", json!(3), "3 elements where 4 are needed"),
        ("/bufferViews/1/byteOffset", json!(0), "uses vertex 49152"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "past the end of buffer 0"),
        ("/buffers/0", json!({"byteLength": 99, "uri": "data:;base64,AAAA"}), "cut short: 3 of 99"),
        ("/buffers/0", json!({"byteLength": 1, "uri": "gone.bin"}), "gone.bin"),
        ("/buffers/0", json!({"byteLength": 1, "uri": "data:;base64,!"}), "base64"),
    ] {
        let mut file = Fixture::square();
        file.json["extensionsRequired"] = json!([]);
        *file.json.pointer_mut(pointer).unwrap() = value;
        let error = b3d_load_mesh(file.save_glb("fault.glb"), 0).checked().unwrap_err().to_string();
        assert!(error.contains("fault.glb") && error.contains(cause), "{pointer}: {error}");
    }
    assert_eq!(b3d_get_children(Entity::WORLD), []);
}

#[test]
fn a_small_file_cannot_multiply_into_a_huge_mesh() {
    let mut file = Fixture::square();
    file.json["accessors"][0] = json!({"count": 1_000_000, "componentType": FLOAT, "type": "VEC3"});
    file.json["nodes"] = vec![json!({"mesh": 0}); 1000].into();
    file.json["scenes"][0]["nodes"] = (0..1000).collect();
    assert_eq!(b3d_load_mesh(file.save_glb("multiplied.glb"), 0), Entity::NULL);
    assert_error("more than the limit of 16777216 vertices");
}

#[test]
fn an_accessor_may_have_no_more_sparse_values_than_elements() {
    let mut file = Fixture::square();
    let (indices, values) = (file.view(&[0, 1, 2, 3, 3]), file.view(&bytes_of(&[0.5; 10])));
    for count in [4, 5] {
        file.json["accessors"][2]["sparse"] = json!({
            "count": count,
            "indices": {"bufferView": indices, "componentType": UNSIGNED_BYTE},
            "values": {"bufferView": values},
        });
        assert_eq!(b3d_load_mesh(file.save_glb("too-sparse.glb"), 0).is_null(), count == 5);
    }
    assert_error("accessor 2 has 5 sparse values for only 4 elements");
}

#[test]
fn a_reference_that_is_not_a_relative_path_is_not_followed() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let (file, address) = (Fixture::square(), server.local_addr().unwrap());
    let absolute = write("absolute.bin", &file.buffer).display().to_string();
    for uri in [
        format!("http://{address}/a.bin"),
        format!("//{address}/a.bin"),
        format!("file://{absolute}"),
        absolute,
    ] {
        assert_eq!(b3d_load_mesh(write("remote.gltf", file.gltf(&uri)), 0), Entity::NULL);
        assert_error("not a path relative to the model");
    }
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let glb = Fixture::square().glb();
    for length in 0..glb.len() {
        assert_eq!(b3d_load_mesh(write("short.glb", &glb[..length]), 0), Entity::NULL);
        assert_error("short.glb");
    }
}

/// Loads a file that may be damaged, and returns whether it loaded. A mesh that loads must be usable.
pub fn survives(path: std::path::PathBuf) -> bool {
    let Ok(mesh) = b3d_load_mesh(path, 0).checked() else { return false };
    let (min, max) = b3d_get_mesh_bounds(mesh);
    assert!(min.is_finite() && max.is_finite() && b3d_count_triangles(mesh) > 0);
    b3d_update_normals(mesh);
    b3d_free_entity(mesh);
    true
}

#[test]
fn random_damage_to_the_bytes_never_panics() {
    let (glb, mut random) = (Fixture::textured_square().glb(), Rng::with_seed(1));
    let loaded = (0..1000).filter(|round| {
        let mut damaged = glb.clone();
        // The header is small, and would otherwise be damaged too seldom.
        let reach = if round % 4 == 0 { 20 } else { glb.len() };
        (0..random.usize(1..3))
            .for_each(|_| damaged[random.usize(..reach)] = [0, random.u8(..)][random.usize(..2)]);
        survives(write("damaged.glb", damaged))
    });
    assert!((1..999).contains(&loaded.count()));
}

pub fn number_pointers(value: &Value, pointer: String) -> Vec<String> {
    match value {
        Value::Number(_) => vec![pointer],
        Value::Array(items) => {
            (0..).zip(items).flat_map(|(n, item)| number_pointers(item, format!("{pointer}/{n}"))).collect()
        }
        Value::Object(map) => {
            map.iter().flat_map(|(key, item)| number_pointers(item, format!("{pointer}/{key}"))).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn no_value_of_any_number_in_the_json_panics() {
    let mut sound = Fixture::textured_square();
    sound.json["bufferViews"][0]["byteStride"] = 12.into();
    sound.json["accessors"][0]["byteOffset"] = 0.into();
    sound.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": 1, "byteOffset": 0, "componentType": UNSIGNED_SHORT},
        "values": {"bufferView": 0, "byteOffset": 0},
    });
    assert!(survives(sound.save_glb("numbers.glb")));
    let mut refused = 0;
    for pointer in number_pointers(&sound.json, String::new()) {
        for number in [0, 1, 3, 7, 5120, 5125, 5126, 1 << 31, u64::from(u32::MAX), u64::MAX] {
            let mut file = sound.clone();
            *file.json.pointer_mut(&pointer).unwrap() = number.into();
            refused += usize::from(!survives(file.save_glb("numbers.glb")));
        }
    }
    assert!(refused > 100);
}
