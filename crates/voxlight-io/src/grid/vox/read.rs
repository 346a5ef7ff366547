//! Merges the visible models of a file, in its first frame, into one grid.

use std::collections::{HashMap, HashSet};

use dot_vox::{Dict, DotVoxData, Model, SceneNode};
use glam::{DAffine3, DMat3, DVec3, UVec3};
use rayon::prelude::*;
use voxlight_scene::{BitGrid, Bounds, GridLayout, VoxelGrid};

use super::{DIMS_KEY, ORIGIN_KEY, VOXEL_SIZE_KEY, centred_corner};
use crate::Cause;
use crate::budget::Budget;
use crate::error::{Locate, fail};
use crate::input::Input;
use crate::text::Text;

/// In bytes: enough for MagicaVoxel's whole world.
const MAX_GRID_SIZE: f64 = (1 << 30) as f64;

/// From the file's axes to glTF's.
const Y_UP: DAffine3 = DAffine3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y, DVec3::ZERO);

/// A model, and the transform from its voxel coordinates to the world on glTF's axes.
type Placed<'a> = (&'a Model, DAffine3);

pub(crate) fn read(Input { bytes, stored }: &Input) -> Result<VoxelGrid, Cause> {
    let chunks = Chunks::list(bytes)?;
    let file = dot_vox::load_bytes(bytes).map_err(Cause::invalid)?;
    let found = (file.models.len(), file.scenes.len(), file.layers.len());
    if found != (chunks.models, chunks.nodes.len(), chunks.layers.len()) {
        fail!(Invalid, "a model, node or layer is damaged");
    }
    let placed = place_models(&file, &chunks)?;
    let (layout, corner) = layout(&file, &placed)?;
    let count = placed.iter().map(|(model, _)| model.voxels.len()).sum();
    Budget::for_geometry(*stored).spend(count, 2 * size_of::<(UVec3, u8)>())?;

    let mut voxels = Vec::with_capacity(count);
    // Where models overlap the last one shows, so it goes first here.
    for (model, transform) in placed.iter().rev() {
        for voxel in &model.voxels {
            let cell = glam::u8vec3(voxel.x, voxel.y, voxel.z).as_dvec3();
            if cell.cmpge(size(model)).any() {
                fail!(Invalid, "a voxel lies outside its model");
            }
            voxels.push(((transform.transform_point3(cell + 0.5) - corner).as_uvec3(), voxel.i));
        }
    }
    voxels.par_sort_by_key(|(voxel, _)| (voxel.z, voxel.y, voxel.x));
    voxels.dedup_by_key(|(voxel, _)| *voxel);
    let mut grid =
        VoxelGrid { bits: BitGrid::empty(layout), colors: Vec::new(), normals: Vec::new() };
    for (voxel, index) in voxels {
        let Some(color) = file.palette.get(usize::from(index)) else {
            fail!(Invalid, "its palette is too short");
        };
        grid.bits.set(voxel);
        grid.colors.push([color.r, color.g, color.b, 255]);
    }
    Ok(grid)
}

/// What the file holds. `dot_vox` drops damaged chunks and the ids of nodes and layers, and
/// recurses into nested chunks without bound.
#[derive(Default)]
struct Chunks {
    models: usize,
    /// By id, the place in the file's order.
    nodes: HashMap<u32, usize>,
    layers: Vec<u32>,
}

impl Chunks {
    fn list(bytes: &[u8]) -> Result<Self, Cause> {
        if !bytes.starts_with(b"VOX ") {
            fail!(Invalid, "it does not start with \"VOX \"");
        }
        let (name, _, mut rest, _) = split_chunk(bytes.get(8..).unwrap_or_default())?;
        if name != b"MAIN" {
            fail!(Invalid, "it has no main chunk");
        }
        let mut chunks = Self::default();
        while !rest.is_empty() {
            let (name, content, children, after) = split_chunk(rest)?;
            let id = content.first_chunk().map_or(0, |&id| u32::from_le_bytes(id));
            match name {
                _ if !children.is_empty() => fail!(Unsupported, "its chunks are nested"),
                _ if !name.is_ascii() => fail!(Invalid, "a chunk is damaged"),
                b"XYZI" => chunks.models += 1,
                b"nTRN" | b"nGRP" | b"nSHP" if chunks.nodes.contains_key(&id) => {
                    fail!(Invalid, "two nodes have the id {id}")
                }
                b"nTRN" | b"nGRP" | b"nSHP" => drop(chunks.nodes.insert(id, chunks.nodes.len())),
                b"LAYR" => chunks.layers.push(id),
                _ => {}
            }
            rest = after;
        }
        Ok(chunks)
    }
}

/// A chunk's name, content and children, and what follows it.
type Chunk<'a> = (&'a [u8], &'a [u8], &'a [u8], &'a [u8]);

fn split_chunk(bytes: &[u8]) -> Result<Chunk<'_>, Cause> {
    let split = || {
        let (header, rest) = bytes.split_at_checked(12)?;
        let [_, content, children]: [u32; 3] = bytemuck::pod_read_unaligned(header);
        let (content, rest) = rest.split_at_checked(content as usize)?;
        let (children, rest) = rest.split_at_checked(children as usize)?;
        Some((&header[..4], content, children, rest))
    };
    split().ok_or_else(|| Cause::invalid("the file is truncated"))
}

