// An enum is as far from its base as from any other number, so the other arguments and the shapes choose the overload.
RWStructuredBuffer<int> Out;

enum Mode : uint { Off, On };

int shape(uint2 pair) { return 1; }
int shape(float one) { return 2; }
int second(uint mode, int level) { return 3; }
int second(float mode, uint level) { return 4; }
int flag(bool on) { return 5; }
int flag(float2 pair) { return 6; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = shape(On);       // => 2
    Out[1] = second(On, 1u);  // => 4
    Out[2] = flag(On);        // => 6
}
