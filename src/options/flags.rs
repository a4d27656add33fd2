//! Every flag. The parser, `--help` and the tables in `docs/flags.md` all come from these rows.

use config::{Chip, Target, VulkanLayout, VulkanOptions};
use frontend::ast::MatrixOrder;
use stdlib::Class;

use self::Action::{Accept, Read, Refuse, Set, Text, Warn};
use super::Emit;
use super::arguments::Command;
use super::values::{self, CHIPS, ENVIRONMENTS, VERSIONS, choice, descriptor, number, word};

pub struct Flag {
    pub names: &'static [&'static str],
    /// One `<word>` for each value.
    pub values: &'static str,
    /// What the flag does; for one that we ignore or refuse, the reason.
    pub help: &'static str,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
    Set(fn(&mut Command)),
    /// Takes one value, whatever it is.
    Text(fn(&mut Command, &str)),
    Read(fn(&mut Command, &[&str]) -> values::Read),
    /// Accepts a flag that only tunes DXC, or asks for what we do anyway.
    Accept,
    /// Warns of a flag whose effect we lack, if the shader works without it.
    Warn,
    /// Refuses a flag whose effect we lack, if the build would be wrong without it.
    Refuse,
}

const fn flag(
    names: &'static [&'static str],
    values: &'static str,
    help: &'static str,
    action: Action,
) -> Flag {
    Flag { names, values, help, action }
}

fn compiler(command: &mut Command) -> &mut config::Options {
    &mut command.options.compiler
}

fn vulkan(command: &mut Command) -> &mut VulkanOptions {
    &mut command.options.compiler.vulkan
}

/// The flags under their headings.
pub const FLAGS: &[(&str, &[Flag])] = &[
    ("Target and language", LANGUAGE),
    ("Preprocessor", PREPROCESSOR),
    ("Output", OUTPUT),
    ("Diagnostics", DIAGNOSTICS),
    ("Libraries", LIBRARY),
    ("Direct3D", DIRECT3D),
    ("Vulkan", VULKAN),
    ("Accepted, with no effect", ACCEPTED),
    ("Ignored, with a warning", IGNORED),
    ("Refused", REFUSED),
];

#[rustfmt::skip]
const LANGUAGE: &[Flag] = &[
    flag(&["T"], "<profile>", "Stage (vs, hs, ds, gs, ps, cs, as, ms) or lib, and shader model (6_0 to 6_9), as in ps_6_0; or rootsig_1_1",
        Read(values::profile)),
    flag(&["E"], "<name>", "Entry point; main by default", Text(|c, name| compiler(c).entry = name.into())),
    flag(&["spirv"], "", "Write SPIR-V in place of DXIL", Set(|c| compiler(c).target = Target::Spirv)),
    flag(&["amdgpu"], "", "Write LLVM IR for AMD GPUs in place of DXIL",
        Set(|c| compiler(c).target = Target::Amdgpu(Chip::Gfx1201))),
    flag(&["mcpu="], "<chip>", "The chip for -amdgpu: gfx1201 (default) or gfx1030",
        Read(|c, v| choice(v[0], CHIPS).map(|chip| c.chip = Some(chip)))),
    flag(&["HV"], "<year>", "HLSL version: 2016, 2017, 2018, 2021 (default) or 202x",
        Read(|c, v| choice(v[0], VERSIONS).map(|version| compiler(c).version = version))),
    flag(&["enable-16bit-types"], "", "Make half and the min16 types 16 bits wide",
        Set(|c| compiler(c).native_16_bit = true)),
    flag(&["Zpr"], "", "Store matrices by rows", Set(|c| compiler(c).matrix_order = MatrixOrder::RowMajor)),
    flag(&["Zpc"], "", "Store matrices by columns (default)",
        Set(|c| compiler(c).matrix_order = MatrixOrder::ColumnMajor)),
    flag(&["O1", "O2", "O3"], "", "Optimise (default); the three are the same", Set(|c| compiler(c).optimise = true)),
    flag(&["Od", "O0"], "", "Do only what the target needs", Set(|c| compiler(c).optimise = false)),
    flag(&["Gis"], "", "Make all float arithmetic precise", Set(|c| compiler(c).ieee_strict = true)),
    flag(&["denorm"], "<mode>", "What becomes of 32-bit denormals: any (default), preserve or ftz",
        Read(|c, v| word(&v[0].to_lowercase(), &["any", "preserve", "ftz"]).map(|mode| compiler(c).denormals = Some(mode)))),
    flag(&["auto-binding-space"], "<space>", "The space or set of resources that name none",
        Read(|c, v| number(v[0]).map(|space| compiler(c).default_space = Some(space)))),
];

