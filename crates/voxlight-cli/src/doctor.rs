//! `voxlight doctor`: the adapters, and what each supports.

use anyhow::Result;
use serde_json::json;
use voxlight::backend;
use voxlight::wgpu::{Adapter, DeviceType, Features, Limits};

use crate::rates::Trial;
use crate::report::Report;

pub fn run(trial: &Trial) -> Result<Report> {
    let adapters = backend::adapters();
    let best = adapters.first().ok_or(backend::Error::NoAdapter)?;
    let (mut paragraphs, objects): (Vec<_>, Vec<_>) = adapters
        .iter()
        .map(|adapter| describe(adapter, trial))
        .map(|report| (report.text, report.json))
        .unzip();
    // Listing an adapter does not show that its driver works.
    backend::Gpu::open()?;
    let best = best.get_info();
    paragraphs
        .push(format!("voxlight uses {}. Set WGPU_ADAPTER_NAME to choose another.", best.name));
    if best.device_type == DeviceType::Cpu {
        paragraphs
            .push("It runs on the CPU. If this machine has a GPU, install its driver.".into());
    }
    Ok(Report {
        text: paragraphs.join("\n\n"),
        json: json!({ "adapter": best.name, "adapters": objects }),
    })
}

fn describe(adapter: &Adapter, trial: &Trial) -> Report {
    let (info, limits) = (adapter.get_info(), adapter.limits());
    let kind = match info.device_type {
        DeviceType::DiscreteGpu => "discrete GPU",
        DeviceType::IntegratedGpu => "integrated GPU",
        DeviceType::VirtualGpu => "virtual GPU",
        DeviceType::Cpu => "software",
        DeviceType::Other => "other",
    };
    let driver = format!("{} {}", info.driver, info.driver_info);
    let mut lacking = Vec::new();
    Limits::default().check_limits_with_fail_fn(&limits, false, |name, _, _| lacking.push(name));
    let subgroups = adapter.features().contains(Features::SUBGROUP);
    let timestamps = adapter.features().contains(Features::TIMESTAMP_QUERY);
    let max_buffer_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    let max_image_side = limits.max_texture_dimension_2d;
    let rates = trial.diagnose(adapter);

    let yes_or =
        |has: bool, otherwise: &str| if has { "yes".into() } else { format!("no: {otherwise}") };
    let rows = [
        ("kind", format!("{kind}, through {}", info.backend)),
        ("driver", driver.clone()),
        ("default limits", yes_or(lacking.is_empty(), &format!("it lacks {}", lacking.join(", ")))),
        ("subgroups", yes_or(subgroups, "portable kernels stand in")),
        ("timestamps", yes_or(timestamps, "GPU times are not reported")),
        ("largest buffer", format!("{} MiB", max_buffer_bytes >> 20)),
        ("largest image", format!("{max_image_side} pixels a side")),
        ("hardware rates", rates.text.replace('\n', &format!("\n{:18}", ""))),
    ];
    let rows = rows.map(|(name, value)| format!("\n  {name:16}{value}"));
    Report {
        text: info.name.clone() + &rows.concat(),
        json: json!({
            "name": info.name,
            "kind": kind,
            "backend": info.backend.to_string(),
            "driver": driver,
            "lacking_limits": lacking,
            "subgroups": subgroups,
            "timestamps": timestamps,
            "max_buffer_bytes": max_buffer_bytes,
            "max_image_side": max_image_side,
            "hardware_rates": rates.json,
        }),
    }
}
