//! A Direct3D 12 device as real COM objects, behind the vtables that Microsoft's bindings declare.
//!
//! Lists are recorded, and run later, as on a GPU. Whatever the debug layer would report, or would
//! be a race with the GPU, goes into [`Gpu::faults`].

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::c_void;

use windows::Win32::Foundation::{E_INVALIDARG, E_NOINTERFACE, E_OUTOFMEMORY, S_OK};
use windows::Win32::Graphics::Direct3D12::*;
use windows::Win32::Graphics::Dxgi::Common::DXGI_FORMAT_R8_UINT;
use windows::core::{GUID, HRESULT, IUnknown_Vtbl, Interface, PCWSTR};

pub type Raw = *mut c_void;
type State = D3D12_RESOURCE_STATES;

#[derive(Clone, Debug)]
pub enum Command {
    Barrier(Raw, State, State),
    Copy {
        to: Raw,
        from: Raw,
    },
    Rate(D3D12_SHADING_RATE, [D3D12_SHADING_RATE_COMBINER; 2]),
    Image(Raw),
    /// Unity's kernel fills a texture with a byte.
    Fill(Raw, u8),
    /// Unity puts a texture that it tracks in a state.
    Require(Raw, State),
    Draw,
}

#[derive(Default)]
#[repr(C)]
pub struct Object {
    vtable: usize,
    pub references: u32,
    pub name: String,
    /// The fence value of the last work that uses it.
    pub busy_until: u64,
    pub desc: D3D12_RESOURCE_DESC,
    pub state: State,
    /// What every texel holds.
    byte: u8,
    is_open: bool,
    allocator: Option<Raw>,
    commands: Vec<Command>,
}

#[derive(Default)]
pub struct Gpu {
    /// `None` is a Windows too old for rates.
    pub options: Option<D3D12_FEATURE_DATA_D3D12_OPTIONS6>,
    pub out_of_memory: bool,
    /// Whether it runs all its work as soon as its fence is polled a third time.
    pub finishes_if_awaited: bool,
    polls: u32,
    pub finished: u64,
    queue: VecDeque<(u64, Vec<Command>)>,
    /// The objects that the plugin made.
    pub made: Vec<Raw>,
    /// The plugin's calls, in order.
    pub calls: Vec<String>,
    /// The rate byte of each draw that has run.
    pub drawn: Vec<u8>,
    pub faults: Vec<String>,
}

thread_local!(static GPU: RefCell<Gpu> = RefCell::default());

pub fn gpu<T>(job: impl FnOnce(&mut Gpu) -> T) -> T {
    GPU.with_borrow_mut(job)
}

/// Objects are never freed, so that a use after the last release is a fault and not a crash.
pub fn object(raw: Raw) -> &'static mut Object {
    // SAFETY: every pointer here comes from `create`, and one thread uses them, briefly.
    unsafe { &mut *raw.cast() }
}

pub fn expect(holds: bool, fault: &str) {
    gpu(|gpu| gpu.faults.extend((!holds).then(|| fault.to_owned())));
}

pub fn log(call: String) {
    gpu(|gpu| gpu.calls.push(call));
}

fn tier() -> i32 {
    gpu(|gpu| gpu.options.map_or(0, |options| options.VariableShadingRateTier.0))
}

pub fn state_name(state: State) -> &'static str {
    match state {
        D3D12_RESOURCE_STATE_SHADING_RATE_SOURCE => "SHADING_RATE_SOURCE",
        D3D12_RESOURCE_STATE_COPY_DEST => "COPY_DEST",
        D3D12_RESOURCE_STATE_COPY_SOURCE => "COPY_SOURCE",
        _ => "another state",
    }
}

/// A table of functions in which every slot ends the test.
pub fn trapped<Table>() -> &'static mut Table {
    extern "system" fn trap() {
        panic!("the plugin called a slot that it has no use for");
    }
    let slots = vec![trap as extern "system" fn(); size_of::<Table>() / size_of::<usize>()];
    // SAFETY: a table holds nothing but pointers to functions.
    unsafe { &mut *slots.leak().as_mut_ptr().cast() }
}

fn create<T: Interface>(name: &str, fill: impl FnOnce(&mut T::Vtable)) -> Raw
where
    T::Vtable: 'static,
{
    let table = trapped::<T::Vtable>();
    fill(table);
    let table = std::ptr::from_mut(table);
    // SAFETY: every interface of Direct3D 12 that is made here starts as `ID3D12Object`.
    let base = unsafe { &mut *table.cast::<ID3D12Object_Vtbl>() };
    base.base__ = IUnknown_Vtbl { QueryInterface: query, AddRef: add_reference, Release: release };
    base.SetName = set_name;
    let (vtable, name) = (table as usize, name.to_owned());
    Box::into_raw(Box::new(Object { vtable, references: 1, name, ..Object::default() })).cast()
}