#[rustfmt::skip]
const PREPROCESSOR: &[Flag] = &[
    flag(&["D"], "<name[=value]>", "Define a macro; the value is 1 by default", Text(values::define)),
    flag(&["I"], "<directory>", "Search here for includes", Read(values::include_directory)),
    flag(&["P"], "", "Only preprocess", Set(|c| c.options.emit = Emit::Preprocessed)),
    flag(&["Fi"], "<file>", "Where -P writes; by default the input's name with .i",
        Text(|c, file| c.outputs.preprocessed = Some(file.into()))),
    flag(&["Po"], "<file>", "The same as -P -Fi",
        Text(|c, file| (c.options.emit, c.outputs.preprocessed) = (Emit::Preprocessed, Some(file.into())))),
    flag(&["M"], "", "Only print the dependencies, as a rule for Make", Set(|c| c.outputs.prints_dependencies = true)),
    flag(&["MD"], "", "Also write that rule, to the output's name with .d", Set(|c| c.outputs.writes_depfile = true)),
    flag(&["MF"], "<file>", "Write that rule to this file", Text(|c, file| c.outputs.depfile = Some(file.into()))),
    flag(&["H", "Vi"], "", "Print the name of each included file", Set(|c| c.outputs.prints_includes = true)),
    flag(&["flegacy-macro-expansion"], "", "Expand the operands of ## before pasting them",
        Set(|c| c.options.expands_pasted_arguments = true)),
];

#[rustfmt::skip]
const OUTPUT: &[Flag] = &[
    flag(&["Fo"], "<file>", "Write the compiled shader", Text(|c, file| c.outputs.object = Some(file.into()))),
    flag(&["Fc"], "<file>", "Write its listing, which is printed if no output is named",
        Text(|c, file| c.outputs.listing = Some(file.into()))),
    flag(&["Fh"], "<file>", "Write it as an array in a C header", Text(|c, file| c.outputs.header = Some(file.into()))),
    flag(&["Vn"], "<name>", "The name of that array; g_ and the entry point's by default",
        Text(|c, name| c.outputs.variable = Some(name.into()))),
    flag(&["reflect"], "<file>", "Write its bindings, layouts and signatures as JSON",
        Text(|c, file| c.outputs.reflection = Some(file.into()))),
    flag(&["Zi"], "", "Write debug information", Set(|c| compiler(c).debug_info = true)),
    flag(&["dumpbin"], "", "List the input, which is a DXIL container or a SPIR-V module",
        Set(|c| c.outputs.disassembles = true)),
    flag(&["ast-dump", "ast-dump-implicit"], "", "Only print the typed program", Set(|c| c.options.emit = Emit::Ast)),
    flag(&["fcgl"], "", "Only print the IR before any pass", Set(|c| c.options.emit = Emit::Ir)),
    flag(&["print-ir"], "", "Only print the IR after the passes", Set(|c| c.options.emit = Emit::OptimisedIr)),
    flag(&["print-after-all", "fspv-print-all"], "", "Print the IR after each pass that changes it",
        Set(|c| c.options.prints_passes = true)),
    flag(&["ftime-report"], "", "Print the time that each phase takes", Set(|c| c.options.reports_time = true)),
    flag(&["help", "h", "?"], "", "Print this list", Set(|c| c.outputs.prints_help = true)),
    flag(&["version"], "", "Print the version", Set(|c| c.outputs.prints_version = true)),
];

#[rustfmt::skip]
const LIBRARY: &[Flag] = &[
    flag(&["exports"], "<names>", "Show only these functions, as name[,name…][=function][;…]", Read(values::exports)),
    flag(&["export-shaders-only"], "", "Show only the entry points", Set(|c| compiler(c).library.exports_only_shaders = true)),
    flag(&["default-linkage"], "<linkage>", "Whether functions without `export` are internal (the default) or external",
        Read(|c, v| choice(v[0], values::LINKAGES).map(|linkage| compiler(c).library.default_linkage = linkage))),
    flag(&["enable-payload-qualifiers"], "", "Obey payload access qualifiers, as is the default from 6.7",
        Set(|c| compiler(c).library.payload_qualifiers = Some(true))),
    flag(&["disable-payload-qualifiers"], "", "Ignore payload access qualifiers",
        Set(|c| compiler(c).library.payload_qualifiers = Some(false))),
];

