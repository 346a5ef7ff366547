//! Pass times and the plugin's own CPU time, in Bevy's `DiagnosticsStore`.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::diagnostic::{Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore};
use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::render::RenderApp;
use voxlight::backend::PassTime;

pub(crate) fn plugin(app: &mut App) {
    let timings = Timings::default();
    app.sub_app_mut(RenderApp).insert_resource(timings.clone());
    app.insert_resource(timings)
        .add_systems(PreUpdate, publish.run_if(resource_exists::<DiagnosticsStore>));
}

/// Times on their way from the render world to the main one, which both hold it.
#[derive(Resource, Clone, Default)]
pub(crate) struct Timings(Arc<Shared>);

#[derive(Default)]
struct Shared {
    /// In the order of [`CPU`].
    cpu_nanoseconds: [AtomicU64; 3],
    newest: Mutex<Newest>,
}

#[derive(Default)]
struct Newest {
    cpu_ms: Option<[f64; 3]>,
    passes: Option<Vec<PassTime>>,
}

/// Counts its life as CPU time of the frame.
pub(crate) struct Stopwatch<'a>(&'a AtomicU64, Instant);

impl Drop for Stopwatch<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(self.1.elapsed().as_nanos() as u64, Ordering::Relaxed);
    }
}

impl Timings {
    pub fn stopwatch(&self) -> Stopwatch<'_> {
        Stopwatch(&self.0.cpu_nanoseconds[0], Instant::now())
    }

    /// For the part of a [`Self::stopwatch`] that goes to wgpu and the driver.
    pub fn encoding_stopwatch(&self) -> Stopwatch<'_> {
        Stopwatch(&self.0.cpu_nanoseconds[1], Instant::now())
    }

    /// For a task that no frame waits for. It counts in the frame in which it ends.
    pub fn background_stopwatch(&self) -> Stopwatch<'_> {
        Stopwatch(&self.0.cpu_nanoseconds[2], Instant::now())
    }

    /// `passes` are those of the newest frame that the GPU has finished, if there is a new one.
    pub fn end_frame(&self, passes: Option<Vec<PassTime>>) {
        let take_ms = |count: &AtomicU64| count.swap(0, Ordering::Relaxed) as f64 * 1e-6;
        let cpu_ms = self.0.cpu_nanoseconds.each_ref().map(take_ms);
        let mut newest = self.0.newest.lock().unwrap_or_else(PoisonError::into_inner);
        *newest = Newest { cpu_ms: Some(cpu_ms), passes: passes.or(newest.passes.take()) };
    }
}

const CPU: [DiagnosticPath; 3] = [
    DiagnosticPath::const_new("render/voxlight/elapsed_cpu"),
    DiagnosticPath::const_new("render/voxlight/encoding/elapsed_cpu"),
    DiagnosticPath::const_new("render/voxlight/background/elapsed_cpu"),
];
const GPU: DiagnosticPath = DiagnosticPath::const_new("render/voxlight/elapsed_gpu");

/// A pass that has run before counts as zero in a frame without it, so that averages add up.
fn publish(
    timings: Res<Timings>,
    mut store: ResMut<DiagnosticsStore>,
    mut known: Local<Vec<(&'static str, DiagnosticPath)>>,
) {
    let Newest { cpu_ms, passes } =
        std::mem::take(&mut *timings.0.newest.lock().unwrap_or_else(PoisonError::into_inner));
    let time = Instant::now();
    let mut measure = |path: &DiagnosticPath, value| {
        if store.get(path).is_none() {
            store.add(Diagnostic::new(path.clone()).with_suffix("ms"));
        }
        if let Some(diagnostic) = store.get_mut(path) {
            diagnostic.add_measurement(DiagnosticMeasurement { time, value });
        }
    };
    CPU.iter().zip(cpu_ms.into_iter().flatten()).for_each(|(path, ms)| measure(path, ms));
    let Some(passes) = passes else { return };
    for &PassTime { label, .. } in &passes {
        if !known.iter().any(|(other, _)| *other == label) {
            let path = ["render", "voxlight", label, "elapsed_gpu"];
            known.push((label, DiagnosticPath::from_components(path)));
        }
    }
    let add = |ms, pass: &PassTime| ms + pass.ms();
    for (label, path) in &*known {
        measure(path, passes.iter().filter(|pass| pass.label == *label).fold(0.0, add));
    }
    measure(&GPU, passes.iter().fold(0.0, add));
}
