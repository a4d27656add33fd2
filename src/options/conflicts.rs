//! The flags that DXC refuses together, or without another. Each is named as in the table of flags.

const SHIFTS: &[&str] = &["fvk-b-shift", "fvk-t-shift", "fvk-s-shift", "fvk-u-shift"];
const HEAP_BINDINGS: &[&str] = &["fvk-bind-resource-heap", "fvk-bind-sampler-heap", "fvk-bind-counter-heap"];

/// What the flags on the left of a [`Constraint`] ask of those on its right.
#[derive(Clone, Copy)]
pub enum Relation {
    /// None of the flags on the right may be given too.
    Excludes,
    /// One of the flags on the right must be given too.
    Needs,
}
use Relation::{Excludes, Needs};

pub type Constraint = (&'static [&'static str], Relation, &'static [&'static str]);

/// The conflicts between flags that hold for every target.
#[rustfmt::skip]
pub const GENERAL: &[Constraint] = &[
    (&["Zpr"], Excludes, &["Zpc"]),
    (&["Gfa"], Excludes, &["Gfp"]),
    (&["pack-optimized", "pack_optimized"], Excludes, &["pack-prefix-stable", "pack_prefix_stable"]),
    (&["Qstrip_priv"], Excludes, &["Qpdb_in_private"]),
    (&["Qkeep_reflect_in_dxil"], Excludes, &["Qstrip_reflect_from_dxil"]),
    (&["Zs"], Excludes, &["Zi", "fspv-debug=", "Qsource_in_debug_module"]),
    (&["Zss"], Excludes, &["Zsb"]),
    (&["Oconfig="], Excludes, &["O0", "O1", "O2", "O3"]),
    (SHIFTS, Excludes, &["fvk-bind-register", "vkbr"]),
    (&["dumpbin"], Excludes, &["T", "E", "D", "Zi", "Zpr", "Zpc", "Od", "H", "Vi", "M", "MD", "MF", "ast-dump", "fcgl"]),
    (&["dumpbin"], Excludes, &["Fre", "Frs", "Fsh"]),
    (&["Qembed_debug"], Needs, &["Zi", "fspv-debug="]),
    (&["Zss"], Needs, &["Zi", "Zs", "fspv-debug="]),
    (&["Vn"], Needs, &["Fh"]),
];

/// What holds only where the flags are for one target, as they are not in `explain` and `golden`.
#[rustfmt::skip]
pub const OF_ONE_TARGET: &[Constraint] = &[
    (&["Fd", "Fre", "Qstrip_reflect"], Excludes, &["spirv"]),
    (&["amdgpu"], Excludes, &["spirv"]),
    (SHIFTS, Needs, &["spirv"]),
    (HEAP_BINDINGS, Needs, &["spirv"]),
];

/// Says which of `constraints` the flags in `given` break first.
pub fn check(constraints: &[Constraint], given: &[&str]) -> Result<(), String> {
    let first_of = |names: &[&'static str]| names.iter().copied().find(|name| given.contains(name));
    let spelled = |name: &str| format!("-{}", name.trim_end_matches('='));
    for &(left, relation, right) in constraints {
        let Some(flag) = first_of(left).map(spelled) else { continue };
        match (relation, first_of(right)) {
            (Excludes, Some(other)) => return Err(format!("{flag} cannot be used with {}", spelled(other))),
            (Needs, None) => return Err(format!("{flag} needs {}", spelled(right[0]))),
            _ => {}
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::options::flags::FLAGS;

    #[test]
    fn every_name_is_a_flag() {
        let names = Vec::from_iter(FLAGS.iter().flat_map(|(_, flags)| *flags).flat_map(|flag| flag.names));
        for (left, _, right) in GENERAL.iter().chain(OF_ONE_TARGET) {
            assert_eq!(left.iter().chain(*right).find(|name| !names.contains(name)), None);
        }
    }
}