/// Hands the plugin an object that it asked for as `T`.
fn give<T: Interface>(made: Raw, asked: *const GUID, out: *mut Raw) -> HRESULT {
    // SAFETY: the plugin passes a GUID and room for a pointer.
    unsafe {
        expect(*asked == T::IID, "an object was asked for by another interface");
        *out = made;
    }
    gpu(|gpu| gpu.made.push(made));
    S_OK
}

extern "system" fn query(this: Raw, asked: *const GUID, out: *mut Raw) -> HRESULT {
    // SAFETY: the plugin passes a GUID and room for a pointer.
    let (asked, out) = unsafe { (*asked, &mut *out) };
    if asked != ID3D12GraphicsCommandList5::IID || gpu(|gpu| gpu.options.is_none()) {
        return E_NOINTERFACE;
    }
    add_reference(this);
    *out = this;
    S_OK
}

extern "system" fn add_reference(this: Raw) -> u32 {
    let this = object(this);
    expect(this.references > 0, "a released object was used");
    this.references += 1;
    this.references
}

pub extern "system" fn release(this: Raw) -> u32 {
    let this = object(this);
    this.references -= 1;
    let idle = this.busy_until <= gpu(|gpu| gpu.finished);
    expect(this.references > 0 || idle, "an object was destroyed while the GPU used it");
    this.references
}

extern "system" fn set_name(this: Raw, name: PCWSTR) -> HRESULT {
    // SAFETY: a name ends in a null.
    object(this).name = unsafe { name.to_string() }.unwrap();
    S_OK
}

pub fn new_device() -> Raw {
    create::<ID3D12Device>("device", |table| {
        table.CheckFeatureSupport = check_feature;
        table.CreateCommittedResource = create_resource;
        table.CreateCommandAllocator = create_allocator;
        table.CreateCommandList = create_list;
    })
}

extern "system" fn check_feature(_: Raw, feature: D3D12_FEATURE, out: Raw, bytes: u32) -> HRESULT {
    match gpu(|gpu| gpu.options) {
        Some(options) if (feature.0, bytes) == (30, 20) => {
            // SAFETY: there is room for 20 bytes.
            unsafe { *out.cast() = options };
            S_OK
        }
        _ => E_INVALIDARG,
    }
}

extern "system" fn create_resource(
    _: Raw,
    heap: *const D3D12_HEAP_PROPERTIES,
    heap_flags: D3D12_HEAP_FLAGS,
    desc: *const D3D12_RESOURCE_DESC,
    state: State,
    clear: *const D3D12_CLEAR_VALUE,
    asked: *const GUID,
    out: *mut Raw,
) -> HRESULT {
    if gpu(|gpu| gpu.out_of_memory) {
        return E_OUTOFMEMORY;
    }
    // SAFETY: the plugin passes both.
    let (heap, desc) = unsafe { (*heap, *desc) };
    expect(heap.Type == D3D12_HEAP_TYPE_DEFAULT && clear.is_null(), "not a plain texture");
    expect(heap_flags == D3D12_HEAP_FLAG_NONE, "an image may start as anything but zeros");
    log(format!("CreateCommittedResource {}x{} {}", desc.Width, desc.Height, state_name(state)));
    give::<ID3D12Resource>(new_texture("", desc, state), asked, out)
}

pub fn new_texture(name: &str, desc: D3D12_RESOURCE_DESC, state: State) -> Raw {
    extern "system" fn get_desc(this: Raw, out: *mut D3D12_RESOURCE_DESC) {
        // SAFETY: the plugin passes room for it.
        unsafe { *out = object(this).desc };
    }
    let texture = create::<ID3D12Resource>(name, |table| table.GetDesc = get_desc);
    (object(texture).desc, object(texture).state) = (desc, state);
    texture
}

pub fn new_fence() -> Raw {
    extern "system" fn completed(_: Raw) -> u64 {
        let awaited = gpu(|gpu| {
            gpu.polls += u32::from(gpu.finishes_if_awaited);
            gpu.polls == 3
        });
        if awaited {
            run_until(gpu(|gpu| gpu.queue.back().map_or(0, |(value, _)| *value)));
        }
        gpu(|gpu| gpu.finished)
    }
    create::<ID3D12Fence>("fence", |table| table.GetCompletedValue = completed)
}

