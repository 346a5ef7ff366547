//! The BRDF that a renderer shades with, and the tables that it reads.

use voxlight_plan::{Binding, Module, Plan, Sampler, Texture, wgsl};
use voxlight_scene::Precision;

use crate::{Kind, Layout, Model, Recipe};

const DFG: Recipe = Recipe { kind: Kind::Dfg(Layout::Unity), side: 64, precision: Precision::Half };
const TERMS: Recipe = Recipe { kind: Kind::Terms(Model::Exact), side: 256, ..DFG };

/// WGSL for glTF's metallic-roughness model with multiple scattering: `make_brdf` and
/// `evaluate_brdf`. Bind [`Tables::bindings`] with it.
pub static BRDF: Module = wgsl!("brdf.wgsl");
static TABLE_SIZES: Module = Module::new("")
    .constants(&[("SHADING_DFG_SIDE", DFG.side), ("SHADING_TERMS_SIDE", TERMS.side)]);

/// The tables that [`BRDF`] reads.
#[derive(Debug)]
pub struct Tables {
    dfg: Texture,
    terms: Option<Texture>,
    label: &'static str,
}

impl Tables {
    /// Bakes the `dfg` table. `label` names the textures to debuggers.
    pub fn new(plan: &mut Plan, label: &'static str) -> Self {
        Self { dfg: DFG.bake(plan, label).into_texture(plan), terms: None, label }
    }

    /// Bakes the `terms` table too, once, for `evaluate_brdf`'s `from_table`.
    pub fn add_terms(&mut self, plan: &mut Plan) {
        self.terms.get_or_insert_with(|| TERMS.bake(plan, self.label).into_texture(plan));
    }

    /// Releases the textures.
    pub fn free(self, plan: &mut Plan) {
        self.terms.into_iter().chain([self.dfg]).for_each(|table| plan.free(table));
    }

    /// What a kernel that imports [`BRDF`] binds.
    pub fn bindings(&self) -> [Binding; 3] {
        [
            ("dfg_table", self.dfg.into()),
            ("terms_table", self.terms.unwrap_or(self.dfg).into()),
            ("table_sampler", Sampler::LinearClamp.into()),
        ]
    }
}
