//! Finds out that a device is lost or out of memory, without taking the host's callbacks.
//!
//! wgpu would go on with invalid buffers, and panic when one is mapped.

use std::sync::{Arc, OnceLock};

use wgpu::{BufferAsyncError, BufferUsages, ErrorFilter};

use crate::{DeviceFault, Error};

/// A browser has no threads to spare and lets nothing wait.
pub(crate) const IS_WEB: bool = cfg!(target_family = "wasm");

/// A buffer that is mapped over and over. A lost device refuses that at once.
///
/// wgpu frees a lost device's buffers only in a poll, which also ends a mapping that is under way. So
/// while one is, other buffers are safe to use.
pub(crate) struct Heartbeat {
    buffer: Option<wgpu::Buffer>,
    mapped: Arc<OnceLock<Result<(), BufferAsyncError>>>,
}

impl Heartbeat {
    pub fn new(device: &wgpu::Device) -> Self {
        let desc = wgpu::BufferDescriptor {
            label: Some("heartbeat"),
            size: wgpu::MAP_ALIGNMENT,
            usage: BufferUsages::MAP_WRITE,
            mapped_at_creation: true,
        };
        Self { buffer: create_buffer(device, &desc).ok(), mapped: Arc::new(Ok(()).into()) }
    }

    pub fn check(&mut self, device: &wgpu::Device) -> Result<(), DeviceFault> {
        let buffer = self.buffer.as_ref().ok_or(DeviceFault::Lost)?;
        if self.mapped.get() == Some(&Ok(())) {
            self.mapped = Arc::default();
            let mapped = self.mapped.clone();
            // If the buffer has gone with the device, the host is not to hear of it.
            let _scope = device.push_error_scope(ErrorFilter::Validation);
            buffer.unmap();
            buffer.map_async(wgpu::MapMode::Write, .., move |result| _ = mapped.set(result));
        }
        if self.mapped.get().is_some_and(Result::is_err) { Err(DeviceFault::Lost) } else { Ok(()) }
    }
}

/// What `make` returns, and the first such error that it raised. Natively the answer is there at once.
/// A browser's comes too late, so there errors are left to the host's handler.
pub(crate) fn catch<T>(
    device: &wgpu::Device,
    filter: ErrorFilter,
    make: impl FnOnce() -> T,
) -> (T, Option<wgpu::Error>) {
    let scope = (!IS_WEB).then(|| device.push_error_scope(filter));
    (make(), scope.and_then(|scope| pollster::block_on(scope.pop())))
}

/// As [`Heartbeat::check`], for the rare places that cannot keep one.
pub(crate) fn check_alive(device: &wgpu::Device) -> Result<(), DeviceFault> {
    // A buffer with no use is refused before anything is allocated. By the WebGPU specification,
    // only a lost device keeps quiet about it.
    let useless = wgpu::BufferDescriptor {
        label: None,
        size: 0,
        usage: BufferUsages::empty(),
        mapped_at_creation: false,
    };
    let refusal = || catch(device, ErrorFilter::Validation, || device.create_buffer(&useless)).1;
    if IS_WEB || refusal().is_some() { Ok(()) } else { Err(DeviceFault::Lost) }
}

/// What `create` makes, if the device had the `bytes` for it.
pub(crate) fn allocate<T>(
    device: &wgpu::Device,
    label: &str,
    bytes: u64,
    create: impl FnOnce() -> T,
) -> Result<T, Error> {
    let (created, None) = catch(device, ErrorFilter::OutOfMemory, create) else {
        return Err(DeviceFault::OutOfMemory { label: label.into(), bytes }.into());
    };
    Ok(check_alive(device).map(|()| created)?)
}

pub(crate) fn create_buffer(
    device: &wgpu::Device,
    desc: &wgpu::BufferDescriptor,
) -> Result<wgpu::Buffer, Error> {
    allocate(device, desc.label.unwrap_or_default(), desc.size, || device.create_buffer(desc))
}
