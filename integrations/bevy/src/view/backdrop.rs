//! What the transmissive pass reads: the picture behind the glass, with the froxels as its mip 1.

use bevy::prelude::*;
use bevy::render::render_resource::TextureView;
use bevy::render::renderer::{RenderContext, RenderDevice, ViewQuery};
use bevy::render::view::ViewTarget;
use wgpu::TextureUsages;
use wgpu::util::TextureBlitter;

use super::shared::{FORMAT, Shared};
use super::{Lens, LensItem, LitView};
use crate::diagnostics::Timings;
use crate::scene::Illumination;

pub(crate) struct Backdrop {
    pub shared: Shared,
    filling: Filling,
    /// Where a blit goes, and what makes it.
    blit: Option<(TextureView, TextureBlitter)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Filling {
    /// The camera has asked for no picture.
    Empty,
    /// Bevy copies into it before each of its steps.
    Copied,
    /// The picture has another format.
    Blitted,
}

impl Backdrop {
    /// Leaves `None` if Bevy's own texture has to stay.
    pub(super) fn fit(slot: &mut Option<Self>, device: &RenderDevice, lens: &LensItem) {
        let filling = match lens.transmission.map_or(0, |it| it.steps) {
            0 => Filling::Empty,
            _ if lens.view.target_format == FORMAT => Filling::Copied,
            1 => Filling::Blitted,
            _ => {
                warn_once!(
                    "Glass keeps Bevy's ambient light: with several steps, a camera needs Hdr"
                );
                return *slot = None;
            }
        };
        let size = lens.camera.physical_target_size.unwrap_or_default().max(lens.size());
        if slot.as_ref().is_some_and(|old| old.filling == filling && old.shared.is(size, true)) {
            return;
        }
        let usage = TextureUsages::COPY_DST | TextureUsages::RENDER_ATTACHMENT;
        let shared = Shared::new(device, "bevy.backdrop", size, true, usage);
        let blit = (filling == Filling::Blitted)
            .then(|| (shared.mip(0), TextureBlitter::new(device.wgpu_device(), FORMAT)));
        *slot = Some(Self { shared, filling, blit });
    }

    pub fn is_blitted(&self) -> bool {
        self.filling == Filling::Blitted
    }
}

pub(super) fn fill(
    view: ViewQuery<(Lens, &ViewTarget)>,
    illumination: Res<Illumination>,
    device: Res<RenderDevice>,
    mut context: RenderContext,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let (entity, (lens, target)) = (view.entity(), view.into_inner());
    let view = illumination.scene.as_ref().and_then(|scene| scene.views.get(&entity));
    let Some(LitView { backdrop: Some(backdrop), targets: Some(targets), transmits: true, .. }) =
        view
    else {
        return;
    };
    let Some(published) = &targets.published else { return };
    let encoder = context.command_encoder();
    let [from, to] = [published, &backdrop.shared]
        .map(|it| wgpu::TexelCopyTextureInfo { mip_level: 1, ..it.texture.as_image_copy() });
    let UVec2 { x: width, y: height } = lens.size() / 2;
    encoder.copy_texture_to_texture(from, to, wgpu::Extent3d { width, height, ..default() });
    if let Some((picture, blitter)) = &backdrop.blit {
        blitter.copy(device.wgpu_device(), encoder, target.main_texture_view(), picture);
    }
}