fn size(model: &Model) -> DVec3 {
    UVec3::new(model.size.x, model.size.y, model.size.z).as_dvec3()
}

fn place_models<'a>(file: &'a DotVoxData, chunks: &Chunks) -> Result<Vec<Placed<'a>>, Cause> {
    let place = |id: u32, transform: DAffine3| {
        let Some(model) = file.models.get(id as usize) else {
            fail!(Invalid, "model {id} is missing")
        };
        Ok((model, transform * DAffine3::from_translation(-(size(model) / 2.0).floor())))
    };
    if file.scenes.is_empty() {
        return Ok(vec![place(0, Y_UP)?]);
    }
    let hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|value| value == "1");
    let layers = chunks.layers.iter().zip(&file.layers);
    let hidden_layers: HashSet<_> =
        layers.filter(|(_, layer)| hidden(&layer.attributes)).map(|(id, _)| id).collect();
    let (mut placed, mut visited, mut pending) = (Vec::new(), HashSet::new(), vec![(0, Y_UP)]);
    while let Some((id, transform)) = pending.pop() {
        let Some(&index) = chunks.nodes.get(&id) else { fail!(Invalid, "node {id} is missing") };
        match &file.scenes[index] {
            SceneNode::Shape { models, .. } => {
                placed.extend(
                    models.first().map(|shape| place(shape.model_id, transform)).transpose()?,
                );
            }
            _ if !visited.insert(id) => {
                fail!(Invalid, "node {id} has two parents or is part of a cycle")
            }
            SceneNode::Group { children, .. } => {
                pending.extend(children.iter().rev().map(|&child| (child, transform)));
            }
            SceneNode::Transform { attributes, layer_id, .. }
                if hidden(attributes) || hidden_layers.contains(layer_id) => {}
            SceneNode::Transform { frames, child, .. } => {
                let local =
                    frames.first().map(|frame| frame_transform(&frame.attributes)).transpose();
                pending.push((
                    *child,
                    transform * local.within(format_args!("node {id}"))?.unwrap_or_default(),
                ));
            }
        }
    }
    Ok(placed)
}

fn numbers<const N: usize>(attributes: &Dict, key: &str) -> Result<Option<[f64; N]>, Cause> {
    let Some(value) = attributes.get(key) else { return Ok(None) };
    match Text::parse(value.as_bytes(), Text::numbers) {
        Ok(numbers) if numbers.iter().all(|number| number.is_finite()) => Ok(Some(numbers)),
        _ => fail!(Invalid, "the attribute {key} is not {N} number(s)"),
    }
}

fn frame_transform(frame: &Dict) -> Result<DAffine3, Cause> {
    // Two bits each give the column of the first two rows' entry; bits 4 to 6 give the signs.
    let code = numbers(frame, "_r")?.map_or(0b0100, |[code]| code as usize);
    let (first, second) = (code & 3, code >> 2 & 3);
    if first == second || first.max(second) == 3 {
        fail!(Invalid, "{code} is not a rotation");
    }
    let row = |column: usize, bit: u32| {
        DVec3::AXES[column] * if code >> bit & 1 == 1 { -1.0 } else { 1.0 }
    };
    let rows = DMat3::from_cols(row(first, 4), row(second, 5), row(3 - first - second, 6));
    let translation = DVec3::from(numbers(frame, "_t")?.unwrap_or_default());
    Ok(DAffine3::from_mat3_translation(rows.transpose(), translation.as_ivec3().as_dvec3()))
}

/// The grid around all models, and its least corner in the file's world. Voxels have side 1,
/// unless the root node says where the grid came from.
fn layout(file: &DotVoxData, placed: &[Placed]) -> Result<(GridLayout, DVec3), Cause> {
    let (mut bounds, mut world_origin, mut voxel_size) = (Bounds::EMPTY, DVec3::ZERO, 1.0);
    if let Some(SceneNode::Transform { attributes, .. }) = file.scenes.first()
        && let Some(dims) = numbers(attributes, DIMS_KEY)?.map(|dims| DVec3::from(dims).as_uvec3())
        && let Some(origin) = numbers(attributes, ORIGIN_KEY)?
        && let Some([side]) = numbers(attributes, VOXEL_SIZE_KEY)?.filter(|&[side]| side > 0.0)
    {
        let min = centred_corner(dims).as_dvec3();
        bounds = Bounds { min, max: min + UVec3::new(dims.x, dims.z, dims.y).as_dvec3() }
            .transformed(&Y_UP);
        (world_origin, voxel_size) = (origin.into(), side);
    }
    let reference = if bounds.is_empty() { DVec3::ZERO } else { bounds.min };
    for (model, transform) in placed {
        bounds = bounds.union(Bounds { min: DVec3::ZERO, max: size(model) }.transformed(transform));
    }
    if bounds.size().min_element() < 1.0 {
        fail!(Invalid, "it shows no model");
    }
    let [x, y, z] = bounds.size().into();
    if (x / 32.0).ceil() * 4.0 * y * z > MAX_GRID_SIZE || x > f64::from(u32::MAX) {
        fail!(TooLarge, "its models span {x}×{y}×{z} voxels, and the limit is 2048³");
    }
    let origin = world_origin + (bounds.min - reference) * voxel_size;
    Ok((GridLayout { dims: bounds.size().as_uvec3(), origin, voxel_size }, bounds.min))
}