extern "system" fn create_allocator(
    _: Raw,
    kind: D3D12_COMMAND_LIST_TYPE,
    asked: *const GUID,
    out: *mut Raw,
) -> HRESULT {
    extern "system" fn reset(this: Raw) -> HRESULT {
        let idle = object(this).busy_until <= gpu(|gpu| gpu.finished);
        expect(idle, "an allocator was reset while the GPU used it");
        S_OK
    }
    expect(kind == D3D12_COMMAND_LIST_TYPE_DIRECT, "Unity submits only direct lists");
    let allocator = create::<ID3D12CommandAllocator>("allocator", |table| table.Reset = reset);
    give::<ID3D12CommandAllocator>(allocator, asked, out)
}

extern "system" fn create_list(
    _: Raw,
    _nodes: u32,
    kind: D3D12_COMMAND_LIST_TYPE,
    allocator: Raw,
    _pipeline: Raw,
    asked: *const GUID,
    out: *mut Raw,
) -> HRESULT {
    expect(kind == D3D12_COMMAND_LIST_TYPE_DIRECT, "Unity submits only direct lists");
    let list = new_list("");
    object(list).allocator = Some(allocator);
    give::<ID3D12GraphicsCommandList>(list, asked, out)
}

pub fn new_list(name: &str) -> Raw {
    let list = create::<ID3D12GraphicsCommandList5>(name, |table| {
        table.RSSetShadingRate = set_rate;
        table.RSSetShadingRateImage = set_image;
        let first = &mut table.base__.base__.base__.base__.base__;
        (first.Close, first.Reset) = (close, reset_list);
        (first.ResourceBarrier, first.CopyResource) = (barrier, copy);
        (first.SetMarker, first.BeginEvent, first.EndEvent) = (set_marker, begin_event, end_event);
    });
    object(list).is_open = true;
    list
}

pub fn record(list: Raw, command: Command) {
    expect(object(list).is_open, "a closed list was recorded to");
    object(list).commands.push(command);
}

fn log_on(list: Raw, call: &str) {
    log(format!("{}: {call}", object(list).name));
}

pub extern "system" fn close(list: Raw) -> HRESULT {
    expect(std::mem::replace(&mut object(list).is_open, false), "a list was closed twice");
    S_OK
}

extern "system" fn reset_list(list: Raw, allocator: Raw, _pipeline: Raw) -> HRESULT {
    let list = object(list);
    expect(!list.is_open, "an open list was reset");
    (list.is_open, list.allocator, list.commands) = (true, Some(allocator), Vec::new());
    S_OK
}

extern "system" fn barrier(list: Raw, count: u32, barriers: *const D3D12_RESOURCE_BARRIER) {
    // SAFETY: the plugin passes that many.
    for barrier in unsafe { std::slice::from_raw_parts(barriers, count as usize) } {
        expect(barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_TRANSITION, "not a transition");
        // SAFETY: as its type says.
        let transition = unsafe { &barrier.Anonymous.Transition };
        let resource = transition.pResource.as_ref().unwrap().as_raw();
        let (before, after) = (transition.StateBefore, transition.StateAfter);
        log_on(list, &format!("ResourceBarrier {} to {}", state_name(before), state_name(after)));
        record(list, Command::Barrier(resource, before, after));
    }
}

extern "system" fn copy(list: Raw, to: Raw, from: Raw) {
    let size = |texture| (object(texture).desc.Width, object(texture).desc.Height);
    expect(size(to) == size(from), "a copy between textures of two sizes");
    log_on(list, &format!("CopyResource {} to {}", object(from).name, object(to).name));
    record(list, Command::Copy { to, from });
}

extern "system" fn set_rate(
    list: Raw,
    rate: D3D12_SHADING_RATE,
    combiners: *const D3D12_SHADING_RATE_COMBINER,
) {
    // SAFETY: they are null or two.
    let combiners: [D3D12_SHADING_RATE_COMBINER; 2] =
        unsafe { combiners.cast::<[_; 2]>().as_ref() }.copied().unwrap_or_default();
    let additional = gpu(|gpu| gpu.options.unwrap().AdditionalShadingRatesSupported.as_bool());
    let rates: &[i32] = if additional { &[0, 1, 4, 5, 6, 9, 10] } else { &[0, 1, 4, 5] };
    expect(tier() >= 1 && rates.contains(&rate.0), "a rate that the device lacks");
    let passes_through = combiners == [D3D12_SHADING_RATE_COMBINER_PASSTHROUGH; 2];
    expect(tier() >= 2 || passes_through, "combiners need tier 2");
    log_on(list, &format!("RSSetShadingRate {} {:?}", rate.0, combiners.map(|it| it.0)));
    record(list, Command::Rate(rate, combiners));
}

