//! BRDF tables.

use std::ffi::c_char;

use bytemuck::CheckedBitPattern;
use voxlight::brdf::{Kind, Language, Layout, Model, Recipe};
use voxlight::plan::Plan;
use voxlight::scene::Precision;

use crate::boundary::{Result, VxStatus, choice, create, give, handle, input, lend};
use crate::context::VxContext;
use crate::job::{Output, VxJob};

/// Which table.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxTableKind {
    /// The four terms of a direct light, with no approximation.
    Terms,
    /// The terms as Unity's Standard shader has them.
    TermsUnity,
    /// The split sum: A, B, sheen and A + B.
    Dfg,
    /// The split sum as Bevy arranges it.
    DfgBevy,
    /// As Filament does.
    DfgFilament,
    /// As three.js does.
    DfgThree,
    /// As Unity's HDRP does.
    DfgUnity,
}

/// What a table's values are rounded to.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxPrecision {
    /// 255 steps from 0 to 1.
    Unorm8,
    /// 65,535 steps from 0 to 1.
    Unorm16,
    /// 16-bit floats.
    Half,
    /// 32-bit floats.
    Float,
}

/// All that decides a table's contents.
#[repr(C)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub struct VxRecipe {
    /// Which table.
    pub kind: VxTableKind,
    /// Texels along each side: 2 to 2048.
    pub side: u32,
    /// What its values are rounded to.
    pub precision: VxPrecision,
}

/// A shading language.
#[repr(u32)]
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
pub enum VxLanguage {
    /// For wgpu and WebGPU.
    Wgsl,
    /// For Direct3D and Unity.
    Hlsl,
    /// For OpenGL and WebGL 2.
    Glsl,
}

pub(crate) unsafe fn read_recipe(recipe: *const VxRecipe) -> Result<Recipe> {
    let VxRecipe { kind, side, precision } = input(recipe)?;
    let kind = match kind {
        VxTableKind::Terms => Kind::Terms(Model::Exact),
        VxTableKind::TermsUnity => Kind::Terms(Model::Unity),
        VxTableKind::Dfg => Kind::Dfg(Layout::Full),
        VxTableKind::DfgBevy => Kind::Dfg(Layout::Bevy),
        VxTableKind::DfgFilament => Kind::Dfg(Layout::Filament),
        VxTableKind::DfgThree => Kind::Dfg(Layout::Three),
        VxTableKind::DfgUnity => Kind::Dfg(Layout::Unity),
    };
    let precision = match precision {
        VxPrecision::Unorm8 => Precision::Unorm8,
        VxPrecision::Unorm16 => Precision::Unorm16,
        VxPrecision::Half => Precision::Half,
        VxPrecision::Float => Precision::Float,
    };
    Ok(Recipe::new(kind, side, precision)?)
}

/// Plans a table, and returns what gives its texels once the plan has run.
pub(crate) fn plan_texels(plan: &mut Plan, recipe: Recipe) -> impl Fn() -> Option<Output> + use<> {
    let baked = recipe.bake(plan, recipe.kind().name());
    let pending = baked.read(plan);
    baked.free(plan);
    move || Some(Output { texels: pending.get()?.texels, ..Output::default() })
}

/// Bakes a table. The job gives texels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_table(
    context: *mut VxContext,
    recipe: *const VxRecipe,
    job: *mut *mut VxJob,
) -> VxStatus {
    create(job, || {
        let VxContext(shared) = handle(context)?;
        let texels = plan_texels(&mut shared.plan(), read_recipe(recipe)?);
        Ok(VxJob::new(shared, move || Ok(texels())))
    })
}

/// Bakes a table into a half-float texture, which lasts until `vx_context_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_table_texture(
    context: *mut VxContext,
    recipe: *const VxRecipe,
    texture: *mut u32,
) -> VxStatus {
    give(texture, || {
        let (VxContext(shared), recipe) = (handle(context)?, read_recipe(recipe)?);
        let baked = recipe.bake(&mut shared.plan(), recipe.kind().name());
        let texture = baked.into_texture(&mut shared.plan());
        shared.queue().hand_over(texture)
    })
}

/// The functions that read a table, in a `VxLanguage`. The text lasts until this thread asks for
/// another, here or from `vx_rates_diagnose`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vx_table_source(
    recipe: *const VxRecipe,
    language: u32,
    source: *mut *const c_char,
) -> VxStatus {
    give(source, || {
        let language = match choice(language)? {
            VxLanguage::Wgsl => Language::Wgsl,
            VxLanguage::Hlsl => Language::Hlsl,
            VxLanguage::Glsl => Language::Glsl,
        };
        Ok(lend(&read_recipe(recipe)?.lookup(language)))
    })
}
