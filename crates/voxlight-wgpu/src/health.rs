//! Finds out that a device is lost or out of memory, without taking the host's callbacks.
//!
//! wgpu would go on with invalid buffers, and panic when one is mapped.

use crate::Error;

pub(crate) fn check_alive(device: &wgpu::Device) -> Result<(), Error> {
    // A buffer with no use is refused before anything is allocated. By the WebGPU specification,
    // only a lost device keeps quiet about it.
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let _ = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 0,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    });
    pollster::block_on(scope.pop()).map(drop).ok_or_else(|| Error::Device("it was lost".into()))
}

/// What `create` makes, if the device had the `bytes` for it.
pub(crate) fn allocate<T>(
    device: &wgpu::Device,
    label: &str,
    bytes: u64,
    create: impl FnOnce() -> T,
) -> Result<T, Error> {
    let scope = device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
    let created = create();
    if pollster::block_on(scope.pop()).is_some() {
        let mebibytes = bytes.div_ceil(1 << 20);
        return Err(Error::Device(format!("out of memory for \"{label}\" ({mebibytes} MiB)")));
    }
    check_alive(device).map(|()| created)
}

pub(crate) fn create_buffer(
    device: &wgpu::Device,
    desc: &wgpu::BufferDescriptor,
) -> Result<wgpu::Buffer, Error> {
    allocate(device, desc.label.unwrap_or_default(), desc.size, || device.create_buffer(desc))
}
