//! One view's history, and its way from wgpu's textures to a plan's and back.

use glam::UVec2;
use voxlight_gi::{
    self as gi, FogGrid, FogShape, Frame, Gi, Lighting, MotionVectors, ScreenLight, VoxelView,
};
use voxlight_plan::{Format, Plan, Texture, TextureDesc};
use voxlight_wgpu::{Backend, Error};
use wgpu::TextureView;

use super::ViewInput;

/// A view's indirect light, in `Rgba16Float` textures of its size. Each holds what its namesake in
/// [`Lighting`] does. The next frame may write over them, or use others.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ViewLight {
    /// Multiply it by the diffuse albedo.
    pub diffuse: TextureView,
    /// Multiply it by the split-sum term. It needs [`ViewInput::normals`].
    pub specular: Option<TextureView>,
    /// The bent normal, and the share of directions that are open.
    pub occlusion: Option<TextureView>,
    /// The share of each light that is in sight.
    pub shadows: Option<TextureView>,
    /// Show `color * fog.a + fog.rgb`.
    pub fog: Option<TextureView>,
    /// The same at every depth, in a small 3D texture.
    pub fog_volume: Option<TextureView>,
    /// A picture of the voxels, to show in place of the frame.
    pub voxels: Option<TextureView>,
}

pub(super) struct ViewState {
    history: gi::View,
    /// What stands for each of [`ViewInput::textures`].
    imports: [Texture; 6],
    voxels: Option<(Texture, UVec2)>,
}

impl ViewState {
    pub fn new() -> Self {
        let imports = std::array::from_fn(|_| Texture::external());
        Self { history: gi::View::new(), imports, voxels: None }
    }

    pub fn cut(&mut self) {
        self.history.reset();
    }

    pub fn plan(
        &mut self,
        gi: &mut Gi,
        backend: &mut Backend,
        input: &ViewInput,
    ) -> Result<Lighting, gi::Error> {
        for (handle, (_, view)) in self.imports.into_iter().zip(input.textures()) {
            view.into_iter().for_each(|view| backend.import_texture(handle, view));
        }
        let frame = self.frame(input);
        let lighting = gi.gather(&mut self.history, &frame)?;
        // Drawing reads the world while it adds to the world's plan.
        let mut plan = std::mem::take(gi.plan());
        let drawn = self.draw_voxels(&mut plan, gi, &frame, input.voxels);
        *gi.plan() = plan;
        drawn.map(|()| lighting)
    }

    fn draw_voxels(
        &mut self,
        plan: &mut Plan,
        gi: &Gi,
        frame: &Frame,
        wanted: Option<VoxelView>,
    ) -> Result<(), gi::Error> {
        if let Some((stale, _)) = self.voxels.take_if(|it| wanted.is_none() || it.1 != frame.size) {
            plan.free(stale);
        }
        let Some(voxel_view) = wanted else { return Ok(()) };
        let desc = TextureDesc::image(frame.size, Format::Rgba16Float);
        let create = || (plan.create_texture("voxel_view", desc), frame.size);
        let (picture, _) = *self.voxels.get_or_insert_with(create);
        let camera = (frame.world_from_view, frame.clip_from_view);
        voxel_view.draw(plan, gi, camera, (picture, frame.viewport))
    }

    fn frame(&self, input: &ViewInput) -> Frame {
        let [depth, normals, motion, color, metal, densities] = self.imports;
        let mut frame =
            Frame::new(input.size(), depth, input.world_from_view, input.clip_from_view);
        frame.viewport = input.viewport.unwrap_or(frame.size);
        frame.normals = input.normals.map(|_| normals);
        frame.motion = input.motion.map(|(_, scale)| MotionVectors { texture: motion, scale });
        frame.effects = input.effects;
        frame.effects.reflections = input.last_picture.map(|picture| ScreenLight {
            color,
            exposure: picture.exposure,
            metal: picture.metal.map(|_| metal),
        });
        if let Some((fog, (_, bounds))) = frame.effects.fog.as_mut().zip(input.fog_grid) {
            fog.shape = FogShape::Grid(FogGrid { texture: densities, bounds });
        }
        frame
    }

    /// The results of [`Self::plan`], once that has been recorded.
    pub fn light(&self, backend: &Backend, lighting: Lighting) -> Result<ViewLight, Error> {
        let view = |texture| backend.view(texture).cloned();
        let optional = |texture: Option<Texture>| texture.map(view).transpose();
        Ok(ViewLight {
            diffuse: view(lighting.diffuse)?,
            specular: optional(lighting.specular)?,
            occlusion: optional(lighting.occlusion)?,
            shadows: optional(lighting.shadows)?,
            fog: optional(lighting.fog)?,
            fog_volume: optional(lighting.fog_volume)?,
            voxels: optional(self.voxels.map(|(picture, _)| picture))?,
        })
    }

    pub fn free(mut self, plan: &mut Plan) {
        self.history.free(plan);
        let voxels = self.voxels.map(|(picture, _)| picture);
        self.imports.into_iter().chain(voxels).for_each(|texture| plan.free(texture));
    }
}
