//! What the plugin records, on Unity's command list and on its own.

use std::mem::ManuallyDrop;

use voxlight_vrs::Rate;
use windows::Win32::Graphics::Direct3D12::*;
use windows::core::{PCWSTR, Result, w};

/// The state of every rate image between one command list and the next.
pub const RESTING_STATE: D3D12_RESOURCE_STATES = D3D12_RESOURCE_STATE_SHADING_RATE_SOURCE;
/// Says of a marker that it is UTF-16 text, which PIX and RenderDoc both read.
const WIDE_TEXT: u32 = 0;

/// What decides the rate of the draws that follow.
#[derive(Clone, Copy)]
pub enum Rates<'a> {
    Image(&'a ID3D12Resource),
    PerDraw(Rate),
}

/// Sets all of a list's rate state. Tier 1 does not allow the call that sets an image, even to none.
pub fn set_rates(list: &ID3D12GraphicsCommandList5, rates: Rates, takes_images: bool) {
    const KEEP: D3D12_SHADING_RATE_COMBINER = D3D12_SHADING_RATE_COMBINER_PASSTHROUGH;
    let (label, rate, image_combiner, image) = match rates {
        Rates::Image(image) => {
            let replace = D3D12_SHADING_RATE_COMBINER_OVERRIDE;
            (w!("voxlight: rate image"), Rate::R1x1, replace, Some(image))
        }
        Rates::PerDraw(Rate::R1x1) => (w!("voxlight: full rate"), Rate::R1x1, KEEP, None),
        Rates::PerDraw(rate) => (w!("voxlight: rate per draw"), rate, KEEP, None),
    };
    let combiners = [KEEP, image_combiner];
    // SAFETY: the label ends in a null, and there are two combiners.
    unsafe {
        // Not a region: Unity may start another list before the draws end.
        list.SetMarker(WIDE_TEXT, Some(label.as_ptr().cast()), bytes_of(label));
        list.RSSetShadingRate(D3D12_SHADING_RATE(rate.code().into()), Some(combiners.as_ptr()));
        if takes_images {
            list.RSSetShadingRateImage(image);
        }
    }
}

/// A command list of the plugin's own that copies a texture to a rate image.
///
/// Before Unity 6.1, a plugin can have one of Unity's textures put in a known state only for a list
/// that it submits itself.
pub struct Copier {
    allocator: ID3D12CommandAllocator,
    list: ID3D12GraphicsCommandList,
}

impl Copier {
    pub fn new(device: &ID3D12Device) -> Result<Self> {
        // SAFETY: the list is made on an allocator of its own type.
        unsafe {
            let allocator = device.CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT)?;
            let list: ID3D12GraphicsCommandList =
                device.CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, &allocator, None)?;
            list.SetName(w!("voxlight rate copy"))?;
            list.Close()?;
            Ok(Self { allocator, list })
        }
    }

    /// Returns the closed list, which expects `source` to be in the state of a copy's source.
    ///
    /// # Safety
    /// The GPU has finished the last list, and the textures have one size and one family of formats.
    pub unsafe fn record(
        &self,
        source: &ID3D12Resource,
        image: &ID3D12Resource,
    ) -> Result<&ID3D12GraphicsCommandList> {
        let (list, label) = (&self.list, w!("voxlight: copy rates"));
        // SAFETY: the caller's promise, and the label ends in a null.
        unsafe {
            self.allocator.Reset()?;
            list.Reset(&self.allocator, None)?;
            list.BeginEvent(WIDE_TEXT, Some(label.as_ptr().cast()), bytes_of(label));
            transition(list, image, RESTING_STATE, D3D12_RESOURCE_STATE_COPY_DEST);
            list.CopyResource(image, source);
            transition(list, image, D3D12_RESOURCE_STATE_COPY_DEST, RESTING_STATE);
            list.EndEvent();
            list.Close()?;
        }
        Ok(list)
    }
}

fn transition(
    list: &ID3D12GraphicsCommandList,
    resource: &ID3D12Resource,
    before: D3D12_RESOURCE_STATES,
    after: D3D12_RESOURCE_STATES,
) {
    let transition = D3D12_RESOURCE_TRANSITION_BARRIER {
        // SAFETY: the field is a pointer that is never released, so it borrows.
        pResource: unsafe { std::mem::transmute_copy(resource) },
        Subresource: D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES,
        StateBefore: before,
        StateAfter: after,
    };
    let barrier = D3D12_RESOURCE_BARRIER {
        Type: D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
        Flags: D3D12_RESOURCE_BARRIER_FLAG_NONE,
        Anonymous: D3D12_RESOURCE_BARRIER_0 { Transition: ManuallyDrop::new(transition) },
    };
    // SAFETY: the union holds what its type says.
    unsafe { list.ResourceBarrier(&[barrier]) };
}

/// # Safety
/// `label` ends in a null, which is counted.
unsafe fn bytes_of(label: PCWSTR) -> u32 {
    // SAFETY: the caller's promise.
    2 * (unsafe { label.len() } as u32 + 1)
}
