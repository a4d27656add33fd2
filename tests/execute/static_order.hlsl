// A static has its value before any other's initialiser reads it, wherever the two are declared.
RWStructuredBuffer<int> Out;
cbuffer Settings { int seed; }; // data: 5

int next() { static int count = 10; return count++; }
template<typename T> T next_of() { static T count = 20; return count++; }
template<int N> struct Scaled { static const int value = seed * N; };

static int first = next();
static int second = next() + next_of<int>();
static const int scaled = Scaled<3>::value + 1;

[numthreads(1, 1, 1)]
void main() {
    Out[0] = second;  // => 31
    Out[1] = first;   // => 10
    Out[2] = scaled;  // => 16
    Out[3] = next();  // => 12
}
