//! What the process keeps of a mesh, as its allocator sees it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_voxlight::prelude::*;

use crate::*;

/// A prime, so that a block with an item for each vertex stands out from those of other tests.
const VERTICES: usize = 100_003;

/// Counts the live bytes in such blocks.
struct Watcher(AtomicUsize);

#[global_allocator]
static WATCHER: Watcher = Watcher(AtomicUsize::new(0));

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size().is_multiple_of(VERTICES) {
            self.0.fetch_add(layout.size(), Ordering::Relaxed);
        }
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if layout.size().is_multiple_of(VERTICES) {
            self.0.fetch_sub(layout.size(), Ordering::Relaxed);
        }
        // SAFETY: likewise.
        unsafe { System.dealloc(block, layout) }
    }
}

fn bytes_per_vertex() -> usize {
    WATCHER.0.load(Ordering::Relaxed) / VERTICES
}

/// A roof that uses four of its vertices, and that Bevy keeps only on the GPU.
fn padded_roof() -> Mesh {
    let corner = |index: usize| Vec3::new([-1.0, 1.0][index % 2], 0.0, [-1.0, 1.0][index / 2 % 2]);
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter((0..VERTICES).map(corner)),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; VERTICES])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, vec![Vec2::ZERO; VERTICES])
        .with_inserted_indices(Indices::U32(vec![0, 2, 1, 1, 2, 3]))
}

#[test]
fn no_copy_of_a_mesh_is_kept_while_lighting_is_off() {
    on_stage(|app| {
        let camera = app.floor_in_view();
        app.edit(camera).remove::<Voxlight>();
        app.place(padded_roof(), glowing(Vec3::ONE), ROOF);
        assert_eq!(bytes_per_vertex(), 32, "Bevy's own, until it is extracted");
        app.run(4);
        assert_eq!(bytes_per_vertex(), 0, "before lighting has been on");

        app.edit(camera).insert(Voxlight::default());
        app.assert_roof("read back", Vec3::ONE);
        assert_eq!(bytes_per_vertex(), 20, "the positions and coordinates for an emission map");

        app.edit(camera).remove::<Voxlight>();
        app.run(4);
        assert_eq!(bytes_per_vertex(), 0, "after it has been on");
    });
}
