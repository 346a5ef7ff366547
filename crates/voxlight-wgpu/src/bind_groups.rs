//! Matches a dispatch's names to a kernel's slots, and keeps the resulting bind groups.

use rustc_hash::FxHashMap;
use voxlight_plan::{Binding, Buffer, Kernel, Resource};

use crate::pipeline::Pipeline;
use crate::reflect::PARAMS;
use crate::resources::Resources;
use crate::waves::Access;
use crate::{Error, Slot};

#[derive(Default)]
pub(crate) struct BindGroups {
    by_kernel: FxHashMap<usize, OfKernel>,
    /// Kept between calls so that a look-up allocates nothing.
    matched: Vec<Resource>,
}

#[derive(Default)]
struct OfKernel {
    /// What the last dispatch offered. The next most likely offers the same strings.
    names: Vec<&'static str>,
    places: Vec<Place>,
    /// A kernel has few, and searching them misses the cache less often than a hash table does.
    groups: Vec<(Vec<Resource>, wgpu::BindGroup)>,
}

/// All that a dispatch needs to know of a slot.
struct Place {
    /// Among the names. `None` takes the parameters.
    index: Option<u32>,
    is_written: bool,
}

impl OfKernel {
    /// Fails with the name of a slot that is offered nothing.
    fn match_names<'a>(&mut self, slots: &'a [Slot], bindings: &[Binding]) -> Result<(), &'a str> {
        let offered = bindings.iter().map(|&(name, _)| name);
        let known = self.names.iter().copied().map(std::ptr::from_ref);
        if self.places.len() == slots.len() && known.eq(offered.clone().map(std::ptr::from_ref)) {
            return Ok(());
        }
        self.names.clear();
        self.names.extend(offered);
        self.places.clear();
        for slot in slots {
            let index = self.names.iter().rposition(|&offered| offered == slot.name);
            if index.is_none() && slot.name != PARAMS {
                return Err(&slot.name);
            }
            let index = index.map(|index| index as u32);
            self.places.push(Place { index, is_written: slot.is_written() });
        }
        Ok(())
    }
}

impl BindGroups {
    /// The group, and how the kernel uses what is in it.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        resources: &Resources,
        (kernel, pipeline): (&'static Kernel, &Pipeline),
        bindings: &[Binding],
        params: Buffer,
    ) -> Result<(wgpu::BindGroup, impl Iterator<Item = Access> + Clone + use<'_>), Error> {
        let own = self.by_kernel.entry(kernel.address()).or_default();
        own.match_names(&pipeline.slots, bindings).map_err(|name| Error::Kernel {
            kernel: kernel.name,
            reason: format!("nothing is bound to {name}"),
        })?;
        let resource =
            |place: &Place| place.index.map_or(params.into(), |at| bindings[at as usize].1);
        self.matched.clear();
        self.matched.extend(own.places.iter().map(resource));
        let group = match own.groups.iter().rfind(|(bound, _)| *bound == self.matched) {
            Some((_, group)) => group.clone(),
            None => {
                let group = create(device, resources, kernel.name, pipeline, &self.matched)?;
                own.groups.push((self.matched.clone(), group.clone()));
                group
            }
        };
        let access =
            |(place, &resource): (&Place, _)| Access { resource, writes: place.is_written };
        Ok((group, own.places.iter().zip(&self.matched).map(access)))
    }

    /// Drops the groups that hold `resource`, which has been freed or replaced.
    pub fn forget(&mut self, resource: Resource) {
        let holds = |bound: &Resource| match *bound {
            Resource::Mip(texture, _) => resource == texture.into(),
            whole => resource == whole,
        };
        for OfKernel { groups, .. } in self.by_kernel.values_mut() {
            groups.retain(|(bound, _)| !bound.iter().any(holds));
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
