//! WGSL modules, and the linker that joins them into kernels.

use std::collections::HashSet;

use crate::Layout;

const OWN_CRATES: [&str; 7] = [
    "voxlight",
    "voxlight_brdf",
    "voxlight_gi",
    "voxlight_plan",
    "voxlight_render",
    "voxlight_voxel",
    "voxlight_vrs",
];

/// A piece of WGSL and what it depends on. [`wgsl!`](crate::wgsl) makes one from a file.
///
/// Declare each resource on one line with no `@group` or `@binding`: the linker numbers them, and
/// plans bind them by name. WGSL resolves names across the whole program, so a module may call a
/// function that its importer defines. That is how generic kernels take their hooks.
#[derive(Debug)]
pub struct Module {
    source: &'static str,
    imports: &'static [&'static Module],
    structs: &'static [Layout],
    atomic_structs: &'static [Layout],
    constants: &'static [(&'static str, u32)],
    /// The Rust module whose [`wgsl!`](crate::wgsl) made it, if any.
    home: &'static str,
}

impl Module {
    /// A module with no dependencies.
    pub const fn new(source: &'static str) -> Self {
        Self { source, imports: &[], structs: &[], atomic_structs: &[], constants: &[], home: "" }
    }

    /// Links these modules in too, each once.
    pub const fn imports(mut self, imports: &'static [&'static Module]) -> Self {
        self.imports = imports;
        self
    }

    /// Declares these Rust structs to WGSL.
    pub const fn structs(mut self, structs: &'static [Layout]) -> Self {
        self.structs = structs;
        self
    }

    /// Declares these Rust structs with `Atomic` before their names, and their integers atomic.
    pub const fn atomic_structs(mut self, structs: &'static [Layout]) -> Self {
        self.atomic_structs = structs;
        self
    }

    /// Declares these Rust values as WGSL `u32` constants.
    pub const fn constants(mut self, constants: &'static [(&'static str, u32)]) -> Self {
        self.constants = constants;
        self
    }

    #[doc(hidden)]
    pub const fn at_home_in(mut self, module_path: &'static str) -> Self {
        self.home = module_path;
        self
    }

    /// Whether it or an import may have a loop that is not voxlight's own, and so might never end.
    pub fn has_foreign_loops(&'static self) -> bool {
        self.with_imports().into_iter().any(|Module { source, home, .. }| {
            let mut words = source.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            !home.split("::").next().is_some_and(|name| OWN_CRATES.contains(&name))
                && words.any(|word| ["for", "loop", "while"].contains(&word))
        })
    }

    /// One plain WGSL program with every import, its resources numbered in group 0.
    pub fn link(&'static self) -> String {
        let mut program = String::new();
        let mut bindings = 0;
        let mut declared = HashSet::new();
        for module in self.with_imports() {
            let constants = module.constants.iter();
            let declarations = (constants
                .map(|(name, value)| format!("const {name}: u32 = {value}u;\n")))
            .chain(module.structs.iter().map(|layout| declare(layout, "", |ty| ty)))
            .chain(module.atomic_structs.iter().map(|layout| declare(layout, "Atomic", atomic)));
            program.extend(declarations.filter(|text| declared.insert(text.clone())));
            for line in module.source.lines().filter(|line| !line.starts_with("import ")) {
                if declares_resource(line) {
                    program += &format!("@group(0) @binding({bindings}) ");
                    bindings += 1;
                }
                program += line;
                program += "\n";
            }
        }
        program
    }

    /// The shared structs of this module and its imports.
    pub fn layouts(&'static self) -> impl Iterator<Item = &'static Layout> {
        self.with_imports().into_iter().flat_map(|module| module.structs)
    }

    /// Whether linking this module brings `other` in.
    pub fn includes(&'static self, other: &'static Module) -> bool {
        self.with_imports().into_iter().any(|module| std::ptr::eq(module, other))
    }

    fn with_imports(&'static self) -> Vec<&'static Module> {
        let mut modules = vec![self];
        let mut next = 0;
        while let Some(module) = modules.get(next) {
            for &import in module.imports {
                if !modules.iter().any(|&known| std::ptr::eq(known, import)) {
                    modules.push(import);
                }
            }
            next += 1;
        }
        modules
    }
}

fn declare(layout: &Layout, prefix: &str, spell: fn(String) -> String) -> String {
    let fields = layout.fields.iter();
    let fields = fields.map(|field| format!("    {}: {},\n", field.name, spell((field.wgsl)())));
    format!("struct {prefix}{} {{\n{}}}\n", layout.name, fields.collect::<String>())
}

/// Integers and arrays of them become atomic. WGSL has no atomic vectors.
fn atomic(ty: String) -> String {
    ty.replace("u32", "atomic<u32>").replace("i32", "atomic<i32>")
}

/// Variables inside functions are indented, so only module-scope ones match.
fn declares_resource(line: &str) -> bool {
    ["var<storage", "var<uniform", "var "].iter().any(|start| line.starts_with(start))
}

/// A compute entry point. Declare it as a `static`: its address is its identity.
#[derive(Debug)]
pub struct Kernel {
    /// The entry point's name, also its debug label.
    pub name: &'static str,
    /// The module that holds or imports the entry point.
    pub module: &'static Module,
    /// Whether it needs [`Capabilities::subgroups`](crate::Capabilities::subgroups).
    pub needs_subgroups: bool,
    /// Whether a few of its threads run far longer than the rest, as when rays are traced. Such
    /// kernels gain most from [overlapping](crate::Plan::overlapping) each other.
    pub has_long_tail: bool,
}

impl Kernel {
    /// The portable entry point `name` of `module`.
    pub const fn new(name: &'static str, module: &'static Module) -> Self {
        Self { name, module, needs_subgroups: false, has_long_tail: false }
    }

    /// Marks an optional variant that uses subgroup operations.
    pub const fn with_subgroups(mut self) -> Self {
        self.needs_subgroups = true;
        self
    }

    /// Sets [`Self::has_long_tail`].
    pub const fn with_long_tail(mut self) -> Self {
        self.has_long_tail = true;
        self
    }

    /// What tells it from all others, for use as a key.
    pub fn address(&'static self) -> usize {
        std::ptr::from_ref(self).addr()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static BASE: Module = Module::new("var<storage> base: array<u32>;").constants(&[("N", 3)]);
    static LEFT: Module = Module::new("var image: texture_2d<f32>;").imports(&[&BASE]);
    static TOP: Module = Module::new("var<workgroup> sum: u32;\nfn f() {\n    var x = 1;\n}")
        .imports(&[&LEFT, &BASE]);

    #[test]
    fn only_loops_from_elsewhere_are_foreign() {
        static OWN: Module = Module::new("loop {}").at_home_in("voxlight_gi::world");
        static PLAIN: Module = Module::new("fn before() {}").imports(&[&OWN]);
        static LOOPING: Module = Module::new("for(;;){}").at_home_in("voxlight_game");
        static IMPORTING: Module = Module::new("").at_home_in("voxlight").imports(&[&LOOPING]);
        assert!(!PLAIN.has_foreign_loops());
        assert!(LOOPING.has_foreign_loops() && IMPORTING.has_foreign_loops());
    }

    #[test]
    fn links_a_shared_import_once_and_numbers_only_resources() {
        assert_eq!(
            TOP.link(),
            "var<workgroup> sum: u32;\nfn f() {\n    var x = 1;\n}\n\
             @group(0) @binding(0) var image: texture_2d<f32>;\n\
             const N: u32 = 3u;\n\
             @group(0) @binding(1) var<storage> base: array<u32>;\n"
        );
    }
}
