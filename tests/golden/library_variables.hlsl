// A static that changes, and a groupshared variable, are one variable for all of a library's functions, and outlast a
// call. The first function to use a static initialises them all.
// golden: dxil -T lib_6_3
// golden: spirv -T lib_6_3 -fspv-target-env=universal1.5
static uint top = 2;
static uint first_top = top;
static uint2 stack[4];
groupshared float2 scratch[2];

export void push(uint value) { stack[top++].y = value; }
export uint pushed() { return top - first_top; }
export void keep(float value) { scratch[1].y = value; }
export float kept() { return scratch[1].y; }
