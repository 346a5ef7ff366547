//! Where a grid came from, which decides whether a run may skip or replace it.

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::inputs::resolve;

/// A part of a report's line.
#[derive(Serialize, Deserialize)]
pub struct Provenance {
    /// The grid's path below the output folder.
    pub name: String,
    grid: Stamp,
    /// The grid's CRC-32, by which a copy is known.
    checksum: u32,
    #[serde(flatten)]
    recipe: Recipe,
}

/// What a grid is made from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    /// The mesh's absolute path.
    source: String,
    mesh: Stamp,
    /// JSON in a string, so that no number is rounded on the way back.
    options: String,
}

/// A file's size in bytes, and the nanosecond in which it was last written.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Stamp(u64, u64);

/// What an output's path holds, when it is not in the way.
#[derive(PartialEq)]
pub enum Existing {
    /// Nothing, or a grid that may be replaced.
    Outdated,
    /// What this run would make.
    Current,
}

impl From<Metadata> for Stamp {
    fn from(metadata: Metadata) -> Self {
        let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Self(metadata.len(), since.map_or(0, |since| since.as_nanos() as u64))
    }
}

impl Provenance {
    pub fn new(name: String, grid: &File, recipe: Recipe) -> io::Result<Self> {
        Ok(Self { name, grid: grid.metadata()?.into(), checksum: checksum(grid)?, recipe })
    }

    /// The last of `candidates` that is about the file that is at `path` now.
    pub fn of(path: &Path, mut candidates: Vec<Self>) -> io::Result<Option<Self>> {
        let stamp = Stamp::from(path.metadata()?);
        candidates.retain(|it| it.grid.0 == stamp.0);
        if candidates.is_empty() || candidates.len() == 1 && candidates[0].grid == stamp {
            return Ok(candidates.pop());
        }
        let checksum = checksum(&File::open(path)?)?;
        Ok(candidates.into_iter().rfind(|it| it.checksum == checksum))
    }
}

impl Recipe {
    pub fn new(mesh: &Path, options: &str) -> io::Result<Self> {
        let source = resolve(mesh)?.to_string_lossy().into();
        Ok(Self { source, mesh: mesh.metadata()?.into(), options: options.into() })
    }

    /// Refuses to go on if the file at `path`, whose provenance is `found`, is in the way.
    pub fn judge(
        &self,
        path: &Path,
        found: Option<Provenance>,
        overwrite: bool,
    ) -> Result<Existing> {
        const REMEDY: &str = "write to another folder, or replace it with --overwrite";
        let path = path.display();
        let Some(Provenance { recipe: earlier, .. }) = found else {
            return match overwrite {
                true => Ok(Existing::Outdated),
                false => {
                    bail!("{path} is there, and the report does not say what made it; {REMEDY}")
                }
            };
        };
        let is_unchanged = earlier.mesh == self.mesh;
        if earlier.source != self.source {
            // A mesh that has been moved is gone from where it was, or is linked from there.
            let there = Path::new(&earlier.source).canonicalize().ok();
            let is_linked = there.is_some() && there == Path::new(&self.source).canonicalize().ok();
            if !(is_linked || there.is_none() && (is_unchanged || overwrite)) {
                bail!(
                    "{path} is the grid of {}; give --root a folder that holds both, so that their \
                     grids get different names, or remove it",
                    earlier.source
                );
            }
        }
        match earlier.options == self.options {
            true if is_unchanged => Ok(Existing::Current),
            false if !overwrite => bail!("{path} was made with other options; {REMEDY}"),
            _ => Ok(Existing::Outdated),
        }
    }
}

fn checksum(mut file: &File) -> io::Result<u32> {
    file.rewind()?;
    let (mut reader, mut hasher) =
        (BufReader::with_capacity(1 << 16, file), crc32fast::Hasher::new());
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.update(bytes);
        let count = bytes.len();
        reader.consume(count);
    }
    Ok(hasher.finalize())
}
