//! What is measured. A case's name is its feature, its input and its size.

use clap::ValueEnum;
use voxlight::brdf;
use voxlight::glam::UVec2;

use super::frames::{Counted, Feature, Run};
use super::game::Action;
use super::grids::GridKind;
use super::inputs::Generated;

const HD: UVec2 = UVec2::new(1280, 720);
const FULL_HD: UVec2 = UVec2::new(1920, 1080);
const ULTRA_HD: UVec2 = UVec2::new(3840, 2160);

/// Lighting reads depth and normals, and writes diffuse and specular light: 4 bytes and three times 8.
const GI: Feature = Feature {
    name: "gi",
    options: "--reflections blurred",
    baseline: Some("--gi cones"),
    counted: Counted::Lighting,
    pixel_bytes: 28,
    is_scored: true,
};
/// The path tracer has no fog, occlusion or sun's disc to compare with. Each effect writes 8 bytes more.
const EFFECT: Feature = Feature { baseline: Some("--reflections off"), is_scored: false, ..GI };
/// A frame reads 8 bytes of visibility, and writes 16.
const RATES: Feature =
    Feature { baseline: Some("--rates off"), counted: Counted::Frame, pixel_bytes: 24, ..GI };
#[rustfmt::skip]
const FEATURES: [Feature; 13] = [
    Feature { name: "gi-fast", options: "--reflections blurred --quality fast", ..GI },
    Feature { name: "gi-high", options: "--reflections blurred --quality high", ..GI },
    Feature { name: "gi-low", options: "--reflections blurred --quality low", ..GI },
    Feature { name: "gi-ao-fog", options: "--reflections blurred --ao 1 --fog 0.02", pixel_bytes: 44, is_scored: false, ..GI },
    Feature { name: "effect-blurred", options: "--reflections blurred", ..EFFECT },
    Feature { name: "effect-sharp", options: "--reflections sharp", is_scored: true, ..EFFECT },
    Feature { name: "effect-sun", options: "--reflections off --sun-radius 1", ..EFFECT },
    Feature { name: "effect-ao", options: "--reflections off --ao 1", ..EFFECT },
    Feature { name: "effect-fog", options: "--reflections off --fog 0.02", ..EFFECT },
    Feature { name: "effect-all", options: "--reflections sharp --sun-radius 1 --ao 1 --fog 0.02", pixel_bytes: 52, ..EFFECT },
    Feature { name: "rates-foveated", options: "--rates foveated", ..RATES },
    Feature { name: "rates-adaptive", options: "--rates adaptive", ..RATES },
    Feature { name: "reference", options: "--gi reference", baseline: None, is_scored: false, ..RATES },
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
    Game(Action),
    /// The job makes its own.
    None,
}

pub enum Job {
    Frames(Run),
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
        Input::Generated(kind) => format!("{feature}/{kind:?}/{size}").to_lowercase(),
        Input::Game(action) => format!("{feature}/game-{action:?}/{size}").to_lowercase(),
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
    let frames = |feature: Feature, input, size, eyes| {
        case(
            feature.name,
            input,
            pixels(size),
            Job::Frames(Run { feature, size: size / shrink, eyes }),
        )
    };
    let grid = |name, kind, input, side: u32| {
        case(name, input, (side / shrink).to_string(), Job::Grid(kind, side / shrink))
    };

    let mut cases =
        Vec::from([HD, FULL_HD, ULTRA_HD].map(|size| frames(GI, usual(Cloister), size, 1)));
    let hard = generated(&[Foliage, Scan, Town, Slivers, Lights]);
    cases.extend(hard.into_iter().map(|input| frames(GI, input, FULL_HD, 1)));
    let actions = [Action::Still, Action::Flicker, Action::Flashes, Action::Turn, Action::Crowd];
    let games = actions.into_iter().filter(|_| !has_file);
    cases.extend(games.map(|action| frames(GI, Input::Game(action), FULL_HD, 1)));
    cases.push(frames(Feature { name: "gi-stereo", ..GI }, usual(Cloister), FULL_HD, 2));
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
