//! The kernels that a host may be asked to run, each under a name of its own.

use std::sync::{LazyLock, OnceLock};

use voxlight_plan::Kernel;
use voxlight_vrs::LISTED_PIXELS;
use voxlight_wgpu::Error;

use crate::Shader;

/// Software rates and the measuring of tables, which hosts are not offered.
const LEFT_OUT: [&str; 6] =
    ["find_edges", "list_samples", "reconstruct", "measure_terms", "measure_dfg", "use_lighting"];

/// A kernel in the [`catalogue`].
pub struct Entry {
    /// Its crate and its entry point, with a number if it is a further variant. It suits a file.
    pub name: String,
    /// The kernel.
    pub kernel: &'static Kernel,
    shader: OnceLock<Shader>,
}

impl Entry {
    /// Its translation, which is made at the first call.
    pub fn shader(&self) -> Result<&Shader, Error> {
        if let Some(shader) = self.shader.get() {
            return Ok(shader);
        }
        let shader = Shader::compute(self.kernel)?;
        Ok(self.shader.get_or_init(|| shader))
    }
}

/// Every kernel that a plan for a host may name.
pub fn catalogue() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let crates = [
            ("plan", voxlight_plan::KERNELS),
            ("host", crate::KERNELS),
            ("brdf", voxlight_brdf::KERNELS),
            ("voxel", voxlight_voxel::KERNELS),
            ("vrs", voxlight_vrs::KERNELS),
            ("gi", &voxlight_gi::KERNELS),
        ];
        crates.into_iter().flat_map(|(name, kernels)| entries(name, kernels)).collect()
    });
    &ENTRIES
}

fn entries(owner: &str, kernels: &[&'static Kernel]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for &kernel in kernels.iter().filter(|kernel| is_offered(kernel)) {
        let name = match entries.iter().filter(|entry| entry.kernel.name == kernel.name).count() {
            0 => format!("{owner}_{}", kernel.name),
            earlier => format!("{owner}_{}_{}", kernel.name, earlier + 1),
        };
        entries.push(Entry { name, kernel, shader: OnceLock::new() });
    }
    entries
}

fn is_offered(kernel: &Kernel) -> bool {
    !(kernel.needs_subgroups
        || kernel.module.includes(&LISTED_PIXELS)
        || LEFT_OUT.contains(&kernel.name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_kernel_holds_what_unitys_translator_gets_wrong() {
        let (mut scans, mut atomics) = (0, 0);
        for entry in super::catalogue() {
            let hlsl = &entry.shader().unwrap().hlsl;
            for intrinsic in ["firstbit", "reversebits", "f16tof32"] {
                assert!(!hlsl.contains(intrinsic), "{}: {intrinsic}", entry.name);
            }
            for amount in hlsl.split(" << ").skip(1).chain(hlsl.split(" >> ").skip(1)) {
                let amount = amount.trim_start_matches("uint").trim_start_matches('(');
                let is_number = amount.starts_with(|first: char| first.is_ascii_digit());
                assert!(is_number || amount.starts_with("low)"), "{}: {amount:.40}", entry.name);
            }
            scans += usize::from(hlsl.contains("_highest_bit("));
            for line in hlsl.lines().filter(|line| line.contains(".Interlocked")) {
                assert!(line.contains("(_at + (_square & 2u), "), "{}: {line}", entry.name);
                atomics += 1;
            }
        }
        assert!(scans > 0 && atomics > 0);
    }
}
