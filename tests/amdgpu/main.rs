//! The AMDGPU back end, judged by the machine code that `llc` makes of its output.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use hlslc_tests::{Tools, compile, trial_with_tools};
use libtest_mimic::{Arguments, Trial};

const CHIPS: [&str; 2] = ["gfx1201", "gfx1030"];

/// An access to `t` at run-time `i`, `h` and `f`; then its instruction's name, `dim:` and number of address
/// registers under `-Od`, and the same when optimising.
const ACCESSES: &[(&str, &str, &str, &str)] = &[
    ("RWTexture1DArray", "v = t[uint2(i.x, 0)]", "load 1D_ARRAY 2", "load 1D 1"),
    ("RWTexture2DArray", "v = t[uint3(i.xy, 0)]", "load 2D_ARRAY 3", "load 2D 2"),
    ("RWTexture1DArray", "t[uint2(i.x, 0)] = f", "store 1D_ARRAY 2", "store 1D 1"),
    ("RWTexture2DArray", "t[uint3(i.xy, 0)] = f", "store 2D_ARRAY 3", "store 2D 2"),
    ("RWTexture2DMSArray", "t.sample[i.z][uint3(i.xy, 0)] = f", "store 2D_MSAA_ARRAY 4", "store 2D_MSAA 3"),
    ("Texture2DMSArray", "v = t.sample[i.z][uint3(i.xy, 0)]", "load 2D_MSAA_ARRAY 4", "load 2D_MSAA 3"),
    ("Texture1DArray", "v = t.mips[i.z][uint2(i.x, 0)]", "load_mip 1D_ARRAY 3", "load_mip 1D 2"),
    ("Texture2DArray", "v = t.mips[i.z][uint3(i.xy, 0)]", "load_mip 2D_ARRAY 4", "load_mip 2D 3"),
    ("Texture2DArray", "v = t.mips[i.z][at(i.xy, 2)]", "load_mip 2D_ARRAY 4", "load_mip 2D 3"),
    ("Texture2DArray", "v = t[uint3(i.xy, 0)]", "load_mip 2D_ARRAY 4", "load 2D 2"),
    ("Texture2D", "v = t.SampleLevel(s, f.xy, 0)", "sample_l 2D 3", "sample_lz 2D 2"),
    // Two 16-bit parts share a register.
    ("RWTexture2DArray", "v = t[uint16_t3(h.xy, 0)]", "load 2D_ARRAY 2", "load 2D 1"),
    ("RWTexture1DArray", "t[uint16_t2(h.x, 0)] = f", "store 1D_ARRAY 1", "store 1D 1"),
    ("Texture2DArray", "v = t.mips[h.z][uint16_t3(h.xy, 0)]", "load_mip 2D_ARRAY 2", "load_mip 2D 2"),
    // These stay as they are.
    ("RWTexture2DArray", "v = t[uint3(i.xy, 1)]", "load 2D_ARRAY 3", "load 2D_ARRAY 3"),
    ("RWTexture2DArray", "v = t[i.xyz]", "load 2D_ARRAY 3", "load 2D_ARRAY 3"),
    ("RWTexture3D", "v = t[uint3(i.xy, 0)]", "load 3D 3", "load 3D 3"),
    (
        "Texture2DArray",
        "v = t.SampleLevel(s, float3(f.xy, 0), f.z)",
        "sample_l 2D_ARRAY 4",
        "sample_l 2D_ARRAY 4",
    ),
    ("TextureCubeArray", "v = t.SampleLevel(s, float4(f.xyz, 0), f.w)", "sample_l CUBE 4", "sample_l CUBE 4"),
    ("Texture2DArray", "t.GetDimensions(v.x, v.y, v.z)", "get_resinfo 2D_ARRAY 1", "get_resinfo 2D_ARRAY 1"),
    (
        "RWTexture2DArray<uint>",
        "InterlockedOr(t[uint3(i.xy, 0)], i.w)",
        "atomic_or 2D_ARRAY 3",
        "atomic_or 2D_ARRAY 3",
    ),
];

