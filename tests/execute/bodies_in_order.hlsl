// A body means what it means where it stands, whatever is declared further down.
RWStructuredBuffer<int> Out;

int pick(float x) { return 1; }
int pick(int x, int y);
int picked() { int i = 1; return pick(i); }
int pick(int x, int y = 0) { return 2; }

namespace Sizes {
struct A { int a; };
template <typename T> int widen(T x) { return 1; }
template <typename T> struct Of { static const int bytes = sizeof(widen((T)0)); };
int first_asked() { return Of<A>::bytes; }
double widen(A x) { return 2; }
static const int asked_again = Of<A>::bytes;
}

// These are called without being named in a body that can run.
struct Pair {
    int a, b;
    int operator()(int scale) { return sum() * scale; }
    int sum() { return a + b; }
};
int seven() { return 7; }
int with_default(int x = seven()) { return x; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = picked();              // => 1
    Out[1] = pick(1);               // => 2
    Out[2] = Sizes::first_asked();  // => 4
    Out[3] = Sizes::asked_again;    // => 4
    Pair pair = { 1, 2 };
    Out[4] = pair(10);              // => 30
    Out[5] = with_default();        // => 7
}
