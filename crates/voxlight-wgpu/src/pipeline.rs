//! A kernel as a compute pipeline.

use std::borrow::Cow;

use voxlight_plan::Kernel;
use wgpu::ErrorFilter;

use crate::census::{Functions, instrument};
use crate::health::{IS_WEB, catch};
use crate::reflect::PARAMS;
use crate::{Error, Reflection, Slot, old_lavapipe, reflect};

pub(crate) struct Pipeline {
    pub compute: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
    pub slots: Vec<Slot>,
    pub takes_params: bool,
}

impl Pipeline {
    /// Fails with the reason.
    pub fn new(
        device: &wgpu::Device,
        cache: Option<&wgpu::PipelineCache>,
        kernel: &Kernel,
        counted: Option<Functions>,
    ) -> Result<Self, String> {
        let mut reflection = reflect(kernel).map_err(|error| match error {
            Error::Kernel { reason, .. } => reason,
            other => other.to_string(),
        })?;
        if let Some(functions) = counted {
            instrument(&mut reflection, functions);
        }
        let build = || build(device, cache, kernel, reflection);
        let ((pipeline, internal), invalid) =
            catch(device, ErrorFilter::Validation, || catch(device, ErrorFilter::Internal, build));
        internal.or(invalid).map_or(Ok(pipeline), |error| Err(error.to_string()))
    }
}

fn build(
    device: &wgpu::Device,
    cache: Option<&wgpu::PipelineCache>,
    kernel: &Kernel,
    Reflection { mut module, mut slots, info }: Reflection,
) -> Pipeline {
    if device.adapter_info().backend == wgpu::Backend::Dx12 {
        crate::use_constant_indices(&mut module, &info);
    }
    old_lavapipe::avoid_uniforms(device, &mut module, &mut slots);
    let label = Some(kernel.name);
    // A browser takes text, which naga would only have to write again.
    let source = match IS_WEB {
        true => wgpu::ShaderSource::Wgsl(kernel.module.link().into()),
        false => wgpu::ShaderSource::Naga(Cow::Owned(module)),
    };
    let checks = wgpu::ShaderRuntimeChecks {
        force_loop_bounding: kernel.module.has_foreign_loops(),
        ..wgpu::ShaderRuntimeChecks::checked()
    };
    // SAFETY: bounds checks stay on. The counter that wgpu adds to every loop is left out only where
    // all loops are voxlight's own, which end.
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
        cache,
    });
    let takes_params = slots.iter().any(|slot| slot.name == PARAMS);
    Pipeline { compute, layout, slots, takes_params }
}
