//! The outer faces of a grid's voxels.

use glam::{DAffine3, DVec3, UVec3, Vec3, Vec4};
use voxlight_scene::{BitGrid, Material, Mesh, Scene, VoxelGrid, srgb};

use crate::Cause;
use crate::error::fail;

/// The two triangles of a face.
pub(super) const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// A word of the grid in which some faces show.
#[derive(Clone, Copy)]
pub(super) struct Exposed {
    pub first_voxel: UVec3,
    pub word: u32,
    /// The number of set voxels before this word.
    rank: usize,
    /// The voxels whose neighbour is empty, toward −x, +x, −y, +y, −z and +z.
    pub faces: [u32; 6],
}

pub(super) struct Face {
    /// Counter-clockwise from outside.
    pub corners: [UVec3; 4],
    /// The voxel's place among those that are set.
    pub rank: usize,
}

pub(super) fn exposed(bits: &BitGrid) -> impl Iterator<Item = Exposed> {
    let (dims, words) = (bits.layout.dims, &bits.words);
    let (row, slice) = (bits.row_words(), bits.row_words() * dims.y as usize);
    let mut set = 0;
    let occupied = words.iter().enumerate().filter(|(_, word)| **word != 0);
    occupied.filter_map(move |(i, &word)| {
        let (column, y, z) = (i % row, (i % slice / row) as u32, (i / slice) as u32);
        let before = |inside: bool, step: usize| if inside { words[i - step] } else { 0 };
        let after = |inside: bool, step: usize| if inside { words[i + step] } else { 0 };
        let neighbours = [
            word << 1 | before(column > 0, 1) >> 31,
            word >> 1 | after(column + 1 < row, 1) << 31,
            before(y > 0, row),
            after(y + 1 < dims.y, row),
            before(z > 0, slice),
            after(z + 1 < dims.z, slice),
        ];
        let (rank, faces) = (set, neighbours.map(|neighbour| word & !neighbour));
        set += word.count_ones() as usize;
        let first_voxel = UVec3::new(32 * column as u32, y, z);
        (faces != [0; 6]).then_some(Exposed { first_voxel, word, rank, faces })
    })
}

impl Exposed {
    pub fn faces(self) -> impl Iterator<Item = Face> {
        (0..6).flat_map(move |side| {
            let [normal, u, v] = [0, 1, 2].map(|turn| UVec3::AXES[(side / 2 + turn) % 3]);
            let corners = match side % 2 {
                0 => [UVec3::ZERO, v, u + v, u],
                _ => [normal, normal + u, normal + u + v, normal + v],
            };
            let some = |mask: u32| (mask != 0).then_some(mask);
            std::iter::successors(some(self.faces[side]), move |mask| some(mask & (mask - 1))).map(
                move |mask| {
                    let bit = mask.trailing_zeros();
                    Face {
                        corners: corners.map(|corner| self.first_voxel + UVec3::X * bit + corner),
                        rank: self.rank + (self.word & !(u32::MAX << bit)).count_ones() as usize,
                    }
                },
            )
        })
    }
}

/// The faces as one mesh, with the voxels' colours on its vertices.
pub(super) fn scene(grid: &VoxelGrid, stored: usize) -> Result<Scene, Cause> {
    // A face takes up to 136 bytes, and a `.vox` has four bytes for each voxel.
    let most = ((1 << 22) + 2 * stored).min(1 << 24);
    let mut count = 0;
    for Exposed { faces, .. } in exposed(&grid.bits) {
        count += faces.map(u32::count_ones).iter().sum::<u32>() as usize;
        if count > most {
            fail!(TooLarge, "it unpacks to over {most} faces, the limit for a file of its size");
        }
    }
    let mut mesh = Mesh::default();
    mesh.positions.reserve_exact(4 * count);
    mesh.triangles.reserve_exact(2 * count);
    mesh.colors.reserve_exact(if grid.colors.is_empty() { 0 } else { 4 * count });
    for Face { corners, rank } in exposed(&grid.bits).flat_map(Exposed::faces) {
        let first = mesh.positions.len() as u32;
        mesh.triangles.extend(QUAD.map(|corner| first + corner).as_chunks().0);
        mesh.positions.extend(corners.map(|corner| corner.as_vec3()));
        if let Some(&[r, g, b, _]) = grid.colors.get(rank) {
            mesh.colors.extend(
                [Vec4::from([r, g, b, 255].map(|byte| srgb::LINEAR[usize::from(byte)])); 4],
            );
        }
    }
    let (layout, mut scene) = (grid.bits.layout, Scene::default());
    scene.add(
        mesh,
        Material::diffuse(if grid.colors.is_empty() { Vec3::splat(0.8) } else { Vec3::ONE }),
    );
    scene.instances[0].transform = DAffine3::from_translation(layout.origin)
        * DAffine3::from_scale(DVec3::splat(layout.voxel_size));
    Ok(scene)
}
