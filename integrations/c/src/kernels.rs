//! The kernels that commands name: their sources, and what they bind.

use std::ffi::{CString, c_char};
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use voxlight::backend::Slot;
use voxlight::plan::Kernel;
use voxlight::wgpu::{BindingType, BufferBindingType};
use voxlight_host::{Shader, catalogue, fog_include, lighting_include};

use crate::boundary::{Result, VxStatus, c_string, give, internal, invalid};

/// What a slot takes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VxSlotKind {
    /// Bytes that come with the dispatch: a uniform in WGSL, and an `int4` array in HLSL.
    Constants,
    /// A buffer that is only read.
    Buffer,
    /// A buffer that may be written.
    WritableBuffer,
    /// A texture that is sampled or loaded, with all its mips.
    Texture,
    /// One mip of a texture that may be written.
    WritableTexture,
    /// A sampler that is linear in space and between mips, and clamps. In HLSL all share
    /// `voxlight_trilinear_clamp_sampler`.
    Sampler,
}

/// A resource variable of a shader.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxSlot {
    /// Its name in WGSL. In HLSL it has `voxlight_` before it, and no register.
    pub name: *const c_char,
    /// What it takes.
    pub kind: VxSlotKind,
    /// Its binding in WGSL's group 0.
    pub binding: u32,
    /// The size of constants: a multiple of 16.
    pub bytes: u32,
    /// Whether HLSL takes the constants twice: also with `_indexed` after the name.
    pub twice: bool,
}

/// A shader. All that it points to lasts as long as the library is loaded.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VxKernel {
    /// A name that no other kernel has, and that suits a file.
    pub name: *const c_char,
    /// The source in WGSL.
    pub wgsl: *const c_char,
    /// Its entry point there.
    pub wgsl_entry: *const c_char,
    /// The source in HLSL, for shader model 5.0.
    pub hlsl: *const c_char,
    /// Its entry point there, which changes whenever the source does.
    pub hlsl_entry: *const c_char,
    /// Its slots, in the order of a dispatch's bindings.
    pub slots: *const VxSlot,
    /// How many there are.
    pub slot_count: usize,
}

type Translated<T> = std::result::Result<T, voxlight::backend::Error>;
type Include = LazyLock<Translated<Described>>;

/// A shader in the form that C reads.
pub(crate) struct Described {
    texts: [CString; 5],
    /// The slots' names, each ending in a zero. They lie together because every frame reads them.
    names: String,
    lengths: Vec<usize>,
    slots: Vec<VxSlot>,
}

// SAFETY: the slots point only to `names`, which never change.
unsafe impl Send for Described {}
// SAFETY: as above.
unsafe impl Sync for Described {}

impl Described {
    pub fn kernel(index: u32) -> Result<&'static Self> {
        static ALL: LazyLock<Vec<OnceLock<Described>>> =
            LazyLock::new(|| catalogue().iter().map(|_| OnceLock::new()).collect());
        let place = ALL.get(index as usize);
        let place = place.ok_or_else(|| invalid(format!("there is no kernel {index}")))?;
        if let Some(described) = place.get() {
            return Ok(described);
        }
        let entry = &catalogue()[index as usize];
        let shader = entry.shader().map_err(internal)?;
        Ok(place.get_or_init(|| Self::new(&entry.name, entry.kernel.name, shader)))
    }

    pub fn lighting() -> Result<&'static Self> {
        static LIGHTING: Include =
            LazyLock::new(|| Described::include("lighting", lighting_include));
        LIGHTING.as_ref().map_err(internal)
    }

    fn fog() -> Result<&'static Self> {
        static FOG: Include = LazyLock::new(|| Described::include("fog", fog_include));
        FOG.as_ref().map_err(internal)
    }

    fn include(name: &str, translate: fn() -> Translated<Shader>) -> Translated<Self> {
        Ok(Self::new(name, "", &translate()?))
    }

    fn new(name: &str, wgsl_entry: &str, shader: &Shader) -> Self {
        let names: String = shader.slots.iter().flat_map(|slot| [&slot.name, "\0"]).collect();
        let slots = shader.slots.iter().zip(names.split('\0'));
        Self {
            texts: [name, &shader.wgsl, wgsl_entry, &shader.hlsl, &shader.entry].map(c_string),
            slots: slots.map(|(slot, name)| describe(shader, slot, name.as_ptr().cast())).collect(),
            lengths: shader.slots.iter().map(|slot| slot.name.len()).collect(),
            names,
        }
    }

    pub fn slots(&self) -> impl ExactSizeIterator<Item = (&str, &VxSlot)> {
        let mut rest = self.names.as_str();
        self.slots.iter().zip(&self.lengths).map(move |(slot, &length)| {
            let name = &rest[..length];
            rest = &rest[length + 1..];
            (name, slot)
        })
    }

    fn view(&self) -> VxKernel {
        let [name, wgsl, wgsl_entry, hlsl, hlsl_entry] =
            self.texts.each_ref().map(|text| text.as_ptr());
        let (slots, slot_count) = (self.slots.as_ptr(), self.slots.len());
        VxKernel { name, wgsl, wgsl_entry, hlsl, hlsl_entry, slots, slot_count }
    }
}

fn describe(shader: &Shader, slot: &Slot, name: *const c_char) -> VxSlot {
    let (kind, bytes) = match slot.ty {
        BindingType::Buffer { ty: BufferBindingType::Storage { read_only }, .. } => {
            (if read_only { VxSlotKind::Buffer } else { VxSlotKind::WritableBuffer }, 0)
        }
        BindingType::Buffer { min_binding_size, .. } => {
            (VxSlotKind::Constants, min_binding_size.map_or(0, u64::from).next_multiple_of(16))
        }
        BindingType::Sampler(_) => (VxSlotKind::Sampler, 0),
        BindingType::StorageTexture { .. } => (VxSlotKind::WritableTexture, 0),
        _ => (VxSlotKind::Texture, 0),
    };
    VxSlot {
        name,
        kind,
        binding: slot.binding,
        bytes: bytes as u32,
        twice: shader.has_second_copy(slot),
    }
}

pub(crate) fn index_of(kernel: &'static Kernel) -> Result<u32> {
    static INDICES: LazyLock<FxHashMap<usize, u32>> =
        LazyLock::new(|| catalogue().iter().map(|entry| entry.kernel.address()).zip(0..).collect());
    let index = INDICES.get(&kernel.address()).copied();
    index.ok_or_else(|| internal(format!("the kernel {} is not offered to hosts", kernel.name)))
}

/// How many kernels there are. Their indices hold for one build of the library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_kernel_count(count: *mut u32) -> VxStatus {
    give(count, || Ok(catalogue().len() as u32))
}

/// Describes a kernel. Any thread may call it; the first call for a kernel translates it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_kernel_describe(index: u32, kernel: *mut VxKernel) -> VxStatus {
    give(kernel, || Ok(Described::kernel(index)?.view()))
}

/// Describes `irradiance_at`, `glossy_at` and `trace_cone`, for shaders of any stage. There is no
/// entry point, and HLSL reads constants from buffers. `vx_gi_bindings` fills the slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_lighting_describe(functions: *mut VxKernel) -> VxStatus {
    give(functions, || Ok(Described::lighting()?.view()))
}

/// Describes `fog_at(volume, sampler, uv, distance, reach)`, which reads a view's `fog_volume` in a
/// shader of any stage. There is no entry point, and there are no slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_fog_describe(function: *mut VxKernel) -> VxStatus {
    give(function, || Ok(Described::fog()?.view()))
}
