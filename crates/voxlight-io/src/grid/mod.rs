//! Reads and writes voxel grids.

pub(crate) mod binvox;
mod faces;
mod glb;
mod ktx2;
mod mips;
pub(crate) mod npy;
mod npz;
mod transpose;
mod vdb;
pub(crate) mod vox;

use std::path::Path;

use glam::DVec3;
use voxlight_scene::{BandGrid, DistanceGrid, GridLayout, Scene, VoxelGrid};

use crate::asset::Loader;
use crate::error::{Locate, fail};
use crate::output::Draft;
use crate::{Cause, Result, input};

/// The colour of voxels that have none.
const PLAIN: [u8; 4] = [255; 4];

/// Takes the share of a file that has been written, from 0 to 1.
type Progress<'a> = &'a mut dyn FnMut(f64);

/// A format for grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridFormat {
    /// MagicaVoxel, with a palette of 255 colours.
    Vox,
    /// Run-length occupancy in a cube.
    Binvox,
    /// A 3D texture: colour with mips, or distance.
    Ktx2,
    /// A NumPy array indexed `[x, y, z]`: occupancy or distance.
    Npy,
    /// A mesh of the voxels' outer faces.
    Glb,
}

impl GridFormat {
    /// The format in which [`write_voxels`] would write `path`.
    pub fn for_voxels(path: impl AsRef<Path>) -> Result<Self> {
        let formats = [
            ("vox", Self::Vox),
            ("binvox", Self::Binvox),
            ("ktx2", Self::Ktx2),
            ("npy", Self::Npy),
            ("glb", Self::Glb),
        ];
        input::format_of(path.as_ref(), &formats).in_file(path.as_ref())
    }

    /// The format in which [`write_distances`] would write `path`.
    pub fn for_distances(path: impl AsRef<Path>) -> Result<Self> {
        let formats = [("ktx2", Self::Ktx2), ("npy", Self::Npy)];
        input::format_of(path.as_ref(), &formats).in_file(path.as_ref())
    }

    /// Whether it stores [`VoxelGrid::colors`].
    pub fn holds_color(self) -> bool {
        matches!(self, Self::Vox | Self::Ktx2 | Self::Glb)
    }

    /// Refuses a layout that the format cannot hold, so that a caller can fail before voxelizing.
    pub fn check(self, layout: &GridLayout) -> Result<(), Cause> {
        let GridLayout { dims, origin, voxel_size } = *layout;
        if dims.min_element() == 0
            || !origin.is_finite()
            || !(voxel_size > 0.0 && voxel_size.is_finite())
        {
            fail!(Invalid, "the grid has no voxels, or its origin or voxel size is not valid");
        }
        let size = format!("{}×{}×{}", dims.x, dims.y, dims.z);
        let (name, max_side) = match self {
            Self::Vox => (".vox", vox::MAX_SIDE),
            Self::Binvox => (".binvox", binvox::MAX_SIDE),
            Self::Ktx2 if dims.as_dvec3().element_product() > ktx2::MAX_TEXELS => {
                fail!(TooLarge, "the grid is {size}, but a .ktx2 file is limited to 2048³ texels")
            }
            Self::Ktx2 => (".ktx2", ktx2::MAX_SIDE),
            Self::Glb => (".glb", glb::MAX_SIDE),
            Self::Npy => return Ok(()),
        };
        if dims.max_element() > max_side {
            fail!(
                TooLarge,
                "the grid is {size}, but {name} holds at most {max_side} voxels a side"
            );
        }
        Ok(())
    }
}

/// Writes voxels in the format that the extension names. Without colours they are white.
///
/// The file is streamed, and `progress` is called with the share written, from 0 to 1.
pub fn write_voxels(
    path: impl AsRef<Path>,
    grid: &VoxelGrid,
    progress: impl FnMut(f64),
) -> Result<()> {
    Draft::voxels(path, grid, progress)?.commit()
}

/// Writes signed distances as `.ktx2` or `.npy`, with progress as for [`write_voxels`].
pub fn write_distances(
    path: impl AsRef<Path>,
    grid: &DistanceGrid,
    progress: impl FnMut(f64),
) -> Result<()> {
    Draft::distances(path, grid, progress)?.commit()
}

type BandWriter = fn(&mut crate::output::Output, &BandGrid, Progress) -> Result<(), Cause>;

const BAND_WRITERS: &[(&str, BandWriter)] = &[("vdb", vdb::write), ("npz", npz::write)];

/// Refuses a name that [`Draft::band`] has no format for.
pub fn check_band_path(path: impl AsRef<Path>) -> Result<()> {
    input::format_of(path.as_ref(), BAND_WRITERS).map(drop).in_file(path.as_ref())
}

