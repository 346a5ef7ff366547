//! `.vox`, `.binvox` and baked scenes.
#![no_main]

use voxlight_fuzz::{check_error, write};
use voxlight_gi::{Baked, Gi, Settings};
use voxlight_scene::Scene;

// Byte offsets in a baked scene.
const CHECKSUM: usize = 12;
const BODY: usize = 16;
const FINGERPRINT: usize = 108;
const INSTANCE_COUNT: usize = 112;
const INSTANCES: usize = 124;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.starts_with(b"VOXL") {
        check_baked(bytes.to_vec());
    } else {
        check_grid(if bytes.starts_with(b"VOX") { "a.vox" } else { "a.binvox" }, bytes);
    }
});

fn check_grid(name: &str, bytes: &[u8]) {
    match voxlight_io::read_voxels(write(name, bytes)) {
        // Far-flung models make a vast, empty grid that is quick to read but slow to check.
        Ok(grid) if grid.bits.words.len() > 1 << 16 => {}
        Ok(grid) => {
            assert!(grid.bits.voxels().all(|voxel| voxel.cmplt(grid.bits.layout.dims).all()));
            assert!([0, grid.bits.count()].contains(&(grid.colors.len() as u64)));
        }
        Err(error) => check_error(error),
    }
}

/// Mends the checksum first, or no changed input would get past it.
fn read_baked(bytes: &mut [u8]) -> Option<Baked> {
    if let Some(checksum) = bytes.get(BODY..).map(crc32fast::hash) {
        bytes[CHECKSUM..BODY].copy_from_slice(&checksum.to_le_bytes());
    }
    Baked::from_bytes(bytes).ok()
}

/// Reads the file, and plans a frame with it.
fn check_baked(mut bytes: Vec<u8>) {
    let Some(baked) = read_baked(&mut bytes) else { return };
    assert_eq!(baked.to_bytes(), bytes);
    // With no instances and a fingerprint of 0, it belongs to the empty scene.
    bytes.drain(INSTANCES..INSTANCES + size_of_val(baked.instances()));
    bytes[FINGERPRINT..INSTANCE_COUNT + 4].fill(0);
    let baked = read_baked(&mut bytes).unwrap();
    let settings = Settings { cells: 16, ..Settings::default() };
    let mut gi = Gi::new(settings, Default::default()).unwrap();
    gi.add_baked_scene(&Scene::default(), &baked).unwrap();
    // It may be refused as too large.
    gi.update(Default::default()).ok();
}
