//! WGSL to HLSL for shader model 5.0, with resources that are bound by name.
//!
//! naga writes the functions, in the form that wgpu gives to FXC. Its declarations are for
//! Direct3D 12's register spaces and sampler heaps, so they are replaced.

mod constants;
mod declarations;
mod hlslcc;
pub mod includes;
mod shifts;
mod tidy;

use naga::back::hlsl::{Options, ShaderModel, Writer};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, StorageAccess};
use voxlight_plan::Kernel;
use voxlight_wgpu::{Error, Reflection, Slot, reflect, use_constant_indices};

/// A resource's name in HLSL is this and its name in WGSL.
pub const PREFIX: &str = "voxlight_";
/// Unity takes a sampler's state from the words in its name. Only `trilinear` blends mips.
const SAMPLER: &str = "trilinear_clamp_sampler";
const ENTRY: &str = "voxlight_entry_point";

/// HLSL source, and what it binds.
pub struct Shader {
    /// The WGSL that it was made from.
    pub wgsl: String,
    /// The source. It names no register.
    pub hlsl: String,
    /// A kernel's entry point. It holds a checksum of the source, so that a host that has the
    /// source of another build does not find it.
    pub entry: String,
    /// The resources that it uses.
    pub slots: Vec<Slot>,
}

impl Shader {
    /// A kernel as a Unity `.compute` file, which is plain HLSL with a pragma. Each uniform is an
    /// `int4` array, whose layout no graphics API changes.
    pub fn compute(kernel: &Kernel) -> Result<Self, Error> {
        let Reflection { mut module, slots, .. } = reflect(kernel)?;
        module.entry_points[0].name = ENTRY.into();
        let mut body = translate(kernel.name, module, &slots, declarations::for_kernel)?;
        for slot in &slots {
            let Some(rows) = declarations::uniform_rows(slot) else { continue };
            body = constants::read_rows(&body, &format!("{PREFIX}{}", slot.name));
            if body.contains(&second_copy(slot)) {
                body.insert_str(0, &format!("int4 {}{rows}];\n", second_copy(slot)));
            }
        }
        let entry = format!("{PREFIX}{:08x}", crc32fast::hash(body.as_bytes()));
        let hlsl = format!("#pragma kernel {entry}\n{QUIET}{}", body.replace(ENTRY, &entry));
        Ok(Self { wgsl: kernel.module.link(), hlsl, entry, slots })
    }

    /// Whether a uniform has a second array, with `_indexed` after its name, for the same bytes.
    pub fn has_second_copy(&self, slot: &Slot) -> bool {
        self.hlsl.contains(&second_copy(slot))
    }
}

fn second_copy(slot: &Slot) -> String {
    format!("{PREFIX}{}{}[", slot.name, constants::INDEXED)
}

/// FXC's remarks, which Unity would log, on negating an unsigned number, storing to a narrower
/// texel, a branch on a constant, integer division, short loops, `pow`, several returns, and a
/// division on an untaken path.
const QUIET: &str = "#pragma warning(disable: 3092 3205 3206 3554 3556 3557 3571 4000 4008)\n";

/// Uniforms come out as byte address buffers, so that naga works out each field's offset.
fn translate(
    kernel: &'static str,
    mut module: naga::Module,
    slots: &[Slot],
    declare: fn(&Slot) -> Option<String>,
) -> Result<String, Error> {
    let fail = |reason: String| Error::Kernel { kernel, reason };
    let validate = |module: &naga::Module| {
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        validator.validate(module).map_err(|error| fail(format!("{error:?}")))
    };
    for (_, variable) in module.global_variables.iter_mut() {
        if variable.space == AddressSpace::Uniform {
            variable.space = AddressSpace::Storage { access: StorageAccess::LOAD };
        }
        if variable.binding.is_some() {
            variable.name.iter_mut().for_each(|name| name.insert_str(0, PREFIX));
        }
    }
    let info = validate(&module)?;
    use_constant_indices(&mut module, &info);
    let options = Options {
        shader_model: ShaderModel::V5_0,
        zero_initialize_workgroup_memory: false,
        force_loop_bounding: false,
        ..Options::default()
    };
    let mut text = String::new();
    Writer::new(&mut text, &options, &Default::default())
        .write(&module, &validate(&module)?, None)
        .map_err(|error| fail(error.to_string()))?;

    let mut source = String::new();
    let mut lines: Vec<_> = (text.lines().map(str::trim))
        .filter(|line| !line.is_empty() && !line.contains("register(") && !is_sampler(line))
        .map(|line| hlslcc::with_scalar_address(tidy::keep_flow(tidy::spell_out_zeros(line))))
        .collect();
    if slots.iter().any(|slot| matches!(slot.ty, wgpu::BindingType::Sampler(_))) {
        source += &format!("SamplerState {PREFIX}{SAMPLER};\n");
    }
    for slot in slots {
        let name = format!("{PREFIX}{}", slot.name);
        if let wgpu::BindingType::Sampler(_) = slot.ty {
            let (own, shared) = (format!("({name},"), format!("({PREFIX}{SAMPLER},"));
            lines.iter_mut().for_each(|line| *line = line.replace(&own, &shared));
            continue;
        }
        // naga would rename one that ends in a digit.
        let declared = declare(slot).filter(|_| text.contains(&format!(" {name} : register(")));
        let declared =
            declared.ok_or_else(|| fail(format!("{} cannot be bound by name", slot.name)))?;
        declarations::retype_size_query(&mut lines, &declared);
        source += &declared;
    }
    let functions = shifts::without_variable_shifts(&tidy::without_unused(&lines));
    let functions = hlslcc::without_bit_reversal(&hlslcc::without_bit_scans(&functions));
    Ok(source + &hlslcc::without_half_unpacking(&functions))
}

fn is_sampler(line: &str) -> bool {
    line.starts_with("static const SamplerState")
}