#[rustfmt::skip]
const DIAGNOSTICS: &[Flag] = &[
    flag(&["WX", "Werror"], "", "Make warnings errors", Set(|c| c.options.warning_policy.are_errors = true)),
    flag(&["no-warnings", "w"], "", "Show no warnings", Set(|c| c.options.warning_policy.are_hidden = true)),
    flag(&["W"], "<warning>", "Set one warning: -Wno-NAME, -WNAME, -Werror=NAME or -Wno-error=NAME",
        Text(values::warning)),
    flag(&["Qunused-arguments"], "", "Pass over unknown flags", Set(|c| c.skips_unknown_flags = true)),
    flag(&["ferror-limit="], "<count>", "Show at most this many errors: 20 by default, 0 for all",
        Read(|c, v| number(v[0]).map(|n| c.options.error_limit = if n == 0 { usize::MAX } else { n as usize }))),
    flag(&["Fe"], "<file>", "Write diagnostics here in place of standard error",
        Text(|c, file| c.outputs.diagnostics = Some(file.into()))),
    flag(&["diagnostics-format"], "<format>", "text (default), or json for one object a line",
        Read(|c, v| choice(v[0], &[("text", false), ("json", true)]).map(|json| c.outputs.prints_json = json))),
    flag(&["fcolor-diagnostics", "fdiagnostics-color"], "", "Use colour even if not on a terminal",
        Set(|c| c.outputs.is_coloured = Some(true))),
    flag(&["fno-color-diagnostics", "fno-diagnostics-color"], "", "Use no colour, as when NO_COLOR is set",
        Set(|c| c.outputs.is_coloured = Some(false))),
];

#[rustfmt::skip]
const DIRECT3D: &[Flag] = &[
    flag(&["rootsig-define"], "<macro>", "Take the root signature from this macro",
        Text(|c, name| c.options.root_signature_macro = Some(name.into()))),
    flag(&["force-rootsig-ver", "force_rootsig_ver"], "<version>", "rootsig_1_1 (default) or rootsig_1_0",
        Read(|c, v| choice(v[0], values::ROOT_SIGNATURE_VERSIONS)
            .map(|is_old| compiler(c).root_signature_1_0 = is_old))),
    flag(&["Qstrip_rootsignature"], "", "Leave the root signature out",
        Set(|c| compiler(c).strips_root_signature = true)),
    flag(&["Qstrip_reflect"], "", "Leave the names and types of resources out",
        Set(|c| compiler(c).strips_reflection = true)),
    flag(&["Fre"], "<file>", "Write the container's reflection",
        Text(|c, file| c.outputs.reflection_part = Some(file.into()))),
    flag(&["Frs"], "<file>", "Write its root signature, in a container of its own",
        Text(|c, file| c.outputs.root_signature = Some(file.into()))),
    flag(&["Fd"], "<file>", "Write the PDB of -Zi or -Zs; under its hash, if <file> ends in a slash",
        Text(|c, file| c.outputs.pdb = Some(file.into()))),
    flag(&["Zs"], "", "As -Zi, for the PDB only", Set(|c| compiler(c).debug_info = true)),
    flag(&["Qembed_debug"], "", "Put debug information in the container, as -Zi does without -Fd", Accept),
    flag(&["Qstrip_debug"], "", "Leave it out, unless -Qembed_debug is given", Accept),
    flag(&["Zss"], "", "Make the hash depend on the sources too", Set(|c| compiler(c).debug.hashes_sources = true)),
    flag(&["precise-output"], "<semantic>", "Make that output precise",
        Text(|c, name| compiler(c).precise_outputs.push(name.into()))),
    flag(&["Fsh"], "<file>", "Write its hash", Text(|c, file| c.outputs.hash = Some(file.into()))),
    flag(&["all-resources-bound", "all_resources_bound"], "", "Promise the driver that all resources are bound",
        Set(|c| compiler(c).all_resources_bound = true)),
    flag(&["res-may-alias", "res_may_alias"], "", "Tell the driver that two resources may be the same memory",
        Set(|c| compiler(c).resources_may_alias = true)),
    flag(&["validator-version"], "<version>", "The container is for 1.8 and later; another draws a warning",
        Text(|c, version| values::only(c, "-validator-version", version, "1.8"))),
    flag(&["Gec"], "", "Accept Direct3D 9's semantics, such as COLOR, and stores to globals; implies -HV 2016",
        Set(|c| compiler(c).legacy_semantics = true)),
    flag(&["flegacy-resource-reservation"], "", "Keep the registers that unused resources name",
        Set(|c| compiler(c).reserves_unused_registers = true)),
    flag(&["pack-optimized", "pack_optimized"], "", "Pack signatures tightly; adjacent stages must declare the same",
        Set(|c| compiler(c).pack_optimized = true)),
];

