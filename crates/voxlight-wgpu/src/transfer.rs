//! Uploads and readbacks that take their place in the host's encoder.
//!
//! `Queue::write_buffer` would run ahead of the whole submission, and wgpu's staging belt needs a
//! call after it. These buffers map themselves again when the host submits.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use voxlight_plan::Readback;
use wgpu::{BufferUsages, MapMode};

/// Staging buffers of this size are recycled. Larger uploads get a buffer of their own.
const CHUNK_BYTES: u64 = 256 << 10;
/// Keeps each staging buffer within every device's limit.
const MAX_PIECE_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Staging {
    /// The mapped buffer being filled, and how much of it is used.
    open: Option<(wgpu::Buffer, u64)>,
    idle: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

impl Staging {
    pub fn upload(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Buffer,
        mut offset: u64,
        bytes: &[u8],
    ) {
        for piece in bytes.chunks(MAX_PIECE_BYTES) {
            let size = piece.len() as u64;
            if self.open.as_ref().is_some_and(|(buffer, used)| used + size > buffer.size()) {
                self.close(encoder);
            }
            let (buffer, used) =
                self.open.get_or_insert_with(|| (take(&self.idle, device, size), 0));
            buffer.get_mapped_range_mut(*used..*used + size).copy_from_slice(piece);
            encoder.copy_buffer_to_buffer(buffer, *used, target, offset, size);
            *used = (*used + size).next_multiple_of(wgpu::MAP_ALIGNMENT);
            offset += size;
        }
    }

    /// Makes the uploads so far ready to submit.
    pub fn close(&mut self, encoder: &wgpu::CommandEncoder) {
        let Some((buffer, _)) = self.open.take() else { return };
        buffer.unmap();
        if buffer.size() == CHUNK_BYTES {
            let (idle, recycled) = (Arc::downgrade(&self.idle), buffer.clone());
            encoder.map_buffer_on_submit(&buffer, MapMode::Write, .., move |mapped| {
                if let (Ok(()), Some(idle)) = (mapped, idle.upgrade()) {
                    idle.lock().unwrap_or_else(PoisonError::into_inner).push(recycled);
                }
            });
        }
    }
}

fn take(idle: &Mutex<Vec<wgpu::Buffer>>, device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    let recycled =
        idle.lock().unwrap_or_else(PoisonError::into_inner).pop_if(|_| size <= CHUNK_BYTES);
    recycled.unwrap_or_else(|| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("upload"),
            size: size.max(CHUNK_BYTES),
            usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        })
    })
}

/// Delivers `range` of `source` when the encoder's work is done and the device is next polled.
pub(crate) fn read_back(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    source: &wgpu::Buffer,
    range: Range<u64>,
    readback: Readback,
) {
    if range.is_empty() {
        return readback.deliver(Vec::new());
    }
    let size = range.end - range.start;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size,
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    encoder.copy_buffer_to_buffer(source, range.start, &buffer, 0, size);
    let filled = buffer.clone();
    encoder.map_buffer_on_submit(&buffer, MapMode::Read, .., move |mapped| {
        if mapped.is_ok() {
            readback.deliver(filled.get_mapped_range(..).to_vec());
        }
    });
}
