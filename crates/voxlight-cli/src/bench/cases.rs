//! What is measured. A case's name is its feature, its input and its size.

use clap::ValueEnum;
use voxlight::brdf;
use voxlight::glam::UVec2;

use super::frames::{Counted, Shoot};
use super::grids::GridKind;
use super::inputs::Generated;

const HD: UVec2 = UVec2::new(1280, 720);
const FULL_HD: UVec2 = UVec2::new(1920, 1080);
const ULTRA_HD: UVec2 = UVec2::new(3840, 2160);

const TEXTBOOK: Option<&str> = Some("--gi textbook");
const NO_EFFECT: Option<&str> = Some("--reflections off");
const FULL_RATE: Option<&str> = Some("--rates off");

/// A feature's name, its options in `voxlight render` and those of its baseline, what is counted,
/// and the bytes that this must read and write for each pixel.
type Feature = (&'static str, &'static str, Option<&'static str>, Counted, u32);

/// Lighting reads depth and normals, and writes diffuse and specular light: 4 bytes and three times 8.
const GI: Feature = ("gi", "--reflections blurred", TEXTBOOK, Counted::Lighting, 28);
/// Each effect writes 8 bytes more. A frame reads 8 of visibility, and writes 16.
#[rustfmt::skip]
const FEATURES: [Feature; 13] = [
    ("gi-fast", "--reflections blurred --quality fast", TEXTBOOK, Counted::Lighting, 28),
    ("gi-high", "--reflections blurred --quality high", TEXTBOOK, Counted::Lighting, 28),
    ("gi-grid", "--reflections blurred --gi grid", TEXTBOOK, Counted::Lighting, 28),
    ("gi-ao-fog", "--reflections blurred --ao 1 --fog 0.02", TEXTBOOK, Counted::Lighting, 44),
    ("effect-blurred", "--reflections blurred", NO_EFFECT, Counted::Lighting, 28),
    ("effect-sharp", "--reflections sharp", NO_EFFECT, Counted::Lighting, 28),
    ("effect-sun", "--reflections off --sun-radius 1", NO_EFFECT, Counted::Lighting, 28),
    ("effect-ao", "--reflections off --ao 1", NO_EFFECT, Counted::Lighting, 28),
    ("effect-fog", "--reflections off --fog 0.02", NO_EFFECT, Counted::Lighting, 28),
    ("effect-all", "--reflections sharp --sun-radius 1 --ao 1 --fog 0.02", NO_EFFECT, Counted::Lighting, 52),
    ("rates-foveated", "--rates foveated", FULL_RATE, Counted::Frame, 24),
    ("rates-adaptive", "--rates adaptive", FULL_RATE, Counted::Frame, 24),
    ("reference", "--gi reference", None, Counted::Frame, 24),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scale {
    /// An eighth of each side, smaller scenes and few frames
    Small,
    /// The sizes that a GPU is used at
    Full,
}

impl Scale {
    pub fn choose<T>(self, small: T, full: T) -> T {
        if self == Self::Small { small } else { full }
    }

    /// Runs of a job that has no frames.
    pub fn repeats(self) -> usize {
        self.choose(3, 21)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    File,
    Generated(Generated),
    /// The job makes its own.
    None,
}

pub enum Job {
    Frames(Shoot),
    /// Voxels along the longest side.
    Grid(GridKind, u32),
    Dig(u32),
    RateImage(UVec2),
    Table(brdf::Kind, u32),
}

pub struct Case {
    pub name: String,
    pub input: Input,
    pub job: Job,
}

fn case(feature: &str, input: Input, size: String, job: Job) -> Case {
    let name = match input {
        Input::File => format!("{feature}/file/{size}"),
        Input::Generated(kind) => {
            format!("{feature}/{}/{size}", format!("{kind:?}").to_lowercase())
        }
        Input::None => format!("{feature}/{size}"),
    };
    Case { name, input, job }
}

/// With a file, only the cases that take an input.
pub fn all(scale: Scale, has_file: bool) -> Vec<Case> {
    use Generated::{Cloister, Foliage, Lights, Scan, Slivers, Statue, Town};
    let shrink = scale.choose(8, 1);
    let generated = |kinds: &[Generated]| -> Vec<_> {
        kinds.iter().filter(|_| !has_file).map(|&kind| Input::Generated(kind)).collect()
    };
    let usual = |kind| if has_file { Input::File } else { Input::Generated(kind) };
    let pixels = |size: UVec2| format!("{}x{}", size.x / shrink, size.y / shrink);
    let frames = |(name, options, baseline, counted, pixel_bytes): Feature, input, size, eyes| {
        let shoot = Shoot { options, baseline, counted, pixel_bytes, size: size / shrink, eyes };
        case(name, input, pixels(size), Job::Frames(shoot))
    };
    let grid = |name, kind, input, side: u32| {
        case(name, input, (side / shrink).to_string(), Job::Grid(kind, side / shrink))
    };

    let mut cases =
        Vec::from([HD, FULL_HD, ULTRA_HD].map(|size| frames(GI, usual(Cloister), size, 1)));
    let hard = generated(&[Foliage, Scan, Town, Slivers, Lights]);
    cases.extend(hard.into_iter().map(|input| frames(GI, input, FULL_HD, 1)));
    cases.push(frames(("gi-stereo", GI.1, GI.2, GI.3, GI.4), usual(Cloister), FULL_HD, 2));
    // On a software adapter the voxels take most of a frame, so a second size would tell little.
    let sizes = scale.choose(&[FULL_HD][..], &[FULL_HD, ULTRA_HD]);
    for feature in FEATURES {
        cases.extend(sizes.iter().map(|&size| frames(feature, usual(Cloister), size, 1)));
    }
    for input in
        [usual(Statue)].into_iter().chain(generated(&[Scan, Cloister, Foliage, Town, Slivers]))
    {
        cases
            .extend([256, 1024, 2048].map(|side| grid("voxelize", GridKind::Surface, input, side)));
    }
    for (name, kind, sides) in [
        ("voxelize-solid", GridKind::Solid, [256, 1024]),
        ("voxelize-color", GridKind::Colors, [256, 1024]),
        ("sdf", GridKind::Distance, [128, 512]),
    ] {
        cases.extend(sides.map(|side| grid(name, kind, usual(Statue), side)));
    }
    if has_file {
        return cases;
    }
    let sided = |name, side: u32, job: &dyn Fn(u32) -> Job| {
        case(name, Input::None, (side / shrink).to_string(), job(side / shrink))
    };
    cases.extend([256, 512].map(|side| sided("dig", side, &Job::Dig)));
    let rate_image =
        |size| case("rate-image", Input::None, pixels(size), Job::RateImage(size / shrink));
    cases.extend([FULL_HD, ULTRA_HD].map(rate_image));
    for (name, kind) in [
        ("table-dfg", brdf::Kind::Dfg(brdf::Layout::Bevy)),
        ("table-terms", brdf::Kind::Terms(brdf::Model::Exact)),
    ] {
        cases.extend([128, 2048].map(|side| sided(name, side, &|side| Job::Table(kind, side))));
    }
    cases
}
