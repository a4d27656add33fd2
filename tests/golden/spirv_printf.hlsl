// `printf` is an instruction without semantics, for a validation layer to read.
// golden-lines: OpExtension OpExtInst OpString
// golden: spirv -T cs_6_0
[numthreads(1, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) { printf("%u at %v2f", thread.x, (float2)thread.yz); }