extern "system" fn set_image(list: Raw, image: Raw) {
    expect(tier() >= 2, "RSSetShadingRateImage needs tier 2");
    if !image.is_null() {
        let desc = object(image).desc;
        let allowed =
            D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS | D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE;
        let fits = desc.Format == DXGI_FORMAT_R8_UINT
            && desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE2D
            && (desc.DepthOrArraySize, desc.MipLevels, desc.SampleDesc.Count) == (1, 1, 1)
            && desc.Layout == D3D12_TEXTURE_LAYOUT_UNKNOWN
            && allowed.contains(desc.Flags);
        expect(fits, "this texture cannot be a rate image");
    }
    let name = if image.is_null() { "none" } else { &object(image).name };
    log_on(list, &format!("RSSetShadingRateImage {name}"));
    record(list, Command::Image(image));
}

fn marker_text(encoding: u32, text: *const c_void, bytes: u32) -> String {
    // SAFETY: the plugin passes that many bytes.
    let units = unsafe { std::slice::from_raw_parts(text.cast::<u16>(), bytes as usize / 2) };
    expect(encoding == 0 && units.last() == Some(&0), "a marker is not UTF-16 with a null");
    String::from_utf16_lossy(&units[..units.len() - 1])
}

extern "system" fn set_marker(list: Raw, encoding: u32, text: *const c_void, bytes: u32) {
    log_on(list, &format!("SetMarker {}", marker_text(encoding, text, bytes)));
}

extern "system" fn begin_event(list: Raw, encoding: u32, text: *const c_void, bytes: u32) {
    log_on(list, &format!("BeginEvent {}", marker_text(encoding, text, bytes)));
}

extern "system" fn end_event(list: Raw) {
    log_on(list, "EndEvent");
}

/// Queues a closed list as part of the frame that ends with the fence at `value`.
pub fn submit(list: Raw, value: u64) {
    expect(!object(list).is_open, "an open list was submitted");
    let commands = object(list).commands.clone();
    let resources = commands.iter().flat_map(|command| match *command {
        Command::Copy { to, from } => vec![to, from],
        Command::Image(image) if !image.is_null() => vec![image],
        _ => vec![],
    });
    for used in resources.chain([list]).chain(object(list).allocator) {
        expect(object(used).references > 0, "a list uses an object that was destroyed");
        object(used).busy_until = value;
    }
    gpu(|gpu| gpu.queue.push_back((value, commands)));
}

/// Runs the queue, and moves the fence to `value`.
pub fn run_until(value: u64) {
    while let Some((_, list)) = gpu(|gpu| gpu.queue.pop_front_if(|(at, _)| *at <= value)) {
        run(list);
    }
    gpu(|gpu| gpu.finished = gpu.finished.max(value));
}

fn run(list: Vec<Command>) {
    // No rate state carries over from one list to the next.
    let (mut rate, mut combiner, mut image) = (0, D3D12_SHADING_RATE_COMBINER_PASSTHROUGH, None);
    let expect_state = |resource, state| {
        expect(object(resource).state == state, &format!("not in {}", state_name(state)));
    };
    for command in list {
        match command {
            Command::Barrier(resource, before, after) => {
                expect_state(resource, before);
                object(resource).state = after;
            }
            Command::Copy { to, from } => {
                expect_state(from, D3D12_RESOURCE_STATE_COPY_SOURCE);
                expect_state(to, D3D12_RESOURCE_STATE_COPY_DEST);
                object(to).byte = object(from).byte;
            }
            Command::Rate(base, [_, second]) => (rate, combiner) = (base.0 as u8, second),
            Command::Image(set) => image = (!set.is_null()).then_some(set),
            Command::Fill(texture, byte) => object(texture).byte = byte,
            Command::Require(texture, state) => object(texture).state = state,
            Command::Draw => {
                image.inspect(|&it| expect_state(it, D3D12_RESOURCE_STATE_SHADING_RATE_SOURCE));
                let from_image = image.map_or(0, |image| object(image).byte);
                let overrides = combiner == D3D12_SHADING_RATE_COMBINER_OVERRIDE;
                gpu(|gpu| gpu.drawn.push(if overrides { from_image } else { rate }));
            }
        }
    }
}
