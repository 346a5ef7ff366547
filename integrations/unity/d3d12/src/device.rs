//! All that the plugin holds on one of Unity's devices, and when it may let go of it.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use glam::UVec2;
use voxlight_vrs::{Combiner, Rate, Setup, Support, Tier};
use windows::Win32::Graphics::Direct3D12::*;
use windows::Win32::Graphics::Dxgi::Common::{DXGI_FORMAT_R8_TYPELESS, DXGI_FORMAT_R8_UINT};
use windows::core::w;

use crate::commands::{Copier, RESTING_STATE, Rates, set_rates};
use crate::error::Error;
use crate::unity::{Host, Submission};
use crate::{Event, support};

/// Windows resets a GPU that takes longer than this over one packet of work.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

struct Image {
    /// The script's texture, whose state Unity tracks.
    source: ID3D12Resource,
    image: ID3D12Resource,
    /// The frame fence's value at which the GPU is done with both.
    used_until: u64,
}

pub struct Device {
    device: ID3D12Device,
    unity: &'static Submission,
    fence: ID3D12Fence,
    support: Support,
    images: BTreeMap<u32, Image>,
    removed: Vec<Image>,
    /// With the fence value at which each is free again, earliest first.
    copiers: VecDeque<(u64, Copier)>,
}

impl Device {
    pub fn open(host: Host, first_event: i32) -> Result<Self, Error> {
        let (device, unity) = host.direct3d()?;
        for event in Event::ALL {
            unity.configure(first_event + event as i32, event);
        }
        Ok(Self {
            support: support::query(&device),
            fence: unity.frame_fence()?,
            device,
            unity,
            images: BTreeMap::new(),
            removed: Vec::new(),
            copiers: VecDeque::new(),
        })
    }

    /// Releases everything once the GPU is done with it. If that does not come, it leaks instead.
    pub fn close(self) {
        let images = self.images.values().chain(&self.removed);
        let used_until = images.map(|image| image.used_until).max().unwrap_or(0);
        let start = Instant::now();
        while self.finished() < used_until {
            if start.elapsed() > LONGEST_WAIT {
                return std::mem::forget((self.images, self.removed, self.copiers));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn support(&self) -> &Support {
        &self.support
    }

    pub fn has_image(&self, number: u32) -> bool {
        self.images.contains_key(&number)
    }

    pub fn add_image(
        &mut self,
        number: u32,
        source: &ID3D12Resource,
        target_size: UVec2,
    ) -> Result<(), Error> {
        // SAFETY: it only reads.
        let source_desc = unsafe { source.GetDesc() };
        self.check(&source_desc, target_size)?;
        let heap = D3D12_HEAP_PROPERTIES { Type: D3D12_HEAP_TYPE_DEFAULT, ..Default::default() };
        let desc = D3D12_RESOURCE_DESC {
            Alignment: 0,
            Format: DXGI_FORMAT_R8_UINT,
            Layout: D3D12_TEXTURE_LAYOUT_UNKNOWN,
            Flags: D3D12_RESOURCE_FLAG_NONE,
            ..source_desc
        };
        let mut image = None::<ID3D12Resource>;
        // A committed resource starts as zeros, which is full rate.
        let (device, zeroed) = (&self.device, D3D12_HEAP_FLAG_NONE);
        // SAFETY: the descriptions outlive the call.
        unsafe {
            device.CreateCommittedResource(
                &heap,
                zeroed,
                &desc,
                RESTING_STATE,
                None,
                &mut image,
            )?;
        }
        let image = image.ok_or(Error::NoTexture)?;
        // SAFETY: the name ends in a null.
        unsafe { image.SetName(w!("voxlight rate image")) }?;
        self.images.insert(number, Image { source: source.clone(), image, used_until: 0 });
        Ok(())
    }

    fn check(&self, source: &D3D12_RESOURCE_DESC, target_size: UVec2) -> Result<(), Error> {
        let obstacles = self.support.diagnose(&Setup {
            target_size,
            image_size: UVec2::new(source.Width as u32, source.Height),
            tile: self.support.tile().unwrap_or(0),
            // Unity makes its render textures typeless.
            is_r8_uint: matches!(source.Format, DXGI_FORMAT_R8_UINT | DXGI_FORMAT_R8_TYPELESS),
            combiner: Combiner::Replace,
            draw_rate: Rate::R1x1,
            samples: 1,
            shades_samples: false,
            writes_depth: false,
        });
        let counts = (source.DepthOrArraySize, source.MipLevels, source.SampleDesc.Count);
        if !obstacles.is_empty() {
            Err(Error::Obstacles(obstacles))
        } else if source.Dimension != D3D12_RESOURCE_DIMENSION_TEXTURE2D || counts != (1, 1, 1) {
            Err(Error::TextureShape)
        } else {
            Ok(())
        }
    }

    pub fn remove_image(&mut self, number: u32) -> Result<(), Error> {
        self.removed.extend(self.images.remove(&number));
        Ok(())
    }

    pub fn release_finished(&mut self) {
        if !self.removed.is_empty() {
            let finished = self.finished();
            self.removed.retain(|image| image.used_until > finished);
        }
    }

    /// Never waits: there are as many lists as copies in flight.
    pub fn copy(&mut self, number: u32) -> Result<(), Error> {
        let finished = self.finished();
        // Events that were issued before a reset name images that are gone.
        let Some(image) = self.images.get_mut(&number) else { return Ok(()) };
        let copier = match self.copiers.pop_front_if(|(free_at, _)| *free_at <= finished) {
            Some((_, copier)) => copier,
            None => Copier::new(&self.device)?,
        };
        // SAFETY: the fence has passed the copier's last list, and the image is its source's twin.
        let list = unsafe { copier.record(&image.source, &image.image) }?;
        image.used_until = self.unity.submit(list, &image.source, D3D12_RESOURCE_STATE_COPY_SOURCE);
        self.copiers.push_back((image.used_until, copier));
        Ok(())
    }

    pub fn begin_image(&mut self, number: u32) -> Result<(), Error> {
        let Some(image) = self.images.get_mut(&number) else { return Ok(()) };
        set_rates(&self.unity.current_list()?, Rates::Image(&image.image), true);
        image.used_until = (self.unity.next_fence_value)();
        Ok(())
    }

    pub fn begin_per_draw(&self, rate: Rate) -> Result<(), Error> {
        if self.support.tier != Tier::None {
            let rates = Rates::PerDraw(self.support.rates(1).fit(rate.size()));
            set_rates(&self.unity.current_list()?, rates, self.support.tile().is_some());
        }
        Ok(())
    }

    pub fn end(&self) -> Result<(), Error> {
        self.begin_per_draw(Rate::R1x1)
    }

    /// The frame fence's value. A device that has been removed gives the largest.
    fn finished(&self) -> u64 {
        // SAFETY: it only reads.
        unsafe { self.fence.GetCompletedValue() }
    }
}
