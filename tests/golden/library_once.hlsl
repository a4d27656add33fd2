// An initialiser that has an effect, or reads writable memory, runs once however often an export is called. A
// groupshared variable that another library can reach is only declared, under its own name.
// golden-lines: @statics @ticket @first @scale tiles::count dx.op.atomic define
// golden: dxil -T lib_6_6
RWByteAddressBuffer Counters;
cbuffer Constants { uint factor; };
uint take() { uint old; Counters.InterlockedAdd(0, 1, old); return old; }
static uint ticket = take();
static const uint first = Counters.Load(4);
static uint scale = 2 * factor;
export uint mine() { return (ticket + first) * scale; }

namespace tiles { groupshared uint count; }
void fill();
[shader("compute")] [numthreads(1, 1, 1)]
void main() { tiles::count = 0; fill(); }
