//! A Unity that loads the built DLL, and knows it only by its exports. Its tables are laid out by
//! bindings that were generated from Unity's headers.

use std::cell::RefCell;
use std::ptr::{from_mut, null_mut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use libloading::Library;
use unity_native_plugin_sys as sys;
use voxlight_d3d12::{Capabilities, Event};
use windows::Win32::Graphics::Direct3D12::*;
use windows::Win32::Graphics::Dxgi::Common::{DXGI_FORMAT_R8_TYPELESS, DXGI_SAMPLE_DESC};

use crate::gpu::{self, Command, Gpu, Raw, expect, gpu, log, object, trapped};

pub const FRAMES_IN_FLIGHT: u64 = 2;
const FIRST_EVENT: i32 = 1000;

/// The machine and the Unity that a test runs on.
#[derive(Clone, Copy)]
pub struct Machine {
    pub renderer: sys::UnityGfxRenderer,
    /// The one version of `IUnityGraphicsD3D12` that there is.
    pub interface_version: u32,
    pub options: Option<D3D12_FEATURE_DATA_D3D12_OPTIONS6>,
}

impl Machine {
    pub fn new(tier: i32, tile: u32, additional_rates: bool) -> Self {
        let options = D3D12_FEATURE_DATA_D3D12_OPTIONS6 {
            AdditionalShadingRatesSupported: additional_rates.into(),
            VariableShadingRateTier: D3D12_VARIABLE_SHADING_RATE_TIER(tier),
            ShadingRateImageTileSize: tile,
            ..Default::default()
        };
        let renderer = sys::UnityGfxRenderer_kUnityGfxRendererD3D12;
        Self { renderer, interface_version: 7, options: Some(options) }
    }
}

#[derive(Default)]
struct Engine {
    renderer: sys::UnityGfxRenderer,
    interface_version: u32,
    on_device_event: sys::IUnityGraphicsDeviceEventCallback,
    configs: Vec<(i32, sys::UnityD3D12PluginEventConfig)>,
    device: Raw,
    fence: Raw,
    list: Raw,
    is_recording: bool,
    withholds_fence: bool,
    /// Draws that graphics jobs have yet to put on the list.
    draws_on_workers: usize,
    frame: u64,
    /// What Unity owns, and must be left with one reference or none.
    owned: Vec<Raw>,
}

thread_local!(static ENGINE: RefCell<Engine> = RefCell::default());

fn engine<T>(job: impl FnOnce(&mut Engine) -> T) -> T {
    ENGINE.with_borrow_mut(job)
}

fn own(made: Raw) -> Raw {
    engine(|engine| engine.owned.push(made));
    made
}

macro_rules! d3d12_table {
    ($version:ty) => {{
        let table = trapped::<$version>();
        table.GetDevice = Some(get_device);
        table.GetFrameFence = Some(get_fence);
        table.GetNextFrameFenceValue = Some(next_fence_value);
        table.ExecuteCommandList = Some(execute);
        table.ConfigureEvent = Some(configure);
        table.CommandRecordingState = Some(recording_state);
        from_mut(table).cast()
    }};
}

extern "system" fn get_interface(high: u64, low: u64) -> *mut sys::IUnityInterface {
    match (format!("{high:X} {low:X}").as_str(), engine(|engine| engine.interface_version)) {
        ("7CBA0A9CA4DDB544 8C5AD4926EB17B11", _) => {
            from_mut(Box::leak(Box::new(graphics()))).cast()
        }
        ("A396DCE58CAC4D78 AFDD9B281F20B840", 6) => d3d12_table!(sys::IUnityGraphicsD3D12v6),
        ("4624B0DA41B64AAC 915AABCB9BC3F0D3", 7) => d3d12_table!(sys::IUnityGraphicsD3D12v7),
        ("9D303045D00D4CFD 8FEBB42968B423B6", 8) => d3d12_table!(sys::IUnityGraphicsD3D12v8),
        _ => null_mut(),
    }
}

fn graphics() -> sys::IUnityGraphics {
    extern "system" fn renderer() -> sys::UnityGfxRenderer {
        engine(|engine| engine.renderer)
    }
    extern "system" fn register(callback: sys::IUnityGraphicsDeviceEventCallback) {
        engine(|engine| engine.on_device_event = callback);
    }
    extern "system" fn unregister(callback: sys::IUnityGraphicsDeviceEventCallback) {
        let address = |function| function as usize;
        let registered = engine(|engine| engine.on_device_event.take());
        expect(registered.map(address) == callback.map(address), "not the registered callback");
    }
    extern "system" fn reserve(count: i32) -> i32 {
        expect(count == 4, "the plugin has four events");
        FIRST_EVENT
    }
    sys::IUnityGraphics {
        GetRenderer: Some(renderer),
        RegisterDeviceEventCallback: Some(register),
        UnregisterDeviceEventCallback: Some(unregister),
        ReserveEventIDRange: Some(reserve),
    }
}

extern "system" fn get_device() -> *mut sys::ID3D12Device {
    engine(|engine| engine.device.cast())
}

extern "system" fn get_fence() -> *mut sys::ID3D12Fence {
    engine(|engine| if engine.withholds_fence { std::ptr::null_mut() } else { engine.fence.cast() })
}

extern "system" fn next_fence_value() -> u64 {
    engine(|engine| engine.frame)
}

extern "system" fn configure(id: i32, config: *const sys::UnityD3D12PluginEventConfig) {
    // SAFETY: the plugin passes one.
    engine(|engine| engine.configs.push((id, unsafe { *config })));
}

extern "system" fn recording_state(out: *mut sys::UnityGraphicsD3D12RecordingState) -> bool {
    let (list, is_recording) = engine(|engine| (engine.list, engine.is_recording));
    if is_recording {
        // SAFETY: the plugin passes room for it.
        unsafe { (*out).commandList = list.cast() };
    }
    is_recording
}

/// The list overtakes whatever Unity has recorded and not submitted.
extern "system" fn execute(
    list: *mut sys::ID3D12GraphicsCommandList,
    count: i32,
    states: *mut sys::UnityGraphicsD3D12ResourceState,
) -> u64 {
    let (barriers, frame) = (gpu::new_list("barriers"), next_fence_value());
    // SAFETY: the plugin passes that many.
    for state in unsafe { std::slice::from_raw_parts(states, count as usize) } {
        let (texture, expected) = (state.resource.cast(), D3D12_RESOURCE_STATES(state.expected));
        expect(state.current == state.expected, "Unity would lose track of a texture's state");
        log(format!(
            "ExecuteCommandList {} in {}",
            object(texture).name,
            gpu::state_name(expected)
        ));
        gpu::record(barriers, Command::Require(texture, expected));
    }
    let _ = gpu::close(barriers);
    gpu::submit(barriers, frame);
    gpu::submit(list.cast(), frame);
    frame
}

/// When dropped, it shuts down, and fails the test on any fault or any reference left over.
pub struct Unity {
    library: Library,
    _one_at_a_time: MutexGuard<'static, ()>,
}

/// Calls one of the DLL's exports.
macro_rules! call {
    ($unity:expr, $name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        type Export = unsafe extern "C" fn($($type),*) $(-> $result)?;
        // SAFETY: the signature is the one that the package's C# declares.
        unsafe { $unity.library.get::<Export>(stringify!($name).as_bytes()).unwrap()($($argument),*) }
    }};
}

