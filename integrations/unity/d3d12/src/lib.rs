//! Hardware shading rates for Unity before 6.1, as a native Direct3D 12 plugin.
//!
//! A script writes rates into an `R8_UINT` render texture and adds it here. Direct3D 12 takes no
//! render target as a rate image, so the plugin owns a twin of it. Each frame the script issues
//! `Event::Copy`, and brackets its draws with `Event::Begin` and `Event::End`.
//!
//! Any thread may call the functions. Events carry their arguments in the data pointer's own bits,
//! so no memory has to outlive the wait for the render thread. Whatever fails leaves drawing at full
//! rate, and its reason in `voxlight_d3d12_take_error`.
#![cfg(all(windows, target_pointer_width = "64"))]

mod commands;
mod device;
mod error;
mod support;
mod unity;

use std::ffi::c_void;
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::UVec2;
use voxlight_vrs::Rate;
use windows::Win32::Graphics::Direct3D12::ID3D12Resource;
use windows::core::Interface;

use crate::device::Device;
use crate::error::Error;
pub use crate::support::Capabilities;
use crate::unity::{DeviceEvent, Host, Interfaces};

/// What a script asks of the render thread. An event's id is [`voxlight_d3d12_first_event`] plus
/// this, and the low 32 bits of its data are an image's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// Copies the script's texture to the image. Unity submits what it has recorded first.
    Copy,
    /// Puts later draws under the image. With image 0 they take the rate whose byte is in bits 32
    /// to 39, which is all that tier 1 can do.
    Begin,
    /// Returns to full rate.
    End,
    /// Releases the image and the script's texture, once the GPU is done with them.
    Remove,
}

impl Event {
    const ALL: [Self; 4] = [Self::Copy, Self::Begin, Self::End, Self::Remove];
}

struct Plugin {
    host: Option<Host>,
    first_event: i32,
    /// Whether Unity has a device, which `device` may have failed to open.
    is_running: bool,
    device: Result<Device, Error>,
    /// Numbers are never used again, so an event from before a reset cannot meet a later image.
    last_image: u32,
    error: Option<Error>,
}

static PLUGIN: Mutex<Plugin> = Mutex::new(Plugin {
    host: None,
    first_event: 0,
    is_running: false,
    device: Err(Error::NoDevice),
    last_image: 0,
    error: None,
});

fn plugin() -> MutexGuard<'static, Plugin> {
    PLUGIN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Plugin {
    fn open(&mut self) {
        if let Some(host) = self.host.filter(|_| self.is_running && self.device.is_err()) {
            self.device = Device::open(host, self.first_event);
        }
    }

    /// Does `job` on the device, and keeps the reason if that fails.
    fn attempt<T>(&mut self, job: impl FnOnce(&mut Device) -> Result<T, Error>) -> Option<T> {
        let outcome = self.device.as_mut().map_err(|error| error.clone()).and_then(job);
        outcome.map_err(|error| self.error = Some(error)).ok()
    }
}

/// Unity calls this when it loads the library.
///
/// # Safety
/// `interfaces` is Unity's, and stays valid until [`UnityPluginUnload`].
#[unsafe(no_mangle)]
pub unsafe extern "system" fn UnityPluginLoad(interfaces: Option<&'static Interfaces>) {
    let Some(host) = interfaces.and_then(Host::new) else { return };
    let first_event = (host.graphics.reserve_event_ids)(Event::ALL.len() as i32);
    {
        let mut plugin = plugin();
        (plugin.host, plugin.first_event) = (Some(host), first_event);
    }
    (host.graphics.register_device_events)(on_device_event);
    // A plugin that is loaded after the device was made gets no such event.
    on_device_event(DeviceEvent::INITIALIZE);
}

/// Unity calls this before it unloads the library.
#[unsafe(no_mangle)]
pub extern "system" fn UnityPluginUnload() {
    on_device_event(DeviceEvent::SHUTDOWN);
    let Some(host) = plugin().host.take() else { return };
    (host.graphics.unregister_device_events)(on_device_event);
}