impl Draft {
    /// What [`write_voxels`] writes.
    pub fn voxels(
        path: impl AsRef<Path>,
        grid: &VoxelGrid,
        mut progress: impl FnMut(f64),
    ) -> Result<Self> {
        let format = GridFormat::for_voxels(&path)?;
        Self::new(path.as_ref(), |output| {
            format.check(&grid.bits.layout)?;
            check_voxels(grid)?;
            let write = match format {
                GridFormat::Vox => vox::write,
                GridFormat::Binvox => binvox::write,
                GridFormat::Ktx2 => ktx2::write_voxels,
                GridFormat::Npy => npy::write_voxels,
                GridFormat::Glb => glb::write,
            };
            write(output, grid, &mut progress).map(|()| progress(1.0))
        })
    }

    /// What [`write_distances`] writes.
    pub fn distances(
        path: impl AsRef<Path>,
        grid: &DistanceGrid,
        mut progress: impl FnMut(f64),
    ) -> Result<Self> {
        let format = GridFormat::for_distances(&path)?;
        Self::new(path.as_ref(), |output| {
            format.check(&grid.layout)?;
            if grid.distances.len() as f64 != grid.layout.dims.as_dvec3().element_product() {
                fail!(Invalid, "the grid does not have one distance for each voxel");
            }
            let is_ktx2 = format == GridFormat::Ktx2;
            let write = if is_ktx2 { ktx2::write_distances } else { npy::write_distances };
            write(output, grid, &mut progress).map(|()| progress(1.0))
        })
    }

    /// A narrow band as `.vdb` or `.npz`, with progress as for [`write_voxels`].
    pub fn band(
        path: impl AsRef<Path>,
        grid: &BandGrid,
        mut progress: impl FnMut(f64),
    ) -> Result<Self> {
        let write = input::format_of(path.as_ref(), BAND_WRITERS).in_file(path.as_ref())?;
        Self::new(path.as_ref(), |output| {
            GridFormat::Npy.check(&grid.layout)?;
            check_bricks(grid)?;
            write(output, grid, &mut progress).map(|()| progress(1.0))
        })
    }
}

fn check_bricks(BandGrid { layout, bricks, inside, .. }: &BandGrid) -> Result<(), Cause> {
    let cells = BandGrid::cells(*layout).dims;
    let words = cells.with_x(cells.x.div_ceil(32)).as_u64vec3().element_product();
    if (inside.layout.dims, inside.words.len() as u64) != (cells, words)
        || !bricks.iter().all(|brick| brick.cell.cmplt(cells).all())
        || !bricks.is_sorted_by(|a, b| a.cell.to_array() < b.cell.to_array())
    {
        fail!(Invalid, "the band's bricks are out of order, or do not match its layout");
    }
    Ok(())
}

type Reader = fn(&input::Input) -> Result<VoxelGrid, Cause>;

/// Reads a `.vox` or `.binvox` file, gzipped or not, onto glTF's axes.
pub fn read_voxels(path: impl AsRef<Path>) -> Result<VoxelGrid> {
    let readers: [(_, Reader); 2] = [("vox", vox::read), ("binvox", binvox::read)];
    input::read(path.as_ref(), &readers)
        .and_then(|(read, input)| read(&input))
        .in_file(path.as_ref())
}

/// Reads a grid as a scene of its outer faces.
pub(crate) fn read_faces(read: Reader, bytes: &[u8], loader: &Loader) -> Result<Scene, Cause> {
    faces::scene(
        &read(&input::Input { bytes: bytes.into(), stored: loader.stored })?,
        loader.stored,
    )
}

fn check_voxels(VoxelGrid { bits, colors, .. }: &VoxelGrid) -> Result<(), Cause> {
    let (dims, row_words) = (bits.layout.dims, bits.row_words());
    let padding = u32::MAX << 1 << ((dims.x - 1) % 32);
    let rows = bits.words.chunks_exact(row_words);
    if !rows.remainder().is_empty()
        || rows.len() as u64 != u64::from(dims.y) * u64::from(dims.z)
        || padding != 0 && rows.into_iter().any(|row| row[row_words - 1] & padding != 0)
    {
        fail!(Invalid, "the grid's words do not match its layout");
    }
    if !colors.is_empty() && colors.len() as u64 != bits.count() {
        fail!(Invalid, "the grid does not have one colour for each voxel");
    }
    Ok(())
}

/// The colour of each set voxel, in order.
fn colors(grid: &VoxelGrid) -> impl Iterator<Item = [u8; 4]> {
    grid.colors.iter().copied().chain(std::iter::repeat(PLAIN))
}

/// Three numbers as text that reads back exactly.
fn triple(vector: DVec3) -> String {
    format!("{} {} {}", vector.x, vector.y, vector.z)
}
