//! The commands that a host runs, and the resources that they name.

use std::ffi::c_char;

use voxlight::plan::{Capabilities, Format};

use crate::boundary::{VxStatus, create, destroy, give, guard, handle, items, require};
use crate::math::VxUVec3;
use crate::queue::Shared;

/// Collects GPU work for one of the host's devices.
pub struct VxContext(pub(crate) Shared);

/// What a command does. Each sees the results of all before it.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VxCommandKind {
    /// Create `resource` as `vx_context_describe` says. Dispatches that follow clear it.
    Create,
    /// Release `resource` once the commands before this have run. A later list may reuse its number.
    Free,
    /// Copy `bytes` from the list's data, at `start`, to `offset` in the buffer `resource`.
    Write,
    /// Read `bytes` at `offset` in the buffer `resource`, and give them to `vx_context_deliver`
    /// with the ticket `start` whenever they arrive.
    Read,
    /// The dispatches up to the next pass are called `label`.
    Pass,
    /// Run `groups` workgroups of `kernel`. The list's bindings, from `start`, fill its slots.
    Dispatch,
    /// As a dispatch, with the three counts at `offset` in the buffer `resource`.
    DispatchIndirect,
    /// Submit the commands so far, if the host can. A driver may reset a device that is given too
    /// long a job at once. Results do not depend on it.
    Submit,
}

/// One step. Its kind says which fields count. Offsets and sizes are multiples of 4.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxCommand {
    /// What it does.
    pub kind: VxCommandKind,
    /// A resource's number. Numbers are small, for use as indices, and 0 is none.
    pub resource: u32,
    /// An index for `vx_kernel_describe`.
    pub kernel: u32,
    /// Workgroups on each axis.
    pub groups: VxUVec3,
    /// A byte offset in the resource.
    pub offset: u64,
    /// A number of bytes.
    pub bytes: u64,
    /// The first byte of data, the first binding, or the ticket.
    pub start: u64,
    /// A name for debuggers and profilers. It lasts as long as the context.
    pub label: *const c_char,
}

/// What one slot of a kernel takes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct VxBinding {
    /// A buffer or texture; 0 for constants and samplers.
    pub resource: u32,
    /// The mip of a writable texture.
    pub mip: u32,
    /// Where the bytes of constants start in the list's data: a multiple of 16.
    pub start: u64,
}

/// Commands to run in order, once.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxCommandList {
    /// The commands.
    pub commands: *const VxCommand,
    /// How many there are.
    pub count: usize,
    /// What dispatches index.
    pub bindings: *const VxBinding,
    /// What writes and constants index.
    pub data: *const u8,
}

/// What a resource is.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VxResourceKind {
    /// Raw bytes that kernels read and write, and that may hold a dispatch's counts.
    Buffer,
    /// A 2D texture that kernels sample and write.
    Image,
    /// A 3D texture that kernels sample and write.
    Volume,
    /// A texture of the host's own.
    Imported,
}

/// A texel format. None is sRGB.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are WebGPU's")]
pub enum VxFormat {
    R32Float,
    R32Uint,
    Rg32Uint,
    Rgba8Unorm,
    Rgba16Float,
    Rgba32Float,
    Rgba32Uint,
}

/// How to create a resource.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxResource {
    /// What it is.
    pub kind: VxResourceKind,
    /// A texture's format.
    pub format: VxFormat,
    /// A texture's texels on each axis.
    pub size: VxUVec3,
    /// A texture's mip levels.
    pub mips: u32,
    /// Its size in bytes: for a buffer, a multiple of 16.
    pub bytes: u64,
    /// A name for debuggers. It lasts as long as the context.
    pub label: *const c_char,
}

impl From<Format> for VxFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::R32Float => Self::R32Float,
            Format::R32Uint => Self::R32Uint,
            Format::Rg32Uint => Self::Rg32Uint,
            Format::Rgba8Unorm => Self::Rgba8Unorm,
            Format::Rgba16Float => Self::Rgba16Float,
            Format::Rgba32Float => Self::Rgba32Float,
            Format::Rgba32Uint => Self::Rgba32Uint,
        }
    }
}

/// A context for a device whose kernels can bind `max_buffer_bytes` in one buffer: at least
/// 128 MiB, for which 0 also stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_context_create(
    max_buffer_bytes: u64,
    context: *mut *mut VxContext,
) -> VxStatus {
    create(context, || {
        let least = Capabilities::default();
        let enough = max_buffer_bytes == 0 || max_buffer_bytes >= least.max_buffer_bytes;
        require(enough, "the device must bind buffers of at least 128 MiB")?;
        let max_buffer_bytes =
            max_buffer_bytes.clamp(least.max_buffer_bytes, Capabilities::ADDRESSABLE_BYTES);
        Ok(VxContext(Shared::new(Capabilities { max_buffer_bytes, ..least })))
    })
}

/// Destroys a context. The host releases whatever resources it still holds for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_context_destroy(context: *mut VxContext) {
    destroy(context);
}

/// Takes all the work since the last call, which the host must run. The list lasts until the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_context_take(
    context: *mut VxContext,
    list: *mut VxCommandList,
) -> VxStatus {
    give(list, || handle(context)?.0.take())
}

/// Says how to create a resource, from when its number is first given out until the list after
/// the one that frees it is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_context_describe(
    context: *mut VxContext,
    resource: u32,
    description: *mut VxResource,
) -> VxStatus {
    give(description, || handle(context)?.0.queue().describe(resource))
}

/// Hands over the bytes that a read command asked for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_context_deliver(
    context: *mut VxContext,
    ticket: u64,
    bytes: *const u8,
    count: usize,
) -> VxStatus {
    guard(|| handle(context)?.0.queue().deliver(ticket, items(bytes, count)?))
}

/// A number for one of the host's own textures. Which texture it stands for is up to the host,
/// and may change from list to list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_context_import(context: *mut VxContext, texture: *mut u32) -> VxStatus {
    give(texture, || Ok(handle(context)?.0.queue().import()))
}

/// Gives up a texture from `vx_context_import` or `vx_table_texture`. A free command follows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_context_free(context: *mut VxContext, texture: u32) -> VxStatus {
    guard(|| handle(context)?.0.queue().give_up(texture))
}