#[rustfmt::skip]
const VULKAN: &[Flag] = &[
    flag(&["fspv-target-env="], "<name>", "vulkan1.0 (default) to vulkan1.3, vulkan1.1spirv1.4 or universal1.5",
        Read(|c, v| choice(v[0], ENVIRONMENTS).map(|environment| vulkan(c).environment = environment))),
    flag(&["fspv-extension="], "<name>", "Allow only the extensions so named; KHR means all of Khronos's",
        Read(values::extension)),
    flag(&["fspv-entrypoint-name="], "<name>", "The entry point's name in the module",
        Text(|c, name| vulkan(c).entry_name = Some(name.into()))),
    flag(&["fspv-debug="], "<kind>", "Write this kind of debug information",
        Read(|c, v| values::debug_kind(compiler(c), v[0]))),
    flag(&["fspv-reflect"], "", "Decorate with semantics and counter buffers", Set(|c| vulkan(c).reflect = true)),
    flag(&["fspv-flatten-resource-arrays"], "", "Give each element of an array a binding",
        Set(|c| vulkan(c).flatten_resource_arrays = true)),
    flag(&["fspv-preserve-bindings"], "", "Keep unused resources", Set(|c| vulkan(c).preserve_bindings = true)),
    flag(&["fspv-preserve-interface"], "", "Keep unused inputs", Set(|c| vulkan(c).preserve_interface = true)),
    flag(&["fspv-enable-maximal-reconvergence"], "", "Ask for maximal reconvergence",
        Set(|c| vulkan(c).maximal_reconvergence = true)),
    flag(&["fspv-use-vulkan-memory-model"], "", "Use Vulkan's memory model", Set(|c| vulkan(c).memory_model = true)),
    flag(&["fspv-use-unknown-image-format"], "", "Infer no format for storage images",
        Set(|c| vulkan(c).unknown_image_format = true)),
    flag(&["fspv-use-legacy-buffer-matrix-order"], "", "Keep matrices in byte-address buffers by rows",
        Set(|c| vulkan(c).legacy_buffer_matrix_order = true)),
    flag(&["fvk-use-dx-layout"], "", "Lay buffers out as Direct3D does", Read(|c, _| values::layout(c, VulkanLayout::Dx))),
    flag(&["fvk-use-gl-layout"], "", "Lay buffers out by std140 and std430",
        Read(|c, _| values::layout(c, VulkanLayout::Gl))),
    flag(&["fvk-use-scalar-layout"], "", "Align every member as its scalars",
        Read(|c, _| values::layout(c, VulkanLayout::Scalar))),
    flag(&["fvk-b-shift"], "<shift> <space>", "Add to the bindings of b registers in a space, or in all",
        Read(|c, v| values::shift(c, Class::Cbv, v))),
    flag(&["fvk-t-shift"], "<shift> <space>", "The same for t", Read(|c, v| values::shift(c, Class::Srv, v))),
    flag(&["fvk-s-shift"], "<shift> <space>", "The same for s", Read(|c, v| values::shift(c, Class::Sampler, v))),
    flag(&["fvk-u-shift"], "<shift> <space>", "The same for u", Read(|c, v| values::shift(c, Class::Uav, v))),
    flag(&["fvk-auto-shift-bindings"], "", "Shift resources that have no register too",
        Set(|c| vulkan(c).auto_shift_bindings = true)),
    flag(&["fvk-bind-register", "vkbr"], "<register> <space> <binding> <set>", "Bind one register",
        Read(values::bind_register)),
    flag(&["fvk-bind-globals"], "<binding> <set>", "Bind $Globals",
        Read(|c, v| descriptor(v).map(|place| vulkan(c).bind_globals = Some(place)))),
    flag(&["fvk-bind-resource-heap"], "<binding> <set>", "Bind ResourceDescriptorHeap",
        Read(|c, v| descriptor(v).map(|place| vulkan(c).bind_resource_heap = Some(place)))),
    flag(&["fvk-bind-sampler-heap"], "<binding> <set>", "Bind SamplerDescriptorHeap",
        Read(|c, v| descriptor(v).map(|place| vulkan(c).bind_sampler_heap = Some(place)))),
    flag(&["fvk-bind-counter-heap"], "<binding> <set>", "Bind the counters of buffers in the heap",
        Read(|c, v| descriptor(v).map(|place| vulkan(c).bind_counter_heap = Some(place)))),
    flag(&["fvk-stage-io-order="], "<order>", "Give out locations by declaration (decl) or by semantic (alpha)",
        Read(|c, v| choice(v[0], &[("decl", false), ("alpha", true)])
            .map(|by_name| vulkan(c).alphabetical_locations = by_name))),
    flag(&["fvk-invert-y"], "", "Negate the y of SV_Position on output", Set(|c| vulkan(c).invert_y = true)),
    flag(&["fvk-use-dx-position-w"], "", "Invert the w of SV_Position on input", Set(|c| vulkan(c).dx_position_w = true)),
    flag(&["fvk-support-nonzero-base-instance"], "", "Count SV_InstanceID from the first instance",
        Set(|c| vulkan(c).nonzero_base_instance = true)),
    flag(&["fvk-support-nonzero-base-vertex"], "", "Count SV_VertexID from the first vertex",
        Set(|c| vulkan(c).nonzero_base_vertex = true)),
];

