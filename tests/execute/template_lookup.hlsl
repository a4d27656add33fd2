// A name in a template means what it meant where the template was written.
RWStructuredBuffer<int> Out;
StructuredBuffer<int> In; // data: 2 1

static const int Scale = 10;
typedef int Number;
int bias(float x) { return 1; }

namespace Fog {
template<typename T> T scaled(T x) { return x * Scale; }
template<typename T> T halved(T x) { return 2 * ((Number)x / 4); }
template<typename T> T biased(T x) { return bias(x); }
template<typename T> T described(T x) { return describe(x); }
static const int Scale = 500;
typedef float Number;
int bias(int x) { return 2; }
}

// Only an argument's own namespace is searched later.
namespace Late {
enum Code { Seven = 7 };
Code describe(Code code) { return (Code)(code + 1); }
}

static const int level = 3;
template<typename T> struct Base { int level; };
struct Plain { int level; };
template<typename T> struct FromDependent : Base<T> { int get() { return level * 10 + this.level; } };
template<typename T> struct FromPlain : Plain { int get() { return level; } };

template<typename T> struct Codec {
    int kind() { return 1; }
    template<typename U> int with(U u) { return 4; }
};
template<> int Codec<float>::kind() { return 2; }
template<> template<typename U> int Codec<float>::with(U u) { return 5; }
template<> template<> int Codec<uint>::with<bool>(bool u) { return 6; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = Fog::scaled(In[0]);               // => 20
    Out[1] = Fog::halved(In[0]);               // => 0
    Out[2] = Fog::biased(In[0]);               // => 1
    Out[3] = Fog::described(Late::Seven);      // => 8
    FromDependent<int> dependent = { In[0] };
    FromPlain<int> plain = { In[0] };
    Out[4] = dependent.get();                  // => 32
    Out[5] = plain.get();                      // => 2
    Codec<uint> whole;
    Codec<float> real;
    Out[6] = whole.kind() * 10 + real.kind();  // => 12
    Out[7] = whole.with(1) * 100 + real.with(1) * 10 + whole.with(true);  // => 456
}
