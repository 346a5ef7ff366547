//! Opens a wgpu device with the extension on.

use ash::vk;
use voxlight_vrs::Tier;
use wgpu::hal::api::Vulkan;
use wgpu::hal::vulkan::CreateDeviceCallbackArgs;

use crate::{Error, support};

/// As `Adapter::request_device`, and enables dynamic rendering and as much of hardware rates as the
/// adapter has, which may be nothing.
pub fn open_device(
    adapter: &wgpu::Adapter,
    desc: &wgpu::DeviceDescriptor,
) -> Result<(wgpu::Device, wgpu::Queue), Error> {
    let tier = support(adapter).ok_or(Error::NotVulkan)?.tier;
    // This path skips wgpu's own checks.
    if !adapter.features().contains(desc.required_features)
        || !desc.required_limits.check_limits(&adapter.limits())
    {
        return Err(Error::Open("the adapter lacks a required feature or limit".into()));
    }
    // SAFETY: the adapter is not destroyed through the guard.
    let raw = unsafe { adapter.as_hal::<Vulkan>() }.ok_or(Error::NotVulkan)?;
    let version = raw.physical_device_capabilities().properties().api_version;
    if version.min(raw.shared_instance().instance_api_version()) < vk::API_VERSION_1_3 {
        return Err(Error::NotVulkan);
    }
    let rendering =
        &mut vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
    let rates = &mut vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::default()
        .pipeline_fragment_shading_rate(true)
        .attachment_fragment_shading_rate(matches!(tier, Tier::Image(_)));
    let (features, limits) = (desc.required_features, &desc.required_limits);
    // SAFETY: the callback only adds what the adapter supports.
    let opened = unsafe {
        raw.open_with_callback(
            features,
            limits,
            &desc.memory_hints,
            Some(Box::new(move |args: CreateDeviceCallbackArgs| {
                *args.create_info = args.create_info.push_next(rendering);
                if tier != Tier::None {
                    args.extensions.push(ash::khr::fragment_shading_rate::NAME);
                    *args.create_info = args.create_info.push_next(rates);
                }
            })),
        )
    };
    let opened = opened.map_err(|error| Error::Open(error.to_string()))?;
    // SAFETY: it was opened from this adapter, with the features of `desc`.
    let adopted = unsafe { adapter.create_device_from_hal(opened, desc) };
    adopted.map_err(|error| Error::Open(error.to_string()))
}
