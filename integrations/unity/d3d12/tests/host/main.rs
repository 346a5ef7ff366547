//! The built DLL in a mock Unity, on a mock Direct3D 12 device. Every test also fails if a
//! resource is in the wrong state, a call is beyond the tier, or a reference is dropped early or never.
#![cfg(all(windows, target_pointer_width = "64"))]

mod gpu;
mod unity;

use std::mem::offset_of;

use unity_native_plugin_sys as sys;
use voxlight_d3d12::{Capabilities, Event};
use windows::Win32::Graphics::Direct3D12::ID3D12GraphicsCommandList5_Vtbl as ListTable;
use windows::Win32::Graphics::Dxgi::Common::DXGI_FORMAT_R8G8B8A8_TYPELESS;

use crate::gpu::{Raw, gpu, object};
use crate::unity::{FRAMES_IN_FLIGHT, Machine, Unity};

// The slots that DirectX-Specs gives.
const _: () = assert!(offset_of!(ListTable, RSSetShadingRate) == 77 * 8);
const _: () = assert!(offset_of!(ListTable, RSSetShadingRateImage) == 78 * 8);

const BASIC: u32 = 0b11_0011;
const ALL: u32 = 0b110_0111_0011;

fn tier_2() -> Machine {
    Machine::new(2, 16, true)
}

/// A frame as the package issues it: a draw under `byte`, then one after the end.
fn frame(unity: &Unity, texture: Raw, image: u32, byte: u8) {
    unity.fill(texture, byte);
    unity.issue(Event::Copy, image);
    bracket(unity, image.into());
}

fn bracket(unity: &Unity, data: u64) {
    unity.issue(Event::Begin, data);
    unity.draw();
    unity.issue(Event::End, 0u32);
    unity.draw();
    unity.present();
}

fn full_hd_image(unity: &Unity) -> (Raw, u32) {
    let texture = unity.render_texture(120, 68);
    (texture, unity.add_image(texture, 1920, 1080))
}

#[test]
fn tier_2_draws_under_this_frames_rates_with_each_version_of_the_interface() {
    for interface_version in [6, 7, 8] {
        let unity = Unity::start(Machine { interface_version, ..tier_2() });
        let (texture, image) = full_hd_image(&unity);
        frame(&unity, texture, image, 10);
        assert_eq!(
            unity.calls(),
            [
                "CreateCommittedResource 120x68 SHADING_RATE_SOURCE",
                "voxlight rate copy: BeginEvent voxlight: copy rates",
                "voxlight rate copy: ResourceBarrier SHADING_RATE_SOURCE to COPY_DEST",
                "voxlight rate copy: CopyResource texture to voxlight rate image",
                "voxlight rate copy: ResourceBarrier COPY_DEST to SHADING_RATE_SOURCE",
                "voxlight rate copy: EndEvent",
                "ExecuteCommandList texture in COPY_SOURCE",
                "Unity: SetMarker voxlight: rate image",
                "Unity: RSSetShadingRate 0 [0, 1]",
                "Unity: RSSetShadingRateImage voxlight rate image",
                "Unity: SetMarker voxlight: full rate",
                "Unity: RSSetShadingRate 0 [0, 0]",
                "Unity: RSSetShadingRateImage none",
            ]
        );
        frame(&unity, texture, image, 5);
        assert_eq!(unity.drawn(), [10, 0, 5, 0]);
        assert_eq!(unity.take_error(256), "");
    }
}

#[test]
fn capabilities_follow_the_tier_and_the_additional_rates() {
    let found = |machine| Unity::start(machine).capabilities().unwrap();
    let of = |tier, tile, rates_by_samples| Capabilities { tier, tile, rates_by_samples };
    assert_eq!(found(tier_2()), of(2, 16, [ALL, BASIC | 1 << 6, BASIC, 1, 1]));
    assert_eq!(found(Machine::new(2, 8, false)), of(2, 8, [BASIC, BASIC, BASIC, 1, 1]));
    assert_eq!(found(Machine::new(1, 0, true)), of(1, 0, [ALL, BASIC | 1 << 6, BASIC, 1, 1]));
    assert_eq!(found(Machine::new(0, 0, false)), of(0, 0, [1; 5]));
}

#[test]
fn tier_1_takes_the_nearest_rate_for_each_draw_and_no_image() {
    let unity = Unity::start(Machine::new(1, 0, false));
    assert_eq!(full_hd_image(&unity).1, 0);
    assert!(unity.take_error(256).contains("a rate for each draw but no rate image"));
    bracket(&unity, 10 << 32);
    assert_eq!(
        unity.calls(),
        [
            "Unity: SetMarker voxlight: rate per draw",
            "Unity: RSSetShadingRate 5 [0, 0]",
            "Unity: SetMarker voxlight: full rate",
            "Unity: RSSetShadingRate 0 [0, 0]",
        ]
    );
    // No rate has this byte.
    bracket(&unity, 3 << 32);
    assert_eq!(unity.drawn(), [5, 0, 0, 0]);
}

#[test]
fn without_rates_it_says_why_and_records_nothing() {
    let renderer = sys::UnityGfxRenderer_kUnityGfxRendererVulkan;
    for (machine, reason) in [
        (Machine::new(0, 0, false), "no hardware rates"),
        (Machine { options: None, ..tier_2() }, "no hardware rates"),
        (Machine { renderer, ..tier_2() }, "not Direct3D 12"),
        (Machine { interface_version: 5, ..tier_2() }, "no access to its command list"),
    ] {
        let unity = Unity::start(machine);
        let (texture, image) = full_hd_image(&unity);
        assert_eq!(image, 0);
        assert!(unity.take_error(256).contains(reason), "{reason}");
        frame(&unity, texture, image, 10);
        bracket(&unity, 5 << 32);
        assert_eq!((unity.calls(), unity.drawn()), (vec![], vec![0; 4]));
    }
}

