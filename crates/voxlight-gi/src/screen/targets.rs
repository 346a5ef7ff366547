//! The textures and buffers that one stage of a view owns.

use glam::UVec2;
use voxlight_plan::{Buffer, Format, Plan, Resource, Texture, TextureDesc};

/// `T`, made for a `Shape` and made again, zeroed, when that changes.
#[derive(Debug)]
pub(crate) struct Targets<Shape, T> {
    current: Option<(Shape, T)>,
    owned: Vec<(Resource, u64)>,
}

impl<Shape, T> Default for Targets<Shape, T> {
    fn default() -> Self {
        Self { current: None, owned: Vec::new() }
    }
}

impl<Shape: PartialEq, T> Targets<Shape, T> {
    pub fn fit(
        &mut self,
        plan: &mut Plan,
        shape: Shape,
        make: impl FnOnce(&mut Allocator) -> T,
    ) -> &T {
        if !self.has_shape(&shape) {
            self.free(plan);
        }
        let owned = &mut self.owned;
        &self.current.get_or_insert_with(|| (shape, make(&mut Allocator { plan, owned }))).1
    }

    pub fn has_shape(&self, shape: &Shape) -> bool {
        self.current.as_ref().is_some_and(|(current, _)| current == shape)
    }

    pub fn bytes(&self) -> u64 {
        self.owned.iter().map(|&(_, bytes)| bytes).sum()
    }

    pub fn free(&mut self, plan: &mut Plan) {
        self.current = None;
        self.owned.drain(..).for_each(|(resource, _)| plan.free(resource));
    }
}

/// What one frame writes and the next reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct History<T>([T; 2]);

impl<T: Copy> History<T> {
    /// The one that the frame at `sequence` writes. With no history that is always 0.
    pub fn current(&self, sequence: u32) -> T {
        self.0[sequence as usize % 2]
    }

    pub fn previous(&self, sequence: u32) -> T {
        self.0[1 - sequence as usize % 2]
    }
}

pub(crate) struct Allocator<'a> {
    plan: &'a mut Plan,
    owned: &'a mut Vec<(Resource, u64)>,
}

impl Allocator<'_> {
    pub fn texture(&mut self, label: &'static str, desc: TextureDesc) -> Texture {
        let texture = self.plan.create_texture(label, desc);
        self.owned.push((texture.into(), desc.bytes()));
        texture
    }

    /// With no size it is one texel, so that kernels can still bind it.
    pub fn image(
        &mut self,
        label: &'static str,
        size: impl Into<Option<UVec2>>,
        format: Format,
    ) -> Texture {
        self.texture(label, TextureDesc::image(size.into().unwrap_or(UVec2::ONE), format))
    }

    /// `each` bytes for every place of a grid.
    pub fn buffer(&mut self, label: &'static str, grid: UVec2, each: usize) -> Buffer {
        let buffer =
            self.plan.create_buffer(label, grid.as_u64vec2().element_product() * each as u64);
        self.owned.push((buffer.into(), buffer.size()));
        buffer
    }

    /// Unless it `is_kept`, the previous image is one black texel.
    pub fn history(
        &mut self,
        label: &'static str,
        size: Option<UVec2>,
        format: Format,
        is_kept: bool,
    ) -> History<Texture> {
        History([size, size.filter(|_| is_kept)].map(|size| self.image(label, size, format)))
    }

    pub fn texture_history(&mut self, label: &'static str, desc: TextureDesc) -> History<Texture> {
        History([(); 2].map(|()| self.texture(label, desc)))
    }

    pub fn buffer_history(
        &mut self,
        label: &'static str,
        grid: UVec2,
        each: usize,
    ) -> History<Buffer> {
        History([(); 2].map(|()| self.buffer(label, grid, each)))
    }
}