extern "system" fn on_device_event(event: DeviceEvent) {
    let mut plugin = plugin();
    match event {
        DeviceEvent::INITIALIZE | DeviceEvent::AFTER_RESET => {
            plugin.is_running = true;
            plugin.open();
        }
        DeviceEvent::SHUTDOWN | DeviceEvent::BEFORE_RESET => {
            plugin.is_running = false;
            if let Ok(device) = std::mem::replace(&mut plugin.device, Err(Error::NoDevice)) {
                device.close();
            }
        }
        _ => {}
    }
}

extern "system" fn on_render_event(id: i32, data: usize) {
    let mut plugin = plugin();
    let Some(event) = Event::ALL.get(id.wrapping_sub(plugin.first_event) as usize) else { return };
    let (image, rate) = (data as u32, Rate::from_code((data >> 32) as u8).unwrap_or_default());
    plugin.attempt(|device| {
        let outcome = match event {
            Event::Copy => device.copy(image),
            Event::Begin if image == 0 => device.begin_per_draw(rate),
            Event::Begin => device.begin_image(image),
            Event::End => device.end(),
            Event::Remove => device.remove_image(image),
        };
        device.release_finished();
        outcome
    });
}

/// The callback for `CommandBuffer.IssuePluginEventAndData`.
#[unsafe(no_mangle)]
pub extern "C" fn voxlight_d3d12_event_callback() -> extern "system" fn(i32, usize) {
    on_render_event
}

/// The id of the first [`Event`], from the range that Unity has reserved for this plugin.
#[unsafe(no_mangle)]
pub extern "C" fn voxlight_d3d12_first_event() -> i32 {
    plugin().first_event
}

/// Writes what the device can do. False if Unity gives the plugin no Direct3D 12 device.
#[unsafe(no_mangle)]
pub extern "C" fn voxlight_d3d12_capabilities(capabilities: &mut Capabilities) -> bool {
    let mut plugin = plugin();
    // As the device starts, Unity may have no frame fence yet.
    plugin.open();
    let found = plugin.attempt(|device| Ok(Capabilities::from(device.support())));
    *capabilities = found.unwrap_or_default();
    found.is_some()
}

/// Makes a rate image for a target of `width` by `height` pixels, and returns its number, or 0.
/// It starts at full rate. `texture` is what [`Event::Copy`] fills it from, and is kept alive.
///
/// # Safety
/// `texture` is null or a live `ID3D12Resource`, as `Texture.GetNativeTexturePtr` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxlight_d3d12_add_image(
    texture: *mut c_void,
    width: u32,
    height: u32,
) -> u32 {
    // SAFETY: the caller's promise.
    let texture = unsafe { ID3D12Resource::from_raw_borrowed(&texture) };
    let mut plugin = plugin();
    plugin.last_image += 1;
    let (image, target_size) = (plugin.last_image, UVec2::new(width, height));
    plugin
        .attempt(|device| device.add_image(image, texture.ok_or(Error::NoTexture)?, target_size))
        .map_or(0, |()| image)
}

/// Whether an image still exists. None outlives a device reset.
#[unsafe(no_mangle)]
pub extern "C" fn voxlight_d3d12_has_image(image: u32) -> bool {
    plugin().device.as_ref().is_ok_and(|device| device.has_image(image))
}

/// Writes the latest failure of any thread as UTF-8, cut to `capacity` bytes, and forgets it.
/// Returns the bytes written: 0 if nothing has failed.
///
/// # Safety
/// `text` has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn voxlight_d3d12_take_error(text: *mut u8, capacity: u32) -> u32 {
    let Some(message) = plugin().error.take().map(|error| error.to_string()) else { return 0 };
    let length = message.floor_char_boundary(capacity as usize);
    // SAFETY: the caller's promise.
    unsafe { text.copy_from_nonoverlapping(message.as_ptr(), length) };
    length as u32
}
