//! The Rust side of `overhead.py`. For each resolution on standard input, it voxelizes the file
//! and prints the seconds until the grid was made, and until it had been copied to an array.

use std::time::Instant;

use voxlight::io::{Asset, LoadOptions, write_voxel_array};
use voxlight::voxel::{Fill, GridFit, Needs, Thickness, Triangles};
use voxlight::{GridMaker, backend::Gpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a mesh file")?;
    let mut maker = GridMaker::new(Gpu::open()?);
    for line in std::io::stdin().lines() {
        let (fit, start) = (GridFit::resolution(line?.parse()?), Instant::now());
        let scene = Asset::load_with(&path, LoadOptions { images: false })?.into_scene();
        let triangles = Triangles::new(&scene, Needs::default())?;
        drop(scene);
        let layout = fit.layout(triangles.bounds())?;
        let grid = maker.voxelize(&triangles, layout, Fill::Surface(Thickness::Conservative))?;
        let made = start.elapsed();
        let mut array = vec![0; layout.dims.as_usizevec3().element_product()];
        write_voxel_array(&mut array[..], &grid.bits, |_| {})?;
        std::hint::black_box(&array);
        println!("{} {}", made.as_secs_f64(), start.elapsed().as_secs_f64());
    }
    Ok(())
}
