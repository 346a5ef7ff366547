//! Matches a dispatch's names to a kernel's slots, and keeps the resulting bind groups.

use rustc_hash::FxHashMap;
use voxlight_plan::{Binding, Buffer, Kernel, Resource};

use crate::pipeline::{Pipeline, kernel_key};
use crate::reflect::PARAMS;
use crate::resources::Resources;
use crate::{Error, Slot};

#[derive(Default)]
pub(crate) struct BindGroups {
    by_kernel: FxHashMap<usize, FxHashMap<Vec<Resource>, wgpu::BindGroup>>,
    /// Kept between calls so that a look-up allocates nothing.
    matched: Vec<Resource>,
}

impl BindGroups {
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        resources: &Resources,
        (kernel, pipeline): (&'static Kernel, &Pipeline),
        bindings: &[Binding],
        params: Buffer,
    ) -> Result<&wgpu::BindGroup, Error> {
        self.matched.clear();
        for slot in &pipeline.slots {
            let offered = bindings.iter().rfind(|(name, _)| *name == slot.name);
            self.matched.push(match offered {
                Some(&(_, resource)) => resource,
                None if slot.name == PARAMS => params.into(),
                None => {
                    let reason = format!("nothing is bound to {}", slot.name);
                    return Err(Error::Kernel { kernel: kernel.name, reason });
                }
            });
        }
        let groups = self.by_kernel.entry(kernel_key(kernel)).or_default();
        if !groups.contains_key(&self.matched) {
            let group = create(device, resources, kernel.name, pipeline, &self.matched)?;
            groups.insert(self.matched.clone(), group);
        }
        Ok(&groups[&self.matched])
    }

    /// Drops the groups that hold `resource`, which has been freed or replaced.
    pub fn forget(&mut self, resource: Resource) {
        let holds = |bound: &Resource| match *bound {
            Resource::Mip(texture, _) => resource == texture.into(),
            whole => resource == whole,
        };
        for groups in self.by_kernel.values_mut() {
            groups.retain(|bound, _| !bound.iter().any(holds));
        }
    }
}

fn create(
    device: &wgpu::Device,
    resources: &Resources,
    label: &'static str,
    pipeline: &Pipeline,
    matched: &[Resource],
) -> Result<wgpu::BindGroup, Error> {
    let mut entries = Vec::new();
    for (slot, &resource) in pipeline.slots.iter().zip(matched) {
        let mut resource = resources.binding(resource)?;
        if let wgpu::BindingResource::Buffer(window) = &mut resource
            && let wgpu::BindingType::Buffer { has_dynamic_offset: true, min_binding_size, .. } =
                slot.ty
        {
            window.size = min_binding_size;
        }
        entries.push(wgpu::BindGroupEntry { binding: slot.binding, resource });
    }
    refuse_feedback(label, &pipeline.slots, &entries)?;
    Ok(device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(label),
        layout: &pipeline.layout,
        entries: &entries,
    }))
}

/// wgpu lets a kernel sample one mip of a texture and write another, but a host that binds whole
/// textures for sampling cannot. Refusing it here keeps every plan that runs on wgpu portable.
fn refuse_feedback(
    kernel: &'static str,
    slots: &[Slot],
    entries: &[wgpu::BindGroupEntry],
) -> Result<(), Error> {
    let textures = |written: bool| {
        slots.iter().zip(entries).filter_map(move |(slot, entry)| {
            let wgpu::BindingResource::TextureView(view) = entry.resource else { return None };
            let is_storage = matches!(slot.ty, wgpu::BindingType::StorageTexture { .. });
            (is_storage == written).then(|| (&slot.name, view.texture()))
        })
    };
    for (written, texture) in textures(true) {
        if let Some((sampled, _)) = textures(false).find(|&(_, other)| other == texture) {
            let reason =
                format!("one texture is both sampled as {sampled} and written as {written}");
            return Err(Error::Kernel { kernel, reason });
        }
    }
    Ok(())
}
