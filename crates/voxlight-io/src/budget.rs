//! Keeps the memory that a file unpacks to in proportion to its size on disk.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::Cause;
use crate::error::fail;

const MIB: u64 = 1 << 20;

/// The bytes that a reader may still allocate. Readers ask before they allocate.
pub(crate) struct Budget {
    limit: u64,
    spent: AtomicU64,
}

impl Budget {
    /// For the contents of a gzip file. Meshes deflate 2 to 20 times.
    pub fn for_gzip(stored: usize) -> Self {
        Self::new(32 * MIB + 32 * stored as u64)
    }

    /// For vertices, instances and keyframes. Draco packs them up to about 50 times.
    pub fn for_geometry(stored: usize) -> Self {
        Self::new(512 * MIB + 64 * stored as u64)
    }

    /// For texels. A flat image packs to almost nothing, hence the large fixed part.
    pub fn for_images(stored: usize) -> Self {
        Self::new(1024 * MIB + 64 * stored as u64)
    }

    fn new(limit: u64) -> Self {
        Self { limit, spent: AtomicU64::new(0) }
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// Takes room for `count` items of `size` bytes.
    pub fn spend(&self, count: usize, size: usize) -> Result<(), Cause> {
        let bytes = (count as u64).saturating_mul(size as u64).min(self.limit + 1);
        self.check(self.spent.fetch_add(bytes, Ordering::Relaxed) + bytes)
    }

    /// For a reader that keeps its own count of all the `bytes` that it needs.
    #[inline]
    pub fn check(&self, bytes: u64) -> Result<(), Cause> {
        if bytes > self.limit {
            let limit = self.limit / MIB;
            fail!(TooLarge, "it unpacks to over {limit} MiB, the limit for a file of its size");
        }
        Ok(())
    }
}
