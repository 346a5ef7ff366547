//! What a host tells of one view in one frame.

use glam::{DAffine3, DVec3, Mat4, UVec2, Vec2};
use voxlight_gi::{Effects, Viewpoint, VoxelView};
use voxlight_scene::Bounds;
use wgpu::{TextureDimension, TextureSampleType, TextureUsages, TextureView};

use super::{Error, Input, TextureFault};

/// A camera and what it sees. Make it with [`Self::new`], and set the fields that you have.
///
/// Each view shows the first mip of its texture, and all but the fog grid are of one size.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ViewInput<'a> {
    /// The depth buffer, or its values in any float texture. If it has a stencil, give a view of
    /// its depth aspect.
    pub depth: &'a TextureView,
    /// The camera's pose, with no scale. It looks along its −z.
    pub world_from_view: DAffine3,
    /// The projection that drew `depth`, jitter included, with depth from 0 to 1 either way round.
    pub clip_from_view: Mat4,
    /// World-space unit normals in xyz. In w, perceptual roughness, or −1 where there is no specular
    /// lobe. Without it normals come from depth, and there is no specular light.
    pub normals: Option<&'a TextureView>,
    /// Motion vectors, and the scale that turns them into pixels from this frame to the last, with y
    /// downward. Without them only the camera is taken to move, and light lags on things that do.
    pub motion: Option<(&'a TextureView, Vec2)>,
    /// With it, bounces and mirrors have detail that is finer than voxels.
    pub last_picture: Option<LastPicture<'a>>,
    /// The part of the textures, from the top left, that this frame fills, if that is not all.
    pub viewport: Option<UVec2>,
    /// Where detail is finest, if not around the camera or what it looks at.
    pub focus: Option<DVec3>,
    /// Occlusion, soft shadows and fog. Their textures come from `last_picture` and `fog_grid`.
    pub effects: Effects,
    /// The shape of the effects' fog: a filterable 3D texture of densities, and the box that it fills.
    pub fog_grid: Option<(&'a TextureView, Bounds)>,
    /// Asks for [`ViewLight::voxels`](crate::ViewLight::voxels).
    pub voxels: Option<VoxelView>,
}

/// The host's last frame of a view, as [`ScreenLight`](voxlight_gi::ScreenLight) describes it.
#[derive(Clone, Copy, Debug)]
pub struct LastPicture<'a> {
    /// Linear colour, before fog, tone mapping and overlays.
    pub color: &'a TextureView,
    /// The factor by which it differs from radiance.
    pub exposure: f32,
    /// This frame's base colour and, in alpha, metalness.
    pub metal: Option<&'a TextureView>,
}

impl<'a> ViewInput<'a> {
    /// A view that has only depth.
    pub fn new(depth: &'a TextureView, world_from_view: DAffine3, clip_from_view: Mat4) -> Self {
        Self {
            depth,
            world_from_view,
            clip_from_view,
            normals: None,
            motion: None,
            last_picture: None,
            viewport: None,
            focus: None,
            effects: Effects::default(),
            fog_grid: None,
            voxels: None,
        }
    }

    pub(super) fn size(&self) -> UVec2 {
        extent(self.depth)
    }

    pub(super) fn viewpoint(&self) -> Viewpoint {
        let Self { world_from_view, clip_from_view, .. } = *self;
        self.focus.map_or(Viewpoint { world_from_view, clip_from_view }, Viewpoint::at)
    }

    /// In the order of [`Input`].
    pub(super) fn textures(&self) -> [(Input, Option<&'a TextureView>); 6] {
        [
            (Input::Depth, Some(self.depth)),
            (Input::Normals, self.normals),
            (Input::Motion, self.motion.map(|(vectors, _)| vectors)),
            (Input::LastPicture, self.last_picture.map(|picture| picture.color)),
            (Input::Metal, self.last_picture.and_then(|picture| picture.metal)),
            (Input::FogGrid, self.fog_grid.map(|(densities, _)| densities)),
        ]
    }

    /// Names the common mistakes, at which wgpu would panic.
    pub(super) fn validate(&self) -> Result<(), Error> {
        let faults = self.textures().map(|(input, view)| Some((input, self.fault(input, view?)?)));
        let first = faults.into_iter().flatten().next();
        first.map_or(Ok(()), |(input, fault)| Err(Error::Texture(input, fault)))
    }

    fn fault(&self, input: Input, view: &TextureView) -> Option<TextureFault> {
        let texture = view.texture();
        let is_volume = texture.dimension() == TextureDimension::D3;
        let has_shape = match input {
            Input::FogGrid => is_volume,
            _ => !is_volume && extent(view) == self.size(),
        };
        let has_integers = matches!(
            texture.format().sample_type(None, None),
            Some(TextureSampleType::Uint | TextureSampleType::Sint)
        );
        let rules = [
            (texture.usage().contains(TextureUsages::TEXTURE_BINDING), TextureFault::NotBindable),
            (texture.sample_count() == 1, TextureFault::Multisampled),
            (!has_integers, TextureFault::NotFloat),
            (has_shape, TextureFault::Shape),
        ];
        rules.into_iter().find_map(|(holds, fault)| (!holds).then_some(fault))
    }
}

fn extent(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}
