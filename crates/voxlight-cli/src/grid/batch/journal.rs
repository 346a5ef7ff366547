//! The JSON Lines report, which every run adds to.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// How far from the end the start of the last line is looked for.
const TAIL_BYTES: u64 = 1 << 20;

pub struct Journal {
    pub path: PathBuf,
    file: File,
}

impl Journal {
    pub fn open(path: PathBuf) -> Result<Self> {
        let open = || -> Result<File> {
            if path.is_file() {
                drop_cut_line(File::options().read(true).write(true).open(&path)?)?;
            }
            Ok(File::options().append(true).create(true).open(&path)?)
        };
        Ok(Self { file: open().with_context(|| path.display().to_string())?, path })
    }

    /// One unbuffered append, so that lines from several threads or processes stay whole.
    pub fn add(&self, line: &Value) -> Result<()> {
        let written = (&self.file).write_all(format!("{line}\n").as_bytes());
        written.with_context(|| self.path.display().to_string())
    }
}

/// Removes a last line that a full disk cut short.
fn drop_cut_line(mut file: File) -> Result<()> {
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let last = tail.split_inclusive(|&byte| byte == b'\n').next_back().unwrap_or(b"{}\n");
    ensure!(last.starts_with(b"{") || last.trim_ascii().is_empty(), "it is not JSON Lines");
    if serde_json::from_slice::<Value>(last).is_err() {
        file.set_len(start + (tail.len() - last.len()) as u64)?;
    } else if !last.ends_with(b"\n") {
        file.write_all(b"\n")?;
    }
    Ok(())
}
