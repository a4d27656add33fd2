//! Seeded property tests: no change to a shader makes the compiler panic or write an invalid module, and no
//! damage to a module makes the disassembler panic.
//!
//! Most changes swap a token for one of its kind, so that many mutants get past the checker.
//! `HLSLC_SEEDS=1000..9000` chooses other seeds. A failure names its seed and saves its source.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::{env, fs, panic};

use anyhow::{Context, Result, anyhow, ensure};
use fastrand::Rng;
use hlslc::golden;
use hlslc_tests::{Case, Shader, Target, Tools, compile, trial_with_tools};
use libtest_mimic::Trial;
use regex_lite::Regex;

const SEEDS: Range<u64> = 0..300;

/// A token with the space after it.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?://.*|\d[\w.]*|\w+|[-+*/%&|^<>=!]+|\S)\s*").expect("the pattern is valid")
});

/// Tokens that can stand for one another.
const KINDS: &[&str] = &[
    "bool int uint float half double int64_t uint64_t min16float min16int int16_t float16_t bool2 int2 uint2 \
     float2 half2 double2 bool3 int3 uint3 float3 int4 uint4 float4 uint64_t4 float1 float1x1 float1x3 float3x1 \
     float2x2 float2x3 float3x3 float4x4 int2x2 bool2x2 void",
    "0 1 2 3 4 8 31 32 64 255 0u 0.0 0.5 1.0 1e38 1e-40 1.0h 1.0l 1ll 2147483647 0x80000000 0xFFFFFFFF true false",
    "+ - * / % & | ^ << >> < > <= >= == != && || ,",
    "= += -= *= /= %= &= |= ^= <<= >>=",
    "x y z w xy yx xx xyz zyx xyzw wzyx _m00 _m01_m10",
    "in out inout const static precise groupshared uniform row_major column_major nointerpolation",
    "break continue return discard",
    "if while switch",
    "unroll loop branch flatten",
    "Texture1D Texture2D Texture3D TextureCube Texture2DArray Texture2DMS TextureCubeArray RWTexture1D RWTexture2D \
     RWTexture3D RWTexture2DArray Buffer RWBuffer StructuredBuffer RWStructuredBuffer ConstantBuffer",
    "Load Sample SampleLevel SampleBias SampleGrad SampleCmp Gather GatherRed GatherCmp GetDimensions",
    "abs sign all any sqrt floor frac saturate length normalize transpose determinant asint asuint asfloat \
     countbits firstbithigh reversebits f32tof16 isnan ddx WaveActiveSum WaveReadLaneFirst WaveActiveAllEqual",
    "min max dot mul pow fmod step atan2 ldexp cross reflect modf frexp and WaveReadLaneAt",
    "SV_Position SV_Target SV_Target1 SV_Depth SV_VertexID SV_PrimitiveID SV_IsFrontFace SV_ClipDistance \
     SV_Coverage SV_GroupIndex SV_DispatchThreadID SV_TessFactor TEXCOORD TEXCOORD0",
];

/// A shader of another test, and its flags without a target.
struct Original {
    source: String,
    flags: Vec<String>,
}

pub fn trials() -> Result<[Trial; 3]> {
    let originals: Arc<[Original]> = originals()?.into();
    let seeds = match env::var("HLSLC_SEEDS") {
        Ok(text) => text
            .split_once("..")
            .context("seeds are FROM..TO")
            .and_then(|(a, b)| Ok(a.parse()?..b.parse()?))?,
        Err(_) => SEEDS,
    };
    let for_each_seed = |property: fn(&[Original], u64, Option<&Tools>) -> Result<bool>| {
        let (originals, seeds) = (originals.clone(), seeds.clone());
        move |tools: Option<Tools>| summarise(seeds.map(|seed| property(&originals, seed, tools.as_ref())))
    };
    let (compiles, validates, reads) = (for_each_seed(mutant), for_each_seed(mutant), for_each_seed(damaged));
    Ok([
        Trial::test("mutation::no_panic", || Ok(compiles(None)?)),
        trial_with_tools("mutation::valid_output".into(), |tools| validates(Some(tools))),
        Trial::test("mutation::damaged_modules", || Ok(reads(None)?)),
    ])
}

/// Fails if no mutated input was accepted, since the mutations would then test too little. Each outcome says whether
/// one was.
fn summarise(outcomes: impl Iterator<Item = Result<bool>>) -> Result<()> {
    let outcomes = Vec::from_iter(outcomes);
    let accepted = outcomes.iter().filter(|outcome| matches!(outcome, Ok(true))).count();
    let failures = outcomes.iter().filter_map(|outcome| Some(format!("\n{:#}", outcome.as_ref().err()?)));
    let failures: String = failures.collect();
    ensure!(failures.is_empty() && accepted > 0, "{accepted} of {} were accepted{failures}", outcomes.len());
    Ok(())
}

