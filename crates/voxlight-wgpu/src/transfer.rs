//! Uploads and readbacks that take their place in the host's encoder.
//!
//! `Queue::write_buffer` would run ahead of the whole submission, and wgpu's staging belt needs a
//! call after it. These buffers map themselves again when the host submits.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use voxlight_plan::Readback;
use wgpu::{BufferUsages, MapMode};

use crate::{Error, health};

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
    ) -> Result<(), Error> {
        for piece in bytes.chunks(MAX_PIECE_BYTES) {
            let size = piece.len() as u64;
            if self.open.as_ref().is_some_and(|(buffer, used)| used + size > buffer.size()) {
                self.close(encoder);
            }
            let (buffer, used) = match &mut self.open {
                Some(open) => open,
                closed => closed.insert((take(&self.idle, device, size)?, 0)),
            };
            buffer.get_mapped_range_mut(*used..*used + size).copy_from_slice(piece);
            encoder.copy_buffer_to_buffer(buffer, *used, target, offset, size);
            *used = (*used + size).next_multiple_of(wgpu::MAP_ALIGNMENT);
            offset += size;
        }
        Ok(())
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

fn take(
    idle: &Mutex<Vec<wgpu::Buffer>>,
    device: &wgpu::Device,
    size: u64,
) -> Result<wgpu::Buffer, Error> {
    let recycled =
        idle.lock().unwrap_or_else(PoisonError::into_inner).pop_if(|_| size <= CHUNK_BYTES);
    let desc = wgpu::BufferDescriptor {
        label: Some("upload"),
        size: size.max(CHUNK_BYTES),
        usage: BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC,
        mapped_at_creation: true,
    };
    recycled.map_or_else(|| health::create_buffer(device, &desc), Ok)
}

/// Delivers `range` of `source` when the encoder's work is done and the device is next polled.
pub(crate) fn read_back(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    source: &wgpu::Buffer,
    range: Range<u64>,
    readback: Readback,
) -> Result<(), Error> {
    if range.is_empty() {
        readback.deliver(Vec::new());
        return Ok(());
    }
    let size = range.end - range.start;
    let desc = wgpu::BufferDescriptor {
        label: Some("readback"),
        size,
        usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    };
    let buffer = health::create_buffer(device, &desc)?;
    encoder.copy_buffer_to_buffer(source, range.start, &buffer, 0, size);
    let (device, filled) = (device.clone(), buffer.clone());
    encoder.map_buffer_on_submit(&buffer, MapMode::Read, .., move |mapped| {
        // A lost device destroys its buffers between mapping them and calling back.
        if mapped.is_ok() && health::check_alive(&device).is_ok() {
            readback.deliver(filled.get_mapped_range(..).to_vec());
        }
    });
    Ok(())
}
