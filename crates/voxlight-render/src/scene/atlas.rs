//! Every texture of a scene in one array texture, so that one kernel can shade all materials.
//!
//! Each mip of each image is a rectangle of its own, with a border of one texel that holds what
//! its wrap mode reads there. The first mip is on the left and the rest are stacked beside it.

use std::cmp::Reverse;

use glam::{UVec2, Vec4};
use rayon::prelude::*;
use voxlight_plan::Texture;
use voxlight_scene::srgb::{LINEAR, to_byte};
use voxlight_scene::{Image, Wrap};
use voxlight_wgpu::Gpu;

use crate::Error;

/// Pages grow to about this many texels a side, or to the largest image.
const PAGE_SIDE: u32 = 4096;

/// An image, and what its mips and borders depend on.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub image: &'a Image,
    pub wrap: [Wrap; 2],
    pub srgb: bool,
}

/// Where an image lies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Region {
    pub origin: UVec2,
    pub page: u32,
    /// That of the largest mip that the device can hold.
    pub size: UVec2,
}

pub struct Atlas {
    /// The texels as they are stored.
    pub linear: Texture,
    /// The same texels, decoded from sRGB before filtering.
    pub srgb: Texture,
    /// One for each source.
    pub regions: Vec<Region>,
    pub bytes: u64,
}

fn mip_size(size: UVec2, mip: u32) -> UVec2 {
    (size >> mip).max(UVec2::ONE)
}

/// The corner of a mip's border within its region. `atlas.wgsl` computes the same.
fn mip_origin(size: UVec2, mip: u32) -> UVec2 {
    match mip.checked_sub(1) {
        Some(above) => UVec2::new(size.x + 2, size.y - (size.y >> above) + 3 * above),
        None => UVec2::ZERO,
    }
}

fn mips(size: UVec2) -> std::ops::RangeInclusive<u32> {
    0..=size.max_element().ilog2()
}

fn footprint(size: UVec2) -> UVec2 {
    mips(size)
        .map(|mip| mip_origin(size, mip) + mip_size(size, mip) + 2)
        .fold(UVec2::ONE, UVec2::max)
}

impl Atlas {
    pub fn new(gpu: &mut Gpu, sources: &[Source]) -> Result<Self, Error> {
        let limits = gpu.device.limits();
        let mut regions = Vec::new();
        for Source { image, .. } in sources {
            let mut size = image.size;
            if size.min_element() == 0
                || size.as_usizevec2().element_product() != image.texels.len()
            {
                return Err(Error::Image);
            }
            while footprint(size).max_element() > limits.max_texture_dimension_2d {
                size = mip_size(size, 1);
            }
            regions.push(Region { size, ..Region::default() });
        }
        let size = pack(&mut regions);
        let (needed, limit) = (size.depth_or_array_layers, limits.max_texture_array_layers);
        if needed > limit {
            let (label, needed, limit) = ("render.textures", needed.into(), limit.into());
            return Err(
                voxlight_wgpu::Error::TooLarge { label, needed, limit, unit: "pages" }.into()
            );
        }
        let formats = [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb];
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("render.textures"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: formats[0],
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &formats[1..],
        });
        let queue = &gpu.queue;
        sources
            .par_iter()
            .zip(&regions)
            .for_each(|(source, region)| upload(queue, &texture, source, region));
        let [linear, srgb] = formats.map(|format| {
            let view = texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(format),
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..Default::default()
            });
            let handle = Texture::external();
            gpu.backend.import_texture(handle, &view);
            handle
        });
        let bytes = 4 * u64::from(size.width) * u64::from(size.height) * u64::from(needed);
        Ok(Self { linear, srgb, regions, bytes })
    }
}