fn originals() -> Result<Vec<Original>> {
    let (tests, mut originals) = (Path::new(env!("CARGO_MANIFEST_DIR")), Vec::new());
    for path in fs::read_dir(tests.join("execute"))?.chain(fs::read_dir(tests.join("golden"))?) {
        let path = path?.path();
        if path.extension() != Some("hlsl".as_ref()) {
            continue;
        }
        let source = fs::read_to_string(path)?;
        let flags = match golden::compilations(&source).unwrap_or_default().pop() {
            Some(compilation) => compilation.flags,
            None => Case::parse(&source)?.command_line(Target::Dxil),
        };
        originals.push(Original { source, flags });
    }
    originals.sort_by(|a, b| a.source.cmp(&b.source));
    Ok(originals)
}

/// The source of one of the originals, and flags for it.
fn choose<'a>(originals: &'a [Original], random: &mut Rng) -> (&'a str, Vec<String>) {
    let Original { source, flags } = &originals[random.usize(..originals.len())];
    let more = [(2, "-spirv"), (4, "-Od"), (8, "-Zpr"), (8, "-HV2018"), (16, "-Gis")];
    let more = more.into_iter().filter(|&(odds, _)| random.u32(..odds) == 0).map(|(_, flag)| flag.into());
    (source, flags.iter().cloned().chain(more).collect())
}

fn mutant(originals: &[Original], seed: u64, tools: Option<&Tools>) -> Result<bool> {
    let mut random = Rng::with_seed(seed);
    let (source, flags) = choose(originals, &mut random);
    let source = (0..random.u32(1..=3)).fold(source.into(), |source: String, _| mutate(&source, &mut random));
    let outcome = match (panic::catch_unwind(|| compile(&source, flags.clone())), tools) {
        (Ok(Ok(shader)), Some(tools)) => validate(tools, &shader).and(Ok(true)),
        (Ok(result), _) => Ok(result.is_ok()),
        (Err(_), _) => Err(anyhow!("the compiler panicked")),
    };
    outcome.or_else(|error| {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{seed}.hlsl"));
        fs::write(&path, source)?;
        Err(error.context(format!("hlslc {} {}", flags.join(" "), path.display())))
    })
}

fn validate(tools: &Tools, shader: &Shader) -> Result<()> {
    match (shader.target(), env::var_os("DXIL_LIBRARY")) {
        (Target::Dxil, Some(_)) => tools.validate_with_dxc(shader),
        _ => tools.validate(shader),
    }
}

fn mutate(source: &str, random: &mut Rng) -> String {
    let tokens = TOKEN.find_iter(source).map(|token| token.as_str());
    let tokens: Vec<_> = tokens.map(|token| if token.starts_with("//") { "\n" } else { token }).collect();
    let mut lines: Vec<_> = source.split_inclusive('\n').collect();
    let (line, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
    match random.u32(..12) {
        0 => lines[line] = "\n",
        1 => lines.insert(line, lines[other]),
        2 => lines.swap(line, other),
        // Some sources have no token that this choice can change.
        choice => {
            for _ in 0..10 * tokens.len() {
                let (at, other) = (random.usize(..tokens.len()), tokens[random.usize(..tokens.len())].trim());
                let kind_of = |token| KINDS.iter().find(|kind| kind.split(' ').any(|member| member == token));
                let is_name = |token: &str| token.starts_with(char::is_alphabetic);
                let new = match (choice, kind_of(tokens[at].trim())) {
                    (3, _) => Some(other),
                    (4 | 5, None) => {
                        Some(other).filter(|&it| is_name(it) && is_name(tokens[at]) && kind_of(it).is_none())
                    }
                    (_, kind) => kind.and_then(|kind| random.choice(Vec::from_iter(kind.split(' ')))),
                };
                if let Some(new) = new {
                    let space = &tokens[at][tokens[at].trim_end().len()..];
                    return [&tokens[..at], &[new, space], &tokens[at + 1..]].concat().concat();
                }
            }
        }
    }
    lines.concat()
}

fn damaged(originals: &[Original], seed: u64, _: Option<&Tools>) -> Result<bool> {
    const COPIES: u32 = 3;
    let mut random = Rng::with_seed(seed);
    let (source, flags) = choose(originals, &mut random);
    let Ok(Shader { bytes, .. }) = compile(source, flags) else { return Ok(false) };
    hlslc::disassemble(&bytes).map_err(|problem| anyhow!("seed {seed}: undamaged, but {problem}"))?;
    (0..COPIES).try_fold(false, |was_read, _| {
        let (mut copy, at) = (bytes.clone(), random.usize(..bytes.len()));
        copy[at] ^= 1 << random.u32(..8);
        let result = panic::catch_unwind(|| hlslc::disassemble(&copy));
        Ok(result.map_err(|_| anyhow!("seed {seed}: the disassembler panicked"))?.is_ok() || was_read)
    })
}
