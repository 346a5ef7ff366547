//! Writes a grid as tiles, centred on the world's origin.

use std::io::{self, Seek, SeekFrom, Write};

use glam::{IVec3, UVec3, Vec3Swizzles};
use voxlight_scene::{GridLayout, VoxelGrid};

use super::palette::Palette;
use super::{DIMS_KEY, MODEL_SIDE, ORIGIN_KEY, VOXEL_SIZE_KEY, centred_corner};
use crate::Cause;
use crate::error::fail;
use crate::grid::{Progress, triple};
use crate::output::Output;

/// Sizes in the file are signed 32-bit, and a voxel takes 4 bytes.
const MAX_VOXELS: u64 = 536_000_000;

/// The signature, the version and the main chunk's header.
const HEADER_SIZE: u64 = 20;

pub(in crate::grid) fn write(
    output: &mut Output,
    grid: &VoxelGrid,
    progress: Progress,
) -> Result<(), Cause> {
    let (layout, count) = (&grid.bits.layout, grid.bits.count());
    if count > MAX_VOXELS {
        fail!(TooLarge, "{count} voxels are set, but .vox holds at most {MAX_VOXELS}");
    }
    let palette = Palette::new(&grid.colors)?;
    output.write_all(b"VOX \x96\0\0\0MAIN\0\0\0\0\0\0\0\0")?;
    let pivots = write_models(output, grid, &palette.indices, progress)?;
    write_scene(output, layout, &pivots)?;
    let mut colors = [[0, 0, 0, 255]; 256];
    colors
        .iter_mut()
        .zip(&palette.colors)
        .for_each(|(entry, color)| entry[..3].copy_from_slice(color));
    write_chunk(output, b"RGBA", &[colors.as_flattened()])?;
    let children_size = (output.stream_position()? - HEADER_SIZE) as u32;
    output.seek(SeekFrom::Start(HEADER_SIZE - 4))?;
    Ok(output.write_all(&children_size.to_le_bytes())?)
}

/// Writes a model for each tile that has voxels, and returns where their pivots belong. The grid's
/// z is the file's y, so the tiles fill one layer of y at a time.
fn write_models(
    output: &mut Output,
    grid: &VoxelGrid,
    indices: &[u8],
    progress: Progress,
) -> io::Result<Vec<IVec3>> {
    let dims = grid.bits.layout.dims;
    let tiles = dims.xzy().map(|side| side.div_ceil(MODEL_SIDE));
    let mut pivots = Vec::new();
    let mut write_model = |tile: UVec3, voxels: &[[u8; 4]]| {
        let size = (dims.xzy() - tile * MODEL_SIDE).min(UVec3::splat(MODEL_SIDE));
        pivots.push(centred_corner(dims) + (tile * MODEL_SIDE + size / 2).as_ivec3());
        write_chunk(output, b"SIZE", &[bytemuck::bytes_of(&size)])?;
        write_chunk(output, b"XYZI", &[&(voxels.len() as u32).to_le_bytes(), voxels.as_flattened()])
    };
    let cells = grid.bits.voxels().map(|voxel| UVec3::new(voxel.x, dims.z - 1 - voxel.z, voxel.y));
    let mut cells = cells.zip(indices.iter().copied().chain(std::iter::repeat(0))).peekable();
    if cells.peek().is_none() {
        // Readers expect at least one model.
        write_model(UVec3::ZERO, &[])?;
    }
    let mut layer = vec![Vec::new(); (tiles.x * tiles.z) as usize];
    for y in (0..tiles.y).rev() {
        progress(f64::from(tiles.y - 1 - y) / f64::from(tiles.y));
        while let Some((cell, index)) = cells.next_if(|(cell, _)| cell.y / MODEL_SIDE == y) {
            let (tile, within) = (cell / MODEL_SIDE, (cell % MODEL_SIDE).as_u8vec3());
            layer[(tile.z * tiles.x + tile.x) as usize].push(within.extend(index + 1).to_array());
        }
        for (i, voxels) in (0..).zip(&mut layer).filter(|(_, voxels)| !voxels.is_empty()) {
            write_model(UVec3::new(i % tiles.x, y, i / tiles.x), &std::mem::take(voxels))?;
        }
    }
    Ok(pivots)
}

/// A root transform over a group, which has a transform and a shape for each model.
fn write_scene(output: &mut Output, layout: &GridLayout, pivots: &[IVec3]) -> io::Result<()> {
    let (models, none) = (0..pivots.len() as i32, dictionary(&[]));
    let placement = dictionary(&[
        (DIMS_KEY, triple(layout.dims.as_dvec3())),
        (ORIGIN_KEY, triple(layout.origin)),
        (VOXEL_SIZE_KEY, layout.voxel_size.to_string()),
    ]);
    let ints = |values: &[i32]| bytemuck::cast_slice::<_, u8>(values).to_vec();
    // A transform has its child, a reserved −1, its layer and its number of frames.
    write_chunk(output, b"nTRN", &[&ints(&[0]), &placement, &ints(&[1, -1, -1, 1]), &none])?;
    let children: Vec<_> = models.clone().map(|model| 2 + 2 * model).collect();
    write_chunk(output, b"nGRP", &[&ints(&[1]), &none, &ints(&[models.end]), &ints(&children)])?;
    for ((model, node), pivot) in models.zip(children).zip(pivots) {
        let frame = dictionary(&[("_t", triple(pivot.as_dvec3()))]);
        write_chunk(
            output,
            b"nTRN",
            &[&ints(&[node]), &none, &ints(&[node + 1, -1, 0, 1]), &frame],
        )?;
        write_chunk(output, b"nSHP", &[&ints(&[node + 1]), &none, &ints(&[1, model]), &none])?;
    }
    write_chunk(output, b"LAYR", &[&ints(&[0]), &none, &ints(&[-1])])
}

fn write_chunk(output: &mut Output, name: &[u8; 4], parts: &[&[u8]]) -> io::Result<()> {
    let size: usize = parts.iter().map(|part| part.len()).sum();
    output.write_all([*name, (size as u32).to_le_bytes(), [0; 4]].as_flattened())?;
    parts.iter().try_for_each(|part| output.write_all(part))
}

fn dictionary(entries: &[(&str, String)]) -> Vec<u8> {
    let mut bytes = (entries.len() as u32).to_le_bytes().to_vec();
    for text in entries.iter().flat_map(|(key, value)| [key, value.as_str()]) {
        bytes.extend((text.len() as u32).to_le_bytes());
        bytes.extend(text.bytes());
    }
    bytes
}
