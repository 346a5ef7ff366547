//! The rate image as an attachment of a dynamic render pass.

use ash::vk;
use voxlight_vrs::{Combiner, Rate, Setup, TileGrid};
use wgpu::hal::api::Vulkan;
use wgpu::hal::{self, vulkan};

use crate::support::extent;
use crate::{Error, raw_support};

/// The flags of a pipeline that draws inside [`RateAttachment::render`].
pub const PIPELINE_FLAGS: vk::PipelineCreateFlags =
    vk::PipelineCreateFlags::RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_KHR;

const LABEL: Option<&str> = Some("rates.attachment");
const WHOLE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

/// A layout, with the stage and the access that use the image in it.
type State = (vk::ImageLayout, vk::PipelineStageFlags, vk::AccessFlags);
const COPIED_TO: State = (
    vk::ImageLayout::TRANSFER_DST_OPTIMAL,
    vk::PipelineStageFlags::TRANSFER,
    vk::AccessFlags::TRANSFER_WRITE,
);
const ATTACHED: State = (
    vk::ImageLayout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR,
    vk::PipelineStageFlags::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR,
    vk::AccessFlags::FRAGMENT_SHADING_RATE_ATTACHMENT_READ_KHR,
);

/// What to chain to a pipeline's create info. A rate image alone takes 1×1 and
/// [`Combiner::Replace`]; a per-draw rate alone takes [`Combiner::Keep`].
pub fn pipeline_state(
    draw_rate: Rate,
    combiner: Combiner,
) -> vk::PipelineFragmentShadingRateStateCreateInfoKHR<'static> {
    use vk::FragmentShadingRateCombinerOpKHR as Op;
    let with_image = match combiner {
        Combiner::Keep => Op::KEEP,
        Combiner::Replace => Op::REPLACE,
        Combiner::Min => Op::MIN,
        Combiner::Max => Op::MAX,
    };
    vk::PipelineFragmentShadingRateStateCreateInfoKHR::default()
        .fragment_size(extent(draw_rate))
        .combiner_ops([Op::KEEP, with_image])
}

/// Destroys what has been made so far; Vulkan ignores null handles.
struct Owned {
    device: ash::Device,
    image: vk::Image,
    memory: vk::DeviceMemory,
    view: vk::ImageView,
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: nothing has used them yet, or wgpu has seen their last submission end.
        unsafe {
            self.device.destroy_image_view(self.view, None);
            self.device.destroy_image(self.image, None);
            self.device.free_memory(self.memory, None);
        }
    }
}

/// An `R8_UINT` image that wgpu fills and a Vulkan pass takes its rates from.
pub struct RateAttachment {
    grid: TileGrid,
    device: ash::Device,
    image: vk::Image,
    view: vk::ImageView,
    /// Owns the image and the view.
    texture: wgpu::Texture,
}

