//! `explain`, `-dumpbin`, `golden` and `--batch` on libraries, mesh shaders and ray queries.

use crate::{Project, assert_has};

const SPIRV: &str = "-spirv -fspv-target-env=vulkan1.3";

const SOURCE: &str = "#include \"scene.h\"
struct Payload { float distance; };
[shader(\"raygeneration\")] void launch() {
    Payload payload = { 0 };
    TraceRay(scene, 0, 255, 0, 0, 0, ray(), payload);
    result[0] = payload.distance;
}
[shader(\"miss\")] void sky(inout Payload payload) {
    payload.distance = sin(RayTMin());
}
struct Vertex { float4 position : SV_Position; };
groupshared Payload work;
[numthreads(1, 1, 1)] void amplify() {
    work.distance = result[0];
    DispatchMesh(2, 1, 1, work);
}
[outputtopology(\"line\")] [numthreads(1, 1, 1)]
void mesh(in payload Payload given, out vertices Vertex ends[2], out indices uint2 lines[1]) {
    SetMeshOutputCounts(2, 1);
    ends[0].position = ends[1].position = given.distance;
    lines[0] = uint2(0, 1);
}
[numthreads(1, 1, 1)] void query() {
    RayQuery<0> search;
    search.TraceRayInline(scene, 0, 255, ray());
    result[0] = search.Proceed();
}";

const HEADER: &str = "RaytracingAccelerationStructure scene : register(t0);
RWStructuredBuffer<float> result : register(u1);
RayDesc ray() { RayDesc made = { 0, 0, 0, 0, 0, 0, 1, 9 }; return made; }";

/// The flags, a line of [`SOURCE`], and what that becomes in DXIL and in SPIR-V.
const ROWS: [(&str, u32, &str, &str); 5] = [
    ("-T lib_6_5", 5, "@dx.op.traceRay", "OpTraceRayKHR"),
    ("-T lib_6_5", 9, "@dx.op.rayTMin", " Sin "),
    ("-T as_6_5 -E amplify", 15, "@dx.op.dispatchMesh", "OpEmitMeshTasksEXT"),
    ("-T ms_6_5 -E mesh", 19, "@dx.op.setMeshOutputCounts", "OpSetMeshOutputsEXT"),
    ("-T cs_6_5 -E query", 26, "@dx.op.rayQuery_Proceed", "OpRayQueryProceedKHR"),
];

fn project() -> Project {
    Project::new(SOURCE).with("scene.h", HEADER)
}

#[test]
fn a_line_of_each_stage_is_explained() {
    for (flags, line, dxil, spirv) in ROWS {
        let text = project().prints(&format!("explain a.hlsl:{line} {flags} {SPIRV}"));
        assert_has(&text, dxil);
        assert_has(&text, spirv);
    }
}

#[test]
fn the_types_of_ray_tracing_are_explained() {
    let project = project();
    assert!(!project.prints("explain").contains("not supported"));
    let query = project.prints("explain RayQuery");
    for part in [
        "struct RayQuery",
        "bool Proceed(",
        "CommittedRayT(",
        "OpRayQueryInitializeKHR",
        "@dx.op.allocateRayQuery",
    ] {
        assert_has(&query, part);
    }
    assert_has(&project.prints("explain RaytracingAccelerationStructure"), "OpTypeAccelerationStructure");
}

#[test]
fn each_stage_is_the_same_from_a_batch_and_reads_back() {
    let variants =
        ROWS.iter().flat_map(|&(flags, _, dxil, spirv)| [(flags, "", dxil), (flags, SPIRV, spirv)]);
    let variants = Vec::from_iter(variants.enumerate());
    let line = |(index, (flags, target, _)): &(usize, (&str, &str, &str))| {
        format!("{flags} {target} a.hlsl -Fo {index}\n")
    };
    let project = project().with("list", String::from_iter(variants.iter().map(line)));
    project.prints("--batch list");
    for (index, (flags, target, instruction)) in variants {
        let single = project.expect(0, &format!("{flags} {target} a.hlsl -Fo -")).stdout;
        assert!(single == project.bytes(&index.to_string()), "{flags} {target}");
        assert_has(&project.prints(&format!("-dumpbin {index}")), instruction);
    }
}

#[test]
fn reflection_lists_the_entry_points_of_a_library() {
    let project = project();
    for target in ["", SPIRV] {
        project.prints(&format!("-T lib_6_5 {target} a.hlsl -Fo out -reflect out.json"));
        let reflection: serde_json::Value = serde_json::from_str(&project.text("out.json")).unwrap();
        let entries = reflection["entry_points"].as_array().unwrap().iter();
        let entries =
            Vec::from_iter(entries.map(|it| ["entry", "stage"].map(|key| it[key].as_str().unwrap())));
        assert_eq!(entries, [["launch", "raygeneration"], ["sky", "miss"]]);
    }
}

#[test]
fn a_node_shader_stops_only_itself() {
    let node = "struct Record { uint3 grid : SV_DispatchGrid; };
        [Shader(\"node\")] [NodeLaunch(\"broadcasting\")] [NodeMaxDispatchGrid(4, 1, 1)] [NumThreads(1, 1, 1)]
        void spread(DispatchNodeInputRecord<Record> input, [MaxRecords(1)] NodeOutput<Record> output) {
            output.GetThreadNodeOutputRecords(1).Get().grid = input.Get().grid;
        }";
    let project = project().with("both.hlsl", format!("{SOURCE}\n{node}"));
    for target in ["", SPIRV] {
        let compile = |file| project.expect(0, &format!("-T cs_6_8 -E query {target} {file} -Fo -")).stdout;
        assert!(compile("both.hlsl") == compile("a.hlsl"), "{target}");
        assert_has(
            &project.fails(&format!("-T lib_6_8 {target} both.hlsl")),
            "work graphs are not supported",
        );
    }
}

#[test]
fn a_stray_word_before_the_file_is_only_a_warning() {
    assert_has(&project().warns("-T lib_6_5 launch a.hlsl -Fo out"), "`launch` is ignored");
    assert_has(&project().fails("-T lib_6_5 scene.h a.hlsl -Fo out"), "more than one input file");
}

#[test]
fn a_golden_test_sees_each_entry_point_of_each_stage() {
    let directive = |(flags, ..): &(&str, u32, &str, &str)| {
        format!("// golden: optimised-ir spirv dxil {flags} -fspv-target-env=vulkan1.3\n")
    };
    let source =
        format!("// golden-show: code\n{}{SOURCE}", String::from_iter(ROWS[1..].iter().map(directive)));
    let project = project().with("a.hlsl", &source);
    project.prints("golden --update .");
    for (.., dxil, spirv) in ROWS {
        assert_has(&project.text("a.hlsl.golden"), dxil);
        assert_has(&project.text("a.hlsl.golden"), spirv);
    }
    let report = project.with("a.hlsl", source.replace("sin(", "cos(")).expect(1, "golden .").stdout;
    assert_eq!(String::from_utf8(report).unwrap().matches("\n@@ ").count(), 3);
}

#[test]
fn a_golden_test_sees_a_root_signature_change_or_go() {
    let shader = |attribute| {
        format!("// golden: dxil -T ps_6_0\n{attribute} float main() : SV_Target {{ return 1; }}")
    };
    let mut project = Project::new(shader("[RootSignature(\"CBV(b0)\")]"));
    project.prints("golden --update .");
    for other in ["[RootSignature(\"CBV(b1)\")]", ""] {
        project = project.with("a.hlsl", shader(other));
        assert_has(&String::from_utf8(project.expect(1, "golden .").stdout).unwrap(), "1 different");
    }
}
