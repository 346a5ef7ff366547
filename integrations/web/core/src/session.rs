//! The calls that `gi.ts` makes, with their arguments by name.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};
use voxlight_gi::{
    Frame, Gi, Lighting, MaterialId, MotionVectors, Stats, View, Viewpoint, VoxelView, is_sharpened,
};
use voxlight_plan::{Capabilities, Plan};
use voxlight_scene::Material;

use crate::Result;
use crate::descriptions::{self, Images};
use crate::device::Device;
use crate::reply::Fields;
use crate::value::Value;

/// A world, its views and the device that they are on.
pub struct Session {
    gi: Gi,
    images: Images,
    /// The materials that are smooth enough to gain from sharp reflections.
    mirrors: FxHashSet<MaterialId>,
    views: SlotMap<DefaultKey, LitView>,
    /// Pictures of the voxels, which are drawn after all else.
    pictures: Plan,
    device: Device,
}

#[derive(Default)]
struct LitView {
    view: View,
    lighting: Option<Lighting>,
}

impl Session {
    pub fn new(call: Value) -> Result<Self> {
        let max_buffer_bytes = call.get::<f64>("maxBufferBytes")? as u64;
        let capabilities = Capabilities {
            max_buffer_bytes: max_buffer_bytes.min(Capabilities::ADDRESSABLE_BYTES),
            subgroups: false,
        };
        let gi = Gi::new(call.get("settings")?, capabilities)?;
        let (images, mirrors, views, pictures, device) = Default::default();
        Ok(Self { gi, images, mirrors, views, pictures, device })
    }

    pub fn add_mesh(&mut self, call: Value) -> Result<KeyData> {
        Ok(self.gi.add_mesh(&call.get("mesh")?)?.data())
    }

    pub fn update_mesh(&mut self, call: Value) -> Result {
        Ok(self.gi.update_mesh(call.get("id")?, &call.get("mesh")?)?)
    }

    pub fn remove_mesh(&mut self, call: Value) -> Result {
        Ok(self.gi.remove_mesh(call.get("id")?)?)
    }

    pub fn add_image(&mut self, call: Value) -> Result<KeyData> {
        Ok(self.images.insert(Arc::new(call.get("image")?)).data())
    }

    pub fn remove_image(&mut self, call: Value) -> Result {
        self.images.remove(call.get("id")?).map(drop).ok_or("that image has been removed".into())
    }

    pub fn add_material(&mut self, call: Value) -> Result<KeyData> {
        let material = descriptions::material(call.get("material")?, &self.images)?;
        let id = self.gi.add_material(&material)?;
        self.mirrors.extend(may_mirror(&material).then_some(id));
        Ok(id.data())
    }

    pub fn update_material(&mut self, call: Value) -> Result {
        let material = descriptions::material(call.get("material")?, &self.images)?;
        let id = call.get("id")?;
        self.gi.update_material(id, &material)?;
        self.mirrors.remove(&id);
        self.mirrors.extend(may_mirror(&material).then_some(id));
        Ok(())
    }

    pub fn copy_texture(&mut self, call: Value) -> Result {
        let source = self.device.import(call.get("source")?);
        Ok(self.gi.copy_texture(call.get("id")?, call.get("slot")?, source)?)
    }

    pub fn remove_material(&mut self, call: Value) -> Result {
        let id = call.get("id")?;
        self.gi.remove_material(id)?;
        self.mirrors.remove(&id);
        Ok(())
    }

    pub fn add_instance(&mut self, call: Value) -> Result<KeyData> {
        let (mesh, material) = (call.get("mesh")?, call.get("material")?);
        Ok(self.gi.add_instance(mesh, material, call.get("transform")?)?.data())
    }

    pub fn set_transform(&mut self, call: Value) -> Result {
        Ok(self.gi.set_transform(call.get("id")?, call.get("transform")?)?)
    }

    pub fn set_pose(&mut self, call: Value) -> Result {
        Ok(self.gi.set_pose(call.get("id")?, &call.get("pose")?)?)
    }

    pub fn set_instance_controls(&mut self, call: Value) -> Result {
        Ok(self.gi.set_instance_controls(call.get("id")?, call.get("controls")?)?)
    }

    pub fn remove_instance(&mut self, call: Value) -> Result {
        Ok(self.gi.remove_instance(call.get("id")?)?)
    }

    pub fn set_lights(&mut self, call: Value) -> Result {
        Ok(self.gi.set_lights(&call.get::<Vec<_>>("lights")?)?)
    }

    pub fn set_sky(&mut self, call: Value) -> Result {
        call.get("sky").map(|sky| self.gi.set_sky(sky))
    }

    pub fn set_exposure(&mut self, call: Value) -> Result {
        Ok(self.gi.set_exposure(call.get("exposure")?)?)
    }

