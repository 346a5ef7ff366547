//! Blends fog over the opaque surfaces and the sky, or a debug view over all that has been drawn.

use bevy::asset::{embedded_asset, load_embedded_asset};
use bevy::core_pipeline::FullscreenShader;
use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{
    texture_2d, texture_2d_multisampled, texture_depth_2d_multisampled, uniform_buffer,
};
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, FragmentState,
    PipelineCache, RenderPipelineDescriptor, SpecializedRenderPipeline, SpecializedRenderPipelines,
};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ViewTarget, ViewUniform, ViewUniformOffset, ViewUniforms};
use bevy::render::{GpuResourceAppExt, RenderApp};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, TextureFormat};

use super::Lens;
use crate::diagnostics::Timings;
use crate::runner::Runner;
use crate::scene::Illumination;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "overlay.wgsl");
    app.sub_app_mut(RenderApp).init_gpu_resource::<OverlayPipelines>();
}

struct OverlayPipeline {
    shader: Handle<Shader>,
    fullscreen: FullscreenShader,
    /// Without and with a multisampled prepass.
    layouts: [BindGroupLayoutDescriptor; 2],
}

#[derive(Resource)]
pub(super) struct OverlayPipelines(OverlayPipeline, SpecializedRenderPipelines<OverlayPipeline>);

impl FromWorld for OverlayPipelines {
    fn from_world(world: &mut World) -> Self {
        let floats = wgpu::TextureSampleType::Float { filterable: false };
        let entries = BindGroupLayoutEntries::sequential(
            wgpu::ShaderStages::FRAGMENT,
            (
                uniform_buffer::<ViewUniform>(true),
                texture_2d(floats),
                texture_depth_2d_multisampled(),
                texture_2d_multisampled(floats),
            ),
        );
        let pipeline = OverlayPipeline {
            shader: load_embedded_asset!(world, "overlay.wgsl"),
            fullscreen: FullscreenShader::from_world(world),
            layouts: [2, 4]
                .map(|count| BindGroupLayoutDescriptor::new("bevy.overlay", &entries[..count])),
        };
        Self(pipeline, default())
    }
}

impl SpecializedRenderPipeline for OverlayPipeline {
    type Key = (TextureFormat, u32);

    fn specialize(&self, (format, samples): Self::Key) -> RenderPipelineDescriptor {
        let color = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::SrcAlpha,
            operation: BlendOperation::Add,
        };
        let blend = Some(BlendState { color, alpha: BlendComponent::REPLACE });
        let target = wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR };
        RenderPipelineDescriptor {
            label: Some("bevy.overlay".into()),
            layout: vec![self.layouts[usize::from(samples > 1)].clone()],
            vertex: self.fullscreen.to_vertex_state(),
            multisample: wgpu::MultisampleState { count: samples, ..default() },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                shader_defs: Vec::from_iter((samples > 1).then(|| "MULTISAMPLED".into())),
                targets: vec![Some(target)],
                ..default()
            }),
            ..default()
        }
    }
}

pub(super) fn draw<const IS_DEBUG: bool>(
    view: ViewQuery<(Lens, &ViewTarget, &ViewPrepassTextures, &ViewUniformOffset)>,
    (illumination, mut runner): (Res<Illumination>, ResMut<Runner>),
    (mut pipelines, cache): (ResMut<OverlayPipelines>, Res<PipelineCache>),
    uniforms: Res<ViewUniforms>,
    mut context: RenderContext,
    timings: Res<Timings>,
) {
    let _stopwatch = timings.stopwatch();
    let (entity, (lens, target, prepass, offset)) = (view.entity(), view.into_inner());
    let view = illumination.scene.as_ref().and_then(|scene| scene.views.get(&entity));
    let targets = view
        .filter(|view| view.has_overlay && view.request.is_debug() == IS_DEBUG)
        .and_then(|view| view.targets.as_ref());
    let (Some(light), Some((depth, normals)), Some(uniform)) = (
        targets.and_then(|targets| targets.published.as_ref()),
        prepass.depth_view().zip(prepass.normal_view()),
        uniforms.uniforms.binding(),
    ) else {
        return;
    };
    let (OverlayPipelines(overlay, variants), samples) =
        (&mut *pipelines, depth.texture().sample_count());
    let id = variants.specialize(&cache, overlay, (lens.view.target_format, samples));
    let Some(pipeline) = cache.get_render_pipeline(id) else { return };
    let layout = &overlay.layouts[usize::from(samples > 1)];
    let group = context.render_device().create_bind_group(
        "bevy.overlay",
        &cache.get_bind_group_layout(layout),
        &BindGroupEntries::sequential((uniform, &light.view, depth, normals))
            [..layout.entries.len()],
    );

    let _encoding = timings.encoding_stopwatch();
    let mut encoder = runner.encoder();
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("bevy.overlay"),
        color_attachments: &[Some(target.get_color_attachment())],
        timestamp_writes: runner
            .backend
            .profiler
            .as_mut()
            .and_then(|it| it.render_pass("bevy.overlay")),
        ..default()
    });
    let (origin, size) = (lens.origin(), lens.size());
    pass.set_scissor_rect(origin.x, origin.y, size.x, size.y);
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &*group, &[offset.offset]);
    pass.draw(0..3, 0..1);
    drop(pass);
    context.add_command_buffer(encoder.finish());
}
