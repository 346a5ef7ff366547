//! Clear surfaces and the backs of translucent ones, which no G-buffer holds. They take their
//! indirect light from their own positions, as in any engine's forward pass.

use glam::{Vec3, Vec4};
use voxlight_gi::Gi;
use voxlight_plan::{Format, Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl};
use voxlight_vrs::{SampledKernel, sampled_kernel};

use crate::View;
use crate::indirect::Indirect;
use crate::screen::Screen;
use crate::shade::Inputs;

const TILE: u32 = 8;

shared_struct! {
    struct LookUpParams {
        /// From the lighting's reference point.
        camera: Vec3,
        exposure: f32,
        /// The camera as a homogeneous point, which for an orthographic one is at infinity.
        eye: Vec4,
    }
}

static QUERY: Module = wgsl!("query.wgsl");
static FINDING: Module = wgsl!("find.wgsl");
static LOOKING_UP: Module = wgsl!("look_up.wgsl");
static LAYERS: Module = wgsl!("layers.wgsl");
pub(crate) static FIND: SampledKernel = sampled_kernel!("find_transparent", FINDING);
pub(crate) static LIGHT: Kernel = Kernel::new("light_transparent", &LOOKING_UP);
pub(crate) static SHADE: SampledKernel = sampled_kernel!("shade_transparent", LAYERS);

/// What shading adds over the opaque picture, and where it puts the result.
#[derive(Clone, Copy)]
pub(crate) struct Transparency {
    pub indirect: Indirect,
    pub picture: Texture,
}

impl Transparency {
    /// Plans the indirect light, if there is any. `gi` has just gathered this view.
    pub fn new(
        plan: &mut Plan,
        screen: &mut Screen,
        view: &View,
        gi: Option<&Gi>,
        Inputs { bindings, indirect, pre_exposure, coverage, .. }: Inputs,
    ) -> Self {
        let picture = screen.texture(plan, "render.transparent", Format::Rgba32Float);
        let Some(gi) = gi else { return Self { indirect: Indirect::default(), picture } };
        let queries = screen.texture(plan, "render.queries", Format::Rgba32Uint);
        let [diffuse, specular] = ["render.transparent_diffuse", "render.transparent_specular"]
            .map(|label| screen.texture(plan, label, Format::Rgba16Float));
        let camera = (view.position - gi.reference()).as_vec3();
        let is_perspective = view.clip_from_view.w_axis.w == 0.0;
        let eye = if is_perspective { Vec4::W } else { view.world_from_view.z_axis.extend(0.0) };
        plan.pass("transparency");
        (coverage.dispatch(plan, &FIND).bind_all(bindings))
            .bind("queries_out", queries)
            .run(coverage.groups());
        (plan.dispatch(&LIGHT).params(&LookUpParams { camera, exposure: pre_exposure, eye }))
            .bind_all(gi.bindings())
            .bind("queries", queries)
            .bind("diffuse_out", diffuse)
            .bind("specular_out", specular)
            .run(Groups::image(screen.size, TILE));
        let (diffuse, specular) = (Some(diffuse), Some(specular));
        let fog_volume = indirect.fog_volume;
        Self {
            indirect: Indirect { diffuse, specular, fog_volume, ..Indirect::default() },
            picture,
        }
    }
}
