//! Writes glTF files for the tests to load.

use std::io::Cursor;
use std::path::PathBuf;

use base64::Engine;
use serde_json::{Value, json};

use crate::support::{quarters, write};

pub const UNSIGNED_BYTE: u32 = 5121;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const FLOAT: u32 = 5126;

#[derive(Clone)]
pub struct Fixture {
    pub json: Value,
    pub buffer: Vec<u8>,
}

pub fn bytes_of(floats: &[f32]) -> Vec<u8> {
    floats.iter().flat_map(|float| float.to_le_bytes()).collect()
}

pub fn png_of_quarters() -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    quarters().write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

impl Fixture {
    /// An unlit square from -2 to 2 that faces the file's +Z, and has no normals. Its corners go
    /// anticlockwise from the bottom left.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "materials": [{"extensions": {"KHR_materials_unlit": {}}}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        let corners = [-2.0, -2.0, 0.0, 2.0, -2.0, 0.0, 2.0, 2.0, 0.0, -2.0, 2.0, 0.0];
        let positions = file.accessor(&bytes_of(&corners), FLOAT, "VEC3", 4);
        let indices = file.accessor(&[0, 0, 1, 0, 2, 0, 0, 0, 2, 0, 3, 0], UNSIGNED_SHORT, "SCALAR", 6);
        let uvs = file.accessor(&bytes_of(&[0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0]), FLOAT, "VEC2", 4);
        let attributes = json!({"POSITION": positions, "TEXCOORD_0": uvs});
        file.json["meshes"] =
            json!([{"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}]);
        file
    }

    /// The square, wearing an embedded image of four colours.
    pub fn textured_square() -> Self {
        let mut file = Self::square();
        file.json["images"] = json!([{"bufferView": file.view(&png_of_quarters()), "mimeType": "image/png"}]);
        file.json["textures"] = json!([{"source": 0, "sampler": 0}]);
        file.json["samplers"] = json!([{"magFilter": 9728}]);
        file.json["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let accessor =
            json!({"bufferView": self.view(bytes), "componentType": component, "type": kind, "count": count});
        self.push("accessors", accessor)
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.buffer.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    pub fn save_glb(&self, name: &str) -> PathBuf {
        write(name, self.glb())
    }

    /// The text of a `.gltf` file whose buffer is at `uri`.
    pub fn gltf(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}")
    }

    pub fn data_uri(&self) -> String {
        format!(
            "data:application/octet-stream;base64,{}",
            base64::prelude::BASE64_STANDARD.encode(&self.buffer)
        )
    }
}
