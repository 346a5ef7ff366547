//! Functions for a host's own shaders, of any stage. Each name at the top level has [`PREFIX`].

use naga::TypeInner;
use voxlight_plan::{Kernel, Module, wgsl};
use voxlight_wgpu::{Error, Reflection, Slot, reflect};

use super::{PREFIX, Shader, declarations, translate};

static LIGHTING: Module = wgsl!("lighting.wgsl");
pub(crate) static USE_LIGHTING: Kernel = Kernel::new("use_lighting", &LIGHTING);

/// `irradiance_at`, `glossy_at` and `trace_cone`. Uniforms are read-only buffers there, which a host
/// can bind to all its shaders.
pub fn lighting_include() -> Result<Shader, Error> {
    let Reflection { mut module, slots, .. } = reflect(&USE_LIGHTING)?;
    module.entry_points.clear();
    let body = prefixed("lighting", module, &slots)?;
    // It reaches the includer's own code too, so it hides only what these functions cause.
    let hlsl = format!("#pragma warning(disable: 3092 3556 4000)\n{body}");
    Ok(Shader { wgsl: LIGHTING.link(), hlsl, entry: String::new(), slots })
}

/// `fog_at`, which takes its texture and sampler as arguments.
pub fn fog_include() -> Result<Shader, Error> {
    without_resources("fog", &voxlight_gi::FOG_VOLUME)
}

/// `quadrature_point`, for the table of a BRDF of the host's own.
pub fn quadrature_include() -> Result<Shader, Error> {
    without_resources("quadrature", &voxlight_brdf::QUADRATURE)
}

fn without_resources(name: &'static str, module: &'static Module) -> Result<Shader, Error> {
    let wgsl = module.link();
    let parsed = naga::front::wgsl::parse_str(&wgsl)
        .map_err(|error| Error::Kernel { kernel: name, reason: error.emit_to_string(&wgsl) })?;
    Ok(Shader { hlsl: prefixed(name, parsed, &[])?, wgsl, entry: String::new(), slots: Vec::new() })
}

/// naga's helpers also get the include's name, so that one shader can have several includes.
fn prefixed(name: &'static str, mut module: naga::Module, slots: &[Slot]) -> Result<String, Error> {
    let functions = module.functions.iter_mut().map(|(_, function)| &mut function.name);
    let constants = module.constants.iter_mut().map(|(_, constant)| &mut constant.name);
    let privates = module.global_variables.iter_mut().filter(|(_, it)| it.binding.is_none());
    let privates = privates.map(|(_, variable)| &mut variable.name);
    functions
        .chain(constants)
        .chain(privates)
        .flatten()
        .for_each(|name| name.insert_str(0, PREFIX));
    let structs: Vec<_> = (module.types.iter())
        .filter(|(_, ty)| matches!(ty.inner, TypeInner::Struct { .. }))
        .map(|(handle, ty)| (handle, ty.clone()))
        .collect();
    for (handle, mut ty) in structs {
        ty.name.iter_mut().for_each(|name| name.insert_str(0, PREFIX));
        module.types.replace(handle, ty);
    }
    let body = translate(name, module, slots, declarations::for_any_stage)?;
    let renamed = |text: String, helper| text.replace(helper, &format!("{PREFIX}{name}_{helper}"));
    Ok(["naga_", "Naga", "Construct", "ZeroValue"].into_iter().fold(body, renamed))
}
