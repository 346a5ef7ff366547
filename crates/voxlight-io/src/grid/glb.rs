//! The voxels' outer faces as a glTF binary: whole-number corners, under a node that places them.

use std::io::{self, Write};

use glam::{UVec3, Vec3};
use serde_json::{Value, json};
use voxlight_scene::{BitGrid, VoxelGrid, srgb};

use super::Progress;
use super::faces::{Exposed, Face, QUAD, exposed};
use crate::Cause;
use crate::container::glb;
use crate::output::{GENERATOR, Output};

/// Whole numbers up to this are exact in `f32`.
pub(super) const MAX_SIDE: u32 = 1 << 24;

const POSITION_SIZE: u64 = size_of::<Vec3>() as u64;
const COLOR_SIZE: u64 = size_of::<[u16; 4]>() as u64;

/// What the JSON must say before any face is written.
struct Summary {
    faces: u64,
    min: UVec3,
    max: UVec3,
}

pub(super) fn write(
    output: &mut Output,
    grid: &VoxelGrid,
    progress: Progress,
) -> Result<(), Cause> {
    let summary = Summary::of(&grid.bits);
    let vertex_size = POSITION_SIZE + if grid.colors.is_empty() { 0 } else { COLOR_SIZE };
    let binary_size = summary.faces * (4 * vertex_size + size_of_val(&QUAD) as u64);
    glb::write_header(output, &document(grid, &summary, vertex_size), binary_size)?;
    if binary_size > 0 {
        write_vertices(output, grid, progress)?;
        for face in 0..summary.faces as u32 {
            output.write_all(bytemuck::bytes_of(&QUAD.map(|corner| 4 * face + corner)))?;
        }
    }
    Ok(())
}

impl Summary {
    fn of(bits: &BitGrid) -> Self {
        let none = Self { faces: 0, min: UVec3::MAX, max: UVec3::ZERO };
        exposed(bits).fold(none, |sum, Exposed { first_voxel, word, faces, .. }| Self {
            faces: sum.faces + u64::from(faces.iter().map(|mask| mask.count_ones()).sum::<u32>()),
            min: sum.min.min(first_voxel + UVec3::X * word.trailing_zeros()),
            max: sum.max.max(first_voxel + UVec3::X * word.ilog2() + 1),
        })
    }
}

fn write_vertices(output: &mut Output, grid: &VoxelGrid, progress: Progress) -> io::Result<()> {
    let linear = srgb::LINEAR.map(|value| (value * 65535.0).round() as u16);
    let mut z = u32::MAX;
    for word in exposed(&grid.bits) {
        if std::mem::replace(&mut z, word.first_voxel.z) != z {
            progress(f64::from(z) / f64::from(grid.bits.layout.dims.z));
        }
        for Face { corners, rank } in word.faces() {
            let color = grid
                .colors
                .get(rank)
                .map(|&[r, g, b, _]| [r, g, b, 255].map(|byte| linear[usize::from(byte)]));
            for corner in corners {
                output.write_all(bytemuck::bytes_of(&corner.as_vec3()))?;
                output.write_all(bytemuck::cast_slice(color.as_slice()))?;
            }
        }
    }
    Ok(())
}

fn document(grid: &VoxelGrid, summary: &Summary, vertex_size: u64) -> Value {
    let layout = grid.bits.layout;
    let mut document = json!({
        "asset": { "version": "2.0", "generator": GENERATOR },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{
            "name": "voxels",
            "translation": layout.origin.to_array(),
            "scale": ([layout.voxel_size; 3]),
            "extras": { "dims": layout.dims.to_array() },
        }],
    });
    // glTF has no empty meshes.
    if summary.faces == 0 {
        return document;
    }
    let (vertices, indices) = (4 * summary.faces, 6 * summary.faces);
    let (vertex_bytes, index_bytes) = (vertices * vertex_size, indices * 4);
    let mut attributes = json!({ "POSITION": 1 });
    let mut accessors = vec![
        json!({ "bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": indices }),
        json!({
            "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices,
            "min": summary.min.to_array(), "max": summary.max.to_array(),
        }),
    ];
    if !grid.colors.is_empty() {
        attributes["COLOR_0"] = accessors.len().into();
        accessors.push(json!({
            "bufferView": 0, "byteOffset": POSITION_SIZE, "componentType": 5123,
            "normalized": true, "type": "VEC4", "count": vertices,
        }));
    }
    document["nodes"][0]["mesh"] = 0.into();
    document["meshes"] =
        json!([{ "primitives": [{ "attributes": attributes, "indices": 0, "material": 0 }] }]);
    document["materials"] = json!([{ "pbrMetallicRoughness": { "metallicFactor": 0 } }]);
    document["accessors"] = accessors.into();
    document["bufferViews"] = json!([
        { "buffer": 0, "byteLength": vertex_bytes, "byteStride": vertex_size, "target": 34962 },
        { "buffer": 0, "byteOffset": vertex_bytes, "byteLength": index_bytes, "target": 34963 },
    ]);
    document["buffers"] = json!([{ "byteLength": vertex_bytes + index_bytes }]);
    document
}