#[rustfmt::skip]
const ACCEPTED: &[Flag] = &[
    flag(&["Vd"], "", "no validator runs, and the container is always signed", Accept),
    flag(&["Ges", "pack-prefix-stable", "pack_prefix_stable", "enable_unbounded_descriptor_tables",
        "Qstrip_reflect_from_dxil", "Zsb", "Qsource_in_debug_module", "fspv-use-emulated-heap", "nologo"], "", "always so", Accept),
    flag(&["Qstrip_priv"], "", "the container has no private part", Accept),
    flag(&["Gfa", "Gfp", "ffinite-math-only", "fno-finite-math-only", "fnew-inlining-behavior",
        "enable-lifetime-markers", "disable-lifetime-markers", "force-zero-store-lifetimes", "fdisable-loc-tracking",
        "fspv-reduce-load-size", "fspv-fix-func-call-arguments"], "", "they tune DXC's optimiser", Accept),
    flag(&["opt-enable", "opt-disable", "memdep-block-scan-limit", "Oconfig=", "fspv-max-id"], "<value>",
        "they tune DXC's optimiser", Accept),
    flag(&["opt-select"], "<name> <value>", "it tunes DXC's optimiser", Accept),
    flag(&["Cc", "Ni", "No", "Lx", "fdiagnostics-show-option", "fno-diagnostics-show-option",
        "verbose", "v"], "", "they style DXC's listings and messages", Accept),
    flag(&["fdiagnostics-format=", "encoding"], "<value>", "text is always in Clang's format and UTF-8", Accept),
];

#[rustfmt::skip]
const IGNORED: &[Flag] = &[
    flag(&["Qpdb_in_private"], "", "use -Qembed_debug", Warn),
    flag(&["Qkeep_reflect_in_dxil"], "", "reflection is only in the STAT part", Warn),
    flag(&["no-legacy-cbuf-layout", "not_use_legacy_cbuf_load"], "", "DXC has dropped it too", Warn),
    flag(&["ignore-line-directives"], "", "#line is always obeyed", Warn),
    flag(&["ftime-trace"], "", "use -ftime-report", Warn),
    flag(&["ftime-trace=", "ftime-trace-granularity="], "<value>", "use -ftime-report", Warn),
];

#[rustfmt::skip]
const REFUSED: &[Flag] = &[
    flag(&["setrootsignature", "verifyrootsignature", "setprivate", "getprivate"], "<file>",
        "parts of a container cannot be replaced, checked or read alone", Refuse),
    flag(&["extractrootsignature", "recompile", "link"], "", "the input must be HLSL", Refuse),
    flag(&["fspv-use-descriptor-heap"], "", "heaps are always arrays of descriptors", Refuse),
    flag(&["metal"], "", "there is no Metal back end", Refuse),
];
