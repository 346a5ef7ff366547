//! The BRDF that voxlight shades with, and a GPU baker for its look-up tables.
//!
//! ```
//! use voxlight_brdf::{Kind, Language, Layout, Recipe};
//! use voxlight_scene::Precision;
//!
//! let recipe = Recipe::new(Kind::Dfg(Layout::Bevy), 64, Precision::Half)?;
//! let mut plan = voxlight_plan::Plan::new();
//! let texture = recipe.bake(&mut plan, "dfg").into_texture(&mut plan);
//! let wgsl = recipe.lookup(Language::Wgsl);
//! # Ok::<(), voxlight_brdf::SideError>(())
//! ```

mod bake;
mod lookup;
mod recipe;
mod shading;

use voxlight_plan::{Kernel, Module, wgsl};

pub use bake::{Baked, ErrorChart, Pending, TermError};
pub use lookup::Language;
pub use recipe::{Kind, Layout, MAX_SIDE, Model, Recipe, SideError};
pub use shading::{BRDF, Tables};

/// WGSL for each term: GGX, Smith, Schlick, Disney's diffuse and sheen. It declares no resources.
pub static FORMULAS: Module = wgsl!("formulas.wgsl");

/// WGSL for the albedo of a BRDF of your own: sum it over `quadrature_point(index, roughness, nv)`,
/// for each index under `quadrature_count()`. It declares no resources.
pub static QUADRATURE: Module = wgsl!("quadrature.wgsl");

/// Every kernel in this crate.
pub static KERNELS: &[&Kernel] =
    &[&bake::BAKE_TERMS, &bake::BAKE_DFG, &bake::MEASURE_TERMS, &bake::MEASURE_DFG];
