//! The window's device and surface, and the interface that is painted over the picture.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use egui::{Color32, Order, Pos2, Rect, TextureId};
use voxlight::backend::{self, Gpu, Profiler};
use voxlight::glam::{UVec2, Vec2};
use voxlight::wgpu::{self, CurrentSurfaceTexture};
use winit::event::WindowEvent;
use winit::window::Window;

pub struct Canvas {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    /// `None` once it has been lost.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    interface: egui_winit::State,
    painter: egui_wgpu::Renderer,
    picture: Option<(wgpu::TextureView, TextureId)>,
}

/// Pixels across and down. Both are 0 on some systems while it is minimised.
pub fn window_size(window: &Window) -> UVec2 {
    <[u32; 2]>::from(window.inner_size()).into()
}

impl Canvas {
    pub fn open(window: &Arc<Window>) -> Result<Self> {
        let instance = backend::instance();
        let adapters = backend::adapters_of(&instance);
        if adapters.is_empty() {
            bail!(backend::Error::NoAdapter);
        }
        let surface = instance.create_surface(window.clone())?;
        let usable = |adapter| Some((surface.get_default_config(&adapter, 1, 1)?, adapter));
        let (mut config, adapter) =
            adapters.into_iter().find_map(usable).context("no adapter can draw to this display")?;
        // The picture and the interface are both in sRGB already.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&adapter).formats;
        config.format = plain.into_iter().find(|it| formats.contains(it)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let mut gpu = Gpu::open_on(adapter)?;
        gpu.backend.profiler = Profiler::new(&gpu.device, &gpu.queue);

        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        let (zoom, side) =
            (window.scale_factor() as f32, gpu.device.limits().max_texture_dimension_2d);
        let root = egui::ViewportId::ROOT;
        Ok(Self {
            interface: egui_winit::State::new(
                context,
                root,
                window,
                Some(zoom),
                None,
                Some(side as usize),
            ),
            painter: egui_wgpu::Renderer::new(&gpu.device, config.format, Default::default()),
            window: window.clone(),
            gpu,
            instance,
            surface: Some(surface),
            config,
            is_configured: false,
            picture: None,
        })
    }

    /// Hands an event to the interface.
    pub fn take_event(&mut self, event: &WindowEvent) {
        if self.interface.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    /// Whether the interface covers a point, in shares of the window.
    pub fn is_covered(&self, point: Vec2) -> bool {
        let context = self.interface.egui_ctx();
        let point = context.viewport_rect().lerp_inside(point.to_array());
        context.layer_id_at(point).is_some_and(|layer| layer.order != Order::Background)
    }

    /// Whether keys are for the interface: a number is being typed, or a menu is open.
    pub fn wants_keys(&self) -> bool {
        let context = self.interface.egui_ctx();
        context.egui_wants_keyboard_input() || egui::Popup::is_any_open(context)
    }

    /// The surface's next texture. `None` if it has none now; a redraw comes when it may have.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        let size = window_size(&self.window).min(UVec2::splat(limit));
        if size.min_element() == 0 || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(self.window.clone())?),
        };
        if !self.is_configured || size != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            surface.configure(&self.gpu.device, &self.config);
            // Asking an unconfigured surface for a texture is a panic.
            self.gpu.wait()?;
            self.is_configured = true;
        }
        match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.is_configured = false;
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Timeout => {}
            CurrentSurfaceTexture::Outdated => self.is_configured = false,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                (self.surface, self.is_configured) = (None, false);
                // This tells a lost device from a lost surface.
                self.gpu.wait()?;
            }
        }
        self.window.request_redraw();
        Ok(None)
    }

    /// Submits `encoder`, and shows `picture` under what `build` adds.
    pub fn present(
        &mut self,
        target: wgpu::SurfaceTexture,
        (mut encoder, picture): (wgpu::CommandEncoder, wgpu::TextureView),
        mut build: impl FnMut(&egui::Ui),
    ) {
        let (picture, context) = (self.register(picture), self.interface.egui_ctx().clone());
        let output = context.run_ui(self.interface.take_egui_input(&self.window), |ui| {
            let whole = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            ui.painter().image(picture, context.viewport_rect(), whole, Color32::WHITE);
            build(ui);
        });
        self.interface.handle_platform_output(&self.window, output.platform_output);
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, change) in &output.textures_delta.set {
            self.painter.update_texture(device, queue, *id, change);
        }
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [self.config.width, self.config.height],
            pixels_per_point: output.pixels_per_point,
        };
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("interface"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        target.present();
        output.textures_delta.free.iter().for_each(|id| self.painter.free_texture(id));
        if context.has_requested_repaint() {
            self.window.request_redraw();
        }
    }

    fn register(&mut self, view: wgpu::TextureView) -> TextureId {
        if let Some((_, old)) = self.picture.take_if(|(known, _)| *known != view) {
            self.painter.free_texture(&old);
        }
        let register = || {
            let filter = wgpu::FilterMode::Linear;
            (view.clone(), self.painter.register_native_texture(&self.gpu.device, &view, filter))
        };
        self.picture.get_or_insert_with(register).1
    }
}
