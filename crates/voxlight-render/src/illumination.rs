//! Global illumination, driven as any engine would drive it.

use glam::{DAffine3, UVec4};
use voxlight_gi::{Baked, Effects, Frame, Gi, Lighting, SceneIds, Settings, Sky, View};
use voxlight_scene::Scene;
use voxlight_wgpu::Gpu;

use crate::Error;
use crate::indirect::{GBuffer, Indirect};

pub(crate) struct Illumination {
    pub gi: Gi,
    pub view: View,
    ids: SceneIds,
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
        Ok(Self { gi, view: View::new(), ids })
    }

    pub fn follow(&mut self, scene: &Scene, deformed: &[usize]) -> Result<(), Error> {
        for &mesh in deformed {
            self.gi.update_mesh(self.ids.meshes[mesh], &scene.meshes[mesh])?;
        }
        for (&id, instance) in self.ids.instances.iter().zip(&scene.instances) {
            // Baked instances have no identifier.
            if id != Default::default() {
                self.gi.set_transform(id, instance.transform)?;
            }
        }
        Ok(())
    }

    /// Plans a frame's light.
    pub fn light(
        &mut self,
        g_buffer: &GBuffer,
        (effects, soft_lights): (Effects, UVec4),
    ) -> Result<Indirect, Error> {
        let view = &g_buffer.view;
        let pose = DAffine3::from_mat3_translation(view.world_from_view.as_dmat3(), view.position);
        let frame = Frame {
            normals: Some(g_buffer.normal_roughness),
            effects,
            samples: g_buffer.coverage.list(),
            ..Frame::new(view.size, g_buffer.depth, pose, view.clip_from_view)
        };
        self.gi.set_exposure(g_buffer.pre_exposure)?;
        self.gi.update(view.position)?;
        let Lighting { diffuse, specular, occlusion, shadows, fog } =
            self.gi.gather(&mut self.view, &frame)?;
        let (diffuse, reflects_picture) = (Some(diffuse), effects.reflections.is_some());
        Ok(Indirect { diffuse, specular, occlusion, shadows, fog, soft_lights, reflects_picture })
    }
}