impl Unity {
    /// Loads the plugin into a Unity that already has its device.
    pub fn start(machine: Machine) -> Self {
        static PROCESS: Mutex<()> = Mutex::new(());
        let _one_at_a_time = PROCESS.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: the library runs nothing as it loads.
        let library = unsafe { Library::new("voxlight_d3d12.dll") }.unwrap();
        let unity = Self { library, _one_at_a_time };
        engine(|engine| *engine = Engine::default());
        gpu(|gpu| *gpu = Gpu::default());
        unity.make_device(machine);
        let interfaces = trapped::<sys::IUnityInterfaces>();
        interfaces.GetInterfaceSplit = Some(get_interface);
        call!(unity, UnityPluginLoad(interfaces => *mut sys::IUnityInterfaces));
        unity
    }

    pub fn make_device(&self, machine: Machine) {
        let [device, fence, list] =
            [gpu::new_device(), gpu::new_fence(), gpu::new_list("Unity")].map(own);
        gpu(|gpu| (gpu.options, gpu.finished) = (machine.options, 0));
        engine(|it| {
            (it.renderer, it.interface_version) = (machine.renderer, machine.interface_version);
            (it.device, it.fence, it.list) = (device, fence, list);
            (it.frame, it.is_recording, it.configs) = (1, true, Vec::new());
        });
    }

    pub fn device_event(&self, event: sys::UnityGfxDeviceEventType) {
        // SAFETY: the plugin registered it.
        unsafe { engine(|engine| engine.on_device_event).unwrap()(event) };
    }

    pub fn withhold_fence(&self, withholds: bool) {
        engine(|engine| engine.withholds_fence = withholds);
    }

    pub fn set_recording(&self, is_recording: bool) {
        engine(|engine| engine.is_recording = is_recording);
    }

    /// A render texture as Unity makes them, which Direct3D 12 would refuse as a rate image.
    pub fn render_texture(&self, width: u64, height: u32) -> Raw {
        let desc = D3D12_RESOURCE_DESC {
            Dimension: D3D12_RESOURCE_DIMENSION_TEXTURE2D,
            Width: width,
            Height: height,
            DepthOrArraySize: 1,
            MipLevels: 1,
            Format: DXGI_FORMAT_R8_TYPELESS,
            SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
            Flags: D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET
                | D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS,
            ..Default::default()
        };
        own(gpu::new_texture("texture", desc, D3D12_RESOURCE_STATE_COMMON))
    }

