//! What a kernel may do. The back end checks the one rule that depends on a dispatch: that no
//! texture is both sampled and written.

use naga::back::{hlsl, msl};
use naga::{AddressSpace, Binding, BuiltIn, Function, Module, TypeInner};
use voxlight::backend::{Reflection, reflect};
use voxlight::plan::Kernel;
use voxlight::wgpu::{BindingType, BufferBindingType, Limits, StorageTextureAccess, TextureFormat};

use crate::uniformity;

/// Unordered access views in shader model 5.0.
const MAX_WRITABLE_RESOURCES: u32 = 8;

/// The first rule that `kernel` breaks.
pub fn check(kernel: &Kernel) -> Result<(), String> {
    // This refuses subgroup operations in a kernel that is not marked for them.
    let reflection = reflect(kernel).map_err(|error| error.to_string())?;
    let module = &reflection.module;
    check_limits(&reflection)?;
    let entry = &module.entry_points[0].function;
    if entry
        .arguments
        .iter()
        .any(|argument| built_ins(module, argument).contains(&BuiltIn::NumWorkGroups))
    {
        return Err("it uses num_workgroups, which Direct3D lacks".into());
    }
    uniformity::check(module)?;
    translate(&reflection, kernel.needs_subgroups)
}

pub fn name(function: &Function) -> &str {
    function.name.as_deref().unwrap_or_default()
}

/// The built-in values that an entry point's argument holds.
pub fn built_ins(module: &Module, argument: &naga::FunctionArgument) -> Vec<BuiltIn> {
    let bindings = match &module.types[argument.ty].inner {
        TypeInner::Struct { members, .. } => members.iter().map(|member| &member.binding).collect(),
        _ => vec![&argument.binding],
    };
    let built_in = |binding: &Option<Binding>| binding.as_ref()?.to_built_in();
    bindings.into_iter().filter_map(built_in).collect()
}

fn check_limits(Reflection { module, slots, .. }: &Reflection) -> Result<(), String> {
    let [
        mut storage_buffers,
        mut uniforms,
        mut sampled,
        mut samplers,
        mut storage_textures,
        mut writable,
    ] = [0; 6];
    for slot in slots {
        match slot.ty {
            BindingType::Buffer { ty: BufferBindingType::Storage { read_only }, .. } => {
                storage_buffers += 1;
                writable += u32::from(!read_only);
            }
            BindingType::Buffer { .. } => uniforms += 1,
            BindingType::Sampler(_) => samplers += 1,
            BindingType::StorageTexture { access, format, .. } => {
                let one_word = matches!(format, TextureFormat::R32Float | TextureFormat::R32Uint);
                if access != StorageTextureAccess::WriteOnly && !one_word {
                    return Err(format!("it reads a storage texture of {format:?}, {}", slot.name));
                }
                storage_textures += 1;
                writable += 1;
            }
            _ => sampled += 1,
        }
    }
    let sizes = |space| {
        let variables =
            module.global_variables.iter().filter(move |(_, variable)| variable.space == space);
        variables.map(|(_, variable)| module.types[variable.ty].inner.size(module.to_ctx()))
    };
    // WebGPU rounds each variable up to 16 bytes.
    let workgroup_bytes =
        sizes(AddressSpace::WorkGroup).map(|size| size.next_multiple_of(16)).sum();
    let largest_uniform = sizes(AddressSpace::Uniform).max().unwrap_or(0);
    let [x, y, z] = module.entry_points[0].workgroup_size;
    let limits = Limits::default();
    let counts = [
        (storage_buffers, "storage buffers", limits.max_storage_buffers_per_shader_stage),
        (uniforms, "uniform buffers", limits.max_uniform_buffers_per_shader_stage),
        (sampled, "sampled textures", limits.max_sampled_textures_per_shader_stage),
        (samplers, "samplers", limits.max_samplers_per_shader_stage),
        (storage_textures, "storage textures", limits.max_storage_textures_per_shader_stage),
        (writable, "writable resources", MAX_WRITABLE_RESOURCES),
        (largest_uniform, "bytes in a uniform", limits.max_uniform_buffer_binding_size as u32),
        (workgroup_bytes, "bytes of workgroup memory", limits.max_compute_workgroup_storage_size),
        // The limits along x and y equal this one.
        (x * y * z, "threads in a workgroup", limits.max_compute_invocations_per_workgroup),
        (z, "threads along z", limits.max_compute_workgroup_size_z),
    ];
    match counts.into_iter().find(|(count, _, limit)| count > limit) {
        Some((count, what, limit)) => {
            Err(format!("it has {count} {what}, past the limit of {limit}"))
        }
        None => Ok(()),
    }
}

fn translate(Reflection { module, info, .. }: &Reflection, subgroups: bool) -> Result<(), String> {
    let shader_model = if subgroups { hlsl::ShaderModel::V6_0 } else { hlsl::ShaderModel::V5_0 };
    let options = hlsl::Options { shader_model, ..Default::default() };
    let (mut text, pipeline) = (String::new(), Default::default());
    let written = hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None);
    let mut written = written.map_err(|error| format!("HLSL: {error}"))?;
    written.entry_point_names.remove(0).map_err(|error| format!("HLSL: {error}"))?;

    let options = msl::Options { lang_version: (2, 3), ..Default::default() };
    let written = msl::write_string(module, info, &options, &Default::default());
    let (_, mut written) = written.map_err(|error| format!("Metal: {error}"))?;
    written.entry_point_names.remove(0).map(drop).map_err(|error| format!("Metal: {error}"))
}
