//! How flags are spelled, and which of them go together.

use hlslc::{MemoryFiles, Options};

use crate::{PLAIN, Project, TRUNCATING, assert_has};

#[test]
fn a_flag_and_its_value_may_be_one_argument() {
    let source = "#if __HLSL_VERSION == 2018\n[numthreads(SIZE, 1, 1)] void run() {}\n#endif";
    let bytes = |flags: &[&str]| {
        let output =
            hlslc::compile("a.hlsl", source, &Options::from_args(flags).unwrap(), &MemoryFiles::default());
        output.shader.unwrap().bytes()
    };
    let expected = bytes(&["-T", "cs_6_0", "-E", "run", "-HV", "2018", "-D", "SIZE=4"]);
    assert_eq!(bytes(&["-T cs_6_0", "", "/E  run", "-HV 2018", "-D SIZE=4"]), expected);
    assert_eq!(bytes(&["-T ", "cs_6_0", "-Erun", "-HV2018", "-DSIZE=4"]), expected);
}

#[test]
fn a_response_file_loses_no_flag_to_a_quote() {
    let project = Project::new("#include <h>\n#ifndef FOG\n#error no fog\n#endif")
        .with("my inc/h", "")
        .with("good", "-I \"my inc\\\\\" -D FOG")
        .with("open", "\n-I \"my inc\\\" -D FOG");
    project.prints("-P -Fi - a.hlsl @good");
    assert_has(
        &project.fails("-P -Fi - a.hlsl @open"),
        "on line 2 of `open`, a quotation mark is not closed",
    );
    let project = project.with("paired", "-I \"my inc\\\" -D FOG -I \"other\\\"");
    assert_has(&project.fails("-P -Fi - a.hlsl @paired"), "must be doubled");
}

#[test]
fn compatibility_mode_implies_the_oldest_language() {
    assert_has(&Project::new("__HLSL_VERSION").prints("-P -Fi - -Gec a.hlsl"), "\n2016\n");
}

#[test]
fn flags_that_contradict_each_other_or_the_profile_are_errors() {
    let project = Project::new(PLAIN);
    for (flags, message) in [
        ("-Zpr /Zpc", "-Zpr cannot be used with -Zpc"),
        ("-pack_prefix_stable -pack-optimized", "-pack-optimized cannot be used with -pack_prefix_stable"),
        ("-Zi -Zs", "-Zs cannot be used with -Zi"),
        ("-Qembed_debug", "-Qembed_debug needs -Zi"),
        ("-exports main", "need a library profile"),
        ("-Vn name", "-Vn needs -Fh"),
        ("-Gec -HV 2018", "-Gec needs -HV 2016"),
        ("-denorm FTZ", "-denorm needs shader model 6.2"),
        ("-fvk-t-shift 1 0", "-fvk-t-shift needs -spirv"),
        ("-spirv -fvk-t-shift 1 0 -vkbr t0 0 1 1", "-fvk-t-shift cannot be used with -vkbr"),
        ("-spirv -fvk-t-shift 1 0 -fvk-t-shift 2 all", "cannot be repeated"),
        ("-spirv -fvk-invert-y", "-fvk-invert-y is only for vertex"),
        ("-spirv -fspv-extension=SPV_KHR_multiveiw", "unknown SPIR-V extension"),
        ("-spirv -fspv-debug=everything", "it takes file, source, line"),
    ] {
        assert_has(&project.fails(&format!("-T ps_6_0 a.hlsl {flags}")), message);
    }
    project.prints("explain a.hlsl:1 -T ps_6_0 -fvk-t-shift 1 0");
}

#[test]
fn an_unknown_warning_draws_a_warning_and_an_unknown_flag_can_be_passed_over() {
    let project = Project::new(PLAIN).with("b.hlsl", TRUNCATING);
    assert_has(
        &project.warns("-T ps_6_0 a.hlsl -WX -Wno-convresion"),
        "warning: unknown warning option `-Wno-convresion`; did you mean `-Wno-conversion`?",
    );
    for flags in
        ["-Wall -Wdouble-promotion", "-Wmine -Wno-unknown-warning-option", "-mine -Qunused-arguments"]
    {
        assert_eq!(project.warns(&format!("-T ps_6_0 a.hlsl {flags}")), "");
    }
    assert_has(&project.warns("-T ps_6_0 b.hlsl -Werror -Wno-error"), "warning:");
}