    pub fn destroy(&self, texture: Raw) {
        engine(|engine| engine.owned.retain(|&owned| owned != texture));
        gpu::release(texture);
    }

    pub fn capabilities(&self) -> Option<Capabilities> {
        let mut found = Capabilities::default();
        call!(self, voxlight_d3d12_capabilities(&mut found => *mut Capabilities) -> bool)
            .then_some(found)
    }

    pub fn add_image(&self, texture: Raw, width: u32, height: u32) -> u32 {
        call!(self, voxlight_d3d12_add_image(texture => Raw, width => u32, height => u32) -> u32)
    }

    pub fn has_image(&self, image: u32) -> bool {
        call!(self, voxlight_d3d12_has_image(image => u32) -> bool)
    }

    pub fn take_error(&self, capacity: u32) -> String {
        let mut text = vec![0; capacity as usize];
        let start = text.as_mut_ptr();
        let length =
            call!(self, voxlight_d3d12_take_error(start => *mut u8, capacity => u32) -> u32);
        String::from_utf8(text[..length as usize].to_vec()).unwrap()
    }

    pub fn issue(&self, event: Event, data: impl Into<u64>) {
        let id = call!(self, voxlight_d3d12_first_event() -> i32) + event as i32;
        let config = engine(|engine| engine.configs.iter().find(|(of, _)| *of == id).copied());
        if let Some((_, config)) = config {
            expect(config.graphicsQueueAccess == 0, "with the queue there is no command list");
            let flush =
                sys::UnityD3D12EventConfigFlagBits_kUnityD3D12EventConfigFlag_FlushCommandBuffers;
            let sync =
                sys::UnityD3D12EventConfigFlagBits_kUnityD3D12EventConfigFlag_SyncWorkerThreads;
            if config.flags & sync != 0 {
                self.join_workers();
            }
            if config.flags & flush != 0 {
                self.flush();
            }
        }
        let callback =
            call!(self, voxlight_d3d12_event_callback() -> sys::UnityRenderingEventAndData);
        // SAFETY: the plugin takes the data as a number.
        unsafe { callback.unwrap()(id, data.into() as Raw) };
    }

    /// Records the dispatch that writes a rate's byte to each texel.
    pub fn fill(&self, texture: Raw, byte: u8) {
        let list = engine(|engine| engine.list);
        gpu::record(list, Command::Require(texture, D3D12_RESOURCE_STATE_UNORDERED_ACCESS));
        gpu::record(list, Command::Fill(texture, byte));
    }

    /// As with graphics jobs, it reaches the list only when Unity waits for its workers.
    pub fn draw(&self) {
        engine(|engine| engine.draws_on_workers += 1);
    }

    fn join_workers(&self) {
        let (list, draws) = engine(|it| (it.list, std::mem::take(&mut it.draws_on_workers)));
        (0..draws).for_each(|_| gpu::record(list, Command::Draw));
    }

    fn flush(&self) {
        self.join_workers();
        let next = own(gpu::new_list("Unity"));
        let list = engine(|engine| std::mem::replace(&mut engine.list, next));
        let _ = gpu::close(list);
        gpu::submit(list, next_fence_value());
    }

    /// Submits the frame. The GPU stays [`FRAMES_IN_FLIGHT`] behind.
    pub fn present(&self) {
        self.flush();
        gpu::run_until(next_fence_value().saturating_sub(FRAMES_IN_FLIGHT));
        engine(|engine| engine.frame += 1);
    }

    /// Lets the GPU catch up, and returns the rate byte of each draw since the last time.
    pub fn drawn(&self) -> Vec<u8> {
        self.present();
        gpu::run_until(next_fence_value() - 1);
        gpu(|gpu| std::mem::take(&mut gpu.drawn))
    }

    /// The plugin's calls since the last time.
    pub fn calls(&self) -> Vec<String> {
        gpu(|gpu| std::mem::take(&mut gpu.calls))
    }

    /// How many objects that the plugin has made still exist.
    pub fn live_objects(&self) -> usize {
        gpu(|gpu| gpu.made.iter().filter(|&&made| object(made).references > 0).count())
    }
}

impl Drop for Unity {
    fn drop(&mut self) {
        self.drawn();
        self.device_event(sys::UnityGfxDeviceEventType_kUnityGfxDeviceEventShutdown);
        call!(self, UnityPluginUnload());
        if !std::thread::panicking() {
            assert_eq!(gpu(|gpu| gpu.faults.clone()), [""; 0]);
            assert_eq!(self.live_objects(), 0, "the plugin leaked");
            assert!(engine(|engine| engine.on_device_event.is_none()));
            for owned in engine(|engine| engine.owned.clone()) {
                assert_eq!(object(owned).references, 1, "references to {}", object(owned).name);
            }
        }
    }
}
