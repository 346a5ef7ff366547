//! The functions that read the tables, in each shading language.
//!
//! They are written once, in the part of WGSL that differs from HLSL and GLSL only in spelling. A
//! change of spelling keeps their names and comments, which a compiler would drop.

use voxlight_plan::Module;

use crate::{Kind, Recipe};

const TERMS_SOURCE: &str = include_str!("terms.wgsl");
const DFG_SOURCE: &str = include_str!("dfg.wgsl");

/// The importer defines `terms_texel` and the `TERMS_` values.
pub(crate) static TERMS_LOOKUP: Module = Module::new(TERMS_SOURCE);
/// The importer defines `dfg_texel` and the `DFG_` values.
pub(crate) static DFG_LOOKUP: Module = Module::new(DFG_SOURCE);

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// For wgpu, Bevy and WebGPU.
    Wgsl,
    /// For Direct3D and Unity.
    Hlsl,
    /// For OpenGL 3.3, OpenGL ES 3 and WebGL 2.
    Glsl,
}

impl Recipe {
    /// Source code that declares this table's texture, and the functions that read it.
    pub fn lookup(&self, language: Language) -> String {
        let number = |name, value: f32| format!("const {name}: f32 = {value:?};\n");
        let flag = |name, value: bool| format!("const {name}: bool = {value};\n");
        let (constants, functions) = match self.kind() {
            Kind::Terms(model) => {
                let (scale, bias) = self.log_range();
                let constants = [
                    number("TERMS_SIDE", self.side() as f32),
                    number("TERMS_LOG_SCALE", scale),
                    number("TERMS_LOG_BIAS", bias),
                    number("TERMS_EPSILON", model.epsilon()),
                ];
                (constants, TERMS_SOURCE)
            }
            Kind::Dfg(layout) => {
                let constants = [
                    number("DFG_SIDE", self.side() as f32),
                    flag("DFG_SPANNING", layout.is_spanning()),
                    flag("DFG_TRANSPOSED", layout.is_transposed()),
                    flag("DFG_HOLDS_TOTAL", layout.holds_total()),
                ];
                (constants, DFG_SOURCE)
            }
        };
        let (name, axes, channels) = (self.kind().name(), self.axes(), self.channels().join("; "));
        let source = format!("{}\n{functions}", constants.concat());
        let code: String = source.lines().map(|line| language.spell(line) + "\n").collect();
        format!(
            "// Reads voxlight's {name} table. Sample it linearly, clamped, with no sRGB and no mips.\n\
             // Axes: {axes}\n// Channels: {channels}\n\n{}\n{code}",
            language.texture().replace('$', name)
        )
    }
}

impl Language {
    /// Declares a table called `$`, and its `_texel` function.
    fn texture(self) -> &'static str {
        match self {
            Self::Wgsl => {
                "@group(0) @binding(0) var $_table: texture_2d<f32>;\n\
                 @group(0) @binding(1) var $_sampler: sampler;\n\n\
                 fn $_texel(uv: vec2f) -> vec4f {\n    \
                 return textureSampleLevel($_table, $_sampler, uv, 0.0);\n}\n"
            }
            // Unity pairs a sampler with its texture by this name.
            Self::Hlsl => {
                "Texture2D<float4> $_table;\nSamplerState sampler$_table;\n\n\
                 float4 $_texel(float2 uv) {\n    \
                 return $_table.SampleLevel(sampler$_table, uv, 0.0);\n}\n"
            }
            Self::Glsl => {
                "uniform highp sampler2D $_table;\n\n\
                 vec4 $_texel(vec2 uv) {\n    return textureLod($_table, uv, 0.0);\n}\n"
            }
        }
    }

    /// One line of the look-up functions.
    fn spell(self, line: &str) -> String {
        let (vector, constant) = match self {
            Self::Wgsl => return line.into(),
            Self::Hlsl => ("float", "static const"),
            Self::Glsl => ("vec", "const"),
        };
        let type_first = |declaration: &str| {
            let (name, ty) = declaration.split_once(": ")?;
            Some(format!("{ty} {name}"))
        };
        let function = || {
            let (name, rest) = line.strip_prefix("fn ")?.split_once('(')?;
            let (arguments, result) = rest.strip_suffix(" {")?.split_once(") -> ")?;
            let arguments: Vec<_> = arguments.split(", ").filter_map(type_first).collect();
            Some(format!("{result} {name}({}) {{", arguments.join(", ")))
        };
        let value = |keyword, spelling: &str| {
            let (declaration, value) = line.strip_prefix(keyword)?.split_once(" = ")?;
            Some(format!("{spelling} {} = {value}", type_first(declaration)?))
        };
        let line = function()
            .or_else(|| value("const ", constant))
            .or_else(|| value("    var ", "   "))
            .unwrap_or_else(|| line.into());
        (2..=4).fold(line.replace("f32", "float"), |line, width| {
            line.replace(&format!("vec{width}f"), &format!("{vector}{width}"))
        })
    }
}
