//! The surface of a band, as a closed and manifold mesh.

mod block;
mod cases;

use glam::{DAffine3, DVec3, IVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use voxlight_scene::{BandGrid, Brick, Material, Mesh, Scene};

use block::{Block, CUBES};

/// In voxels: the band that [`remesh`] needs, and the padding that keeps the grid from cutting it.
pub const REMESH_BAND: u32 = 2;

/// The surface on which the distance is zero, facing outward. Every edge has two triangles, and
/// every vertex one fan of them and a position of its own.
///
/// Parts too thin to hold a voxel's centre become 1.5 voxels thicker. The scene has one mesh, in
/// voxels, and one instance that places it.
pub fn remesh(grid: &BandGrid) -> Scene {
    let surface = |block| {
        let mut block = Block::new(grid, block);
        block.thicken_thin_parts();
        block.surface()
    };
    let patches: Vec<_> = blocks_with_surface(grid).into_par_iter().map(surface).collect();
    let (mut mesh, mut shared) = (Mesh::default(), FxHashMap::default());
    for patch in patches {
        let number = |(position, edge)| {
            let next = mesh.positions.len() as u32;
            let number = Option::map_or(edge, next, |edge| *shared.entry(edge).or_insert(next));
            mesh.positions.extend((number == next).then_some::<glam::Vec3>(position));
            number
        };
        let numbers: Vec<_> = patch.vertices.into_iter().map(number).collect();
        mesh.triangles.extend(patch.triangles.iter().map(|it| it.map(|own| numbers[own as usize])));
    }
    let mut scene = Scene::default();
    let instance = scene.add(mesh, Material::default());
    scene.instances[instance].transform = DAffine3::from_translation(grid.layout.origin)
        * DAffine3::from_scale(DVec3::splat(grid.layout.voxel_size));
    scene
}

/// Those that touch a brick, or a cell at which the inside ends with no brick to show it.
fn blocks_with_surface(grid: &BandGrid) -> Vec<IVec3> {
    let is_exposed = |cell: &UVec3| {
        let beside = UVec3::AXES.into_iter().flat_map(|it| [cell + it, cell.wrapping_sub(it)]);
        beside.into_iter().any(|cell| grid.background(cell) > 0.0)
    };
    let cells = grid.bricks.iter().map(|it| it.cell).chain(grid.inside.voxels().filter(is_exposed));
    let mut blocks = FxHashSet::default();
    for cell in cells {
        let [low, high] = [cell, cell + 1].map(|it| (it * Brick::SIDE / CUBES).as_ivec3());
        let rows = (low.z..=high.z).flat_map(|z| (low.y..=high.y).map(move |y| (y, z)));
        blocks.extend(rows.flat_map(|(y, z)| (low.x..=high.x).map(move |x| IVec3::new(x, y, z))));
    }
    let mut blocks: Vec<_> = blocks.into_iter().collect();
    blocks.sort_unstable_by_key(IVec3::to_array);
    blocks
}
