//! Compute pipelines, built the first time that a plan names their kernel.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use voxlight_plan::{Command, Kernel, Plan};

use crate::reflect::PARAMS;
use crate::{Error, Reflection, Slot, old_lavapipe, reflect};

pub(crate) struct Pipeline {
    pub compute: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub slots: Vec<Slot>,
    pub takes_params: bool,
}

#[derive(Default)]
pub(crate) struct Pipelines(FxHashMap<usize, Pipeline>);

impl Pipelines {
    /// Builds the pipelines that `plan` lacks, a thread each: drivers compile slowly.
    pub fn prepare(&mut self, device: &wgpu::Device, plan: &Plan) -> Result<(), Error> {
        let mut missing = FxHashMap::default();
        for command in plan.commands() {
            if let Command::Dispatch(dispatch) = command
                && !self.0.contains_key(&dispatch.kernel.address())
            {
                missing.insert(dispatch.kernel.address(), dispatch.kernel);
            }
        }
        if missing.is_empty() {
            return Ok(());
        }
        std::thread::scope(|scope| {
            let builds: Vec<_> = (missing.into_iter())
                .map(|(key, kernel)| (key, scope.spawn(move || build(device, kernel))))
                .collect();
            for (key, build) in builds {
                let built = build.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                self.0.insert(key, built?);
            }
            Ok(())
        })
    }

    /// The pipeline of a kernel in a prepared plan.
    pub fn get(&self, kernel: &'static Kernel) -> &Pipeline {
        &self.0[&kernel.address()]
    }
}

fn build(device: &wgpu::Device, kernel: &Kernel) -> Result<Pipeline, Error> {
    let Reflection { mut module, mut slots, .. } = reflect(kernel)?;
    old_lavapipe::avoid_uniforms(device, &mut module, &mut slots);
    let label = Some(kernel.name);
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
        .map(|filter| device.push_error_scope(filter));
    let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: false,
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: bounds checks stay on. Only the counter that wgpu would add to every loop is left
    // out, and kernels bound their own loops.
    let module = unsafe {
        device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label, source }, checks)
    };
    let entries: Vec<_> = (slots.iter())
        .map(|slot| wgpu::BindGroupLayoutEntry {
            binding: slot.binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: slot.ty,
            count: None,
        })
        .collect();
    let layout = device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&layout)],
        immediate_size: 0,
    });
    let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&pipeline_layout),
        module: &module,
        entry_point: label,
        // Direct3D does not zero workgroup memory either, so kernels cannot rely on it.
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    });
    let errors = scopes.into_iter().rev().map(|scope| pollster::block_on(scope.pop()));
    if let Some(error) = errors.fold(None, Option::or) {
        return Err(Error::Kernel { kernel: kernel.name, reason: error.to_string() });
    }
    let takes_params = slots.iter().any(|slot| slot.name == PARAMS);
    Ok(Pipeline { compute, layout, slots, takes_params })
}
