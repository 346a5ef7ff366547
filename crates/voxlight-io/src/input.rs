//! Opens the file that the caller names, and the files that it names in turn.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Cause;
use crate::budget::Budget;
use crate::error::{Locate, fail};

/// The extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn without_gz(path: &Path) -> PathBuf {
    if extension(path) == "gz" { path.with_extension("") } else { path.into() }
}

/// The value that `formats` pairs with the path's extension.
pub(crate) fn format_of<T: Copy>(path: &Path, formats: &[(&str, T)]) -> Result<T, Cause> {
    let found = extension(path);
    if let Some(&(_, format)) = formats.iter().find(|(name, _)| *name == found) {
        return Ok(format);
    }
    let known: Vec<_> = formats.iter().map(|(name, _)| format!(".{name}")).collect();
    fail!(Unsupported, "unsupported file type; the name must end in one of {}", known.join(" "))
}

/// The contents of a file.
pub(crate) struct Input {
    pub bytes: Vec<u8>,
    /// Its size on disk, which is less if it was gzipped.
    pub stored: usize,
}

/// Reads a whole file, gzipped or not, and finds its format by the extension before any `.gz`.
pub(crate) fn read<T: Copy>(path: &Path, formats: &[(&str, T)]) -> Result<(T, Input), Cause> {
    let gzipped = extension(path) == "gz";
    require_regular(path)?;
    let format = format_of(&without_gz(path), formats)?;
    let bytes = std::fs::read(path)?;
    let stored = bytes.len();
    let bytes = if gzipped { gunzip(&bytes)? } else { bytes };
    if bytes.is_empty() {
        fail!(Invalid, "the file is empty");
    }
    if bytes.starts_with(b"version https://git-lfs.") {
        fail!(Invalid, "it is a Git LFS pointer; fetch the file itself with `git lfs pull`");
    }
    Ok((format, Input { bytes, stored }))
}

/// Checked before opening, since opening a pipe blocks and a device may never end.
fn require_regular(path: &Path) -> Result<(), Cause> {
    if !std::fs::metadata(path)?.is_file() {
        fail!(Unsupported, "not a regular file");
    }
    Ok(())
}

fn gunzip(stored: &[u8]) -> Result<Vec<u8>, Cause> {
    let budget = Budget::for_gzip(stored.len());
    // The last four bytes claim the unpacked size.
    let claimed = stored.last_chunk().map_or(0, |&size| u32::from_le_bytes(size));
    let mut bytes = Vec::with_capacity(budget.limit().min(claimed.into()) as usize);
    let mut decoder = flate2::bufread::MultiGzDecoder::new(stored).take(budget.limit() + 1);
    decoder.read_to_end(&mut bytes).map_err(Cause::invalid).within("damaged gzip data")?;
    budget.spend(bytes.len(), 1)?;
    Ok(bytes)
}

/// Text without the byte order mark that some editors put first.
pub(crate) fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// The kinds of file that a scene may name.
#[derive(Clone, Copy)]
pub(crate) enum Companion {
    Buffer,
    Image,
    Materials,
}

impl Companion {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Buffer => &["bin", "glbin", "glbuf"],
            Self::Image => &["png", "jpg", "jpeg", "webp", "tga", "bmp", "ktx2"],
            Self::Materials => &["mtl"],
        }
    }
}

/// The only way from a scene file to another file. Each is read once.
pub(crate) struct Companions {
    folder: PathBuf,
    read: HashMap<PathBuf, Arc<Vec<u8>>>,
    /// By folder, its entries' names by their lower case.
    listings: HashMap<String, HashMap<String, String>>,
}

impl Companions {
    pub fn beside(scene: &Path) -> Self {
        let folder = scene.parent().unwrap_or(scene).to_owned();
        Self { folder, read: HashMap::new(), listings: HashMap::new() }
    }

    /// Reads a local, regular file whose real name, after links, is of the right kind. A link into
    /// a store that names files by their hash is judged by its own name.
    pub fn read(&mut self, name: &str, kind: Companion) -> Result<Arc<Vec<u8>>, Cause> {
        let name = name.replace('\\', "/");
        // Windows opens `//host/share` and `/??/UNC/host/share` over the network.
        if name.starts_with("//") || name.starts_with("/??/") || name.contains("://") {
            fail!(Unsupported, "only local files are read, never an address");
        }
        let path = self.folder.join(&name).canonicalize()?;
        let formats: Vec<_> = kind.extensions().iter().map(|&name| (name, ())).collect();
        let real_name = path.file_name().unwrap_or_default().as_encoded_bytes();
        // SHA-1 or SHA-256.
        let is_hash =
            matches!(real_name.len(), 40 | 64) && real_name.iter().all(u8::is_ascii_hexdigit);
        let judged = if is_hash { Path::new(&name) } else { &path };
        match format_of(judged, &formats) {
            Err(cause) if format_of(Path::new(&name), &formats).is_ok() => {
                return Err(cause).within("the file that it links to");
            }
            format => format?,
        }
        require_regular(&path)?;
        if let Some(bytes) = self.read.get(&path) {
            return Ok(bytes.clone());
        }
        let bytes = Arc::new(std::fs::read(&path)?);
        self.read.insert(path, bytes.clone());
        Ok(bytes)
    }

    /// As [`read`](Self::read), but a path from the author's machine that leads nowhere here stands
    /// for the longest end of it that is beside the scene, in upper or lower case.
    pub fn find(&mut self, name: &str, kind: Companion) -> Result<Arc<Vec<u8>>, Cause> {
        self.read(name, kind).or_else(|cause| {
            let parts: Vec<_> = name.split(['/', '\\']).collect();
            let found = (0..parts.len()).find_map(|skipped| self.spelling(&parts[skipped..]));
            found.map_or(Err(cause), |name| self.read(&name, kind))
        })
    }

    /// The path from the scene's folder that has these parts, but for their case.
    fn spelling(&mut self, parts: &[&str]) -> Option<String> {
        parts.iter().try_fold(String::from("."), |path, part| {
            let listing = self.listings.entry(path.clone()).or_insert_with(|| {
                let entries = self.folder.join(&path).read_dir().into_iter().flatten().flatten();
                let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
                names.map(|name| (name.to_lowercase(), name)).collect()
            });
            let name = listing.get(&part.to_lowercase())?;
            let exact = format!("{path}/{part}");
            Some(if self.folder.join(&exact).exists() { exact } else { format!("{path}/{name}") })
        })
    }

    /// The size of all files read so far.
    pub fn stored(&self) -> usize {
        self.read.values().map(|bytes| bytes.len()).sum()
    }
}