    pub fn set_controls(&mut self, call: Value) -> Result {
        Ok(self.gi.set_controls(call.get("controls")?)?)
    }

    pub fn set_settings(&mut self, call: Value) -> Result {
        Ok(self.gi.set_settings(call.get("settings")?)?)
    }

    pub fn report_time(&mut self, call: Value) -> Result {
        call.get("milliseconds").map(|time| self.gi.report_time(time))
    }

    pub fn reset(&mut self, _: Value) -> Result {
        self.gi.reset();
        Ok(())
    }

    pub fn stats(&mut self, _: Value) -> Result<Fields<6>> {
        let Stats { levels, voxel_size, voxelized_bricks, bytes, effort, .. } = self.gi.stats();
        let bytes = bytes + self.views.values().map(|lit| lit.view.bytes()).sum::<u64>();
        Ok([
            ("levels", levels.into()),
            ("voxelSize", voxel_size),
            ("voxelizedBricks", voxelized_bricks.into()),
            ("bytes", bytes as f64),
            ("effort", effort.into()),
            ("isSettled", self.gi.is_settled().into()),
        ])
    }

    pub fn add_view(&mut self, _: Value) -> Result<KeyData> {
        Ok(self.views.insert(LitView::default()).data())
    }

    pub fn reset_view(&mut self, call: Value) -> Result {
        view(&mut self.views, call).map(|lit| lit.view.reset())
    }

    pub fn remove_view(&mut self, call: Value) -> Result {
        view(&mut self.views, call)?.view.free(self.gi.plan());
        self.views.remove(call.get("view")?);
        Ok(())
    }

    pub fn update(&mut self, call: Value) -> Result {
        Ok(self.gi.update_for(&call.get::<Vec<_>>("viewpoints")?)?)
    }

    pub fn gather(&mut self, call: Value) -> Result {
        let Viewpoint { world_from_view, clip_from_view } = call.get("viewpoint")?;
        let mut texture = |name| -> Result<_> {
            Ok(call.get::<Option<u32>>(name)?.map(|number| self.device.import(number)))
        };
        let depth = texture("depth")?.ok_or("depth is missing")?;
        let mut frame = Frame::new(call.get("size")?, depth, world_from_view, clip_from_view);
        frame.normals = texture("normals")?;
        if let Some(texture) = texture("motion")? {
            frame.motion = Some(MotionVectors { texture, scale: call.get("motionScale")? });
        }
        frame.effects.sharpen = call.get_or("sharpen", !self.mirrors.is_empty())?;
        let lit = view(&mut self.views, call)?;
        lit.lighting = Some(self.gi.gather(&mut lit.view, &frame)?);
        Ok(())
    }

    /// The executor's numbers for a view's results, or 0 for one that it lacks.
    pub fn lighting(&mut self, call: Value) -> Result<Fields<2>> {
        const TOO_EARLY: &str = "call gather and submit before asking for a view's lighting";
        let lighting = view(&mut self.views, call)?.lighting.ok_or(TOO_EARLY)?;
        let mut number = |texture| self.device.number(texture).map_err(|_| TOO_EARLY);
        let specular = lighting.specular.map_or(Ok(0), &mut number)?;
        Ok([("diffuse", number(lighting.diffuse)?.into()), ("specular", specular.into())])
    }

    pub fn draw_voxels(&mut self, call: Value) -> Result {
        let Viewpoint { world_from_view, clip_from_view } = call.get("viewpoint")?;
        let target = (self.device.import(call.get("target")?), call.get("size")?);
        let picture = VoxelView { colors: call.get("colors")?, ..VoxelView::default() };
        Ok(picture.draw(&mut self.pictures, &self.gi, (world_from_view, clip_from_view), target)?)
    }

    pub fn add_kernels(&mut self, _: Value) -> Result {
        self.device.add_kernels(self.gi.plan())?;
        self.device.add_kernels(&self.pictures)
    }

    pub fn run(&mut self, _: Value) -> Result {
        let ran = self.device.run(self.gi.plan()).and(self.device.run(&mut self.pictures));
        self.device.end_frame();
        ran
    }

    pub fn deliver(&mut self, call: Value) -> Result {
        self.device.deliver(call.get("ticket")?, &call.array::<u8, _>("bytes")?);
        Ok(())
    }
}

fn view(views: &mut SlotMap<DefaultKey, LitView>, call: Value) -> Result<&mut LitView> {
    Ok(views.get_mut(call.get("view")?).ok_or("that view has been removed")?)
}

fn may_mirror(material: &Material) -> bool {
    let is_glossy = material.specular > 0.0 || material.metallic > 0.0;
    let least_roughness =
        if material.metallic_roughness_texture.is_some() { 0.0 } else { material.roughness };
    is_glossy && is_sharpened(least_roughness, material.metallic)
}
