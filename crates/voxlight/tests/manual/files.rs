//! The snippets that read and write files, on a rod that is thin enough for their resolutions.

use voxlight::glam::{Vec3, vec3};
use voxlight::io::{Asset, Draft, read_voxels};
use voxlight::scene::{Material, Mesh, Scene};

use crate::Outcome;

fn voxelizing() -> Outcome {
    use voxlight::voxel::{Fill, GridFit, Needs, Thickness, Triangles};
    use voxlight::{GridMaker, backend::Gpu, io};

    let asset = io::Asset::load("statue.glb")?;
    let triangles = Triangles::new(asset.scene(), Needs { inside: true, attributes: true })?;
    let layout = GridFit::resolution(256).layout(triangles.bounds())?;

    let mut maker = GridMaker::new(Gpu::open()?);
    let voxels = maker.voxelize(&triangles, layout, Fill::Solid(Thickness::Conservative))?;
    io::write_voxels("statue.vox", &voxels, |_| {})?;
    Ok(())
}

fn distance() -> Outcome {
    use voxlight::voxel::{Field, GridFit, Triangles, remesh};
    use voxlight::{GridMaker, backend::Gpu, glam::DVec3, io};

    let asset = io::Asset::load("soup.glb")?;
    let triangles = Triangles::for_field(asset.scene(), Field::default(), None)?;
    let layout = GridFit { padding: 3, ..GridFit::resolution(512) }.layout(triangles.bounds())?;

    let mut maker = GridMaker::new(Gpu::open()?);
    let band = maker.band(&triangles, layout, 3.0)?;
    io::Draft::band("soup.vdb", &band, |_| {})?.commit()?;
    io::Draft::mesh("closed.ply", &remesh(&band))?.commit()?;
    let found = maker.closest(&triangles, &[DVec3::ZERO])?;
    assert_eq!(found.distances.len(), 1);
    Ok(())
}

fn formats() -> Outcome {
    use voxlight::io::{Asset, read_voxels, write_voxels};

    let mut asset = Asset::load("fox.glb")?;
    asset.pose(0.5);
    let scene = asset.scene();

    let grid = read_voxels("castle.vox")?;
    write_voxels("castle.glb", &grid, |share| eprintln!("{:.0}%", 100.0 * share))?;
    assert_eq!(scene.triangle_count(), 12);
    Ok(())
}

/// No other test here depends on the working directory.
#[test]
fn grids_and_fields_come_from_files_and_go_to_them() -> Outcome {
    let folder = tempfile::tempdir()?;
    std::env::set_current_dir(&folder)?;
    let mut rod = Scene::default();
    rod.add(Mesh::cuboid(Vec3::ZERO, vec3(1.0, 0.02, 0.02)), Material::default());
    for name in ["statue.glb", "soup.glb", "fox.glb"] {
        Draft::mesh(name, &rod)?.commit()?;
    }
    voxelizing()?;
    assert_eq!(read_voxels("statue.vox")?.bits.layout.dims.max_element(), 256);
    distance()?;
    std::fs::rename("statue.vox", "castle.vox")?;
    formats()?;
    assert!((Asset::load("closed.ply")?.scene().bounds().size().x - 1.0).abs() < 0.01);
    assert!(Asset::load("castle.glb")?.scene().triangle_count() > 0);
    Ok(std::env::set_current_dir(crate::CRATE)?)
}
