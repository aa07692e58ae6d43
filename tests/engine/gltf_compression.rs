//! Models that are compressed with meshopt or Draco, or whose images are WebP or KTX2.

use b3d_api::*;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute,
};
use fastrand::Rng;
use meshoptimizer_rs::{Workspace, codec};
use serde_json::json;

use crate::gltf_damage::{number_pointers, survives};
use crate::gltf_fixture::*;
use crate::image_files::{encoded, ktx2_of_quarters};
use crate::support::*;

const POSITIONS: [f32; 12] = [-2.0, -2.0, 0.0, 2.0, -2.0, 0.0, 2.0, 2.0, 0.0, -2.0, 2.0, 0.0];
const UVS: [f32; 8] = [0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0];
const INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn meshopt(extension: &str) -> Fixture {
    let (mut file, workspace) = (Fixture::textured_square(), &mut Workspace::default());
    let vertices =
        codec::encode_vertex_buffer(&bytes_of(&POSITIONS), 4, 12, Default::default(), workspace).unwrap();
    let indices = codec::encode_index_buffer(&INDICES, Default::default(), workspace).unwrap();
    for (view, bytes, mode, count, stride) in
        [(0, vertices, "ATTRIBUTES", 4, 12), (1, indices, "TRIANGLES", 6, 2)]
    {
        let packed = file.view(&bytes);
        let mut compression = file.json["bufferViews"][packed].clone();
        (compression["mode"], compression["count"], compression["byteStride"]) =
            (mode.into(), count.into(), stride.into());
        file.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {extension: compression}});
    }
    // The fallback buffer has no data.
    file.json["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 48}));
    file.json["extensionsRequired"] = json!([extension]);
    file
}

fn draco() -> Fixture {
    let mut mesh = Mesh::new();
    for (kind, width, floats) in
        [(GeometryAttributeType::Position, 3, &POSITIONS[..]), (GeometryAttributeType::TexCoord, 2, &UVS)]
    {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, width, DataType::Float32, false, 4);
        attribute.buffer_mut().write(0, &bytes_of(floats));
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(2);
    mesh.set_faces_from_flat_indices(&INDICES);
    let (mut encoder, mut bytes) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut bytes).unwrap();

    let mut file = Fixture::textured_square();
    let compression =
        json!({"bufferView": file.view(bytes.data()), "attributes": {"POSITION": 0, "TEXCOORD_0": 1}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": compression});
    (0..3).for_each(|accessor| {
        _ = file.json["accessors"][accessor].as_object_mut().unwrap().remove("bufferView")
    });
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

fn with_image(extension: &str, bytes: &[u8]) -> Fixture {
    let mut file = Fixture::textured_square();
    file.json["images"][0] = json!({"bufferView": file.view(bytes)});
    file.json["textures"][0] = json!({"sampler": 0, "extensions": {extension: {"source": 0}}});
    file.json["extensionsRequired"] = json!([extension]);
    file
}

fn every_kind() -> [Fixture; 5] {
    [
        meshopt("EXT_meshopt_compression"),
        meshopt("KHR_meshopt_compression"),
        draco(),
        with_image("EXT_texture_webp", &encoded(quarters(), image::ImageFormat::WebP)),
        with_image("KHR_texture_basisu", &ktx2_of_quarters()),
    ]
}

#[test]
fn a_compressed_model_looks_like_the_plain_one() {
    off_screen(|_| {
        for file in every_kind() {
            let models =
                [file.load("compressed.glb"), at(file.load_animated("compressed.glb"), 0.0, 20.0, 0.0)];
            frame();
            assert_quarters();
            assert_color_at(2.3, 0.0, BACKGROUND);

            models.iter().for_each(|&model| assert_near(b3d_get_mesh_bounds(model).1, [2.0, 2.0, 0.0]));
            models.into_iter().for_each(b3d_free_entity);
        }
    });
}

#[test]
fn damage_to_compressed_data_or_to_its_description_never_panics() {
    let (mut random, mut outcomes) = (Rng::with_seed(2), [0; 2]);
    let plain = Fixture::textured_square().buffer.len();
    let mut load =
        |file: Fixture| outcomes[usize::from(survives(file.save_glb("damaged-compression.glb")))] += 1;
    for sound in every_kind() {
        for _ in 0..150 {
            let mut file = sound.clone();
            (0..random.usize(1..3)).for_each(|_| {
                file.buffer[random.usize(plain..sound.buffer.len())] =
                    [0, 255, random.u8(..)][random.usize(..3)]
            });
            load(file);
        }
        for pointer in number_pointers(&sound.json, String::new())
            .into_iter()
            .filter(|it| it.contains("extensions") || it.contains("count"))
        {
            for number in [0, 1, 7, 1 << 31, u64::MAX] {
                let mut file = sound.clone();
                *file.json.pointer_mut(&pointer).unwrap() = number.into();
                load(file);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
