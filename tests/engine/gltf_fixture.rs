//! Writes glTF files for the tests to load.

use std::io::Cursor;
use std::path::PathBuf;

use b3d_api::glam::Mat4;
use b3d_api::{Entity, Vec3, b3d_load_anim_mesh, b3d_load_mesh};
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
            "animations": [],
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

    /// The square, with an embedded image of four colours.
    pub fn textured_square() -> Self {
        let mut file = Self::square();
        file.json["images"] = json!([{"bufferView": file.view(&png_of_quarters()), "mimeType": "image/png"}]);
        file.json["textures"] = json!([{"source": 0, "sampler": 0}]);
        file.json["samplers"] = json!([{"magFilter": 9728}]);
        file.json["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0}});
        file
    }

    /// The square with a skin. Its lower corners follow the joint "Base" at (0, -2, 0), and its upper ones
    /// that joint's child "Top" at the origin. The nodes are the mesh, "Base" and "Top", in that order.
    pub fn skinned_square() -> Self {
        let mut file = Self::square();
        let binds = [Mat4::from_translation(2.0 * Vec3::Y), Mat4::IDENTITY].map(|bind| bind.to_cols_array());
        let binds = file.accessor(&bytes_of(binds.as_flattened()), FLOAT, "MAT4", 2);
        file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
        file.json["nodes"] = json!([
            {"name": "Sheet", "mesh": 0, "skin": 0},
            {"name": "Base", "translation": [0, -2, 0], "children": [2]},
            {"name": "Top", "translation": [0, 2, 0]},
        ]);
        file.json["scenes"][0]["nodes"] = json!([0, 1]);
        file.bind(0, [0, 0, 1, 1].map(|joint| ([joint, 0, 0, 0], [1.0, 0.0, 0.0, 0.0])));
        file
    }

    /// Gives the square's corners a set of joints and weights.
    pub fn bind(&mut self, set: u32, corners: [([u8; 4], [f32; 4]); 4]) {
        let joints = self.accessor(corners.map(|corner| corner.0).as_flattened(), UNSIGNED_BYTE, "VEC4", 4);
        let weights =
            self.accessor(&bytes_of(corners.map(|corner| corner.1).as_flattened()), FLOAT, "VEC4", 4);
        self.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        self.primitive()["attributes"][format!("WEIGHTS_{set}")] = weights.into();
    }

    /// Adds a clip that moves one property of one node.
    pub fn clip(
        &mut self,
        name: &str,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[f32],
    ) {
        let (kind, width) = if path == "rotation" {
            ("VEC4", 4)
        } else if path == "weights" {
            ("SCALAR", 1)
        } else {
            ("VEC3", 3)
        };
        let input = self.accessor(&bytes_of(times), FLOAT, "SCALAR", times.len());
        let output = self.accessor(&bytes_of(values), FLOAT, kind, values.len() / width);
        let animation = json!({
            "name": name,
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        });
        self.push("animations", animation);
    }

    /// Gives the square a morph target that moves each of its corners.
    pub fn morph_target(&mut self, name: &str, shifts: [[f32; 3]; 4]) {
        let target = json!({"POSITION": self.accessor(&bytes_of(shifts.as_flattened()), FLOAT, "VEC3", 4)});
        let append = |list: &mut Value, item| {
            *list = list.as_array().into_iter().flatten().cloned().chain([item]).collect()
        };
        append(&mut self.primitive()["targets"], target);
        append(&mut self.json["meshes"][0]["extras"]["targetNames"], name.into());
    }

    /// Makes the last two clips one.
    pub fn join_clips(&mut self) {
        let clips = self.json["animations"].as_array_mut().unwrap();
        let (mut last, clip) = (clips.pop().unwrap(), clips.last_mut().unwrap());
        last["channels"][0]["sampler"] = clip["samplers"].as_array().unwrap().len().into();
        for list in ["channels", "samplers"] {
            clip[list].as_array_mut().unwrap().push(last[list][0].take());
        }
    }

    pub fn load(&self, name: &str) -> Entity {
        b3d_load_mesh(self.save_glb(name), 0).checked().unwrap()
    }

    pub fn load_animated(&self, name: &str) -> Entity {
        b3d_load_anim_mesh(self.save_glb(name), 0).checked().unwrap()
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
