//! Textures that come from GPU memory, such as the frames of a video.

use glam::UVec2;
use voxlight_plan::{Buffer, Groups, Kernel, Module, Plan, Texture, shared_struct, wgsl};

use super::images::Role;

/// The texels that are kept along each side.
pub(super) const LIVE_SIDE: u32 = 128;
/// With its mips.
pub(super) const LIVE_QUADS: usize = (LIVE_SIDE * LIVE_SIDE).div_ceil(3) as usize + 1;
const LIVE_TILE: u32 = 8;

static LIVE: Module = wgsl!("live.wgsl");
pub(crate) static COPY_LIVE: Kernel = Kernel::new("copy_live_texture", &LIVE);
pub(crate) static MIPMAP_LIVE: Kernel = Kernel::new("mipmap_live_texture", &LIVE);

/// A texture of a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureSlot {
    /// Colour and alpha.
    BaseColor,
    /// Colour.
    Emission,
}

shared_struct! {
    struct LiveParams {
        /// The word at which the texels start.
        first: u32,
        /// The least alpha that covers, or below 0 if alpha is the coverage.
        cutoff: f32,
        padding: UVec2,
    }
}

pub(super) fn copy(plan: &mut Plan, source: Texture, role: Role, atlas: Buffer, address: u32) {
    let cutoff = match role {
        Role::Masked(least) => (f32::from(least) - 0.5) / 255.0,
        Role::Blended => -1.0,
        _ => 0.0,
    };
    let params = LiveParams { first: 4 * address, cutoff, padding: UVec2::ZERO };
    (plan.dispatch(&COPY_LIVE).params(&params).bind("source", source).bind("texels", atlas))
        .run(Groups::Direct(UVec2::splat(LIVE_SIDE / LIVE_TILE).extend(1)));
    plan.dispatch(&MIPMAP_LIVE).params(&params).bind("texels", atlas).run(Groups::folded(1));
}
