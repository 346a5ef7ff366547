//! Writes a file so that it appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use crate::error::{Locate, fail};
use crate::{Cause, Result};

/// How files name the program that wrote them.
pub(crate) const GENERATOR: &str = concat!("voxlight ", env!("CARGO_PKG_VERSION"));

pub(crate) type Output<'a> = BufWriter<&'a File>;

/// Checks that `path` could be written, so that a caller can fail before long work.
pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
    Draft::new(path.as_ref(), |_| Ok(())).map(drop)
}

/// Writes `bytes` so that the file appears whole or not at all.
pub fn write_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_file(path.as_ref(), |output| Ok(output.write_all(bytes)?))
}

/// Whether a mesh file says near its start that this library wrote it.
pub fn is_own_mesh(path: impl AsRef<Path>) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
    let marks = ["voxlight ", "# voxlight ", "comment voxlight "];
    let start = String::from_utf8_lossy(&start);
    let is_marked = start.lines().any(|line| marks.iter().any(|mark| line.starts_with(mark)));
    read.is_ok() && (is_marked || start.contains("\"generator\":\"voxlight "))
}

/// Has `fill` write a temporary file, which then takes the place of `path`.
pub(crate) fn write_file(
    path: &Path,
    fill: impl FnOnce(&mut Output) -> Result<(), Cause>,
) -> Result<()> {
    Draft::new(path, fill)?.commit()
}

/// A whole file that has not yet taken its name. If it is dropped, nothing of it is left.
#[derive(Debug)]
#[must_use = "nothing appears until `commit`"]
pub struct Draft {
    file: File,
    /// On Linux it has none, so that not even a killed process leaves it behind.
    name: Option<TempPath>,
    /// As the caller gave it, and where that leads.
    path: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub(crate) fn new(
        path: &Path,
        fill: impl FnOnce(&mut Output) -> Result<(), Cause>,
    ) -> Result<Self> {
        let write = || {
            let draft = Self::empty(path)?;
            let mut output = BufWriter::with_capacity(1 << 16, &draft.file);
            fill(&mut output)?;
            output.flush()?;
            drop(output);
            Ok::<_, Cause>(draft)
        };
        write().in_file(path)
    }

    /// It is beside the file that `path` leads to, and has its permissions.
    fn empty(path: &Path) -> Result<Self, Cause> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let earlier = std::fs::metadata(&target).ok();
        match &earlier {
            Some(it) if !it.is_file() => fail!(Unsupported, "not a regular file"),
            Some(it) if it.permissions().readonly() => fail!(Unsupported, "it is read-only"),
            _ => {}
        }
        let (file, name) = match nameless::create(folder_of(&target)) {
            Ok(file) => (file, None),
            Err(_) => {
                // `tempfile`'s own files are private to their owner; this one follows the umask.
                let named = beside(&target, |path| File::create_new(path));
                named.map(|(file, name)| (file, Some(name))).within("cannot write in its folder")?
            }
        };
        if let Some(earlier) = earlier {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(Self { file, name, path: path.to_owned(), target })
    }

    /// What was written, to be read or asked about.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Gives it its name, in place of any file that had it.
    pub fn commit(self) -> Result<()> {
        let Self { file, name, path, target } = self;
        let link = || beside(&target, |name| nameless::link(&file, name)).map(|((), name)| name);
        let name = name.map_or_else(link, Ok).in_file(&path)?;
        drop(file);
        name.persist(&target).map_err(|failure| failure.error).in_file(&path)
    }
}

fn folder_of(target: &Path) -> &Path {
    target.parent().unwrap_or(target)
}

/// Has `make` make a file of a new name. It is not hidden, since a killed process leaves it behind.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let made =
        Builder::new().prefix("voxlight-").suffix(".partial").make_in(folder_of(target), make);
    made.map(tempfile::NamedTempFile::into_parts)
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// Fails where the file system has no such files, or they could not be named later.
    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666))?);
        handle(&file).metadata().map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