impl RateAttachment {
    /// For rate images on `grid`, and a device from [`open_device`](crate::open_device).
    pub fn new(device: &wgpu::Device, grid: TileGrid) -> Result<Self, Error> {
        // SAFETY: the device is not destroyed through the guard.
        let raw = unsafe { device.as_hal::<Vulkan>() }.ok_or(Error::NotVulkan)?;
        let owned = create(&raw, grid)?;
        let (image, view, tiles) = (owned.image, owned.view, grid.tiles());
        let desc = wgpu::TextureDescriptor {
            label: LABEL,
            size: wgpu::Extent3d { width: tiles.x, height: tiles.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R8Uint,
            usage: wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let raw_desc = hal::TextureDescriptor {
            label: LABEL,
            size: desc.size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: desc.dimension,
            format: desc.format,
            usage: wgpu::TextureUses::COPY_DST,
            memory_flags: hal::MemoryFlags::empty(),
            view_formats: Vec::new(),
        };
        let release: hal::DropCallback = Box::new(move || drop(owned));
        // SAFETY: both descriptions are the image's, and it lives until `release` is called.
        let texture = unsafe {
            let memory = vulkan::TextureMemory::External;
            let texture = raw.texture_from_raw(image, &raw_desc, Some(release), memory);
            device.create_texture_from_hal::<Vulkan>(texture, &desc)
        };
        Ok(Self { grid, device: raw.raw_device().clone(), image, view, texture })
    }

    /// Copies in the buffer of a [`RateImage`](voxlight_vrs::RateImage) on the same grid.
    pub fn upload(&self, encoder: &mut wgpu::CommandEncoder, rates: &wgpu::Buffer) {
        let bytes_per_row = Some(self.grid.row_bytes());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let source = wgpu::TexelCopyBufferInfo { buffer: rates, layout };
        encoder.copy_buffer_to_texture(source, self.texture.as_image_copy(), self.texture.size());
    }

    /// Records a pass as `info` describes it but under these rates, in which `draw` records.
    ///
    /// # Safety
    /// `commands` is recording, outside any pass, and is submitted together with an earlier
    /// [`Self::upload`]. `info` is valid for `vkCmdBeginRendering`, and its area lies in the grid.
    pub unsafe fn render(
        &self,
        commands: vk::CommandBuffer,
        info: vk::RenderingInfo,
        draw: impl FnOnce(),
    ) {
        let tile = vk::Extent2D { width: self.grid.tile(), height: self.grid.tile() };
        let mut rates = vk::RenderingFragmentShadingRateAttachmentInfoKHR::default()
            .image_view(self.view)
            .image_layout(ATTACHED.0)
            .shading_rate_attachment_texel_size(tile);
        let transition = |from: State, to: State| {
            let barrier = vk::ImageMemoryBarrier::default()
                .image(self.image)
                .subresource_range(WHOLE)
                .old_layout(from.0)
                .new_layout(to.0)
                .src_access_mask(from.2)
                .dst_access_mask(to.2);
            let flags = vk::DependencyFlags::empty();
            // SAFETY: the image is in the first state, as the caller's upload or the first call left it.
            unsafe {
                self.device.cmd_pipeline_barrier(
                    commands,
                    from.1,
                    to.1,
                    flags,
                    &[],
                    &[],
                    &[barrier],
                )
            };
        };
        transition(COPIED_TO, ATTACHED);
        // SAFETY: the caller vouches for `commands` and `info`.
        unsafe {
            self.device.cmd_begin_rendering(commands, &info.push_next(&mut rates));
            draw();
            self.device.cmd_end_rendering(commands);
        }
        // Back to where wgpu believes it is.
        transition(ATTACHED, COPIED_TO);
    }
}

fn create(raw: &vulkan::Device, grid: TileGrid) -> Result<Owned, Error> {
    let (instance, device) = (raw.shared_instance(), raw.raw_device());
    // SAFETY: wgpu keeps the handles alive, and they belong together.
    let support = unsafe {
        raw_support(instance.entry(), instance.raw_instance(), raw.raw_physical_device())
    };
    if let Some(obstacle) = support.diagnose(&Setup::new(grid)).into_iter().next() {
        return Err(obstacle.into());
    }
    if !raw.enabled_device_extensions().contains(&ash::khr::fragment_shading_rate::NAME) {
        return Err(Error::NotEnabled);
    }
    let info = vk::ImageCreateInfo::default()
        .image_type(vk::ImageType::TYPE_2D)
        .format(vk::Format::R8_UINT)
        .extent(vk::Extent3D { width: grid.tiles().x, height: grid.tiles().y, depth: 1 })
        .mip_levels(1)
        .array_layers(1)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(
            vk::ImageUsageFlags::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR
                | vk::ImageUsageFlags::TRANSFER_DST,
        );
    // SAFETY: the extension is on, and requires this format to have these uses.
    unsafe {
        let mut owned = Owned {
            device: device.clone(),
            image: device.create_image(&info, None)?,
            memory: vk::DeviceMemory::null(),
            view: vk::ImageView::null(),
        };
        let needs = device.get_image_memory_requirements(owned.image);
        let memory = instance
            .raw_instance()
            .get_physical_device_memory_properties(raw.raw_physical_device());
        let suits = |&index: &u32| {
            let flags = memory.memory_types[index as usize].property_flags;
            needs.memory_type_bits >> index & 1 == 1
                && flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
        };
        let index = (0..memory.memory_type_count).find(suits);
        let allocation = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(index.ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?);
        owned.memory = device.allocate_memory(&allocation, None)?;
        device.bind_image_memory(owned.image, owned.memory, 0)?;
        let view = vk::ImageViewCreateInfo::default()
            .image(owned.image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(info.format)
            .subresource_range(WHOLE);
        owned.view = device.create_image_view(&view, None)?;
        Ok(owned)
    }
}
