//! Uploads and readbacks that take their place in the host's encoder.
//!
//! `Queue::write_buffer` would run ahead of the whole submission, and wgpu's staging belt needs a
//! call after it. These buffers map themselves again when the host submits.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use voxlight_plan::{RECYCLED_READ_BYTES, Readback};
use wgpu::{BufferDescriptor, BufferUsages, MapMode};

use crate::{Error, health};

const UPLOAD: BufferDescriptor = BufferDescriptor {
    label: Some("upload"),
    size: 256 << 10,
    usage: BufferUsages::MAP_WRITE.union(BufferUsages::COPY_SRC),
    mapped_at_creation: true,
};
const READBACK: BufferDescriptor = BufferDescriptor {
    label: Some("readback"),
    size: RECYCLED_READ_BYTES,
    usage: BufferUsages::MAP_READ.union(BufferUsages::COPY_DST),
    mapped_at_creation: false,
};
/// Keeps each staging buffer within every device's limit.
const MAX_PIECE_BYTES: usize = 64 << 20;
/// Enough for the frames in flight. What a scene's loading needed beyond it is given back.
const MOST_IDLE: usize = 64;

/// Buffers of one description that wait to be used again.
#[derive(Default)]
struct Pool(Arc<Mutex<Vec<wgpu::Buffer>>>);

impl Pool {
    /// More `bytes` than `kind` has get a buffer of their own.
    fn take(
        &self,
        device: &wgpu::Device,
        kind: BufferDescriptor,
        bytes: u64,
    ) -> Result<wgpu::Buffer, Error> {
        let desc = BufferDescriptor { size: bytes.max(kind.size), ..kind };
        let recycled = lock(&self.0).pop_if(|_| bytes <= kind.size);
        recycled.map_or_else(|| health::create_buffer(device, &desc), Ok)
    }

    /// What puts a buffer back, if the pool is still there by then.
    fn way_back(&self) -> impl FnOnce(wgpu::Buffer) + use<> {
        let idle = Arc::downgrade(&self.0);
        move |buffer| {
            if let Some(idle) = idle.upgrade() {
                let mut idle = lock(&idle);
                let has_room = idle.len() < MOST_IDLE;
                idle.extend(has_room.then_some(buffer));
            }
        }
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub(crate) struct Uploads {
    /// The mapped buffer being filled, and how much of it is used.
    open: Option<(wgpu::Buffer, u64)>,
    pool: Pool,
}

impl Uploads {
    pub fn write(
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
                closed => closed.insert((self.pool.take(device, UPLOAD, size)?, 0)),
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
        if buffer.size() == UPLOAD.size {
            let (put_back, emptied) = (self.pool.way_back(), buffer.clone());
            encoder.map_buffer_on_submit(&buffer, MapMode::Write, .., move |mapped| {
                if mapped.is_ok() {
                    put_back(emptied);
                }
            });
        }
    }
}

#[derive(Default)]
pub(crate) struct Downloads(Pool);

impl Downloads {
    /// Delivers `range` of `source` when the encoder's work is done and the device is next polled.
    pub fn read(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        range: Range<u64>,
        readback: Readback,
    ) -> Result<(), Error> {
        if range.is_empty() {
            readback.deliver([]);
            return Ok(());
        }
        let size = range.end - range.start;
        let buffer = self.0.take(device, READBACK, size)?;
        encoder.copy_buffer_to_buffer(source, range.start, &buffer, 0, size);
        let (device, put_back, filled) = (device.clone(), self.0.way_back(), buffer.clone());
        encoder.map_buffer_on_submit(&buffer, MapMode::Read, ..size, move |mapped| {
            // A lost device destroys its buffers between mapping them and calling back.
            if mapped.is_ok() && health::check_alive(&device).is_ok() {
                readback.deliver(&*filled.get_mapped_range(..size));
                if filled.size() == READBACK.size {
                    filled.unmap();
                    put_back(filled);
                }
            }
        });
        Ok(())
    }
}
