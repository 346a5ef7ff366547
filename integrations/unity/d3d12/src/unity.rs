//! The part of Unity's native plugin interface that is used here. Each interface is a table of
//! functions with no `this`. The tests' host is laid out by bindings of Unity's own headers.

use std::ffi::c_void;
use std::ptr::null_mut;

use windows::Win32::Graphics::Direct3D12::{
    D3D12_RESOURCE_STATES, ID3D12Device, ID3D12Fence, ID3D12GraphicsCommandList,
    ID3D12GraphicsCommandList5, ID3D12Resource,
};
use windows::core::Interface;

use crate::Event;
use crate::error::Error;

/// A slot whose function is not called.
type Unused = usize;

const GRAPHICS: [u64; 2] = [0x7CBA_0A9C_A4DD_B544, 0x8C5A_D492_6EB1_7B11];
/// The versions of `IUnityGraphicsD3D12` that give out Unity's command list, newest first, and the
/// slot at which [`Submission`] starts in each. `GetDevice` is slot 0 in all.
const D3D12_VERSIONS: [([u64; 2], usize); 3] = [
    ([0x9D30_3045_D00D_4CFD, 0x8FEB_B429_68B4_23B6], 4),
    ([0x4624_B0DA_41B6_4AAC, 0x915A_ABCB_9BC3_F0D3], 4),
    ([0xA396_DCE5_8CAC_4D78, 0xAFDD_9B28_1F20_B840], 1),
];
const D3D12_RENDERER: u32 = 18;
const FLUSH_COMMAND_BUFFERS: u32 = 2;
const SYNC_WORKER_THREADS: u32 = 4;
const MODIFIES_COMMAND_BUFFERS_STATE: u32 = 8;

/// `IUnityInterfaces`.
#[repr(C)]
pub struct Interfaces {
    by_guid_struct: [Unused; 2],
    get: extern "system" fn(high: u64, low: u64) -> *const c_void,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct DeviceEvent(u32);

impl DeviceEvent {
    pub const INITIALIZE: Self = Self(0);
    pub const SHUTDOWN: Self = Self(1);
    pub const BEFORE_RESET: Self = Self(2);
    pub const AFTER_RESET: Self = Self(3);
}

/// `IUnityGraphics`.
#[repr(C)]
pub struct Graphics {
    renderer: extern "system" fn() -> u32,
    pub register_device_events: extern "system" fn(extern "system" fn(DeviceEvent)),
    pub unregister_device_events: extern "system" fn(extern "system" fn(DeviceEvent)),
    pub reserve_event_ids: extern "system" fn(count: i32) -> i32,
}

/// The run of slots that versions 6 to 8 of `IUnityGraphicsD3D12` share.
#[repr(C)]
pub struct Submission {
    frame_fence: extern "system" fn() -> *mut c_void,
    /// What the frame fence reaches when the GPU has run all that is recorded so far.
    pub next_fence_value: extern "system" fn() -> u64,
    execute: unsafe extern "system" fn(list: *mut c_void, i32, *mut ResourceState) -> u64,
    memory_queue_and_textures: [Unused; 4],
    configure_event: extern "system" fn(id: i32, &EventConfig),
    recording_state: extern "system" fn(list: &mut *mut c_void) -> bool,
}

#[repr(C)]
struct ResourceState {
    resource: *mut c_void,
    before: D3D12_RESOURCE_STATES,
    after: D3D12_RESOURCE_STATES,
}

#[repr(C)]
struct EventConfig {
    /// An event that has the queue cannot have the command list.
    queue_access: u32,
    flags: u32,
    binds_render_texture: bool,
}

#[derive(Clone, Copy)]
pub struct Host {
    interfaces: &'static Interfaces,
    pub graphics: &'static Graphics,
}

impl Host {
    pub fn new(interfaces: &'static Interfaces) -> Option<Self> {
        let graphics = (interfaces.get)(GRAPHICS[0], GRAPHICS[1]).cast::<Graphics>();
        // SAFETY: Unity answers with null or with the table that the GUID names.
        Some(Self { interfaces, graphics: unsafe { graphics.as_ref() }? })
    }

    pub fn direct3d(self) -> Result<(ID3D12Device, &'static Submission), Error> {
        if (self.graphics.renderer)() != D3D12_RENDERER {
            return Err(Error::OtherApi);
        }
        let (table, first_slot) = D3D12_VERSIONS
            .into_iter()
            .map(|([high, low], first_slot)| ((self.interfaces.get)(high, low), first_slot))
            .find(|(table, _)| !table.is_null())
            .ok_or(Error::OldUnity)?;
        // SAFETY: the table is laid out as `D3D12_VERSIONS` says, and the device is null or live.
        unsafe {
            let device = (*table.cast::<extern "system" fn() -> *mut c_void>())();
            let submission = &*table.cast::<Unused>().add(first_slot).cast();
            Ok((share(device).ok_or(Error::NoDevice)?, submission))
        }
    }
}

impl Submission {
    pub fn frame_fence(&self) -> Result<ID3D12Fence, Error> {
        // SAFETY: it is null or Unity's fence.
        unsafe { share((self.frame_fence)()) }.ok_or(Error::NoDevice)
    }

    /// Sets what Unity does before event `id`.
    pub fn configure(&self, id: i32, event: Event) {
        let flags = match event {
            // The copy has to follow the dispatch that writes its source.
            Event::Copy => FLUSH_COMMAND_BUFFERS | SYNC_WORKER_THREADS,
            // With graphics jobs, the current list is whole only once the workers are done. Unity's
            // own sample sets these two for an event that records on it.
            Event::Begin | Event::End => SYNC_WORKER_THREADS | MODIFIES_COMMAND_BUFFERS_STATE,
            Event::Remove => 0,
        };
        let config = EventConfig { queue_access: 0, flags, binds_render_texture: false };
        (self.configure_event)(id, &config);
    }

    /// The list that Unity's next draws go to. It may be another one at each event.
    pub fn current_list(&self) -> Result<ID3D12GraphicsCommandList5, Error> {
        let mut list = null_mut();
        let recording = (self.recording_state)(&mut list);
        // SAFETY: it is null or Unity's list.
        let list = recording.then(|| unsafe { share::<ID3D12GraphicsCommandList>(list) });
        Ok(list.flatten().ok_or(Error::NotRecording)?.cast()?)
    }

    /// Has Unity bring its own `resource` into `state` and submit the closed `list`, which leaves
    /// it so. Returns the frame fence's value for when the list has run.
    pub fn submit(
        &self,
        list: &ID3D12GraphicsCommandList,
        resource: &ID3D12Resource,
        state: D3D12_RESOURCE_STATES,
    ) -> u64 {
        let mut states = ResourceState { resource: resource.as_raw(), before: state, after: state };
        // SAFETY: both objects are live, and one state is given.
        unsafe { (self.execute)(list.as_raw(), 1, &mut states) }
    }
}

/// Takes a reference of our own, since Unity adds none to what it gives out.
///
/// # Safety
/// `object` is null or a live `T`.
unsafe fn share<T: Interface>(object: *mut c_void) -> Option<T> {
    // SAFETY: the caller's promise.
    unsafe { T::from_raw_borrowed(&object) }.cloned()
}
