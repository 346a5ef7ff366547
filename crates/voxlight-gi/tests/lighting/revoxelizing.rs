//! Voxelizing only what changed gives the very voxels that voxelizing everything does.

use glam::{DAffine3, DQuat, DVec3, Vec3};
use voxlight_gi::{Settings, VoxelSize};
use voxlight_plan::Resource;
use voxlight_scene::{Material, Mesh};

use crate::rig::Rig;
use crate::scenes::*;

const MOVERS: usize = 6;

/// The words of a `Surface` that count faces and lines. Its colour and plane may round another way
/// once the camera has moved the reference point.
const COUNTS: [usize; 4] = [3, 9, 10, 11];

/// For each half of a cell, its links, and then the faces and counts of its surfels.
fn read_voxels(rig: &mut Rig) -> Vec<Vec<u32>> {
    let [cells, surfels, surfaces] = ["cells", "surfels", "surfaces"].map(|wanted| {
        let found = rig.gi.bindings().iter().find(|(name, _)| *name == wanted);
        let Some(&(_, Resource::Buffer(buffer))) = found else { panic!("no buffer of {wanted}") };
        let readback = rig.gi.plan().read_buffer(buffer, 0..buffer.size());
        rig.gpu.run(rig.gi.plan()).unwrap();
        bytemuck::pod_collect_to_vec::<u8, u32>(readback.bytes().unwrap())
    });
    let surface_words = surfaces.len() / (surfels.len() / 4);
    let half = |half: &[u32]| {
        let mut words = vec![half[0], half[1], half[2], half[3] >> 31];
        let mut index = (half[3] << 1 >> 1) as usize;
        while index != 0 {
            let surfel = &surfels[4 * index..];
            words.extend([surfel[0], surfel[1], surfel[2] & 7]);
            words.extend(COUNTS.map(|word| surfaces[surface_words * index + word]));
            index = (surfel[2] << 1 >> 4) as usize;
        }
        words
    };
    cells.chunks(4).map(half).collect()
}

/// Until no level is waiting.
fn catch_up(rig: &mut Rig, focus: DVec3) {
    while {
        rig.gi.update(focus).unwrap();
        rig.gi.stats().voxelized_bricks > 0
    } {}
    rig.gpu.run(rig.gi.plan()).unwrap();
}

#[test]
fn things_that_tumble_past_a_moving_camera_leave_the_voxels_of_a_whole_update() {
    let glass = Material { transmission: 1.0, ..grey(0.8) };
    let movers = [grey(0.2), glowing(0.5, 3.0), glass].into_iter().cycle().take(MOVERS);
    let still = [
        (room([-3.0, 0.0, -3.0], [3.0, 2.0, 3.0]), grey(0.5)),
        (Mesh::quad(Vec3::Y, Vec3::new(2.0, 0.6, 0.3), Vec3::new(0.2, 0.3, 2.0)), grey(0.7)),
        (Mesh::sphere(Vec3::Y, 0.9, 48), grey(0.3)),
    ];
    let parts = movers.map(|material| (block([-0.3, -0.1, -0.02], [0.3, 0.1, 0.02]), material));
    let settings = Settings {
        cells: 16,
        voxel_size: VoxelSize::Exact(0.04),
        relight_budget: 1,
        ..Settings::default()
    };
    let mut rig = Rig::with(scene(parts.chain(still)), settings);
    let mut random = fastrand::Rng::with_seed(20);
    let mut point = || DVec3::from_array([2.0, 1.0, 2.0].map(|it| it * (2.0 * random.f64() - 1.0)));
    for round in 0..6 {
        let focus = point() + DVec3::Y;
        catch_up(&mut rig, focus);
        for mover in 0..MOVERS {
            let turn = DQuat::from_scaled_axis(point());
            let place = (focus + 0.5 * point())
                .clamp(DVec3::new(-2.6, 0.4, -2.6), DVec3::new(2.6, 1.6, 2.6));
            rig.place(mover, DAffine3::from_rotation_translation(turn, place));
        }
        catch_up(&mut rig, focus);
        let in_parts = read_voxels(&mut rig);

        // The room's box holds everything.
        rig.gi.update_material(rig.ids.materials[MOVERS], &grey(0.5)).unwrap();
        catch_up(&mut rig, focus);
        let whole = read_voxels(&mut rig);
        assert!(whole.iter().filter(|half| half.len() > 4).count() > 1000);
        let differing = in_parts.iter().zip(&whole).filter(|(a, b)| a != b).count();
        assert_eq!(differing, 0, "in round {round}");
    }
}
