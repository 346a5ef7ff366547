//! Asks a device what its hardware rates can do.

use ash::khr::fragment_shading_rate;
use ash::vk;
use voxlight_vrs::{Rate, Support, Tier};
use wgpu::hal::api::Vulkan;

/// What `adapter` supports. `None` if it does not run on Vulkan.
pub fn support(adapter: &wgpu::Adapter) -> Option<Support> {
    // SAFETY: the handles are only queried, while the guard keeps them alive.
    unsafe {
        let adapter = adapter.as_hal::<Vulkan>()?;
        let instance = adapter.shared_instance();
        Some(raw_support(instance.entry(), instance.raw_instance(), adapter.raw_physical_device()))
    }
}

/// What a physical device supports, for a host that has its own instance.
///
/// # Safety
/// `instance` comes from `entry` and has Vulkan 1.1 or later, and `device` belongs to it.
pub unsafe fn raw_support(
    entry: &ash::Entry,
    instance: &ash::Instance,
    device: vk::PhysicalDevice,
) -> Support {
    // SAFETY: the caller vouches for the handles.
    let extensions = unsafe { instance.enumerate_device_extension_properties(device) };
    let is_ours = |extension: &vk::ExtensionProperties| {
        extension.extension_name_as_c_str() == Ok(fragment_shading_rate::NAME)
    };
    if !extensions.is_ok_and(|extensions| extensions.iter().any(is_ours)) {
        return Support::NONE;
    }
    let mut features = vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::default();
    let mut limits = vk::PhysicalDeviceFragmentShadingRatePropertiesKHR::default();
    // There are nine sizes from 1×1 to 4×4.
    let mut listed = [vk::PhysicalDeviceFragmentShadingRateKHR::default(); 9];
    let mut count = listed.len() as u32;
    // SAFETY: the device has the extension, and `count` is the room in `listed`.
    let result = unsafe {
        let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut features);
        instance.get_physical_device_features2(device, &mut all);
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        instance.get_physical_device_properties2(device, &mut all);
        let functions = fragment_shading_rate::Instance::new(entry, instance);
        let list = functions.fp().get_physical_device_fragment_shading_rates_khr;
        list(device, &mut count, listed.as_mut_ptr())
    };
    if !matches!(result, vk::Result::SUCCESS | vk::Result::INCOMPLETE) {
        return Support::NONE;
    }

    let least = limits.min_fragment_shading_rate_attachment_texel_size;
    let most = limits.max_fragment_shading_rate_attachment_texel_size;
    let tier = if features.attachment_fragment_shading_rate == vk::TRUE {
        Tier::Image(least.width.max(least.height)..=most.width.min(most.height))
    } else if features.pipeline_fragment_shading_rate == vk::TRUE {
        Tier::PerDraw
    } else {
        Tier::None
    };
    let rates_with = |samples_level: usize| {
        let samples = vk::SampleCountFlags::from_raw(1 << samples_level);
        let is_listed = |&rate: &Rate| {
            (listed[..count as usize].iter())
                .any(|it| it.fragment_size == extent(rate) && it.sample_counts.contains(samples))
        };
        Rate::ALL.into_iter().filter(is_listed).collect()
    };
    Support {
        tier,
        rates_by_samples: std::array::from_fn(rates_with),
        min_max_combiners: limits.fragment_shading_rate_non_trivial_combiner_ops == vk::TRUE,
        coarse_depth_writes: limits.fragment_shading_rate_with_shader_depth_stencil_writes
            == vk::TRUE,
    }
}

pub(crate) fn extent(rate: Rate) -> vk::Extent2D {
    vk::Extent2D { width: rate.size().x, height: rate.size().y }
}
