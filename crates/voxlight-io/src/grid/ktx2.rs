//! Grids as 3D textures.

use std::io::{Seek, SeekFrom, Write};

use glam::{Vec3, Vec4};
use ktx2::Format;
use voxlight_scene::{DistanceGrid, GridLayout, VoxelGrid, srgb};

use super::mips::MipChain;
use super::{Progress, colors, triple};
use crate::Cause;
use crate::container::ktx2::Texture;
use crate::output::Output;

/// The longest side of a 3D texture on any GPU.
pub(super) const MAX_SIDE: u32 = 16384;

/// 2048³, which is 32 GiB.
pub(super) const MAX_TEXELS: f64 = (1u64 << 33) as f64;

fn texture(layout: &GridLayout, format: Format) -> Texture {
    let metadata = [
        // x grows to the right, y upward and z toward the viewer, as in glTF.
        ("KTXorientation", "ruo".into()),
        ("voxlight.origin", triple(layout.origin)),
        ("voxlight.voxel_size", layout.voxel_size.to_string()),
    ];
    Texture {
        format,
        premultiplied: false,
        size: layout.dims,
        levels: 1,
        metadata: metadata.into(),
    }
}

pub(super) fn write_distances(
    output: &mut Output,
    grid: &DistanceGrid,
    progress: Progress,
) -> Result<(), Cause> {
    texture(&grid.layout, Format::R32_SFLOAT).write_header(output)?;
    let depth = grid.layout.dims.z as usize;
    for (z, slice) in grid.distances.chunks(grid.distances.len() / depth).enumerate() {
        progress(z as f64 / depth as f64);
        output.write_all(bytemuck::cast_slice(slice))?;
    }
    Ok(())
}

/// Alpha is coverage. Colour is premultiplied by it, so that filtering across empty texels does
/// not darken it.
pub(super) fn write_voxels(
    output: &mut Output,
    grid: &VoxelGrid,
    progress: Progress,
) -> Result<(), Cause> {
    let layout = &grid.bits.layout;
    let levels = layout.dims.max_element().ilog2() + 1;
    let texture = Texture { levels, premultiplied: true, ..texture(layout, Format::R8G8B8A8_SRGB) };
    let mut offsets = texture.write_header(output)?;
    let mut append = |level: usize, slice: &[[u8; 4]]| {
        output.seek(SeekFrom::Start(offsets[level]))?;
        offsets[level] += size_of_val(slice) as u64;
        output.write_all(slice.as_flattened())
    };
    let mut mips = MipChain::new((0..levels).map(|level| texture.level_size(level)));
    let mut voxels = grid.bits.voxels().zip(colors(grid)).peekable();
    let mut slice = vec![[0; 4]; layout.dims.truncate().element_product() as usize];
    for z in 0..layout.dims.z {
        progress(f64::from(z) / f64::from(layout.dims.z));
        slice.fill([0; 4]);
        while let Some((voxel, color)) = voxels.next_if(|(voxel, _)| voxel.z == z) {
            let linear = premultiply(color);
            slice[(voxel.y * layout.dims.x + voxel.x) as usize] =
                if color[3] == 255 { color } else { encode(&linear) };
            mips.add(voxel, linear);
        }
        append(0, &slice)?;
        mips.end_slice(z, |level, texels| {
            slice.iter_mut().zip(texels).for_each(|(target, texel)| *target = encode(texel));
            append(level, &slice[..texels.len()])
        })?;
    }
    Ok(())
}

/// A set voxel keeps the least alpha there is, so that it can be told from an empty one.
fn premultiply([r, g, b, alpha]: [u8; 4]) -> Vec4 {
    let color = Vec3::from([r, g, b].map(|byte| srgb::LINEAR[usize::from(byte)]));
    color.extend(1.0) * (f32::from(alpha.max(1)) / 255.0)
}

fn encode(texel: &Vec4) -> [u8; 4] {
    if texel.w == 0.0 {
        return [0; 4];
    }
    let [r, g, b] = texel.truncate().to_array().map(srgb::to_byte);
    [r, g, b, (texel.w * 255.0 + 0.5) as u8]
}
