//! A Bevy app with no window, whose cameras draw linear light into one image.

use std::sync::mpsc::channel;

use bevy::app::{PluginGroupBuilder, PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::camera::{Hdr, RenderTarget};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::renderer::RenderDevice;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_voxlight::VoxlightPlugin;
use half::f16;
use wgpu::{TextureFormat, TextureUsages};

#[derive(Deref, DerefMut)]
pub struct Headless {
    #[deref]
    app: App,
    target: Handle<Image>,
    size: UVec2,
}

impl Headless {
    pub fn new(size: UVec2, adjust: impl FnOnce(PluginGroupBuilder) -> PluginGroupBuilder) -> Self {
        let mut app = App::new();
        app.add_plugins((adjust(plugins()), VoxlightPlugin));
        app.insert_resource(ClearColor(Color::BLACK)).insert_resource(GlobalAmbientLight::NONE);
        finish(&mut app);
        let mut image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba16Float, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().add_asset(image);
        Self { app, target, size }
    }

    /// What a camera needs to draw into the image.
    pub fn film(&self) -> impl Bundle + use<> {
        let target = RenderTarget::Image(self.target.clone().into());
        (Camera3d::default(), target, Hdr, Tonemapping::None, DebandDither::Disabled)
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.update();
            assert_eq!(self.should_exit(), None, "the device reported an error");
            let device = self.world().resource::<RenderDevice>();
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
    }

    /// The next frame's pixels, top row first.
    pub fn read(&mut self) -> Vec<Vec3> {
        let (sender, receiver) = channel();
        let readback = Readback::texture(self.target.clone());
        let send = move |done: On<ReadbackComplete>| _ = sender.send(done.data.clone());
        let reader = self.world_mut().spawn(readback).observe(send).id();
        let bytes = (0..20).find_map(|_| {
            self.run(1);
            receiver.try_recv().ok()
        });
        self.world_mut().despawn(reader);
        let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&bytes.expect("no picture came"));
        let rows = texels.chunks(texels.len() / self.size.y as usize);
        let pixels = rows.flat_map(|padded| &padded[..self.size.x as usize]);
        pixels.map(|texel| Vec4::from(texel.map(f32::from)).truncate()).collect()
    }
}

pub fn plugins() -> PluginGroupBuilder {
    let exit_condition = ExitCondition::DontExit;
    DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(LogPlugin { level: Level::WARN, ..default() })
        .disable::<WinitPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        // Only an example has a panel.
        .disable::<bevy::sprite::SpritePlugin>()
        .disable::<bevy::sprite_render::SpriteRenderPlugin>()
        .disable::<bevy::text::TextPlugin>()
        .disable::<bevy::ui::UiPlugin>()
        .disable::<bevy::ui_render::UiRenderPlugin>()
}

pub fn finish(app: &mut App) {
    while app.plugins_state() == PluginsState::Adding {
        std::thread::yield_now();
    }
    app.finish();
    app.cleanup();
}
