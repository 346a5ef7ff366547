//! The costly pass, in plain Vulkan: one triangle over the screen that evaluates every lamp.

use anyhow::{Result, anyhow};
use ash::vk;
use voxlight_plan::{Module, wgsl};
use voxlight_vrs::{Combiner, Rate};
use voxlight_vulkan::{PIPELINE_FLAGS, RateAttachment, pipeline_state};
use wgpu::hal::api::Vulkan;

use crate::g_buffer::GBuffer;

static SHADER: Module = wgsl!("lighting.wgsl");

pub fn raw_device(device: &wgpu::Device) -> ash::Device {
    // SAFETY: the clone only holds function pointers, and its users are dropped before `device`.
    unsafe { device.as_hal::<Vulkan>() }.expect("the device runs on Vulkan").raw_device().clone()
}

fn raw_view(view: &wgpu::TextureView) -> vk::ImageView {
    // SAFETY: the G-buffer outlives every frame.
    unsafe { view.as_hal::<Vulkan>().expect("the device runs on Vulkan").raw_handle() }
}

fn compile(source: &str) -> Result<Vec<u32>> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| anyhow!(error.emit_to_string(source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    let options = naga::back::spv::Options { force_loop_bounding: false, ..Default::default() };
    Ok(naga::back::spv::write_vec(&module, &info, &options, None)?)
}

pub struct Lighting {
    device: ash::Device,
    area: vk::Rect2D,
    picture: vk::ImageView,
    set_layout: vk::DescriptorSetLayout,
    pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    full_rate: vk::Pipeline,
    /// Null on a device that takes no rate image.
    under_rates: vk::Pipeline,
}

impl Lighting {
    pub fn new(device: &wgpu::Device, g_buffer: &GBuffer, takes_rates: bool) -> Result<Self> {
        let wgpu::Extent3d { width, height, .. } = g_buffer.picture.texture().size();
        let code = compile(&(SHADER.link() + &g_buffer.lens))?;
        let (device, kind) = (raw_device(device), vk::DescriptorType::SAMPLED_IMAGE);
        // The layouts in which wgpu leaves textures that are to be read.
        let images = g_buffer.inputs().map(|view| {
            let layout = match view.texture().format().has_depth_aspect() {
                true => vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
                false => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
            };
            vk::DescriptorImageInfo::default().image_view(raw_view(view)).image_layout(layout)
        });
        let bindings = [0, 1, 2, 3].map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(kind)
                .descriptor_count(1)
                .stage_flags(vk::ShaderStageFlags::FRAGMENT)
        });
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: images.len() as u32 }];
        // SAFETY: each object is made from live ones of the same device.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?[0];
            for (binding, image) in (0..).zip(images.chunks(1)) {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                device
                    .update_descriptor_sets(&[write.descriptor_type(kind).image_info(image)], &[]);
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            let mut lighting = Self {
                area: vk::Extent2D { width, height }.into(),
                picture: raw_view(&g_buffer.picture),
                set_layout: set_layouts[0],
                pool,
                set,
                layout: device.create_pipeline_layout(&info, None)?,
                full_rate: vk::Pipeline::null(),
                under_rates: vk::Pipeline::null(),
                device,
            };
            lighting.full_rate = lighting.pipeline(&code, false)?;
            if takes_rates {
                lighting.under_rates = lighting.pipeline(&code, true)?;
            }
            Ok(lighting)
        }
    }

    fn pipeline(&self, code: &[u32], under_rates: bool) -> Result<vk::Pipeline> {
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        // SAFETY: naga has validated the code.
        let module = unsafe { self.device.create_shader_module(&info, None)? };
        let stage = vk::PipelineShaderStageCreateInfo::default().module(module);
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).name(c"cover"),
            stage.stage(vk::ShaderStageFlags::FRAGMENT).name(c"light"),
        ];
        let (width, height) = (self.area.extent.width as f32, self.area.extent.height as f32);
        let viewports = [vk::Viewport { width, height, max_depth: 1.0, ..Default::default() }];
        let scissors = [self.area];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let written = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&written);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[vk::Format::R8G8B8A8_SRGB]);
        let mut rates = pipeline_state(Rate::R1x1, Combiner::Replace);
        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .layout(self.layout)
            .push_next(&mut formats);
        if under_rates {
            info = info.flags(PIPELINE_FLAGS).push_next(&mut rates);
        }
        // SAFETY: all that `info` points to is alive, and a pipeline does not keep its module.
        unsafe {
            let made = self.device.create_graphics_pipelines(Default::default(), &[info], None);
            self.device.destroy_shader_module(module, None);
            Ok(made.map_err(|(_, error)| error)?[0])
        }
    }

    /// # Safety
    /// `commands` is recording, and is submitted with [`GBuffer::draw`] and the upload of `rates`.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, rates: Option<&RateAttachment>) {
        let targets = [vk::RenderingAttachmentInfo::default()
            .image_view(self.picture)
            .image_layout(vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL)
            .load_op(vk::AttachmentLoadOp::DONT_CARE)];
        let info = vk::RenderingInfo::default().render_area(self.area).layer_count(1);
        let (info, point) = (info.color_attachments(&targets), vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: as the caller says.
        unsafe {
            let draw = |pipeline| {
                self.device.cmd_bind_pipeline(commands, point, pipeline);
                self.device.cmd_bind_descriptor_sets(
                    commands,
                    point,
                    self.layout,
                    0,
                    &[self.set],
                    &[],
                );
                self.device.cmd_draw(commands, 3, 1, 0, 0);
            };
            if let Some(rates) = rates {
                rates.render(commands, info, || draw(self.under_rates));
            } else {
                self.device.cmd_begin_rendering(commands, &info);
                draw(self.full_rate);
                self.device.cmd_end_rendering(commands);
            }
        }
    }
}

impl Drop for Lighting {
    fn drop(&mut self) {
        // SAFETY: every frame is waited for.
        unsafe {
            self.device.destroy_pipeline(self.full_rate, None);
            self.device.destroy_pipeline(self.under_rates, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_descriptor_pool(self.pool, None);
            self.device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}
