//! A band as an OpenVDB level set, in version 224 of its file format.
//!
//! The tree is the standard one: the root holds nodes of 32³ nodes of 16³ leaves of 8³ voxels. Its
//! topology comes first, depth first with z running fastest, and then the leaves' values in that order.

use std::collections::BTreeMap;
use std::io::{self, Seek, SeekFrom, Write};

use bytemuck::{Pod, bytes_of};
use glam::{DVec3, UVec3};
use rayon::prelude::*;
use voxlight_scene::{BandGrid, Brick};

use super::Progress;
use crate::Cause;
use crate::output::{GENERATOR, Output};

const MAGIC: u64 = 0x5644_4220;
/// The format's, and that of the first library to write it.
const VERSIONS: [u32; 3] = [224, 4, 0];
const NAME: &str = "distance";
/// Only active values are stored.
const COMPRESS_ACTIVE_MASK: u32 = 2;
/// Each other value is the background, or its negative if a second mask is off.
const MASK_AND_NO_INACTIVE_VALS: u8 = 3;

/// Children along each side of an upper node and of a lower one, and voxels along a leaf's.
const UPPER: u32 = 32;
const LOWER: u32 = 16;
const LEAF: u32 = 8;
const LEAF_CELLS: u32 = LEAF / Brick::SIDE;

/// A bit for each place in a node.
#[derive(Clone)]
struct Mask(Vec<u64>);

impl Mask {
    fn new(side: u32, is_set: bool) -> Self {
        Self(vec![if is_set { u64::MAX } else { 0 }; side.pow(3) as usize / 64])
    }

    fn set(&mut self, place: u32, is_set: bool) {
        let word = &mut self.0[place as usize / 64];
        *word = *word & !(1 << (place % 64)) | u64::from(is_set) << (place % 64);
    }

    fn get(&self, place: u32) -> bool {
        self.0[place as usize / 64] >> (place % 64) & 1 == 1
    }

    fn write(&self, output: &mut impl Write) -> io::Result<()> {
        output.write_all(bytemuck::cast_slice(&self.0))
    }
}

fn place_of(position: UVec3, side: u32) -> u32 {
    (position % side).dot(UVec3::new(side * side, side, 1))
}

fn position_of(place: u32, side: u32) -> UVec3 {
    UVec3::new(place / side / side, place / side % side, place % side)
}

/// An internal node. A place with no child is a tile, which is inside or outside throughout.
struct Node<Child> {
    has_child: Mask,
    outside: Mask,
    children: Vec<Child>,
}

struct Leaf {
    active: Mask,
    /// All that the file has of it after the topology.
    buffer: Vec<u8>,
}

impl<Child> Node<Child> {
    fn new(side: u32) -> Self {
        Self { has_child: Mask::new(side, false), outside: Mask::new(side, true), children: vec![] }
    }

    /// What comes before its children's topology. No tile is active.
    fn write(&self, output: &mut Output) -> io::Result<()> {
        self.has_child.write(output)?;
        Mask(vec![0; self.outside.0.len()]).write(output)?;
        output.write_all(&[MASK_AND_NO_INACTIVE_VALS])?;
        self.outside.write(output)
    }
}

pub(super) fn write(output: &mut Output, grid: &BandGrid, progress: Progress) -> Result<(), Cause> {
    let tree = tree(grid);
    progress(0.5);
    put(output, MAGIC)?;
    put(output, VERSIONS)?;
    // The file has offsets to its grids, and then an identifier that readers only compare.
    put(output, 1_u8)?;
    let [a, b] = std::array::from_fn(|_| fastrand::u64(..));
    let (start, middle, end) = (a >> 32, [a >> 16 & 0xffff, a & 0xffff, b >> 48], b << 16 >> 16);
    write!(output, "{start:08x}-{:04x}-{:04x}-{:04x}-{end:012x}", middle[0], middle[1], middle[2])?;
    put_metadata(output, &[("creator", "string", GENERATOR.as_bytes())])?;
    put(output, 1_u32)?;
    [NAME, "Tree_float_5_4_3", ""].iter().try_for_each(|it| put_text(output, it.as_bytes()))?;
    let offsets_at = output.stream_position()?;
    put(output, [0_u64; 3])?;

    let grid_at = output.stream_position()?;
    put(output, COMPRESS_ACTIVE_MASK)?;
    put_description(output, grid)?;
    // One buffer a leaf, the background, and a root with no tiles.
    put(output, [1, grid.band.to_bits(), 0, tree.len() as u32])?;
    for (position, upper) in &tree {
        put(output, UVec3::from(*position) * UPPER * LOWER * LEAF)?;
        upper.write(output)?;
        for lower in &upper.children {
            lower.write(output)?;
            lower.children.iter().try_for_each(|leaf| leaf.active.write(output))?;
        }
    }
    let buffers_at = output.stream_position()?;
    let mut leaves = tree.values().flat_map(|it| &it.children).flat_map(|it| &it.children);
    leaves.try_for_each(|leaf| output.write_all(&leaf.buffer))?;
    let end = output.stream_position()?;
    output.seek(SeekFrom::Start(offsets_at))?;
    Ok(put(output, [grid_at, buffers_at, end])?)
}

