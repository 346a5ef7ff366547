//! Sheets: thin walls that transmit light, straight on as glass does or diffusely as a leaf does.
//!
//! A sheet blocks links as any triangle does. Beside each surfel is kept which of its links only
//! sheets cross, so glass on a wall opens no hole in it. A scene with no sheet keeps nothing.

use glam::UVec2;
use voxlight_plan::{
    Binding, Format, Groups, Kernel, Module, Plan, Texture, TextureDesc, shared_struct, wgsl,
};

use super::Surface;

/// Surfels in a row of the texture.
const SHEET_ROW: u32 = 4096;
pub(super) const SHEET_THREADS: u32 = 256;

shared_struct! {
    /// Integer sums over a surfel's faces. They borrow its `Surface`, before that is summed.
    struct SheetSums {
        /// The links that something opaque crosses. The rest count only the others.
        opaque: [u32; 2],
        crossings: u32,
        specular: u32,
        passed: [u32; 3],
        diffused: [u32; 3],
        padding: [u32; 6],
    }
}
const _: () = assert!(size_of::<SheetSums>() == size_of::<Surface>());

pub(crate) static SHEET: Module = wgsl!("sheet.wgsl");
pub(super) static SHEET_SUMS: Module = wgsl!("sums.wgsl");
static ACCUMULATING: Module = wgsl!("accumulate.wgsl");
static PUBLISHING: Module = wgsl!("publish.wgsl");

pub(super) static ACCUMULATE: Kernel = Kernel::new("accumulate_sheets", &ACCUMULATING);
pub(super) static ACCUMULATE_OVERFLOW: Kernel = Kernel::new("walk_overflow", &ACCUMULATING);
pub(super) static PUBLISH: Kernel = Kernel::new("publish_sheets", &PUBLISHING);
pub(super) static COPY: Kernel = Kernel::new("copy_sheets", &PUBLISHING);

/// What rays read. It is a texture, since their kernels can bind no further buffer.
pub(super) struct Sheets {
    texture: Texture,
    rows: u32,
}

fn desc(rows: u32) -> TextureDesc {
    TextureDesc::image(
        UVec2::new(SHEET_ROW * rows.min(1), rows).max(UVec2::ONE),
        Format::Rgba32Uint,
    )
}

impl Sheets {
    pub fn new(plan: &mut Plan) -> Self {
        Self { texture: plan.create_texture("sheets", desc(0)), rows: 0 }
    }

    pub fn exist(&self) -> bool {
        self.rows > 0
    }

    /// Makes room for `surfels`, and keeps what is there.
    pub fn fit(&mut self, plan: &mut Plan, surfels: u32) {
        let rows = surfels.div_ceil(SHEET_ROW);
        if rows <= self.rows {
            return;
        }
        let grown = Self { texture: plan.create_texture("sheets", desc(rows)), rows };
        let old = std::mem::replace(self, grown);
        if old.exist() {
            (plan.dispatch(&COPY).bind_all(&[old.input(), self.output()]))
                .run(Groups::folded(old.rows * SHEET_ROW / SHEET_THREADS));
        }
        old.free(plan);
    }

    pub fn input(&self) -> Binding {
        ("sheets", self.texture.into())
    }

    pub fn output(&self) -> Binding {
        ("sheets_out", self.texture.into())
    }

    pub fn bytes(&self) -> u64 {
        16 * u64::from(SHEET_ROW * self.rows)
    }

    pub fn free(self, plan: &mut Plan) {
        plan.free(self.texture);
    }
}
