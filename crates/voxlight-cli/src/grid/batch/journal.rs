//! The JSON Lines report, which every run adds to and learns from.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::inputs::key;
use super::lock;
use super::provenance::Provenance;

/// How far from the end the start of the last line is looked for.
const TAIL_BYTES: u64 = 1 << 20;

pub struct Journal {
    pub path: PathBuf,
    state: Mutex<State>,
}

struct State {
    file: File,
    /// A pipe or a device is only written to.
    is_regular: bool,
    /// The key of each grid's name with where its line starts, for the first `indexed` bytes. It
    /// is made only when a grid is found to be there.
    index: BTreeSet<(u64, u64)>,
    indexed: u64,
}

/// A time in which no other thread or process uses the report.
pub struct Turn<'a>(&'a Journal, MutexGuard<'a, State>);

#[derive(Deserialize)]
struct Line {
    provenance: Provenance,
}

impl Journal {
    pub fn open(path: PathBuf) -> Result<Self> {
        let is_regular = path.is_file() || !path.exists();
        let file = File::options().read(is_regular).append(true).create(true).open(&path);
        let file = file.with_context(|| path.display().to_string())?;
        let state = State { file, is_regular, index: BTreeSet::new(), indexed: 0 };
        let journal = Self { path, state: state.into() };
        if is_regular {
            journal.turn().drop_cut_line().with_context(|| journal.path.display().to_string())?;
        }
        Ok(journal)
    }

    pub fn turn(&self) -> Turn<'_> {
        let state = lock(&self.state);
        // On a file system with no locks, lines still stay whole, as each is one append.
        _ = state.file.lock();
        Turn(self, state)
    }
}

impl Turn<'_> {
    pub fn add(&mut self, line: &Value) -> Result<()> {
        let written = self.1.file.write_all(format!("{line}\n").as_bytes());
        written.with_context(|| self.0.path.display().to_string())
    }

    /// All that it says of the grids of this name, oldest first.
    pub fn provenances(&mut self, name: &str) -> io::Result<Vec<Provenance>> {
        let State { file, is_regular, index, indexed } = &mut *self.1;
        let (mut reader, mut line, mut found) = (BufReader::new(&*file), Vec::new(), Vec::new());
        let mut read_at = |start: u64| {
            line.clear();
            let skipped = start as i64 - reader.stream_position()? as i64;
            reader.seek_relative(skipped)?;
            let length = reader.read_until(b'\n', &mut line)? as u64;
            Ok::<_, io::Error>((length, serde_json::from_slice::<Line>(&line).ok()))
        };
        // The output's file system may ignore case.
        let key_of = |name: &str| key(name.to_lowercase());
        while *is_regular && let (length @ 1.., line) = read_at(*indexed)? {
            index.extend(line.map(|line| (key_of(&line.provenance.name), *indexed)));
            *indexed += length;
        }
        for &(_, start) in index.range((key_of(name), 0)..=(key_of(name), u64::MAX)) {
            found.extend(read_at(start)?.1.map(|line| line.provenance));
        }
        Ok(found)
    }

    /// Removes a last line that a full disk cut short.
    fn drop_cut_line(&mut self) -> Result<()> {
        let mut file = &self.1.file;
        let start =
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail)?;
        let last = tail.split_inclusive(|&byte| byte == b'\n').next_back().unwrap_or(b"{}\n");
        ensure!(last.starts_with(b"{") || last.trim_ascii().is_empty(), "it is not JSON Lines");
        if serde_json::from_slice::<Value>(last).is_err() {
            let length = start + (tail.len() - last.len()) as u64;
            File::options().write(true).open(&self.0.path)?.set_len(length)?;
        } else if !last.ends_with(b"\n") {
            file.write_all(b"\n")?;
        }
        Ok(())
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        _ = self.1.file.unlock();
    }
}