/// Each shader, its profile, and instructions that its machine code has on both chips.
const SHADERS: &[(&str, &str, &str, &[&str])] = &[
    (
        "compute",
        include_str!("compute.hlsl"),
        "cs_6_8",
        &[
            "s_buffer_load",
            "buffer_load_format",
            "buffer_store_format",
            "buffer_atomic",
            "s_barrier",
            "v_sin_f32",
            "v_mbcnt_lo",
        ],
    ),
    (
        "pixel",
        include_str!("pixel.hlsl"),
        "ps_6_8",
        &[
            "v_interp_p2",
            "image_sample_c_lz",
            "image_sample_b_cl_o",
            "image_sample_d",
            "image_gather4_c_lz",
            "image_get_lod",
            "v_cubesc",
            "quad_perm",
            "mrt1",
            "mrtz",
        ],
    ),
];

fn main() -> ExitCode {
    let mut trials = vec![Trial::test("what_is_left_out_is_a_located_error", || Ok(refusals()?))];
    for chip in CHIPS {
        for &(resource, access, plain, folded) in ACCESSES {
            trials.push(trial_with_tools(format!("{chip}::{resource}::{access}"), move |tools| {
                let found =
                    ["-Od", "-O3"].map(|level| image_instruction(&tools, resource, access, chip, level));
                let found: Vec<String> = found.into_iter().collect::<Result<_>>()?;
                ensure!(found == [plain, folded], "{found:?}");
                Ok(())
            }));
        }
        for &(name, source, profile, instructions) in SHADERS {
            trials.push(trial_with_tools(format!("{chip}::{name}"), move |tools| {
                let code = machine_code(&tools, source, chip, &["-T", profile])?;
                let missing: Vec<_> =
                    instructions.iter().filter(|instruction| !code.contains(**instruction)).collect();
                ensure!(missing.is_empty(), "no {missing:?} in\n{code}");
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn machine_code(tools: &Tools, source: &str, chip: &str, flags: &[&str]) -> Result<String> {
    let chip = format!("-mcpu={chip}");
    let flags = [flags, &["-amdgpu", "-enable-16bit-types", &chip]].concat();
    let shader = compile(source, flags.into_iter().map(String::from).collect())?;
    Ok(String::from_utf8(tools.run("llc", &[&chip], &shader.bytes)?)?)
}

fn image_instruction(tools: &Tools, resource: &str, access: &str, chip: &str, level: &str) -> Result<String> {
    let source = format!(
        "{resource} t; SamplerState s; RWByteAddressBuffer b;
        uint3 at(uint2 place, uint view) {{ return uint3(place, view / 4); }}
        [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex) {{
            uint4 i = b.Load4(id * 16); uint16_t4 h = (uint16_t4)i; float4 f = asfloat(i), v = 0;
            {access};
            b.Store(id * 16, v);
        }}"
    );
    let code = machine_code(tools, &source, chip, &["-T", "cs_6_7", level])?;
    // `image_load v[0:3], [v4, v5], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D`
    let form = regex_lite::Regex::new(r"image_(\w+) +\S+, (.*?), s\[.*dim:SQ_RSRC_IMG_(\w+)")?;
    let (_, [name, address, dimension]) = form.captures(&code).context(code.clone())?.extract();
    let registers = regex_lite::Regex::new(r"v(?:\[(\d+):(\d+)\]|\d+)")?;
    let bound =
        |found: Option<regex_lite::Match>| found.map_or(Ok(0), |number| number.as_str().parse::<u32>());
    let count = registers.captures_iter(address).map(|run| Ok(bound(run.get(2))? - bound(run.get(1))? + 1));
    Ok(format!("{name} {dimension} {}", count.sum::<Result<u32>>()?))
}

fn refusals() -> Result<()> {
    let rows = [
        ("vs_6_0", "float4 main() : SV_Position { return 0; }", "not vertex"),
        ("ps_6_0", "float main(float x : X) : SV_Target { return WaveActiveSum(x); }", "`WaveActiveSum`"),
        (
            "ps_6_0",
            "Buffer b; uint main() : SV_Target { uint s; b.Load(0, s); return CheckAccessFullyMapped(s); }",
            "status",
        ),
        (
            "ps_6_6",
            "float4 main() : SV_Target { Buffer b = ResourceDescriptorHeap[0]; return b[0]; }",
            "heaps",
        ),
    ];
    for (profile, source, expected) in rows {
        let error = compile(source, ["-amdgpu", "-T", profile].map(String::from).into())
            .err()
            .context(source)?
            .to_string();
        ensure!(error.starts_with("test.hlsl:1:") && error.contains(expected), "{error}");
    }
    Ok(())
}
