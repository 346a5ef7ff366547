//! Blocking copies between the CPU and the GPU.

use voxlight::wgpu::{self, BufferUsages, Device, Queue};

fn mip_copy(
    texture: &wgpu::Texture,
    mip_level: u32,
) -> (wgpu::TexelCopyTextureInfo<'_>, wgpu::Extent3d, u32) {
    let size = texture.size().mip_level_size(mip_level, texture.dimension());
    let row_bytes = size.width * texture.format().block_copy_size(None).unwrap();
    (wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() }, size, row_bytes)
}

fn layout(row_bytes: u32, rows: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(row_bytes),
        rows_per_image: Some(rows),
    }
}

pub fn write_texture(queue: &Queue, texture: &wgpu::Texture, mip: u32, bytes: &[u8]) {
    let (target, size, row_bytes) = mip_copy(texture, mip);
    queue.write_texture(target, bytes, layout(row_bytes, size.height), size);
}

pub fn read_texture(device: &Device, queue: &Queue, texture: &wgpu::Texture) -> Vec<u8> {
    let (source, size, row_bytes) = mip_copy(texture, 0);
    let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let bytes = pitch * size.height * size.depth_or_array_layers;
    let padded = read(device, queue, bytes.into(), |encoder, buffer| {
        let target = wgpu::TexelCopyBufferInfo { buffer, layout: layout(pitch, size.height) };
        encoder.copy_texture_to_buffer(source, target, size);
    });
    padded.chunks(pitch as usize).flat_map(|row| &row[..row_bytes as usize]).copied().collect()
}

/// The bytes that `copy` puts in a buffer of `size`.
pub fn read(
    device: &Device,
    queue: &Queue,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Vec<u8> {
    let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
    let desc = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    let (buffer, mut encoder) =
        (device.create_buffer(&desc), device.create_command_encoder(&Default::default()));
    copy(&mut encoder, &buffer);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).to_vec()
}