/// Places regions on shelves, tallest first, and returns the size of the texture that holds them.
fn pack(regions: &mut [Region]) -> wgpu::Extent3d {
    let largest = regions.iter().map(|region| footprint(region.size)).fold(UVec2::ONE, UVec2::max);
    let page_size = largest * (PAGE_SIDE / largest).max(UVec2::ONE);
    let mut sorted: Vec<_> = regions.iter_mut().collect();
    sorted.sort_by_key(|region| Reverse(footprint(region.size).y));
    let (mut cursor, mut shelf_end, mut page, mut used) = (UVec2::ZERO, 0, 0, UVec2::ONE);
    for region in sorted {
        let size = footprint(region.size);
        if cursor.x + size.x > page_size.x {
            cursor = UVec2::new(0, shelf_end);
        }
        if cursor.y + size.y > page_size.y {
            (cursor, shelf_end, page) = (UVec2::ZERO, 0, page + 1);
        }
        (region.origin, region.page) = (cursor, page);
        (shelf_end, used) = (shelf_end.max(cursor.y + size.y), used.max(cursor + size));
        cursor.x += size.x;
    }
    wgpu::Extent3d { width: used.x, height: used.y, depth_or_array_layers: page + 1 }
}

fn upload(queue: &wgpu::Queue, texture: &wgpu::Texture, source: &Source, region: &Region) {
    let extent = footprint(region.size);
    let mut texels = vec![[0; 4]; extent.as_usizevec2().element_product()];
    let mut image = std::borrow::Cow::Borrowed(source.image);
    for mip in mips(region.size) {
        let size = mip_size(region.size, mip);
        if image.size != size {
            image = std::borrow::Cow::Owned(shrink(&image, size, source.srgb));
        }
        let [width, height] = size.as_usizevec2().into();
        let [left, top] = mip_origin(region.size, mip).as_usizevec2().into();
        // What lies before the first texel and after the last.
        let beyond =
            |wrap, count: usize| if wrap == Wrap::Repeat { [count - 1, 0] } else { [0, count - 1] };
        let ([before, after], [above, below]) =
            (beyond(source.wrap[0], width), beyond(source.wrap[1], height));
        let targets = texels.chunks_mut(extent.x as usize).skip(top);
        for (y, target) in [above].into_iter().chain(0..height).chain([below]).zip(targets) {
            let row = &image.texels[y * width..][..width];
            target[left + 1..][..width].copy_from_slice(row);
            (target[left], target[left + 1 + width]) = (row[before], row[after]);
        }
    }
    let origin = wgpu::Origin3d { x: region.origin.x, y: region.origin.y, z: region.page };
    queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
        texels.as_flattened(),
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * extent.x), ..Default::default() },
        wgpu::Extent3d { width: extent.x, height: extent.y, depth_or_array_layers: 1 },
    );
}

/// Each texel is the mean, in linear light, of those that it overlaps.
fn shrink(image: &Image, size: UVec2, srgb: bool) -> Image {
    let table = &*LINEAR;
    let linear = |byte: u8| table[usize::from(byte)];
    let decode = |[r, g, b, a]: [u8; 4]| match srgb {
        true => Vec4::new(linear(r), linear(g), linear(b), a.into()),
        false => Vec4::from([r, g, b, a].map(f32::from)),
    };
    let encode = |mean: Vec4| {
        let bytes = (mean + 0.5).to_array().map(|value| value as u8);
        if srgb { [to_byte(mean.x), to_byte(mean.y), to_byte(mean.z), bytes[3]] } else { bytes }
    };
    let (from, to) = (image.size.as_usizevec2(), size.as_usizevec2());
    let [columns, rows] = [0, 1].map(|axis| {
        let span = |i: usize| i * from[axis] / to[axis]..((i + 1) * from[axis]).div_ceil(to[axis]);
        (0..to[axis]).map(span).collect::<Vec<_>>()
    });
    let mut texels = Vec::with_capacity(to.element_product());
    for rows in rows {
        texels.extend(columns.iter().map(|columns| {
            let covered = rows.clone().flat_map(|y| &image.texels[y * from.x..][columns.clone()]);
            encode(
                covered.map(|&texel| decode(texel)).sum::<Vec4>()
                    / (rows.len() * columns.len()) as f32,
            )
        }));
    }
    Image { size, texels }
}
