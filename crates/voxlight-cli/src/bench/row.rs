//! One case's figures, in the table and in JSON.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::counts::Counts;
use super::scores::Scores;

/// Below this share of the full clock, the table says that a figure is too high.
const SLOW_CLOCK: f64 = 0.9;

pub struct Measurement {
    /// The median.
    pub ms: f64,
    pub worst_ms: Option<f64>,
    pub scores: Option<Scores>,
    pub counts: Option<Counts>,
    /// What else does the job, and its median.
    pub baseline: Option<(&'static str, f64)>,
    /// What any method has to read and write.
    pub bytes: u64,
    /// An object, for the JSON alone.
    pub details: Value,
}

pub struct Row<'a> {
    pub name: &'a str,
    pub measured: Result<Measurement>,
    pub bytes_per_ms: f64,
    /// The GPU's speed at arithmetic just after the case, as a share of that at the start.
    pub clock: Option<f64>,
    pub took: Duration,
}

impl Row<'_> {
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
            "flip": measured.scores.map(|scores| scores.flip),
            "shimmer": measured.scores.map(|scores| scores.shimmer),
            "counts": measured.counts.map(Counts::json),
            "limit_ms": self.limit_ms(measured),
            "baseline": baseline,
            "baseline_ms": baseline_ms,
            "clock": self.clock,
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
        let flip = measured.scores.map(|scores| format!("{:.3}", scores.flip));
        let shimmer = measured.scores.map(|scores| format!("{:.4}", scores.shimmer));
        let millions = |count: fn(Counts) -> u64, decimals: usize| {
            measured.counts.map(|counts| format!("{:.decimals$}", count(counts) as f64 / 1e6))
        };
        let (rays, steps) = (millions(|it| it.rays, 3), millions(|it| it.steps, 2));
        let (read, written) = (millions(|it| it.bytes_read, 0), millions(|it| it.bytes_written, 1));
        let cells = [ms, worst, flip, shimmer, rays, steps, read, written, limit, base, gain]
            .map(|cell| cell.unwrap_or("-".into()));
        let slow = self.clock.filter(|&clock| clock < SLOW_CLOCK);
        let warning = slow.map(|clock| format!("  (the clock fell to {:.0}%)", 100.0 * clock));
        columns(&cells, baseline.unwrap_or_default()) + &warning.unwrap_or_default()
    }
}

fn columns(cells: &[impl std::fmt::Display], last: &str) -> String {
    let cells: String = cells.iter().map(|cell| format!("{cell:>10}")).collect();
    format!("{cells}  {last}").trim_end().into()
}

pub fn table(rows: &[Row]) -> String {
    let width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let heading = (
        "case",
        columns(
            &[
                "median", "worst", "flip", "shimmer", "Mrays", "Msteps", "MB read", "written",
                "limit", "baseline", "gain",
            ],
            "over",
        ),
    );
    let lines = [heading].into_iter().chain(rows.iter().map(|row| (row.name, row.cells())));
    lines.map(|(name, cells)| format!("{name:width$}{cells}\n")).collect()
}