#[test]
fn a_texture_that_does_not_suit_is_refused_with_the_reason() {
    let unity = Unity::start(tier_2());
    let refusal = |texture, capacity| {
        assert_eq!(unity.add_image(texture, 1920, 1080), 0);
        unity.take_error(capacity)
    };
    let [colored, mipmapped] = [(); 2].map(|()| unity.render_texture(120, 68));
    object(colored).desc.Format = DXGI_FORMAT_R8G8B8A8_TYPELESS;
    object(mipmapped).desc.MipLevels = 7;
    let short = unity.render_texture(120, 67);
    assert!(refusal(colored, 256).contains("must be R8_UINT"));
    assert!(refusal(mipmapped, 256).contains("one mip level"));
    assert!(refusal(std::ptr::null_mut(), 256).contains("has not been created"));
    assert!(refusal(short, 256).contains("which needs 120×68"));
    assert_eq!(refusal(short, 16), "image size: 120", "a message is cut between characters");
    gpu(|gpu| gpu.out_of_memory = true);
    assert!(refusal(unity.render_texture(120, 68), 256).contains("0x8007000E"));
}

#[test]
fn steady_frames_make_nothing_and_cameras_keep_their_own_rates() {
    let unity = Unity::start(tier_2());
    let cameras = [(full_hd_image(&unity), 4), (full_hd_image(&unity), 9)];
    for _ in 0..50 {
        for ((texture, image), byte) in cameras {
            unity.fill(texture, byte);
            unity.issue(Event::Copy, image);
        }
        for ((_, image), _) in cameras {
            unity.issue(Event::Begin, image);
            unity.draw();
            unity.issue(Event::End, 0u32);
        }
        unity.present();
    }
    assert_eq!(unity.drawn(), [4, 9].repeat(50));
    // For each camera an image, and an allocator and a list for each frame that may be under way.
    assert_eq!(gpu(|gpu| gpu.made.len() as u64), 2 * (1 + 2 * (FRAMES_IN_FLIGHT + 1)));
}

#[test]
fn a_resize_keeps_the_old_textures_until_the_gpu_is_done() {
    let unity = Unity::start(tier_2());
    let (old_texture, old) = full_hd_image(&unity);
    let old_image = gpu(|gpu| gpu.made[0]);
    frame(&unity, old_texture, old, 5);
    // Its last use is by draws alone.
    bracket(&unity, old.into());
    unity.issue(Event::Remove, old);
    unity.destroy(old_texture);
    let texture = unity.render_texture(135, 75);
    let image = unity.add_image(texture, 2160, 1200);
    assert!(!unity.has_image(old) && unity.has_image(image));
    for _ in 0..=FRAMES_IN_FLIGHT {
        assert_eq!([old_texture, old_image].map(|it| object(it).references), [1, 1]);
        frame(&unity, texture, image, 10);
    }
    assert_eq!([old_texture, old_image].map(|it| object(it).references), [0, 0]);
    assert_eq!(unity.drawn(), [5, 0, 5, 0, 10, 0, 10, 0, 10, 0]);
}

#[test]
fn a_reset_waits_for_the_gpu_and_starts_again_on_the_new_device() {
    use sys::{
        UnityGfxDeviceEventType_kUnityGfxDeviceEventAfterReset as AFTER_RESET,
        UnityGfxDeviceEventType_kUnityGfxDeviceEventBeforeReset as BEFORE_RESET,
        UnityGfxDeviceEventType_kUnityGfxDeviceEventInitialize as INITIALIZE,
        UnityGfxDeviceEventType_kUnityGfxDeviceEventShutdown as SHUTDOWN,
    };
    for [lost, back] in [[BEFORE_RESET, AFTER_RESET], [SHUTDOWN, INITIALIZE]] {
        let unity = Unity::start(tier_2());
        let (old_texture, old) = full_hd_image(&unity);
        // Unity may announce a device that the plugin found as it loaded.
        unity.device_event(INITIALIZE);
        frame(&unity, old_texture, old, 10);
        gpu(|gpu| gpu.finishes_if_awaited = true);
        unity.device_event(lost);
        assert_eq!((unity.live_objects(), unity.capabilities()), (0, None));

        unity.make_device(Machine::new(2, 8, false));
        unity.device_event(back);
        assert_eq!(unity.capabilities().unwrap().tile, 8);
        let texture = unity.render_texture(240, 135);
        let image = unity.add_image(texture, 1920, 1080);
        assert!(!unity.has_image(old));
        // Events from before the reset are still on their way.
        frame(&unity, old_texture, old, 10);
        unity.issue(Event::Remove, old);
        frame(&unity, texture, image, 5);
        assert_eq!(unity.drawn(), [10, 0, 0, 0, 5, 0]);
    }
}

#[test]
fn with_no_list_to_record_on_it_says_so() {
    let unity = Unity::start(tier_2());
    let (texture, image) = full_hd_image(&unity);
    unity.set_recording(false);
    frame(&unity, texture, image, 10);
    assert_eq!(unity.drawn(), [0, 0]);
    assert_eq!(unity.take_error(256), "Unity was recording no command list");
}

#[test]
fn a_frame_fence_that_comes_after_the_device_is_found() {
    let unity = Unity::start(tier_2());
    unity.device_event(sys::UnityGfxDeviceEventType_kUnityGfxDeviceEventShutdown);
    unity.withhold_fence(true);
    unity.device_event(sys::UnityGfxDeviceEventType_kUnityGfxDeviceEventInitialize);
    assert_eq!(unity.capabilities(), None);
    unity.withhold_fence(false);
    assert_eq!(unity.capabilities().unwrap().tier, 2);
}
