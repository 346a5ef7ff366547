//! Finds a data set's meshes, and names their grids.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Error, Result};
use voxlight::io::is_mesh_file;
use walkdir::{DirEntry, WalkDir};

use crate::arguments::{check_distinct, has_extension};
use crate::grid::Args;

const SPOOL_FAILED: &str = "cannot keep the list of meshes in a temporary file";

/// The extensions of files that go with a mesh or with a run, and so are not missed.
const COMPANIONS: [&str; 11] =
    ["bin", "bmp", "glbin", "glbuf", "jpeg", "jpg", "jsonl", "mtl", "png", "tga", "webp"];

/// The meshes, listed in a temporary file so that millions take no memory.
pub struct Inputs {
    /// Each path ends in a zero byte.
    spool: BufReader<File>,
    count: u64,
    root: PathBuf,
    /// The keys of the stems that several files have.
    shared_stems: HashSet<u64>,
    pub unread: Unread,
}

/// How many files in the folders are of no format that is read, by their extension.
pub type Unread = BTreeMap<String, u64>;

pub struct Input {
    /// As the user would write it.
    pub path: PathBuf,
    /// Its grid's path below the output folder, but for the extension. `None` outside the root.
    name: Option<PathBuf>,
}

/// What has been found so far.
struct Search<'a, F> {
    spool: BufWriter<File>,
    /// The deepest folder that holds it all.
    root: Option<PathBuf>,
    /// For each file, the keys of its stem and of its whole path.
    keys: Vec<(u64, u64)>,
    output: Option<PathBuf>,
    unread: Unread,
    is_grid: &'a dyn Fn(&Path) -> bool,
    failed: F,
}

impl Inputs {
    /// `failed` is told of each file or folder that cannot be reached. `is_grid` says whether a
    /// path below the output folder is that of an earlier run's result.
    pub fn find(
        args: &Args,
        is_grid: &dyn Fn(&Path) -> bool,
        failed: impl Fn(&Path, Error) -> Result<()>,
    ) -> Result<Self> {
        let mut search = Search {
            spool: BufWriter::new(tempfile::tempfile().context(SPOOL_FAILED)?),
            root: None,
            keys: Vec::new(),
            output: args.output.as_deref().map(resolve).transpose()?,
            unread: Unread::new(),
            is_grid,
            failed,
        };
        args.meshes.iter().try_for_each(|path| search.add(path))?;
        if let Some(list) = &args.batch.list {
            search.add_list(list).with_context(|| list.display().to_string())?;
        }
        let Search { spool, root, mut keys, unread, .. } = search;
        let mut spool = spool.into_inner().context(SPOOL_FAILED)?;
        spool.rewind()?;
        keys.sort_unstable();
        let shared = keys.array_windows().filter(|[a, b]| a.0 == b.0 && a.1 != b.1);
        Ok(Self {
            spool: BufReader::new(spool),
            count: keys.len() as u64,
            root: args.batch.root.as_deref().map_or(Ok(root.unwrap_or_default()), resolve)?,
            shared_stems: shared.map(|[a, _]| a.0).collect(),
            unread,
        })
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn next(&mut self) -> Result<Option<Input>> {
        let mut bytes = Vec::new();
        self.spool.read_until(0, &mut bytes).context(SPOOL_FAILED)?;
        let Some(bytes) = bytes.strip_suffix(&[0]) else { return Ok(None) };
        // SAFETY: this process wrote them with `as_encoded_bytes`, to a file that has no name.
        let path = PathBuf::from(unsafe { OsStr::from_encoded_bytes_unchecked(bytes) });
        let whole = resolve(&path)?;
        let name = if self.shared_stems.contains(&stem_key(&whole)) { whole } else { stem(&whole) };
        Ok(Some(Input { path, name: name.strip_prefix(&self.root).ok().map(Path::to_owned) }))
    }
}

impl Input {
    /// Where in `folder` its grid goes.
    pub fn output(&self, folder: &Path, extension: &str) -> Result<PathBuf> {
        // On Windows, inputs from two drives have no folder in common.
        let name =
            self.name.as_ref().filter(|name| name.is_relative() && name.file_name().is_some());
        let name = name.context("it is not in the folder to mirror; see --root")?;
        let output = folder.join(name).with_added_extension(extension);
        check_distinct(&output, &self.path)?;
        Ok(output)
    }
}

impl<F: Fn(&Path, Error) -> Result<()>> Search<'_, F> {
    fn add_list(&mut self, list: &Path) -> Result<()> {
        let text: Box<dyn BufRead> = if list == "-" {
            Box::new(io::stdin().lock())
        } else {
            Box::new(BufReader::new(File::open(list)?))
        };
        for line in text.lines() {
            let line = line?;
            let line = line.trim_start_matches('\u{feff}').trim();
            if !(line.is_empty() || line.starts_with('#')) {
                self.add(Path::new(line))?;
            }
        }
        Ok(())
    }

    /// Adds a file of any name, or the meshes in a folder.
    fn add(&mut self, path: &Path) -> Result<()> {
        let is_folder = match path.metadata() {
            Ok(metadata) => metadata.is_dir(),
            Err(error) => return (self.failed)(path, error.into()),
        };
        let mut folder = resolve(path)?;
        if !is_folder {
            folder.pop();
        }
        let root = self.root.get_or_insert_with(|| folder.clone());
        while !folder.starts_with(&root) && root.pop() {}
        if is_folder { self.add_folder(path) } else { self.add_file(path) }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let output = self.output.clone();
        let is_wanted = |entry: &DirEntry| {
            let is_output = entry.file_type().is_dir() && resolve(entry.path()).ok() == output;
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            entry.depth() == 0 || !(is_hidden || is_output)
        };
        for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() || self.is_result(entry.path()) => {}
                Ok(entry) if is_mesh_file(entry.path()) => self.add_file(entry.path())?,
                Ok(entry) => {
                    let extension = entry.path().extension().unwrap_or_default();
                    let extension = extension.to_string_lossy().to_lowercase();
                    if !(extension.is_empty() || COMPANIONS.contains(&extension.as_str())) {
                        *self.unread.entry(extension).or_default() += 1;
                    }
                }
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    // A link that leads back up, or nowhere, hides no mesh unless it is named as one.
                    let lost = error.into_io_error().filter(|error| {
                        error.kind() != io::ErrorKind::NotFound || is_mesh_file(&path)
                    });
                    lost.map_or(Ok(()), |error| (self.failed)(&path, error.into()))?
                }
            }
        }
        Ok(())
    }

    fn is_result(&self, path: &Path) -> bool {
        let whole = self.output.as_ref().zip(resolve(path).ok());
        whole.is_some_and(|(output, it)| it.strip_prefix(output).is_ok_and(self.is_grid))
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let whole = resolve(path)?;
        self.keys.push((stem_key(&whole), key(&whole)));
        let entry = [path.as_os_str().as_encoded_bytes(), &[0]].concat();
        self.spool.write_all(&entry).context(SPOOL_FAILED)
    }
}

/// The absolute path with no `..` in it. Links after the last `..` keep their own names.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            resolved = resolved.canonicalize().unwrap_or(resolved);
            resolved.pop();
        } else {
            resolved.push(component);
        }
    }
    Ok(resolved)
}

/// The path without its format's extension and any `.gz` after that.
fn stem(path: &Path) -> PathBuf {
    let stem = path.with_extension("");
    if has_extension(path, "gz") { stem.with_extension("") } else { stem }
}

/// It ignores case, as the output's file system may.
fn stem_key(path: &Path) -> u64 {
    key(stem(path).to_string_lossy().to_lowercase())
}

pub fn key(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
