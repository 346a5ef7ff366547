//! Runs the manual's Rust. Each snippet of a page stands word for word in one of these files, among
//! the lines that give it its variables and check what it made.

#[path = "../../examples/add_gi/main.rs"]
#[expect(dead_code, reason = "its `main` takes too many frames")]
mod add_gi;
mod files;
mod lighting;
mod plans;

use std::error::Error;
use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

type Outcome = Result<(), Box<dyn Error>>;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = read_dir(Path::new(CRATE).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

/// Without what the formatter may change.
fn bare(code: &str) -> String {
    code.chars().filter(|&letter| !letter.is_whitespace() && letter != ',').collect()
}

#[test]
fn every_snippet_is_run() {
    let sources = files_in("tests/manual").chain(files_in("examples/add_gi"));
    let code: String = sources.map(|path| bare(&read_to_string(path).unwrap())).collect();
    let pages = files_in("../../docs").chain([Path::new(CRATE).join("../../README.md")]);
    let mut count = 0;
    // Bevy's snippets need Bevy, which this crate is built without.
    for page in pages.filter(|page| !page.ends_with("bevy.md")) {
        let text = read_to_string(&page).unwrap();
        let blocks = text.split("```").skip(1).step_by(2);
        let snippets = blocks.filter_map(|it| it.strip_prefix("rust").or(it.strip_prefix("wgsl")));
        // Blank lines part what runs at different times.
        for part in snippets.filter(|it| !it.contains("bevy")).flat_map(|it| it.split("\n\n")) {
            assert!(code.contains(&bare(part)), "no test runs this of {}:\n{part}", page.display());
            count += 1;
        }
    }
    assert!(count >= 20, "only {count} snippets were found");
}

#[test]
fn the_first_program_tints_its_floor_with_each_walls_colour() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("add_gi.png");
    add_gi::draw(3, path.to_str().unwrap())?;
    let picture = image::open(path)?.into_rgb8();
    let redness = |columns: std::ops::Range<u32>| -> i32 {
        let pixels = columns.flat_map(|x| (225..235).map(move |y| (x, y)));
        pixels.map(|(x, y)| picture[(x, y)].0).map(|[r, _, b]| i32::from(r) - i32::from(b)).sum()
    };
    assert!(redness(105..125) > 0 && redness(355..375) < 0);
    Ok(())
}
