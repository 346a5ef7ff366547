//! Which table to bake, and what its axes and channels mean.

use voxlight_scene::Precision;

/// The most texels on a side: the table then fills 64 MiB.
pub const MAX_SIDE: u32 = 2048;

/// The formulas that a `terms` table holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// GGX and height-correlated Smith, with no approximation.
    #[default]
    Exact,
    /// As Unity's Standard shader has them: duller highlights and a linear Smith term.
    Unity,
}

/// How a `dfg` table is arranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// A, B, sheen and A + B, over n·v and roughness.
    #[default]
    Full,
    /// A and B, over n·v and roughness.
    Bevy,
    /// B, A + B and sheen, over n·v and roughness.
    Filament,
    /// A and B, over roughness and n·v.
    Three,
    /// HDRP's: B, A + B and Disney's diffuse, over √(n·v) and roughness, both ends included.
    Unity,
}

/// A kind of table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The four terms of a direct light, one to a channel.
    Terms(Model),
    /// What a lobe reflects of uniform light: the split sum.
    Dfg(Layout),
}

/// A table's size was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a table must have 2 to {MAX_SIDE} texels on a side, not {0}")]
pub struct SideError(pub u32);

/// All that decides a table's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub(crate) kind: Kind,
    pub(crate) side: u32,
    pub(crate) precision: Precision,
}

impl Model {
    /// Added under the visibility term's fraction.
    pub(crate) fn epsilon(self) -> f32 {
        if self == Self::Unity { 1e-5 } else { 0.0 }
    }
}

impl Layout {
    pub(crate) fn is_spanning(self) -> bool {
        self == Self::Unity
    }

    pub(crate) fn is_transposed(self) -> bool {
        self == Self::Three
    }

    pub(crate) fn holds_total(self) -> bool {
        matches!(self, Self::Filament | Self::Unity)
    }
}

impl Kind {
    /// `terms` or `dfg`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Terms(_) => "terms",
            Self::Dfg(_) => "dfg",
        }
    }

    /// Whether the engine that it is for takes a picture's bottom row as v = 0.
    pub fn is_bottom_up(self) -> bool {
        matches!(
            self,
            Self::Terms(Model::Unity) | Self::Dfg(Layout::Filament | Layout::Three | Layout::Unity)
        )
    }
}

impl Recipe {
    /// A square table of `side` texels, rounded to `precision`.
    pub fn new(kind: Kind, side: u32, precision: Precision) -> Result<Self, SideError> {
        let recipe = Self { kind, side, precision };
        (2..=MAX_SIDE).contains(&side).then_some(recipe).ok_or(SideError(side))
    }

    /// Which table it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Texels along each side.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// log2 D is the stored value times the first, plus the second. It runs from −20.3 to 17.
    pub(crate) fn log_range(&self) -> (f32, f32) {
        if self.precision.steps().is_some() { (38.0, -21.0) } else { (1.0, 0.0) }
    }

    /// What the texture coordinates stand for.
    pub fn axes(&self) -> &'static str {
        match self.kind {
            Kind::Terms(_) => "each channel has its own; texel i holds i / (size - 1)",
            Kind::Dfg(Layout::Unity) => {
                "u = sqrt(n.v), v = perceptual roughness; texel i holds i / (size - 1)"
            }
            Kind::Dfg(Layout::Three) => {
                "u = perceptual roughness, v = n.v; texel i holds (i + 0.5) / size"
            }
            Kind::Dfg(_) => "u = n.v, v = perceptual roughness; texel i holds (i + 0.5) / size",
        }
    }

    /// What each channel holds.
    pub fn channels(&self) -> Vec<String> {
        const A: &str = "A, the scale on f0 (GGX, height-correlated Smith)";
        const B: &str = "B, the scale on f90 (GGX, height-correlated Smith)";
        const TOTAL: &str = "A + B, for multiple scattering";
        let sheen = match self.precision.steps() {
            Some(_) => "sheen albedo (Charlie, Neubelt), clipped to 1",
            None => "sheen albedo (Charlie, Neubelt)",
        };
        let channels = match self.kind {
            Kind::Terms(model) => return self.terms_channels(model),
            Kind::Dfg(Layout::Full) => vec![A, B, sheen, TOTAL],
            Kind::Dfg(Layout::Bevy | Layout::Three) => vec![A, B],
            Kind::Dfg(Layout::Filament) => vec![B, TOTAL, sheen],
            Kind::Dfg(Layout::Unity) => vec![B, TOTAL, "Disney diffuse albedo / 1.03571 - 0.5"],
        };
        channels.into_iter().map(Into::into).collect()
    }

    fn terms_channels(&self, model: Model) -> Vec<String> {
        let (root, distribution) = match model {
            Model::Exact => ("sqrt(v^2 (1 - u^4) + u^4)", "GGX"),
            Model::Unity => ("v (1 - u^2) + u^2", "Unity Standard's GGX"),
        };
        let stored = match self.log_range() {
            (1.0, _) => "log2 D".into(),
            (scale, bias) => format!("(log2 D + {}) / {scale}", -bias),
        };
        vec![
            format!("Smith's root {root}, at u = perceptual roughness, v = a cosine"),
            format!(
                "{stored} of {distribution}, at u = perceptual roughness, v = (1 - n.h^2)^(1/4)"
            ),
            "Schlick's weight (1 - u)^5, at u = l.h".into(),
            "0.4 of Disney's factor for one direction, at u = its cosine, v = fd90 / 2.5".into(),
        ]
    }
}
