//! How much of the world one frame takes in. It counts work and reads no clock, so a frame's share
//! does not depend on what else the machine is doing.

/// About the nanoseconds that each thing takes on a desktop CPU, with its planning and encoding.
pub(super) mod cost {
    pub const ENTITY: u64 = 2_000;
    pub const MATERIAL: u64 = 5_000;
    pub const MESH: u64 = 10_000;
    /// Asking the GPU for some bytes.
    pub const READ: u64 = 50_000;
    /// Making the mips of an image's small copy.
    pub const IMAGE: u64 = 250_000;
    /// Of a mesh: copying it, and preparing and uploading it too.
    pub const COPIED_BYTE: u64 = 1;
    pub const PREPARED_BYTE: u64 = 4;
}

const SHARE: u64 = 1_000_000;

/// Each has its share, so that neither can starve the other.
#[derive(Default)]
pub(super) struct Budgets {
    pub entities: Budget,
    pub assets: Budget,
}

/// What is left. By default that is nothing.
#[derive(Default)]
pub(super) struct Budget(u64);

impl Budgets {
    pub const FRAME: Self = Self { entities: Budget(SHARE), assets: Budget(SHARE) };
    pub const ENDLESS: Self = Self { entities: Budget::ENDLESS, assets: Budget::ENDLESS };
}

impl Budget {
    pub const ENDLESS: Self = Self(u64::MAX);

    /// False if nothing was left. The last thing of a frame may cost more than there is.
    pub fn spend(&mut self, cost: u64) -> bool {
        let left = self.0;
        self.0 = left.saturating_sub(cost);
        left > 0
    }

    /// Spends `cost` only if that leaves half a share.
    pub fn spare(&mut self, cost: u64) -> bool {
        self.0.saturating_sub(cost) >= SHARE / 2 && self.spend(cost)
    }

    /// Pays for as many of `count` things as it can.
    pub fn afford(&mut self, count: u64, each: u64) -> u64 {
        let afforded = count.min(self.0 / each);
        self.0 -= afforded * each;
        afforded
    }
}
