//! Global illumination, driven as any engine would drive it.

use glam::UVec4;
use voxlight_gi::{Baked, Effects, Frame, Gi, Lighting, SceneIds, Settings, Sky, View};
use voxlight_scene::{Instance, Light, Scene};
use voxlight_wgpu::Gpu;

use crate::Error;
use crate::indirect::{GBuffer, Indirect};

pub(crate) struct Illumination {
    pub gi: Gi,
    /// Whether its settings have a use for the last frame's picture.
    takes_picture: bool,
    ids: SceneIds,
    /// By instance.
    parts: Vec<Parts>,
    /// In the order of `ids.lights`.
    lights: Vec<Light>,
}

/// What an instance cannot change without being made anew.
#[derive(Clone, Copy, PartialEq)]
struct Parts {
    mesh: usize,
    material: usize,
    is_posed: bool,
}

fn parts(scene: &Scene) -> Vec<Parts> {
    let of = |(index, &Instance { mesh, material, .. })| Parts {
        mesh,
        material,
        is_posed: scene.poses.contains_key(&index),
    };
    scene.instances.iter().enumerate().map(of).collect()
}

impl Illumination {
    pub fn new(
        gpu: &Gpu,
        scene: &Scene,
        settings: Settings,
        baked: Option<&Baked>,
        sky: Sky,
    ) -> Result<Self, Error> {
        let mut gi = Gi::new(settings, gpu.backend.capabilities())?;
        let ids = match baked {
            Some(baked) => gi.add_baked_scene(scene, baked)?,
            None => gi.add_scene(scene)?,
        };
        gi.set_sky(sky);
        let takes_picture = settings.keeps_history();
        Ok(Self { gi, takes_picture, ids, parts: parts(scene), lights: scene.lights.clone() })
    }

    pub fn follow(
        &mut self,
        scene: &Scene,
        deformed: &[usize],
        moved: impl IntoIterator<Item = usize>,
    ) -> Result<(), Error> {
        for &mesh in deformed {
            self.gi.update_mesh(self.ids.meshes[mesh], &scene.meshes[mesh])?;
        }
        for index in moved {
            // Baked instances have no identifier.
            if let Some(&id) = self.ids.instances.get(index).filter(|&&id| id != Default::default())
            {
                self.gi.set_transform(id, scene.instances[index].transform)?;
                scene.poses.get(&index).map(|pose| self.gi.set_pose(id, pose)).transpose()?;
            }
        }
        Ok(())
    }

    pub fn recolor(&mut self, scene: &Scene, materials: &[usize]) -> Result<(), Error> {
        // A material that only baked instances use has no identifier.
        for &index in materials.iter().filter(|&&i| self.ids.materials[i] != Default::default()) {
            self.gi.update_material(self.ids.materials[index], &scene.materials[index])?;
        }
        Ok(())
    }

    /// Lights that end both the old list and the new keep their identifiers, so that one which comes
    /// or goes earlier in the list is not taken for a change to them. The rest are paired by index.
    pub fn follow_lights(&mut self, lights: &[Light]) -> Result<(), Error> {
        let Self { gi, ids: SceneIds { lights: ids, .. }, lights: known, .. } = self;
        let pairs = known.iter().rev().zip(lights.iter().rev());
        let kept = pairs.take_while(|(old, new)| old == new).count();
        let changed = &lights[..lights.len() - kept];
        while known.len() > lights.len() {
            known.remove(changed.len());
            gi.remove_light(ids.remove(changed.len()))?;
        }
        for (index, light) in changed.iter().enumerate() {
            if index + kept < known.len() {
                gi.update_light(ids[index], light)?;
                known[index] = *light;
            } else {
                ids.insert(index, gi.add_light(light)?);
                known.insert(index, *light);
            }
        }
        Ok(())
    }

    /// As [`Renderer::restructure`](crate::Renderer::restructure). Only what changed is voxelized.
    pub fn restructure(&mut self, scene: &Scene, replaced: &[usize]) -> Result<(), Error> {
        let (gi, ids, parts) = (&mut self.gi, &mut self.ids, parts(scene));
        ids.meshes.resize(scene.meshes.len(), Default::default());
        for (index, id) in ids.instances.iter_mut().enumerate() {
            let is_kept = parts.get(index) == self.parts.get(index);
            if !is_kept && *id != Default::default() {
                gi.remove_instance(std::mem::take(id))?;
            }
        }
        for &mesh in replaced {
            if let Some(&id) = ids.meshes.get(mesh).filter(|&&id| id != Default::default()) {
                gi.update_mesh(id, &scene.meshes[mesh])?;
            }
        }
        ids.instances.resize(scene.instances.len(), Default::default());
        for (index, instance) in scene.instances.iter().enumerate() {
            if self.parts.get(index) == parts.get(index) {
                continue;
            }
            let (mesh, material) =
                (&mut ids.meshes[instance.mesh], &mut ids.materials[instance.material]);
            if *mesh == Default::default() {
                *mesh = gi.add_mesh(&scene.meshes[instance.mesh])?;
            }
            if *material == Default::default() {
                *material = gi.add_material(&scene.materials[instance.material])?;
            }
            ids.instances[index] = gi.add_instance(*mesh, *material, instance.transform)?;
        }
        self.parts = parts;
        self.follow(scene, &[], 0..scene.instances.len())
    }

    /// Plans one view's light, after the frame's update.
    pub fn light(
        &mut self,
        kept: &mut View,
        g_buffer: &GBuffer,
        (mut effects, soft_lights): (Effects, UVec4),
    ) -> Result<Indirect, Error> {
        effects.reflections.take_if(|_| !self.takes_picture);
        let view = &g_buffer.view;
        let frame = Frame {
            normals: Some(g_buffer.normal_roughness),
            motion: g_buffer.motion,
            effects,
            samples: g_buffer.coverage.list(),
            ..Frame::new(view.size, g_buffer.depth, view.pose(), view.clip_from_view)
        };
        let Lighting { diffuse, specular, occlusion, shadows, fog, fog_volume, .. } =
            self.gi.gather(kept, &frame)?;
        let (diffuse, reflects_picture) = (Some(diffuse), effects.reflections.is_some());
        let fog_volume = fog_volume.zip(effects.fog.map(|fog| fog.reach));
        Ok(Indirect {
            diffuse,
            specular,
            occlusion,
            shadows,
            fog,
            fog_volume,
            soft_lights,
            reflects_picture,
        })
    }
}
