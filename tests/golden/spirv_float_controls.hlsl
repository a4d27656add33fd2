// -denorm and -Gis are execution modes, which need an extension before SPIR-V 1.4.
// golden-lines: OpCapability OpExecutionMode OpExtension
// golden: spirv -T ps_6_2 -denorm ftz -Gis
// golden: spirv -T ps_6_2 -denorm preserve -fspv-target-env=vulkan1.2
// golden: spirv -T ps_6_2 -denorm any
float main(float x : A) : SV_Target { return x * x; }
