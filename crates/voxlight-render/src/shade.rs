//! The shading pass: emission, shadowed punctual lights and indirect light, at each pixel.

use glam::UVec2;
use voxlight_brdf::{BRDF, Tables};
use voxlight_gi::PUNCTUAL;
use voxlight_plan::{
    Binding, Format, Groups, Kernel, Module, Plan, Shared, Texture, TextureDesc, shared_struct,
};

use crate::indirect::Indirect;
use crate::scene::{SURFACE, TRACE};
use crate::sky::SKY;

/// Pixels along each side of a workgroup, in every pass of the renderer.
pub(crate) const TILE: u32 = 8;
pub(crate) static TILES: Module = Module::new("").constants(&[("TILE", TILE)]);

shared_struct! {
    struct ShadeParams {
        /// Each undoes the pre-exposure of its texture, or is zero if there is none.
        diffuse_scale: f32,
        specular_scale: f32,
        /// Whether to add emission, the visible sky and punctual light.
        direct: u32,
        /// Whether punctual lights take their terms from the table.
        from_table: u32,
    }
}

static MODULE: Module = Module::new(include_str!("shade.wgsl"))
    .imports(&[&TILES, &SURFACE, &TRACE, &PUNCTUAL, &SKY, &BRDF])
    .structs(&[ShadeParams::LAYOUT]);
pub(crate) static SHADE: Kernel = Kernel::new("shade", &MODULE);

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
}

pub(crate) struct Shading {
    pub show: Show,
    pub from_table: bool,
    pub tables: Tables,
    /// This frame's radiance: linear and unexposed, so in full floats.
    pub radiance: Texture,
    /// Bound in place of indirect light that is absent.
    black: Texture,
    size: UVec2,
}

impl Shading {
    pub fn new(plan: &mut Plan, size: UVec2) -> Self {
        Self {
            show: Show::Final,
            from_table: false,
            tables: Tables::new(plan, "render.brdf"),
            radiance: plan
                .create_texture("render.radiance", TextureDesc::image(size, Format::Rgba32Float)),
            black: plan.create_texture(
                "render.black",
                TextureDesc::image(UVec2::ONE, Format::Rgba16Float),
            ),
            size,
        }
    }

    pub fn run(
        &self,
        plan: &mut Plan,
        bindings: &[Binding],
        indirect: Indirect,
        pre_exposure: f32,
    ) {
        let shown = |part| self.show == Show::Final || self.show == part;
        let scale = |texture: Option<Texture>, part| {
            texture.filter(|_| shown(part)).map_or(0.0, |_| pre_exposure.recip())
        };
        plan.pass("shade");
        plan.dispatch(&SHADE)
            .params(&ShadeParams {
                diffuse_scale: scale(indirect.diffuse, Show::Indirect),
                specular_scale: scale(indirect.specular, Show::Specular),
                direct: shown(Show::Direct).into(),
                from_table: self.from_table.into(),
            })
            .bind_all(bindings)
            .bind_all(&self.tables.bindings())
            .bind("indirect_diffuse", indirect.diffuse.unwrap_or(self.black))
            .bind("indirect_specular", indirect.specular.unwrap_or(self.black))
            .bind("radiance", self.radiance)
            .run(Groups::image(self.size, TILE));
    }
}