/// The grid's metadata and transform. A voxel's index stands for its centre.
fn put_description(output: &mut Output, grid: &BandGrid) -> io::Result<()> {
    let (layout, count) = (grid.layout, grid.count());
    let class = if grid.is_signed { "level set" } else { "unknown" };
    let metadata = [
        ("class", "string", class.as_bytes()),
        ("file_bbox_max", "vec3i", bytes_of(&(layout.dims - 1))),
        ("file_bbox_min", "vec3i", bytes_of(&UVec3::ZERO)),
        ("file_voxel_count", "int64", bytes_of(&count)),
        ("name", "string", NAME.as_bytes()),
    ]
    .map(|(name, kind, value)| (name, kind, value.to_vec()));
    put_metadata(output, &metadata)?;
    put_text(output, b"UniformScaleTranslateMap")?;
    let size = layout.voxel_size;
    put(output, layout.origin + size / 2.0)?;
    put(output, [size, size, 1.0 / size, 1.0 / (size * size), 0.5 / size].map(DVec3::splat))
}

/// The upper nodes, by their positions.
fn tree(grid: &BandGrid) -> BTreeMap<[u32; 3], Node<Node<Leaf>>> {
    let mut stored = BTreeMap::<_, Mask>::new();
    for leaf in grid.bricks.iter().map(|brick| brick.cell / LEAF_CELLS) {
        let mask =
            stored.entry((leaf / LOWER).to_array()).or_insert_with(|| Mask::new(LOWER, false));
        mask.set(place_of(leaf, LOWER), true);
    }
    let [x, y, z] = grid.layout.dims.map(|voxels| voxels.div_ceil(LOWER * LEAF)).into();
    let position = |index: u32| UVec3::new(index / z / y, index / z % y, index % z);
    let build = |at: UVec3| (at, lower_node(grid, at, stored.get(&at.to_array())));
    let lowers: Vec<_> = (0..x * y * z).into_par_iter().map(position).map(build).collect();
    let mut tree = BTreeMap::new();
    for (position, lower) in lowers {
        let upper = tree.entry((position / UPPER).to_array()).or_insert_with(|| Node::new(UPPER));
        let is_all =
            |word| lower.children.is_empty() && lower.outside.0.iter().all(|&it| it == word);
        if is_all(0) {
            upper.outside.set(place_of(position, UPPER), false);
        } else if !is_all(u64::MAX) {
            upper.has_child.set(place_of(position, UPPER), true);
            upper.children.push(lower);
        }
    }
    tree
}

fn lower_node(grid: &BandGrid, position: UVec3, stored: Option<&Mask>) -> Node<Leaf> {
    let mut node = Node::new(LOWER);
    for place in 0..LOWER.pow(3) {
        let first_cell = (position * LOWER + position_of(place, LOWER)) * LEAF_CELLS;
        let cells = std::array::from_fn(|nth| first_cell + position_of(nth as u32, LEAF_CELLS));
        let outside = cells.map(|cell| grid.background(cell) > 0.0);
        if stored.is_some_and(|mask| mask.get(place)) || outside != [outside[0]; 8] {
            node.has_child.set(place, true);
            node.children.push(leaf(cells.map(|cell| grid.brick(cell)), grid.band));
        } else {
            node.outside.set(place, outside[0]);
        }
    }
    node
}

fn leaf(bricks: [Brick; 8], band: f32) -> Leaf {
    let (mut active, mut outside) = (Mask::new(LEAF, false), Mask::new(LEAF, false));
    let (mut values, mut count) = ([0.0; LEAF.pow(3) as usize], 0);
    for place in 0..LEAF.pow(3) {
        let voxel = position_of(place, LEAF);
        let [x, y, z] = (voxel % Brick::SIDE).as_usizevec3().into();
        let value = bricks[place_of(voxel / Brick::SIDE, LEAF_CELLS) as usize].distances[z][y][x];
        active.set(place, value.abs() < band);
        outside.set(place, value >= band);
        values[count] = value;
        count += usize::from(value.abs() < band);
    }
    let [active_bytes, outside_bytes] = [&active, &outside].map(|it| bytemuck::cast_slice(&it.0));
    let values = bytemuck::cast_slice(&values[..count]);
    let buffer = [active_bytes, &[MASK_AND_NO_INACTIVE_VALS], outside_bytes, values].concat();
    Leaf { active, buffer }
}

fn put(output: &mut Output, value: impl Pod) -> io::Result<()> {
    output.write_all(bytes_of(&value))
}

fn put_text(output: &mut Output, bytes: &[u8]) -> io::Result<()> {
    put(output, bytes.len() as u32)?;
    output.write_all(bytes)
}

/// Each entry is a name, a type and a value.
fn put_metadata(output: &mut Output, entries: &[(&str, &str, impl AsRef<[u8]>)]) -> io::Result<()> {
    put(output, entries.len() as u32)?;
    let fields =
        entries.iter().flat_map(|(name, kind, it)| [name.as_bytes(), kind.as_bytes(), it.as_ref()]);
    fields.into_iter().try_for_each(|field| put_text(output, field))
}
