//! Writes a file so that it appears whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Locate, fail};
use crate::{Cause, Result};

/// How files name the program that wrote them.
pub(crate) const GENERATOR: &str = concat!("voxlight ", env!("CARGO_PKG_VERSION"));

pub(crate) type Output<'a> = BufWriter<&'a File>;

/// Checks that `path` could be written, so that a caller can fail before long work.
pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
    temporary_for(path.as_ref()).map(drop).in_file(path.as_ref())
}

/// Writes `bytes` so that the file appears whole or not at all.
pub fn write_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_file(path.as_ref(), |output| Ok(output.write_all(bytes)?))
}

/// Has `fill` write a temporary file, which then takes the place of `path`.
pub(crate) fn write_file(
    path: &Path,
    fill: impl FnOnce(&mut Output) -> Result<(), Cause>,
) -> Result<()> {
    let write = || {
        let (temporary, target) = temporary_for(path)?;
        let mut output = BufWriter::with_capacity(1 << 16, temporary.as_file());
        fill(&mut output)?;
        output.flush()?;
        drop(output);
        temporary.persist(target).map(drop).map_err(|failure| Cause::Io(failure.error))
    };
    write().in_file(path)
}

/// A new file beside the one that `path` leads to, with its permissions, and that file's path.
fn temporary_for(path: &Path) -> Result<(NamedTempFile, PathBuf), Cause> {
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let earlier = std::fs::metadata(&target).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        fail!(Unsupported, "not a regular file");
    }
    let mut builder = tempfile::Builder::new();
    // Not hidden, since a killed process leaves it behind.
    builder.prefix("voxlight-").suffix(".partial");
    // `tempfile`'s own files are private to their owner; this one follows the umask.
    let temporary = builder
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))
        .within("cannot write in its folder")?;
    if let Some(earlier) = earlier {
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    Ok((temporary, target))
}
