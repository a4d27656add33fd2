use super::*;

fn compile(text: &str, version: Version) -> Result<RootSignature<'_>, Faults> {
    let mut options = Options::new(config::Target::Dxil, config::Profile::Library, stdlib::ShaderModel(3));
    options.root_signature_1_0 = version == Version::V1_0;
    RootSignature::compile(text, &options, RootScope::Global)
}

fn words(text: &str, version: Version) -> Vec<u32> {
    let bytes = compile(text, version).unwrap().serialize().0;
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[track_caller]
fn check_refused(text: &str, reason: &str) {
    let message = compile(text, Version::V1_1).err().expect("an error").0.join("\n");
    assert!(message.contains(reason), "{message}");
}

#[test]
fn parameters_are_laid_out_after_their_headers() {
    let text = "RootFlags(ALLOW_STREAM_OUTPUT | deny_hull_shader_root_access), \
                SRV(t2, space = 1, flags = DATA_STATIC, visibility = SHADER_VISIBILITY_PIXEL), \
                DescriptorTable(UAV(u3, numDescriptors = unbounded)), \
                RootConstants(num32BitConstants = 7, b4),";
    let header = [2, 3, 24, 0, 116, 0x44];
    let parameters = [3, 5, 60, 0, 0, 72, 1, 0, 104];
    let payloads = [2, 1, 8, 1, 80, 1, u32::MAX, 3, 0, 0, u32::MAX, 4, 0, 7];
    assert_eq!(words(text, Version::V1_1), [&header[..], &parameters, &payloads].concat());
}

#[test]
fn version_1_0_has_no_flags() {
    assert_eq!(words("CBV(b1)", Version::V1_0), [1, 1, 24, 0, 44, 0, 2, 0, 36, 1, 0]);
    assert!(compile("CBV(b1, flags = 0)", Version::V1_0).is_err());
}

#[test]
fn static_samplers_have_defaults() {
    let text = "StaticSampler(s1, filter = FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, \
                addressV = TEXTURE_ADDRESS_BORDER, mipLODBias = -1.5f)";
    let sampler = [0x95, 1, 4, 1, (-1.5f32).to_bits(), 16, 4, 2, 0, f32::MAX.to_bits(), 1, 0, 0];
    assert_eq!(words(text, Version::V1_1)[6..], sampler);
}

#[test]
fn bad_syntax_is_refused() {
    check_refused("CBV(t0)", "expected a `b` register, found `t0`");
    check_refused("CBV(b0", "expected `)`, but the text ends");
    check_refused("CBV(b0) SRV(t0)", "expected `,`");
    check_refused("CBV(b0, space = 1, space = 2)", "more than one space");
    check_refused("RootConstants(b0)", "lacks its num32BitConstants");
    check_refused("Sampler(s0)", "expected a root parameter");
    check_refused("SRV(t0, flags = DESCRIPTORS_VOLATILE)", "a value for `flags`");
    check_refused("SRV(é)", "found `é`");
}

#[test]
fn what_direct3d_would_refuse_is_refused() {
    check_refused("RootFlags(0), RootFlags(0)", "more than once");
    check_refused("DescriptorTable(SRV(t0), Sampler(s0))", "cannot mix");
    check_refused("DescriptorTable(SRV(t0, numDescriptors = 0))", "no descriptors");
    check_refused("DescriptorTable(SRV(t4294967295, numDescriptors = 2))", "overflow");
    check_refused("DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "follows an unbounded");
    check_refused("UAV(u0, flags = DATA_STATIC | DATA_VOLATILE)", "more than one `DATA_`");
    check_refused("StaticSampler(s0, maxAnisotropy = 17)", "at most 16");
    check_refused("SRV(t2), DescriptorTable(SRV(t0, numDescriptors = 3))", "overlap those of `SRV(t2)`");
}

#[test]
fn a_resource_needs_one_visible_range() {
    let text = "SRV(t0, visibility = SHADER_VISIBILITY_VERTEX), RootFlags(DENY_HULL_SHADER_ROOT_ACCESS), \
                DescriptorTable(SRV(t0, numDescriptors = 2), SRV(t2), visibility = SHADER_VISIBILITY_PIXEL), SRV(t9)";
    let signature = compile(text, Version::V1_1).unwrap();
    let covers = |visibility, first, last, needs_table| {
        signature
            .check_covers(visibility, Registers { class: Class::Srv, space: 0, first, last }, needs_table)
            .is_ok()
    };
    let (vertex, hull, pixel) = (1, 2, 5);
    assert!(covers(pixel, 0, 1, true) && covers(pixel, 1, u32::MAX, true) && covers(vertex, 0, 0, false));
    assert!(!covers(pixel, 1, 2, true), "two ranges do not add up");
    assert!(!covers(vertex, 1, 1, false), "the table is the pixel shader's");
    assert!(!covers(vertex, 0, 0, true), "a texture is no root descriptor");
    assert!(covers(pixel, 9, 9, false) && !covers(hull, 9, 9, false));
}

#[test]
fn a_description_compiles_to_the_part_that_it_describes() {
    let text = "RootFlags(ALLOW_STREAM_OUTPUT), RootConstants(b4, num32BitConstants = 7), UAV(u1, flags = DATA_STATIC), \
                DescriptorTable(SRV(t3, numDescriptors = unbounded, space = 2), CBV(b0, offset = 9), \
                visibility = SHADER_VISIBILITY_MESH), \
                StaticSampler(s2, filter = FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, mipLODBias = -0.5)";
    let part = compile(text, Version::V1_1).unwrap().serialize().0;
    let (version, lines) = describe(&part).unwrap();
    let separated =
        lines.iter().map(|line| if line.ends_with(')') { format!("{line},") } else { line.clone() });
    assert_eq!(version, "1.1");
    assert_eq!(compile(&separated.collect::<String>(), Version::V1_1).unwrap().serialize().0, part);
    assert_eq!(describe(&part[..part.len() - 1]), None);
}
