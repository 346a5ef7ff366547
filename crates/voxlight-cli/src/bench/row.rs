//! One case's figures, in the table and in JSON.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::cases::Case;

pub struct Measurement {
    /// The median.
    pub ms: f64,
    pub worst_ms: Option<f64>,
    /// What else does the job, and its median.
    pub baseline: Option<(&'static str, f64)>,
    /// What any method has to read and write.
    pub bytes: u64,
    /// An object, for the JSON alone.
    pub details: Value,
}

pub struct Row<'a> {
    name: &'a str,
    measured: Result<Measurement>,
    bytes_per_ms: f64,
    took: Duration,
}

impl<'a> Row<'a> {
    pub fn new(
        case: &'a Case,
        measured: Result<Measurement>,
        bytes_per_ms: f64,
        took: Duration,
    ) -> Self {
        Self { name: &case.name, measured, bytes_per_ms, took }
    }

    fn limit_ms(&self, measured: &Measurement) -> f64 {
        measured.bytes as f64 / self.bytes_per_ms
    }

    pub fn json(&self) -> Value {
        let measured = match &self.measured {
            Ok(measured) => measured,
            Err(error) => return json!({ "name": self.name, "skipped": format!("{error:#}") }),
        };
        let (baseline, baseline_ms) = measured.baseline.unzip();
        json!({
            "name": self.name,
            "ms": measured.ms,
            "worst_ms": measured.worst_ms,
            "limit_ms": self.limit_ms(measured),
            "baseline": baseline,
            "baseline_ms": baseline_ms,
            "seconds": self.took.as_secs_f64(),
            "details": measured.details,
        })
    }

    fn cells(&self) -> String {
        let measured = match &self.measured {
            Ok(measured) => measured,
            Err(error) => return format!("  skipped: {error:#}"),
        };
        let (baseline, baseline_ms) = measured.baseline.unzip();
        let times =
            [Some(measured.ms), measured.worst_ms, Some(self.limit_ms(measured)), baseline_ms];
        let gain = baseline_ms.map(|ms| format!("{:.2}x", ms / measured.ms));
        let [ms, worst, limit, base] = times.map(|ms| ms.map(|ms| format!("{ms:.3}")));
        let cells = [ms, worst, limit, base, gain].map(|cell| cell.unwrap_or("-".into()));
        columns(&cells, baseline.unwrap_or_default())
    }
}

fn columns(cells: &[impl std::fmt::Display], last: &str) -> String {
    let cells: String = cells.iter().map(|cell| format!("{cell:>10}")).collect();
    format!("{cells}  {last}").trim_end().into()
}

pub fn table(rows: &[Row]) -> String {
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let heading = ("case", columns(&["median", "worst", "limit", "baseline", "gain"], "over"));
    let lines = [heading].into_iter().chain(rows.iter().map(|row| (row.name, row.cells())));
    lines.map(|(name, cells)| format!("{name:width$}{cells}\n")).collect()
}
