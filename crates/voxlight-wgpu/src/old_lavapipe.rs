//! Mesa 22.3's software driver, which Debian 12 has, compiles some kernels again at every dispatch
//! with their uniforms as constants, and never frees the result: up to megabytes a frame. It leaves
//! storage buffers alone, so there uniforms are read as those.

use naga::{AddressSpace, StorageAccess};
use wgpu::{BindingType, BufferBindingType};

use crate::Slot;

/// Does nothing on other drivers, nor where the device was opened with too few storage buffers.
pub(crate) fn avoid_uniforms(device: &wgpu::Device, module: &mut naga::Module, slots: &mut [Slot]) {
    let info = device.adapter_info();
    let buffers = slots.iter().filter(|slot| matches!(slot.ty, BindingType::Buffer { .. }));
    let fits = buffers.count() <= device.limits().max_storage_buffers_per_shader_stage as usize;
    if !(info.driver == "llvmpipe" && info.driver_info.starts_with("Mesa 22.3") && fits) {
        return;
    }
    for (_, variable) in module.global_variables.iter_mut() {
        if variable.space == AddressSpace::Uniform {
            variable.space = AddressSpace::Storage { access: StorageAccess::LOAD };
        }
    }
    for slot in slots {
        if let BindingType::Buffer { ty: ty @ BufferBindingType::Uniform, .. } = &mut slot.ty {
            *ty = BufferBindingType::Storage { read_only: true };
        }
    }
}
