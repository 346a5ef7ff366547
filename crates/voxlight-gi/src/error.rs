//! What a caller can get wrong.

use voxlight_voxel::pool::PoolError;

/// A request that [`Gi`](crate::Gi) refused. The lighting is as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A mesh, material or pose is malformed, or there is no room for it.
    #[error(transparent)]
    Pool(#[from] PoolError),
    /// Baked voxels cannot be made or used.
    #[error(transparent)]
    Bake(#[from] crate::BakeError),
    /// An identifier names something that has been removed, or was baked.
    #[error("that {0} has been removed, or was baked")]
    Removed(&'static str),
    /// A mesh or material still has instances.
    #[error("that {0} still has instances")]
    InUse(&'static str),
    /// A value is out of range or not finite.
    #[error("{0}")]
    Invalid(&'static str),
}

pub(crate) fn require(condition: bool, rule: &'static str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(Error::Invalid(rule)) }
}
