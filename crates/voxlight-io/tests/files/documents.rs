//! Builds glTF files.

use serde_json::{Value, json};
use voxlight_io::{Asset, Error};

use crate::Folder;

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub struct Document {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Document {
    /// One node with one mesh, whose positions are accessor 0.
    pub fn new(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
            "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut document = Self { json, binary: Vec::new() };
        document.floats(positions);
        document
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod, const N: usize>(
        &mut self,
        component: u32,
        values: &[[T; N]],
    ) -> usize {
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(bytemuck::cast_slice(values));
        let accessor = json!({ "bufferView": view, "componentType": component, "type": shape, "count": values.len() });
        self.push("accessors", accessor)
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        self.accessor(5126, values)
    }

    /// Adds an animation of one property, with keyframes at 1 s and 3 s.
    pub fn animate<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        values: &[[f32; N]],
    ) {
        let (input, output) = (self.floats(&[[1.0], [3.0]]), self.floats(values));
        if self.json["animations"].is_null() {
            self.json["animations"] = json!([]);
        }
        let animation = json!({
            "channels": [{ "sampler": 0, "target": { "node": node, "path": path } }],
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
        });
        self.push("animations", animation);
    }

    /// As [`Self::animate`], through `KHR_animation_pointer`.
    pub fn point<const N: usize>(
        &mut self,
        pointer: &str,
        interpolation: &str,
        values: &[[f32; N]],
    ) {
        self.animate(0, "pointer", interpolation, values);
        let animation = self.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
        let extensions = json!({ "KHR_animation_pointer": { "pointer": pointer } });
        animation["channels"][0]["target"] = json!({ "path": "pointer", "extensions": extensions });
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let size = 28 + json.len() + self.binary.len();
        let header = [*b"glTF", word(2), word(size), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    pub fn load(&self) -> Result<Asset, Error> {
        Folder::new().load("scene.glb", self.glb())
    }
}

/// [`TRIANGLE`] under node 0, with vertex 1 on joint node 1 and vertex 2 half on it.
pub fn skinned() -> Document {
    let mut document = Document::new(&TRIANGLE);
    let joints = document.accessor(5121, &[[0u8, 1, 0, 0]; 3]);
    let weights =
        document.floats(&[[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]);
    let binds = [glam::Vec3::ZERO, glam::Vec3::NEG_X].map(glam::Mat4::from_translation);
    let binds = document.floats(&binds.map(|matrix| matrix.to_cols_array()));
    document.primitive()["attributes"] =
        json!({ "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights });
    document.json["skins"] = json!([{ "joints": [2, 1], "inverseBindMatrices": binds }]);
    document.json["nodes"] = json!([
        { "mesh": 0, "skin": 0, "translation": [9, 9, 9] },
        { "translation": [1, 0, 0] },
        { "children": [1] },
    ]);
    document.animate(1, "translation", "LINEAR", &[[1.0, 0.0, 0.0], [1.0, 0.0, 100.0]]);
    document
}
