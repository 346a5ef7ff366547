//! What a subcommand has to say when it is done.

use std::io::Write;

use anyhow::{Context, Result};

/// One result, worded for people and for scripts.
pub struct Report {
    /// Goes to standard output, or to standard error under `--json`.
    pub text: String,
    /// The object that `--json` prints.
    pub json: serde_json::Value,
}

impl Report {
    pub fn print(&self, as_json: bool) -> Result<()> {
        let mut stdout = std::io::stdout();
        let written = if as_json {
            tell(&self.text);
            writeln!(stdout, "{}", self.json)
        } else {
            writeln!(stdout, "{}", self.text)
        };
        written.context("cannot write to standard output")
    }
}

/// Writes a line to standard error. If nobody reads that, the work still goes on.
pub fn tell(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}

/// The middle one of `values`, or the mean of the middle two. `None` if there are none.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}
