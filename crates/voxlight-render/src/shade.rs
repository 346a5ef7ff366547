//! The shading pass: emission, shadowed punctual lights and indirect light, at each pixel.

use glam::{UVec2, UVec3, UVec4};
use voxlight_brdf::Tables;
use voxlight_plan::{
    Binding, DispatchBuilder, Format, Module, Plan, Texture, TextureDesc, shared_struct, wgsl,
};
use voxlight_vrs::{Coverage, SampledKernel, sampled_kernel};

use crate::compose::Layer;
use crate::indirect::Indirect;
use crate::scene::{ANY_SCENE, PLAIN_SCENE};
use crate::transparency::{self, Transparency};

shared_struct! {
    struct ShadeParams {
        /// Each undoes the pre-exposure of its texture, or is zero if there is none.
        diffuse_scale: f32,
        specular_scale: f32,
        /// Whether to add emission, the visible sky and punctual light.
        direct: u32,
        /// Whether punctual lights take their terms from the table.
        from_table: u32,
        /// The lights whose shadows are in a channel of `soft_shadows`.
        soft_lights: UVec4,
        padding: u32,
        /// The scale is as above, and zero if the picture has no fog.
        fog_scale: f32,
        fog_reach: f32,
        occluded: u32,
    }
}

static NEAR_LIGHTS: Module = wgsl!("near_lights.wgsl");
static DIRECT: Module = wgsl!("direct.wgsl");
pub(crate) static MODULE: Module = wgsl!("shade.wgsl");
static PLAIN: Module = Module::new("").imports(&[&MODULE, &PLAIN_SCENE]);
static GENERAL: Module = Module::new("").imports(&[&MODULE, &ANY_SCENE]);
pub(crate) static SHADE_PLAIN: SampledKernel = sampled_kernel!("shade", PLAIN);
pub(crate) static SHADE: SampledKernel = sampled_kernel!("shade", GENERAL);

/// Which light a picture shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Show {
    /// All of it.
    #[default]
    Final,
    /// Emission, the visible sky and punctual light.
    Direct,
    /// The diffuse indirect light.
    Indirect,
    /// The specular indirect light.
    Specular,
    /// The share of directions that are open. This and the next three are black without their effect.
    Occlusion,
    /// The mean open direction, from −1..1 to 0..1.
    BentNormal,
    /// The mean of the soft shadows.
    Shadow,
    /// The light that fog adds.
    Fog,
    /// The frames that each pixel's diffuse light averages, from black for none to white for 256.
    History,
}

pub(crate) struct Shading {
    pub show: Show,
    pub from_table: bool,
    pub tables: Tables,
    /// This frame's radiance: linear and unexposed, so in full floats.
    pub radiance: Texture,
    /// The picture, where that is not `radiance` as it is.
    shown: Option<Texture>,
    /// The instance and the triangle that last shadowed each pixel. Only single words can be both
    /// read and written.
    blockers: [Texture; 2],
    /// Bound in place of indirect light that is absent.
    black: Texture,
    no_fog: Texture,
    pub size: UVec2,
}

/// What one frame's shading reads.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub bindings: &'a [Binding],
    pub indirect: Indirect,
    pub pre_exposure: f32,
    pub coverage: Coverage,
    /// Whether the scene has no transmission and no area light.
    pub is_plain: bool,
}

impl Shading {
    pub fn new(plan: &mut Plan, size: UVec2) -> Self {
        Self {
            show: Show::Final,
            from_table: false,
            tables: Tables::new(plan, "render.brdf"),
            radiance: plan
                .create_texture("render.radiance", TextureDesc::image(size, Format::Rgba32Float)),
            shown: None,
            blockers: create_blockers(plan, size),
            black: plan.create_texture(
                "render.black",
                TextureDesc::image(UVec2::ONE, Format::Rgba16Float),
            ),
            no_fog: plan.create_texture(
                "render.black",
                TextureDesc::volume(UVec3::ONE, 1, Format::Rgba16Float),
            ),
            size,
        }
    }

