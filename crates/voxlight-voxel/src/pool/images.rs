//! The atlas's copies of images: shared, shrunk and mipmapped.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::UVec2;
use voxlight_plan::Plan;
use voxlight_scene::Image;

use super::PoolError;
use super::glow::Glow;
use super::heap::Heap;
use super::resample::mip_chain;

/// No image is refined past this many texels, which take 22 MB with their mips,
const MOST_TEXELS: u64 = 1 << 22;
/// and none once all have this many, or half of what the buffer can hold.
const BUDGET_TEXELS: u64 = 1 << 25;

/// What an image is for, and with that how its alpha is made.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Role {
    Opaque,
    /// The least alpha, of 255, that covers.
    Masked(u16),
    Blended,
    /// Red, which is linear, stands in for alpha.
    Red,
    Emission,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct ImageKey {
    /// In main memory.
    address: usize,
    role: Role,
    pub size: UVec2,
}

pub(super) struct PooledImage {
    /// Keeps the address in the key from being reused.
    _image: Weak<Image>,
    pub range: Range<u32>,
    /// Only an emission map has one.
    pub glow: Option<Glow>,
    users: u32,
}

pub(super) struct Images {
    pub pooled: HashMap<ImageKey, PooledImage>,
    least_side: u32,
    spare_texels: i64,
    pub has_run_short: bool,
}

fn texels(size: UVec2) -> i64 {
    size.as_i64vec2().element_product()
}

impl Images {
    pub fn new(least_side: u32, max_buffer_bytes: u64) -> Self {
        // With its mips, a texel takes under six bytes.
        let spare_texels = BUDGET_TEXELS.min(max_buffer_bytes / 12) as i64;
        Self {
            pooled: HashMap::new(),
            least_side: least_side.max(1),
            spare_texels,
            has_run_short: false,
        }
    }

    /// Takes a share in a copy that has up to `side` texels along a side, if there is room for that.
    pub fn acquire(
        &mut self,
        (plan, heap): (&mut Plan, &mut Heap),
        image: &Arc<Image>,
        role: Role,
        side: u32,
    ) -> Result<ImageKey, PoolError> {
        if image.texels.is_empty() || texels(image.size) != image.texels.len() as i64 {
            return Err(PoolError::ImageSize);
        }
        let key = |side: u32| {
            let size = image.size.min(UVec2::splat(side));
            ImageKey { address: Arc::as_ptr(image).addr(), role, size }
        };
        let sides = std::iter::successors(Some(side), |side| Some(side / 2));
        let keys = sides.take_while(|&side| side > self.least_side).map(key);
        let mut keys = keys.filter(|key| texels(key.size) <= MOST_TEXELS as i64);
        let finest = keys.clone().next();
        let refined =
            keys.find(|key| self.pooled.contains_key(key) || texels(key.size) <= self.spare_texels);
        let key = refined.unwrap_or(key(self.least_side));
        self.has_run_short |= finest.is_some_and(|finest| finest != key);
        let pooled = match self.pooled.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let chain = mip_chain(image, key.size, |[red, .., alpha]| match role {
                    Role::Opaque | Role::Emission => 1.0,
                    Role::Masked(least) => f32::from(u16::from(alpha) >= least),
                    Role::Blended => f32::from(alpha) / 255.0,
                    Role::Red => f32::from(red) / 255.0,
                });
                let range = heap.insert(plan, &chain)?;
                self.spare_texels -= texels(key.size);
                let glow = (role == Role::Emission).then(|| Glow::new(key.size, &chain));
                entry.insert(PooledImage { _image: Arc::downgrade(image), range, glow, users: 0 })
            }
        };
        pooled.users += 1;
        Ok(key)
    }

    pub fn release(&mut self, heap: &mut Heap, key: ImageKey) {
        let Some(image) = self.pooled.get_mut(&key) else { return };
        image.users -= 1;
        if image.users == 0 {
            heap.release(image.range.clone());
            self.spare_texels += texels(key.size);
            self.pooled.remove(&key);
        }
    }
}
