// Each of the older kinds of `-fspv-debug` writes its own share of the file's name, its text and its lines.
// golden-lines: OpString OpSource OpLine OpModuleProcessed
// golden: spirv -T ps_6_0 -fspv-debug=file
// golden: spirv -T ps_6_0 -fspv-debug=source
// golden: spirv -T ps_6_0 -fspv-debug=line
// golden: spirv -T ps_6_0 -fspv-debug=rich
float main(float x : X) : SV_Target { return x * 2; }