    pub fn free(self, plan: &mut Plan) {
        let textures = self
            .shown
            .into_iter()
            .chain([self.radiance, self.black, self.no_fog])
            .chain(self.blockers);
        textures.for_each(|texture| plan.free(texture));
        self.tables.free(plan);
    }

    /// For when instances and triangles get other numbers.
    pub fn forget_blockers(&mut self, plan: &mut Plan) {
        self.blockers.into_iter().for_each(|texture| plan.free(texture));
        self.blockers = create_blockers(plan, self.size);
    }

    /// Returns the frame's picture.
    pub fn run(&mut self, plan: &mut Plan, inputs: Inputs, over: Option<Transparency>) -> Texture {
        let Inputs { indirect, pre_exposure, coverage, .. } = inputs;
        let layer = Layer::choose(self.show, &indirect, pre_exposure, self.size);
        // The next frame's lighting needs all the light, whichever part is shown.
        let shades_twice = indirect.reflects_picture && self.show != Show::Final;
        let desc = TextureDesc::image(self.size, Format::Rgba32Float);
        let shown = match layer.is_some() || shades_twice {
            true => *self.shown.get_or_insert_with(|| plan.create_texture("render.shown", desc)),
            false => self.radiance,
        };
        let shade = if inputs.is_plain { &SHADE_PLAIN } else { &SHADE };
        let mut picture = if layer.is_some() { self.radiance } else { shown };
        plan.pass("shade");
        self.dispatch(plan, shade, inputs, self.show, picture).run(coverage.groups());
        if let Some(layer) = layer {
            layer.compose(plan, std::mem::replace(&mut picture, shown), shown, coverage);
        }
        if let Some(Transparency { indirect, picture: layered }) = over {
            plan.pass("transparency");
            let inputs = Inputs { indirect, ..inputs };
            self.dispatch(plan, &transparency::SHADE, inputs, self.show, layered)
                .bind("opaque_picture", std::mem::replace(&mut picture, layered))
                .run(coverage.groups());
        }
        if shades_twice {
            plan.pass("shade");
            self.dispatch(plan, shade, inputs, Show::Final, self.radiance).run(coverage.groups());
        }
        picture
    }

    fn dispatch<'p>(
        &self,
        plan: &'p mut Plan,
        kernel: &'static SampledKernel,
        Inputs { bindings, indirect, pre_exposure, coverage, .. }: Inputs,
        show: Show,
        target: Texture,
    ) -> DispatchBuilder<'p> {
        let shown = |part| show == Show::Final || show == part;
        let scale = |texture: Option<Texture>, part| {
            texture.filter(|_| shown(part)).map_or(0.0, |_| pre_exposure.recip())
        };
        let (fog_volume, fog_reach) = indirect.fog_volume.unzip();
        coverage
            .dispatch(plan, kernel)
            .params(&ShadeParams {
                diffuse_scale: scale(indirect.diffuse, Show::Indirect),
                specular_scale: scale(indirect.specular, Show::Specular),
                direct: shown(Show::Direct).into(),
                from_table: self.from_table.into(),
                soft_lights: indirect.shadows.map_or(UVec4::MAX, |_| indirect.soft_lights),
                padding: 0,
                fog_scale: scale(fog_volume, Show::Direct),
                fog_reach: fog_reach.unwrap_or(1.0),
                occluded: indirect.occlusion.is_some().into(),
            })
            .bind_all(bindings)
            .bind_all(&self.tables.bindings())
            .bind("indirect_diffuse", indirect.diffuse.unwrap_or(self.black))
            .bind("indirect_specular", indirect.specular.unwrap_or(self.black))
            .bind("occlusion", indirect.occlusion.unwrap_or(self.black))
            .bind("soft_shadows", indirect.shadows.unwrap_or(self.black))
            .bind("fog_volume", fog_volume.unwrap_or(self.no_fog))
            .bind("blocking_instances", self.blockers[0])
            .bind("blocking_triangles", self.blockers[1])
            .bind("radiance", target)
    }
}

fn create_blockers(plan: &mut Plan, size: UVec2) -> [Texture; 2] {
    [(); 2]
        .map(|()| plan.create_texture("render.blockers", TextureDesc::image(size, Format::R32Uint)))
}
