//! Parses a kernel and finds out which resources it uses, and how.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, ImageClass, ScalarKind, StorageAccess, StorageFormat, TypeInner};
use voxlight_plan::{Kernel, Layout};
use wgpu::{BindingType, BufferBindingType, TextureFormat, TextureSampleType};

use crate::Error;

/// The uniform that takes a dispatch's own bytes.
pub(crate) const PARAMS: &str = "params";

/// A parsed and validated kernel.
pub struct Reflection {
    /// The linked program, with this kernel as its only entry point.
    pub module: naga::Module,
    /// What validation found out about it.
    pub info: ModuleInfo,
    /// The resources that the entry point uses.
    pub slots: Vec<Slot>,
}

/// A resource variable that a kernel uses.
pub struct Slot {
    /// Its name in WGSL.
    pub name: String,
    /// Its number in group 0.
    pub binding: u32,
    /// What it takes.
    pub ty: BindingType,
}

impl Slot {
    /// Whether the kernel may write to it.
    pub fn is_written(&self) -> bool {
        match self.ty {
            BindingType::Buffer { ty, .. } => ty == BufferBindingType::Storage { read_only: false },
            ty => matches!(ty, BindingType::StorageTexture { .. }),
        }
    }
}

/// Links, parses and validates `kernel`, and checks that Rust and WGSL lay out its structs alike.
pub fn reflect(kernel: &Kernel) -> Result<Reflection, Error> {
    let fail = |reason: String| Error::Kernel { kernel: kernel.name, reason };
    let source = kernel.module.link();
    let mut module =
        naga::front::wgsl::parse_str(&source).map_err(|e| fail(e.emit_to_string(&source)))?;
    if let Some(layout) = kernel.module.layouts().find(|layout| !same_layout(&module, layout)) {
        return Err(fail(format!("Rust and WGSL lay out {} differently", layout.name)));
    }
    module.entry_points.retain(|entry| entry.name == kernel.name);
    if module.entry_points.is_empty() {
        return Err(fail("no such entry point".into()));
    }
    let mut capabilities = Capabilities::SHADER_FLOAT16_IN_FLOAT32;
    capabilities.set(Capabilities::SUBGROUP, kernel.needs_subgroups);
    let mut validator = Validator::new(ValidationFlags::all(), capabilities);
    let mut validate = |module: &naga::Module| {
        validator.validate(module).map_err(|e| fail(e.emit_to_string(&source)))
    };
    validate(&module)?;
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let info = validate(&module)?;

    let entry = info.get_entry_point(0);
    let mut slots = Vec::new();
    for (handle, variable) in module.global_variables.iter() {
        let (Some(binding), Some(name)) = (&variable.binding, &variable.name) else { continue };
        let filtered = entry.sampling_set.iter().any(|pair| pair.image == handle);
        let ty = binding_type(&module, variable, filtered)
            .ok_or_else(|| fail(format!("{name} has a type that plans cannot bind")))?;
        slots.push(Slot { name: name.clone(), binding: binding.binding, ty });
    }
    Ok(Reflection { module, info, slots })
}

fn same_layout(module: &naga::Module, layout: &Layout) -> bool {
    module.types.iter().any(|(_, ty)| match &ty.inner {
        TypeInner::Struct { members, span } if ty.name.as_deref() == Some(layout.name) => {
            let offsets = members.iter().map(|member| member.offset as usize);
            *span as usize == layout.size && offsets.eq(layout.fields.iter().map(|f| f.offset))
        }
        _ => false,
    })
}

fn binding_type(
    module: &naga::Module,
    variable: &naga::GlobalVariable,
    filtered: bool,
) -> Option<BindingType> {
    let inner = &module.types[variable.ty].inner;
    let buffer = |ty| BindingType::Buffer {
        ty,
        has_dynamic_offset: variable.name.as_deref() == Some(PARAMS),
        min_binding_size: wgpu::BufferSize::new(inner.size(module.to_ctx()).into()),
    };
    Some(match (variable.space, inner) {
        (AddressSpace::Uniform, _) => buffer(BufferBindingType::Uniform),
        (AddressSpace::Storage { access }, _) => {
            buffer(BufferBindingType::Storage { read_only: !access.contains(StorageAccess::STORE) })
        }
        (_, TypeInner::Sampler { comparison: false }) => {
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering)
        }
        (_, &TypeInner::Image { dim, arrayed, class }) => {
            let view_dimension = match (dim, arrayed) {
                (naga::ImageDimension::D2, false) => wgpu::TextureViewDimension::D2,
                (naga::ImageDimension::D2, true) => wgpu::TextureViewDimension::D2Array,
                (naga::ImageDimension::D3, false) => wgpu::TextureViewDimension::D3,
                (naga::ImageDimension::Cube, false) => wgpu::TextureViewDimension::Cube,
                _ => return None,
            };
            texture_type(class, view_dimension, filtered)?
        }
        _ => return None,
    })
}

fn texture_type(
    class: ImageClass,
    view_dimension: wgpu::TextureViewDimension,
    filtered: bool,
) -> Option<BindingType> {
    Some(match class {
        ImageClass::Sampled { kind, multi } => BindingType::Texture {
            // An unfiltered float slot also takes depth and 32-bit float textures.
            sample_type: match kind {
                ScalarKind::Float => TextureSampleType::Float { filterable: filtered },
                ScalarKind::Uint => TextureSampleType::Uint,
                _ => return None,
            },
            view_dimension,
            multisampled: multi,
        },
        ImageClass::Storage { format, access } => BindingType::StorageTexture {
            access: if access.contains(StorageAccess::LOAD) {
                wgpu::StorageTextureAccess::ReadWrite
            } else {
                wgpu::StorageTextureAccess::WriteOnly
            },
            format: match format {
                StorageFormat::R32Float => TextureFormat::R32Float,
                StorageFormat::R32Uint => TextureFormat::R32Uint,
                StorageFormat::Rg32Uint => TextureFormat::Rg32Uint,
                StorageFormat::Rgba8Unorm => TextureFormat::Rgba8Unorm,
                StorageFormat::Rgba16Float => TextureFormat::Rgba16Float,
                StorageFormat::Rgba32Float => TextureFormat::Rgba32Float,
                StorageFormat::Rgba32Uint => TextureFormat::Rgba32Uint,
                _ => return None,
            },
            view_dimension,
        },
        _ => return None,
    })
}
