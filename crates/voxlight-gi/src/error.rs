//! What a caller can get wrong.

use std::fmt;

use voxlight_voxel::pool::PoolError;

/// A request that [`Gi`](crate::Gi) refused. Nothing has changed, unless the call says otherwise.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mesh, material or pose is malformed, or there is no room for it.
    #[error(transparent)]
    Pool(#[from] PoolError),
    /// Baked voxels cannot be made or used.
    #[error(transparent)]
    Bake(#[from] crate::BakeError),
    /// An identifier names something that has been removed, or was baked.
    #[error("that {0} has been removed, or was baked")]
    Removed(Item),
    /// A mesh or material still has instances.
    #[error("that {0} still has instances")]
    InUse(Item),
    /// There are no voxels: the world is new, has been reset or has other settings.
    #[error("call update before gathering or drawing voxels")]
    NotUpdated,
    /// A frame asks for fog with indirect light, and the settings keep no probe grid.
    #[error("fog with indirect light needs Settings::irradiance")]
    NeedsIrradiance,
    /// A frame gives its last picture, and the settings keep no history.
    #[error("the last picture is of use only to rays with history")]
    NeedsHistory,
    /// The scene spans more than 10¹⁵ m.
    #[error("the scene is too large to light")]
    TooLarge,
    /// A value is out of range or not finite. The text is for the programmer, and may change.
    #[error("{0}")]
    Invalid(&'static str),
}

/// What an identifier names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Item {
    Mesh,
    Material,
    Instance,
    Light,
}

impl fmt::Display for Item {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

pub(crate) fn require(condition: bool, rule: &'static str) -> Result<(), Error> {
    require_or(condition, Error::Invalid(rule))
}

pub(crate) fn require_or(condition: bool, error: Error) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(error) }
}
